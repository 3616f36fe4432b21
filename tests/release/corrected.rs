//! The cells that a release got wrong, with their right values.
//!
//! In 0.1.0, all p-values of `trend` were those of large samples. Its degrees of freedom were wrong for some
//! intercepts, and in singular fits. The values below are from R 4.2.2, lme4 1.1-31 and lmerTest 3.1-3, on
//! `0.1.0/inputs/measures.csv`:
//!
//! ```r
//! exact <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-12))
//! fit <- lmer(METRIC ~ session + (1 + session | participant), data, control = exact)    # trend
//! fit <- lmer(METRIC ~ factor(session) + (1 | participant), data, control = exact)      # trend-categorical
//! anova(fit)            # p_value
//! coef(summary(fit))    # df; low and high are the estimate -/+ qt(0.975, df) standard errors
//! ```
//!
//! In 3069756, `ceiling` set models with habits against a network without. The right summary was worked out with numpy,
//! by the formula in `docs/fitting.md`, from that release's `trials.csv` tables. The emulator's probabilities of training
//! moves came from its `ceiling` on the same fits with the two folds swapped.

use crate::table::Table;
use std::path::Path;

/// The end of a table's path, the columns that name a row, and the right cells. Without such columns, the whole table.
const CORRECTED: [(&str, &[&str], &str); 5] = [
    (
        "3069756/runs/ceiling/summary.csv",
        &[],
        "model,nll,chance_nll,above_ceiling,above_ceiling_sem,share\n\
         chance,1.176886,1.609438,-0.003061583,,1.007128\n\
         ceiling,1.179948,1.609438,0,,1\n\
         main,1.38942,1.609438,0.2094718,,0.5122779",
    ),
    (
        "0.1.0/runs/trend/tests.csv",
        &["metric"],
        "metric,p_value\n\
         planning_depth,0.016341716\n\
         drop_rate,0.95336941\n\
         heuristic_quality,0.62556312\n\
         elo,0.016425105",
    ),
    (
        "0.1.0/runs/trend/coefficients.csv",
        &["metric", "term"],
        "metric,term,df,low,high\n\
         drop_rate,intercept,4.5280845,0.0046641632,0.33666917\n\
         drop_rate,session,4.0722447,-0.0867150265,0.090715026\n\
         heuristic_quality,intercept,4.2511979,0.38215627,0.839177068\n\
         heuristic_quality,session,4.0074313,-0.13766238,0.093662384",
    ),
    (
        "0.1.0/runs/trend-categorical/tests.csv",
        &["metric"],
        "metric,p_value\n\
         planning_depth,0.0021256128\n\
         drop_rate,0.84201752\n\
         heuristic_quality,0.77810084\n\
         elo,0.0088881334",
    ),
    (
        "0.1.0/runs/trend-categorical/coefficients.csv",
        &["metric", "term"],
        "metric,term,df,low,high\n\
         planning_depth,intercept,7.0759304,3.88635527,6.1360447\n\
         drop_rate,intercept,12,0.08499988,0.24300012\n\
         drop_rate,session=2,12,-0.083723041,0.13972304\n\
         drop_rate,session=3,12,-0.107723041,0.11572304\n\
         heuristic_quality,intercept,12,0.48311367,0.684886328\n\
         heuristic_quality,session=2,12,-0.15067481,0.134674813\n\
         heuristic_quality,session=3,12,-0.18667481,0.098674813\n\
         elo,intercept,10.8223808,43.6694838,82.330516",
    ),
];

/// A released table as it should have been.
pub fn read(file: &Path) -> Table {
    let mut table = Table::read(file);
    for (_, keys, cells) in CORRECTED.iter().filter(|(end, ..)| file.ends_with(end)) {
        let right = Table::parse("the corrections", cells);
        if keys.is_empty() {
            return right;
        }
        table.correct(keys, &right);
    }
    table
}
