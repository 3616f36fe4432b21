use super::common::Common;
use super::table::{print_line, print_table};
use anyhow::Result;
use infer::models::ModelChoice;
use model::{Hold, Model, Parameter, Scale};
use stats::group_by;

const EXAMPLE: &str = include_str!("../../data/opening-bias.model");

/// List the models, or show the parameters of some
///
/// Any of these names goes to --model, and so does a model file of your own. `crossval` and
/// `recover` also take the groups: paper (main and the next three), lesions, modifications,
/// extensions, earlier and all.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit models
  planfit models fixed-branching
  planfit models --example > opening-bias.model
  planfit models opening-bias.model")]
pub struct Args {
    /// Models, groups or model files, whose bounds and priors are then shown
    #[arg(value_name = "MODEL", value_delimiter = ',')]
    models: Vec<ModelChoice>,
    /// Print a model file to start from
    #[arg(long, conflicts_with = "models")]
    example: bool,
}

pub fn run(args: Args, _common: &Common) -> Result<()> {
    if args.example {
        return Ok(print_line(EXAMPLE.trim_end())?);
    }
    if args.models.is_empty() {
        return list();
    }
    ModelChoice::all(&args.models)?.into_iter().try_for_each(|model| describe(&model))
}

fn list() -> Result<()> {
    for (group, models) in group_by(Model::all(), |model| model.group.name()) {
        print_line(format_args!("{group}:"))?;
        for model in models {
            print_line(format_args!("  {:24}{}; {}", model.name, model.summary, model.source))?;
            print_line(format_args!("  {:24}{}", "", parameters_in_brief(model)))?;
        }
    }
    Ok(print_line(
        "\n`planfit models NAME` shows bounds and priors; `planfit models --example` a model file.",
    )?)
}

/// In full, or as the difference from the main model if that is shorter.
fn parameters_in_brief(model: &Model) -> String {
    const MOST_LISTED: usize = 12;
    if model.is_network {
        return "parameters: its weights, which go to a file of their own".into();
    }
    let only_in = |one: &Model, other: &Model| -> Vec<String> {
        one.parameters
            .iter()
            .map(|parameter| parameter.name.to_string())
            .filter(|name| other.index_of(name).is_none())
            .collect()
    };
    let (removed, added) = (only_in(&Model::main(), model), only_in(model, &Model::main()));
    let names: Vec<&str> = model.parameters.iter().map(|parameter| &*parameter.name).collect();
    let listed = if model.name != Model::main().name && removed.len() + added.len() < names.len() {
        let part = |word, names: &[String]| {
            if names.is_empty() { String::new() } else { format!(" {word} {}", names.join(" ")) }
        };
        format!("main's{}{}", part("less", &removed), part("plus", &added))
    } else if names.len() > MOST_LISTED {
        format!("{} to {}", names[0], names[names.len() - 1])
    } else {
        names.join(" ")
    };
    format!("parameters ({}): {}", names.len(), if names.is_empty() { "none" } else { &listed })
}

fn describe(model: &Model) -> Result<()> {
    print_line(format_args!("{}: {}; {}", model.name, model.summary, model.source))?;
    let line = |parameter: &Parameter| {
        let scale = match parameter.scale {
            Scale::Log => "log".to_owned(),
            Scale::Logit => "log odds".to_owned(),
            Scale::SignedLog { unit } => format!("asinh(value / {unit})"),
        };
        let numbers =
            [*parameter.bounds.start(), *parameter.bounds.end(), parameter.prior_median, parameter.prior_sd];
        [parameter.name.to_string()]
            .into_iter()
            .chain(numbers.map(|number| number.to_string()))
            .chain([scale])
            .collect()
    };
    if !model.parameters.is_empty() {
        let lines: Vec<Vec<String>> = model.parameters.iter().map(line).collect();
        print_table(&["parameter", "from", "to", "prior median", "prior SD", "on the scale"], &lines)?;
    }
    for (Parameter { name, .. }, hold) in &model.held {
        match hold {
            Hold::Fixed(value) => print_line(format_args!("{name} is fixed at {value}"))?,
            Hold::Tied { factor, to } => print_line(format_args!("{name} is {factor} * {to}"))?,
        }
    }
    Ok(print_line("")?)
}
