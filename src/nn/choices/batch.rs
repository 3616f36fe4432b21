//! The probabilities of what was chosen under many lists of weights: a matrix product whose logits stay in
//! the first cache.

use super::Alternatives;
use crate::dense::exp;

/// A tile of so many alternatives and lists of weights takes nine registers. A larger one spills.
const ROWS: usize = 3;
const PANEL: usize = 24;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Panel([f32; PANEL]);

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "plain loops keep the sums in registers")]
fn logits(rows: &[f32], panels: &[Panel]) -> [[f32; PANEL]; ROWS] {
    let (columns, mut sums) = (panels.len(), [[0.0; PANEL]; ROWS]);
    let rows: [&[f32]; ROWS] = std::array::from_fn(|row| &rows[row * columns..][..columns]);
    for column in 0..columns {
        for row in 0..ROWS {
            for lane in 0..PANEL {
                sums[row][lane] = rows[row][column].mul_add(panels[column].0[lane], sums[row][lane]);
            }
        }
    }
    sums
}

/// By choice, then by list. `weights` has a row for each of the `columns` of an alternative, and a column for each list.
pub fn chosen_shares(choices: &[(&Alternatives, usize)], weights: &[f32], columns: usize) -> Vec<f32> {
    /// Beyond this logit the chosen one has no chance anyway, and the sum could overflow.
    const HIGHEST: f32 = 60.0;
    let count = weights.len() / columns;
    let mut panels = vec![Panel([0.0; PANEL]); count.div_ceil(PANEL) * columns];
    for (column, row) in weights.chunks_exact(count).enumerate() {
        for (at, own) in row.chunks(PANEL).enumerate() {
            panels[at * columns + column].0[..own.len()].copy_from_slice(own);
        }
    }
    let (mut shares, mut rows, mut tiles) =
        (Vec::with_capacity(choices.len() * count + PANEL), Vec::new(), Vec::new());
    simd::VectorPath::fastest().run::<false, _>(
        #[inline(always)]
        || {
            for (done, &(alternatives, chosen)) in choices.iter().enumerate() {
                let rivals = alternatives.count - 1;
                alternatives.rivals(chosen, columns, &mut rows);
                rows.resize(rivals.next_multiple_of(ROWS) * columns, 0.0);
                tiles.resize(rivals.div_ceil(ROWS), [[0.0; PANEL]; ROWS]);
                for panel in panels.chunks_exact(columns) {
                    for (tile, rows) in tiles.iter_mut().zip(rows.chunks_exact(ROWS * columns)) {
                        *tile = logits(rows, panel);
                    }
                    // A pass of its own leaves all registers to the product.
                    let (all, mut odds) = (&mut tiles.as_flattened_mut()[..rivals], [1.0; PANEL]);
                    for own in all.as_flattened_mut() {
                        *own = exp(if *own < HIGHEST { *own } else { HIGHEST });
                    }
                    for row in &*all {
                        for lane in 0..PANEL {
                            odds[lane] += row[lane];
                        }
                    }
                    for own in &mut odds {
                        *own = own.recip();
                    }
                    shares.extend_from_slice(&odds);
                }
                shares.truncate((done + 1) * count);
            }
        },
    );
    shares
}
