//! The lab's rows of 58 numbers, from and to its rows of 10.

use crate::error::{Fault, refuse};
use crate::text::rounded;

pub const LONG_FORM_LEN: usize = 58;
/// Where each block of 17 starts: four pattern types in four directions, then the triangle.
const MOVER_WEIGHTS: usize = 7;
const OTHER_WEIGHTS: usize = 24;
const DROP_RATES: usize = 41;
const TRIANGLE: usize = 16;
/// The lab's stable stop when it is not meant to act.
const STABLE_STOP_OFF: f64 = 10_000.0;
/// The lab's files keep five significant digits, and the scale is a ratio of two such numbers.
const ROUNDING: f64 = 5e-4;
/// So that a product or ratio of short decimals is short again.
pub const DIGITS: usize = 12;

/// The 10-number form of 58 numbers. Exploration is passed over: only Monte Carlo tree search uses it.
pub fn shorten(long: &[f64]) -> Result<[f64; 10], Fault> {
    let close = |a: f64, b: f64| (a - b).abs() <= ROUNDING * a.abs().max(b.abs());
    let [mover, other, drops] =
        [MOVER_WEIGHTS, OTHER_WEIGHTS, DROP_RATES].map(|at| &long[at..=at + TRIANGLE]);
    if long[0] < STABLE_STOP_OFF {
        refuse!("its stable stop (number 1) is {}, not {STABLE_STOP_OFF} for none", long[0]);
    }
    if long[4] != 1.0 {
        refuse!("its opponent scale (number 5) is {}, not 1", long[4]);
    }
    if mover[TRIANGLE] != 0.0 || other[TRIANGLE] != 0.0 {
        refuse!("it gives the triangle a weight (numbers 24 and 41)");
    }
    if (0..TRIANGLE).any(|at| mover[at] != mover[at % 4]) {
        refuse!("its weights (numbers 8 to 23) differ between directions");
    }
    if drops[..TRIANGLE].iter().any(|&rate| rate != drops[0]) {
        refuse!("its drop rates (numbers 42 to 57) differ between patterns");
    }
    let largest = (0..4).fold(0, |best, at| if mover[at].abs() > mover[best].abs() { at } else { best });
    let ratio = if mover[largest] == 0.0 { 1.0 } else { other[largest] / mover[largest] };
    let scale = rounded(ratio, DIGITS);
    if !ratio.is_finite() || (0..TRIANGLE).any(|at| !close(other[at], scale * mover[at])) {
        refuse!("the other player's weights (numbers 25 to 40) are not one multiple of the mover's");
    }
    Ok([long[1], long[2], drops[0], long[3], scale, long[6], mover[0], mover[1], mover[2], mover[3]])
}

/// The 58-number form of ten numbers.
pub fn lengthen(short: &[f64]) -> Vec<f64> {
    const EXPLORATION: f64 = 1.0;
    const OPPONENT_SCALE: f64 = 1.0;
    let (prune_threshold, stop_prob, drop_rate, lapse_rate) = (short[0], short[1], short[2], short[3]);
    let (passive_scale, w_center, weights) = (short[4], short[5], &short[6..]);
    let mut long =
        vec![STABLE_STOP_OFF, prune_threshold, stop_prob, lapse_rate, OPPONENT_SCALE, EXPLORATION, w_center];
    for block in [weights.to_vec(), weights.iter().map(|w| rounded(w * passive_scale, DIGITS)).collect()] {
        long.extend(block.iter().cycle().take(TRIANGLE).chain(&[0.0]));
    }
    long.resize(LONG_FORM_LEN, drop_rate);
    long
}
