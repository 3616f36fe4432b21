//! Which pixels a convolution links.

/// Values lie by row, then column, then channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub rows: usize,
    pub cols: usize,
    pub channels: usize,
}

impl Shape {
    #[inline(always)]
    pub fn pixels(self) -> usize {
        self.rows * self.cols
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.pixels() * self.channels
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Wiring {
    pub inputs: Shape,
    pub outputs: Shape,
    /// For each place in the window, the input and output pixels that it links, in rising order.
    pub taps: Vec<Vec<(usize, usize)>>,
}

impl Wiring {
    pub fn new(inputs: Shape, filters: usize, window: usize, padding: usize) -> Self {
        let [rows, cols] = [inputs.rows, inputs.cols].map(|side| side + 2 * padding + 1 - window);
        let links = |tap: usize| {
            let link = |to: usize| {
                let row = (to / cols + tap / window).checked_sub(padding)?;
                let col = (to % cols + tap % window).checked_sub(padding)?;
                (row < inputs.rows && col < inputs.cols).then_some((row * inputs.cols + col, to))
            };
            (0..rows * cols).filter_map(link).collect()
        };
        let outputs = Shape { rows, cols, channels: filters };
        Self { inputs, outputs, taps: (0..window * window).map(links).collect() }
    }

    pub fn reversed(&self) -> Self {
        let reverse = |links: &Vec<(usize, usize)>| links.iter().map(|&(from, to)| (to, from)).collect();
        Self { inputs: self.outputs, outputs: self.inputs, taps: self.taps.iter().map(reverse).collect() }
    }
}
