//! The statements `fix`, `free`, `bound` and `tie`.

use crate::parameter::{Effect, Parameter};
use crate::{Hold, Model, Name};

const USAGE: &str = "the statements are `fix NAME = 0.5`, `free NAME`, `bound NAME = 0 to 2`, \
                     `tie NAME = 0.5 * OTHER` and `feature w_NAME`";

pub fn change(model: Model, words: &[&str]) -> Result<Model, String> {
    match *words {
        ["free", name] => {
            let parameter = find(&model, name)?;
            Ok(model.with(parameter))
        }
        ["fix", name, "=", value] => {
            let parameter = find(&model, name)?;
            let value = parameter.check(number(value)?).map_err(|error| error.to_string())?;
            hold(model, parameter, Hold::Fixed(value))
        }
        ["bound", name, "=", low, "to", high] => bound(model, name, [number(low)?, number(high)?]),
        ["tie", name, "=", to] => tie(model, name, 1.0, to),
        ["tie", name, "=", factor, "*", to] => tie(model, name, number(factor)?, to),
        ["picture" | "squares" | "empty" | "until" | "as-drawn", ..] => {
            Err(format!("`{}` belongs under a line such as `feature w_corner`", words[0]))
        }
        _ => Err(format!("cannot read {:?}; {USAGE}", words.join(" ").chars().take(60).collect::<String>())),
    }
}

fn number(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("{text:?} is not a number; write it like 0.25"))
}

/// The model's own parameter of this name, or else that of another built-in model.
fn find(model: &Model, name: &str) -> Result<Parameter, String> {
    let others = Model::all().iter().flat_map(|model| model.all_parameters());
    let others = others.filter(|parameter| !matches!(parameter.effect, Effect::Square(_)));
    let found = model.all_parameters().chain(others).find(|parameter| parameter.name == name);
    found.cloned().ok_or_else(|| {
        format!("there is no parameter {name:?}; `planfit models` lists them, and a feature must come before its use")
    })
}

fn free<'a>(model: &'a Model, name: &str) -> Result<&'a Parameter, String> {
    find(model, name)?;
    let index =
        model.index_of(name).ok_or_else(|| format!("{name} is not free here; add `free {name}` above"))?;
    Ok(&model.parameters[index])
}

fn follower(model: &Model, name: Name) -> Option<Name> {
    let follows = |(_, hold): &&(Parameter, Hold)| matches!(hold, Hold::Tied { to, .. } if *to == name);
    model.held.iter().find(follows).map(|(parameter, _)| parameter.name)
}

fn hold(model: Model, parameter: Parameter, hold: Hold) -> Result<Model, String> {
    match follower(&model, parameter.name) {
        Some(follower) => Err(format!("{follower} is tied to {}, which must stay free", parameter.name)),
        None => Ok(model.holding(parameter, hold)),
    }
}

fn bound(model: Model, name: &str, [low, high]: [f64; 2]) -> Result<Model, String> {
    let parameter = free(&model, name)?.clone();
    if low >= high {
        return Err(format!(
            "the lower bound comes first, and must be below the upper; for one value, `fix {name}`"
        ));
    }
    for bound in [low, high] {
        parameter.check(bound).map_err(|error| error.to_string())?;
        if !parameter.scale.coordinate(bound).is_finite() {
            return Err(format!("{name} is fitted on a logarithmic scale, so its bounds must be above 0"));
        }
    }
    Ok(model.with(parameter.within(low, high)))
}

fn tie(model: Model, name: &str, factor: f64, to: &str) -> Result<Model, String> {
    let (parameter, mut leader) = (find(&model, name)?, free(&model, to)?.clone());
    if name == to || factor == 0.0 {
        return Err(format!("tie {name} to another parameter, by a factor other than 0"));
    }
    let ends = [parameter.valid.start(), parameter.valid.end()].map(|end| end / factor);
    leader.valid =
        leader.valid.start().max(ends[0].min(ends[1]))..=leader.valid.end().min(ends[0].max(ends[1]));
    if !leader.valid.contains(leader.bounds.start()) || !leader.valid.contains(leader.bounds.end()) {
        return Err(format!(
            "{to} is fitted from {} to {}, which would take {name} outside {} to {}; add `bound {to} = LOW to HIGH` above",
            leader.bounds.start(),
            leader.bounds.end(),
            parameter.valid.start(),
            parameter.valid.end()
        ));
    }
    let to = leader.name;
    hold(model.with(leader), parameter, Hold::Tied { factor, to })
}

/// A parameter that changes nothing would be fitted, and reported, all the same.
pub fn check_all_act(model: &Model, latest: &str) -> Result<(), String> {
    let inside = |parameter: &Parameter, share: f64| {
        parameter.bounds.start() + share * (parameter.bounds.end() - parameter.bounds.start())
    };
    let check = |model: &Model, index: usize| {
        let parameter = &model.parameters[index];
        let [low, high] = [0.1, 0.9].map(|share| {
            let mut values: Vec<f64> = model.parameters.iter().map(|other| inside(other, 0.6)).collect();
            values[index] = inside(parameter, share);
            model.planner(&values).in_effect()
        });
        if low == high {
            return Err(format!(
                "{} would have no effect in this model; choose a base that suits it (see `planfit models`)",
                parameter.name
            ));
        }
        Ok(())
    };
    (0..model.parameters.len()).try_for_each(|index| check(model, index))?;
    match model.held.iter().find(|(parameter, _)| parameter.name == latest) {
        Some((parameter, _)) => check(&model.clone().with(parameter.clone()), model.parameters.len()),
        None => Ok(()),
    }
}
