use crate::common::Common;
use anyhow::{Context, Result, ensure};
use data::write_atomically;
use std::path::PathBuf;
use tasks::sandbox::EXAMPLE;

/// Write a small study to try the commands on; its puzzles are generated and its people simulated
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox example study
  planfit sandbox fit study/actions.csv --boards study/boards.csv")]
pub struct Args {
    /// Folder for boards.csv, actions.csv and participants.csv
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(Args { folder }: Args, common: &Common) -> Result<()> {
    for (name, text) in EXAMPLE {
        let path = folder.join(name);
        let holds_other_data = path.is_file() && std::fs::read(&path)? != text.as_bytes();
        ensure!(!holds_other_data, "{} exists already; give another folder", path.display());
    }
    std::fs::create_dir_all(&folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    for (name, text) in EXAMPLE {
        write_atomically(&folder.join(name), text)?;
    }
    common.note(format_args!("Wrote {} in {}", EXAMPLE.map(|(name, _)| name).join(", "), folder.display()));
    Ok(())
}
