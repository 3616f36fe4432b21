//! Random bits and normal draws, sixteen lanes at a time.
//!
//! Saved runs are resumed by playing their simulated games again, so a seed must keep its draws.

use super::Request;
use super::fixed_point::TAG_BITS;
use seed::Seed;
use simd::vectors::{f32x16, i32x16, prelude::*, u32x16};
use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

pub const WIDTH: usize = 16;
/// No draw lies further out: the smallest uniform is 2^-22.
pub const LARGEST_NORMAL: f64 = 5.6;

/// Sixteen xoshiro128++ generators (Blackman and Vigna, 2021) side by side.
#[derive(Clone)]
pub struct WideStream([[u32; WIDTH]; 4]);

#[inline(always)]
fn rotated<S: Simd>(bits: u32x16<S>, by: u32) -> u32x16<S> {
    bits << by | bits >> (32 - by)
}

impl WideStream {
    #[inline(always)]
    pub fn new(seed: Seed) -> Self {
        let mut state = [[0; WIDTH]; 4];
        for (index, pair) in state.as_flattened_mut().chunks_exact_mut(2).enumerate() {
            let bits = seed.nth(index as u64).bits();
            pair.copy_from_slice(&[bits as u32, (bits >> 32) as u32]);
        }
        Self(state)
    }

    #[inline(always)]
    pub fn bits<S: Simd>(&mut self, simd: S) -> u32x16<S> {
        let load = |word: usize| u32x16::load_array(simd, self.0[word]);
        let (a, b, c, d) = (load(0), load(1), load(2), load(3));
        let (c, d, bits) = (c ^ a, d ^ b, rotated(a + d, 7) + a);
        self.0 = [(a ^ d).to_array(), (b ^ c).to_array(), (c ^ b << 9).to_array(), rotated(d, 11).to_array()];
        bits
    }

    /// Twice sixteen draws of 16 bits.
    #[inline(always)]
    pub fn halves<S: Simd>(&mut self, simd: S) -> [i32x16<S>; 2] {
        let bits = self.bits(simd);
        [(bits & 0xffff).cast_signed(), (bits >> 16).cast_signed()]
    }
}

/// A draw of 16 bits lies below this with the given probability.
#[inline(always)]
pub fn cutoff(probability: f64) -> i32 {
    (probability * 65_536.0 + 0.5) as i32
}

// The Box-Muller transform makes two independent standard normal draws of 32 bits: 21 give the radius
// and 11 the angle. Minimax polynomials, good to 1e-5, stand in for the library's functions, which
// neither vectorise nor round alike everywhere.

/// Constant term first.
#[inline(always)]
fn polynomial<S: Simd, const TERMS: usize>(coefficients: [f32; TERMS], x: f32x16<S>) -> f32x16<S> {
    let mut sum = x * coefficients[TERMS - 1] + coefficients[TERMS - 2];
    for term in (0..TERMS - 2).rev() {
        sum = sum * x + coefficients[term];
    }
    sum
}

#[inline(always)]
fn squared_radius<S: Simd>(bits: u32x16<S>) -> f32x16<S> {
    const UNIFORM_BITS: f32 = 22.0;
    const MANTISSA_BITS: u32 = 23;
    const MINUS_TWO_LOG: [f32; 6] = [-2.000011, 0.99982804, -0.66496485, 0.5071838, -0.44338256, 0.2932541];

    // Split the uniform into a power of two and a factor near 1.
    let uniform: i32x16<S> = (bits >> 10 | 1).cast_signed().to_float::<f32x16<S>>().bitcast();
    let exponent = (uniform - FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let excess = (uniform - (exponent << MANTISSA_BITS)).bitcast::<f32x16<S>>() - 1.0;
    let doublings = exponent.to_float::<f32x16<S>>() - UNIFORM_BITS;
    excess * polynomial(MINUS_TWO_LOG, excess) - doublings * (2.0 * LN_2)
}

/// The two draws at this radius.
#[inline(always)]
fn normal_pair<S: Simd>(bits: u32x16<S>, radius: f32x16<S>) -> [f32x16<S>; 2] {
    const SINE: [f32; 4] = [1.570791, -0.64589286, 0.07943431, -0.004333076];
    const COSINE: [f32; 4] = [0.99999326, -1.2334845, 0.2525801, -0.019095615];

    // Quarter turns, from -1 to 1; the lowest bit picks the half of the circle.
    let turn = ((bits | 1) << 21).cast_signed().to_float::<f32x16<S>>() * (1.0 / 2_147_483_648.0);
    let square = turn * turn;
    let cosine: f32x16<S> = (polynomial(COSINE, square).bitcast::<u32x16<S>>() ^ bits << 31).bitcast();
    [radius * turn * polynomial(SINE, square), radius * cosine]
}

/// Normal draws in fixed point, made in bulk.
pub struct Noise {
    draws: Vec<i32>,
    next: usize,
    filled: usize,
}

impl Noise {
    /// Enough to spread the cost of a refill, and few enough to waste little.
    const EXPANSIONS_A_REFILL: usize = 16;

    pub fn new(lanes: usize) -> Self {
        Self { draws: vec![0; (Self::EXPANSIONS_A_REFILL + 1) * lanes + 2 * WIDTH], next: 0, filled: 0 }
    }

    #[inline(always)]
    pub fn is_spent(&self, used_lanes: usize) -> bool {
        self.next + used_lanes > self.filled
    }

    pub fn discard(&mut self) {
        self.filled = 0;
    }

    /// Draws for at most this many expansions.
    #[inline(never)]
    pub fn refill<S: Simd>(
        &mut self,
        simd: S,
        request: &Request,
        stream: &mut WideStream,
        expansions: usize,
    ) {
        // Inlined, its constants and its stream would crowd the search's registers.
        simd.vectorize(
            #[inline(always)]
            || self.draw(simd, request, stream, expansions),
        );
    }

    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, request: &Request, stream: &mut WideStream, expansions: usize) {
        let ticks = (request.planner.noise * request.fixed.ticks) as f32;
        let used_lanes = request.site.squares.len();
        // Adding this leaves a small number's nearest integer in the low bits of the mantissa.
        const ROUNDER: f32 = (3 << 22) as f32;
        self.next = 0;
        self.filled = (used_lanes * expansions.min(Self::EXPANSIONS_A_REFILL)).next_multiple_of(2 * WIDTH);
        let pairs = self.draws[..self.filled].as_chunks_mut::<WIDTH>().0.as_chunks_mut::<2>().0;
        // In three short passes the processor overlaps more blocks than in one long one.
        let mut ahead = stream.clone();
        for [bits, _] in pairs.iter_mut() {
            ahead.bits(simd).cast_signed().store_array(bits);
        }
        *stream = ahead;
        for [bits, radius] in pairs.iter_mut() {
            squared_radius(i32x16::load_array(simd, *bits).cast_unsigned())
                .bitcast::<i32x16<S>>()
                .store_array(radius);
        }
        for [first, second] in pairs {
            let radius = i32x16::load_array(simd, *second).bitcast::<f32x16<S>>().sqrt();
            let [sine, cosine] = normal_pair(i32x16::load_array(simd, *first).cast_unsigned(), radius);
            for (draws, normal) in [(first, sine), (second, cosine)] {
                let rounded = (normal * ticks + ROUNDER).bitcast::<i32x16<S>>() - ROUNDER.to_bits() as i32;
                (rounded << TAG_BITS).store_array(draws);
            }
        }
    }

    /// Only the first `used_lanes` are fresh.
    #[inline(always)]
    pub fn take<const LANES: usize>(&mut self, used_lanes: usize) -> &[i32; LANES] {
        let start = self.next;
        self.next += used_lanes;
        self.draws[start..].first_chunk().expect("the buffer has a row to spare")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

    /// Each with the bits that it came from.
    fn draws(seed: u64, blocks: usize, more: [u32; WIDTH]) -> Vec<(u32, [f32; 2])> {
        let (mut stream, mut draws) = (WideStream::new(Seed::new(seed)), Vec::new());
        simd::on_path!(simd::VectorPath::fastest(), false, |simd| {
            for block in 0..=blocks {
                let bits = if block < blocks { stream.bits(simd) } else { u32x16::load_array(simd, more) };
                let [sine, cosine] = normal_pair(bits, squared_radius(bits).sqrt());
                draws.extend((0..WIDTH).map(|lane| (bits[lane], [sine[lane], cosine[lane]])));
            }
        });
        draws
    }

    #[test]
    fn the_polynomials_follow_the_exact_transform() {
        for (bits, pair) in draws(2, 10_000, std::array::from_fn(|lane| [0, u32::MAX][lane % 2])) {
            let radius = (-2.0 * (f64::from(bits >> 10 | 1) / f64::from(1 << 22)).ln()).sqrt();
            let angle = f64::from((bits << 21) as i32 >> 21 | 1) / 1024.0 * std::f64::consts::FRAC_PI_2;
            let [sine, cosine] = pair.map(f64::from);
            assert!((sine - radius * angle.sin()).abs() < 6e-5);
            assert!((cosine.abs() - radius * angle.cos()).abs() < 6e-5);
            assert!(radius < LARGEST_NORMAL);
        }
    }

    #[test]
    fn pairs_are_independent_normals_into_the_tails() {
        let edges = [-3.0, -2.0, -1.0, -0.4, 0.0, 0.4, 1.0, 2.0, 3.0];
        let normal = Normal::standard();
        let below: Vec<f64> =
            [0.0].into_iter().chain(edges.map(|edge| normal.cdf(edge))).chain([1.0]).collect();
        let pairs = &draws(1, 400_000, [0; WIDTH])[..400_000 * WIDTH];
        let mut counts = [[0.0; 10]; 10];
        for (_, pair) in pairs {
            let [first, second] = pair.map(|draw| edges.partition_point(|&edge| edge < f64::from(draw)));
            counts[first][second] += 1.0;
        }
        let mut statistic = 0.0;
        for (first, row) in counts.iter().enumerate() {
            for (second, count) in row.iter().enumerate() {
                let expected = pairs.len() as f64
                    * (below[first + 1] - below[first])
                    * (below[second + 1] - below[second]);
                statistic += (count - expected).powi(2) / expected;
            }
        }
        assert!(ChiSquared::new(99.0).unwrap().sf(statistic) > 0.001, "chi-square {statistic}");
    }
}
