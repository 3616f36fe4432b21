//! Chooses the positions for an experiment, and tests them against ordinary ones.

use analysis::design::{
    DESIGN_VERSION, Designer, Merit, People, Puzzle, Target, Trial, candidates, unlike_earlier,
};
use analysis::metrics::Probes;
use analysis::selfplay::Start;
use anyhow::{Result, ensure};
use data::frame::{Board, SquareName};
use data::text::counted;
use data::{Frame, TrialLog};
use game::{Position, Rules, Square};
use infer::Space;
use infer::models::{check_boards, identity};
use model::Model;
use rayon::prelude::*;
use run::{Fingerprint, Finished, Job, Outcome, Run, Session, all_of, proceed};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use std::sync::Arc;

const CANDIDATES_A_JOB: usize = 250;
/// Positions of one game are much alike, so only a few of each become candidates.
const CANDIDATES_A_GAME: usize = 4;
/// Their scores are averaged, since one set may be lucky.
pub const ORDINARY_SETS: usize = 3;

pub struct Options {
    /// One, or two to tell apart.
    pub models: Vec<Arc<Model>>,
    /// A parameter of the one model; by default its horizon or planning depth.
    pub target: Option<String>,
    pub positions: usize,
    /// Between two moves, in place of free ones.
    pub choices: bool,
    /// The most that are tried.
    pub candidates: usize,
    /// For whom the design is made. Half as many others test it.
    pub people: usize,
    /// Applies only without a log.
    pub rules: Rules,
    pub emulators: Vec<data::Input>,
}

data::columns! {
    pub struct Designed {
        position: usize, board: Board, option_1: Option<SquareName>, option_2: Option<SquareName>,
        source_row: Option<usize>, puzzle: Option<Solution>,
    }
    /// `right_moves` win, or avoid the loss. `luck` is their chance by the heuristic alone.
    pub struct Solution { kind: String, length: usize, right_moves: String, luck: f64 }
    pub struct Move { position: usize, group: String, square: SquareName, probability: f64 }
    pub struct Gain { positions: usize, measure: String, designed: f64, ordinary: f64 }
}

data::tables! {
    pub struct Design { positions: Frame<Designed>, moves: Frame<Move>, gain: Frame<Gain> }
}

/// The candidates come from the log, or else from the simulated people's games.
pub fn design(
    log: Option<&TrialLog>,
    options: &Options,
    session: &Session,
) -> Result<Outcome<Finished<Design>>> {
    ensure!(options.positions > 0 && options.people >= 4, "a design needs a position and at least 4 people");
    let (rules, seed) = (log.map_or(options.rules, |log| log.trials()[0].position.rules()), session.seed());
    if let Some(log) = log {
        check_boards(log, |own| {
            ensure!(own == rules, "this trial differs from the first in its board or k; split the log");
            Ok(())
        })?;
    }
    let models = Space::with_likelihoods(&options.models, rules, &options.emulators, (session, "design"))?;
    let target = Target::new(options.target.as_deref(), &options.models)?;
    let people = People::draw(&models, options.people, seed.named("people"))?;
    let newcomers = People::draw(&models, options.people / 2, seed.named("newcomers"))?;
    let of_log = |log: &TrialLog| {
        log.trials().iter().map(|trial| Start { position: trial.position, row: Some(trial.row) }).collect()
    };
    let games = options.candidates.div_ceil(CANDIDATES_A_GAME);
    let of_games = || candidates::of_games(&people.planners, rules, games, seed.named("games"));
    let pool = candidates::shuffled(log.map_or_else(of_games, of_log), seed.named("order"));
    let typical = options.models[0].planner(&options.models[0].typical_values());
    let wants_puzzles = matches!(target, Target::Horizon(_));
    let puzzle = |position: &Position| wants_puzzles.then(|| Puzzle::of(position, &typical)).flatten();
    let suitable =
        candidates::distinct(&pool).filter(|start| !wants_puzzles || puzzle(&start.position).is_some());
    let tried: Vec<Start> = suitable.take(options.candidates).collect();
    let unlike = tried.iter().map(|start| start.position).filter(unlike_earlier());
    ensure_enough(unlike.take(options.positions).count(), options, "")?;

    let settings = json!({
        "design": DESIGN_VERSION, "models": Vec::from_iter(options.models.iter().map(|model| identity(model))),
        "emulators": Vec::from_iter(models.iter().map(Space::emulator)),
        "target": (target != Target::Model).then(|| options.target.as_deref().unwrap_or(Target::usual(&options.models[0]))),
        "positions": options.positions, "choices": options.choices, "candidates": tried.len(),
        "from_log": log.is_some(), "people": [people.planners.len(), newcomers.planners.len()],
        "board": [rules.rows(), rules.cols(), rules.k()],
    });
    let mut inputs = Fingerprint::builder();
    pool.iter().for_each(|start| _ = inputs.position(&start.position));
    let stages = Stages { run: Run::open(session, "design", &settings)?, inputs: inputs.finish() };

    let (probes, groups) = (Probes::built_in(rules), [(&people, "people"), (&newcomers, "newcomers")]);
    let targets = proceed!(stages.all("people", &groups, |(group, name), _| {
        group.targets(target, probes.positions(), seed.named(name).named("targets"))
    }));
    let designer = Designer::new(&people, &targets[0], options.choices, seed.named("answers"));
    let merits =
        proceed!(stages.all("candidates", &Vec::from_iter(tried.chunks(CANDIDATES_A_JOB)), |part, _| {
            let trial = |&Start { position, .. }: &Start| match puzzle(&position) {
                Some(own) => Trial { position, options: options.choices.then_some(own.options) },
                None => designer.trial(position),
            };
            part.par_iter().map(|start| designer.screen(trial(start))).collect::<Vec<_>>()
        }));
    let class = |position: &Position| puzzle(position).map_or(0, |own| own.class());
    let (shortlist, rows) = shortlist(&tried, &merits.concat(), class, options);
    let classes = Vec::from_iter(shortlist.iter().map(|trial| class(&trial.position)));
    ensure_enough(shortlist.len(), options, ", with another --out")?;
    let select =
        |(): &(), report: &dyn Fn(f64)| designer.select(&shortlist, &classes, options.positions, report);
    let chosen = proceed!(stages.all("selection", &[()], select)).remove(0);

    let curves = proceed!(stages.all("test", &Vec::from_iter(0..=ORDINARY_SETS), |&set, report| {
        let trials: Vec<Trial> = match set.checked_sub(1) {
            None => chosen.iter().map(|own| shortlist[own.index]).collect(),
            Some(number) => {
                let own = pool.iter().cycle().skip(number * options.positions).take(options.positions);
                own.map(|start| designer.trial(start.position)).collect()
            }
        };
        designer.check(&trials, (&newcomers, &targets[1]), seed.named("test").nth(set as u64), report)
    }));

    let groups = match &options.models[..] {
        [first, second] => [&*first.name, &*second.name],
        _ => ["low", "high"],
    };
    let (mut positions, mut moves) = (Vec::new(), Vec::new());
    for (number, own) in (1..).zip(&chosen) {
        let trial = shortlist[own.index];
        positions.push(row_of(number, trial, rows[own.index], puzzle(&trial.position)));
        for (side, group) in groups.into_iter().enumerate() {
            moves.extend(own.moves.iter().map(|&(square, probabilities)| Move {
                position: number,
                group: group.into(),
                square: SquareName::of(&shortlist[own.index].position, Square::new(square)),
                probability: probabilities[side],
            }));
        }
    }
    let (positions, moves) = (positions.into_iter().collect(), moves.into_iter().collect());
    stages.run.finish(Design { positions, moves, gain: gains(&curves, target) })
}

struct Stages {
    run: Run,
    /// Every job depends on all the positions.
    inputs: Fingerprint,
}

impl Stages {
    /// A job for each task. What follows needs them all.
    fn all<T: Sync, R: Serialize + DeserializeOwned>(
        &self,
        name: &'static str,
        tasks: &[T],
        work: impl Fn(&T, &dyn Fn(f64)) -> R + Sync,
    ) -> Result<Outcome<Vec<R>>> {
        let job = |(number, task)| Job {
            name: format!("part {number}"),
            inputs: self.inputs.clone(),
            cost: 1,
            task,
        };
        let jobs: Vec<Job<&T>> = (1..).zip(tasks).map(job).collect();
        let work = |task: &&T, progress: &run::JobProgress| Ok(work(task, &|share| progress.set(share)));
        let run = &self.run;
        Ok(Outcome::Done(match name {
            "test" => all_of!(run.stage(name, &jobs, work)),
            _ => all_of!(run.pooled_stage(name, &jobs, work)),
        }))
    }
}

fn ensure_enough(available: usize, options: &Options, advice: &str) -> Result<()> {
    ensure!(
        available >= options.positions,
        "the candidates hold only {} unlike each other; ask for fewer --positions than {}, or give more candidates{advice}",
        counted(available, "position"),
        options.positions
    );
    Ok(())
}

/// The candidates of each class that tell most on their own and are unlike each other, and their rows in the log.
fn shortlist(
    tried: &[Start],
    merits: &[Merit],
    class: impl Fn(&Position) -> usize,
    options: &Options,
) -> (Vec<Trial>, Vec<Option<usize>>) {
    // Each choice on the list costs a real search for every person.
    let length = if options.choices { 100 } else { 500 } + 3 * options.positions;
    let (mut ranked, mut is_new) = (Vec::from_iter(tried.iter().zip(merits)), unlike_earlier());
    ranked.sort_by(|a, b| b.1.gain.total_cmp(&a.1.gain));
    let classes = stats::group_by(ranked, |(start, _)| class(&start.position));
    let mut in_turns = Vec::from_iter(classes.into_iter().flat_map(|(_, own)| own.into_iter().enumerate()));
    in_turns.sort_by_key(|&(rank, _)| rank);
    let kept =
        in_turns.into_iter().map(|(_, own)| own).filter(|(start, _)| is_new(&start.position)).take(length);
    kept.map(|(start, merit)| (Trial { position: start.position, options: merit.options }, start.row)).unzip()
}

fn row_of(
    number: usize,
    Trial { position, options }: Trial,
    source_row: Option<usize>,
    puzzle: Option<Puzzle>,
) -> Designed {
    let option = |position: &Position, at| Some(SquareName::of(position, options?.iter().nth(at)?));
    let [option_1, option_2] = [0, 1].map(|at| option(&position, at));
    let puzzle = puzzle.map(|Puzzle { tactic, luck, .. }| Solution {
        kind: tactic.kind.name().into(),
        length: tactic.length,
        right_moves: Vec::from_iter(tactic.right.iter().map(|square| position.rules().square_name(square)))
            .join(" "),
        luck,
    });
    Designed { position: number, board: Board(position), option_1, option_2, source_row, puzzle }
}

/// The first of the `curves` is that of the design.
fn gains(curves: &[Vec<[f64; 2]>], target: Target) -> Frame<Gain> {
    let (measure, column) = if target == Target::Model { ("accuracy", 1) } else { ("correlation", 0) };
    let after = |at: usize| {
        let scores = Vec::from_iter(curves.iter().map(|curve| curve[at][column]));
        Gain {
            positions: at + 1,
            measure: measure.into(),
            designed: scores[0],
            ordinary: stats::mean(&scores[1..]),
        }
    };
    (0..curves[0].len()).map(after).collect()
}
