//! Measures of people's searches: of each placement, of each attempt, and of the group.

use super::{Ended, open};
use crate::sandbox::heatmap::{self, Heat};
use crate::sandbox::log::{Log, Person};
use crate::sandbox::puzzle::{Boards, Puzzle};
use crate::sandbox::stats::record::{OfAttempt, OfPlacement, Record, assign_groups};
use crate::sandbox::stats::summary::{ENOUGH_FOR_ENTROPY, Summary};
use crate::sandbox::stats::{study::Study, summarise};
use crate::sandbox::{policy::Rule, policy::Strategy, search::complexity};
use data::Frame;
use rayon::prelude::*;
use run::{Fingerprint, Session};
use stats::Bootstrap;

/// Keeps one huge board from holding up the other measures.
const COMPLEXITY_LIMIT: u64 = 500_000;

pub struct Options {
    pub literal_wins: bool,
    pub own_tertiles: bool,
    pub resamples: u32,
}

data::tables! {
    pub struct Behaviour {
        summary: Frame<Summary>, participants: Frame<OfAttempt>, placements: Frame<OfPlacement>,
        moves: Frame<Heat>, boards: Boards,
        /// The folders of version 0.1 lack these two.
        timing: Option<Frame<Summary>>, controls: Option<Frame<Summary>>,
    }
}

pub fn measure(log: Log, options: &Options, session: &Session) -> Ended<Behaviour> {
    let (Log { puzzles, people }, &Options { literal_wins, own_tertiles, resamples }) = (&log, options);
    let data =
        Vec::from_iter(people.iter().map(Person::fingerprint).chain(puzzles.iter().map(Puzzle::fingerprint)));
    let outcomes = |person: &Person| Vec::from_iter(person.attempts.iter().map(|attempt| attempt.solved));
    let settings = serde_json::json!({
        "literal_wins": literal_wins, "own_tertiles": own_tertiles, "resamples": resamples,
        "data": Fingerprint::of(&(data, Vec::from_iter(people.iter().map(outcomes)))),
    });
    let run = open(session, "stats", settings)?;

    let record = |attempt| Record::new(attempt, puzzles, literal_wins);
    let mut records: Vec<_> =
        people.par_iter().map(|own| Vec::from_iter(own.attempts.iter().map(record))).collect();
    warn_of_gaps(&log, &records, session);
    assign_groups(&mut records, own_tertiles);
    let study = Study { puzzles, complexities: complexities(puzzles, session) };
    let bootstrap = Bootstrap { resamples, seed: session.seed().named("bootstrap") };
    let [summary, timing, controls] = summarise(&study, &records, bootstrap);
    let thin = summary.iter().chain(controls.iter()).filter(|row| row.is_thin_entropy()).count();
    if thin > 0 {
        session.warn(format_args!(
            "{thin} of the boards' entropies had fewer than {ENOUGH_FOR_ENTROPY} placements, which makes them too \
             low; see n in summary.csv and controls.csv"
        ));
    }

    const KEYS: &[&str] = &["participant", "board"];
    let (mut participants, mut placements) = (Frame::new(KEYS), Frame::new(KEYS));
    for (person, records) in people.iter().zip(records) {
        for record in records {
            let keys = [&person.id, &puzzles[record.attempt.puzzle].name];
            participants.push(&keys, record.row);
            record.placements.into_iter().for_each(|row| placements.push(&keys, row));
        }
    }
    let moves = Frame::from_iter(heatmap::of_people(&log));
    let (boards, timing, controls) = (Boards(log.puzzles), Some(timing), Some(controls));
    run.finish(Behaviour { summary, participants, placements, moves, boards, timing, controls })
}

fn warn_of_gaps(log: &Log, records: &[Vec<Record>], session: &Session) {
    if log.people.iter().flat_map(Person::placements).any(|placement| placement.rt_ms.is_some()) {
        let problem = "had a time_ms that is blank, runs backwards or is not in milliseconds since the puzzle \
             appeared, so timing.csv leaves them out";
        log.warn_of(session, problem, &|person| person.attempts.iter().any(|own| own.duration_ms.is_none()));
    }
    let placements =
        records.iter().flatten().flat_map(|own| own.attempt.placements.iter().zip(&own.placements));
    let unproved = placements.filter(|(placement, measured)| {
        measured.on_path.0.is_none() && placement.anchor.is_some() && placement.position.winner().is_none()
    });
    if let count @ 1.. = unproved.count() {
        session.warn(format_args!(
            "on_path is blank for {}, whose board has no x_moves_to_win or whose proof takes too long",
            data::text::counted(count, "placement")
        ));
    }
}

fn complexities(puzzles: &[Puzzle], session: &Session) -> Vec<f64> {
    let rule = Rule::alert(Strategy::Interaction);
    let nodes = |puzzle: &Puzzle| complexity(&puzzle.start, puzzle.moves_to_win?, rule, COMPLEXITY_LIMIT);
    let all: Vec<Option<u64>> = puzzles.par_iter().map(nodes).collect();
    for (puzzle, _) in puzzles.iter().zip(&all).filter(|(_, nodes)| nodes.is_none()) {
        let cause = match puzzle.moves_to_win {
            None => "it has no x_moves_to_win, which `sandbox search` finds".into(),
            Some(_) => format!("its complexity is over {COMPLEXITY_LIMIT}"),
        };
        let name = data::quoted(&puzzle.name);
        session.warn(format_args!("the correlations with complexity leave out board {name}: {cause}"));
    }
    all.into_iter().map(|nodes| nodes.map_or(f64::NAN, |nodes| nodes as f64)).collect()
}
