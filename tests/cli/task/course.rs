//! What participants get, as simulated ones show it.

use super::*;
use game::{ForcingLines, Player, Position};
use stats::group_by;

fn of_event<'a>(records: &'a [Value], event: &str) -> Vec<&'a Value> {
    records.iter().filter(|record| record["event"] == event).collect()
}

fn counts<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> String) -> Vec<usize> {
    group_by(items, key).into_iter().map(|(_, same)| same.len()).collect()
}

#[test]
fn numbered_ids_balance_conditions_places_and_neighbours() {
    for (names, people) in [(&["a", "b", "c"][..], 12), (&["a", "b", "c", "d"], 8)] {
        let block =
            |name| format!("[[block]]\nkind = 'instructions'\nname = '{name}'\ncounterbalance = true\n");
        let blocks = String::from_iter(names.iter().map(block));
        let folder =
            simulated(&format!("conditions = ['1', '2']\n[[block]]\nkind = 'quiz'\n{blocks}"), people);
        let (records, size) = (records(folder.path()), names.len());
        for (_, starts) in group_by(of_event(&records, "start"), |start| start["condition"].to_string()) {
            let (each, orders) = (people / 2 / size, starts.iter().map(|start| &start["order"]));
            assert!(orders.clone().all(|order| order[0] == "quiz"));
            let places =
                orders.clone().flat_map(|order| (1..=size).map(move |at| format!("{at} {}", order[at])));
            assert_eq!(counts(places, String::clone), vec![each; size * size]);
            let pairs =
                orders.flat_map(|order| (1..size).map(move |at| format!("{}{}", order[at], order[at + 1])));
            assert_eq!(counts(pairs, String::clone), vec![each; size * (size - 1)]);
        }
    }
}

#[test]
fn the_staircase_follows_the_results_and_carries_over_but_not_from_practice() {
    let settings = "block = [
        { kind = 'games', practice = true, games = 2 },
        { kind = 'games', games = 8, wins_to_rise = 2, step = 3 },
        { kind = 'games', name = 'later', games = 8 },
    ]";
    let records = records(simulated(settings, 4).path());
    let mut levels = Vec::new();
    for (_, results) in group_by(of_event(&records, "result"), |result| result["run"].to_string()) {
        assert_eq!((results.len(), &results[0]["level"]), (18, &1.into()));
        let (mut level, mut wins) = (4, 0);
        for (game, result) in results[2..].iter().enumerate() {
            assert_eq!(result["opponent"], format!("computer-{level}"));
            let (needed, step) = if game < 8 { (2, 3) } else { (1, 1) };
            wins = if result["result"] == "win" { wins + 1 } else { 0 };
            level += step * (i32::from(wins >= needed) - i32::from(result["result"] == "loss"));
            (level, wins) = (level.clamp(1, 12), wins % needed);
            levels.push(level);
        }
    }
    assert!(levels.contains(&1) && levels.contains(&7));
}

#[test]
fn colours_alternate_limits_come_equally_often_and_an_overrun_loses() {
    let records =
        records(simulated("[[block]]\nkind = 'games'\ngames = 6\nseconds_per_move = [2, 5, 9]", 2).path());
    let turns = Vec::from_iter(records.iter().filter(|record| record["rt_ms"].is_number()));
    let games = turns.chunk_by(|a, b| (&a["run"], &a["trial"]) == (&b["run"], &b["trial"]));
    assert_eq!(
        String::from_iter(games.clone().map(|game| game[0]["to_move"].as_str().unwrap())),
        "xoxoxooxoxox"
    );
    assert_eq!(counts(games, |game| format!("{}{}", game[0]["run"], game[0]["limit_ms"])), [2; 6]);
    assert!(turns.iter().all(|turn| turn["rt_ms"].as_u64() <= turn["limit_ms"].as_u64()));
    let after_overruns = records.windows(2).filter(|pair| pair[0]["event"] == "timeout");
    assert!(
        after_overruns.clone().count() > 1 && after_overruns.clone().all(|pair| pair[1]["result"] == "loss")
    );
}

#[test]
fn no_game_begins_after_the_minutes_are_over() {
    let records = records(simulated("[[block]]\nkind = 'games'\nminutes = 2\npage = []", 1).path());
    let starts =
        Vec::from_iter(of_event(&records, "next").iter().map(|next| next["at_ms"].as_u64().unwrap()));
    assert!(matches!(starts[..], [_, .., last, end] if last < 120_000 && end >= 120_000), "{starts:?}");
}

#[test]
fn a_puzzle_goes_on_while_the_win_is_forced_and_ends_at_a_mistake() {
    let records = records(simulated("[[block]]\nkind = 'puzzles'", 6).path());
    let mut seen = Vec::new();
    for pair in records.windows(2).filter(|pair| pair[0]["event"] == "move") {
        let text = |key: &str| pair[0][key].as_str().unwrap();
        let position = Position::parse(text("board"), 4, Player::named(text("to_move"))).unwrap();
        let (lines, square) =
            (ForcingLines::of(&position), position.rules().parse_square(text("move")).unwrap());
        let can_win = !lines.wins_within(ForcingLines::LONGEST).is_empty();
        let expected = match (lines.win_in(square), lines.loss_in(square)) {
            (Some(2..), _) => None,
            (Some(_), _) => Some("solved"),
            (None, None) if !can_win => Some("solved"),
            _ => Some("failed"),
        };
        assert_eq!(pair[1]["result"].as_str(), expected, "{}", pair[0]);
        seen.push(format!("{can_win} {expected:?}"));
    }
    assert_eq!(counts(seen, String::clone).len(), 5);
}

#[test]
fn parameters_go_to_their_condition_and_threads_change_nothing() {
    let folder = simulated(MIXED, 4);
    let folder = folder.path();
    let before = lines(folder);
    exits_with(0, folder, "task simulate s.toml --people 4 --threads 3 --out sim");
    assert_eq!(lines(folder), before);

    let drawn = fs::read_to_string(folder.join("sim/params.csv")).unwrap();
    let rows = ["condition", "rushed", "calm", "calm"].iter().zip(drawn.lines());
    fs::write(folder.join("p.csv"), String::from_iter(rows.map(|(key, row)| format!("{key},{row}\n"))))
        .unwrap();
    exits_with(0, folder, "task simulate s.toml --people 4 --params p.csv --out again");
    let [given, used] = ["p.csv", "again/params.csv"].map(|file| column(&folder.join(file), "w_3"));
    assert_eq!(used, [1, 0, 2, 0].map(|row| given[row].clone()));
}

#[test]
fn simulated_records_never_join_a_real_study() {
    let folder = tempfile::tempdir().unwrap();
    exits_with(0, folder.path(), "task --out study");
    assert_says(&exits_with(1, folder.path(), "task simulate --out study"), "holds a real study");
    assert!(!folder.path().join("study/data").exists());
}
