//! The flags that give parameter values.

use crate::model::Model;
use crate::study::assignment::{Parameters, Setting};
use std::path::PathBuf;

pub fn parse_setting(text: &str) -> Result<Setting, String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as drop_rate=0.2")?;
    let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
    Ok(Setting {
        name: name.trim().to_ascii_lowercase(),
        value: number.ok_or(format!("{value:?} is not a number"))?,
    })
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Parameters")]
pub struct ParameterArgs {
    /// A parameter file, or the folder of a fit or cross-validation
    #[arg(long, value_name = "FILE", required_unless_present = "set")]
    params: Option<PathBuf>,
    /// The model: main or no-tree [default: the one that the file names, else main]
    #[arg(long, value_name = "NAME", value_parser = Model::named)]
    model: Option<&'static Model>,
    /// Give or override one value; repeat for more
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    set: Vec<Setting>,
}

impl ParameterArgs {
    pub fn read(&self) -> anyhow::Result<Parameters> {
        Parameters::read(self.params.as_deref(), self.model, &self.set)
    }
}
