//! How many people and moves a study needs to find a change.

use analysis::effects::EFFECTS_VERSION;
use analysis::effects::power::{CONDITIONS, Setting, Size, Truth, boards, people};
use analysis::metrics::Probes;
use anyhow::{Result, ensure};
use data::frame::{Board, SquareName};
use data::{Frame, TrialLog};
use game::{Position, Rules, Square};
use infer::Space;
use infer::engine::hierarchy::Prepared;
use infer::models::{check_boards, identity};
use infer::parameters::Parameters;
use model::Model;
use run::{Fingerprint, Finished, FollowedBy, Job, Outcome, Run, Session, all_of, proceed};
use serde::{Deserialize, Serialize};
use serde_json::json;
use stats::Interval;
use std::sync::Arc;

pub struct Options {
    pub model: Arc<Model>,
    /// Its participants are the people; without it, they come from the weak prior.
    pub pilot: Option<Parameters>,
    /// Planning depth or a parameter, and how much higher its mean is in the second condition.
    pub change: infer::Setting,
    /// Whose interval must exclude 0; by default, what changes.
    pub test: Option<String>,
    pub is_between: bool,
    pub people: Vec<usize>,
    pub moves: Vec<usize>,
    /// Whole studies that are simulated at each size.
    pub studies: usize,
    pub keeps_moves: bool,
    pub emulators: Vec<data::Input>,
}

data::columns! {
    /// `power` is the share of studies whose interval excludes 0, and `coverage` of those whose interval holds the truth.
    pub struct Simulated { studies: usize, simulated_power: Interval, coverage: f64, simulated_width: f64 }
    pub struct Counts { people: usize, moves: usize }
    pub struct Point { size: Counts, effect: f64, power: f64, width: f64, simulated: Option<Simulated> }
    pub struct Study { size: Counts, study: usize, estimate: Interval, r_hat: f64, ess: f64 }
    pub struct Move { size: Counts, study: usize, participant: usize, condition: String, board: Board, option_1: Option<SquareName>, option_2: Option<SquareName>, r#move: SquareName }
}

data::tables! {
    pub struct Power { power: Frame<Point>, studies: Option<Frame<Study>>, moves: Option<Frame<Move>> }
}

#[derive(Serialize, Deserialize)]
struct Played {
    /// The mean and the ends of the interval, R-hat, and the effective sample size.
    numbers: [f64; 5],
    /// By trial, the index of the board and that of the square. Empty unless the moves are kept.
    moves: Vec<[usize; 2]>,
}

fn sizes(options: &Options) -> Result<Vec<Size>> {
    const MOST_SIMULATED_MOVES: usize = 1_000_000;
    let sorted = |numbers: &[usize]| std::collections::BTreeSet::from_iter(numbers.iter().copied());
    let (is_between, mut sizes) = (options.is_between, Vec::new());
    for moves in sorted(&options.moves) {
        for people in sorted(&options.people) {
            ensure!(
                !is_between || people >= 4 && people % 2 == 0,
                "--people: two equal groups need an even number, from 4, not {people}"
            );
            ensure!(
                options.studies == 0 || people * moves <= MOST_SIMULATED_MOVES,
                "--simulate: {people} people of {moves} moves are too many to simulate"
            );
            sizes.push(Size { people, moves, is_between });
        }
    }
    ensure!(
        options.studies == 0 || sizes.len() <= 4,
        "--simulate takes long, so choose at most four sizes, as with --people 20 --moves 140"
    );
    Ok(sizes)
}

/// People move in the positions of the `log`, or else in those of simulated games.
pub fn power(
    log: Option<&TrialLog>,
    options: &Options,
    session: &Session,
) -> Result<Outcome<Finished<Power>>> {
    let rules = log.map_or(Rules::FOUR_IN_A_ROW, |log| log.trials()[0].position.rules());
    if let Some(log) = log {
        if options.model.searches() {
            log.require_free_moves(&format!("a fit of model {}", options.model.name))?;
        }
        check_boards(log, |own| {
            ensure!(own == rules, "this trial differs from the first in its board or k; split the log");
            Ok(())
        })?;
    }
    let space =
        Space::with_likelihoods(std::slice::from_ref(&options.model), rules, &options.emulators)?.remove(0);
    let (sizes, probes, seed) = (sizes(options)?, Probes::built_in(rules), session.seed());
    let pilot = options.pilot.as_ref().map(Parameters::people).unwrap_or_default();
    let pilot = Vec::from_iter(pilot.iter().map(Vec::as_slice));
    let free = |position: &Position| (*position, position.empty_squares());
    let boards = match log {
        Some(log) => boards(
            log.trials()
                .iter()
                .map(|trial| (trial.position, trial.offered().unwrap_or(trial.position.empty_squares())))
                .collect(),
            seed,
        ),
        None => boards(probes.positions().iter().map(free).collect(), seed),
    };
    let (change, tested) = (&options.change, options.test.as_ref().unwrap_or(&options.change.name));
    let regression = Size { people: 2, moves: 1, is_between: false }.regression(&space);
    let truth = Truth::new(
        &regression,
        &probes,
        people(&space, &pilot),
        (&change.name, change.value),
        seed.named("truth"),
    )?;
    let effect = truth.effect(tested)?;

    let settings = json!({
        "effects": EFFECTS_VERSION, "model": identity(&options.model), "emulator": space.emulator(), "change": change.name,
        "by": change.value, "test": tested, "between": options.is_between, "pilot": pilot.len(), "from_log": log.is_some(),
        "keep_moves": options.keeps_moves,
    });
    let run = Run::open(session, "power", &settings)?;
    let studies = sizes.len() * options.studies;
    let prepared = proceed!(Prepared::new(&run, &space, &boards).followed_by(&[1, studies]));
    let setting = Setting { boards: &boards, prepared: &prepared, probes: &probes };
    let inputs =
        Fingerprint::of(&(&pilot, Vec::from_iter(boards.iter().map(|(board, _)| board.to_string()))));
    // What a search's emulator reads of the boards has jobs of its own.
    let unread = Vec::from_iter(boards.iter().map(|(board, choices)| {
        (board.last_moves().map(|last| last.map(Square::index)), choices.bits().to_le_bytes())
    }));
    let inputs = if space.emulated().is_some() { inputs } else { Fingerprint::of(&(inputs, unread)) };
    let job = |name: String, cost: usize, task| Job { name, inputs: inputs.clone(), cost: cost as u64, task };
    let (true_effect, forecast) = all_of!(
        run.pooled_stage("forecast", &[job("forecast".into(), 1, (0, 0))], |_, _| {
            Ok((
                truth.size(tested, &probes, seed.named("size"))?,
                truth.forecast(effect, setting, seed.named("forecast")),
            ))
        })
        .followed_by(&[studies])
    )
    .remove(0);

    let each = sizes
        .iter()
        .enumerate()
        .flat_map(|(at, size)| (1..=options.studies).map(move |study| (at, size, study)));
    let jobs = each.map(|(at, Size { people, moves, .. }, study)| {
        job(format!("{people} people, {moves} moves, study {study}"), people * moves, (at, study))
    });
    let jobs = Vec::from_iter(jobs);
    let played = all_of!(run.stage("studies", &jobs, |&(at, study), _| {
        let seed =
            seed.named("study").nth(sizes[at].people as u64).nth(sizes[at].moves as u64).nth(study as u64);
        let (moves, summary) = truth.simulate(sizes[at], tested, setting, seed);
        let ([value, low, high], kept) =
            (summary.interval.numbers(), moves.iter().filter(|_| options.keeps_moves));
        Ok(Played {
            numbers: [value, low, high, summary.r_hat, summary.ess],
            moves: kept.map(|&(board, square)| [board, square.index()]).collect(),
        })
    }));

    let (mut points, mut studies, mut moves) = (Frame::default(), Frame::default(), Frame::default());
    for (at, &own) in sizes.iter().enumerate() {
        let (size, mut intervals) = (Counts { people: own.people, moves: own.moves }, Vec::new());
        for (study, played) in (1..).zip(&played[at * options.studies..][..options.studies]) {
            let [value, low, high, r_hat, ess] = played.numbers;
            intervals.push(Interval::new(value, [low, high]));
            studies.extend([Study {
                size: size.clone(),
                study,
                estimate: intervals[study - 1],
                r_hat,
                ess: ess.round(),
            }]);
            moves.extend(played.moves.iter().enumerate().map(|(trial, &[board, square])| {
                let ((person, condition), position) = (own.place_of(trial), boards[board].0);
                let (condition, played) =
                    (CONDITIONS[condition].into(), SquareName::of(&position, Square::new(square)));
                let offered = Some(boards[board].1).filter(|&own| own != position.empty_squares());
                let [option_1, option_2] =
                    [0, 1].map(|at| Some(SquareName::of(&position, offered?.iter().nth(at)?)));
                Move {
                    option_1,
                    option_2,
                    size: size.clone(),
                    study,
                    participant: person + 1,
                    condition,
                    board: Board(position),
                    r#move: played,
                }
            }));
        }
        let [power, width] = truth.power(&forecast, own);
        points.extend([Point {
            size,
            effect: true_effect,
            power,
            width,
            simulated: simulated(&intervals, true_effect),
        }]);
    }
    run.finish(Power {
        power: points,
        studies: (!studies.is_empty()).then_some(studies),
        moves: (!moves.is_empty()).then_some(moves),
    })
}

fn simulated(intervals: &[Interval], truth: f64) -> Option<Simulated> {
    let holding =
        |value: f64| intervals.iter().filter(|own| (own.low..=own.high).contains(&value)).count() as f64;
    let count = intervals.len() as f64;
    (count > 0.0).then(|| Simulated {
        studies: intervals.len(),
        simulated_power: Interval::of_share(count - holding(0.0), count),
        coverage: holding(truth) / count,
        simulated_width: intervals.iter().map(|own| own.high - own.low).sum::<f64>() / count,
    })
}
