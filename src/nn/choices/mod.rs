//! Choices by a softmax, whose logits are linear in one list of weights.
//!
//! The gradient waits mostly for memory, so each number is kept in one byte. The products are of whole numbers, since one
//! instruction multiplies 16 of those.

mod batch;

pub use batch::chosen_shares;

use crate::dense::exp;
use simd::vectors::{f32x8, i16x16, i32x8, prelude::*};

const LANES: usize = 8;
/// Columns that are multiplied together.
const STRIP: usize = 64;
const PARTS: usize = STRIP / 16;
/// In units: the largest number, and the largest sum of the weights that meet in one lane. So the products fit 32 bits.
const LARGEST: f32 = 32_500.0;
const LARGEST_SUM: f32 = 65_000.0;

/// Each 16 bits stand for one number of the first half. Their lower byte, times 256, is also one of the second half.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Strip([[i16; 16]; 2]);

impl Strip {
    #[inline(always)]
    fn parts<S: Simd>(&self, simd: S) -> [i16x16<S>; PARTS] {
        let [first, second] = [i16x16::simd_from(simd, self.0[0]), i16x16::simd_from(simd, self.0[1])];
        [first, second, first << 8, second << 8]
    }
}

/// By strip, in whole units; and the unit.
fn rounded(weights: &[f32]) -> (Vec<[[i16; 16]; PARTS]>, f32) {
    let mut sums = vec![[0.0; LANES]; weights.len().div_ceil(STRIP)];
    weights.iter().enumerate().for_each(|(at, weight)| sums[at / STRIP][at % 16 / 2] += weight.abs());
    let by_sum = sums.as_flattened().iter().map(|sum| sum / LARGEST_SUM);
    let unit = by_sum.chain(weights.iter().map(|own| own.abs() / LARGEST)).fold(1e-10, f32::max);
    let mut strips = vec![[[0; 16]; PARTS]; sums.len()];
    for (own, weight) in strips.as_flattened_mut().as_flattened_mut().iter_mut().zip(weights) {
        *own = (weight / unit).round() as i16;
    }
    (strips, unit)
}

/// What can be chosen: a row of numbers for each alternative.
pub struct Alternatives {
    count: usize,
    /// By strip of columns, then by alternative.
    strips: Box<[Strip]>,
    unit: f32,
}

impl Alternatives {
    pub fn new(rows: &[f32], columns: usize) -> Self {
        // What all rows share does not change the softmax, and would use up digits.
        let (count, mut rows) = (rows.len() / columns, rows.to_vec());
        for column in 0..columns {
            let mean = rows[column..].iter().step_by(columns).sum::<f32>() / count as f32;
            rows[column..].iter_mut().step_by(columns).for_each(|number| *number -= mean);
        }
        let unit = rows.iter().map(|own| own.abs() / LARGEST).fold(1e-10, f32::max);
        let mut strips = vec![Strip([[0; 16]; 2]); count * columns.div_ceil(STRIP)];
        for (row, numbers) in rows.chunks_exact(columns).enumerate() {
            for (at, numbers) in numbers.chunks(STRIP).enumerate() {
                let steps = |column: usize| numbers.get(column).map_or(0.0, |own| own / unit / 256.0);
                for (column, both) in strips[at * count + row].0.as_flattened_mut().iter_mut().enumerate() {
                    let lower = steps(STRIP / 2 + column).round();
                    *both = (256.0 * (steps(column) - lower / 256.0).round() + lower) as i16;
                }
            }
        }
        Self { count, strips: strips.into(), unit }
    }

    /// Sets `rows` to those of the others, each less that of the `chosen` one.
    #[inline(always)]
    fn rivals(&self, chosen: usize, columns: usize, rows: &mut Vec<f32>) {
        rows.clear();
        for row in (0..self.count).filter(|&row| row != chosen) {
            let end = rows.len() + columns;
            for strips in self.strips.chunks_exact(self.count) {
                let (own, base, mut gaps) =
                    (strips[row].0.as_flattened(), strips[chosen].0.as_flattened(), [0.0; STRIP]);
                for at in 0..STRIP / 2 {
                    gaps[at] = (f32::from(own[at]) - f32::from(base[at])) * self.unit;
                    gaps[STRIP / 2 + at] = (f32::from(own[at] << 8) - f32::from(base[at] << 8)) * self.unit;
                }
                rows.extend_from_slice(&gaps);
            }
            rows.truncate(end);
        }
    }
}

#[cfg(target_arch = "x86_64")]
simd::vectors::kernel!(
    #[inline(always)]
    fn fetch_line(_sse2: Sse2, strip: &Strip) {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(strip.0.as_ptr().cast());
    }
);

/// Asks for strips that will be needed soon.
#[inline(always)]
fn fetch(_simd: impl Simd, _strips: &[Strip]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = _simd.level().as_sse2() {
        for strip in _strips {
            fetch_line(sse2, strip);
        }
    }
}

// Plain loops throughout, since a closure that is not inlined would lose the vector instructions.
#[inline(always)]
fn add_logits<S: Simd>(simd: S, strips: &[Strip], weights: &[[i16; 16]; PARTS], logits: &mut [f32]) {
    for (strip, logit) in strips.iter().zip(logits) {
        let (parts, mut sums) = (strip.parts(simd), i32x8::splat(simd, 0));
        for part in 0..PARTS {
            sums += parts[part].pairwise_dot_product(weights[part]);
        }
        *logit += sums.to_float::<f32x8<S>>().reduce_sum();
    }
}

/// Turns logits, in this `unit`, into numbers in proportion to the probabilities, and gives their sum. Those past
/// `count` are all but 0.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, odds: &mut [[f32; LANES]], count: usize, unit: f32) -> f32 {
    let (lanes, mut tops) = (i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]), f32x8::splat(simd, 0.0));
    // The mean logit is 0, so the padding never lies above the highest.
    for &own in &*odds {
        tops = tops.max(own);
    }
    let (highest, mut sums) = (tops.reduce_max(), [0.0; LANES]);
    for (panel, own) in odds.iter_mut().enumerate() {
        let (gaps, is_real) =
            (f32x8::simd_from(simd, *own) - highest, lanes.simd_lt((count - panel * LANES) as i32));
        *own = is_real.select(gaps * unit, f32x8::splat(simd, f32::MIN)).into();
    }
    for value in odds.as_flattened_mut() {
        *value = exp(*value);
    }
    for own in &*odds {
        for lane in 0..LANES {
            sums[lane] += own[lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

/// Adds `factor` times the rows that are `listed`, each times its slope. `sums` keeps even and odd columns apart.
#[inline(always)]
fn add_rows<S: Simd>(
    simd: S,
    strips: &[Strip],
    listed: &[(u16, i16)],
    factor: f32,
    sums: &mut [[f32; LANES]; 2 * PARTS],
) {
    let mut whole = [i32x8::splat(simd, 0); 2 * PARTS];
    for &(row, slope) in listed {
        let (parts, even) =
            (strips[usize::from(row)].parts(simd), i32x8::splat(simd, i32::from(slope as u16)));
        let [even, odd]: [i16x16<S>; 2] = [even.bitcast(), (even << 16).bitcast()];
        for part in 0..PARTS {
            whole[2 * part] += even.pairwise_dot_product(parts[part]);
            whole[2 * part + 1] += odd.pairwise_dot_product(parts[part]);
        }
    }
    for at in 0..2 * PARTS {
        sums[at] = (whole[at].to_float::<f32x8<S>>() * factor + f32x8::simd_from(simd, sums[at])).into();
    }
}

/// By the weights: the sum of the gradients of the log-probabilities of what was chosen, each times what `weigh`
/// makes of that probability and the number of alternatives.
pub fn weighted_gradient(
    choices: &[(&Alternatives, usize)],
    weights: &[f32],
    mut weigh: impl FnMut(f32, usize) -> f32,
) -> Vec<f32> {
    let (rounded, weights_unit) = rounded(weights);
    let mut by_weight = vec![[[0.0; LANES]; 2 * PARTS]; rounded.len()];
    let most = choices.iter().map(|(own, _)| own.count.div_ceil(LANES)).max().unwrap_or(0);
    let (mut slopes, mut odds) = (vec![[0; LANES]; most], vec![[0.0; LANES]; most]);
    let mut listed = vec![(0, 0); most * LANES + 1];
    simd::on_path!(simd::VectorPath::fastest(), false, |simd| {
        for (at, &(Alternatives { count, strips, unit }, chosen)) in choices.iter().enumerate() {
            let (count, panels) = (*count, count.div_ceil(LANES));
            let (slopes, odds) = (&mut slopes[..panels], &mut odds[..panels]);
            fetch(simd, choices.get(at + 2).map_or(&[], |(next, _)| &next.strips));
            odds.fill([0.0; LANES]);
            for (at, weights) in rounded.iter().enumerate() {
                add_logits(simd, &strips[at * count..][..count], weights, odds.as_flattened_mut());
            }
            let sum = exponentiate(simd, odds, count, unit * weights_unit);
            let played = std::mem::take(&mut odds.as_flattened_mut()[chosen]);
            let (share, others) = (weigh(played / sum, count), sum - played);
            if share * others < 1e-9 * sum {
                continue;
            }
            // The slopes of the others add up to that of the chosen one. Those that round to 0 are left out.
            let scale = LARGEST / (others + 1e-6 * sum);
            for (&odds, slopes) in odds.iter().zip(&mut *slopes) {
                *slopes = (f32x8::simd_from(simd, odds) * scale + 0.5).to_int::<i32x8<_>>().into();
            }
            let (mut kept, mut total) = (0, 0);
            for (row, &slope) in slopes.as_flattened()[..count].iter().enumerate() {
                listed[kept] = (row as u16, slope as i16);
                (kept, total) = (kept + usize::from(slope != 0), total + slope);
            }
            listed[kept] = (chosen as u16, -total as i16);
            for (at, sums) in by_weight.iter_mut().enumerate() {
                add_rows(
                    simd,
                    &strips[at * count..][..count],
                    &listed[..=kept],
                    -share * unit / (sum * scale),
                    sums,
                );
            }
        }
    });
    let sum = |at: usize| by_weight[at / STRIP][at % STRIP / 16 * 2 + at % 2][at % 16 / 2];
    (0..weights.len()).map(sum).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use seed::Seed;

    fn noise(count: usize, seed: u64) -> Vec<f32> {
        Vec::from_iter((0..count as u64).map(|at| 2.0 * Seed::new(seed).nth(at).uniform() as f32 - 1.0))
    }

    /// Each less the first.
    fn unpacked(alternatives: &Alternatives, columns: usize) -> Vec<f32> {
        let mut rows = Vec::new();
        alternatives.rivals(0, columns, &mut rows);
        [vec![0.0; columns], rows].concat()
    }

    #[test]
    fn the_shares_of_a_batch_equal_their_plain_twin() {
        for (columns, lists, size) in [(6, 1, 1.0), (64, 50, 0.3), (100, 24, 0.3), (6, 5, 100.0)] {
            let cases = [(1, 0), (5, 4), (14, 2), (36, 35)].map(|(count, chosen)| {
                (Alternatives::new(&noise(count * columns, count as u64), columns), chosen)
            });
            let weights = Vec::from_iter(noise(columns * lists, 99).iter().map(|own| own * size));
            let shares =
                chosen_shares(&cases.each_ref().map(|(own, chosen)| (own, *chosen)), &weights, columns);
            assert_eq!(shares.len(), cases.len() * lists);
            for (at, share) in shares.into_iter().enumerate() {
                let ((alternatives, chosen), own) =
                    (&cases[at / lists], weights[at % lists..].iter().step_by(lists));
                let logit =
                    |row: &[f32]| row.iter().zip(own.clone()).map(|(a, b)| f64::from(a * b)).sum::<f64>();
                let logits = Vec::from_iter(unpacked(alternatives, columns).chunks(columns).map(logit));
                let plain = logits.iter().map(|own| (own - logits[*chosen]).exp()).sum::<f64>().recip();
                assert!((f64::from(share) - plain).abs() < 1e-4 * plain + 1e-20, "{share} against {plain}");
            }
        }
    }

    #[test]
    fn differences_between_rows_are_kept_to_a_byte() {
        for columns in [6, 64, 100] {
            let rows = Vec::from_iter(noise(13 * columns, 1).into_iter().map(|own| own + 50.0));
            let kept = unpacked(&Alternatives::new(&rows, columns), columns);
            assert_eq!(kept.len(), rows.len());
            for at in columns..rows.len() {
                let gap = |rows: &[f32]| rows[at] - rows[at - columns];
                assert!((gap(&kept) - gap(&rows)).abs() < 0.02, "{columns} columns, number {at}");
            }
        }
    }

    #[test]
    fn the_likelihood_and_its_gradient_equal_their_plain_twin() {
        for (columns, size) in [(6, 1.0), (64, 0.3), (100, 0.3), (6, 8.0)] {
            let cases = [(1, 0), (8, 7), (13, 2), (36, 35), (128, 100)].map(|(count, chosen)| {
                (Alternatives::new(&noise(count * columns, count as u64), columns), chosen)
            });
            let plain = |numbers: &[f64]| {
                let of = |(alternatives, chosen): &(Alternatives, usize)| {
                    let logit = |row: &[f32]| {
                        row.iter().zip(numbers).map(|(&own, weight)| f64::from(own) * weight).sum::<f64>()
                    };
                    let rows = unpacked(alternatives, columns);
                    let odds = Vec::from_iter(rows.chunks(columns).map(|row| logit(row).exp()));
                    (odds[*chosen] / odds.iter().sum::<f64>()).ln() / odds.len() as f64
                };
                cases.iter().map(of).sum::<f64>()
            };
            let choices = Vec::from_iter(cases.iter().map(|(alternatives, chosen)| (alternatives, *chosen)));
            let (weights, mut total) = (Vec::from_iter(noise(columns, 99).iter().map(|own| own * size)), 0.0);
            let by_weight = weighted_gradient(&choices, &weights, |probability, count| {
                total += f64::from(probability).ln() / count as f64;
                (count as f32).recip()
            });
            let numbers = Vec::from_iter(weights.iter().map(|&weight| f64::from(weight)));
            assert!((total - plain(&numbers)).abs() < 1e-4 * f64::from(size.max(1.0)), "{total}");
            for (at, slope) in by_weight.into_iter().map(f64::from).enumerate() {
                let mut nudged = numbers.clone();
                nudged[at] += 1e-7;
                assert!((slope - (plain(&nudged) - plain(&numbers)) / 1e-7).abs() < 1e-4, "{at}");
            }
        }
    }
}
