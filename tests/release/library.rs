//! The public Rust items of the second release. A program that uses them must still compile.

use planfit::{
    CrossValidation, Effort, Error, Fits, Likelihoods, Metrics, Model, Observer, Optimizer, Options,
    Parameters, Predictions, Prior, Progress, Table, Trials,
};
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

type Made<T> = Result<T, Error>;
type Rows = Vec<Vec<String>>;

const _: () = {
    let _: fn() -> ExitCode = planfit::main;
    let _: fn(&Trials, &Model, &Options) -> Made<Fits> = planfit::fit;
    let _: fn(&Trials, &[Model], &Options) -> Made<CrossValidation> = planfit::crossval;
    let _: fn(&Trials, &Parameters, &Options) -> Made<Likelihoods> = planfit::loglik;
    let _: fn(&Trials, &Parameters, &Options) -> Made<Predictions> = planfit::simulate;
    let _: fn(&Parameters, &Options) -> Made<Metrics> = planfit::metrics;
    let _: fn(&Error) -> bool = Error::is_cancelled;
};

// The inputs.
const _: () = {
    let _: fn(Vec<String>, Rows) -> Made<Trials> = Trials::from_rows;
    let _: fn([&'static str; 1], [[&'static str; 1]; 1]) -> Made<Trials> = Trials::from_rows;
    let _: fn(&'static str) -> Made<Trials> = Trials::read;
    let _: fn(PathBuf) -> Made<Trials> = Trials::read;
    let _: fn(&Trials) -> &[String] = Trials::warnings;
    let _: fn(&str) -> Made<Model> = Model::named;
    let _: fn(&str) -> Made<Model> = Model::from_text;
    let _: fn(&Model, Vec<String>, Rows) -> Made<Parameters> = Parameters::from_rows;
    let _: fn(&'static str, Option<&Model>) -> Made<Parameters> = Parameters::read;
    let _: fn(PathBuf, Option<&Model>) -> Made<Parameters> = Parameters::read;
    let _: fn(&Parameters) -> &[String] = Parameters::warnings;
};

// The options.
const _: () = {
    let _: [fn() -> Options; 2] = [Options::new, Options::default];
    let _: fn(Options, u64) -> Options = Options::seed;
    let _: fn(Options, usize) -> Options = Options::threads;
    let _: fn(Options, Arc<dyn Observer>) -> Options = Options::observer;
    let _: fn(Options, &'static str) -> Options = Options::out;
    let _: fn(Options, &'static Path) -> Options = Options::out;
    let _: fn(Options, Effort) -> Options = Options::effort;
    let _: fn(Options, Prior) -> Options = Options::prior;
    let _: fn(Options, Optimizer) -> Options = Options::optimizer;
    let _: fn(Options, &str, f64) -> Options = Options::set;
    let _: fn(Options, &[&str]) -> Options = Options::by;
    let _: fn(Options, bool) -> Options = Options::average;
    let _: [fn(Options, u32) -> Options; 3] = [Options::folds, Options::repeats, Options::samples];
    let _ = [Prior::None, Prior::Weak, Prior::Population];
    let _ = [Optimizer::Posterior, Optimizer::Scoring, Optimizer::Mcs];
    // Unlike those two, it is exhaustive, so a program may match it without a wildcard.
    let (Effort::Quick | Effort::Standard | Effort::Thorough) = Effort::Quick;
};

macro_rules! results {
    ($($result:ty: $($table:ident),+;)+) => {$(
        const _: () = {
            $(let _: fn(&$result) -> Table<'_> = <$result>::$table;)+
            let _: for<'a> fn(&'a $result, &str) -> Option<Table<'a>> = <$result>::table;
            let _: fn(&$result) -> Made<String> = <$result>::report;
            let _: fn(&'static str) -> Made<$result> = <$result>::load;
            let _: fn(PathBuf) -> Made<$result> = <$result>::load;
        };
    )+};
}

results! {
    Fits: params;
    CrossValidation: params, summary, units, trials;
    Likelihoods: summary, units, trials;
    Predictions: trials, moves, summary;
    Metrics: metrics;
}

const _: () = {
    let _: fn(&Fits) -> Made<Parameters> = Fits::parameters;
    let _: fn(&CrossValidation, &Model) -> Made<Parameters> = CrossValidation::parameters;
    let _: fn(&Table<'static>) -> Vec<String> = Table::columns;
    let _: fn(&Table<'static>, &str) -> Made<Vec<String>> = Table::texts;
    let _: fn(&Table<'static>, &str) -> Made<Vec<f64>> = Table::numbers;
    let _: fn(&Table<'static>, &'static str) -> Made<()> = Table::write_csv;
};

struct Deaf;
struct Attentive;

impl Observer for Deaf {}

impl Observer for Attentive {
    fn note(&self, _: &str) {}
    fn warn(&self, _: &str) {}
    fn progress(&self, Progress { share, jobs_done, jobs, elapsed, is_over, .. }: Progress) {
        let _: (f64, usize, usize, Duration, bool) = (share, jobs_done, jobs, elapsed, is_over);
    }
    fn is_cancelled(&self) -> bool {
        false
    }
}

// The traits.
const _: () = {
    const fn is_error<T: std::error::Error + Send + Sync + 'static>() {}
    const fn is_shared<T: Send + Sync>() {}
    const fn is_cloned<T: Clone>() {}
    const fn is_copied<T: Copy>() {}
    const fn is_shown<T: Debug>() {}
    const fn is_choice<T: Copy + Debug + Default + Eq>() {}
    let _: [&dyn Observer; 3] = [&Deaf, &Attentive, &()];
    is_error::<Error>();
    is_shared::<(Trials, Model, Parameters, Options)>();
    is_shared::<(Fits, CrossValidation, Likelihoods, Predictions, Metrics)>();
    is_cloned::<(Model, Options)>();
    is_copied::<(Table, Progress)>();
    is_shown::<(Model, Progress)>();
    is_choice::<(Effort, Prior, Optimizer)>();
};
