use std::{
    borrow::Cow,
    io::{self, Write},
};

use serde::{Deserialize, Serialize};

/// A fixed word or a user's own text.
pub type Text = Cow<'static, str>;

/// How tables are stored. Its name is also the file extension.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// Comma-separated UTF-8.
    #[default]
    Csv,
    /// Apache Parquet with Snappy compression.
    Parquet,
}

/// A column's cells.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Values {
    /// Measurements; NaN is an empty cell.
    Number(Vec<f64>),
    /// Counts, and flags as 0 or 1.
    Integer(Vec<Option<i64>>),
    /// Words; the empty string is an empty cell.
    Text(Vec<Text>),
}

impl Values {
    fn len(&self) -> usize {
        match self {
            Self::Number(cells) => cells.len(),
            Self::Integer(cells) => cells.len(),
            Self::Text(cells) => cells.len(),
        }
    }
}

/// A named and described column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The header, with the unit as a suffix.
    pub name: Text,
    /// The entry in the column dictionary.
    pub description: Text,
    /// The cells.
    pub values: Values,
}

/// Columns of equal length.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Table {
    /// The file name, without an extension.
    pub name: &'static str,
    /// What one row stands for.
    pub row: &'static str,
    columns: Vec<Column>,
}

impl Table {
    /// A table with no columns yet.
    pub fn new(name: &'static str, row: &'static str) -> Self {
        Self { name, row, columns: Vec::new() }
    }

    /// Adds measurements. `None`, NaN and infinities are empty cells.
    pub fn number(
        self,
        name: impl Into<Text>,
        description: impl Into<Text>,
        cells: impl IntoIterator<Item: Into<Option<f64>>>,
    ) -> Self {
        let cells =
            cells.into_iter().map(|cell| cell.into().filter(|x| x.is_finite()).unwrap_or(f64::NAN));
        self.column(name, description, Values::Number(cells.collect()))
    }

    /// Adds counts.
    pub fn count(
        self,
        name: impl Into<Text>,
        description: impl Into<Text>,
        cells: impl IntoIterator<Item: Into<Option<usize>>>,
    ) -> Self {
        let cells = cells.into_iter().map(|cell| cell.into().map(|count| count as i64));
        self.column(name, description, Values::Integer(cells.collect()))
    }

    /// Adds flags, written as 0 or 1.
    pub fn flag(
        self,
        name: impl Into<Text>,
        description: impl Into<Text>,
        cells: impl IntoIterator<Item: Into<Option<bool>>>,
    ) -> Self {
        let cells = cells.into_iter().map(|cell| cell.into().map(i64::from));
        self.column(name, description, Values::Integer(cells.collect()))
    }

    /// Adds text. The empty string is an empty cell.
    pub fn text(
        self,
        name: impl Into<Text>,
        description: impl Into<Text>,
        cells: impl IntoIterator<Item: Into<Text>>,
    ) -> Self {
        self.column(name, description, Values::Text(cells.into_iter().map(Into::into).collect()))
    }

    /// Adds a column. Panics if its length differs from the others'.
    pub fn column(
        mut self,
        name: impl Into<Text>,
        description: impl Into<Text>,
        values: Values,
    ) -> Self {
        let name = name.into();
        assert!(
            self.columns.is_empty() || values.len() == self.rows(),
            "column {name} has another length"
        );
        self.columns.push(Column { name, description: description.into(), values });
        self
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Gives up the columns, so that their cells can move elsewhere uncopied.
    pub fn into_columns(self) -> Vec<Column> {
        self.columns
    }

    /// Writes the whole table.
    pub fn write(&self, format: Format, destination: impl Write + Send) -> io::Result<()> {
        match format {
            Format::Csv => Ok(crate::csv_file::write(self, destination)?),
            Format::Parquet => {
                crate::parquet_file::write(self, destination).map_err(io::Error::other)
            }
        }
    }
}
