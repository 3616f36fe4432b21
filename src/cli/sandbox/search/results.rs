//! The tables of a sweep.

use crate::output::write_table;
use crate::table::{print_line, print_table, shown};
use anyhow::Result;
use data::Cell;
use data::text::counted;
use run::Run;
use stats::mean;
use tasks::sandbox::search::pareto::{Comparison, Point, Verdict};

/// The settings of one board and noise level.
pub struct MapCell<'a> {
    pub board: &'a str,
    pub complexity: Option<u64>,
    pub noise: f64,
    pub comparisons: Vec<Comparison>,
}

/// NaN if there is no verdict.
fn share_of<'a>(verdict: Verdict, comparisons: impl IntoIterator<Item = &'a Comparison>) -> f64 {
    let verdicts = comparisons.into_iter().filter_map(|comparison| comparison.verdict);
    mean(&verdicts.map(|own| f64::from(own == verdict)).collect::<Vec<_>>())
}

pub fn report(run: &Run, cells: &[MapCell], runs: u32) -> Result<()> {
    let (mut points, mut settings, mut map) = (Vec::new(), Vec::new(), Vec::new());
    for cell in cells {
        for Comparison { setting, points: own, verdict } in &cell.comparisons {
            let keys =
                [cell.board.into(), setting.noise.into(), setting.branching.into(), setting.limit.into()];
            settings.push([&keys[..], &[verdict.map(Verdict::name).into()]].concat());
            let most = own.iter().map(|point| point.computations.value).fold(0.0, f64::max);
            for point in own {
                let mut row: Vec<Cell> = [&keys[..], &[point.shutter_size.into(), runs.into()]].concat();
                let rest = [
                    1.0 - point.computations.value / most,
                    point.nodes,
                    point.miss_rates[0],
                    point.miss_rates[1],
                ];
                row.extend(
                    [&point.correct.numbers()[..], &point.computations.numbers(), &rest]
                        .concat()
                        .into_iter()
                        .map(Cell::rounded),
                );
                row.extend([point.on_front, point.on_front_significant].map(Cell::from));
                points.push(row);
            }
        }
        let keys =
            [cell.board.into(), cell.complexity.into(), cell.noise.into(), cell.comparisons.len().into()];
        map.push(
            keys.into_iter()
                .chain(Verdict::ALL.map(|verdict| Cell::rounded(share_of(verdict, &cell.comparisons)))),
        );
    }
    let header = "board,noise,branching,limit,shutter_size,n_runs,correct,correct_lo,correct_hi,computations,\
                  computations_lo,computations_hi,reduction,nodes,x_miss_rate,o_miss_rate,on_front,on_front_significant";
    write_table(run, "sweep.csv", header, points)?;
    write_table(run, "settings.csv", "board,noise,branching,limit,verdict", settings)?;
    write_table(run, "tradeoff.csv", "board,complexity,noise,n_settings,narrow,tie,trade_off,wider", map)?;
    report_summary(run, &cells.iter().flat_map(|cell| &cell.comparisons).collect::<Vec<_>>())
}

fn report_summary(run: &Run, all: &[&Comparison]) -> Result<()> {
    const HEADER: [&str; 6] =
        ["shutter_size", "n_settings", "correct", "computations", "on_front", "on_front_significant"];
    const MEASURES: [fn(&Point) -> f64; 4] = [
        |point| point.correct.value,
        |point| point.computations.value,
        |point| point.on_front.into(),
        |point| point.on_front_significant.into(),
    ];
    let (mut rows, mut lines) = (Vec::new(), Vec::new());
    for (index, Point { shutter_size, .. }) in all[0].points.iter().enumerate() {
        let means = MEASURES
            .map(|measure| mean(&all.iter().map(|own| measure(&own.points[index])).collect::<Vec<_>>()));
        rows.push([(*shutter_size).into(), all.len().into()].into_iter().chain(means.map(Cell::rounded)));
        let labels = [shutter_size.to_string(), all.len().to_string()];
        lines.push(labels.into_iter().chain(means.map(|mean| shown(mean, 3))).collect());
    }
    write_table(run, "summary.csv", &HEADER.join(","), rows)?;
    print_line("")?;
    print_table(&HEADER, &lines)?;
    if all[0].verdict.is_some() {
        let [narrow, tie, trade_off, wider] =
            Verdict::ALL.map(|verdict| 100.0 * share_of(verdict, all.iter().copied()));
        print_line(format_args!(
            "In {}, the narrowest shutter dominates in {narrow:.1}%, ties in {tie:.1}%, trades off in {trade_off:.1}% \
             and is dominated in {wider:.1}%",
            counted(all.len(), "setting")
        ))?;
    }
    Ok(())
}
