//! The jobs that frisson does, each from files to tables and reports.
//!
//! The command line, the Python package and the review app are thin fronts on this library.

pub mod artifacts;
pub mod batch;
pub mod desk;
pub mod eda;
mod error;
pub mod events;
pub mod hash;
pub mod info;
pub mod live;
pub mod lookup;
mod model_file;
pub mod output;
pub mod progress;
pub mod relevance;
mod results;
pub mod review;
pub mod scores;
pub mod search;
pub mod stress;
pub mod study;

pub use error::Error;
pub use frisson_devices as devices;
pub use frisson_formats as formats;
pub use frisson_report as report;
pub use frisson_signal as signal;
pub use frisson_table as table;
pub use results::Results;

/// The version of this library.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
