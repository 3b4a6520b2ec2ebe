//! A recording that has been found.

use std::path::PathBuf;

use frisson_signal::Recording;

use crate::{Error, ReadOptions, error::within, format, names};

/// A recording that has been found and not yet read.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    /// Its file, folder or zip.
    pub path: PathBuf,
    /// What it is called in tables: a manifest's text, or its path within the folder searched,
    /// with `/` between the parts.
    pub name: String,
    /// The options given, with what its manifest row says in their place.
    pub options: ReadOptions,
    /// Its manifest row's other cells, by column. Known columns have their standard names.
    pub columns: Vec<(String, String)>,
}

impl Source {
    /// Reads the recording.
    pub fn read(&self) -> Result<Recording, Error> {
        crate::read(&self.path, &self.options)
    }

    /// Every file that belongs to it.
    pub fn files(&self) -> Result<Vec<PathBuf>, Error> {
        within(&self.path, || format::of(&self.path)?.files(&self.path))
    }

    /// The files that reading it depends on.
    pub fn inputs(&self) -> Result<Vec<PathBuf>, Error> {
        within(&self.path, || format::of(&self.path)?.inputs(&self.path, &self.options))
    }

    /// Its manifest row's cell in a column, unless that is empty.
    pub fn column(&self, name: &str) -> Option<&str> {
        cell_named(&self.columns, name)
    }
}

pub(crate) fn cell_named<'a>(columns: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let (_, cell) = columns.iter().find(|(column, _)| names::alike(column, name))?;
    Some(cell.as_str()).filter(|cell| !cell.is_empty())
}
