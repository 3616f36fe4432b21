//! The tables of `sandbox fit`.

use crate::output::write_table;
use crate::sandbox::tables::{AGENT_COLUMNS, agent_cells, write_moves};
use crate::table::{print_line, print_table, shown};
use anyhow::Result;
use data::Cell;
use run::Run;
use stats::Bootstrap;
use stats::mean;
use tasks::sandbox::fit::group::{Column, Test, by_model, share, tests};
use tasks::sandbox::fit::{Fit, Model, PersonFit, Settings};
use tasks::sandbox::heatmap;
use tasks::sandbox::log::Person;
use tasks::sandbox::puzzle::Puzzle;
use tasks::sandbox::strategy::Strategy;

pub struct Results<'a> {
    pub run: &'a Run,
    pub puzzles: &'a [Puzzle],
    pub people: &'a [Person],
    pub fits: &'a [PersonFit],
    pub settings: Settings,
    pub bootstrap: Bootstrap,
}

fn model_cells(model: Model) -> [Cell; 3] {
    [model.strategy.name().into(), model.shutter.into(), model.weighted.into()]
}

impl Results<'_> {
    pub fn report(&self) -> Result<()> {
        let columns = by_model(self.fits);
        self.write_summary(&columns)?;
        self.write_tests(&tests(&columns))?;
        self.write_people()?;
        self.write_heatmaps()?;

        let shares = Strategy::ALL.map(|strategy| (strategy, share(self.fits, strategy, self.bootstrap)));
        let rows = shares.map(|(strategy, (count, share))| {
            [strategy.name().into(), count.into()].into_iter().chain(share.numbers().map(Cell::rounded))
        });
        write_table(self.run, "strategies.csv", "strategy,n_participants,share,share_lo,share_hi", rows)?;

        let line = |column: &Column| {
            let Model { strategy, shutter, weighted } = column.model;
            let share = shares.iter().find(|(own, _)| *own == strategy && shutter && !weighted);
            vec![
                format!("{}{}", strategy.name(), if weighted { ", weighted" } else { "" }),
                shutter.to_string(),
                shown(mean(&column.logliks()), 3),
                shown(mean(&column.cv_logliks()), 3),
                shown(column.aic(), 0),
                shown(share.map_or(f64::NAN, |(_, (_, share))| share.value), 3),
            ]
        };
        let lines: Vec<_> = columns.iter().map(line).collect();
        print_table(&["strategy", "shutter", "loglik", "cv_loglik", "aic", "share"], &lines)?;
        let highest: Vec<f64> = self.fits.iter().map(PersonFit::highest_loglik).collect();
        Ok(print_line(format_args!(
            "Each person's likeliest strategy, with a shutter: loglik {:.3}",
            mean(&highest)
        ))?)
    }

    fn write_summary(&self, columns: &[Column]) -> Result<()> {
        let header = "strategy,shutter,weighted,n_participants,n_placements,loglik,loglik_lo,loglik_hi,\
                      n_parameters,aic,paper_aic,n_cv,cv_loglik,cv_loglik_lo,cv_loglik_hi";
        let row = |column: &Column| {
            let (held_out, people) = (column.cv_logliks(), column.fits.len());
            let mut cells = model_cells(column.model).to_vec();
            cells.extend([people, column.fits.iter().map(|fit| fit.placements).sum()].map(Cell::from));
            cells.extend(self.bootstrap.mean(&column.logliks()).numbers().map(Cell::rounded));
            cells.push((people * column.model.parameter_count()).into());
            cells.extend([column.aic().into(), column.paper_aic().into(), held_out.len().into()]);
            cells.extend(self.bootstrap.mean(&held_out).numbers().map(Cell::rounded));
            cells
        };
        write_table(self.run, "summary.csv", header, columns.iter().map(row))
    }

    fn write_tests(&self, tests: &[Test]) -> Result<()> {
        const SHUTTER: &str = "shutter";
        const WEIGHT: &str = "opponent_weight";
        let row = |test: &Test| {
            [
                test.larger.strategy.name().into(),
                if test.larger.shutter == test.smaller.shutter { WEIGHT } else { SHUTTER }.into(),
                test.smaller.shutter.then_some(SHUTTER).or(test.smaller.weighted.then_some(WEIGHT)).into(),
                Cell::rounded(test.statistic),
                test.df.into(),
                Cell::rounded(test.p),
                Cell::rounded(test.cv_gain[0]),
                Cell::rounded(test.cv_gain[1]),
            ]
        };
        let header = "strategy,added,given,statistic,df,p,cv_gain,cv_gain_sem";
        write_table(self.run, "tests.csv", header, tests.iter().map(row))
    }

    fn write_people(&self) -> Result<()> {
        let (mut best_rows, mut all_rows) = (Vec::new(), Vec::new());
        for (person, own) in self.people.iter().zip(self.fits) {
            let (id, best) = (Cell::from(person.id.as_str()), own.best());
            let board =
                (person.attempts.len() == 1).then(|| self.puzzles[person.attempts[0].puzzle].name.as_str());
            let mut cells = vec![id.clone(), board.into(), best.placements.into(), own.anchored.into()];
            cells.extend(agent_cells(self.settings.rule(best.model.strategy), best.parameters));
            cells.extend([best.loglik, own.highest_loglik()].map(Cell::from));
            best_rows.push(cells);
            for fit @ &Fit { model, parameters, placements, loglik, cv_loglik } in &own.fits {
                let mut cells = vec![id.clone()];
                cells.extend(model_cells(model));
                cells.extend([placements.into(), parameters.lapse.into(), parameters.shutter_size.into()]);
                cells.extend([
                    parameters.opponent_weight.into(),
                    loglik.into(),
                    fit.aic().into(),
                    cv_loglik.into(),
                ]);
                all_rows.push(cells);
            }
        }
        let header =
            format!("participant,board,n_placements,n_anchored,{AGENT_COLUMNS},loglik,highest_loglik");
        write_table(self.run, "participants.csv", &header, best_rows)?;
        let header = "participant,strategy,shutter,weighted,n_placements,lapse,shutter_size,opponent_weight,\
                      loglik,aic,cv_loglik";
        write_table(self.run, "params.csv", header, all_rows)
    }

    fn write_heatmaps(&self) -> Result<()> {
        let best = self.fits.iter().map(PersonFit::best);
        let models: Vec<_> =
            best.map(|fit| (self.settings.rule(fit.model.strategy), fit.parameters)).collect();
        let sources = [
            ("human", heatmap::of_people(self.people, self.puzzles)),
            ("model", heatmap::of_models(self.people, &models, self.puzzles)),
        ];
        write_moves(self.run, self.puzzles, &sources)
    }
}
