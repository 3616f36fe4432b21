//! The two products of a layer, tuned. `tests.rs` holds their plain twin.
//!
//! Boards are mostly empty and most rectified units are silent, so both products walk a bit mask of
//! the values that are not zero. A dense matrix library must do all of that work.

use super::wiring::Wiring;
use simd::VectorPath;

const WORD: usize = u64::BITS as usize;

/// Adds to each output pixel what its input pixels give through `weights`. Both hold whole samples.
pub fn propagate(wiring: &Wiring, inputs: &[f32], weights: &[f32], sums: &mut [f32]) {
    run(Propagate { wiring, inputs, weights, sums, masks: Vec::new() }, wiring.outputs.channels);
}

/// The same sums as [`propagate`] for one row of a matrix, which could not repay a copy of the weights.
pub fn propagate_row(inputs: &[f32], weights: &[f32], sums: &mut [f32]) {
    let channels = sums.len();
    run(PropagateRow { inputs, weights, sums, active: vec![0; inputs.len()] }, channels);
}

/// Adds the derivatives by the weights to `gradient`, given those by the outputs.
pub fn weight_gradient(wiring: &Wiring, inputs: &[f32], slopes: &[f32], gradient: &mut [f32]) {
    run(WeightGradient { wiring, inputs, slopes, gradient, masks: Vec::new() }, wiring.outputs.channels);
}

trait Product {
    fn find_masks(&mut self);
    /// Does the output channels `start..start + N`, whose sums then stay in registers.
    fn panel<const N: usize>(&mut self, start: usize);
}

fn run(product: impl Product, channels: usize) {
    VectorPath::fastest().run::<false, _>(
        #[inline(always)]
        || by_panels(product, channels),
    );
}

#[inline(always)]
fn by_panels(mut product: impl Product, channels: usize) {
    product.find_masks();
    let mut start = 0;
    macro_rules! panels {
        ($($width:literal),*) => {$(
            while channels - start >= $width {
                product.panel::<$width>(start);
                start += $width;
            }
        )*};
    }
    panels!(64, 32, 16, 4, 2, 1);
}

/// A row for each bit of a mask. Copied here, the rows lie aligned in the first cache.
#[repr(align(64))]
struct Block<const N: usize>([[f32; N]; WORD]);

impl<const N: usize> Block<N> {
    const EMPTY: Self = Self([[0.0; N]; WORD]);

    #[inline(always)]
    fn set(&mut self, bit: usize, row: &[f32]) {
        self.0[bit].copy_from_slice(&row[..N]);
    }

    /// Adds `factor` times the row of each set bit, in turn.
    #[inline(always)]
    fn add_to(&self, sums: &mut [f32], mut mask: u64, factor: impl Fn(usize) -> f32) {
        if mask == 0 {
            return;
        }
        let sums: &mut [f32; N] = sums.first_chunk_mut().expect("the panel lies within the row");
        let mut held = *sums;
        while mask != 0 {
            let bit = mask.trailing_zeros() as usize;
            let factor = factor(bit);
            for (sum, &value) in held.iter_mut().zip(&self.0[bit]) {
                *sum = factor.mul_add(value, *sum);
            }
            mask &= mask - 1;
        }
        *sums = held;
    }
}

struct PropagateRow<'a> {
    inputs: &'a [f32],
    weights: &'a [f32],
    sums: &'a mut [f32],
    active: Vec<usize>,
}

impl Product for PropagateRow<'_> {
    #[inline(always)]
    fn find_masks(&mut self) {
        let mut count = 0;
        for (at, &value) in self.inputs.iter().enumerate() {
            self.active[count] = at;
            count += usize::from(value != 0.0);
        }
        self.active.truncate(count);
    }

    #[inline(always)]
    fn panel<const N: usize>(&mut self, start: usize) {
        let channels = self.sums.len();
        let sums: &mut [f32; N] =
            self.sums[start..].first_chunk_mut().expect("the panel lies within the row");
        let mut held = *sums;
        for &at in &self.active {
            let (factor, weights) = (self.inputs[at], &self.weights[at * channels + start..][..N]);
            for (sum, &weight) in held.iter_mut().zip(weights) {
                *sum = factor.mul_add(weight, *sum);
            }
        }
        *sums = held;
    }
}

struct Propagate<'a> {
    wiring: &'a Wiring,
    inputs: &'a [f32],
    weights: &'a [f32],
    sums: &'a mut [f32],
    /// By pixel, then by word of channels.
    masks: Vec<u64>,
}

impl Product for Propagate<'_> {
    #[inline(always)]
    fn find_masks(&mut self) {
        let channels = self.wiring.inputs.channels;
        self.masks.reserve(self.inputs.len() / channels * channels.div_ceil(WORD));
        for pixel in self.inputs.chunks_exact(channels) {
            for word in pixel.chunks(WORD) {
                let mut mask = 0;
                for (bit, &value) in word.iter().enumerate() {
                    mask |= u64::from(value != 0.0) << bit;
                }
                self.masks.push(mask);
            }
        }
    }

    #[inline(always)]
    fn panel<const N: usize>(&mut self, start: usize) {
        let Wiring { inputs, outputs, taps } = self.wiring;
        let (words, samples) = (inputs.channels.div_ceil(WORD), self.inputs.len() / inputs.len());
        let mut block = Block::<N>::EMPTY;
        for (links, matrix) in taps.iter().zip(self.weights.chunks_exact(inputs.channels * outputs.channels))
        {
            for (word, rows) in matrix.chunks(WORD * outputs.channels).enumerate() {
                for (bit, row) in rows.chunks_exact(outputs.channels).enumerate() {
                    block.set(bit, &row[start..]);
                }
                for sample in 0..samples {
                    for &(from, to) in links {
                        let (from, to) = (sample * inputs.pixels() + from, sample * outputs.pixels() + to);
                        let values = &self.inputs[from * inputs.channels + word * WORD..];
                        let sums = &mut self.sums[to * outputs.channels + start..];
                        block.add_to(sums, self.masks[from * words + word], |bit| values[bit]);
                    }
                }
            }
        }
    }
}

struct WeightGradient<'a> {
    wiring: &'a Wiring,
    inputs: &'a [f32],
    slopes: &'a [f32],
    gradient: &'a mut [f32],
    /// By word of pixels, then by channel.
    masks: Vec<u64>,
}

impl Product for WeightGradient<'_> {
    #[inline(always)]
    fn find_masks(&mut self) {
        let channels = self.wiring.inputs.channels;
        self.masks = vec![0; self.inputs.len().div_ceil(WORD * channels) * channels];
        for (block, masks) in self.inputs.chunks(WORD * channels).zip(self.masks.chunks_exact_mut(channels)) {
            for (bit, pixel) in block.chunks_exact(channels).enumerate() {
                for (mask, &value) in masks.iter_mut().zip(pixel) {
                    *mask |= u64::from(value != 0.0) << bit;
                }
            }
        }
    }

    #[inline(always)]
    fn panel<const N: usize>(&mut self, start: usize) {
        let Wiring { inputs, outputs, taps } = self.wiring;
        let samples = self.inputs.len() / inputs.len();
        let mut block = Block::<N>::EMPTY;
        let matrices = self.gradient.chunks_exact_mut(inputs.channels * outputs.channels);
        for (links, matrix) in taps.iter().zip(matrices) {
            let of_sample = |sample| {
                links
                    .iter()
                    .map(move |(from, to)| (sample * inputs.pixels() + from, sample * outputs.pixels() + to))
            };
            let mut links = (0..samples).flat_map(of_sample).peekable();
            for (word, masks) in self.masks.chunks_exact(inputs.channels).enumerate() {
                let mut linked = 0u64;
                while let Some((from, to)) = links.next_if(|(from, _)| from / WORD == word) {
                    linked |= 1 << (from % WORD);
                    block.set(from % WORD, &self.slopes[to * outputs.channels + start..]);
                }
                for (channel, mask) in masks.iter().enumerate() {
                    let values = &self.inputs[word * WORD * inputs.channels + channel..];
                    let sums = &mut matrix[channel * outputs.channels + start..];
                    block.add_to(sums, mask & linked, |bit| values[bit * inputs.channels]);
                }
            }
        }
    }
}
