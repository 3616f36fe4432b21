//! The statements `fix`, `free`, `bound`, `prior` and `tie`.

use crate::parameter::{Effect, Parameter};
use crate::{Hold, Model};
use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "the statements are `fix NAME = 0.5`, `free NAME`, `bound NAME = 0 to 2`, \
                     `prior NAME = 0.2 to 1.5`, `tie NAME = 0.5 * OTHER` and `feature w_NAME`";

pub fn change(model: Model, words: &[&str]) -> Result<Model> {
    match *words {
        ["free", name] => find(&model, name).map(|parameter| model.with(parameter)),
        ["fix", name, "=", value] => {
            let parameter = find(&model, name)?;
            let value = parameter.check(number(value)?)?;
            hold(model, parameter, Hold::Fixed(value))
        }
        ["bound", name, "=", low, "to", high] => bound(model, name, [number(low)?, number(high)?]),
        ["prior", name, "=", low, "to", high] => prior(model, name, [number(low)?, number(high)?]),
        ["tie", name, "=", to] => tie(model, name, 1.0, to),
        ["tie", name, "=", factor, "*", to] => tie(model, name, number(factor)?, to),
        ["picture" | "squares" | "empty" | "until" | "as-drawn" | "cue" | "root-only", ..] => {
            bail!("`{}` belongs under a line such as `feature w_corner`", words[0])
        }
        _ => bail!("cannot read {:?}; {USAGE}", words.join(" ").chars().take(60).collect::<String>()),
    }
}

fn number(text: &str) -> Result<f64> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.with_context(|| format!("{text:?} is not a number; write it like 0.25"))
}

/// The model's own parameter of this name, or else that of another built-in model.
fn find(model: &Model, name: &str) -> Result<Parameter> {
    let others = Parameter::built_in().filter(|parameter| !matches!(parameter.effect, Effect::Square(_)));
    let found = model
        .all_parameters()
        .chain(others.map(|own| own as &Parameter))
        .find(|parameter| parameter.name == name);
    let advice = "`planfit models` lists them, and a feature must come before its use";
    found.cloned().with_context(|| format!("there is no parameter {name:?}; {advice}"))
}

fn free<'a>(model: &'a Model, name: &str) -> Result<&'a Parameter> {
    find(model, name)?;
    let index =
        model.index_of(name).with_context(|| format!("{name} is not free here; add `free {name}` above"))?;
    Ok(&model.parameters[index])
}

fn hold(model: Model, parameter: Parameter, hold: Hold) -> Result<Model> {
    let name = parameter.name;
    match model.held.iter().find(|(_, hold)| matches!(hold, Hold::Tied { to, .. } if *to == name)) {
        Some((follower, _)) => bail!("{} is tied to {name}, which must stay free", follower.name),
        None => Ok(model.holding(parameter, hold)),
    }
}

fn bound(model: Model, name: &str, [low, high]: [f64; 2]) -> Result<Model> {
    let parameter = free(&model, name)?.clone();
    let advice = format!("for one value, `fix {name}`");
    ensure!(low < high, "the lower bound comes first, and must be below the upper; {advice}");
    for bound in [low, high] {
        let is_on_scale = parameter.scale.coordinate(parameter.check(bound)?).is_finite();
        ensure!(is_on_scale, "{name} is fitted on a logarithmic scale, so its bounds must be above 0");
    }
    Ok(model.with(parameter.within(low, high)))
}

/// The ends hold the central 90% of the prior, which is normal on the parameter's scale.
fn prior(model: Model, name: &str, [low, high]: [f64; 2]) -> Result<Model> {
    let parameter = free(&model, name)?.clone();
    let (lowest, highest) = parameter.bounds.clone().into_inner();
    ensure!(
        lowest <= low && low < high && high <= highest,
        "give the lower end of the prior first, and keep both within the bounds of {name}, {lowest} to {highest}"
    );
    /// The central 90% of a normal distribution is so many standard deviations wide.
    const WIDTH: f64 = 2.0 * 1.644_853_626_951_472_2;
    let [from, to] = [low, high].map(|end| parameter.scale.coordinate(end));
    let (prior_median, prior_sd) = (parameter.scale.value(from.midpoint(to)), (to - from) / WIDTH);
    Ok(model.with(Parameter { prior_median, prior_sd, reach: parameter.reach.min(prior_sd), ..parameter }))
}

fn tie(model: Model, name: &str, factor: f64, to: &str) -> Result<Model> {
    let (parameter, mut leader) = (find(&model, name)?, free(&model, to)?.clone());
    ensure!(name != to && factor != 0.0, "tie {name} to another parameter, by a factor other than 0");
    let (lowest, highest) = parameter.valid.clone().into_inner();
    let (first, last) = (lowest / factor, highest / factor);
    leader.valid = leader.valid.start().max(first.min(last))..=leader.valid.end().min(first.max(last));
    let (low, high) = leader.bounds.clone().into_inner();
    ensure!(
        leader.valid.contains(&low) && leader.valid.contains(&high),
        "{to} is fitted from {low} to {high}, which would take {name} outside {lowest} to {highest}; \
         add `bound {to} = LOW to HIGH` above"
    );
    let to = leader.name;
    hold(model.with(leader), parameter, Hold::Tied { factor, to })
}

/// A parameter that changes nothing would be fitted, and reported, all the same.
pub fn check_all_act(model: &Model, latest: &str) -> Result<()> {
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
        let advice = "choose a base that suits it (see `planfit models`)";
        ensure!(low != high, "{} would have no effect in this model; {advice}", parameter.name);
        Ok(())
    };
    (0..model.parameters.len()).try_for_each(|index| check(model, index))?;
    match model.held.iter().find(|(parameter, _)| parameter.name == latest) {
        Some((parameter, _)) => check(&model.clone().with(parameter.clone()), model.parameters.len()),
        None => Ok(()),
    }
}
