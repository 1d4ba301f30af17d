//! Propagators for graphs whose nodes and edges are switched on and off by literals.

mod cycles;
mod faces;
mod network;
mod planar;
mod reach;
mod referee;
mod reversible;
mod weights;

pub use cycles::{Closing, Cycles};
pub use faces::Faces;
pub use network::{Marks, Network};
pub use planar::PlanarConnected;
pub use reach::Reach;
pub use referee::{Claim, Referee};
pub use weights::{Scale, Weights};
