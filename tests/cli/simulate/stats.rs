use super::{OPENING, SHARP, Study, WINNING, assert_near, assert_says};

/// x must block at d3.
const THREATENED: &str = "x.......x/ooo....../........./....x....";

/// The `threat_parried` means of a table, in its order.
fn parries(study: &Study, file: &str) -> Vec<f64> {
    let lines = study.column(file, "statistic").into_iter().zip(study.column(file, "mean"));
    lines.filter(|(name, _)| name == "threat_parried").map(|(_, mean)| mean.parse().unwrap()).collect()
}

#[test]
fn human_and_random_moves_need_no_parameters() {
    let study = Study::new(&format!(
        "participant,board,move\na,{THREATENED},d3\na,{THREATENED},e3\na,{OPENING},a1\nb,{THREATENED},d3\nb,{OPENING},\n"
    ));
    assert_says(&study.run("stats log.csv --out out", 0), "leave out 1 trial without a move");
    for (file, wanted) in [
        ("out/pieces.csv", &[0.0, 0.0, 2.0 / 3.0, 1.0 / 30.0][..]),
        ("out/units.csv", &[1.0 / 3.0, 1.0 / 45.0, 1.0, 1.0 / 30.0]),
        ("out/summary.csv", &[2.0 / 3.0, 1.0 / 36.0]),
    ] {
        let means = parries(&study, file);
        assert_eq!(means.len(), wanted.len());
        means.into_iter().zip(wanted).for_each(|(mean, &wanted)| assert_near(mean, wanted, 1e-6));
    }
}

#[test]
fn the_model_is_described_by_its_move_probabilities() {
    let study = Study::new(&format!("board\n{THREATENED}\n"));
    study.simulate("--out moves");
    study.run("stats log.csv --params params.csv --out out", 0);
    assert_eq!(study.column("out/trials.csv", "source"), ["model", "random"]);
    let block = study.look_up("moves/moves.csv", "square", "d3", "probability");
    assert!(block > 0.3);
    assert_near(parries(&study, "out/summary.csv")[0], block, 1e-6);
}

#[test]
fn positions_are_ranked_by_the_disagreement_of_two_models() {
    let study = Study::new(&format!("board\n{OPENING}\n{WINNING}\n{OPENING}\n"));
    let stats = "stats log.csv --params params.csv --against params.csv";
    study.run(&format!("{stats} --out same"), 0);
    assert_eq!(study.numbers("same/disagreement.csv", "divergence"), [0.0, 0.0]);
    study.run(&format!("{stats} {SHARP} --set lapse_rate=0 --against-set lapse_rate=1 --out out"), 0);
    assert_eq!(study.column("out/disagreement.csv", "board"), [WINNING, OPENING]);
    assert_eq!(study.column("out/disagreement.csv", "n_trials"), ["1", "2"]);
    // A certain move against 30 even ones.
    let certain = (60.0_f64 / 31.0).ln();
    let even = ((2.0_f64 / 31.0).ln() + 29.0 * 2.0_f64.ln()) / 30.0;
    assert_near(study.numbers("out/disagreement.csv", "divergence")[0], (certain + even) / 2.0, 1e-6);
    study.run("simulate out/disagreement.csv --params params.csv --out again", 0);
}

#[test]
fn a_second_model_needs_a_first_and_its_faults_name_its_flags() {
    let study = Study::new(&format!("board\n{OPENING}\n"));
    assert_says(&study.run("stats log.csv --against params.csv", 2), "--params");
    let faulty = "stats log.csv --params params.csv --against params.csv --against-set depth=1";
    assert_says(&study.run(faulty, 1), "the second model");
}
