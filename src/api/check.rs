//! What a trial log holds, what would keep it from being fitted, and who may not have played in earnest.

use data::frame::Exact;
use data::text::counted;
use data::units::Keys;
use data::{DataError, Frame, Trial, TrialLog, exclusion, median_time};
use game::{Square, SquareSet};
use stats::{group_by, quantiles};

/// In milliseconds. It is too short to look at a board.
const FAST: f64 = 300.0;
/// Fewer times, or chances to win, say too little.
const LEAST_CASES: usize = 10;
const MOST_FAST: f64 = 0.25;
/// People often overlook a win, or put it off.
const MOST_MISSED: f64 = 0.8;
/// Of the median, between the first and the last decile of a person's times.
const LEAST_SPREAD: f64 = 0.2;

data::columns! {
    pub struct Person {
        trials: usize, moves: usize, median_rt_ms: Exact,
        /// Such as "1:40 2:38".
        fold_sizes: String,
        /// Counted by their first moves, so that the order of the rows does not matter.
        games: usize,
        fast_share: f64, wins_in_one: usize, missed_wins: usize, flags: String,
    }
}

pub struct Summary {
    /// Those that the reader lets through.
    pub problems: Vec<DataError>,
    /// Empty if the log names none.
    pub participants: Frame<Person>,
    /// Such as "12 moves".
    pub totals: Vec<String>,
    /// The trials whose last moves are known; `None` for a log of boards alone.
    pub histories: Option<usize>,
}

impl Summary {
    /// How many people are flagged, and the flags that leave them out.
    pub fn flagged(&self) -> Option<(usize, String)> {
        let everybody = Vec::from_iter(self.participants.iter().map(|row| row.participant()));
        let flagged = self.participants.iter().filter(|row| !row.flags.is_empty());
        let ids = Vec::from_iter(flagged.map(|row| row.participant()));
        (!ids.is_empty()).then(|| (ids.len(), exclusion(&ids, &everybody)))
    }
}

/// The square that was played or chosen.
fn answer(log: &TrialLog, trial: &Trial) -> Option<Square> {
    trial.played.or_else(|| trial.options.and_then(|_| log.choice(trial).ok()?.1))
}

pub fn summarise(log: &TrialLog) -> Summary {
    let (all, keys) = (Vec::from_iter(log.trials()), Keys::participant(log));
    let unplayed = all.iter().filter(|trial| answer(log, trial).is_none());
    let moves = all.len() - unplayed.clone().count();
    // A log of boards alone is fine; one that lacks only some moves cannot be fitted.
    let problem = |trial: &&Trial| DataError::at(log.origin(trial), "the move is missing");
    let problems = unplayed.filter(|_| moves > 0).map(problem).collect();
    let mut participants = Frame::new(keys.names());
    let mut totals = vec![counted(all.len(), "valid trial"), counted(moves, "move")];
    if !keys.names().is_empty() {
        let has_times = median_time(log.trials()).is_some();
        keys.units()
            .iter()
            .for_each(|unit| participants.push(&unit.keys, screen(log, &unit.trials, has_times)));
        totals.push(counted(participants.len(), "participant"));
    }
    totals.push(counted(fold_sizes(&all).len(), "fold"));
    let stretches = all.chunk_by(|a, b| a.position.rules() == b.position.rules());
    let games = group_by(stretches.map(|same| same[0].position.rules()), |it| (it.k(), it.rows(), it.cols()));
    totals.extend(games.iter().map(|((k, rows, cols), _)| format!("{k} in a row on {rows} by {cols}")));
    Summary { problems, participants, totals, histories: (moves > 0).then(|| log.known_histories()) }
}

/// In a log without `has_times`, a time of 0 stands for none.
fn screen(log: &TrialLog, trials: &[&Trial], has_times: bool) -> Person {
    let answers = Vec::from_iter(trials.iter().filter_map(|&trial| Some((trial, answer(log, trial)?))));
    let chances = answers.iter().map(|&(trial, square)| (wins_in_one(trial), square));
    let chances = chances.filter(|(wins, _)| !wins.is_empty());
    let taken = Vec::from_iter(chances.map(|(wins, square)| wins.contains(square)));
    let missed_wins = taken.iter().filter(|&&is_taken| !is_taken).count();
    let times = Vec::from_iter(trials.iter().filter_map(|trial| trial.rt_ms).filter(|_| has_times));
    let fast_share = times.iter().filter(|&&time| time < FAST).count() as f64 / times.len() as f64;
    let [low, median, high] = quantiles(times.iter().copied(), [0.1, 0.5, 0.9]);
    let is_computer = high == 0.0 || (times.len() >= LEAST_CASES && high - low < LEAST_SPREAD * median);
    let flags = [
        ("computer", is_computer),
        ("fast", !is_computer && times.len() >= LEAST_CASES && fast_share > MOST_FAST),
        ("misses wins", taken.len() >= LEAST_CASES && missed_wins as f64 > MOST_MISSED * taken.len() as f64),
    ];
    Person {
        trials: trials.len(),
        moves: answers.len(),
        median_rt_ms: Exact(median_time(trials.iter().copied()).unwrap_or(f64::NAN)),
        fold_sizes: fold_sizes(trials).join(" "),
        games: answers
            .iter()
            .filter(|(trial, _)| trial.position.pieces(trial.position.mover()).is_empty())
            .count(),
        fast_share,
        wins_in_one: taken.len(),
        missed_wins,
        flags: Vec::from_iter(flags.into_iter().filter_map(|(name, is_set)| is_set.then_some(name)))
            .join("; "),
    }
}

/// The moves on offer that win at once.
fn wins_in_one(trial: &Trial) -> SquareSet {
    let (rules, own) = (trial.position.rules(), trial.position.pieces(trial.position.mover()));
    let open = trial.offered().unwrap_or(trial.position.empty_squares());
    let gaps = rules.lines().iter().map(|line| line.squares - own);
    gaps.filter(|&gap| gap.len() == 1 && open.contains_all(gap)).flat_map(SquareSet::iter).collect()
}

fn fold_sizes(trials: &[&Trial]) -> Vec<String> {
    let mut folds: Vec<u32> = trials.iter().filter_map(|trial| trial.fold).collect();
    folds.sort_unstable();
    folds.chunk_by(u32::eq).map(|same| format!("{}:{}", same[0], same.len())).collect()
}
