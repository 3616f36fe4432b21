//! The questions that studies ask: slopes, curves, correlations and reliabilities, by each route.

use crate::{assert_says, column, exits_with, numbers};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// The numbers of the first row whose `keys` have these values.
#[track_caller]
fn row<const N: usize>(file: &Path, keys: &[(&str, &str)], names: [&str; N]) -> [f64; N] {
    let columns = Vec::from_iter(keys.iter().map(|(key, _)| column(file, key)));
    let is_it = |at: &usize| columns.iter().zip(keys).all(|(cells, (_, value))| cells[*at] == *value);
    let at = (0..columns[0].len()).find(is_it).unwrap_or_else(|| panic!("no row has {keys:?}"));
    names.map(|name| column(file, name)[at].parse().unwrap_or(f64::NAN))
}

/// Players of the model `horizon`, each with a level of noticing in each condition. The log has the column `x`.
fn study(cells: &[(usize, f64, f64)], games: usize) -> TempDir {
    let folder = TempDir::new().unwrap();
    let model = model::Model::named("horizon").unwrap();
    let names = Vec::from_iter(model.parameters.iter().map(|own| own.name.to_string())).join(",");
    let line = |(at, &(_, _, log_odds)): (usize, &(usize, f64, f64))| {
        let values = model
            .parameters
            .iter()
            .map(|own| if own.name == "notice_odds" { log_odds.exp() } else { own.prior_median });
        format!("{at},horizon,{}\n", Vec::from_iter(values.map(|own| own.to_string())).join(","))
    };
    let table =
        format!("participant,model,{names}\n{}", String::from_iter(cells.iter().enumerate().map(line)));
    fs::write(folder.path().join("players.csv"), table).unwrap();
    exits_with(0, folder.path(), &format!("selfplay --params players.csv --games {games} --out games"));
    let file = folder.path().join("games/trials.csv");
    let [players, boards, moves, games] =
        ["participant", "board", "move", "game"].map(|name| column(&file, name));
    let line = |at: usize| {
        let (person, x, _) = cells[players[at].parse::<usize>().unwrap()];
        format!("p{person},{x},{},{},{}-{}\n", boards[at], moves[at], players[at], games[at])
    };
    let log = "participant,x,board,move,game\n".to_owned() + &String::from_iter((0..players.len()).map(line));
    fs::write(folder.path().join("log.csv"), log).unwrap();
    folder
}

#[test]
fn a_curve_finds_a_peak_and_people_keep_their_real_values() {
    let cell = |person: usize| {
        let age = 8.25 + person as f64;
        (person, age, 2.5 - 3.5 * ((age - 16.0) / 8.0).powi(2))
    };
    let folder = study(&Vec::from_iter((0..16).map(cell)), 6);
    let at = folder.path();
    for (name, curve) in [("power", "x+I(x^2)"), ("spline", "ns(x,3)")] {
        let command = format!(
            "effects log.csv --model horizon --effort quick --formula notice_odds~{curve}+(1|participant) --out {name}"
        );
        assert_says(&exits_with(0, at, &command), "x from 8.25 to 23.25");
        let mean = |age| {
            row(
                &at.join(name).join("population.csv"),
                &[("parameter", "horizon"), ("level", age)],
                ["lo", "hi"],
            )
        };
        assert!(mean("15.75")[0] > mean("8.25")[1].max(mean("23.25")[1]), "{name}");
        assert_eq!(row(&at.join(name).join("people.csv"), &[("participant", "p3")], ["value"]), [11.25]);
    }
    let [high] = row(&at.join("power/effects.csv"), &[("parameter", "horizon"), ("term", "I(x^2)")], ["hi"]);
    assert!(high < 0.0, "{high}");
}

#[test]
fn both_routes_give_the_true_slope_reliability_and_correlation() {
    let level = |person: usize| 2.0 + 0.7 * (person as f64 - 11.5) / 7.0;
    let folder = study(&Vec::from_iter((0..24).map(|person| (person, level(person), level(person)))), 8);
    let at = folder.path();
    exits_with(0, at, "metrics --params players.csv --out truth");
    let truth =
        stats::slope(&Vec::from_iter((0..24).map(level)), &numbers(&at.join("truth/metrics.csv"), "horizon"));
    let lines = (0..24).map(|person| format!("p{person},{},{}\n", level(person), ["f", "m"][person % 2]));
    fs::write(at.join("people.csv"), "participant,x,sex\n".to_owned() + &String::from_iter(lines)).unwrap();

    exits_with(0, at, "fit log.csv --model horizon --out fits");
    let said = exits_with(0, at, "trend fits people.csv --against x --control sex --out trend");
    assert_says(&said, "all ~ x + sex + (1 | participant)");
    let [slope, low, high] =
        row(&at.join("trend/coefficients.csv"), &[("term", "x")], ["estimate", "low", "high"]);
    let [share] = row(&at.join("trend/tests.csv"), &[("metric", "horizon")], ["shrinkage"]);
    let levels = Vec::from_iter(
        column(&at.join("fits/metrics.csv"), "participant")
            .into_iter()
            .map(|id| level(id[1..].parse().unwrap())),
    );
    let plain = stats::slope(&levels, &numbers(&at.join("fits/metrics.csv"), "horizon"));
    assert!(
        low < truth && truth < high && share < 0.85 && slope > 1.15 * plain,
        "{truth} {low} {high} {plain}"
    );

    let said = exits_with(
        0,
        at,
        "effects log.csv --model horizon --effort quick --formula all~x+(1|participant) --out effects",
    );
    assert_says(&said, "the horizon shows a rise");
    let [low, high] =
        row(&at.join("effects/effects.csv"), &[("parameter", "horizon"), ("term", "x")], ["lo", "hi"]);
    assert!(low < truth && truth < high, "{truth} {low} {high}");

    // The covariate is all that people differ in, so its true correlation is near 1 and its square is the reliability.
    exits_with(0, at, "reliability fits people.csv --with x --out one");
    let horizon = [("metric", "horizon")];
    let [observed, corrected] = row(&at.join("one/correlations.csv"), &horizon, ["observed", "correlation"]);
    let [reliability, moves, needed] =
        row(&at.join("one/individuals.csv"), &horizon, ["reliability", "moves", "moves_needed"]);
    assert!(
        corrected > observed + 0.05 && (reliability - observed * observed).abs() < 0.2,
        "{observed} {corrected} {reliability}"
    );
    assert!(
        (needed / moves * reliability / (1.0 - reliability) / 4.0 - 1.0).abs() < 0.06,
        "{needed} {moves}"
    );
    assert!(row(&at.join("effects/correlations.csv"), &horizon, ["correlation_lo"])[0] > 0.2);

    exits_with(
        0,
        at,
        "power --params effects --change horizon=0.1 --values 1..3 --people 20 --moves 100 --out plan",
    );
    let needed = numbers(&at.join("plan/needed.csv"), "people")[0];
    exits_with(
        0,
        at,
        &format!(
            "power --params effects --change horizon=0.1 --values 1..3 --people {},{needed} --moves 100 --out edge",
            needed - 1.0
        ),
    );
    let power = numbers(&at.join("edge/power.csv"), "power");
    assert!(power[0] < 0.8 && power[1] >= 0.8, "{power:?}");
}

#[test]
fn a_missing_slope_widens_the_interval_and_models_are_set_side_by_side() {
    // Half of the people gain much, and the others lose as much.
    let cells =
        (0..8).flat_map(|person| [0.0, 1.0].map(|x| (person, x, 1.0 + (x - 0.5) * [4.0, -4.0][person % 2])));
    let folder = study(&Vec::from_iter(cells), 5);
    let at = folder.path();
    let command = "effects log.csv --effort quick --formula all~x+(1|participant) --model";
    assert_says(
        &exits_with(0, at, &format!("{command} horizon --out alone")),
        "people differ in this effect",
    );
    let (keys, ends) = ([("parameter", "horizon"), ("term", "x")], ["lo", "hi", "wide_lo", "wide_hi"]);
    let alone @ [low, high, wide_low, wide_high] = row(&at.join("alone/effects.csv"), &keys, ends);
    assert!(wide_high - wide_low > 1.5 * (high - low), "{alone:?}");

    exits_with(0, at, &format!("{command} no-tree,horizon --out both"));
    assert_eq!(row(&at.join("both/effects.csv"), &keys, ends), alone);
    let [gap, error] = row(&at.join("both/models.csv"), &[("model", "horizon")], ["nll_diff", "nll_diff_se"]);
    assert!(gap < -2.0 * error, "{gap} {error}");
    assert_eq!(
        column(&at.join("both/draws.csv"), "horizon:lapse_rate[x]").len(),
        column(&at.join("both/draws.csv"), "lapse_rate[x]").len()
    );
    assert!(at.join("both/figures/models.svg").is_file());
}

#[test]
fn a_control_takes_away_a_false_effect_and_slopes_widen_a_trend() {
    let folder = TempDir::new().unwrap();
    let noise = |at: u64| stats::Seed::new(at).uniform();
    let between = (0..30)
        .map(|at| format!("p{at},{},{at},{}\n", at as f64 + 8.0 * noise(at), at as f64 + noise(100 + at)));
    fs::write(
        folder.path().join("a.csv"),
        "participant,income,age,score\n".to_owned() + &String::from_iter(between),
    )
    .unwrap();
    let slope = |flags: &str| {
        exits_with(0, folder.path(), &format!("trend a.csv --metric score --against income {flags}"));
        let file = folder.path().join(flags.rsplit(' ').next().unwrap());
        let [p] = row(&file.join("coefficients.csv"), &[("term", "income")], ["p_value"]);
        assert!((numbers(&file.join("tests.csv"), "p_value")[0] - p).abs() < 1e-4);
        p
    };
    assert!(slope("--out plain") < 1e-6 && slope("--control age --out controlled") > 0.05);

    let within = (0..60)
        .map(|at| format!("p{},{},{}\n", at / 6, at % 6, (at % 6) as f64 * noise(at / 6) + noise(200 + at)));
    fs::write(
        folder.path().join("b.csv"),
        "participant,session,score\n".to_owned() + &String::from_iter(within),
    )
    .unwrap();
    assert_says(&exits_with(0, folder.path(), "trend b.csv --metric score --out narrow"), "People differ");
    exits_with(0, folder.path(), "trend b.csv --metric score --random-slopes --out wide");
    let of = |run: &str, ends| {
        row(&folder.path().join(run).join("coefficients.csv"), &[("term", "session")], ends)
    };
    assert_eq!(of("narrow", ["wide_low", "wide_high"]), of("wide", ["low", "high"]));
}

#[test]
fn a_study_is_planned_without_any_data() {
    let folder = TempDir::new().unwrap();
    let at = folder.path();
    exits_with(0, at, "recover --model horizon --people 12 --effort quick --out recovery");
    assert!(
        row(&at.join("recovery/summary.csv"), &[("parameter", "w_make_three")], ["correlation"])[0] > 0.3
    );
    exits_with(0, at, "ladder --model horizon --levels 2 --per-level 2 --games 10 --out ladder");
    assert_eq!(column(&at.join("ladder/params.csv"), "level"), ["1", "1", "2", "2"]);
    // With perfect measures, 46 people give 80% power for this correlation.
    exits_with(0, at, "power --correlation horizon=0.4 --moves 140,100000 --people 40 --out plan");
    let needed = numbers(&at.join("plan/needed.csv"), "people");
    assert!(needed[0] > 60.0 && (40.0..56.0).contains(&needed[1]), "{needed:?}");
}
