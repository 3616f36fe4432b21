//! The ladder of computer opponents.

use super::Setup;
use super::fields::{Fields, text};
use anyhow::{Context, Result, ensure};
use data::{Input, quoted};
use engine::Opponent;
use infer::parameters::Parameters;
use model::Model;
use std::collections::BTreeMap;

const BUILT_IN: &[u8] = include_bytes!("../built_in/opponents.csv");
/// Mean iterations of a search. The page stands still while the computer thinks.
const MOST_WORK: f64 = 10_000.0;

/// By level.
pub fn read(own: Fields, setup: &Setup) -> Result<Vec<Vec<Opponent>>> {
    let input = match own.get("opponents", text)? {
        Some(path) => Input::Path(setup.home.join(path)),
        None => Input::Bytes { name: "the built-in opponents".into(), bytes: BUILT_IN.into() },
    };
    levels(&input, setup).map_err(|error| own.error("opponents", format!("opponents: {error:#}")))
}

fn levels(input: &Input, setup: &Setup) -> Result<Vec<Vec<Opponent>>> {
    let parameters = Parameters::read(Some(input), None, &[])?;
    parameters.warnings.iter().for_each(|warning| setup.session.warn(warning));
    let model = &parameters.model;
    let is_in_page = model.text.is_none() && !model.is_network && Model::named(&model.name).is_ok();
    ensure!(
        is_in_page,
        "the page cannot play model files or networks; take another model than {}",
        model.name
    );
    parameters.check_board(setup.rules)?;
    let column = |name: &str| parameters.labels.iter().position(|label| label.eq_ignore_ascii_case(name));
    let (id, level) = (column("participant"), column("level"));
    ensure!(
        level.is_some() || parameters.rows.len() == 1,
        "{input} has no column `level`; add one, or make a ladder of it with `planfit ladder`"
    );
    let mut levels = BTreeMap::<usize, Vec<Opponent>>::new();
    for (at, row) in parameters.rows.iter().enumerate() {
        let origin = row.origin.clone().unwrap_or(input.origin());
        let level = level.map_or("1", |column| &row.labels[column]);
        let level =
            level.parse().ok().with_context(|| format!("{origin}: the level is {}", quoted(level)))?;
        let is_quick = parameters.planner(at).mean_work() <= MOST_WORK;
        ensure!(is_quick, "{origin}: its searches are too long for a browser; raise its stop_prob to 0.0001");
        let id = id.map(|column| row.labels[column].clone()).filter(|id| !id.is_empty());
        // Fitted people who serve as opponents must not pass for participants with the same ids.
        let id = id.filter(|id| id.starts_with("computer")).unwrap_or(format!("computer-{}", at + 1));
        levels.entry(level).or_default().push(Opponent {
            id,
            model: model.name.clone(),
            values: row.values.clone(),
        });
    }
    ensure!(
        levels.keys().copied().eq(1..=levels.len()),
        "{input}: the levels must count from 1, without gaps"
    );
    Ok(levels.into_values().collect())
}
