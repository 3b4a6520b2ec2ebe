//! Keyboard, mouse and pressure: recording them, and turning recordings into features.

mod check;
mod features;
mod journal;
mod lines;
mod load;
mod private;
mod raw;
mod recorder;
mod saved;
mod simulate;

pub use check::{Check, Gauge};
pub use features::features;
pub use frisson_desk::{Block, Detail, Device, Feature, Sensor, Settings, simulate::Plan};
pub use journal::Notice;
pub(crate) use journal::SETTLING_S;
pub(crate) use load::problems;
pub use load::{Cutting, Loaded, Recorded, load};
pub use private::create_file;
pub(crate) use private::{create_folder, open_private};
pub use recorder::{Recorder, Recording};
pub(crate) use saved::iso;
pub use simulate::simulate;
