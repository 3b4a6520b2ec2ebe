//! The main job: artifacts, responses and quality of skin conductance, for one recording or a study.
//!
//! A [`Method`] analyses one recording in memory. A [`Study`] runs it over many, writes each one's
//! tables and report, and keeps only a small [`Digest`] of each, from which it makes the study's.
//!
//! ```no_run
//! use frisson::{eda::{Options, Study}, formats::ReadOptions, progress::Silent};
//!
//! let study = Study::new(&["exports".into()], &ReadOptions::default(), Options::default(), "out")?;
//! for problem in study.run(&Silent)?.problems {
//!     eprintln!("{problem}");
//! }
//! # Ok::<(), frisson::Error>(())
//! ```

pub(crate) mod columns;
pub mod demo;
mod dictionary;
mod digest;
pub(crate) mod folders;
pub mod intervals;
mod method;
mod notes;
mod outputs;
mod overview;
mod page;
mod provenance;
mod study;
pub mod tables;

pub use dictionary::dictionary;
pub use digest::{Digest, Outline};
pub use frisson_eda::*;
pub use method::Method;
pub use outputs::Outputs;
pub use overview::Overview;
pub use study::{Finding, Options, Study};
