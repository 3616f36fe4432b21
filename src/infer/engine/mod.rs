//! The ways to fit a model. One that gives each unit a fit is a file here and a line in [`ENGINES`]; [`hierarchy`]
//! gives chains for a whole population.

pub mod hierarchy;
pub mod length;
mod mode;
pub mod network;
mod posterior;

use crate::table::Learnt;
use crate::{Fit, Method, Prior, Space, Task};
use anyhow::Result;
use model::Planner;
use run::{Fingerprint, Outcome, Run};

/// A model gets the first that suits it. Their pooled stages run in this order.
pub const ENGINES: [&dyn Engine; 3] = [&network::Training, &posterior::Sampling, &mode::Optimization];

pub trait Engine: Sync {
    fn suits(&self, space: &Space) -> bool;

    /// Does whatever needs the units together, as pooled stages of `run`, and adds it to `learnt`. Gives a
    /// plan for each task, in order. An engine that fits all units at once does nearly everything here.
    fn prepare<'a>(
        &self,
        run: &Run,
        tasks: &[&'a Task],
        method: &'a Method,
        learnt: &mut Learnt,
    ) -> Result<Outcome<Vec<Plan<'a>>>>;
}

/// Gives a unit's fit, and the planners whose average predicts its moves: one, or one for each of several
/// draws. It reports the share of its work that is done.
type Fitter<'a> = Box<dyn Fn(&dyn Fn(f64)) -> Result<(Fit, Vec<Planner>)> + Sync + 'a>;

/// What is left to do for one unit, and how `params.csv` describes it.
pub struct Plan<'a> {
    pub fit: Fitter<'a>,
    /// Of the moves behind what was pooled. Its own numbers will not do: machines round their last digits
    /// differently, and shards must still agree.
    pub pooled: Option<Fingerprint>,
    pub optimizer: &'static str,
    pub prior: Prior,
    /// The file that holds the fit, where parameters do not.
    pub weights_file: Option<String>,
}
