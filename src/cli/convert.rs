use super::common::Common;
use super::input::{Need, TrialArgs};
use anyhow::ensure;
use api::convert::{self, Key};
use data::{LabForm, Table, write_lab_rows, write_table};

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
    let (input, session, out) = (&args.input, &common.session(), "-".as_ref());
    let lab_params = |form| convert::lab_params(&read_params(input)?, form, session);
    Ok(match target {
        Target::Trials => write_table(&input.read(common, Need::Boards)?, out),
        Target::Lab => write_lab_rows(convert::lab_log(&input.read(common, Need::Moves)?, session)?, out),
        Target::Params => write_table(&convert::params(&read_params(input)?, &args.key, session)?, out),
        Target::Params10 => write_lab_rows(lab_params(LabForm::Short)?, out),
        Target::Params58 => write_lab_rows(lab_params(LabForm::Long)?, out),
    }?)
}

fn read_params(input: &TrialArgs) -> anyhow::Result<Vec<Table>> {
    let unfiltered = input.people.people().are_all() && !input.skip_invalid;
    ensure!(unfiltered, "--participant, --exclude and --skip-invalid are for trials, not for parameters");
    Ok(input.paths.iter().map(|path| data::read_params(path)).collect::<Result<_, _>>()?)
}
