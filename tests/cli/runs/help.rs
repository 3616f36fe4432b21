use super::*;

fn stdout(arguments: &str) -> String {
    String::from_utf8(planfit(Path::new("."), arguments).assert().success().get_output().stdout.clone())
        .unwrap()
}

#[test]
fn every_command_has_examples_and_completions() {
    let (help, completions) = (stdout("--help"), stdout("completions fish"));
    assert_says(&help, "Examples:");
    let listing = help.split_once("Options:\n").unwrap().0.lines();
    let commands = listing.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = commands.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.contains(&"fit"));
    for command in commands {
        assert_says(&stdout(&format!("{command} --help")), "Examples:");
        assert_says(&completions, &format!("-a \"{command}\""));
    }
}

#[test]
fn short_help_fits_on_a_screen_and_names_every_flag() {
    fn check(command: &str) -> usize {
        let [short, long] = ["-h", "--help"].map(|flag| stdout(&format!("{command} {flag}")));
        assert!(short.lines().count() <= 24 && short.lines().all(|line| line.len() <= 100), "{short}");
        let listed = long.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
        for flag in listed.filter(|flag| !["seed", "threads"].contains(flag)) {
            assert_says(&short, &format!("--{flag}"));
        }
        let listing = match command {
            "" => long.split_once("Options:\n").unwrap().0,
            _ => long.split_once("Commands:\n").map_or("", |(_, rest)| rest.split("\n\n").next().unwrap()),
        };
        let names = listing.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        1 + names
            .filter(|name| !["", "help"].contains(name))
            .map(|name| check(&format!("{command} {name}")))
            .sum::<usize>()
    }
    assert!(check("") > 50);
}

#[test]
fn only_commands_with_jobs_take_shards() {
    let status = |command: &str| {
        planfit(Path::new("."), &format!("{command} --shard 1/2 --help")).output().unwrap().status.code()
    };
    assert_eq!(["fit", "loglik", "tiling train"].map(status), [Some(0); 3]);
    assert_eq!(["elo", "trend", "sandbox stats"].map(status), [Some(2); 3]);
}

#[test]
fn the_example_is_a_valid_log_and_overwrites_nothing() {
    let folder = folder_with_log(1);
    let folder = folder.path();
    exits_with(0, folder, "example example.csv");
    exits_with(0, folder, "check example.csv");
    assert_eq!(fs::read_to_string(folder.join("example.csv")).unwrap(), stdout("example"));
    assert_says(&exits_with(1, folder, "example log.csv"), "exists already");
    assert_eq!(fs::read_to_string(folder.join("log.csv")).unwrap(), log(1));
}
