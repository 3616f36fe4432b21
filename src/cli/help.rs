//! What `-h` and `--help` show.

use clap::{Arg, Command};

/// `-h` fits on a terminal of so many lines.
const SCREEN: usize = 24;
const HEAD: &str = "{about}\n\n{usage-heading} {usage}\n\n";

/// A heading, and the names of its commands.
pub type Group = (&'static str, &'static [&'static str]);

/// Lists the commands under their headings. If it `is_brief`, only the first group's are explained.
pub fn grouped(planfit: Command, groups: &[Group], is_brief: bool) -> Command {
    let line = |name: &&str| {
        let about = planfit.find_subcommand(name).and_then(Command::get_about);
        format!("  {name:13}{}\n", about.map_or("Print the help of a command".into(), ToString::to_string))
    };
    let group = |(title, names): &Group| format!("{title}:\n{}\n", String::from_iter(names.iter().map(line)));
    if !is_brief {
        let listing = String::from_iter(groups.iter().map(group));
        return planfit.help_template([HEAD, &listing, "Options:\n{options}{after-help}"].concat());
    }
    let named = |(title, names): &Group| format!("{title}: {}\n", names.join(", "));
    let listing = group(&groups[0]) + &String::from_iter(groups[1..].iter().map(named));
    let foot = "\n`planfit --help` says what each does, and `planfit fit -h` how to use one.";
    planfit
        .mut_args(|own| own.hide(true))
        .mut_subcommands(brief)
        .help_template([HEAD, &listing, foot].concat())
}

/// Explains as many flags as fit, beginning with those of the examples, and only names the rest.
fn brief(command: Command) -> Command {
    let command = command.mut_subcommands(brief);
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let examples = Vec::from_iter(examples.lines().skip_while(|line| !line.starts_with("Examples")).take(3));
    let listed = command.get_arguments().filter(|own| !own.is_hide_set());
    let mut flags = Vec::from_iter(listed.filter_map(Arg::get_long).map(|name| format!("--{name}")));
    let shown = Vec::from_iter(examples.iter().flat_map(|line| line.split(' ')));
    let is_shared = |flag: &str| {
        let mut same = command.get_arguments().filter(|own| own.get_long() == flag.strip_prefix("--"));
        same.any(|own| own.get_help_heading().is_some_and(|heading| heading != "Fitting"))
    };
    flags.sort_by_key(|flag| (!shown.contains(&&**flag), is_shared(flag)));
    let explaining = |count: usize| {
        let (explained, named) = flags.split_at(count);
        let more = if named.is_empty() { String::new() } else { format!("Also: {}\n", named.join(" ")) };
        let foot = format!("{more}--help explains everything.\n\n{}", examples.join("\n"));
        let show = |own: Arg| {
            let is_explained = explained.iter().any(|flag| own.get_long() == flag.strip_prefix("--"));
            let is_hidden = !own.is_positional() && !is_explained;
            own.hide(is_hidden).hide_short_help(false).help_heading(None)
        };
        let parts = match (command.has_subcommands(), count) {
            (true, 0) => "{subcommands}",
            (true, _) => "{subcommands}\n\n{options}",
            _ => "{options}",
        };
        let template = [HEAD, parts, "{after-help}"].concat();
        command
            .clone()
            .mut_args(show)
            .disable_help_subcommand(true)
            .after_help(foot)
            .help_template(template)
            .max_term_width(100)
    };
    let fits = |own: &Command| own.clone().render_help().to_string().lines().count() <= SCREEN;
    (1..=flags.len()).map(explaining).take_while(fits).last().unwrap_or_else(|| explaining(0))
}
