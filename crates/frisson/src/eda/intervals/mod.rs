//! Cutting a study's time into phases, bins or windows around events.
//!
//! [`IntervalOptions`] say what is wanted. They are read into a scheme, which is placed on each
//! participant's timeline to give a plan: rows, each made of pieces of recordings.

mod bins;
mod plan;
mod planner;
mod read;
mod request;
mod row;
mod scheme;
mod table;
mod tags;
mod timeline;
mod transform;

pub use bins::Bins;
pub(crate) use plan::Plan;
pub(crate) use row::{Row, participant};
pub use scheme::IntervalOptions;
pub(crate) use scheme::Scheme;
pub(crate) use table::{Measured, PARTICIPANT, identify, table};
pub use tags::Tagging;
pub(crate) use timeline::Span;
pub use transform::Transform;
