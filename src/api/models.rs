//! The models that there are, and their parameters.

use data::Frame;
use data::frame::Exact;
use model::{Model, Parameter, Scale};

/// A model file to start from.
pub const EXAMPLE: &str = embedded::EXAMPLE_MODEL;

data::columns! {
    pub struct Entry { group: String, model: String, summary: String, source: String, parameters: String }
    pub struct Prior { parameter: String, from: Exact, to: Exact, median: Exact, sd: Exact, scale: String }
}

pub fn catalogue() -> Frame<Entry> {
    let entries = Model::all().iter().map(|model| Entry {
        group: model.group.name().into(),
        model: model.name.clone(),
        summary: model.summary.clone(),
        source: model.source.clone(),
        parameters: parameters_in_brief(model),
    });
    entries.collect()
}

/// With the bounds, for each free parameter.
pub fn priors(model: &Model) -> Frame<Prior> {
    let prior = |parameter: &Parameter| {
        let scale = match parameter.scale {
            Scale::Log => "log".to_owned(),
            Scale::Logit => "log odds".to_owned(),
            Scale::SignedLog { unit } => format!("asinh(value / {unit})"),
        };
        let Parameter { name, bounds, prior_median, prior_sd, .. } = parameter;
        let [from, to, median, sd] = [*bounds.start(), *bounds.end(), *prior_median, *prior_sd].map(Exact);
        Prior { parameter: name.to_string(), from, to, median, sd, scale }
    };
    model.parameters.iter().map(prior).collect()
}

/// In full, or as the difference from the main model if that is shorter.
fn parameters_in_brief(model: &Model) -> String {
    const MOST_LISTED: usize = 12;
    if model.is_network {
        return "parameters: its weights, which go to a file of their own".into();
    }
    let only_in = |one: &Model, other: &Model| -> Vec<String> {
        let names = one.parameters.iter().map(|parameter| parameter.name.to_string());
        names.filter(|name| other.index_of(name).is_none()).collect()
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
