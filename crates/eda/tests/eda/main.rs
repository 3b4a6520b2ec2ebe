//! The crate as its callers see it.

mod complaints;
mod decompose;
mod detector;
mod live;
mod paper;
mod responses;
mod signals;
mod simulate;
mod training;
