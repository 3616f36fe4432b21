use super::args::{BootstrapArg, LogArgs, name_people};
use super::tables::{write_boards, write_moves};
use crate::common::Common;
use crate::output::{OutputArgs, write_table};
use crate::table::{print_table, shown};
use anyhow::Result;
use data::{Cell, quoted};
use rayon::prelude::*;
use run::{Fingerprint, Run};
use serde_json::json;
use stats::Interval;
use std::collections::HashSet;
use std::path::PathBuf;
use tasks::sandbox::log::Person;
use tasks::sandbox::policy::Rule;
use tasks::sandbox::puzzle::Puzzle;
use tasks::sandbox::search::complexity;
use tasks::sandbox::stats::outcomes::read_outcomes;
use tasks::sandbox::stats::summary::{ENOUGH_FOR_ENTROPY, Estimate, Study};
use tasks::sandbox::stats::{Grouping, Record};
use tasks::sandbox::strategy::Strategy;
use tasks::sandbox::{ALGORITHM_VERSION, heatmap};

/// Keeps one huge board from holding up the other measures.
const COMPLEXITY_LIMIT: u64 = 500_000;

/// Measure search size, entropy, shutter size, success and missed wins, with bootstrap intervals
///
/// Writes summary.csv (each measure overall, by board and by shutter group), participants.csv,
/// placements.csv and moves.csv (heat maps).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox stats actions.csv --boards boards.csv --outcomes participants.csv --out stats
  planfit sandbox stats actions.csv --boards boards.csv --literal-wins --own-tertiles")]
pub struct Args {
    #[command(flatten)]
    log: LogArgs,
    /// Who solved their puzzle: participant, solved (1 or 0), and board if anyone saw several
    #[arg(long, value_name = "FILE")]
    outcomes: Option<PathBuf>,
    /// The column of --outcomes that tells success
    #[arg(long, value_name = "NAME", default_value = "solved", requires = "outcomes")]
    solved_column: String,
    /// Count only immediate wins as opportunities, and no forks
    #[arg(long)]
    literal_wins: bool,
    /// Cut the shutter groups at this sample's tertiles, not at the paper's
    #[arg(long)]
    own_tertiles: bool,
    #[command(flatten)]
    bootstrap: BootstrapArg,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let (puzzles, people) = args.log.read(common)?;
    let outcomes = match &args.outcomes {
        Some(path) => read_outcomes(path, &args.solved_column, &people, &puzzles)?,
        None => people.iter().map(|person| vec![None; person.attempts.len()]).collect(),
    };
    if args.outcomes.is_some() {
        let lacking = people.iter().zip(&outcomes).filter(|(_, own)| own.contains(&None));
        let lacking: HashSet<&String> = lacking.map(|(person, _)| &person.id).collect();
        let lacks = |person: &Person| lacking.contains(&person.id);
        name_people(common, &people, "had no outcome in that file, so `solved` leaves them out", lacks);
    }
    let data: Vec<_> =
        people.iter().map(Person::fingerprint).chain(puzzles.iter().map(Puzzle::fingerprint)).collect();
    let settings = json!({
        "algorithm": ALGORITHM_VERSION, "literal_wins": args.literal_wins, "own_tertiles": args.own_tertiles,
        "resamples": args.bootstrap.resamples, "data": Fingerprint::of(&(data, &outcomes)),
    });
    let run = args.output.open(common, "sandbox stats", &settings)?;

    let records: Vec<Vec<Record>> = (people.iter().zip(outcomes))
        .map(|(person, outcomes)| {
            let attempts = person.attempts.iter().zip(outcomes);
            attempts
                .map(|(attempt, solved)| Record::new(attempt, &puzzles, solved, args.literal_wins))
                .collect()
        })
        .collect();
    let grouping = if args.own_tertiles { Grouping::tertiles(&records) } else { Grouping::PAPER };
    let complexities = complexities(&puzzles, common);
    let study = Study { puzzles: &puzzles, complexities: &complexities, grouping };
    let summary = study.summarise(&records, args.bootstrap.bootstrap(common));
    let thin = summary.iter().filter(|(estimate, _)| estimate.is_thin_entropy()).count();
    if thin > 0 {
        common.warn(format_args!(
            "{thin} of the boards' entropies had fewer than {ENOUGH_FOR_ENTROPY} placements, which makes them too \
             low; see n in summary.csv"
        ));
    }

    write_boards(&run, &puzzles)?;
    write_moves(&run, &puzzles, &[("human", heatmap::of_people(&people, &puzzles))])?;
    write_records(&run, &study, &people, &records)?;
    report_summary(&run, &study, &summary)?;
    run.old_finish()
}

fn complexities(puzzles: &[Puzzle], common: &Common) -> Vec<f64> {
    let rule = Rule::alert(Strategy::Interaction);
    let nodes = |puzzle: &Puzzle| complexity(&puzzle.start, puzzle.moves_to_win?, rule, COMPLEXITY_LIMIT);
    let all: Vec<Option<u64>> = puzzles.par_iter().map(nodes).collect();
    for (puzzle, _) in puzzles.iter().zip(&all).filter(|(_, nodes)| nodes.is_none()) {
        let cause = match puzzle.moves_to_win {
            None => "it has no x_moves_to_win, which `sandbox search` finds".into(),
            Some(_) => format!("its complexity is over {COMPLEXITY_LIMIT}"),
        };
        common.warn(format_args!(
            "the correlations with complexity leave out board {}: {cause}",
            quoted(&puzzle.name)
        ));
    }
    all.into_iter().map(|nodes| nodes.map_or(f64::NAN, |nodes| nodes as f64)).collect()
}

fn write_records(run: &Run, study: &Study, people: &[Person], records: &[Vec<Record>]) -> Result<()> {
    let (mut attempts, mut placements) = (Vec::new(), Vec::new());
    for (person, records) in people.iter().zip(records) {
        for record @ Record { attempt, .. } in records {
            let puzzle = &study.puzzles[attempt.puzzle];
            let keys = [person.id.as_str(), &puzzle.name].map(Cell::from);
            let mut cells = keys.to_vec();
            cells.extend([attempt.placements.len(), attempt.undos, attempt.resets].map(Cell::from));
            cells.push(record.solved.map(u32::from).into());
            cells.extend([record.shutter_size.into(), study.grouping.for_success(record).into()]);
            cells.extend([record.shutter_size_both.into(), study.grouping.for_misses(record).into()]);
            cells.extend(record.chances.iter().flat_map(|own| [own.opportunities.into(), own.misses.into()]));
            cells.push(record.miss_ratio().into());
            attempts.push(cells);
            for (placement, measured) in attempt.placements.iter().zip(&record.placements) {
                placements.push(keys.clone().into_iter().chain([
                    placement.step.into(),
                    placement.position.mover().to_string().into(),
                    puzzle.rules().square_name(placement.square).into(),
                    measured.distance.into(),
                    measured.missed.is_some().into(),
                    measured.missed.into(),
                ]));
            }
        }
    }
    let header = "participant,board,search_size,n_undos,n_resets,solved,shutter_size,shutter_group,\
                  shutter_size_both,miss_group,x_opportunities,x_misses,o_opportunities,o_misses,miss_ratio";
    write_table(run, "participants.csv", header, attempts)?;
    write_table(
        run,
        "placements.csv",
        "participant,board,step,player,square,distance,opportunity,missed",
        placements,
    )
}

fn report_summary(run: &Run, study: &Study, summary: &[(Estimate, Interval)]) -> Result<()> {
    let (mut rows, mut lines) = (Vec::new(), Vec::new());
    for &(Estimate { measure, puzzle, group, count, .. }, interval) in summary {
        let board = puzzle.map(|puzzle| study.puzzles[puzzle].name.as_str());
        let mut cells = vec![measure.into(), board.into(), group.into(), count.into()];
        cells.extend(interval.numbers().map(Cell::rounded));
        rows.push(cells);
        if board.is_none() {
            let labels = [measure.to_owned(), group.unwrap_or_default().to_owned(), count.to_string()];
            lines.push(labels.into_iter().chain(interval.numbers().map(|number| shown(number, 3))).collect());
        }
    }
    for (puzzle, &nodes) in study.puzzles.iter().zip(study.complexities).filter(|(_, nodes)| !nodes.is_nan())
    {
        let mut cells = vec![Cell::default(); 7];
        (cells[0], cells[1], cells[4]) = ("complexity".into(), puzzle.name.as_str().into(), nodes.into());
        rows.push(cells);
    }
    write_table(run, "summary.csv", "measure,board,group,n,estimate,lo,hi", rows)?;
    Ok(print_table(&["measure", "group", "n", "estimate", "lo", "hi"], &lines)?)
}
