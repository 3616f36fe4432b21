//! The gradient of choices by a softmax, whose logits are linear in one list of weights.

use crate::dense::exp;

const LANES: usize = 8;
/// So many sums grow side by side, since each must wait for its last product.
const SUMS: usize = 4;
const BLOCK: usize = SUMS * LANES;

/// [`SUMS`] columns of [`LANES`] alternatives.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block<T>([T; BLOCK]);

const ZEROS: Block<f32> = Block([0.0; BLOCK]);

/// What can be chosen: a row of numbers for each alternative.
pub struct Alternatives {
    count: usize,
    /// For every [`LANES`] alternatives, all their columns. Whole numbers halve the time spent waiting for memory.
    blocks: Box<[Block<i16>]>,
    unit: f32,
}

impl Alternatives {
    pub fn new(rows: &[f32], columns: usize) -> Self {
        let length = columns.div_ceil(SUMS);
        let unit = rows.iter().fold(1e-6, |most, own| own.abs().max(most)) / f32::from(i16::MAX);
        let mut blocks = vec![Block([0; BLOCK]); (rows.len() / columns).div_ceil(LANES) * length];
        for (row, numbers) in rows.chunks_exact(columns).enumerate() {
            for (column, &number) in numbers.iter().enumerate() {
                blocks[row / LANES * length + column / SUMS].0[column % SUMS * LANES + row % LANES] =
                    (number / unit).round() as i16;
            }
        }
        Self { count: rows.len() / columns, blocks: blocks.into(), unit }
    }
}

// Plain loops throughout, since a closure that is not inlined would lose the vector instructions.
#[inline(always)]
fn with_products(numbers: &Block<i16>, factors: &Block<f32>, mut sums: Block<f32>) -> Block<f32> {
    for at in 0..BLOCK {
        sums.0[at] = f32::from(numbers.0[at]).mul_add(factors.0[at], sums.0[at]);
    }
    sums
}

/// Turns logits into numbers in proportion to their probabilities, and gives the sum of those.
#[inline(always)]
fn exponentiate(logits: &mut [[f32; LANES]]) -> f32 {
    let (mut tops, mut sums) = ([f32::MIN; LANES], [0.0; LANES]);
    for own in &*logits {
        for lane in 0..LANES {
            tops[lane] = if own[lane] > tops[lane] { own[lane] } else { tops[lane] };
        }
    }
    let mut highest = f32::MIN;
    for top in tops {
        highest = if top > highest { top } else { highest };
    }
    for value in logits.as_flattened_mut() {
        *value = exp(*value - highest);
    }
    for own in &*logits {
        for lane in 0..LANES {
            sums[lane] += own[lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

/// By the weights: the sum of the gradients of the log-probabilities of what was chosen, each times what `weigh`
/// makes of that probability and the number of alternatives.
pub fn weighted_gradient(
    choices: &[(&Alternatives, usize)],
    weights: &[f32],
    mut weigh: impl FnMut(f32, usize) -> f32,
) -> Vec<f32> {
    let mut spread = vec![ZEROS; weights.len().div_ceil(SUMS)];
    for (at, &weight) in weights.iter().enumerate() {
        spread[at / SUMS].0[at % SUMS * LANES..][..LANES].fill(weight);
    }
    let (mut by_weight, mut slopes) = (vec![ZEROS; spread.len()], Vec::new());
    let mut partial = Vec::new();
    simd::VectorPath::fastest().run::<true, _>(
        #[inline(always)]
        || {
            let (spread, by_weight) = (&spread[..], &mut by_weight[..]);
            for (Alternatives { count, blocks, unit }, chosen) in choices {
                slopes.resize(count.div_ceil(LANES), [0.0; LANES]);
                partial.resize(slopes.len(), ZEROS);
                for panel in 0..slopes.len() {
                    let (own, mut sums) = (&blocks[panel * spread.len()..][..spread.len()], ZEROS);
                    for at in 0..spread.len() {
                        sums = with_products(&own[at], &spread[at], sums);
                    }
                    partial[panel] = sums;
                }
                for (logits, Block(sums)) in slopes.iter_mut().zip(&partial) {
                    for lane in 0..LANES {
                        logits[lane] = unit
                            * ((sums[lane] + sums[LANES + lane])
                                + (sums[2 * LANES + lane] + sums[3 * LANES + lane]));
                    }
                }
                slopes.as_flattened_mut()[*count..].fill(f32::MIN);
                let sum = exponentiate(&mut slopes);
                let share = weigh(slopes.as_flattened()[*chosen] / sum, *count);
                // Tiny products would be slow.
                if share < 1e-9 {
                    continue;
                }
                slopes.as_flattened_mut()[*chosen] -= sum;
                for slope in slopes.as_flattened_mut() {
                    *slope = if slope.abs() < 1e-12 { 0.0 } else { *slope * (-share * unit / sum) };
                }
                for (panel, slopes) in slopes.iter().enumerate() {
                    let (own, mut factors) = (&blocks[panel * spread.len()..][..spread.len()], ZEROS);
                    factors.0.as_chunks_mut::<LANES>().0.fill(*slopes);
                    for at in 0..spread.len() {
                        by_weight[at] = with_products(&own[at], &factors, by_weight[at]);
                    }
                }
            }
        },
    );
    let sum = |at: usize| by_weight[at / SUMS].0[at % SUMS * LANES..][..LANES].iter().sum();
    (0..weights.len()).map(sum).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use seed::Seed;

    #[test]
    fn the_likelihood_and_its_gradient_equal_their_plain_twin() {
        let noise = |count: usize, seed| {
            Vec::from_iter((0..count as u64).map(|at| 2.0 * Seed::new(seed).nth(at).uniform() as f32 - 1.0))
        };
        let cases = [(1, 0), (8, 7), (13, 2), (36, 35)]
            .map(|(count, chosen)| (noise(count * 6, count as u64), chosen));
        let plain = |numbers: &[f64]| {
            let of = |(rows, chosen): &(Vec<f32>, usize)| {
                let logit = |row: &[f32]| {
                    row.iter().zip(numbers).map(|(&own, weight)| f64::from(own) * weight).sum::<f64>()
                };
                let odds = Vec::from_iter(rows.chunks(6).map(|row| logit(row).exp()));
                (odds[*chosen] / odds.iter().sum::<f64>()).ln() / odds.len() as f64
            };
            cases.iter().map(of).sum::<f64>()
        };
        let alternatives = cases.each_ref().map(|(rows, _)| Alternatives::new(rows, 6));
        let choices = Vec::from_iter(alternatives.iter().zip(cases.iter().map(|&(_, chosen)| chosen)));
        let (weights, mut total) = (noise(6, 99), 0.0);
        let by_weight = weighted_gradient(&choices, &weights, |probability, count| {
            total += f64::from(probability).ln() / count as f64;
            (count as f32).recip()
        });
        let numbers = Vec::from_iter(weights.iter().map(|&weight| f64::from(weight)));
        assert!((total - plain(&numbers)).abs() < 1e-4);
        for (at, slope) in by_weight.into_iter().map(f64::from).enumerate() {
            let mut nudged = numbers.clone();
            nudged[at] += 1e-7;
            assert!((slope - (plain(&nudged) - plain(&numbers)) / 1e-7).abs() < 1e-4, "{at}");
        }
    }
}
