//! What is asked of `effects`, as formulas and designs.

use anyhow::{Context, Result, ensure};
use data::text::counted;
use data::{Table, TrialLog, column_key};
use infer::population::design::Design;
use infer::population::formula::Formulas;
use infer::population::predictors::{Order, Sources};
use infer::{FitOptions, Space};
use run::Session;

pub enum Question {
    /// One or more, with semicolons between them.
    Formulas(String),
    /// A column, whose values are conditions.
    DiffersBy(String),
}

pub struct Options {
    pub question: Question,
    /// Other formulas, which are only compared with the question's.
    pub versus: Vec<String>,
    pub covariates: Option<Table>,
    /// Each is a column, and the category that its others are compared with.
    pub references: Vec<(String, String)>,
    /// Its effort, settings, bounds and emulators apply.
    pub fit: FitOptions,
}

impl Options {
    pub(super) fn design(&self, formulas: &Formulas, log: &TrialLog, order: Order) -> Result<Design> {
        let sources = Sources::new(log, self.covariates.as_ref(), &formulas.group)?;
        let variables =
            formulas.predictors().iter().map(|own| sources.variable(own, order)).collect::<Result<_>>()?;
        Design::new(formulas, &sources.people(&formulas.group)?, variables)
    }

    /// Conditions that vary within people get a random slope.
    fn formula_of(&self, column: &str, log: &TrialLog, space: &Space) -> Result<String> {
        let is_plain = column.starts_with(char::is_alphabetic)
            && column.chars().all(|mark| mark.is_alphanumeric() || mark == '_');
        let term = if is_plain { format!("factor({column})") } else { format!("factor(`{column}`)") };
        let plain = format!("all ~ {term}");
        let design = Formulas::parse(&plain, space)
            .and_then(|own| self.design(&own, log, Order::Alphabetical(&[])))
            .context("--differs-by")?;
        Ok(
            match (design.people.len(), (1..design.columns.len()).all(|own| design.varies_within_people(own)))
            {
                (1, _) => plain,
                (_, true) => format!("{plain} + (1 + {term} | participant)"),
                (_, false) => format!("{plain} + (1 | participant)"),
            },
        )
    }

    /// The question's by space, and the others of the first. The first spaces are of so many models that were `asked`
    /// for. Where the question names parameters that a later space lacks, all of its own get every term.
    pub(super) fn formulas(
        &self,
        log: &TrialLog,
        spaces: &[Space],
        asked: usize,
    ) -> Result<(Vec<Formulas>, Vec<Formulas>)> {
        let question = match &self.question {
            Question::Formulas(text) => text.clone(),
            Question::DiffersBy(column) => self.formula_of(column.trim(), log, &spaces[0])?,
        };
        let first = Formulas::parse(&question, &spaces[0])?;
        let of_space = |(at, space): (usize, &Space)| {
            let own = Formulas::parse(&question, space).ok().filter(|_| at < asked);
            own.unwrap_or_else(|| first.for_all(space.free().count()))
        };
        let versus =
            self.versus.iter().map(|text| Formulas::parse(text, &spaces[0])).collect::<Result<_>>()?;
        Ok((spaces.iter().enumerate().map(of_space).collect(), versus))
    }

    /// Refuses references that no design uses, and tells of what is odd.
    pub(super) fn check(&self, log: &TrialLog, designs: &[Design], session: &Session) -> Result<()> {
        /// With fewer moves for each set of values, most of the time goes into the sets.
        const FEW_MOVES: usize = 5;
        for (at, (column, _)) in self.references.iter().enumerate() {
            let is_it = |name: &str| column_key(name) == column_key(column);
            ensure!(
                !self.references[..at].iter().any(|(name, _)| is_it(name)),
                "--reference: {column} is given twice"
            );
            ensure!(
                designs
                    .iter()
                    .flat_map(|own| &own.levels)
                    .any(|level| !level.is_number && is_it(&level.predictor)),
                "--reference: no formula has categories of {column}; if its numbers name conditions, write factor({column})"
            );
        }
        let unmatched = self.covariates.iter().filter_map(|table| Sources::unmatched(log, table));
        unmatched.for_each(|doubt| session.warn(doubt));
        let cells = designs[0].cells.len();
        if cells > 1000 && log.trials().len() < FEW_MOVES * cells {
            session.note(format_args!(
                "People and predictors come in {}, which is slow. Rounding a predictor to a few values is much faster.",
                counted(cells, "combination")
            ));
        }
        Ok(())
    }
}
