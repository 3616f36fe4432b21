use super::common::Common;
use super::input::{Need, TrialArgs};
use anyhow::ensure;
use api::convert::{self, Key};
use data::{Cell, Content, DataError, Input, LabForm, Rows, write_lab_rows};
use model::Model;
use std::sync::Arc;

/// Rewrite trials or parameters in planfit's layout or the lab's, to standard output
///
/// Every command recognises these layouts, as CSV, TSV or .xlsx, plain or gzipped:
///
///   planfit trial log   header with participant, board, move; optionally rt_ms, fold and more
///   lab, named columns  header with black, white, move; also the paper's raw_data.csv
///   lab, bitfields      no header: black, white, colour, move, time, [fold,] participant
///   lab, strings        no header: participant, colour, black, white, move, time, [fold];
///                       also the web site's choices, ratings and games
///   browser task        the records of `planfit task`, also within what JATOS and jsPsych export
///   web experiment      psiTurk's trialdata.csv, or its events as a JSON list
///   web task JSON       a list `free_play`, in one file a person or in a database's export
///   parameters          a header with their names, also the paper's released fits; rows of
///                       bare numbers (see --model); the lab's folders of fits; ninarow's JSON
///   sandbox events      the logs of Amir et al., for `planfit sandbox`
///
/// For any other table with one row per move, name its columns with --columns ROLE=NAME,...
///
///   board               one string, row by row from the top left; without it, games are replayed
///   move                a square such as b2, or its number; or else move_row (from the top) and move_col
///   participant         or else x_player and o_player, who moves first and who second
///   game, session, fold, to_move, rt_ms, rt_s
#[derive(clap::Args)]
#[command(
    verbatim_doc_comment,
    after_help = "Examples:
  planfit convert raw_data.csv > trials.csv
  planfit convert splits/ --skip-invalid > trials.csv
  planfit convert states.csv --board-size 3x3 --k 3 --columns board=state,participant=user
  planfit convert list.csv --board-size 9x9 --k 5 --columns game=id,move_row=row,move_col=col
  planfit convert games.csv --blocks 20 > blocks.csv
  planfit convert trials.csv --to lab > trials.tsv
  planfit convert params.tsv --key participant=0..39 --key fold=1..5 > params.csv
  planfit convert params.tsv --model no-drop > params.csv
  planfit convert results/ --to params-58 > params.tsv",
    mut_arg("trials", |arg| arg.value_name("FILE").help("Logs or parameters: files, folders, or - for standard input"))
)]
pub struct Args {
    /// What to write [default: planfit's layout for what the input holds]
    #[arg(long, value_name = "LAYOUT")]
    to: Option<Target>,
    /// Add a key column to parameter rows; with several, the last changes fastest
    #[arg(long, value_name = "NAME=A,B|NAME=1..5", value_parser = parse_key)]
    key: Vec<Key>,
    /// The model of parameters that do not name it, which decides the order of bare numbers [default: main]
    #[arg(long, value_name = "NAME", value_parser = Model::named)]
    model: Option<Arc<Model>>,
    /// Add the column `block`, which counts each person's games N at a time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    blocks: Option<u16>,
    /// Add the column `half`, which deals each person's games into two halves, for `planfit reliability`
    #[arg(long)]
    halves: bool,
    #[command(flatten)]
    input: TrialArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    /// planfit's trial log
    Trials,
    /// The lab's tab-separated bitfields
    Lab,
    /// planfit's parameter file
    Params,
    /// The lab's rows of 10 numbers
    #[value(name = "params-10")]
    Params10,
    /// The lab's rows of 58 numbers
    #[value(name = "params-58")]
    Params58,
    /// planfit's sandbox log
    Actions,
}

fn parse_key(text: &str) -> Result<Key, String> {
    const FORM: &str = "write it as participant=ann,bob or fold=1..5";
    const MAX_RANGE: u32 = 1_000_000;
    let (name, list) = text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or(FORM)?;
    let mut values = Vec::new();
    for item in list.split(',').map(str::trim) {
        let Some((first, last)) = item.split_once("..") else {
            values.push(Some(item).filter(|item| !item.is_empty()).ok_or(FORM)?.to_owned());
            continue;
        };
        // 001..040 keeps its zeros.
        let width = first.len();
        match (first.parse::<u32>(), last.parse::<u32>()) {
            (Ok(first), Ok(last)) if first <= last && last - first < MAX_RANGE => {
                values.extend((first..=last).map(|number| format!("{number:0width$}")));
            }
            _ => return Err(format!("{item} is not a rising range of at most {MAX_RANGE} whole numbers")),
        }
    }
    Ok(Key { name: name.trim().to_owned(), values })
}

impl Args {
    fn usual_target(&self) -> Target {
        if !self.key.is_empty() || self.model.is_some() {
            return Target::Params;
        }
        let mut contents = self.input.inputs.iter().map(Content::of);
        let first = self.input.own_layout().is_none().then(|| contents.next()).flatten();
        match first.filter(|&first| first != Content::Trials && contents.all(|other| other == first)) {
            Some(Content::Parameters) => Target::Params,
            Some(Content::SandboxEvents) => Target::Actions,
            _ => Target::Trials,
        }
    }
}

/// They have no header, so a host gets their texts in numbered columns.
fn print_lab_rows(common: &Common, rows: impl IntoIterator<Item = Vec<Cell>>) -> Result<(), DataError> {
    if common.host.is_none() {
        return write_lab_rows(rows, "-".as_ref());
    }
    let rows = Vec::from_iter(rows.into_iter().map(|row| Vec::from_iter(row.iter().map(Cell::to_string))));
    common.print_csv(&Rows::of_texts((0..rows.first().map_or(0, Vec::len)).map(|at| at.to_string()), rows))
}

pub fn run(mut args: Args, common: &Common) -> anyhow::Result<()> {
    let counts_games = args.blocks.is_some() || args.halves;
    args.input.needs_order = counts_games;
    if args.to.is_none() {
        args.input.inputs = args.input.inputs.iter().map(Input::rereadable).collect::<Result<_, _>>()?;
    }
    let target = args.to.unwrap_or_else(|| args.usual_target());
    let (input, session) = (&args.input, &common.session());
    let is_trials = matches!(target, Target::Trials | Target::Lab);
    ensure!(args.key.is_empty() || target == Target::Params, "--key goes only with --to params");
    ensure!(args.model.is_none() || !(is_trials || target == Target::Actions), "--model is for parameters");
    ensure!(!counts_games || target == Target::Trials, "--blocks and --halves go only with --to trials");
    let unfiltered = input.people.people().are_all() && !input.skip_invalid;
    ensure!(is_trials || unfiltered, "--participant, --exclude and --skip-invalid are only for trials");
    let params =
        || convert::read_params(&input.inputs, args.model.as_ref().map(|model| &*model.name), session);
    let lab_params = |form| convert::lab_params(&params()?, form, session);
    Ok(match target {
        Target::Trials => {
            let log = input.read(common, Need::Boards)?;
            common.print_csv(&convert::counted_games(&log, args.blocks.map(usize::from), args.halves)?)
        }
        Target::Lab => print_lab_rows(common, convert::lab_log(&input.read(common, Need::Moves)?, session)?),
        Target::Params => common.print_csv(&convert::params(&params()?, &args.key, session)?),
        Target::Params10 => print_lab_rows(common, lab_params(LabForm::Short)?),
        Target::Params58 => print_lab_rows(common, lab_params(LabForm::Long)?),
        Target::Actions => common.print_csv(&convert::actions(&input.inputs, session)?),
    }?)
}
