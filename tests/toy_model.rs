//! A model with an exact likelihood needs nothing but its definition.

use data::{Input, ReadOptions, Rows, TrialLog, read_trials};
use game::{Position, Rules};
use infer::{Effort, FitOptions};
use model::{Algorithm, Effect, Group, Model, Parameter, Planner, Policy, Sampler, centrality};
use run::{Finished, Outcome, Session};
use stats::Seed;
use std::sync::Arc;

const RULES: Rules = Rules::FOUR_IN_A_ROW;

/// A player who likes the centre, sees nothing else, and lapses.
fn toy() -> Arc<Model> {
    fn like_centre(planner: &mut Planner, weight: f64) {
        let preferences = RULES.squares().iter().map(|square| 10.0 * weight * centrality(RULES, square));
        planner.algorithm = Algorithm::Direct(Policy::Softmax(preferences.collect()));
    }
    let (main, mut toy) = (Model::main(), Model::clone(&Model::named("chance").unwrap()));
    let of_main = |name| main.parameters[main.index_of(name).unwrap()].clone();
    toy.parameters =
        vec![Parameter { effect: Effect::Set(like_centre), ..of_main("w_center") }, of_main("lapse_rate")];
    (toy.name, toy.group) = ("toy".into(), Group::Own);
    toy.into()
}

/// Four people, whose `w_center` is 0.5 in the condition `a` and 1.5 in `b`.
fn log() -> TrialLog {
    let (boards, mut rows) =
        (Vec::from_iter(include_str!("../data/example.csv").lines().skip(1).take(40)), Vec::new());
    for person in 0..4 {
        for (condition, weight) in [("a", 0.5), ("b", 1.5)] {
            for board in boards.iter().map(|line| line.split(',').nth(1).unwrap()) {
                let (position, seed) =
                    (Position::parse(board, 4, None).unwrap(), Seed::new(rows.len() as u64));
                let played =
                    Sampler::at(&position, |own| own.choose(&toy().planner(&[weight, 0.02]), seed).0);
                rows.push([person.to_string(), condition.into(), board.into(), RULES.square_name(played)]);
            }
        }
    }
    let columns = ["participant", "condition", "board", "move"];
    read_trials(&[Input::table("log", Rows::of_texts(columns, rows))], &ReadOptions::default(), &mut Err)
        .unwrap()
        .log
}

fn done<T>(outcome: anyhow::Result<Outcome<Finished<T>>>) -> T {
    let Outcome::Done(finished) = outcome.unwrap() else { panic!("nothing pauses it") };
    finished.tables
}

fn quick() -> FitOptions {
    FitOptions { effort: Effort::Quick, ..FitOptions::default() }
}

#[test]
fn it_gets_a_posterior() {
    let fits = done(api::fit::fit(&log(), &toy(), Some(&["condition".into()]), &quick(), &Session::new(1)));
    assert_eq!(fits.posteriors.draws.unwrap().len(), 1200);
    for (row, truth) in fits.params.iter().zip([0.5, 1.5]) {
        let weight = row.parameters[0].1;
        assert_eq!(row.account.optimizer, "posterior");
        assert!((weight.value / truth).ln().abs() < 0.35 && weight.high < 2.0 * weight.low, "{weight:?}");
    }
}

#[test]
fn it_gets_effects() {
    let question = api::effects::Question::DiffersBy("condition".into());
    let options = api::effects::Options {
        question,
        versus: Vec::new(),
        covariates: None,
        references: Vec::new(),
        fit: quick(),
    };
    let found = done(api::effects::effects(&log(), &[toy()], &options, &Session::new(1))).effects;
    let effect = found.iter().find(|row| row.parameter == "w_center" && row.is_slope()).unwrap();
    assert!(0.0 < effect.range.lo && effect.range.lo < 1.0 && 1.0 < effect.range.hi, "{:?}", effect.range);
}

#[test]
fn it_gets_a_design() {
    let options = api::design::Options {
        models: vec![toy()],
        target: Some("w_center".into()),
        positions: 20,
        choices: false,
        candidates: 200,
        people: 200,
        rules: RULES,
        emulators: Vec::new(),
    };
    let design = done(api::design::design(None, &options, &Session::new(1)));
    assert_eq!(design.positions.len(), 20);
    assert!(
        design.gain[19].designed > 0.6 && design.gain[19].designed > design.gain[0].designed,
        "{:?}",
        design.gain[19]
    );
}
