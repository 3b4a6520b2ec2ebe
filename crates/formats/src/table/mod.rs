//! The one reader of tables, as people save them.
//!
//! Text is streamed as [`Rows`], and a workbook's sheet is turned into such text. On top of that,
//! [`Layout`] and [`signals`] make a recording of a long table of numbers, and [`sheet`] gives the
//! cells of a short one by name.

mod cells;
pub(crate) mod columns;
mod decimals;
pub(crate) mod dialect;
mod fast;
pub(crate) mod header;
pub(crate) mod layout;
mod markers;
pub(crate) mod moment;
pub(crate) mod number;
pub(crate) mod parquet_file;
pub(crate) mod row;
pub(crate) mod rows;
pub(crate) mod sheet;
pub(crate) mod signals;
mod stamps;
pub(crate) mod time_column;
mod word;
mod workbook;

use std::{io::Cursor, path::Path};

use self::{layout::Layout, number::Notation, parquet_file::ParquetFile, row::Row, rows::Rows};
use crate::{DecimalMark, Error, ReadOptions, archive, names, text};

/// Extensions that only tables have.
pub(crate) const EXTENSIONS: &[&str] = &["csv", "tsv", "xlsx", "xlsm", "parquet"];

/// A table that has been opened, with its body still to be read.
pub(crate) enum Table {
    Text { rows: Box<Rows<'static>>, head: Vec<Row> },
    Parquet(ParquetFile),
}

impl Table {
    /// Opens a table. Of a workbook's sheets it takes the one whose first rows `suit`.
    pub(crate) fn open(
        path: &Path,
        options: &ReadOptions,
        suit: impl Fn(&[Row]) -> bool,
    ) -> Result<Self, Error> {
        let (rows, head) = match &text::head(std::fs::File::open(path)?, 4)?[..] {
            parquet_file::MAGIC => return ParquetFile::open(path).map(Self::Parquet),
            archive::MAGIC => {
                let text = Cursor::new(workbook::sheet_as_text(path, suit)?);
                let (mut rows, head) = Rows::new(text, options)?;
                // Its true numbers are written with points, whatever mark those typed as text have.
                if rows.notation == Notation::Only(DecimalMark::Comma) {
                    rows.notation = Notation::Both;
                }
                (rows, head)
            }
            _ => Rows::new(text::open(path)?, options)?,
        };
        if head.is_empty() {
            return Err(Error::empty());
        }
        Ok(Self::Text { rows: Box::new(rows), head })
    }

    /// Opens a table of signals.
    pub(crate) fn of_signals(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        Self::open(path, options, |head| {
            Layout::find(head, options).is_ok_and(|layout| layout.has_eda(options))
        })
    }

    /// The first rows that are not empty. Parquet has no rows above its data.
    pub(crate) fn head(&self) -> &[Row] {
        match self {
            Self::Text { head, .. } => head,
            Self::Parquet(_) => &[],
        }
    }

    /// The first cells under a heading, or `None` if there is no such column.
    pub(crate) fn first_cells(&self, heading: &str) -> Option<Vec<String>> {
        match self {
            Self::Text { head, .. } => {
                let header = sheet::header_of(head, &[heading])?;
                let column = header.cells().position(|name| names::alike(name, heading))?;
                let below = head.iter().filter(|row| row.line > header.line && !row.is_aside());
                Some(below.map(|row| row.cell(column).to_owned()).collect())
            }
            Self::Parquet(file) => {
                let column = file.names().position(|name| names::alike(name, heading))?;
                Some(file.first_cells(column).unwrap_or_default())
            }
        }
    }

    /// What the columns hold, going by the header.
    pub(crate) fn layout(&self, options: &ReadOptions) -> Result<Layout, Error> {
        match self {
            Self::Text { head, .. } => Layout::find(head, options),
            Self::Parquet(file) => Ok(file.layout()),
        }
    }
}
