use super::common::Common;
use super::host::PRINTED_TABLE;
use anyhow::ensure;
use data::write_atomically;
use embedded::EXAMPLE_LOG as LOG;
use std::path::PathBuf;

/// Write a small trial log to try planfit on; its moves are simulated, not human
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit example > example.csv
  planfit fit example.csv --effort quick")]
pub struct Args {
    /// File to write, or - for standard output
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
}

pub fn run(Args { file }: Args, common: &Common) -> anyhow::Result<()> {
    if let Some(host) = &common.host {
        host.keep(PRINTED_TABLE, LOG.into());
        return Ok(());
    }
    let holds_other_data = file.is_file() && std::fs::read(&file)? != LOG.as_bytes();
    ensure!(!holds_other_data, "{} exists already; give another name", file.display());
    Ok(write_atomically(&file, LOG)?)
}
