use super::common::Common;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _common: &Common) -> anyhow::Result<()> {
    anyhow::bail!("`metrics` is not built yet")
}
