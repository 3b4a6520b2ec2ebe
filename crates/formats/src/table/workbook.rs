//! Excel workbooks, turned into text so that they are read like any other table.

use std::{fmt::Write, fs::File, io::BufReader, path::Path};

use calamine::{DataRef, ExcelDateTime, Reader, Xlsx};

use super::{row::Row, rows::Rows};
use crate::{Error, ReadOptions, archive::Archive, error::listed, limits};

/// The most rows that a sheet can have.
const ROWS: usize = 1 << 20;

/// The one sheet whose first rows `suit`, or failing that the first that is not empty.
pub(super) fn sheet_as_text(path: &Path, suit: impl Fn(&[Row]) -> bool) -> Result<String, Error> {
    let size = Archive::open(path)?.size();
    let mut book = Xlsx::new(BufReader::new(File::open(path)?)).map_err(Error::damaged)?;
    let (mut suitable, mut filled) = (Vec::new(), Vec::new());
    for name in book.sheet_names() {
        // A chart is a sheet with no cells to read.
        let Ok(start) = as_text(&mut book, &name, 300, size) else { continue };
        let (_, head) = Rows::new(start.as_bytes(), &ReadOptions::default())?;
        if !head.is_empty() {
            if suit(&head) { &mut suitable } else { &mut filled }.push(name);
        }
    }
    if suitable.len() > 1 {
        return Err(Error::ambiguous(format!(
            "has such a table on several sheets ({}); save each as a file of its own",
            listed(suitable.iter().map(String::as_str))
        )));
    }
    let name = suitable.into_iter().chain(filled).chain(book.sheet_names()).next();
    as_text(&mut book, &name.unwrap_or_default(), ROWS, size)
}

/// A sheet's first rows as tab-separated text, each on the line of its row number.
fn as_text(
    book: &mut Xlsx<BufReader<File>>,
    sheet: &str,
    rows: usize,
    size: u64,
) -> Result<String, Error> {
    let mut cells = book.worksheet_cells_reader(sheet).map_err(Error::damaged)?;
    let mut text = String::new();
    let (mut line, mut tabs, mut widest) = (0, 0, 0);
    while let Some(cell) = cells.next_cell().map_err(Error::damaged)? {
        let (row, column) = (cell.get_position().0 as usize, cell.get_position().1 as usize);
        if row >= rows {
            break;
        }
        if matches!(cell.get_value(), DataRef::Empty) {
            continue;
        }
        widest = widest.max(limits::check(column, limits::CHANNELS, "columns")?);
        while line < row {
            text.extend(std::iter::repeat_n('\t', widest.max(1) - tabs).chain(['\n']));
            (line, tabs) = (line + 1, 0);
            limits::check_expansion(size, text.len() as u64)?;
        }
        text.extend(std::iter::repeat_n('\t', column.saturating_sub(tabs)));
        tabs = tabs.max(column);
        write_cell(&mut text, cell.get_value()).map_err(Error::damaged)?;
        limits::check_expansion(size, text.len() as u64)?;
    }
    text.extend(std::iter::repeat_n('\t', widest.max(1) - tabs).chain(['\n']));
    Ok(text)
}

fn write_cell(text: &mut String, cell: &DataRef) -> std::fmt::Result {
    let mut words =
        |words: &str| write!(text, "\"{}\"", words.replace('"', "\"\"").replace(['\n', '\r'], " "));
    match cell {
        DataRef::String(string) | DataRef::DateTimeIso(string) | DataRef::DurationIso(string) => {
            words(string)
        }
        DataRef::SharedString(string) => words(string),
        DataRef::Int(number) => write!(text, "{number}"),
        DataRef::Float(number) => {
            text.write_str(zmij::Buffer::new().format(*number).trim_end_matches(".0"))
        }
        DataRef::Bool(flag) => write!(text, "{flag}"),
        DataRef::Error(error) => write!(text, "{error}"),
        DataRef::DateTime(moment) => write_moment(text, moment),
        DataRef::Empty => Ok(()),
    }
}

fn write_moment(text: &mut String, moment: &ExcelDateTime) -> std::fmt::Result {
    let days = moment.as_f64();
    if !(0.0..3e6).contains(&days) {
        return write!(text, "{days}");
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format_args!("{year:04}-{month:02}-{day:02}");
    let time = format_args!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
    if days == 1.0 {
        write!(text, "24:00:00")
    } else if days < 1.0 || moment.is_duration() {
        write!(text, "{time}")
    } else if days.fract() == 0.0 {
        write!(text, "{date}")
    } else {
        write!(text, "{date} {time}")
    }
}
