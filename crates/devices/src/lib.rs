//! Live input, stamped on one monotonic [`Clock`].
//!
//! A [`pressure::Link`] reads a keyboard's or a mouse's pressure sensors, and a
//! [`capture::Capture`] the desktop's key and mouse events. Each listens on a thread of its own
//! until it is dropped, and hands over what has come when it is drained. A [`markers::Sender`]
//! goes the other way, to an amplifier. [`lsl`] reads and publishes Lab Streaming Layer.

pub mod capture;
mod clock;
mod error;
mod inbox;
pub mod lsl;
pub mod markers;
pub mod pressure;
pub mod serial;

pub use clock::Clock;
pub use error::Error;
