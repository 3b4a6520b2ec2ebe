//! Artifacts, decomposition, responses and quality of skin conductance.
//!
//! [`analyze`] does it all: a [`Screening`] brings the signal onto the [`grid`] and gives each sample
//! a [`state`]; clean time alone is then [decomposed](decompose), searched for [`responses`] and
//! summed into [`measures`] and [`quality`] periods. [`live`] does the same on a
//! stream. Nothing here reads or writes a file.

mod analysis;
pub mod artifacts;
pub mod decompose;
mod error;
pub mod grid;
mod islands;
pub mod live;
pub mod measures;
pub mod movement;
pub mod paper;
pub mod prepare;
pub mod quality;
mod rebounds;
mod recipe;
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
pub use error::Error;
pub use recipe::Recipe;
pub use screening::{Screening, Window};
pub use settings::{Settings, Weights};
