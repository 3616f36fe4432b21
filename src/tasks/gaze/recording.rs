//! Reads each person's fixations and calibration.

use super::Point;
use crate::{fault, required_number};
use anyhow::{Result, ensure};
use data::text::counted;
use data::units::PARTICIPANT;
use data::{Row, Table};
use game::{Rules, Square};
use run::Session;
use std::collections::HashMap;

/// On the tracker's clock, in its pixels.
pub struct Fixation {
    pub start: f64,
    pub end: f64,
    pub point: Point,
}

/// The moment, on the experiment's clock, at which a person said that they were looking at a square.
pub struct Press {
    pub time: f64,
    pub square: Square,
}

/// In order of time, without overlap.
pub fn read_fixations(table: &Table, session: &Session) -> Result<HashMap<String, Vec<Fixation>>> {
    let (participant, start, end) =
        (table.require(PARTICIPANT)?, table.require("start_ms")?, table.require("end_ms")?);
    let (x, y) = (table.require("x")?, table.require("y")?);
    let (mut people, mut blank) = (HashMap::<String, Vec<(Fixation, Row)>>::new(), 0);
    for row in table.rows() {
        // So EyeLink's Data Viewer writes a missing value.
        if [start, end, x, y].iter().any(|&at| row.text(at) == ".") {
            blank += 1;
            continue;
        }
        let (start, end) = (required_number(row, start, "start_ms")?, required_number(row, end, "end_ms")?);
        ensure!(
            start <= end,
            fault(row, "end_ms is before start_ms; give the time of the end, not the duration")
        );
        match row.number(x)?.zip(row.number(y)?) {
            Some((x, y)) => {
                people
                    .entry(row.id(participant)?.into())
                    .or_default()
                    .push((Fixation { start, end, point: [x, y] }, row));
            }
            None => blank += 1,
        }
    }
    if blank > 0 {
        session.warn(format_args!("left out {} without a coordinate or time", counted(blank, "fixation")));
    }
    let mut people = Vec::from_iter(people);
    people.sort_by(|a, b| a.0.cmp(&b.0));
    for (_, own) in &mut people {
        own.sort_by(|a, b| a.0.start.total_cmp(&b.0.start));
        if let Some([(_, first), (_, second)]) = own.windows(2).find(|pair| pair[1].0.start < pair[0].0.end) {
            let advice = "keep one eye, and count time from the start of the recording, not of the trial";
            return Err(fault(
                *second,
                format!("this fixation overlaps that at {}; {advice}", first.origin()),
            )
            .into());
        }
    }
    Ok(people
        .into_iter()
        .map(|(id, own)| (id, own.into_iter().map(|(fixation, _)| fixation).collect()))
        .collect())
}

pub fn read_presses(table: &Table, rules: Rules) -> Result<HashMap<String, Vec<Press>>> {
    let (participant, square, time) =
        (table.require(PARTICIPANT)?, table.require("square")?, table.require("time_ms")?);
    let mut people: HashMap<String, Vec<Press>> = HashMap::new();
    for row in table.rows() {
        let square = rules.parse_square(row.text(square)).map_err(|error| fault(row, error))?;
        let time = required_number(row, time, "time_ms")?;
        people.entry(row.id(participant)?.into()).or_default().push(Press { time, square });
    }
    Ok(people)
}

/// The last fixation to have begun, or else the first.
pub fn at_time(fixations: &[Fixation], time: f64) -> &Fixation {
    &fixations[fixations.partition_point(|fixation| fixation.start <= time).saturating_sub(1)]
}
