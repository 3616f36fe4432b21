//! Times the plain search and the kernel: `cargo bench --bench search -- [LOG.csv]`.

mod workload;

use std::path::PathBuf;
use std::time::Instant;
use workload::{Runner, Workload};

/// Prints the best of three passes, and returns its microseconds a move.
fn time(name: &str, workload: &Workload, moves: u64, runner: &Runner) -> f64 {
    let pass = |_| {
        let start = Instant::now();
        let iterations = runner(moves);
        (start.elapsed().as_secs_f64() * 1e6, iterations as f64)
    };
    let (micros, iterations) = (0..3).map(pass).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are passes");
    let moves = moves as f64 * workload.positions() as f64;
    println!(
        "{name:<24} {:9.2} us a move {:8.3} us an iteration {:7.1} iterations",
        micros / moves,
        micros / iterations,
        iterations / moves
    );
    micros / moves
}

fn main() -> anyhow::Result<()> {
    let given = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let log = given
        .map_or_else(|| PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("data/example.csv"), PathBuf::from);
    for (stop_prob, moves) in [(1.0, 2000), (0.005, 60), (0.001, 15)] {
        let workload = Workload::new(&log, stop_prob)?;
        println!("stop_prob {stop_prob}, {} positions", workload.positions());
        time("plain", &workload, (moves / 60).max(1), &workload.plain());
        for (name, runner) in workload.kernels() {
            time(&name, &workload, moves, &runner);
        }
        let mut by_threads = Vec::new();
        for (name, threads) in [("1 thread", 1), ("2 threads", 2)] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            by_threads.push(pool.install(|| time(name, &workload, moves, &workload.parallel())));
        }
        println!("2 threads give {:.2} times one\n", by_threads[0] / by_threads[1]);
    }
    println!("Each model on one thread, at stop_prob 0.005");
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    for (name, variant) in Workload::new(&log, 0.005)?.variants() {
        let moves = if ["mcts", "uct"].contains(&name.as_str()) { 1 } else { 20 };
        pool.install(|| time(&name, &variant, moves, &variant.parallel()));
    }
    Ok(())
}
