//! Times the emulated likelihood with its gradient: `cargo bench --bench likelihood`.

use anyhow::Result;
use data::{Need, ReadOptions, read_trials};
use game::Rules;
use infer::Space;
use model::Model;
use std::hint::black_box;
use std::time::Instant;

/// The best of many short passes, in seconds a call.
fn time(mut work: impl FnMut()) -> f64 {
    const CALLS: u32 = 5;
    let pass = |_| {
        let start = Instant::now();
        (0..CALLS).for_each(|_| work());
        start.elapsed().as_secs_f64() / f64::from(CALLS)
    };
    (0..200).map(pass).fold(f64::INFINITY, f64::min)
}

fn main() -> Result<()> {
    let example = [concat!(env!("CARGO_MANIFEST_DIR"), "/data/example.csv").into()];
    let log = read_trials(&example, &ReadOptions { need: Need::Moves, ..Default::default() }, &mut Err)?.log;
    let space = Space::with_likelihoods(&[Model::main()], Rules::FOUR_IN_A_ROW, &[])?.remove(0);
    let vector = space.model.coordinates(&space.model.typical_values());
    for count in [140, 1400] {
        let observations = data::units::observations(log.trials().iter().cycle().take(count));
        let moves = space.likelihood()?.moves(&observations, &|_| ());
        let seconds = time(|| _ = black_box(moves.with_gradient(&vector)));
        println!("{count} moves: {:.0} us", seconds * 1e6);
    }
    Ok(())
}
