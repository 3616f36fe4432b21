//! Random bits and normal draws, sixteen lanes at a time.

use stats::Seed;

pub const WIDTH: usize = 16;
/// No draw lies further out: the smallest uniform is 2^-22.
pub const LARGEST_NORMAL: f64 = 5.6;

/// Sixteen xoshiro128++ generators (Blackman and Vigna, 2021) side by side.
#[derive(Clone)]
pub struct WideStream([[u32; WIDTH]; 4]);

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
    pub fn bits(&mut self) -> [u32; WIDTH] {
        let [a, b, c, d] = &mut self.0;
        let mut bits = [0; WIDTH];
        for lane in 0..WIDTH {
            bits[lane] = a[lane].wrapping_add(d[lane]).rotate_left(7).wrapping_add(a[lane]);
            let shifted = b[lane] << 9;
            c[lane] ^= a[lane];
            d[lane] ^= b[lane];
            b[lane] ^= c[lane];
            a[lane] ^= d[lane];
            c[lane] ^= shifted;
            d[lane] = d[lane].rotate_left(11);
        }
        bits
    }

    /// Thirty-two draws of 16 bits.
    #[inline(always)]
    pub fn halves(&mut self) -> [i32; 2 * WIDTH] {
        let bits = self.bits();
        let mut halves = [0; 2 * WIDTH];
        for lane in 0..WIDTH {
            (halves[lane], halves[WIDTH + lane]) = ((bits[lane] & 0xffff) as i32, (bits[lane] >> 16) as i32);
        }
        halves
    }
}

/// A draw of 16 bits lies below this with the given probability.
#[inline(always)]
pub fn cutoff(probability: f64) -> i32 {
    (probability * 65_536.0 + 0.5) as i32
}

/// Constant term first.
#[inline(always)]
fn polynomial<const TERMS: usize>(coefficients: [f32; TERMS], x: f32) -> f32 {
    let mut sum = coefficients[TERMS - 1];
    for term in (0..TERMS - 1).rev() {
        sum = sum * x + coefficients[term];
    }
    sum
}

/// Two independent standard normal draws by the Box-Muller transform: 21 bits give the radius and
/// 11 the angle. Minimax polynomials, good to 1e-5, stand in for the library's functions, which
/// neither vectorise nor round alike everywhere.
#[inline(always)]
pub fn normal_pair(bits: u32) -> [f32; 2] {
    const UNIFORM_BITS: i32 = 22;
    const MANTISSA_BITS: i32 = 23;
    const MINUS_TWO_LOG: [f32; 6] = [-2.000011, 0.99982804, -0.66496485, 0.5071838, -0.44338256, 0.2932541];
    const SINE: [f32; 4] = [1.570791, -0.64589286, 0.07943431, -0.004333076];
    const COSINE: [f32; 4] = [0.99999326, -1.2334845, 0.2525801, -0.019095615];

    // Split the uniform into a power of two and a factor near 1.
    let uniform = (((bits >> 10) | 1) as i32 as f32).to_bits() as i32;
    let exponent = uniform.wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let excess = f32::from_bits(uniform.wrapping_sub(exponent << MANTISSA_BITS) as u32) - 1.0;
    let halvings = UNIFORM_BITS.wrapping_sub(exponent) as f32;
    let radius =
        (halvings * (2.0 * std::f32::consts::LN_2) + excess * polynomial(MINUS_TWO_LOG, excess)).sqrt();

    // Quarter turns, from -1 to 1; the lowest bit picks the half of the circle.
    let turn = (((bits << 21) as i32 >> 21) | 1) as f32 * (1.0 / 1024.0);
    let square = turn * turn;
    let cosine = f32::from_bits(polynomial(COSINE, square).to_bits() ^ (bits << 31));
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

    /// Draws with a standard deviation of `ticks` ticks, for at most this many expansions.
    #[inline(always)]
    pub fn refill(&mut self, stream: &mut WideStream, ticks: f32, used_lanes: usize, expansions: usize) {
        // Adding this leaves a small number's nearest integer in the low bits of the mantissa.
        const ROUNDER: f32 = (3 << 22) as f32;
        let to_fixed = |draw: f32| {
            ((draw * ticks + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32)
                << super::fixed_point::TAG_BITS
        };
        self.next = 0;
        self.filled = (used_lanes * expansions.min(Self::EXPANSIONS_A_REFILL)).next_multiple_of(2 * WIDTH);
        for block in self.draws[..self.filled].chunks_exact_mut(2 * WIDTH) {
            let bits = stream.bits();
            for lane in 0..WIDTH {
                let [first, second] = normal_pair(bits[lane]);
                block[lane] = to_fixed(first);
                block[WIDTH + lane] = to_fixed(second);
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

    fn draws(blocks: usize) -> Vec<[f32; 2]> {
        let mut stream = WideStream::new(Seed::new(1));
        (0..blocks).flat_map(|_| stream.bits().map(normal_pair)).collect()
    }

    #[test]
    fn the_polynomials_follow_the_exact_transform() {
        let mut stream = WideStream::new(Seed::new(2));
        for bits in (0..10_000).flat_map(|_| stream.bits()).chain([0, u32::MAX]) {
            let radius = (-2.0 * (f64::from(bits >> 10 | 1) / f64::from(1 << 22)).ln()).sqrt();
            let angle = f64::from((bits << 21) as i32 >> 21 | 1) / 1024.0 * std::f64::consts::FRAC_PI_2;
            let [sine, cosine] = normal_pair(bits).map(f64::from);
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
        let pairs = draws(400_000);
        let mut counts = [[0.0; 10]; 10];
        for pair in &pairs {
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
