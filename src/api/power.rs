//! How many people and moves a study needs to find a difference, a slope or a correlation.

use analysis::effects::EFFECTS_VERSION;
use analysis::metrics::Probes;
pub use analysis::power::{Change, Predictor};
use analysis::power::{Plan, Setting, Size, Truth, boards};
use anyhow::{Context, Result, ensure};
use data::frame::{Board, OrBlank, SquareName};
use data::{Frame, Input, TrialLog};
use game::{Position, Rules, Square};
use infer::Space;
use infer::engine::hierarchy::Prepared;
use infer::models::{check_boards, identity};
use infer::parameters::Parameters;
use infer::population::people::{People, Spread};
use model::Model;
use run::{Fingerprint, Finished, FollowedBy, Job, Outcome, Run, Session, all_of, proceed};
use serde::{Deserialize, Serialize};
use serde_json::json;
use stats::Interval;
use std::sync::Arc;

/// The power for which the number of people is stated.
pub const WANTED_POWER: f64 = 0.8;

/// Where the people of a planned study come from.
pub enum Pilot {
    BuiltIn,
    Fits(Box<Parameters>),
    /// The table `spread.csv` of `effects`.
    Effects(Frame<Spread>),
}

impl Pilot {
    /// `None` unless the input is the folder or the result of `effects`.
    pub fn of_effects(input: &Input) -> Result<Option<Self>> {
        if !run::Manifest::read(input).is_ok_and(|own| own.command == "effects") {
            return Ok(None);
        }
        run::Manifest::require_finished(input)?;
        let advice = "its formula needs (1 | participant); if it has that, `planfit merge` writes the table";
        let table =
            input.find("spread.csv").with_context(|| format!("{input} has no spread.csv: {advice}"))?;
        Ok(Some(Self::Effects(Frame::read(&table)?)))
    }
}

pub struct Options {
    pub model: Arc<Model>,
    pub pilot: Pilot,
    /// A parameter or a metric, and what it does along the predictor.
    pub change: (String, Change),
    pub predictor: Predictor,
    /// Whose interval must exclude 0; by default, what changes.
    pub test: Option<String>,
    pub is_between: bool,
    pub people: Vec<usize>,
    pub moves: Vec<usize>,
    /// Whole studies that are simulated at each size.
    pub studies: usize,
    pub keeps_moves: bool,
    pub emulators: Vec<Input>,
}

data::columns! {
    /// `power` is the share of studies whose interval excludes 0, and `coverage` of those whose interval holds the truth.
    pub struct Simulated { studies: usize, simulated_power: Interval, coverage: f64, simulated_width: f64 }
    pub struct Counts { people: usize, moves: usize }
    pub struct Point { size: Counts, effect: f64, power: f64, width: f64, simulated: Option<Simulated> }
    /// The fewest people for [`WANTED_POWER`]; blank if no likely number gives that.
    pub struct Needed { moves: usize, people: OrBlank<usize> }
    /// `width_error` is the standard error of the widths, as a share of them.
    pub struct Calibrated { studies: usize, width_error: f64 }
    pub struct Method { formula: String, information_share: f64, calibrated: Option<Calibrated> }
    pub struct Study { size: Counts, study: usize, estimate: Interval, r_hat: f64, ess: f64 }
    pub struct Move { size: Counts, study: usize, participant: usize, condition: String, board: Board, option_1: Option<SquareName>, option_2: Option<SquareName>, r#move: SquareName }
}

data::tables! {
    pub struct Power {
        power: Frame<Point>, needed: Option<Frame<Needed>>, method: Option<Frame<Method>>,
        studies: Option<Frame<Study>>, moves: Option<Frame<Move>>,
    }
}

impl Power {
    /// If the forecast was set by whole studies.
    pub fn calibrated(&self) -> Option<&Calibrated> {
        self.method.as_ref()?.first()?.calibrated.as_ref()
    }

    /// How many people are needed, in a sentence.
    pub fn answer(&self) -> Option<String> {
        let each = self.needed.as_ref()?.iter().map(|row| {
            let people = row.people.0.map_or("over 10,000".into(), |own| own.to_string());
            format!("{people} people with {} each", data::text::counted(row.moves, "move"))
        });
        let (percent, sizes) = (100.0 * WANTED_POWER, Vec::from_iter(each).join(", or "));
        // The number of people goes with the square of the width.
        let doubt = self.calibrated().map_or(String::new(), |own| {
            format!(
                " Another --seed may change the number of people by about {:.0}%.",
                200.0 * own.width_error
            )
        });
        Some(format!(
            "For {percent}% power you need {sizes}. Moves are those of one person under one value of the predictor.{doubt}"
        ))
    }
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
                !is_between || options.predictor != Predictor::Conditions || people >= 4 && people % 2 == 0,
                "--people: two equal groups need an even number, from 4, not {people}"
            );
            ensure!(!is_between || people >= 4, "--people: a slope between people needs at least 4");
            ensure!(
                options.studies == 0 || people * moves <= MOST_SIMULATED_MOVES,
                "--simulate: {people} people of {moves} moves are too many to simulate"
            );
            sizes.push(Size { people, moves });
        }
    }
    ensure!(
        options.studies == 0 || sizes.len() <= 4,
        "--simulate takes long, so choose at most four sizes, as with --people 20 --moves 140"
    );
    Ok(sizes)
}

fn people(space: &Space, pilot: &Pilot, plan: &Plan) -> Result<(People, Vec<Vec<f64>>)> {
    let usual = if plan.is_of_version_1 { People::expected(space) } else { People::built_in(space) };
    Ok(match pilot {
        Pilot::BuiltIn => (usual, Vec::new()),
        Pilot::Fits(fits) => (usual.with_fits(space, &fits.people()), fits.people()),
        Pilot::Effects(table) => {
            let name = &space.model.name;
            ensure!(
                table.iter().any(|row| row.head.model == *name),
                "--params: the pilot has no fit of model {name}"
            );
            let people = People::of_table(space, table, name);
            let numbers =
                [people.mean.as_slice(), people.covariance.as_slice(), people.slope_covariance.as_slice()];
            let numbers =
                numbers.map(|own| own.iter().map(|&number| data::text::rounded(number, 4)).collect()).into();
            (people, numbers)
        }
    })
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
    let space = Space::with_likelihoods(
        std::slice::from_ref(&options.model),
        rules,
        &options.emulators,
        (session, "power"),
    )?
    .remove(0);
    let (sizes, probes, seed) = (sizes(options)?, Probes::built_in(rules), session.seed());
    let is_of_version_1 = session.saved_settings("power").is_some_and(|saved| saved["effects"] == 1);
    let plan = Plan { predictor: options.predictor.clone(), is_between: options.is_between, is_of_version_1 };
    let (people, pilot) = people(&space, &options.pilot, &plan)?;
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
    let ((name, change), regression) = (&options.change, plan.regression(plan.smallest(), &space));
    let (flag, by) = match *change {
        Change::By(by) => ("--change", by),
        Change::Correlation(by) => ("--correlation", by),
    };
    let truth = Truth::new((&plan, &regression), &probes, &people, (name, *change), seed.named("truth"))
        .context(flag)?;
    let tested = options.test.as_ref().unwrap_or(name);
    truth.effect(tested).context("--test")?;

    let mut settings = json!({
        "effects": if is_of_version_1 { 1 } else { EFFECTS_VERSION }, "model": identity(&options.model),
        "emulator": space.emulator(), "change": name, "by": by, "test": tested, "between": options.is_between,
        "pilot": pilot.len(), "from_log": log.is_some(), "keep_moves": options.keeps_moves,
    });
    if matches!(options.pilot, Pilot::Effects(_)) {
        settings["pilot"] = "effects".into();
    }
    match &plan.predictor {
        Predictor::Conditions => {}
        Predictor::Values(values) => settings["values"] = json!(values),
        Predictor::Normal => settings["correlation"] = true.into(),
    }
    let run = Run::open(session, "power", &settings)?;
    let studies = sizes.len() * options.studies;
    let prepared = proceed!(Prepared::all(&run, &[&space], &boards).followed_by(&[1, studies])).remove(0);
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
                truth.forecast(tested, setting, seed.named("forecast")),
            ))
        })
        .followed_by(&[studies])
    )
    .remove(0);

    let each = sizes
        .iter()
        .enumerate()
        .flat_map(|(at, size)| (1..=options.studies).map(move |study| (at, size, study)));
    let jobs = each.map(|(at, Size { people, moves }, study)| {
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
        let values = plan.values(own.people);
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
                let (cell, position) = (trial / own.moves, boards[board].0);
                let (person, condition) = (cell / plan.cells_a_person(), plan.label(values[cell]));
                let played = SquareName::of(&position, Square::new(square));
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
    let needed = points.groups(|row| row.size.moves).into_iter().map(|(moves, _)| Needed {
        moves,
        people: OrBlank(truth.people_needed(&forecast, moves, WANTED_POWER)),
    });
    let calibrated =
        forecast.calibration.as_ref().map(|own| Calibrated { studies: own.studies, width_error: own.error });
    let method = Method { formula: plan.formula().into(), information_share: forecast.usable, calibrated };
    run.finish(Power {
        needed: (by != 0.0).then(|| needed.collect()),
        method: Some(Frame::from_iter([method])),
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
