//! The files that a header names.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use super::column::Column;
use crate::{Error, limits, paths, table::number::Notation, text};

/// The files beside a header.
pub(super) struct Neighbours(Vec<PathBuf>);

impl Neighbours {
    pub(super) fn of(header: &Path) -> Result<Self, Error> {
        paths::files_in(paths::folder_of(header)).map(Self)
    }

    /// The file with a name, in any letter case. Folders in the name are those of the computer that
    /// recorded it, so a header never leads outside its own folder.
    pub(super) fn named(&self, name: &str) -> Option<PathBuf> {
        let name = name.rsplit(['/', '\\']).next()?;
        let lower = name.to_lowercase();
        let exact = self.0.iter().find(|file| file.file_name().is_some_and(|own| own == name));
        exact.or_else(|| self.0.iter().find(|file| paths::file_name(file) == lower)).cloned()
    }
}

/// Visits the lines of a file of text that are not blank, after the first `skipped`.
pub(super) fn each_line(
    path: &Path,
    skipped: usize,
    mut visit: impl FnMut(&str) -> Result<(), Error>,
) -> Result<(), Error> {
    text::each_line(File::open(path)?, |number, line| {
        limits::check(number, limits::SAMPLES, "rows")?;
        if number > skipped { visit(line) } else { Ok(()) }
    })
}

/// Reads a number with either decimal mark. These formats never group digits.
pub(super) fn number(cell: &str) -> Result<f64, Error> {
    fast_float2::parse(cell).or_else(|_| Notation::Both.parse(cell.trim()))
}

/// Appends a row of text, which has a cell for each column.
pub(super) fn push_row<'a>(
    mut cells: impl Iterator<Item = &'a str>,
    columns: &mut [Column],
) -> Result<(), Error> {
    let count = columns.len();
    let mismatch = || Error::damaged(format_args!("the row should have {count} values"));
    for column in columns {
        let cell = cells.next().ok_or_else(mismatch)?;
        if column.is_wanted() {
            column.extend([number(cell).map_err(|error| error.in_column(&column.name))?]);
        }
    }
    if cells.all(str::is_empty) { Ok(()) } else { Err(mismatch()) }
}
