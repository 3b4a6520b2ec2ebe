//! The crate as its callers see it.

mod complaints;
mod decompose;
mod detector;
mod faults;
mod live;
mod paper;
mod repair;
mod responses;
mod signals;
mod simulate;
mod training;
