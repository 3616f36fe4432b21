//! Tests on generated puzzles and simulated people.

use super::*;

#[test]
fn the_example_is_what_its_commands_make() {
    let study = Study::example();
    let generated = study.run("generate --puzzles 3");
    assert_eq!(fs::read_to_string(generated.join("boards.csv")).unwrap(), study.read("boards.csv"));
    let simulated = study.run("simulate --boards boards.csv --params participants.csv");
    for file in ["actions.csv", "participants.csv"] {
        assert_eq!(fs::read_to_string(simulated.join(file)).unwrap(), study.read(file));
    }
}

#[test]
fn the_exact_solver_agrees_that_generated_first_moves_win() {
    let study = Study::example();
    let boards = study.path("boards.csv");
    assert_eq!(numbers(&boards, "x_moves_to_win"), [4.0, 3.0, 4.0, 3.0, 4.0, 3.0]);
    let pairs = column(&boards, "picture").into_iter().zip(column(&boards, "winning_moves"));
    let rows = pairs.map(|(picture, moves)| format!("1,{picture},{}\n", moves.split(' ').next().unwrap()));
    study.write("trials.csv", rows.fold("participant,board,move\n".to_owned(), |text, row| text + &row));
    study.says("solve trials.csv --played-only --out solved", 0);
    assert_eq!(column(&study.path("solved/moves.csv"), "value"), ["win"; 6]);
}

#[test]
fn a_continuous_fit_recovers_what_was_simulated_and_beats_the_grid() {
    let study = Study::example();
    let truth = "--strategy forcing --shutter 0.35 --lapse 0.15 --opponent-weight 0.25";
    let log = study
        .run(&format!("simulate --boards boards.csv --only P1-full {truth} --people 1 --placements 3000"));
    fs::copy(log.join("actions.csv"), study.path("actions.csv")).unwrap();
    let fit = format!("fit {LOG} --with-opponent-weight --folds 2");
    let [grid, free] = ["", "--continuous"].map(|flag| study.run(&format!("{fit} {flag}")));
    assert_eq!(column(&free.join("participants.csv"), "strategy"), ["forcing"]);
    let full = [("strategy", "forcing"), ("shutter", "true"), ("weighted", "true")];
    let found = ["shutter_size", "lapse", "opponent_weight"]
        .map(|name| select(&free.join("params.csv"), name, &full)[0]);
    assert_near(&found, &[0.35, 0.15, 0.25], 0.06);
    let [grid, free] = [grid, free].map(|run| numbers(&run.join("params.csv"), "loglik"));
    // A wrong model's optimum may lie on the grid. The true model, which comes last, lies off it.
    assert!(grid.iter().zip(&free).all(|(grid, free)| free >= grid), "{grid:?} {free:?}");
    assert!(free.last().unwrap() - grid.last().unwrap() > 0.01, "{grid:?} {free:?}");
}

#[test]
fn a_needless_shutter_gains_in_sample_but_not_when_held_out() {
    let study = Study::example();
    let log = study.run("simulate --boards boards.csv --lapse 0.03 --people 10 --placements 15");
    fs::copy(log.join("actions.csv"), study.path("actions.csv")).unwrap();
    let tests = study.run(&format!("fit {LOG} --continuous")).join("tests.csv");
    let [statistic, p, gain] =
        ["statistic", "p", "cv_gain"].map(|name| select(&tests, name, &[("strategy", "interaction")])[0]);
    assert!(statistic > 0.0 && p > 0.01 && gain < 0.0, "{statistic} {p} {gain}");
}

#[test]
fn simulated_logs_follow_the_predicted_moves() {
    let study = Study::example();
    for model in ["--shutter 0 --lapse 0.1", "--search alpha-beta", "--search mcts --simulations 40"] {
        let run = study.run(&format!(
            "simulate --boards boards.csv --only P1-full {model} --people 1000 --placements 1"
        ));
        let (moves, played) = (run.join("moves.csv"), column(&run.join("actions.csv"), "square"));
        let share = |square: &String| played.iter().filter(|&own| own == square).count() as f64 / 1000.0;
        let shares: Vec<f64> = column(&moves, "square").iter().map(share).collect();
        assert_near(&shares, &numbers(&moves, "probability"), 0.07);
    }
}

#[test]
fn only_a_model_with_a_memory_predicts_less_entropy_on_the_full_board() {
    let study = Study::example();
    let drop = |model: &str| {
        let run = study.run(&format!("simulate --boards boards.csv --people 0 {model}"));
        let entropies = select(&run.join("summary.csv"), "entropy", &[("board", "")]);
        entropies[1] - entropies[0]
    };
    assert_eq!(drop("--opponent-weight 0"), 0.0);
    assert!(drop("--shutter 0") > 0.3);
    assert!(drop("--search alpha-beta --depth 1").abs() < 0.1);
}

#[test]
fn results_do_not_depend_on_threads_or_shards() {
    let study = Study::example();
    for (number, (command, file)) in [
        (format!("fit {LOG}"), "summary.csv"),
        (format!("stats {LOG} --outcomes participants.csv --own-tertiles"), "summary.csv"),
        ("search --boards boards.csv --noise 0,1 --runs 20".into(), "sweep.csv"),
        (
            "simulate --boards boards.csv --search mcts --simulations 20 --samples 20 --people 2".into(),
            "actions.csv",
        ),
    ]
    .into_iter()
    .enumerate()
    {
        let whole = study.run(&format!("{command} --threads 1"));
        let split = format!("sandbox {command} --threads 3 --out split-{number}");
        // `stats` has no jobs to share out.
        if command.starts_with("stats") {
            study.says(&split, 0);
        } else {
            for shard in 1..=2 {
                study.says(&format!("{split} --shard {shard}/2"), 0);
            }
            study.says(&format!("merge split-{number}"), 0);
        }
        assert_eq!(
            fs::read_to_string(whole.join(file)).unwrap(),
            study.read(&format!("split-{number}/{file}"))
        );
    }
}

#[test]
fn crossval_takes_the_exported_moves_and_folds() {
    let study = Study::example();
    let log = format!("{LOG} --participant sim1");
    let export = planfit(study.0.path(), &format!("sandbox export {log} --folds 2")).assert().success();
    study.write("trials.csv", &export.get_output().stdout);
    study.says("crossval trials.csv --model no-tree --optimizer scoring --effort quick --out cv", 0);
    let fits = study.run(&format!("fit {log} --skip-after-win --folds 2"));
    let moves = numbers(&study.path("cv/summary.csv"), "n_trials")[0];
    assert_eq!(numbers(&fits.join("summary.csv"), "n_placements")[0], moves);
    assert!(crate::column(&study.path("cv/folds.csv"), "source").iter().all(|source| source == "log"));
}
