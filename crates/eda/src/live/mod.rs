//! Verdicts, a rolling quality index and alerts, on a signal that is still arriving.
//!
//! ```
//! use frisson_eda::{Settings, artifacts::Model, grid, live::{Analyzer, Sensors, Update}};
//! use frisson_signal::Unit;
//!
//! let sensors = Sensors::conductance(grid::RATE, Unit::Microsiemens);
//! let mut analyzer = Analyzer::new(&sensors, &Settings::default(), Model::built_in(), 30.0)?;
//! let mut updates = Vec::new();
//! analyzer.push(&[2.0; 52], &mut updates)?;
//! assert!(matches!(&updates[..], [Update::Window(window)] if window.span_s == (0.0..5.0)));
//! # Ok::<(), frisson_eda::Error>(())
//! ```

mod alert;
mod analyzer;
mod companions;
mod history;
mod tail;

pub use alert::Alert;
pub use analyzer::{Analyzer, Recent, Sensors, Update};
