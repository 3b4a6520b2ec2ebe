//! What a job hands to its front.

use std::path::{Path, PathBuf};

use frisson_report::Report;
use frisson_table::{Format, Table};
use serde_json::{Value, json};

use crate::{Error, VERSION, desk, hash, output::Folder};

const REPORT: &str = "report.html";
const PROVENANCE: &str = "provenance.json";

/// Tables, a page about them, and what there is to say.
#[derive(Debug, Clone, Default)]
pub struct Results {
    /// The tables, the main one first.
    pub tables: Vec<Table>,
    /// The page and its figures.
    pub report: Option<Report>,
    /// The version, the settings and the digests of the inputs.
    pub provenance: Option<Value>,
    /// The main findings, for a terminal.
    pub findings: Vec<String>,
    /// What was left out or odd, a sentence each.
    pub notes: Vec<String>,
    /// Why each recording that could not be used was skipped.
    pub problems: Vec<String>,
    /// Whether only their owner may read the files.
    pub is_private: bool,
}

impl Results {
    /// Writes everything into a folder, and returns the path of the report, or else of the main
    /// table. With no report, `out` may name a `.csv` or `.parquet` file for that table alone.
    pub fn write(&self, out: &Path, format: Format) -> Result<PathBuf, Error> {
        let own_format = out.extension().and_then(|extension| extension.to_str()?.parse().ok());
        match (&self.report, self.tables.first(), own_format) {
            (None, Some(table), Some(format)) => self.write_alone(table, out, format),
            _ => self.write_all(out, format),
        }
    }

    fn write_alone(&self, table: &Table, path: &Path, format: Format) -> Result<PathBuf, Error> {
        let (folder, name) = Folder::around(path)?;
        let folder = if self.is_private { folder.private() } else { folder };
        folder.write_with(&name, |file| table.write(format, file))?;
        Ok(path.into())
    }

    fn write_all(&self, out: &Path, format: Format) -> Result<PathBuf, Error> {
        let folder = if self.is_private { desk::open_private(out)? } else { Folder::open(out)? };
        let provenance = self.provenance.as_ref().map(|provenance| format!("{provenance:#}\n"));
        let mut texts = Vec::from_iter(provenance.iter().map(|text| (PROVENANCE, text)));
        if let Some(Report { html, figures }) = &self.report {
            texts.extend(figures.iter().map(|(name, svg)| (name.as_str(), svg)));
            texts.push((REPORT, html));
        }
        let tables = Vec::from_iter(self.tables.iter().map(|it| format!("{}.{format}", it.name)));
        // Nothing is written unless everything can be, so that a folder never mixes two runs.
        tables.iter().try_for_each(|name| folder.claim(name))?;
        texts.iter().try_for_each(|(name, _)| folder.claim(name))?;
        for table in &self.tables {
            folder.write_table(table, format)?;
        }
        texts.iter().try_for_each(|(name, text)| folder.write(name, text))?;
        let main = self.report.as_ref().map(|_| REPORT).or(tables.first().map(String::as_str));
        Ok(folder.path().join(main.unwrap_or_default()))
    }
}

/// The contents of a `provenance.json`. `inputs` come from [`digests`].
pub(crate) fn provenance(settings: Value, inputs: &[Value]) -> Value {
    json!({"version": VERSION, "settings": settings, "inputs": inputs})
}

/// The path and digest of each file.
pub(crate) fn digests(paths: impl IntoIterator<Item = PathBuf>) -> Result<Vec<Value>, Error> {
    let entry = |path: PathBuf| {
        let sha256 = hash::of_file(&path).map_err(Error::io(&path))?;
        Ok(json!({"path": path.to_string_lossy(), "sha256": sha256}))
    };
    paths.into_iter().map(entry).collect()
}
