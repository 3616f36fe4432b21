//! `solve --count-positions`.

use super::Args;
use crate::common::Common;
use crate::table::print_table;
use data::{Cell, CsvFile};
use game::{Census, Rules};
use run::{Fingerprint, Job};
use serde_json::json;

/// With fewer effective games, a few of them carry the whole estimate.
const ENOUGH_GAMES: f64 = 100.0;

pub fn run([rows, cols]: [usize; 2], args: &Args, common: &Common) -> anyhow::Result<()> {
    let k = args.trials.k.map_or(Rules::FOUR_IN_A_ROW.k(), usize::from);
    let rules = Rules::new(rows, cols, k)?;
    let settings = json!({ "rows": rows, "cols": cols, "k": k, "samples": args.samples });
    let run = args.output.open(common, "solve", &settings)?;
    let job = Job { name: "the count".into(), inputs: Fingerprint::of(&settings), cost: 1, task: rules };
    let results =
        run.old_stage("count", &[job], |&rules, _| Ok(Census::estimate(rules, args.samples, common.seed())))?;
    if let [Some(Census { positions, standard_error, effective_games })] = results[..] {
        if effective_games < ENOUGH_GAMES {
            common.warn(format_args!(
                "the sample is worth only {effective_games:.0} games of equal weight, so the estimate and \
                 its error may both be far off; raise --samples"
            ));
        }
        let header = ["rows", "cols", "k", "positions", "positions_se"];
        let mut file = CsvFile::create(&run.path("count.csv"), header)?;
        file.row([
            rows.into(),
            cols.into(),
            k.into(),
            Cell::rounded(positions),
            Cell::rounded(standard_error),
        ])?;
        file.finish()?;
        let mut row = [rows, cols, k].map(|number| number.to_string()).to_vec();
        row.extend([format!("{positions:.4e}"), format!("{standard_error:.1e}")]);
        print_table(&header, &[row])?;
    }
    run.old_finish()
}
