use super::common::Common;
use super::input::{Need, TrialArgs};
use anyhow::{bail, ensure};
use data::text::counted;
use data::{self, Cell, CsvFile, LabForm, Table};
use std::path::Path;

const STANDARD_OUTPUT: &str = "-";

/// Rewrite trials or parameters in planfit's layout or the lab's, to standard output
///
/// Every command recognises these layouts, as CSV, TSV or .xlsx, plain or gzipped:
///
///   planfit trial log   header with participant, board, move; optionally rt_ms, fold and more
///   lab, named columns  header with black, white, move; also the paper's raw_data.csv
///   lab, bitfields      no header: black, white, colour, move, time, [fold,] participant
///   lab, strings        no header: participant, colour, black, white, move, time
///   psiTurk events      trialdata.csv
///   web task JSON       one file a person, with a list `free_play`
///   parameters          a header with their names, or bare rows of 10 or 58 numbers
#[derive(clap::Args)]
#[command(
    verbatim_doc_comment,
    after_help = "Examples:
  planfit convert raw_data.csv > trials.csv
  planfit convert splits/ --skip-invalid > trials.csv
  planfit convert trials.csv --to lab > trials.tsv
  planfit convert params.tsv --key participant=0..39 --key fold=1..5 > params.csv
  planfit convert results/ --to params-58 > params.tsv",
    mut_arg("trials", |arg| arg.value_name("FILE").help("Logs or parameters: files, folders, or - for standard input"))
)]
pub struct Args {
    /// What to write [default: trials, or params for a parameter file]
    #[arg(long, value_name = "LAYOUT")]
    to: Option<Target>,
    /// Add a key column to parameter rows; with several, the last changes fastest
    #[arg(long, value_name = "NAME=A,B|NAME=1..5", value_parser = parse_key)]
    key: Vec<Key>,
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
}

#[derive(Clone)]
struct Key {
    name: String,
    values: Vec<String>,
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

pub fn run(args: Args, common: &Common) -> anyhow::Result<()> {
    let is_params = || !args.key.is_empty() || args.input.paths.iter().all(|path| data::holds_params(path));
    let target = args.to.unwrap_or_else(|| if is_params() { Target::Params } else { Target::Trials });
    ensure!(args.key.is_empty() || target == Target::Params, "--key goes only with --to params");
    match target {
        Target::Trials => {
            Ok(data::write_log(&args.input.read(common, Need::Boards)?, STANDARD_OUTPUT.as_ref())?)
        }
        Target::Lab => write_lab_log(&args.input, common),
        Target::Params => write_params(&read_params(&args.input)?, &args.key, common),
        Target::Params10 => write_lab_params(&read_params(&args.input)?, LabForm::Short, common),
        Target::Params58 => write_lab_params(&read_params(&args.input)?, LabForm::Long, common),
    }
}

fn write_lab_log(input: &TrialArgs, common: &Common) -> anyhow::Result<()> {
    let log = input.read(common, Need::Moves)?;
    data::write_lab_log(&log, STANDARD_OUTPUT.as_ref())?;
    let columns = log.label_columns().iter().map(String::as_str);
    let lost: Vec<&str> =
        columns.filter(|name| !["participant", "fold", "k", "to_move"].contains(name)).collect();
    if !lost.is_empty() {
        common.warn(format_args!("the lab's layout has no place for the columns {lost:?}"));
    }
    let untimed = log.trials().iter().filter(|trial| trial.rt_ms.is_none()).count();
    if untimed > 0 {
        common.warn(format_args!("wrote 0 for {}", counted(untimed, "missing response time")));
    }
    let ids = log.column("participant").map(|column| log.distinct(column)).unwrap_or_default();
    if let Some(id) = ids.iter().find(|id| id.parse::<u32>().is_err()) {
        common.warn(format_args!("the lab's tools may need numbers as ids, unlike {id:?}"));
    }
    Ok(())
}

fn read_params(input: &TrialArgs) -> anyhow::Result<Vec<Table>> {
    let unfiltered = input.people.are_all() && !input.skip_invalid;
    ensure!(unfiltered, "--participant, --exclude and --skip-invalid are for trials, not for parameters");
    Ok(input.paths.iter().map(|path| data::read_params(path)).collect::<Result<_, _>>()?)
}

fn write_params(tables: &[Table], keys: &[Key], common: &Common) -> anyhow::Result<()> {
    let first = &tables[0];
    if let Some(other) = tables.iter().find(|table| table.columns() != first.columns()) {
        bail!("{}: its columns differ from those of {}", other.origin(), first.origin());
    }
    for (index, Key { name, .. }) in keys.iter().enumerate() {
        let is_new = first.column(name).is_none() && keys[..index].iter().all(|key| key.name != *name);
        ensure!(is_new, "--key {name}: there is a column of that name already");
    }
    let rows: Vec<_> = tables.iter().flat_map(Table::rows).collect();
    let combinations = keys.iter().fold(1_usize, |count, key| count.saturating_mul(key.values.len()));
    ensure!(
        keys.is_empty() || combinations == rows.len(),
        "--key gives {}, but there are {} of parameters",
        counted(combinations, "combination"),
        counted(rows.len(), "row")
    );
    let names = keys.iter().map(|key| &key.name).chain(first.columns());
    let mut file = CsvFile::create(Path::new(STANDARD_OUTPUT), names)?;
    for (index, row) in rows.iter().enumerate() {
        let mut span = combinations;
        let key_cells = keys.iter().map(|key| {
            span /= key.values.len();
            Cell::from(key.values[index / span % key.values.len()].as_str())
        });
        file.row(key_cells.chain((0..first.columns().len()).map(|column| (&*row.key(column)).into())))?;
    }
    file.finish()?;
    common.note(format_args!("Read {} of parameters", counted(rows.len(), "row")));
    if rows.len() > 1 && keys.is_empty() && first.column("participant").is_none() {
        common.warn(
            "the rows do not say whose they are; add that as in --key participant=1..40 --key fold=1..5",
        );
    }
    Ok(())
}

fn write_lab_params(tables: &[Table], form: LabForm, common: &Common) -> anyhow::Result<()> {
    let left_out = data::write_lab_params(tables, form, STANDARD_OUTPUT.as_ref())?;
    if left_out > 0 {
        common.warn(format_args!("left out {} of models other than `main`", counted(left_out, "row")));
    }
    common.note("This form has no keys: its rows stand in the order of the input");
    Ok(())
}
