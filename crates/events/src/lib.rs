//! Event-locked averages, scores and features, and relevance models, after Barral et al. (2015).
//!
//! Each recording is cut into a [`Session`] of epochs around its [`Marker`]s, after which its
//! signals can be dropped. A [`Study`] joins the sessions, scales each participant's epochs and
//! settles what is left out. [`averages`] and [`relevance`] start from a study.

pub mod averages;
mod conductance;
mod epoch;
mod error;
mod exclusion;
pub mod features;
mod marker;
mod pooling;
pub mod pulses;
pub mod relevance;
mod session;
mod settings;
mod study;
mod treatment;
mod trial;
mod window;

pub use epoch::{Epoch, Scores};
pub use error::Error;
pub use exclusion::{Exclusion, Flag, Reason};
pub use marker::{Marker, is_named};
pub use session::{Input, Session};
pub use settings::{Baseline, ChannelChoice, Settings};
pub use study::{Sensor, Study};
pub use treatment::Treatment;
pub use trial::{Measurement, Trial};
pub use window::Window;
