//! `frisson._native`: the library's jobs, callable from Python.
//!
//! The typed, documented API is the Python code beside this crate, which only reshapes arguments.
//! Settings cross as JSON, tables come back as data frames, and all work runs through
//! [`work::run`], off the interpreter's thread.

mod artifacts;
mod convert;
mod desk;
mod eda;
mod errors;
mod events;
mod experiment;
mod live;
mod recording;
mod results;
mod search;
mod study;
mod work;

use std::{collections::HashMap, ffi::OsString};

use frisson::artifacts::Classifier;
use pyo3::prelude::*;

/// As in the command: page faults would otherwise be up to half of a large read.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the command line, and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| frisson_cli::run(arguments))
}

/// What `classifier="all"` stands for in each module.
fn all_classifiers() -> HashMap<&'static str, Vec<&'static str>> {
    let names = |all: &[Classifier]| all.iter().map(Into::into).collect();
    HashMap::from([
        ("artifacts", names(&frisson::artifacts::CLASSIFIERS)),
        ("relevance", names(&frisson::relevance::Settings::all_classifiers())),
        ("stress", names(&frisson::stress::Settings::CLASSIFIERS)),
    ])
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", frisson::VERSION)?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(work::set_threads, module)?)?;
    module.add_function(wrap_pyfunction!(work::last_job_s, module)?)?;
    module.add("ALL_CLASSIFIERS", all_classifiers())?;
    module.add_class::<results::Results>()?;
    artifacts::register(module)?;
    recording::register(module)?;
    eda::register(module)?;
    events::register(module)?;
    live::register(module)?;
    search::register(module)?;
    experiment::register(module)?;
    study::register(module)?;
    desk::register(module)?;
    Ok(())
}
