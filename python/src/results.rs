//! What a job gives, on its way to `frisson._results.Results`.

use std::{path::PathBuf, sync::Arc};

use frisson::{
    Error, VERSION,
    progress::Progress,
    report::Report,
    table::{Column, Table},
};
use pyo3::{prelude::*, types::PyDict};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{convert, work};

/// It is built from, and pickled as, the MessagePack of what `save` writes.
#[pyclass(frozen, module = "frisson._native")]
pub struct Results(Arc<frisson::Results>);

#[derive(Serialize, Deserialize)]
struct Pickled {
    tables: Vec<(String, Vec<Column>)>,
    report: Option<Report>,
    provenance: Option<Value>,
    is_private: bool,
}

impl From<frisson::Results> for Results {
    fn from(results: frisson::Results) -> Self {
        Self(results.into())
    }
}

impl Results {
    /// Runs a job, calling `show(done, total)` as it goes.
    pub fn of(
        show: &Bound<'_, PyAny>,
        job: impl FnOnce(&dyn Progress) -> Result<frisson::Results, Error> + Send + 'static,
    ) -> PyResult<Self> {
        work::run_watched(show.py(), Some(show), job).map(Self::from)
    }
}

#[pymethods]
impl Results {
    #[new]
    fn unpickle(version: &str, bytes: &[u8]) -> PyResult<Self> {
        let Pickled { tables, report, provenance, is_private } = convert::unpickle(version, bytes)?;
        let table = |(name, columns): (String, Vec<Column>)| {
            columns.into_iter().fold(Table::new(name.leak(), ""), |table, column| {
                table.column(column.name, column.description, column.values)
            })
        };
        let tables = tables.into_iter().map(table).collect();
        Ok(frisson::Results { tables, report, provenance, is_private, ..Default::default() }.into())
    }

    fn __getnewargs__(&self) -> (&'static str, Vec<u8>) {
        let frisson::Results { tables, report, provenance, is_private, .. } = (*self.0).clone();
        let tables = tables.into_iter().map(|it| (it.name.into(), it.into_columns())).collect();
        (VERSION, convert::pickle(&Pickled { tables, report, provenance, is_private }))
    }

    fn tables<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        convert::frames(py, self.0.tables.iter().cloned())
    }

    /// The findings, the notes and the problems.
    fn messages(&self) -> (Vec<String>, Vec<String>, Vec<String>) {
        (self.0.findings.clone(), self.0.notes.clone(), self.0.problems.clone())
    }

    fn html(&self) -> &str {
        self.0.report.as_ref().map_or("", |report| &report.html)
    }

    fn save(&self, py: Python<'_>, out: PathBuf, format: &str) -> PyResult<PathBuf> {
        let (results, format) = (Arc::clone(&self.0), convert::named(format)?);
        work::run(py, move || results.write(&out, format))
    }
}
