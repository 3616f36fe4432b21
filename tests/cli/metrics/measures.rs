use super::{data_file, folder_with_players, messages};
use crate::{column, numbers, planfit};
use std::fs;

const EMPTY: &str = "........./........./........./.........";
/// x is to move in all three.
const WON: &str = "xxx....../........./........./oo.o.....";
const LOST: &str = ".ooo...../........./........./x...x...x";

#[test]
fn the_published_depth_is_that_of_a_fixed_limit_less_one() {
    let folder = folder_with_players();
    let depth = |flags: &str, out: &str, name: &str| {
        planfit(folder.path(), &format!("metrics --params params.csv {flags} --out {out}"))
            .assert()
            .success();
        numbers(&folder.path().join(out).join("metrics.csv"), name)[2]
    };
    let published = depth("--set stop_prob=0.005", "random", "depth_as_published");
    let players = fs::read_to_string(folder.path().join("params.csv")).unwrap();
    fs::write(folder.path().join("params.csv"), players.replace(",main,", ",fixed-iterations,")).unwrap();
    let fixed = depth("--set iterations=201", "fixed", "planning_depth");
    assert!((published - (fixed - 1.0)).abs() < 0.3, "{published} {fixed}");
    assert!(
        published > numbers(&folder.path().join("random/metrics.csv"), "planning_depth_minus_1")[2] + 0.4
    );
}

#[test]
fn a_fit_that_left_the_depth_open_says_so_in_its_metrics() {
    let folder = folder_with_players();
    let cells = [
        "warnings",
        "too few moves; restarts disagree",
        "not constrained by the data: stop_prob w_4",
        "at a bound: stop_prob; not constrained by the data: w_4",
        "",
    ];
    let players = fs::read_to_string(folder.path().join("params.csv")).unwrap();
    let lines = players.lines().zip(cells).map(|(line, cell)| format!("{line},{cell}\n"));
    fs::write(folder.path().join("params.csv"), lines.collect::<String>()).unwrap();
    let messages = messages(folder.path(), "metrics --params params.csv --effort quick --out all", 0);
    assert!(messages.contains("depth is uncertain, in 2 of 4 rows"), "{messages}");
    assert_eq!(
        column(&folder.path().join("all/metrics.csv"), "warnings"),
        ["depth is uncertain", "depth is uncertain", "", ""]
    );
}

#[test]
fn deeper_players_get_deeper_metrics_under_their_own_keys() {
    let folder = folder_with_players();
    planfit(folder.path(), "metrics --params params.csv --effort quick --out all").assert().success();
    let file = folder.path().join("all/metrics.csv");
    assert_eq!(column(&file, "participant"), ["sim1", "sim2", "sim3", "sim4"]);
    assert_eq!(numbers(&file, "drop_rate"), [0.35, 0.25, 0.18, 0.1]);
    for name in ["planning_depth", "tree_size", "mean_leaf_depth"] {
        assert!(numbers(&file, name).is_sorted(), "{name}");
    }
    for (depth, less) in numbers(&file, "planning_depth").iter().zip(numbers(&file, "planning_depth_minus_1"))
    {
        assert!((depth - less - 1.0).abs() < 1e-9);
    }
    // A published depth can be repeated only while this name stands for these positions.
    assert_eq!(column(&file, "probes")[0], "built-in-1");
    assert_eq!(column(&file, "probes_digest")[0], "4902ca1548a85ace11383cd716e7263f");

    let players = fs::read_to_string(folder.path().join("params.csv")).unwrap();
    let lines: Vec<&str> = players.lines().collect();
    fs::write(folder.path().join("one.csv"), format!("{},prior\n{},population\n", lines[0], lines[3]))
        .unwrap();
    planfit(folder.path(), "metrics --params one.csv --effort quick --threads 3 --out one")
        .assert()
        .success();
    let alone = folder.path().join("one/metrics.csv");
    assert_eq!(column(&alone, "planning_depth")[0], column(&file, "planning_depth")[2]);
    assert_eq!(column(&alone, "prior"), ["population"]);
}

#[test]
fn the_built_in_probes_are_the_games_that_their_command_plays() {
    let folder = folder_with_players();
    planfit(folder.path(), "selfplay --params params.csv --participant sim4 --games 160 --out games")
        .assert()
        .success();
    assert!(
        column(&folder.path().join("games/trials.csv"), "board") == column(&data_file("probes.csv"), "board")
    );
}

#[test]
fn a_player_without_a_tree_looks_one_move_ahead() {
    let folder = folder_with_players();
    let at = folder.path();
    fs::write(at.join("probes.csv"), format!("board,value\n{EMPTY},win\n")).unwrap();
    let weights = "--set w_center=1 --set w_2conn=1 --set w_2unconn=1 --set w_3=1 --set w_4=1";
    let rates = "--set drop_rate=0 --set lapse_rate=1 --set passive_scale=1";
    let told = messages(
        at,
        &format!("metrics --model no-tree {weights} {rates} --probes probes.csv --effort quick"),
        0,
    );
    assert!(told.contains("all proved probes have one value"), "{told}");
    let value = |name| numbers(&at.join("planfit-metrics/metrics.csv"), name)[0];
    assert_eq!(["planning_depth", "mean_leaf_depth", "tree_size"].map(value), [1.0, 1.0, 37.0]);
    assert!((value("move_entropy") - 36_f64.ln()).abs() < 1e-4);
}

#[test]
fn a_line_that_settles_the_whole_search_counts_to_its_end() {
    let folder = folder_with_players();
    // Two squares are left and nobody can win, so every child is settled by its only reply.
    fs::write(folder.path().join("probes.csv"), "board\nxoxo/xoxo/oxox/xo..\n").unwrap();
    let command = "metrics --params params.csv --set stop_prob=0.001 --probes probes.csv --effort quick";
    planfit(folder.path(), command).assert().success();
    for depth in numbers(&folder.path().join("planfit-metrics/metrics.csv"), "planning_depth") {
        assert!((1.99..=2.0).contains(&depth), "{depth}");
    }
}

#[test]
fn quality_is_the_correlation_with_known_values_only() {
    let folder = folder_with_players();
    let at = folder.path();
    let unknown = "xxx....../........./........./o...o...o";
    let probes = format!("board,value\n{WON},win\n{LOST},loss\n{EMPTY},draw\n{unknown},unknown\n");
    fs::write(at.join("probes.csv"), probes).unwrap();
    let heuristic = "--set w_center=0 --set w_2conn=0 --set w_2unconn=0 --set w_3=10 --set passive_scale=0.5";
    let told = messages(
        at,
        &format!("metrics --params params.csv {heuristic} --probes probes.csv --effort quick"),
        0,
    );
    assert!(told.contains("leaves out 1 of 4 probes"), "{told}");
    // One three against one, none against two, and none at all.
    let guesses = [5.0_f64, -10.0, 0.0].map(|value| (value / 20.0).tanh());
    let mean = guesses.iter().sum::<f64>() / 3.0;
    let spread = guesses.iter().map(|guess| (guess - mean).powi(2)).sum::<f64>();
    let expected = (guesses[0] - guesses[1]) / (2.0 * spread).sqrt();
    let file = at.join("planfit-metrics/metrics.csv");
    assert!((numbers(&file, "heuristic_quality")[0] - expected).abs() < 1e-5);
    assert_eq!(numbers(&file, "n_probes_unknown")[0], 1.0);
}

#[test]
fn probes_are_proved_here_or_by_solve_with_one_result() {
    let folder = folder_with_players();
    let at = folder.path();
    planfit(at, "selfplay --params params.csv --games 3 --board 3x4 --k 3 --out games").assert().success();
    planfit(at, "solve games/trials.csv --played-only --out solved").assert().success();
    let digests = ["games", "solved"].map(|probes| {
        let command =
            format!("metrics --params params.csv --probes {probes} --effort quick --out {probes}-metrics");
        planfit(at, &command).assert().success();
        let file = at.join(format!("{probes}-metrics/metrics.csv"));
        assert_eq!(numbers(&file, "n_probes_unknown")[0], 0.0);
        (column(&file, "probes_digest"), numbers(&file, "heuristic_quality"))
    });
    assert_eq!(digests[0], digests[1]);
}

#[test]
fn values_of_another_convention_are_refused() {
    let folder = folder_with_players();
    fs::write(folder.path().join("probes.csv"), format!("board,value\n{WON},win\n{LOST},-1\n")).unwrap();
    let told = messages(folder.path(), "metrics --params params.csv --probes probes.csv", 1);
    assert!(
        told.contains("3: `value` is \"-1\"; it must be win, draw or loss for the player to move"),
        "{told}"
    );
}

#[test]
fn a_deep_search_with_a_useless_heuristic_is_flagged() {
    let folder = folder_with_players();
    let heuristic = "--set w_center=0 --set w_2conn=0 --set w_2unconn=0 --set w_3=0";
    let command = format!(
        "metrics --params params.csv {heuristic} --set prune_threshold=0.5 --set stop_prob=0.005 --effort quick"
    );
    let told = messages(folder.path(), &command, 0);
    assert!(told.contains("deep search with a useless heuristic, in 4 of 4 rows"), "{told}");
    assert!(
        !messages(folder.path(), "metrics --params params.csv --effort quick --out sound", 0)
            .contains("warning")
    );
}

const ONLY_STOP_PROB: &str = "--set prune_threshold=4 --set drop_rate=0.25 --set lapse_rate=0.04 \
    --set passive_scale=1.1 --set w_center=0.4 --set w_2conn=1.2 --set w_2unconn=0.5 --set w_3=3 --set w_4=10";

#[test]
fn a_fit_ends_with_metrics_that_are_saved_with_its_job() {
    let folder = folder_with_players();
    let at = folder.path();
    planfit(at, "selfplay --params params.csv --participant sim2 --games 2 --out games").assert().success();
    let fit = format!("fit games/trials.csv {ONLY_STOP_PROB} --out fits");
    planfit(at, &format!("{fit} --shard 1/1")).assert().success();
    planfit(at, "merge fits").assert().success();
    planfit(at, "metrics --params fits --out again").assert().success();
    let value = |run: &str, name| numbers(&at.join(run).join("metrics.csv"), name)[0];
    let [low, depth, high] =
        ["planning_depth_lo", "planning_depth", "planning_depth_hi"].map(|name| value("fits", name));
    assert!(low < depth && depth < high, "{low} {depth} {high}");
    // The fit averages over all its draws, and `metrics` over 200 of them. A 90% interval is 3.3 deviations wide.
    let error =
        (2.0 * value("fits", "planning_depth_se").powi(2) + ((high - low) / 3.3).powi(2) / 200.0).sqrt();
    assert!((depth - value("again", "planning_depth")).abs() < 3.0 * error);
    assert_eq!(value("fits", "heuristic_quality"), value("again", "heuristic_quality"));
    assert_eq!(column(&at.join("fits/metrics.csv"), "prior"), ["weak"]);
}

#[test]
fn a_fit_of_another_game_gets_probes_of_that_game() {
    let folder = folder_with_players();
    let at = folder.path();
    planfit(at, "selfplay --params params.csv --participant sim2 --games 2 --board 4x5 --out games")
        .assert()
        .success();
    let told = messages(
        at,
        &format!("fit games/trials.csv {ONLY_STOP_PROB} --optimizer scoring --effort quick --out fits"),
        0,
    );
    assert!(told.contains("heuristic_quality is blank"), "{told}");
    assert_eq!(column(&at.join("fits/metrics.csv"), "probes"), ["simulated-1-4x5-k4"]);
    assert_eq!(column(&at.join("fits/metrics.csv"), "heuristic_quality"), [""]);
    assert!(messages(at, "metrics --params fits --effort quick", 0).contains("fits are of another game"));
}
