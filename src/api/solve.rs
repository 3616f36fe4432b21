//! Proves the values of positions and moves and counts blunders, or estimates the size of a game.

use analysis::proofs::{Value, Verdict, prove};
use anyhow::{Result, ensure};
use data::frame::{Columns, OrBlank, Saved, Sink, SquareName};
use data::units::{Keys, PARTICIPANT};
use data::{DataError, Frame, Tabular, Trial, TrialLog, quoted};
use game::GameValue::{self, Draw, Loss, Win};
use game::{Census, ForcingLines, Rules, Solver, SolverLimits};
use run::{Fingerprint, Finished, Job, Outcome, Run, Session, proceed};
use serde_json::json;
use stats::{Estimate, group_by};
use std::fmt::{self, Display};

/// With fewer effective games, a few of them carry the whole estimate.
const ENOUGH_GAMES: f64 = 100.0;

pub struct Options {
    pub limits: SolverLimits,
    pub played_only: bool,
}

data::columns! {
    /// The table serves as a log of probes, whose values hold only for their own `k`.
    pub struct SolvedTrial {
        board: String, to_move: String, value: Proved<GameValue>, r#move: OrBlank<SquareName>,
        move_value: OrBlank<Proved<GameValue>>, blunder: OrBlank<Proved<bool>>, k: Option<usize>,
    }
    pub struct SolvedMove { square: SquareName, value: Proved<GameValue>, win_in: OrBlank<usize>, loss_in: OrBlank<usize> }
    /// The rates are among judged moves; if no unknown move is a blunder; and if all are.
    pub struct Blunders {
        n_moves: usize, n_lost: usize, n_blunders: usize, n_unknown: usize,
        blunder_rate: f64, blunder_rate_min: f64, blunder_rate_max: f64,
    }
    pub struct Values { total: usize, win: usize, draw: usize, loss: usize, unknown: usize }
    pub struct Count { rows: usize, cols: usize, k: usize, positions: Estimate }
}

data::tables! {
    pub struct Solved { trials: Frame<SolvedTrial>, moves: Frame<SolvedMove>, blunders: Option<Frame<Blunders>> }
    pub struct GameSize { count: Frame<Count> }
}

/// `None` is written as `unknown`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proved<T>(pub Option<T>);

impl<T> Default for Proved<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Display> Display for Proved<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.as_ref().map_or("unknown".into(), T::to_string))
    }
}

impl<T: Display + std::str::FromStr> Columns for Proved<T> {
    fn put(&self, name: &str, out: Sink) {
        self.to_string().put(name, out);
    }

    fn take(name: &str, saved: &Saved) -> Result<Self, DataError> {
        let text = saved.get::<String>(name)?.to_lowercase();
        let proved = Some(Self(text.parse().ok())).filter(|proved| proved.to_string() == text);
        proved.ok_or_else(|| saved.error(format!("{name} cannot be {}", quoted(&text))))
    }
}

impl Solved {
    /// How often each value occurs among the positions, the played moves and all moves.
    pub fn values(&self) -> [Values; 3] {
        let tally = |values: Vec<Value>| {
            let count = |wanted| values.iter().filter(|&&value| value == wanted).count();
            let [win, draw, loss, unknown] = [Some(Win), Some(Draw), Some(Loss), None].map(count);
            Values { total: values.len(), win, draw, loss, unknown }
        };
        [
            tally(self.trials.iter().map(|trial| trial.value.0).collect()),
            tally(self.trials.iter().filter_map(|trial| Some(trial.move_value.0?.0)).collect()),
            tally(self.moves.iter().map(|row| row.value.0).collect()),
        ]
    }
}

pub fn solve(log: &TrialLog, options: &Options, session: &Session) -> Result<Outcome<Finished<Solved>>> {
    let Options { limits, played_only } = *options;
    let settings = json!({ "nodes": limits.nodes, "memory": limits.memory_mib, "played_only": played_only });
    let run = Run::open(session, "solve", &settings)?;
    let verdicts = proceed!(prove(&run, log.trials(), Solver::new(limits), !played_only));

    let (labels, names) = (Keys::new(log, log.label_columns())?, key_names(log));
    let (mut trials, mut moves) = (Frame::new(&names), Frame::new(&names));
    let is_unusual = |trial: &Trial| trial.position.rules().k() != Rules::FOUR_IN_A_ROW.k();
    let adds_k = log.column("k").is_none() && log.trials().iter().any(is_unusual);
    let mut cut_short = 0;
    for (trial @ Trial { position, played, .. }, verdict) in log.trials().iter().zip(&verdicts) {
        let row = trial.row.to_string();
        let keys = [vec![row.as_str()], labels.of(trial)].concat();
        let lines = ForcingLines::of(position);
        cut_short += usize::from(lines.searched_to() < ForcingLines::LONGEST);
        for &(square, value) in &verdict.moves {
            let [win_in, loss_in] = [lines.win_in(square), lines.loss_in(square)].map(OrBlank);
            let square = SquareName::of(position, square);
            moves.push(&keys, SolvedMove { square, value: Proved(value), win_in, loss_in });
        }
        let solved = SolvedTrial {
            board: position.to_string(),
            to_move: position.mover().to_string(),
            value: Proved(verdict.value),
            r#move: OrBlank(played.map(|square| SquareName::of(position, square))),
            move_value: OrBlank(played.map(|square| Proved(verdict.move_value(square)))),
            blunder: OrBlank(played.map(|square| Proved(verdict.is_blunder(square)))),
            k: adds_k.then_some(position.rules().k()),
        };
        trials.push(&keys, solved);
    }
    let solved = Solved { trials, moves, blunders: blunders(log, &verdicts) };
    if solved.values().iter().any(|values| values.unknown > 0) {
        session.warn("some values are unknown, which does not mean drawn; a larger --nodes may prove them");
    }
    if cut_short > 0 {
        session.warn(format_args!(
            "{cut_short} positions have too many threats to follow, so win_in and loss_in may lack their longest lines"
        ));
    }
    run.finish(solved)
}

/// A column of the log that has the name of one of ours gets `log_` before it.
fn key_names(log: &TrialLog) -> Vec<String> {
    let ours = [vec!["row".into()], Frame::<SolvedTrial>::default().header(), SolvedMove::names()].concat();
    let carried = log.label_columns().iter().map(|name| {
        let is_ours = ours.iter().any(|ours| log.column(ours) == log.column(name));
        let mut name = name.clone();
        while is_ours && log.column(&name).is_some() {
            name.insert_str(0, "log_");
        }
        name
    });
    ["row".into()].into_iter().chain(carried).collect()
}

fn blunders(log: &TrialLog, verdicts: &[Verdict]) -> Option<Frame<Blunders>> {
    let (participant, mut table) = (log.column(PARTICIPANT)?, Frame::new(&[PARTICIPANT]));
    for (id, own) in group_by(log.trials().iter().zip(verdicts), |(trial, _)| log.label(trial, participant)) {
        let mut row = Blunders::default();
        for (trial, verdict) in own {
            let Some(is_blunder) = trial.played.map(|played| verdict.is_blunder(played)) else { continue };
            row.n_moves += 1;
            row.n_lost += usize::from(verdict.value == Some(Loss));
            row.n_blunders += usize::from(is_blunder == Some(true));
            row.n_unknown += usize::from(is_blunder.is_none());
        }
        let [moves, blunders, unknown] = [row.n_moves, row.n_blunders, row.n_unknown].map(|n| n as f64);
        row.blunder_rate = blunders / (moves - unknown);
        (row.blunder_rate_min, row.blunder_rate_max) = (blunders / moves, (blunders + unknown) / moves);
        if row.n_moves > 0 {
            table.push(&[id], row);
        }
    }
    (!table.is_empty()).then_some(table)
}

/// Estimates, from so many random games, how many positions are neither won nor full.
pub fn count_positions(rules: Rules, samples: u32, session: &Session) -> Result<Outcome<Finished<GameSize>>> {
    ensure!(samples >= 2, "--samples must be at least 2");
    let (rows, cols, k) = (rules.rows(), rules.cols(), rules.k());
    let settings = json!({ "rows": rows, "cols": cols, "k": k, "samples": samples });
    let run = Run::open(session, "solve", &settings)?;
    let jobs = [Job { name: "the count".into(), inputs: Fingerprint::of(&settings), cost: 1, task: () }];
    let results =
        proceed!(run.stage("count", &jobs, |(), _| Ok(Census::estimate(rules, samples, session.seed()))));
    let Some(Census { positions, standard_error: se, effective_games }) = results[0] else {
        return Err(run.give_up());
    };
    if effective_games < ENOUGH_GAMES {
        session.warn(format_args!(
            "the sample is worth only {effective_games:.0} games of equal weight, so the estimate and its \
             error may both be far off; raise --samples"
        ));
    }
    let count = Count { rows, cols, k, positions: Estimate { value: positions, se } };
    run.finish(GameSize { count: Frame::from_iter([count]) })
}
