//! The export of an experiment.

use std::path::PathBuf;

use frisson_app::{Error, studies};
use pyo3::{prelude::*, types::PyDict};

use crate::{convert, errors, work};

#[pyfunction]
fn export_study(
    py: Python<'_>,
    store: PathBuf,
    out: PathBuf,
) -> PyResult<(Bound<'_, PyDict>, Vec<String>)> {
    match work::run(py, move || Ok(studies::export(&store, &out)))? {
        Ok((exported, _)) => Ok((convert::frames(py, exported.tables)?, exported.notes)),
        Err(Error::Job(error)) => Err(errors::raise(error)),
        Err(error) => Err(errors::exception("ReadError", error)),
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(export_study, module)?)
}
