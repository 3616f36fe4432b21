//! Times the emulated likelihood, with its gradient and in a batch: `cargo bench --bench likelihood`.

use anyhow::Result;
use data::{Need, ReadOptions, read_trials};
use game::Rules;
use infer::Space;
use model::Model;
use std::hint::black_box;
use std::time::Instant;

/// As many as a fit asks for at once.
const BATCH: usize = 120;

/// The best of many short passes, in seconds a call.
fn time(mut work: impl FnMut()) -> f64 {
    const CALLS: u32 = 5;
    let pass = |_| {
        let start = Instant::now();
        (0..CALLS).for_each(|_| work());
        start.elapsed().as_secs_f64() / f64::from(CALLS)
    };
    (0..60).map(pass).fold(f64::INFINITY, f64::min)
}

fn main() -> Result<()> {
    let example = [concat!(env!("CARGO_MANIFEST_DIR"), "/data/example.csv").into()];
    let log = read_trials(&example, &ReadOptions { need: Need::Moves, ..Default::default() }, &mut Err)?.log;
    let space =
        Space::with_likelihoods(&[Model::main()], Rules::FOUR_IN_A_ROW, &[], (&run::Session::new(1), "fit"))?
            .remove(0);
    let vector = space.model.coordinates(&space.model.typical_values());
    for count in [140, 1400] {
        let observations = data::units::observations(log.trials().iter().cycle().take(count));
        let moves = space.likelihood()?.moves(&observations, &|_| ());
        let seconds = time(|| _ = black_box(moves.with_gradient(&vector)));
        let batch = vec![vector.clone(); BATCH];
        let each = time(|| _ = black_box(moves.log_likelihoods(&batch))) / BATCH as f64;
        println!(
            "{count} moves: {:.0} us with the gradient, {:.1} us for each of {BATCH} vectors",
            seconds * 1e6,
            each * 1e6
        );
    }
    Ok(())
}
