//! Models go through a study as people would, and leave the same records.

use crate::Study;
use crate::folder::{DATA, PAGE};
use analysis::recover::draw_from_prior;
use anyhow::{Context, Result, ensure};
use data::{Cell, Rows, quoted, write_atomically, write_table};
use engine::{Action, Input, Kind, Plan, Run, Stage, Who};
use game::{Rules, SquareSet};
use infer::Space;
use infer::parameters::{Parameters, check_memory};
use model::{Model, Planner, Sampler};
use rayon::prelude::*;
use run::Session;
use stats::Seed;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const RECORDS: &str = "simulated.jsonl";
const READING_MS: u64 = 4000;

pub enum Players {
    Given(Box<Parameters>),
    FromPrior(Arc<Model>),
}

/// Gives the folder of the records.
pub fn simulate(
    study: &Study,
    players: Players,
    people: usize,
    out: &Path,
    session: &Session,
) -> Result<PathBuf> {
    let (plan, folder, truths) = (&study.plan, out.join(DATA), out.join("params.csv"));
    let has_other_data =
        fs::read_dir(&folder).into_iter().flatten().flatten().any(|it| it.file_name() != RECORDS);
    ensure!(
        !has_other_data && !out.join(PAGE).exists() && (!truths.exists() || folder.join(RECORDS).exists()),
        "{} holds a real study or other results, which simulated ones must not join; give another --out",
        out.display()
    );
    let seed = session.seed().named("task");
    let start = |number: usize| Run::start(plan, who(format!("sim-{number}"), seed));
    let mut runs = (1..=people).map(start).collect::<Result<Vec<_>>>()?;
    let (model, values) = parameters(players, &runs, plan, seed)?;
    ensure!(!model.is_network, "a network cannot play here; take another model than {}", model.name);
    model.check_board(plan.rules()?)?;
    let planners = Vec::from_iter(values.iter().map(|values| model.planner(values)));
    check_memory(planners.iter().cloned(), plan.rules()?)?;
    let play = |(at, run): (usize, &mut Run)| take_part(run, &planners[at], seed.nth(at as u64));
    runs.par_iter_mut().enumerate().try_for_each(play)?;

    fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let lines = runs.iter().flat_map(|run| &run.records).flat_map(|record| [record, "\n"]);
    write_atomically(&folder.join(RECORDS), String::from_iter(lines))?;
    let names = model.parameters.iter().map(|own| own.name.to_string());
    let header = ["participant", "model"].map(String::from).into_iter().chain(names).collect();
    let row = |(at, values): (usize, Vec<f64>)| {
        let keys = [format!("sim-{}", at + 1), model.name.clone()].map(Cell::from);
        keys.into_iter().chain(values.into_iter().map(Cell::from)).collect()
    };
    write_table(&Rows { header, rows: values.into_iter().enumerate().map(row).collect() }, &truths)?;
    Ok(folder)
}

fn who(participant: String, seed: Seed) -> Who {
    let run = format!("r{:016x}", seed.named(&participant).bits());
    Who { run, participant, session: None, date: None, recruitment: Default::default(), simulated: true }
}

/// For each run.
fn parameters(
    players: Players,
    runs: &[Run],
    plan: &Plan,
    seed: Seed,
) -> Result<(Arc<Model>, Vec<Vec<f64>>)> {
    let given = match players {
        Players::Given(given) => given.without_folds().unwrap_or(*given),
        Players::FromPrior(model) => {
            model.check_board(Rules::FOUR_IN_A_ROW)?;
            ensure!(
                !model.parameters.is_empty(),
                "people of the model {} cannot be drawn; give --params",
                model.name
            );
            let people = draw_from_prior(&Space::of(&model)?, runs.len(), seed.named("people"))?;
            return Ok((model, people));
        }
    };
    let column = given.labels.iter().position(|label| label.eq_ignore_ascii_case("condition"));
    let (column, mut dealt) = (column.filter(|_| !plan.conditions.is_empty()), HashMap::new());
    let values = runs.iter().map(|run| {
        let condition = column.zip(run.state.condition());
        let rows = given.rows.iter().filter(|row| condition.is_none_or(|(at, own)| row.labels[at] == own));
        let turn: &mut usize = dealt.entry(condition).or_default();
        *turn += 1;
        let lack =
            || format!("--params has no row for the condition {}", quoted(condition.unwrap_or_default().1));
        Ok(rows.cycle().nth(*turn - 1).with_context(lack)?.values.clone())
    });
    Ok((given.model.clone(), values.collect::<Result<_>>()?))
}

fn take_part(run: &mut Run, planner: &Planner, seed: Seed) -> Result<()> {
    let mut onset_ms = 0;
    while let Some(block) = run.block() {
        let screen = run.screen();
        let (mut input, mut taken_ms) = match screen.stage {
            Stage::Question { .. } => {
                (Input::Answer { answer: block.questions[screen.trial - 1].right }, READING_MS)
            }
            Stage::Turn => answer(run, block.kind, planner, seed.nth(run.records.len() as u64))?,
            _ => (Input::Next, screen.wait_ms.unwrap_or(READING_MS)),
        };
        if let Some(limit) = screen.limit_ms.filter(|&limit| screen.stage == Stage::Turn && taken_ms > limit)
        {
            (input, taken_ms) = (Input::Timeout, limit);
        }
        run.act(Action { input, at_ms: onset_ms + taken_ms, onset_ms })?;
        onset_ms += taken_ms;
    }
    Ok(())
}

/// With an invented time, which grows with the search.
fn answer(run: &Run, kind: Kind, planner: &Planner, seed: Seed) -> Result<(Input, u64)> {
    let position = run.position()?;
    let options = run.item().and_then(|item| item.options.as_ref());
    let squares = |both: &[String; 2]| both.iter().map(|name| position.rules().parse_square(name)).collect();
    let offered: Option<SquareSet> = options.map(squares).transpose()?;
    let (square, iterations, value) = Sampler::offering(&position, offered, |sampler| {
        let (square, search) = sampler.choose(planner, seed);
        (square, search.map_or(0, |search| search.iterations), search.map_or(0.0, |search| search.value))
    });
    let taken_ms = (1200.0 + 300.0 * f64::from(iterations).ln_1p()) * (0.5 + seed.named("time").uniform());
    let input = match kind {
        Kind::Ratings => Input::Answer { answer: (4.0 + 3.0 * (value / 20.0).tanh()).round() as usize },
        _ => Input::Square { square: position.rules().square_name(square) },
    };
    Ok((input, taken_ms as u64))
}
