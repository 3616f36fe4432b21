//! Training steps to be timed.

use game::{Rules, SquareSet};
use nn::{Design, Example, Grid, Network, Optimiser, Planes, Update, squared_error};
use rand::RngExt;
use stats::Seed;
use tasks::{sandbox, tiling};

/// A board, and a number for all outputs.
struct Sample(Planes, f32);

impl Example for Sample {
    fn planes(&self) -> Planes {
        self.0
    }

    fn loss(&self, outputs: &[f32], slopes: &mut [f32]) -> f64 {
        let one = |(&output, slope): (&f32, &mut f32)| {
            let loss;
            (loss, *slope) = squared_error(output, self.1);
            loss
        };
        outputs.iter().zip(slopes).map(one).sum()
    }
}

/// An untrained network, half of whose units are active: training makes it sparser, and so faster.
pub struct Training {
    pub name: String,
    network: Network,
    batch: Vec<Sample>,
    update: Update,
    optimiser: Optimiser,
}

impl Training {
    /// With the batch size and the optimiser of each network's own training, at a rate of 0.
    pub fn all() -> Vec<Self> {
        let square = |side, k| Rules::new(side, side, k).expect("the board is valid").into();
        let adam = Update::Adam { rate: 0.0, l2: 1e-4 };
        vec![
            Self::new(
                &model::convnet::DESIGN,
                Rules::FOUR_IN_A_ROW.into(),
                64,
                Update::Nesterov { rate: 0.0 },
            ),
            Self::new(&tiling::values::DESIGN, tiling::values::GRID, 64, adam),
            Self::new(&sandbox::zero::DESIGN, square(6, 4), 128, adam),
            Self::new(&sandbox::zero::DESIGN, square(10, 5), 128, adam),
        ]
    }

    fn new(design: &Design, grid: Grid, batch: usize, update: Update) -> Self {
        let mut random = Seed::new(1).stream();
        let all = u128::MAX >> (u128::BITS as usize - grid.rows * grid.cols);
        let mut plane = || SquareSet::from_bits(random.random::<u128>() & random.random::<u128>() & all);
        Self {
            name: format!("{}, {grid}", design.kind),
            network: design.untrained(grid, Seed::new(1)),
            batch: (0..batch).map(|_| Sample([plane(), plane(), plane()], 0.5)).collect(),
            update,
            optimiser: Optimiser::default(),
        }
    }

    /// On the current thread pool. Gives the number of samples.
    pub fn step(&mut self) -> usize {
        self.optimiser.step(&mut self.network, &self.batch, self.update, Seed::new(1));
        self.batch.len()
    }
}
