//! Short tables, such as manifests and labels, whose cells are asked for by column name.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;

use super::{
    Table,
    columns::{Sink, Wanted},
    fast::Pattern,
    layout::Heading,
    moment::{self, Moment},
    number::{Notation, is_missing},
    parquet_file::ParquetFile,
    row::Row,
    rows::Rows,
};
use crate::{
    DateOrder, Error, ReadOptions,
    error::{listed, place, quoted, within},
    limits,
    names::{alike, key},
};

/// A table held whole, from CSV, TSV, gzip, xlsx or Parquet.
///
/// Names match whatever their case, spaces and punctuation, so `Start (s)` is `start_s`.
#[derive(Debug)]
pub struct Sheet {
    path: PathBuf,
    header_line: usize,
    names: Vec<String>,
    rows: Vec<Row>,
    notation: Notation,
    date_order: Option<DateOrder>,
}

/// A column of a [`Sheet`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SheetColumn(usize);

/// A row of a [`Sheet`]. Its errors name the file, the line and the column.
#[derive(Debug, Clone, Copy)]
pub struct SheetRow<'a> {
    sheet: &'a Sheet,
    row: &'a Row,
}

impl Sheet {
    /// Reads a table. Its header is the row with most of the `known` column names, so titles may
    /// stand above it. Empty rows, `#` comments and a closing row of totals are left out.
    pub fn read(path: &Path, known: &[&str], options: &ReadOptions) -> Result<Self, Error> {
        within(path, || {
            let table = Table::open(path, options, |head| header_of(head, known).is_some())?;
            let (header, mut rows, notation) = match table {
                Table::Parquet(file) => {
                    (Row::of(0, file.names()), parquet_rows(&file)?, Notation::Unsettled)
                }
                Table::Text { mut rows, head } => {
                    let header = header_of(&head, known).unwrap_or(&head[0]).clone();
                    let body = text_rows(&mut rows, &header)?;
                    (header, body, rows.notation)
                }
            };
            // A phase may be called "total" too, but then its row has no holes.
            rows.pop_if(|last| {
                last.is_aside() && (0..header.width()).any(|column| last.cell(column).is_empty())
            });
            let date_order = options.date_order.or_else(|| {
                moment::date_order(rows.iter().flat_map(Row::cells).filter(|cell| {
                    cell.starts_with(|c: char| c.is_ascii_digit()) && cell.contains(['/', '-'])
                }))
            });
            let names = Heading::all(&header).into_iter().map(|heading| heading.name).collect();
            let sheet = Self {
                path: path.to_owned(),
                header_line: header.line,
                names,
                rows,
                notation,
                date_order,
            };
            sheet.check_names(known)?;
            Ok(sheet)
        })
    }

    fn check_names(&self, known: &[&str]) -> Result<(), Error> {
        let count = |name: &str| self.names.iter().filter(|own| alike(own, name)).count();
        known.iter().find(|name| count(name) > 1).map_or(Ok(()), |name| {
            let message = format!("has two columns called `{name}`; rename or remove one");
            Err(Error::ambiguous(message).at_line(self.header_line.max(1)))
        })
    }

    /// Every column that has a name, with that name as the file spells it.
    pub fn columns(&self) -> impl Iterator<Item = (SheetColumn, &str)> {
        let columns = self.names.iter().enumerate().filter(|(_, name)| !name.is_empty());
        columns.map(|(index, name)| (SheetColumn(index), name.as_str()))
    }

    /// The column with a name.
    pub fn column(&self, name: &str) -> Option<SheetColumn> {
        self.columns().find(|(_, own)| alike(own, name)).map(|(column, _)| column)
    }

    /// The column with the first of some names that any has.
    pub fn any_column(&self, names: &[&str]) -> Option<SheetColumn> {
        names.iter().find_map(|name| self.column(name))
    }

    /// The column with a name, which the table must have.
    pub fn require(&self, name: &str) -> Result<SheetColumn, Error> {
        self.column(name).ok_or_else(|| {
            let own = listed(self.columns().map(|(_, name)| name));
            let message = format!("has no `{name}` column, only {own}; add or rename one");
            Error::invalid(message).in_file(&self.path).at_line(self.header_line.max(1))
        })
    }

    /// The rows below the header.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = SheetRow<'_>> {
        self.rows.iter().map(|row| SheetRow { sheet: self, row })
    }

    /// A column's cells, to be passed on as text: empty where there is no value, and with decimal
    /// points if all are numbers.
    pub(crate) fn plain_cells(&self, column: SheetColumn) -> Vec<String> {
        let cells = || self.rows().map(|row| row.text(column).unwrap_or_default());
        let has_commas = cells().any(|cell| cell.contains(','));
        let with_point = |cell: &str| match self.notation.parse(cell).ok()? {
            value if cell.contains([',', '.']) => Some(value.to_string()),
            _ => Some(cell.to_owned()),
        };
        let numbers = has_commas.then(|| cells().map(with_point).collect()).flatten();
        numbers.unwrap_or_else(|| cells().map(str::to_owned).collect())
    }

    /// Refuses a column of names in which one is spelled in two ways, such as `P01` and `p01.`,
    /// which would count as two people.
    pub fn check_spellings(&self, column: SheetColumn) -> Result<(), Error> {
        let mut first_of: HashMap<String, SheetRow> = HashMap::new();
        for (row, name) in self.rows().filter_map(|row| Some((row, row.text(column)?))) {
            let folded = name.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
            let first = *first_of.entry(folded).or_insert(row);
            if let Some(other) = first.text(column).filter(|other| *other != name) {
                let (name, other) = (quoted(name), quoted(other));
                let message = format!(
                    "{name} is {other} in {}; spell them alike, or make them differ more",
                    first.place()
                );
                return Err(row.locate(Error::ambiguous(message), column));
            }
        }
        Ok(())
    }
}

impl<'a> SheetRow<'a> {
    /// Its line in the file, or its row in the sheet, counted from 1.
    pub fn line(self) -> usize {
        self.row.line
    }

    /// Its file's name and its line, for a message.
    pub fn place(self) -> String {
        place(self.sheet.path.file_name().unwrap_or_default().as_ref(), Some(self.line()))
    }

    /// A cell, unless it is empty or says `NA`, `n/a`, `NaN` or a spreadsheet's error.
    pub fn text(self, column: SheetColumn) -> Option<&'a str> {
        let cell = self.typed(column);
        // "none" and "missing" may well be the names of conditions.
        let is_word =
            ["none", "missing", "null"].iter().any(|word| cell.eq_ignore_ascii_case(word));
        (is_word || !is_missing(cell)).then_some(cell)
    }

    /// A cell that must not be empty. Here `NA` may be someone's initials.
    pub fn required_text(self, column: SheetColumn) -> Result<&'a str, Error> {
        let initials = Some(self.typed(column)).filter(|cell| *cell == "NA");
        self.text(column).or(initials).ok_or_else(|| self.no_value(column))
    }

    /// A finite number, unless the cell is empty.
    pub fn number(self, column: SheetColumn) -> Result<Option<f64>, Error> {
        let value = self.parse_number(self.row.cell(column.0));
        Ok(Some(value.map_err(|error| self.locate(error, column))?).filter(|value| !value.is_nan()))
    }

    /// Part of a cell as a number, in the table's notation.
    pub(crate) fn parse_number(self, text: &str) -> Result<f64, Error> {
        self.sheet.notation.parse(text)
    }

    /// A finite number.
    pub fn required_number(self, column: SheetColumn) -> Result<f64, Error> {
        self.number(column)?.ok_or_else(|| self.no_value(column))
    }

    /// A date and time, or a time of day, unless the cell is empty. It has a zone only if the cell
    /// gives one.
    pub fn moment(self, column: SheetColumn) -> Result<Option<Moment>, Error> {
        let moment = self.text(column).map(|cell| Moment::parse(cell, self.sheet.date_order));
        moment.transpose().map_err(|error| self.locate(error, column))
    }

    /// An error about this row. The message ends with the next step.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error::invalid(message).in_file(&self.sheet.path).at_line(self.line())
    }

    pub(crate) fn locate(self, error: Error, column: SheetColumn) -> Error {
        error.in_column(&self.sheet.names[column.0]).in_file(&self.sheet.path).at_line(self.line())
    }

    /// A cell without the apostrophe that keeps a spreadsheet from taking it for a formula.
    fn typed(self, column: SheetColumn) -> &'a str {
        let cell = self.row.cell(column.0);
        cell.strip_prefix('\'')
            .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
            .unwrap_or(cell)
    }

    fn no_value(self, column: SheetColumn) -> Error {
        self.locate(Error::invalid("there is no value; fill it in, or remove the row"), column)
    }
}

/// The first of the rows that have the most known names, if any has one.
pub(crate) fn header_of<'a>(head: &'a [Row], known: &[&str]) -> Option<&'a Row> {
    let known: Vec<String> = known.iter().map(|name| key(name)).collect();
    let score = |row: &Row| row.cells().filter(|cell| known.contains(&key(cell))).count();
    head.iter().rev().max_by_key(|row| score(row)).filter(|row| score(row) > 0)
}

fn text_rows(rows: &mut Rows, header: &Row) -> Result<Vec<Row>, Error> {
    rows.skip_through(header.line)?;
    let (mut body, mut row) = (Vec::new(), Row::default());
    while rows.read(&mut row)? {
        let is_empty_or_units =
            row.cells().all(|cell| matches!(cell, "" | "-" | "s" | "(s)" | "[s]"));
        if !row.is_comment() && !is_empty_or_units {
            row.check_width(header.width())?;
            body.push(row.clone());
            limits::check(body.len(), limits::SHEET_ROWS, "rows")?;
        }
    }
    Ok(body)
}

fn parquet_rows(file: &ParquetFile) -> Result<Vec<Row>, Error> {
    let mut columns: Vec<Vec<String>> = file.names().map(|_| Vec::new()).collect();
    let wanted = file.names().zip(&mut columns).enumerate();
    file.load(
        &mut wanted.map(|(index, (name, sink))| Wanted { index, name, sink }).collect::<Vec<_>>(),
    )?;
    let row = |index: usize| Row::of(index + 1, columns.iter().map(|cells| cells[index].as_str()));
    Ok((0..columns.first().map_or(0, Vec::len)).map(row).collect())
}

impl Sink for Vec<String> {
    fn push_text(&mut self, cell: &str, _: &Row, _: Notation) -> Result<(), Error> {
        self.push(cell.to_owned());
        limits::check(self.len(), limits::SHEET_ROWS, "rows").map(drop)
    }

    fn push_numbers(&mut self, cells: &[f64]) {
        self.extend(cells.iter().map(f64::to_string));
    }

    fn pattern(&self) -> Option<Pattern> {
        None
    }
}
