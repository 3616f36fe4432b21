//! Quadratic interpolation along one line.

/// A position on a line and the value there.
#[derive(Clone, Copy, Debug)]
pub struct Knot {
    pub at: f64,
    pub value: f64,
}

/// A quadratic, by its value and derivatives at one position.
#[derive(Clone, Copy, Debug)]
pub struct Parabola {
    pub origin: Knot,
    pub slope: f64,
    pub curvature: f64,
}

impl Parabola {
    /// Flat where the knots are too close to tell apart.
    pub fn through(origin: Knot, [first, second]: [Knot; 2]) -> Self {
        let secant = |knot: Knot| (knot.value - origin.value) / (knot.at - origin.at);
        let curvature = 2.0 * (secant(second) - secant(first)) / (second.at - first.at);
        let slope = secant(first) - 0.5 * curvature * (first.at - origin.at);
        if slope.is_finite() && curvature.is_finite() {
            Self { origin, slope, curvature }
        } else {
            Self { origin, slope: 0.0, curvature: 0.0 }
        }
    }

    pub fn knot(&self, at: f64) -> Knot {
        let step = at - self.origin.at;
        Knot { at, value: self.origin.value + step * (self.slope + 0.5 * self.curvature * step) }
    }

    /// The lowest point between two ends, given in either order. A tie goes to the first end.
    pub fn lowest(&self, first: f64, second: f64) -> Knot {
        if self.curvature > 0.0 {
            let vertex = self.origin.at - self.slope / self.curvature;
            return self.knot(vertex.max(first.min(second)).min(first.max(second)));
        }
        let (first, second) = (self.knot(first), self.knot(second));
        if second.value < first.value { second } else { first }
    }

    /// How far the values between two ends spread.
    pub fn spread(&self, first: f64, second: f64) -> f64 {
        let origin = Knot { value: -self.origin.value, ..self.origin };
        let mirrored = Self { origin, slope: -self.slope, curvature: -self.curvature };
        -mirrored.lowest(first, second).value - self.lowest(first, second).value
    }
}

/// The index of the first lowest value, or 0 if there is none.
pub fn index_of_lowest(values: impl IntoIterator<Item = f64>) -> usize {
    values.into_iter().enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}
