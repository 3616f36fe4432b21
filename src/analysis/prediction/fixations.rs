//! Reads fixations, and turns them into each trial's attention to its empty squares.

use anyhow::{Result, bail};
use data::{DataError, Row, Table, Trial, TrialLog};
use game::Position;
use statrs::function::erf::erf;
use stats::group_by;
use std::collections::HashMap;
use std::f64::consts::SQRT_2;

/// With less of its gaze on empty squares than this, a trial's attention would be mere Gaussian tails.
const LEAST_SHARE: f64 = 0.01;
const OWN_COLUMNS: [&str; 4] = ["row", "x", "y", "duration_ms"];

/// The share of a trial's gaze on each empty square, in reading order.
type Shares = Option<Vec<f64>>;

/// The centre of a1 is (1, 1), and that of c2 is (3, 2).
struct Fixation {
    x: f64,
    y: f64,
    duration: f64,
}

impl Fixation {
    fn is_on_board(&self, position: &Position) -> bool {
        let within = |at: f64, squares: usize| (0.5..=squares as f64 + 0.5).contains(&at);
        within(self.x, position.rules().cols()) && within(self.y, position.rules().rows())
    }
}

/// Finds the place of a fixation's trial by `row`, or else by all the labels that both files have.
fn join(table: &Table, log: &TrialLog) -> Result<impl Fn(Row) -> Result<Option<usize>>> {
    let own = OWN_COLUMNS.map(|name| table.column(name));
    let others = table.columns().iter().enumerate().filter(|&(at, _)| !own.contains(&Some(at)));
    let shared: Vec<_> = others.filter_map(|(at, name)| Some((at, log.column(name)?))).collect();
    let (row, board) = (table.column("row"), table.column("board"));
    if row.is_none() && shared.is_empty() {
        let cause = "it does not say which trial a fixation belongs to; add `row` (the trial's number \
                     in the log, from 1), or columns of the log such as `participant` and `trial`";
        bail!(DataError::at(table.origin(), cause));
    }
    let key = |trial: &Trial| match row {
        Some(_) => vec![trial.row.to_string()],
        None => shared.iter().map(|&(_, column)| log.label(trial, column).to_owned()).collect(),
    };
    let places = HashMap::<_, _>::from_iter(group_by(0..log.trials().len(), |&at| key(&log.trials()[at])));
    Ok(move |line: Row| {
        let key: Vec<String> = match row {
            Some(row) => vec![line.key(row).into()],
            None => shared.iter().map(|&(at, _)| line.key(at).into()).collect(),
        };
        if row.is_some() && key[0] == "0" {
            let cause = "`row` is 0, but the trials count from 1; add 1 to that column, or every fixation goes to the trial before its own";
            bail!(DataError::at(line.origin(), cause));
        }
        let Some(places) = places.get(&key) else { return Ok(None) };
        if let count @ 2.. = places.len() {
            let advice = "add `row`, or give both files a column that tells them apart";
            bail!(DataError::at(line.origin(), format!("this fixation fits {count} trials; {advice}")));
        }
        let trial = &log.trials()[places[0]];
        let picture = trial.position.to_string();
        // A column of this name may also hold the user's own names for the boards.
        let drawn = board.filter(|&at| {
            Position::parse(line.text(at), trial.position.rules().k(), Some(trial.position.mover())).is_ok()
        });
        let labels = shared.iter().map(|&(at, column)| (line.key(at), log.label(trial, column)));
        let mut cells = drawn.map(|at| (line.key(at), picture.as_str())).into_iter().chain(labels);
        if let Some((here, there)) = cells.find(|(here, there)| here != there) {
            let cause = format!("it has {here:?} where its trial ({}) has {there:?}", log.origin(trial));
            bail!(DataError::at(
                line.origin(),
                cause
                    + "; `row` counts the trials of the whole log from 1, so give the log that the fixations were made from, in its order"
            ));
        }
        Ok(Some(places[0]))
    })
}

/// In the log's order. `blur` is the standard deviation of the Gaussian around a fixation, in squares.
pub fn read_attention(table: &Table, log: &TrialLog, blur: f64, warn: impl Fn(&str)) -> Result<Vec<Shares>> {
    let (x, y, duration) = (table.require("x")?, table.require("y")?, table.column("duration_ms"));
    if duration.is_none() {
        warn("the fixations have no column `duration_ms`, so each counts the same");
    }
    let place_of = join(table, log)?;
    let mut by_trial: Vec<Vec<Fixation>> = log.trials().iter().map(|_| Vec::new()).collect();
    let (mut unmatched, mut incomplete, mut off_board) = (0, 0, 0);
    for line in table.rows() {
        // EyeLink's Data Viewer writes a missing value as a point.
        let number = |column| if line.text(column) == "." { Ok(None) } else { line.number(column) };
        let duration = duration.map_or(Ok(Some(1.0)), number)?;
        if duration.is_some_and(|duration| !(0.0..1e15).contains(&duration)) {
            bail!(DataError::at(line.origin(), "duration_ms must be a time of 0 or more"));
        }
        match (place_of(line)?, number(x)?, number(y)?, duration) {
            (None, ..) => unmatched += 1,
            (Some(place), Some(x), Some(y), Some(duration)) => {
                let fixation = Fixation { x, y, duration };
                off_board += usize::from(!fixation.is_on_board(&log.trials()[place].position));
                by_trial[place].push(fixation);
            }
            _ => incomplete += 1,
        }
    }
    let all = table.rows().len();
    if unmatched == all {
        bail!(DataError::at(table.origin(), "no fixation belongs to a trial of the log"));
    }
    if 2 * off_board > all - unmatched - incomplete {
        let cause = "most fixations lie off the board; give x and y in squares, with the centre of a1 \
                     (bottom left) at x = 1, y = 1";
        bail!(DataError::at(table.origin(), cause));
    }
    for (count, what) in [
        (unmatched, "belong to no trial in use, and are left out"),
        (incomplete, "lack a coordinate or duration, and are left out"),
        (off_board, "lie off the board (the centre of a1, bottom left, is x = 1, y = 1)"),
    ] {
        if count > 0 {
            warn(&format!("{count} of {all} fixations {what}"));
        }
    }
    let trials = log.trials().iter().zip(&by_trial);
    Ok(trials.map(|(trial, fixations)| attention(&trial.position, fixations, blur)).collect())
}

fn attention(position: &Position, fixations: &[Fixation], blur: f64) -> Shares {
    let (rules, empty) = (position.rules(), position.empty_squares());
    // The mass of the Gaussian over each of a run of squares.
    let masses = |at: f64, squares: usize| -> Vec<f64> {
        let below = |edge: f64| erf((edge - at) / (blur.max(1e-9) * SQRT_2)) / 2.0;
        (1..=squares).map(|centre| below(centre as f64 + 0.5) - below(centre as f64 - 0.5)).collect()
    };
    let mut times = vec![0.0; empty.len()];
    for Fixation { x, y, duration } in fixations {
        let (across, up) = (masses(*x, rules.cols()), masses(*y, rules.rows()));
        for (time, (row, col)) in times.iter_mut().zip(empty.iter().map(|square| rules.coordinates(square))) {
            *time += duration * across[col] * up[rules.rows() - 1 - row];
        }
    }
    let on_empty: f64 = times.iter().sum();
    let total: f64 = fixations.iter().map(|fixation| fixation.duration).sum();
    (on_empty > LEAST_SHARE * total).then(|| times.iter().map(|time| time / on_empty).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn looking_at(fixations: &[(f64, f64, f64)], blur: f64) -> Shares {
        let fixations: Vec<_> =
            fixations.iter().map(|&(x, y, duration)| Fixation { x, y, duration }).collect();
        attention(&Position::parse("x../.../...", 3, None).unwrap(), &fixations, blur)
    }

    #[test]
    fn without_blur_a_fixation_gives_its_time_to_the_square_under_it() {
        let shares = looking_at(&[(2.2, 3.4, 100.0), (0.9, 1.0, 300.0), (1.0, 3.0, 900.0)], 0.0);
        assert_eq!(shares.unwrap(), [0.25, 0.0, 0.0, 0.0, 0.0, 0.75, 0.0, 0.0]);
        assert_eq!(looking_at(&[(1.0, 3.0, 900.0)], 0.0), None);
    }

    #[test]
    fn blur_spreads_a_fixation_as_a_gaussian() {
        let shares = looking_at(&[(2.0, 2.0, 1.0)], 0.5).unwrap();
        // One to three standard deviations out on one side, against one on either side.
        assert!((shares[0] / shares[3] - 0.157_305 / 0.682_689).abs() < 1e-5);
    }
}
