//! The tables of posteriors: `draws.csv` and `modes.csv`.

use crate::fit::CHAINS;
use crate::stages::Fitted;
use data::frame::{Columns, Saved, Sink};
use data::{DataError, Frame};
use stats::Estimate;
use std::sync::Arc;

/// Parameter values, after columns of the kind `Head`.
#[derive(Clone, Debug, Default)]
pub struct Vector<Head> {
    pub head: Head,
    /// They end with those of the values. All rows share them.
    names: Arc<[String]>,
    /// NaN for a parameter of another model.
    values: Vec<f64>,
}

impl<Head> Vector<Head> {
    pub fn new(head: Head, names: Arc<[String]>, values: Vec<f64>) -> Self {
        Self { head, names, values }
    }

    pub fn values(&self) -> impl Iterator<Item = (&str, f64)> {
        self.names[self.names.len() - self.values.len()..]
            .iter()
            .map(String::as_str)
            .zip(self.values.iter().copied())
    }

    pub fn value(&self, name: &str) -> Option<f64> {
        self.values()
            .find(|(own, value)| own.eq_ignore_ascii_case(name) && !value.is_nan())
            .map(|(_, value)| value)
    }
}

impl<Head: Columns> Columns for Vector<Head> {
    fn put(&self, _: &str, out: Sink) {
        self.head.put("", out);
        self.values().for_each(|(name, value)| value.put(name, out));
    }

    fn take(_: &str, saved: &Saved) -> Result<Self, DataError> {
        let (head, mut count): (Head, _) = (saved.get("")?, 0);
        head.put("", &mut |_, _, _| count += 1);
        let values = saved.names.iter().skip(count).map(|name| saved.get(name)).collect::<Result<_, _>>()?;
        Ok(Self { head, names: saved.names.clone(), values })
    }

    fn round(&mut self) {
        self.head.round();
        self.values.iter_mut().for_each(Columns::round);
    }
}

/// The chain, the iteration within it and the draw, each from 1. They are named as in R's package posterior.
#[derive(Clone, Debug, Default)]
pub struct Numbers(pub [u32; 3]);

impl Numbers {
    const NAMES: [&str; 3] = [".chain", ".iteration", ".draw"];

    /// Of the draw with this index, where chains of this `length` follow one another.
    pub fn of(at: usize, length: usize) -> Self {
        Self([at / length, at % length, at].map(|from_0| from_0 as u32 + 1))
    }
}

impl Columns for Numbers {
    fn put(&self, _: &str, out: Sink) {
        self.0.iter().zip(Self::NAMES).for_each(|(number, name)| number.put(name, out));
    }

    fn take(_: &str, saved: &Saved) -> Result<Self, DataError> {
        let [chain, iteration, draw] = Self::NAMES.map(|name| saved.get(name));
        Ok(Self([chain?, iteration?, draw?]))
    }
}

pub type Draw = Vector<Place>;

data::columns! {
    pub struct Place { model: String, numbers: Numbers }
    /// `advantage` is its log-likelihood minus that of the other mode.
    pub struct Mode { model: String, mode: String, probability: f64, advantage: Estimate }
}

data::tables! {
    #[derive(Default)]
    pub struct Posteriors { draws: Option<Frame<Draw>>, modes: Option<Frame<Vector<Mode>>> }
}

impl<R> Fitted<'_, R> {
    /// `keys` is by task.
    pub fn posteriors(
        &self,
        key_names: &[impl AsRef<str>],
        keys: impl Fn(usize) -> Vec<String>,
    ) -> Posteriors {
        let names: Arc<[String]> = self.parameter_names().into();
        let (mut draws, mut modes) = (Frame::new(key_names), Frame::new(key_names));
        for (done, posterior) in
            self.done.iter().filter_map(|done| Some((done, done.fit.posterior.as_ref()?)))
        {
            let (model, keys, length) =
                (&done.task.space.model, keys(done.index), posterior.draws.len() / CHAINS);
            let places: Vec<_> = names.iter().map(|name| model.index_of(name)).collect();
            let spread =
                |values: &[f64]| places.iter().map(|place| place.map_or(f64::NAN, |at| values[at])).collect();
            for (at, values) in posterior.draws.iter().enumerate() {
                let head = Place { model: model.name.clone(), numbers: Numbers::of(at, length) };
                draws.push(&keys, Vector { head, names: names.clone(), values: spread(values) });
            }
            for (own, name) in posterior.modes.iter().zip(["deep", "shallow"]) {
                let head = Mode {
                    model: model.name.clone(),
                    mode: name.into(),
                    probability: own.probability,
                    advantage: own.advantage,
                };
                modes.push(&keys, Vector { head, names: names.clone(), values: spread(&own.values) });
            }
        }
        Posteriors {
            draws: (!draws.is_empty()).then_some(draws),
            modes: (!modes.is_empty()).then_some(modes),
        }
    }
}
