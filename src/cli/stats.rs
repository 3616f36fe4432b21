use super::common::{Common, Ending};
use super::input::{Need, TrialArgs};
use super::parameters::{ParameterArgs, parse_setting};
use super::simulate::SampleArgs;
use analysis::statistics::Summary;
use anyhow::{Context, Result};
use api::statistics::{Options, statistics};
use clap::builder::Resettable;
use data::text::fixed;
use data::{Frame, Input};
use infer::Setting;
use infer::models::ModelChoice;
use infer::parameters::Parameters;
use run::proceed;

const POSITIONS_SHOWN: usize = 5;

/// Compare human, model and random moves by nine summary statistics
///
/// The statistics are a move's distances to the centre and to each player's nearest piece and centroid, its
/// neighbours of each colour, and whether it makes or parries a threat. Writes their means in summary.csv,
/// by piece count in pieces.csv and by person in units.csv, and their values in trials.csv. Human and random
/// moves need no parameters.
///
/// openings.csv has the first moves. Response times are in times.csv, by moves played and left in
/// time_course.csv, and between partners in partners.csv.
///
/// With --against, disagreement.csv ranks the positions by how much two models differ in them.
#[derive(clap::Args)]
#[command(
    mut_arg("params", |arg| arg.required_unless_present(Resettable::<clap::Id>::Reset)),
    after_help = "Examples:
  planfit stats moves.csv --out stats
  planfit stats moves.csv --params cv --out stats-model
  planfit stats moves.csv --params cv --model main --against cv --against-model no-tree --out tree"
)]
pub struct Args {
    /// Columns that make a unit of units.csv [default: participant]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    by: Vec<String>,
    #[command(flatten)]
    trials: TrialArgs,
    #[command(flatten)]
    parameters: Option<ParameterArgs>,
    #[command(flatten)]
    samples: SampleArgs,
    #[command(flatten)]
    rival: RivalArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A second model")]
struct RivalArgs {
    /// Its parameter file or folder, which may be that of --params
    #[arg(long, value_name = "FILE", requires = "ParameterArgs")]
    against: Option<Input>,
    /// Like --model, for the second model
    #[arg(long, value_name = "NAME", requires = "against", value_parser = ModelChoice::beside_params)]
    against_model: Option<ModelChoice>,
    /// Like --set, for the second model
    #[arg(long, value_name = "NAME=VALUE", requires = "against", value_parser = parse_setting)]
    against_set: Vec<Setting>,
}

impl RivalArgs {
    fn read(&self, common: &Common) -> Result<Option<Parameters>> {
        let read = |path| {
            super::parameters::read(Some(path), self.against_model.as_ref(), &self.against_set, common)
        };
        let parameters = self.against.as_ref().map(read).transpose();
        parameters.context("the second model, whose flags are --against-model and --against-set")
    }
}

pub fn run(args: Args, common: &Common) -> Ending {
    let first = args.parameters.as_ref().map(|own| own.read(common)).transpose()?;
    let models: Vec<Parameters> = first.into_iter().chain(args.rival.read(common)?).collect();
    let log = args.trials.read(common, Need::Boards)?;
    let options =
        Options { by: args.by, sampling: args.samples.sampling(false), average: args.samples.average };
    let result = proceed!(statistics(&log, &models, &options, &common.session()));
    print_side_by_side(common, &result.summary)?;
    if let Some(ranking) = &result.disagreement {
        let top: Frame<_> = ranking.iter().take(POSITIONS_SHOWN).map(|row| (**row).clone()).collect();
        let columns = ["row", "board", "divergence", "predicted_move", "against_move"];
        common.print_line("")?;
        common.print_columns(&top, &columns, |number| fixed(number, 3))?;
    }
    common.draw_and_end(&result)
}

fn print_side_by_side(common: &Common, summary: &Frame<Summary>) -> std::io::Result<()> {
    let (mut header, mut lines) = (Vec::new(), Vec::new());
    for (statistic, rows) in summary.groups(|row| &row.statistic) {
        let means = rows.iter().map(|row| (row.source.clone(), fixed(row.mean, 3)));
        let compared = rows[1..].iter().filter(|_| rows[0].source == "human");
        let correlations =
            compared.map(|row| (format!("r(human, {})", row.source), fixed(row.correlation, 3)));
        let cells = [("statistic".into(), statistic.clone())].into_iter().chain(means).chain(correlations);
        let line;
        (header, line) = cells.unzip();
        lines.push(line);
    }
    common.print_table(&header, &lines)
}
