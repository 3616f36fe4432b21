//! What can be wrong with a file of parameters whose every value is in order.

use super::read_value;
use crate::draws::Draw;
use anyhow::{Result, anyhow};
use data::text::{counted, listed};
use data::{DataError, Keyed, PUBLISHED_MULTIPLIER, Row, Table, is_missing};
use game::Rules;
use model::{Algorithm, Hold, Model, Parameter, Planner};

/// A warning of columns that hold other models' parameters.
pub fn unused_columns(table: &Table, model: &Model, rows: &[Row]) -> Option<String> {
    let mut others: Vec<&str> =
        Model::all().iter().flat_map(|other| &other.parameters).map(|own| &*own.name).collect();
    others.sort_unstable();
    others.dedup();
    let is_unused = |name: &&str| {
        let agrees = |value: f64| match model.held.iter().find(|(held, _)| held.name == *name) {
            Some((_, Hold::Fixed(fixed))) => value == *fixed,
            tied => tied.is_some(),
        };
        let differs = |at| rows.iter().any(|row| row.number(at).is_ok_and(|value| !value.is_none_or(agrees)));
        model.index_of(name).is_none() && table.column(name).is_some_and(differs)
    };
    others.retain(is_unused);
    (!others.is_empty()).then(|| {
        format!(
            "{}: the model {} does not use {}; if that is not meant, name another with --model",
            table.origin(),
            model.name,
            listed(&others)
        )
    })
}

pub fn ids(table: &Table) -> Vec<String> {
    let doubts =
        table.column("participant").map(|at| data::doubtful_ids(table.rows().map(|row| row.key(at))));
    doubts.into_iter().flatten().map(|doubt| format!("{}: {doubt}", table.origin())).collect()
}

/// A warning, unless the draws of each posterior count from 1 without a gap, as they were written.
pub fn edited_draws<'a>(
    table: &Table,
    rows: &[Row],
    mut posteriors: impl ExactSizeIterator<Item = &'a Vec<&'a Keyed<Draw>>>,
) -> Option<String> {
    let was_sampled =
        table.column("r_hat").is_some_and(|at| rows.iter().any(|row| !is_missing(row.text(at))));
    let is_whole = |draws: &Vec<&Keyed<Draw>>| {
        let mut numbers = Vec::from_iter(draws.iter().map(|draw| draw.head.numbers.0[2] as usize));
        numbers.sort_unstable();
        numbers.into_iter().eq(1..=draws.len())
    };
    ((was_sampled && posteriors.len() == 0) || !posteriors.all(is_whole)).then(|| {
        format!(
            "{}: some draws in draws.csv are missing, repeated or under other keys; was it edited?",
            table.origin()
        )
    })
}

/// One such row in 1,650 must not keep the others from being used.
pub fn drop_damaged_rows(table: &Table, needed: &[&Parameter], rows: &mut Vec<Row>) -> Option<String> {
    let fault = |row: &Row| needed.iter().find_map(|parameter| read_value(table, *row, parameter).err());
    let faults = Vec::from_iter(rows.iter().filter_map(fault));
    let first = faults.first().filter(|_| 100 * faults.len() < rows.len())?;
    rows.retain(|row| fault(row).is_none());
    Some(format!("left out {} that cannot be used, such as {first}", counted(faults.len(), "row")))
}

pub fn check_multiplier(table: &Table, needed: &[&Parameter]) -> Result<(), DataError> {
    let lacks_scale =
        needed.iter().any(|own| own.name == "weight_scale") && table.column("weight_scale").is_none();
    if lacks_scale && table.column(PUBLISHED_MULTIPLIER).is_some() {
        let cause = "these fits multiply the authors' optimal weights, which differ from planfit's; fit \
                     optimal-weights anew, or choose a multiplier with --set weight_scale=VALUE";
        return Err(DataError::at(table.origin(), cause));
    }
    Ok(())
}

/// Refuses searches whose trees would not fit, if every thread had a long one at once.
pub fn check_memory(planners: impl Iterator<Item = Planner>, rules: Rules) -> Result<()> {
    /// The share of searches that are longer still.
    const RARE: f64 = 0.05;
    let node_bytes = if rules.square_count() > 48 || rules.k() != 4 { 2_700 } else { 1_000 };
    let growing = planners.filter(|planner| planner.algorithm == Algorithm::BestFirst);
    let nodes = growing.map(|planner| planner.limit.quantile(RARE) as usize).max().unwrap_or(0);
    // A tree doubles its room, and holds the old room while it moves.
    let bytes = nodes.next_power_of_two() * node_bytes * 3 / 2;
    data::memory::require(bytes * rayon::current_num_threads()).map_err(|shortage| {
        anyhow!("searches of {nodes} iterations need {shortage}; raise stop_prob, lower iterations, or use fewer --threads")
    })
}
