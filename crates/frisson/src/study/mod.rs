//! The two published experiments, apart from the browser that shows them and the store that
//! keeps them.
//!
//! A [`Participant`] has a [`Protocol`] and a seed, which fix their [`Step`]s. All that they do is
//! appended to a list of [`Entry`]s, from which come both their next [`Screen`] and the [`Export`].

mod entry;
mod export;
mod feedback;
mod materials;
mod participant;
mod protocol;
mod screen;
mod selection;
mod trials;

pub use entry::{Content, Entry};
pub use export::Export;
pub use feedback::{Amplifier, Feedback};
pub use materials::Materials;
pub use participant::{Block, Participant, Step, Task};
pub use protocol::{Kind, Protocol};
pub use screen::Screen;
pub use selection::Offer;
