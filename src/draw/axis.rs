//! An axis finds its own range, and ticks whose labels do not touch.

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Linear,
    Whole,
    /// Linear after all, unless the values are positive and span a factor of ten.
    Log,
    /// Name `i` lies at `i`, counted from the top.
    Named(Vec<String>),
    /// Only the order matters.
    Unmarked,
}

#[derive(Clone, Debug)]
pub struct Axis {
    label: String,
    kind: Kind,
    included: Vec<f64>,
}

impl Axis {
    fn new(label: &str, kind: Kind) -> Self {
        Self { label: label.into(), kind, included: Vec::new() }
    }

    pub fn linear(label: &str) -> Self {
        Self::new(label, Kind::Linear)
    }

    pub fn whole(label: &str) -> Self {
        Self::new(label, Kind::Whole)
    }

    pub fn log(label: &str) -> Self {
        Self::new(label, Kind::Log)
    }

    /// For the upright axis only.
    pub fn named(label: &str, names: Vec<String>) -> Self {
        Self::new(label, Kind::Named(names))
    }

    pub fn unmarked(label: &str) -> Self {
        Self::new(label, Kind::Unmarked)
    }

    /// Reaches these values, whatever is plotted.
    pub fn including(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.included.extend(values);
        self
    }

    pub fn may_be_log(&self) -> bool {
        self.kind == Kind::Log
    }

    /// `room` gives the pixels that a tick's label needs along the axis, whose length is `length`.
    pub fn ruler(&self, values: &[f64], length: f64, room: impl Fn(&str) -> f64) -> Ruler {
        let values = values.iter().chain(&self.included).copied().filter(|value| value.is_finite());
        let range = values.fold([f64::NAN; 2], |[low, high], value| [low.min(value), high.max(value)]);
        let [low, high] = if range[0].is_nan() { [0.0, 1.0] } else { range };
        let is_log = self.kind == Kind::Log && low > 0.0 && high >= 10.0 * low;
        let [low, high] = if is_log { [low.log10(), high.log10()] } else { [low, high] };
        let margin = match high - low {
            span if span > 1e-6 * high.abs() => 0.05 * span,
            _ if high == 0.0 || self.kind == Kind::Whole => 1.0,
            _ => 0.1 * high.abs(),
        };
        let label = if is_log { format!("{}, log scale", self.label) } else { self.label.clone() };
        let bare = Ruler { label, is_log, ends: [low - margin, high + margin], ticks: Vec::new() };
        let mut candidates: Vec<Ruler> = match &self.kind {
            Kind::Unmarked => return bare,
            Kind::Named(names) => {
                let ticks = names.iter().enumerate().map(|(at, name)| (at as f64, name.clone())).collect();
                return Ruler { ends: [names.len() as f64 - 0.4, -0.6], ticks, ..bare };
            }
            _ if is_log => bare.with_log_ticks(),
            kind => bare.with_even_ticks(if *kind == Kind::Whole { 1.0 } else { 0.0 }),
        };
        let is_legible = |ruler: &Ruler| {
            ruler.ticks.windows(2).all(|pair| {
                let apart = length * (ruler.share(pair[1].0) - ruler.share(pair[0].0));
                apart >= (room(&pair[0].1) + room(&pair[1].1)) / 2.0
            })
        };
        let chosen = candidates.iter().position(is_legible).unwrap_or(candidates.len() - 1);
        candidates.swap_remove(chosen)
    }
}

/// An axis that has been fitted to its values.
#[derive(Clone, Debug)]
pub struct Ruler {
    pub label: String,
    is_log: bool,
    /// As logarithms, on such an axis.
    ends: [f64; 2],
    pub ticks: Vec<(f64, String)>,
}

impl Ruler {
    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let place = if self.is_log { value.log10() } else { value };
        (place - self.ends[0]) / (self.ends[1] - self.ends[0])
    }

    pub fn range(&self) -> [f64; 2] {
        self.ends.map(|end| if self.is_log { 10f64.powf(end) } else { end })
    }

    /// From dense to sparse. The axis grows where it would have fewer than two ticks.
    fn with_even_ticks(&self, least_step: f64) -> Vec<Self> {
        let [low, high] = self.ends;
        let finest = ((high - low) / 8.0).max(least_step).clamp(1e-300, 1e300);
        let power = 10f64.powf(finest.log10().floor());
        let steps = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0].map(|multiple| multiple * power);
        let with_step = |step: f64| {
            let (mut first, mut last) = ((low / step).ceil(), (high / step).floor());
            while last - first < 1.0 {
                let is_lower_nearer = low - (first - 1.0) * step < (last + 1.0) * step - high;
                if is_lower_nearer { first -= 1.0 } else { last += 1.0 }
            }
            let values = (0..=((last - first) as u8)).map(|count| (first + f64::from(count)) * step);
            let ticks = values.map(|value| (value, tick_label(value, step))).collect();
            Self { ends: [low.min(first * step), high.max(last * step)], ticks, ..self.clone() }
        };
        steps.into_iter().filter(|&step| step >= finest).map(with_step).collect()
    }

    fn with_log_ticks(&self) -> Vec<Self> {
        let plans: [(&[f64], usize); 6] =
            [(&[1.0, 2.0, 5.0], 1), (&[1.0, 3.0], 1), (&[1.0], 1), (&[1.0], 2), (&[1.0], 3), (&[1.0], 10)];
        let with_plan = |(multiples, stride): (&[f64], usize)| {
            let powers = (self.ends[0].floor() as i32..=self.ends[1].ceil() as i32).rev().step_by(stride);
            let values =
                powers.flat_map(|power| multiples.iter().map(move |times| times * 10f64.powi(power)));
            let mut values: Vec<f64> = values.filter(|&at| (0.0..=1.0).contains(&self.share(at))).collect();
            values.sort_by(f64::total_cmp);
            let ticks = values.into_iter().map(|value| (value, tick_label(value, value))).collect();
            Self { ticks, ..self.clone() }
        };
        plans.map(with_plan).into()
    }
}

fn tick_label(value: f64, step: f64) -> String {
    let decimals = (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
    let text = match value {
        0.0 => "0".into(),
        _ if decimals > 5 || value.abs() >= 1e7 => {
            format!("{value:.*e}", (value.abs() / step).log10().max(0.0) as usize)
        }
        _ => format!("{value:.decimals$}"),
    };
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis, values: &[f64]) -> String {
        let ticks = axis.ruler(values, 160.0, |_| 30.0).ticks;
        ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_never_fewer_than_two() {
        assert_eq!(labels(Axis::linear(""), &[-0.21, 0.4]), "−0.2 0 0.2 0.4");
        assert_eq!(labels(Axis::whole(""), &[1.0, 2.0]), "1 2");
        assert_eq!(labels(Axis::log(""), &[0.001, f64::NAN, 1.0]), "0.001 0.01 0.1 1");
        assert_eq!(labels(Axis::log(""), &[0.0, 100.0]), "0 50 100");
        for values in [&[][..], &[0.0], &[3.3, 3.3], &[1e-12, 2e-12], &[-1e300, 1e300]] {
            assert!(labels(Axis::linear(""), values).contains(' '), "{values:?}");
        }
    }
}
