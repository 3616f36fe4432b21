use super::common::Common;

/// Print the script that lets your shell complete planfit's commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(planfit completions bash)
  planfit completions zsh > ~/.zfunc/_planfit
  planfit completions fish > ~/.config/fish/completions/planfit.fish")]
pub struct Args {
    /// The shell that you use
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut planfit: clap::Command, common: &Common) -> anyhow::Result<()> {
    // The generator panics when it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut planfit, "planfit", &mut script);
    Ok(common.print_line(String::from_utf8(script)?.trim_end())?)
}
