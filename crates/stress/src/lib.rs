//! Stress models from desk features, after Silva, Wang and Gutierrez-Osuna.
//!
//! Labelled [`Sample`]s make a [`Study`]. [`Study::evaluate`] scores the method on people it has
//! not seen, and [`Study::train`] also gives a [`Model`] for new blocks.
//!
//! Each keyboard group is projected onto one axis, and a classifier works on a subset of the axes
//! (`design`, `split`). Every subset is tried (`search`), which overstates what the best of them
//! can do. So the choice is made inside each fold (`selection`), and the whole procedure is
//! repeated on shuffled labels (`evaluate`).

mod design;
mod error;
mod evaluate;
mod model;
mod search;
mod selection;
mod settings;
mod shuffles;
mod split;
mod study;
mod vectors;

pub use error::Error;
pub use evaluate::{Choice, Trial};
pub use model::{HeldOut, Model};
pub use selection::{Selection, Watcher};
pub use settings::{Devices, Normalise, Recipe, Settings, Signals};
pub use study::{Condition, Sample, Study};
pub use vectors::{Baseline, Unfit};

/// A block is called stressed when its probability is above this.
pub const THRESHOLD: f64 = 0.5;
/// A result with a larger p-value is reported as no better than chance.
pub const SIGNIFICANCE: f64 = 0.05;
