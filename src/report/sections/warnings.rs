//! The `warnings` column of fits and metrics, gathered by kind.

use analysis::metrics::Metrics;
use data::frame::Columns;
use data::{Frame, Keyed};
use draw::glossary::capitalised;
use draw::numbers::counted;
use draw::page::Page;
use infer::Warning;
use infer::table::FitRow;
use stats::group_by;

const MOST_NAMED: usize = 200;

fn advice(title: &str) -> &'static str {
    match Warning::parse(title).first() {
        Some(warning) => warning.advice(),
        None => Metrics::WARNINGS
            .iter()
            .find(|own| own[0] == title)
            .map_or("see the column `warnings`", |own| own[1]),
    }
}

pub fn of_fits(page: &mut Page, params: &Frame<FitRow>) {
    of_rows(page, params, |row| (&row.model, &row.account.warnings));
}

/// `cells` gives a row's model and its warnings.
pub fn of_rows<R: Columns>(page: &mut Page, rows: &Frame<R>, cells: fn(&R) -> (&str, &str)) {
    let has_models = rows.groups(|row| cells(row).0).len() > 1;
    let mut found = Vec::new();
    for row in rows.iter() {
        for warning in cells(row).1.split("; ").filter(|warning| !warning.is_empty()) {
            let (title, parameters) = warning.split_once(": ").unwrap_or((warning, ""));
            found.push((title, parameters, row));
        }
    }
    let mut kinds = group_by(found, |(title, ..)| *title);
    // Those that concern a whole fit come first.
    kinds.sort_by_key(|(_, cases)| !cases[0].1.is_empty());
    for (title, cases) in kinds {
        let mut parameters = group_by(cases.iter().flat_map(|case| case.1.split_whitespace()), |name| *name);
        parameters.sort_by_key(|(_, times)| std::cmp::Reverse(times.len()));
        let is_single = rows.len() == 1;
        let tally = |(name, times): &(&str, Vec<&str>)| {
            if is_single { name.to_string() } else { format!("{name} ({})", times.len()) }
        };
        let parameters: Vec<String> = parameters.iter().map(tally).collect();
        let parameters = if parameters.is_empty() { String::new() } else { parameters.join(", ") + ". " };
        let describe = |&(_, parameters, row): &(&str, &str, &Keyed<R>)| {
            let keys = rows.key_names().iter().zip(row.keys()).map(|(name, key)| format!("{name} {key}"));
            let labels: Vec<String> =
                keys.chain(has_models.then(|| format!("model {}", cells(row).0))).collect();
            let parts = [labels.join(", "), parameters.to_owned()];
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
        };
        let mut concerned: Vec<String> = cases.iter().take(MOST_NAMED).map(describe).collect();
        if cases.len() > MOST_NAMED {
            concerned.push(format!("and {} more, in the column `warnings`", cases.len() - MOST_NAMED));
        }
        let (title, text) = (capitalised(title), format!("{parameters}{}.", capitalised(advice(title))));
        if is_single {
            page.warn(&format!("{title}."), &text, "");
        } else {
            let title = format!("{title}, in {} of {}.", cases.len(), counted(rows.len(), "fit"));
            page.warn(&title, &text, &concerned.join("; "));
        }
    }
}
