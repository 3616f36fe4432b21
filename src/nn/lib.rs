//! The few layers and optimisers that the networks need.
//!
//! Every sum has a fixed order and every product is fused, so neither the threads nor the CPU's vector
//! instructions can change a result.

pub mod choices;
pub mod dense;
mod kernel;
mod layer;
mod loss;
pub mod muon;
mod network;
mod optimiser;
mod tower;
mod wiring;

#[cfg(test)]
mod tests;

pub use layer::Layers;
pub use loss::{Example, Planes, cross_entropy, softmax, squared_error};
pub use network::{Design, Grid, Network};
pub use optimiser::{Optimiser, Update};
pub use tower::{Tower, Trace};
