//! Parquet tables, read a wanted column at a time.

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;
use parquet::{
    basic::{LogicalType, TimeUnit, Type as Physical},
    column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader},
    data_type::DataType,
    file::{
        metadata::RowGroupMetaData,
        reader::{FileReader, SerializedFileReader},
        serialized_reader::SerializedPageReader,
    },
    schema::types::{ColumnDescPtr, ColumnDescriptor},
};
use rayon::prelude::*;

use super::{
    columns::{Sink, Wanted},
    fast::Pattern,
    layout::{Content, Heading, Layout},
    moment::SECONDS_PER_DAY,
    number::Notation,
    row::Row,
};
use crate::{Error, limits, passes};

pub(crate) const MAGIC: &[u8] = b"PAR1";
const BATCH_ROWS: usize = 8192;

pub(crate) struct ParquetFile {
    reader: SerializedFileReader<File>,
    path: PathBuf,
    size: u64,
}

impl ParquetFile {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let reader = SerializedFileReader::new(file).map_err(Error::damaged)?;
        let parquet = Self { reader, path: path.to_owned(), size };
        limits::check(parquet.columns().len(), limits::CHANNELS, "columns")?;
        if let Some(nested) = parquet.columns().iter().find(|column| column.max_rep_level() > 0) {
            let message = "each cell is a list; save the table with one value in a cell";
            return Err(Error::invalid(message).in_column(&nested.path().string()));
        }
        Ok(parquet)
    }

    fn columns(&self) -> &[ColumnDescPtr] {
        self.reader.metadata().file_metadata().schema_descr().columns()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        // An index with no name is stored by pandas under this one.
        self.columns()
            .iter()
            .map(|column| column.name())
            .map(|name| if name == "__index_level_0__" { "" } else { name })
    }

    pub(super) fn layout(&self) -> Layout {
        let content =
            |column: &ColumnDescPtr| match (column.logical_type_ref(), column.physical_type()) {
                (Some(LogicalType::Timestamp(kind)), _) if !kind.is_adjusted_to_u_t_c => {
                    Content::WallSeconds
                }
                (Some(LogicalType::Timestamp(_)), _) | (_, Physical::INT96) => Content::UnixSeconds,
                (_, Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY) => Content::Text,
                _ => Content::Numbers,
            };
        let headings = self
            .names()
            .zip(self.columns())
            .map(|(name, column)| (Heading::new(name), content(column)));
        Layout::of(headings.collect(), 0)
    }

    pub(crate) fn load(&self, columns: &mut [Wanted]) -> Result<(), Error> {
        // The stated number of rows is believed only as far as the file's size makes it likely.
        let likely = (4 * self.size as usize / columns.len().max(1)).min(limits::SAMPLES);
        let stated = usize::try_from(self.reader.metadata().file_metadata().num_rows());
        columns
            .iter_mut()
            .try_for_each(|column| column.sink.reserve(stated.unwrap_or(0).min(likely)))?;
        let mut rows = 0_usize;
        for group in self.reader.metadata().row_groups() {
            let count = usize::try_from(group.num_rows()).map_err(Error::damaged)?;
            rows = limits::check(rows.saturating_add(count), limits::SAMPLES, "rows")?;
            // A row counts as one byte, as columns of one value rightly pack very small.
            limits::check_expansion(self.size, rows as u64)?;
            let load = |Wanted { index, name, sink }: &mut Wanted| {
                let reader = self.column_reader(group, *index, count)?;
                let column =
                    Column { descriptor: &self.columns()[*index], rows: count, sink: &mut **sink };
                column.load(reader).map_err(|error| error.in_column(name))
            };
            // All are finished first, so that the error is always that of the first column.
            let outcomes: Vec<_> = columns.par_iter_mut().with_max_len(1).map(load).collect();
            outcomes.into_iter().collect::<Result<(), Error>>()?;
        }
        Ok(())
    }

    /// The start of a column, as text.
    pub(super) fn first_cells(&self, index: usize) -> Result<Vec<String>, Error> {
        let mut cells = Vec::new();
        if let Some(group) = self.reader.metadata().row_groups().first() {
            let rows = usize::try_from(group.num_rows()).map_err(Error::damaged)?;
            let descriptor = &self.columns()[index];
            let column = Column { descriptor, rows: rows.min(BATCH_ROWS), sink: &mut cells };
            column.load(self.column_reader(group, index, rows)?)?;
        }
        Ok(cells)
    }

    /// Each reader opens the file anew, as clones of one handle would share its position.
    fn column_reader(
        &self,
        group: &RowGroupMetaData,
        index: usize,
        rows: usize,
    ) -> Result<ColumnReader, Error> {
        let (file, chunk) = (Arc::new(File::open(&self.path)?), group.column(index));
        let pages = SerializedPageReader::new(file, chunk, rows, None).map_err(Error::damaged)?;
        Ok(get_column_reader(chunk.column_descr_ptr(), Box::new(pages)))
    }
}

/// One column of one row group, and where its cells go.
struct Column<'a> {
    descriptor: &'a ColumnDescriptor,
    rows: usize,
    sink: &'a mut dyn Sink,
}

impl Column<'_> {
    fn load(mut self, reader: ColumnReader) -> Result<(), Error> {
        match reader {
            ColumnReader::BoolColumnReader(reader) => self.numbers(reader, f64::from),
            ColumnReader::Int32ColumnReader(reader) => self.numbers(reader, f64::from),
            ColumnReader::Int64ColumnReader(reader) => self.numbers(reader, |whole| whole as f64),
            ColumnReader::Int96ColumnReader(reader) => {
                self.numbers(reader, |time| time.to_micros() as f64 / 1e6)
            }
            ColumnReader::FloatColumnReader(reader) => self.numbers(reader, f64::from),
            ColumnReader::DoubleColumnReader(reader) => self.numbers(reader, f64::from),
            ColumnReader::ByteArrayColumnReader(reader) => self.batches(
                reader,
                |stored, cells| {
                    cells.extend(
                        stored
                            .iter()
                            .map(|bytes| String::from_utf8_lossy(bytes.data()).trim().to_owned()),
                    )
                },
                String::new(),
                |sink, cells| cells.iter().try_for_each(|cell| push_text(sink, cell)),
            ),
            ColumnReader::FixedLenByteArrayColumnReader(_) => {
                Err(Error::invalid("the type is not one that frisson reads; save it as doubles"))
            }
        }
    }

    fn numbers<T: DataType<T: Copy>>(
        &mut self,
        reader: ColumnReaderImpl<T>,
        widen: impl Fn(T::T) -> f64,
    ) -> Result<(), Error> {
        let logical = self.descriptor.logical_type_ref();
        let per_unit = match logical {
            Some(LogicalType::Timestamp(kind) | LogicalType::Time(kind)) => match kind.unit {
                TimeUnit::MILLIS => 1e3,
                TimeUnit::MICROS => 1e6,
                TimeUnit::NANOS => 1e9,
            },
            Some(LogicalType::Decimal(decimal)) => 10_f64.powi(decimal.scale),
            _ => 1.0,
        };
        let convert = |stored: &[T::T], cells: &mut Vec<f64>| {
            passes::extend_mapped(cells, stored, |stored| passes::finite(widen(stored)));
            if per_unit != 1.0 {
                cells.iter_mut().for_each(|cell| *cell /= per_unit);
            }
        };
        self.batches(reader, convert, f64::NAN, |sink, cells| {
            if sink.pattern() == Some(Pattern::Number) {
                sink.push_numbers(cells);
                return Ok(());
            }
            cells.iter().try_for_each(|cell| push_text(sink, &as_text(*cell, logical)))
        })
    }

    fn batches<T: DataType, Cell: Clone>(
        &mut self,
        mut reader: ColumnReaderImpl<T>,
        convert: impl Fn(&[T::T], &mut Vec<Cell>),
        null: Cell,
        push: impl Fn(&mut dyn Sink, &[Cell]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut levels, mut stored, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        let present = self.descriptor.max_def_level();
        for first in (0..self.rows).step_by(BATCH_ROWS) {
            let count = BATCH_ROWS.min(self.rows - first);
            let read = reader.read_records(count, Some(&mut levels), None, &mut stored);
            if read.map_err(Error::damaged)?.0 != count {
                return Err(Error::damaged("rows are missing"));
            }
            convert(&stored, &mut cells);
            if cells.len() < count {
                let mut values = std::mem::take(&mut cells).into_iter();
                let cell = |level: &i16| (*level == present).then(|| values.next()).flatten();
                cells.extend(
                    levels.iter().map(cell).map(|cell| cell.unwrap_or_else(|| null.clone())),
                );
            }
            push(self.sink, &cells)?;
            levels.clear();
            stored.clear();
            cells.clear();
        }
        Ok(())
    }
}

fn push_text(sink: &mut dyn Sink, cell: &str) -> Result<(), Error> {
    sink.push_text(cell, &Row::default(), Notation::Unsettled)
}

/// A number as a text table would hold it.
fn as_text(value: f64, logical: Option<&LogicalType>) -> String {
    let moment = |seconds: f64, pattern: &str| {
        let instant = Timestamp::from_microsecond((seconds * 1e6).round() as i64);
        instant.map(|instant| instant.strftime(pattern).to_string()).unwrap_or_default()
    };
    match logical {
        _ if value.is_nan() => String::new(),
        Some(LogicalType::Timestamp(kind)) if kind.is_adjusted_to_u_t_c => {
            moment(value, "%FT%T%.fZ")
        }
        Some(LogicalType::Timestamp(_)) => moment(value, "%FT%T%.f"),
        Some(LogicalType::Time(_)) => moment(value, "%T%.f"),
        Some(LogicalType::Date) => moment(value * SECONDS_PER_DAY, "%F"),
        _ => value.to_string(),
    }
}
