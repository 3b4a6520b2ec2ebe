//! Decisions as the signal arrives.

pub mod eda;
mod printer;
mod speed;
pub mod stress;
pub(crate) mod timeline;

pub use printer::{Delivery, Printer};
pub use speed::Speed;
