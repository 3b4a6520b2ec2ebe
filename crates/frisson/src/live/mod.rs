//! Decisions as the signal arrives.

mod printer;
mod speed;

pub use printer::{Delivery, Printer};
pub use speed::Speed;
