//! The flags that give parameter values.

use crate::common::Common;
use data::Input;
use infer::Setting;
use infer::models::ModelChoice;
use infer::parameters::Parameters;

pub fn parse_setting(text: &str) -> Result<Setting, String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as drop_rate=0.2")?;
    let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
    Ok(Setting {
        name: name.trim().to_ascii_lowercase(),
        value: number.ok_or(format!("{value:?} is not a number"))?,
    })
}

pub fn parse_range(text: &str) -> Result<(String, [f64; 2]), &'static str> {
    let parse = || {
        let (name, range) = text.split_once('=')?;
        let (low, high) = range.split_once(':')?;
        Some((name.trim().to_owned(), [low.trim().parse().ok()?, high.trim().parse().ok()?]))
    };
    parse()
        .filter(|(_, [low, high])| low <= high)
        .ok_or("write it as NAME=LOW:HIGH, such as drop_rate=0.1:0.4")
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Parameters")]
pub struct ParameterArgs {
    /// A parameter file, or the folder of a fit or cross-validation
    #[arg(long, value_name = "FILE", required_unless_present_any = ["set", "model"])]
    params: Option<Input>,
    /// A name from `planfit models`, or a model file [default: the one that --params names, else main]
    #[arg(long, value_name = "NAME", value_parser = ModelChoice::beside_params)]
    model: Option<ModelChoice>,
    /// Give or override one value; repeat for more
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    set: Vec<Setting>,
}

impl ParameterArgs {
    pub fn read(&self, common: &Common) -> anyhow::Result<Parameters> {
        read(self.params.as_ref(), self.model.as_ref(), &self.set, common)
    }

    /// Without any values, so many people from the built-in population.
    pub fn or_built_in(&self, people: usize, common: &Common) -> anyhow::Result<Parameters> {
        if self.params.is_some() || !self.set.is_empty() {
            return self.read(common);
        }
        let model = self.model.as_ref().map_or(Ok(model::Model::main()), ModelChoice::one)?;
        Parameters::of_built_in_people(model, people, common.session().seed().named("people"))
    }
}

/// Shows the warnings too.
pub fn read(
    input: Option<&Input>,
    model: Option<&ModelChoice>,
    set: &[Setting],
    common: &Common,
) -> anyhow::Result<Parameters> {
    let parameters = Parameters::read(input, model, set)?;
    parameters.warnings.iter().for_each(|warning| common.warn(warning));
    Ok(parameters)
}
