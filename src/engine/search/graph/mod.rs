//! Propagators for graphs whose nodes and edges are switched on and off by literals.

mod backoff;
mod congruent;
mod cycles;
mod faces;
mod figure;
mod final_check;
mod network;
mod planar;
mod reach;
mod reversible;
mod weights;

pub use congruent::{Congruent, Image};
pub use cycles::{Closing, Cycles};
pub use faces::Faces;
pub use figure::Figure;
pub use final_check::{Claim, FinalCheck};
pub use network::{Network, StampSet};
pub use planar::PlanarConnected;
pub use reach::Reach;
pub use weights::{NodeWeights, Weights};
