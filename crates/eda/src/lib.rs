//! Artifacts, decomposition, responses and quality of skin conductance.
//!
//! [`analyze`] does it all. A [`Screening`] brings the signal onto the [`grid`] and gives each sample
//! a [`state`]. A [`repair`] separates sweat from contact. What can be measured is then
//! [decomposed](decompose), scored for [`responses`] and summed into [`measures`] and [`quality`]
//! periods. [`live`] does the same on a stream. Nothing here reads or writes a file.

mod analysis;
pub mod artifacts;
mod conditioning;
pub mod decompose;
mod error;
pub mod grid;
pub mod live;
pub mod measures;
pub mod movement;
pub mod paper;
pub mod prepare;
pub mod quality;
mod recipe;
pub mod repair;
mod repeats;
pub mod responses;
mod screening;
mod settings;
pub mod simulate;
pub mod state;
mod sympathetic;
pub mod temperature;
pub mod wear;

pub use analysis::{Analysis, analyze, analyze_screened};
pub use conditioning::Conditioned;
pub use error::Error;
pub use recipe::Recipe;
pub use repair::Artifacts;
pub use screening::{Screening, Window};
pub use settings::{Settings, Weights};
