//! Measures an emulator against real searches, in a log's positions and under the draws of its fit:
//! `cargo bench --bench emulator -- LOG.csv FITS [EMULATOR]`.

use anyhow::{Context, Result};
use data::{Input, Need, ReadOptions, read_trials};
use infer::emulators;
use infer::parameters::Parameters;
use likelihood::emulated::{Emulated, Sights, divergence};
use model::Sampler;
use rayon::prelude::*;
use stats::{Estimate, Seed, quantiles};

const SEARCHES: u64 = 200;
/// One trial in so many is measured, under one draw.
const STRIDE: usize = 4;

fn main() -> Result<()> {
    let paths: Vec<Input> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with("--"))
        .map(|word| Input::from(&word))
        .collect();
    let Some(fits) = paths.get(1) else {
        println!("give a trial log and the folder of its fit");
        return Ok(());
    };
    let log =
        read_trials(&paths[..1], &ReadOptions { need: Need::Moves, ..Default::default() }, &mut Err)?.log;
    let parameters = Parameters::read(Some(fits), None, &[])?;
    let (model, rules) = (&parameters.model, log.trials()[0].position.rules());
    let emulator = match paths.get(2) {
        Some(path) => emulators::read(path)?.into(),
        None => emulators::built_in(model),
    };
    emulator.coverage(model, rules).context("the emulator does not cover this model")?;
    let likelihood =
        likelihood::with_lapses(model, Emulated::new(Sights::new(emulator).into(), model.clone(), 0.0));
    let groups = parameters.assign(&log, false)?.groups;
    let trials = groups.iter().flat_map(|group| group.trials.iter().map(|&trial| (trial, group.rows[0])));
    let measure = |(trial, row): (&data::Trial, usize)| {
        let (seed, draws) = (Seed::new(trial.row as u64), &parameters.rows[row].draws);
        let (values, position) = (&draws[seed.bits() as usize % draws.len()], &trial.position);
        let (planner, mut counts) = (model.planner(values), vec![0; rules.square_count()]);
        Sampler::at(position, |sampler| {
            (0..SEARCHES)
                .for_each(|search| counts[sampler.search(&planner, seed.nth(search)).square().index()] += 1);
        });
        let counts: Vec<u32> = position.empty_squares().iter().map(|square| counts[square.index()]).collect();
        let mut searched = values.clone();
        model.index_of("lapse_rate").into_iter().for_each(|at| searched[at] = 0.0);
        let players = likelihood.clone().players(&[model.coordinates(&searched)]);
        divergence(&counts, &players(&(*position, position.empty_squares())).concat(), planner.lapse_rate)
    };
    let all: Vec<f64> = Vec::from_iter(trials.step_by(STRIDE)).into_par_iter().map(measure).collect();
    let (Estimate { value, se }, [median, high]) =
        (Estimate::mean(all.clone()), quantiles(all.clone(), [0.5, 0.95]));
    println!(
        "divergence {value:.4} +- {se:.4} in {} positions; median {median:.4}, 95% under {high:.4}",
        all.len()
    );
    Ok(())
}
