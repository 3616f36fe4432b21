use super::common::Common;
use anyhow::Result;
use api::models::{EXAMPLE, catalogue, priors};
use infer::models::ModelChoice;
use model::{Hold, Model, Parameter};

/// List the models, or show the parameters of some
///
/// Any of these names goes to --model, and so does a model file of your own. `crossval` and
/// `recover` also take the groups: paper (main and the next three), lesions, modifications,
/// extensions, earlier and all.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit models
  planfit models fixed-branching
  planfit models --example > corners.model
  planfit models corners.model")]
pub struct Args {
    /// Models, groups or model files, whose bounds and priors are then shown
    #[arg(value_name = "MODEL", value_delimiter = ',')]
    models: Vec<ModelChoice>,
    /// Print a model file to start from
    #[arg(long, conflicts_with = "models")]
    example: bool,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    if args.example {
        return Ok(common.print_line(EXAMPLE.trim_end())?);
    }
    if args.models.is_empty() {
        return list(common);
    }
    ModelChoice::all(&args.models)?.into_iter().try_for_each(|model| describe(common, &model))
}

fn list(common: &Common) -> Result<()> {
    for (group, models) in catalogue().groups(|entry| &entry.group) {
        common.print_line(format_args!("{group}:"))?;
        for entry in models {
            common.print_line(format_args!("  {:24}{}; {}", entry.model, entry.summary, entry.source))?;
            common.print_line(format_args!("  {:24}{}", "", entry.parameters))?;
        }
    }
    let hint = "\n`planfit models NAME` shows bounds and priors; `planfit models --example` a model file.";
    Ok(common.print_line(hint)?)
}

fn describe(common: &Common, model: &Model) -> Result<()> {
    common.print_line(format_args!("{}: {}; {}", model.name, model.summary, model.source))?;
    let lines = Vec::from_iter(priors(model).iter().map(|row| {
        let numbers = [row.from, row.to, row.median, row.sd].map(|number| number.0.to_string());
        [vec![row.parameter.clone()], numbers.into(), vec![row.scale.clone()]].concat()
    }));
    if !lines.is_empty() {
        common
            .print_table(&["parameter", "from", "to", "prior median", "prior SD", "on the scale"], &lines)?;
    }
    for (Parameter { name, .. }, hold) in &model.held {
        match hold {
            Hold::Fixed(value) => common.print_line(format_args!("{name} is fixed at {value}"))?,
            Hold::Tied { factor, to } => common.print_line(format_args!("{name} is {factor} * {to}"))?,
        }
    }
    Ok(common.print_line("")?)
}
