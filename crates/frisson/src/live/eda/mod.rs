//! Artifacts, quality and alerts for several participants at once.
//!
//! Each [`Input`] is read on a thread of its own. A [`Session`] takes what they send through a
//! short queue, and gives each [`Participant`] their samples, which come back as lines of JSON.

mod input;
mod line;
mod participant;
mod piece;
mod recorder;
mod session;
mod snapshot;

pub use input::{Input, Reading};
pub use participant::{Method, Participant};
pub use piece::Piece;
pub use session::{Options, Report, Session};
pub use snapshot::Snapshot;
