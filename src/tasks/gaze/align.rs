//! Calibrates each person's recording, and cuts it into the trials of a log.

use super::clock::Clock;
use super::grid::{Grid, centre, distance};
use super::recording::{Fixation, at_time, read_fixations, read_presses};
use crate::Ended;
use anyhow::{Context, Result, ensure};
use data::frame::Exact;
use data::text::fixed;
use data::units::{Keys, PARTICIPANT};
use data::{DataError, Frame, Table, Tabular, Trial, TrialLog, quoted};
use rayon::prelude::*;
use run::{Fingerprint, Run, Session};
use serde_json::json;
use stats::{Estimate, Interval};

const ONSET: &str = "onset_ms";
/// Below this, the gaze did not follow the calibration.
const LEAST_CORRELATION: f64 = 0.9;
/// A longer time since the last fixation is a blink, or the tracker had lost the eye.
const LONGEST_SACCADE_MS: f64 = 150.0;

data::columns! {
    /// As `simulate --fixations` takes it. By the last two, that command checks that `row` is still the same trial.
    pub struct BoardFixation { x: f64, y: f64, duration_ms: f64, board: Option<String>, onset_ms: Option<String> }
    /// `error` is how far a press's fixation lies from its square, in squares, where a square has several.
    pub struct Calibration {
        offset_ms: Exact, offset_ms_lo: Exact, offset_ms_hi: Exact, correlation_x: f64, correlation_y: f64,
        n_presses: usize, error: f64, n_trials: usize, n_fixations: usize, on_board: f64,
    }
    /// In pixels: the gaze at one press, and the mean for its square.
    pub struct Look { square: String, x: f64, y: f64, center_x: f64, center_y: f64 }
}

data::tables! {
    pub struct Gaze { fixations: Frame<BoardFixation>, calibration: Frame<Calibration>, presses: Frame<Look> }
}

/// `offset` is the tracker's clock minus the experiment's, if that is known.
pub fn align(
    log: &TrialLog,
    fixations: &Table,
    presses: &Table,
    offset: Option<f64>,
    session: &Session,
) -> Ended<Gaze> {
    let rules = log.trials()[0].position.rules();
    if let Some(other) = log.trials().iter().find(|trial| trial.position.rules().squares() != rules.squares())
    {
        return Err(DataError::at(
            log.origin(other),
            "this board has another size than the first; split the log",
        )
        .into());
    }
    let (recorded, pressed) = (read_fixations(fixations, session)?, read_presses(presses, rules)?);
    let people = Keys::new(log, &[PARTICIPANT])?.units();
    let mut clocks = Vec::new();
    for id in people.iter().map(|person| person.keys[0]) {
        let lack = |table: &Table| {
            format!("{} has no participant {}; add them, or use --exclude", table.origin(), quoted(id))
        };
        let (own, presses) = (
            recorded.get(id).with_context(|| lack(fixations))?,
            pressed.get(id).with_context(|| lack(presses))?,
        );
        clocks.push(Clock { fixations: own, presses, rules });
    }
    let offset_of =
        |clock: &Clock| offset.map_or_else(|| clock.offset(), |known| Ok(Interval::around(known, f64::NAN)));
    let offsets: Vec<_> = clocks.par_iter().map(offset_of).collect();
    let mut gaze = Gaze {
        fixations: Frame::new(&["row", PARTICIPANT]),
        calibration: Frame::new(&[PARTICIPANT]),
        presses: Frame::new(&[PARTICIPANT]),
    };
    for ((person, clock), offset) in people.iter().zip(&clocks).zip(offsets) {
        let windows = windows(log, &person.trials)?;
        let added = offset.and_then(|offset| gaze.add(person.keys[0], clock, offset, &windows, session));
        added.with_context(|| format!("cannot calibrate {}", person.name))?;
    }
    // Up to the duration, so that a folder without the later columns can gain them.
    let written = Vec::from_iter(
        gaze.fixations.rows().flat_map(|row| row.into_iter().take(5)).map(|cell| cell.to_string()),
    );
    Run::open(session, "gaze", &json!({ "offset": offset, "fixations": Fingerprint::of(&written) }))?
        .finish(gaze)
}

/// A trial, its onset as the log spells it, and when it began and ended on the experiment's clock.
type Window<'a> = (&'a Trial, &'a str, [f64; 2]);

fn windows<'a>(log: &'a TrialLog, trials: &[&'a Trial]) -> Result<Vec<Window<'a>>> {
    let advice = "the time at which the position appeared, on the clock of the calibration's time_ms";
    let onset = log.column(ONSET).with_context(|| format!("the log has no column `{ONSET}`: {advice}"))?;
    let mut windows = Vec::new();
    for &trial in trials {
        let start = log.label(trial, onset).parse().ok().filter(|start: &f64| start.is_finite());
        let cause =
            || DataError::at(log.origin(trial), format!("this trial needs a number in {ONSET} and in rt_ms"));
        let (start, duration) = start.zip(trial.rt_ms).ok_or_else(cause)?;
        windows.push((trial, [start, start + duration]));
    }
    windows.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
    // Two timers may differ by a frame or two; more than half of a trial is another unit or clock.
    if let Some([(first, _), (second, _)]) =
        windows.windows(2).find(|pair| pair[1].1[0] < stats::mean(&pair[0].1))
    {
        let cause = format!("this trial begins during that at {}; {ONSET} is {advice}", log.origin(first));
        return Err(DataError::at(log.origin(second), cause).into());
    }
    Ok(windows.into_iter().map(|(trial, window)| (trial, log.label(trial, onset), window)).collect())
}

impl Gaze {
    fn add(
        &mut self,
        id: &str,
        clock: &Clock,
        offset: Interval,
        windows: &[Window],
        session: &Session,
    ) -> Result<()> {
        let (&Clock { fixations, presses, rules }, [correlation_x, correlation_y]) =
            (clock, clock.correlations(offset.value));
        ensure!(
            correlation_x.min(correlation_y) >= LEAST_CORRELATION,
            "the gaze does not follow the squares (it correlates with them at {} across and {} up); check that all \
             times are milliseconds, that the fixations cover the calibration, and any --offset",
            fixed(correlation_x, 2),
            fixed(correlation_y, 2)
        );
        let looks = Vec::from_iter(presses.iter().filter_map(|press| {
            let time = press.time + offset.value;
            let Fixation { start, end, point } = *at_time(fixations, time);
            (start..=end + LONGEST_SACCADE_MS).contains(&time).then_some((press.square, point))
        }));
        let grid = Grid::new(rules, &looks)?;
        for &(square, [x, y]) in &looks {
            let [center_x, center_y] = grid.centres[square.index()];
            self.presses.push(&[id], Look { square: rules.square_name(square), x, y, center_x, center_y });
        }
        let misses: f64 = looks
            .iter()
            .map(|&(square, point)| distance(grid.on_board(point), centre(rules, square)).powi(2))
            .sum();
        let repeats = looks.len() - rules.square_count();
        let error = if repeats > 0 { (misses / repeats as f64).sqrt() } else { f64::NAN };

        let (earlier, mut n_trials) = (self.fixations.len(), 0);
        for &(trial, onset, window) in windows {
            let [from, to] = window.map(|time| time + offset.value);
            let later = fixations[fixations.partition_point(|fixation| fixation.end <= from)..].iter();
            let before = self.fixations.len();
            for Fixation { start, end, point } in later.take_while(|fixation| fixation.start < to) {
                let ([x, y], duration_ms) = (grid.on_board(*point), end.min(to) - start.max(from));
                let (board, onset_ms) = (Some(trial.position.to_string()), Some(onset.into()));
                self.fixations.push(
                    &[&trial.row.to_string(), id],
                    BoardFixation { x, y, duration_ms, board, onset_ms },
                );
            }
            n_trials += usize::from(self.fixations.len() > before);
        }
        ensure!(
            n_trials > 0,
            "no fixation falls within a trial; {ONSET} must be on the clock of the calibration's time_ms"
        );
        for (found, all, what) in
            [(looks.len(), presses.len(), "presses"), (n_trials, windows.len(), "trials")]
        {
            if found < all {
                session.warn(format_args!(
                    "participant {}: {} of {all} {what} have no fixation",
                    quoted(id),
                    all - found
                ));
            }
        }
        let own = &self.fixations[earlier..];
        let within = |at: f64, squares: usize| (0.5..=squares as f64 + 0.5).contains(&at);
        let on_board = Estimate::mean(
            own.iter().map(|own| f64::from(within(own.x, rules.cols()) && within(own.y, rules.rows()))),
        );
        let [offset_ms, offset_ms_lo, offset_ms_hi] = offset.numbers().map(Exact);
        let (n_presses, n_fixations, on_board) = (looks.len(), own.len(), on_board.value);
        let calibration = Calibration {
            offset_ms,
            offset_ms_lo,
            offset_ms_hi,
            correlation_x,
            correlation_y,
            n_presses,
            error,
            n_trials,
            n_fixations,
            on_board,
        };
        self.calibration.push(&[id], calibration);
        Ok(())
    }
}
