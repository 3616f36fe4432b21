//! Times a training step of each network: `cargo bench --bench networks`.

mod workload;

use std::time::Instant;
use workload::Training;

/// Microseconds a sample, in the fastest of many steps.
fn time(training: &mut Training) -> f64 {
    let step = |_| {
        let start = Instant::now();
        let samples = training.step();
        start.elapsed().as_secs_f64() * 1e6 / samples as f64
    };
    (0..40).map(step).fold(f64::INFINITY, f64::min)
}

fn main() -> anyhow::Result<()> {
    for mut training in Training::all() {
        for threads in [1, 2] {
            let micros =
                rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| time(&mut training));
            println!("{:<42} {threads} of 2 threads {micros:8.1} us a sample", training.name);
        }
    }
    Ok(())
}
