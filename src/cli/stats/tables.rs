//! The tables of `stats`.

use crate::simulate::shown;
use crate::table::{print_line, print_table};
use analysis::prediction::measures::{Measure, Summary, pearson, summarise};
use analysis::prediction::piece_count;
use analysis::statistics::disagreement::Disagreement;
use analysis::statistics::{STATISTICS, Source};
use anyhow::Result;
use data::units::{Keys, PARTICIPANT};
use data::{Cell, CsvFile, Trial, TrialLog};
use infer::folds::Folds;
use infer::trial_keys::TrialKeys;
use run::Run;
use stats::group_by;
use stats::{mean, standard_error};

const POSITIONS_SHOWN: usize = 5;

pub struct Tables<'a> {
    pub run: &'a Run,
    pub log: &'a TrialLog,
    pub trials: &'a [&'a Trial],
    /// Each runs beside `trials`. People come first, if the log has their moves.
    pub sources: &'a [Source],
}

impl Tables<'_> {
    pub fn write_trials(&self, folds: &Folds) -> Result<()> {
        let keys = TrialKeys::new(self.log, folds, &[&["n_pieces", "source"], &STATISTICS[..]].concat());
        let mut file = CsvFile::create(&self.run.path("trials.csv"), keys.header())?;
        for (at, trial) in self.trials.iter().enumerate() {
            for source in self.sources {
                let own = [piece_count(&trial.position).into(), source.name.into()];
                file.row(keys.row(trial, own.into_iter().chain(source.by_trial[at].0.map(Cell::rounded))))?;
            }
        }
        Ok(file.finish()?)
    }

    /// A line for each source and statistic in each group, which is its keys and its trials' places.
    fn write_means<'g>(
        &self,
        file: &str,
        keys: &[String],
        groups: impl Iterator<Item = (Vec<Cell>, &'g [usize])>,
    ) -> Result<()> {
        let header =
            keys.iter().map(String::as_str).chain(["source", "statistic", "n_trials", "mean", "sem"]);
        let mut file = CsvFile::create(&self.run.path(file), header)?;
        for (keys, places) in groups {
            for source in self.sources {
                for (statistic, name) in STATISTICS.into_iter().enumerate() {
                    let values = source.values(statistic, places);
                    let labels = [source.name.into(), name.into(), values.len().into()];
                    let numbers = [mean(&values), standard_error(&values)].map(Cell::rounded);
                    file.row(keys.iter().cloned().chain(labels).chain(numbers))?;
                }
            }
        }
        Ok(file.finish()?)
    }

    pub fn write_pieces(&self) -> Result<()> {
        let mut groups = group_by(0..self.trials.len(), |&at| piece_count(&self.trials[at].position));
        groups.sort_unstable_by_key(|&(pieces, _)| pieces);
        let groups = groups.iter().map(|(pieces, places)| (vec![Cell::from(*pieces)], &places[..]));
        self.write_means("pieces.csv", &["n_pieces".into()], groups)
    }

    /// Writes `units.csv` and `summary.csv`, and prints the summary.
    pub fn report_units(&self, keys: &Keys) -> Result<()> {
        let units = group_by(0..self.trials.len(), |&at| keys.of(self.trials[at]));
        let groups =
            units.iter().map(|(keys, places)| (keys.iter().copied().map(Cell::from).collect(), &places[..]));
        self.write_means("units.csv", keys.names(), groups)?;

        // Units that cut across people have no error across people.
        let person_at = keys.names().iter().position(|name| name == PARTICIPANT);
        let people = || units.iter().map(|(keys, _)| person_at.map_or("", |at| keys[at]));
        let has_human = self.sources[0].name == "human";
        let header = ["statistic", "source", "n_units", "n_trials", "mean", "sem", "correlation"];
        let mut file = CsvFile::create(&self.run.path("summary.csv"), header)?;
        let mut lines = Vec::new();
        for (statistic, name) in STATISTICS.into_iter().enumerate() {
            let of_units = |source: &Source| -> Vec<Measure> {
                let values = units.iter().map(|(_, places)| source.values(statistic, places));
                values.map(|values| Measure::new(name, values.len(), mean(&values))).collect()
            };
            let defined = |measures: &[Measure]| -> Vec<f64> {
                measures.iter().map(|measure| measure.value).filter(|value| !value.is_nan()).collect()
            };
            let human = defined(&of_units(&self.sources[0]));
            let (mut means, mut correlations) = (vec![name.to_owned()], Vec::new());
            for (index, source) in self.sources.iter().enumerate() {
                let measures = of_units(source);
                let Summary { measure, units, sem } = summarise(people().zip(&measures)).remove(0);
                let correlation = (has_human && index > 0).then(|| pearson(&human, &defined(&measures)));
                let labels = [name.into(), source.name.into(), units.into(), measure.trials.into()];
                let numbers = [measure.value, sem, correlation.unwrap_or(f64::NAN)].map(Cell::rounded);
                file.row(labels.into_iter().chain(numbers))?;
                means.push(shown(measure.value));
                correlations.extend(correlation.map(shown));
            }
            lines.push([means, correlations].concat());
        }
        file.finish()?;
        let names = self.sources.iter().map(|source| source.name.to_owned());
        let compared = names.clone().skip(1).filter(|_| has_human).map(|name| format!("r(human, {name})"));
        let header: Vec<String> = ["statistic".into()].into_iter().chain(names).chain(compared).collect();
        Ok(print_table(&header, &lines)?)
    }
}

/// Writes `disagreement.csv`, which is itself a trial log, and prints its top.
pub fn report_disagreement(run: &Run, ranking: &[Disagreement]) -> Result<()> {
    let header = [
        "rank",
        "row",
        "board",
        "k",
        "to_move",
        "n_trials",
        "divergence",
        "predicted_move",
        "probability",
        "against_move",
        "against_probability",
    ];
    let mut file = CsvFile::create(&run.path("disagreement.csv"), header)?;
    let mut lines = Vec::new();
    for (rank, Disagreement { trial, trials, divergence, favourites }) in (1usize..).zip(ranking) {
        let (position, rules) = (trial.position, trial.position.rules());
        let mut cells: Vec<Cell> = vec![rank.into(), trial.row.into(), position.to_string().into()];
        cells.extend([
            rules.k().into(),
            position.mover().to_string().into(),
            (*trials).into(),
            Cell::rounded(*divergence),
        ]);
        for &(square, probability) in favourites {
            cells.extend([rules.square_name(square).into(), Cell::rounded(probability)]);
        }
        file.row(cells)?;
        if rank <= POSITIONS_SHOWN {
            let [first, second] = favourites.map(|(square, _)| rules.square_name(square));
            lines.push(vec![trial.row.to_string(), position.to_string(), shown(*divergence), first, second]);
        }
    }
    file.finish()?;
    print_line("")?;
    Ok(print_table(&["row", "board", "divergence", "predicted_move", "against_move"], &lines)?)
}
