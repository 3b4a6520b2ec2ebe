//! A text table, streamed a row at a time.

use std::{io::Read, ops::Range};

use csv_core::{ReadRecordResult, ReaderBuilder};
use rayon::prelude::*;

use super::{
    dialect,
    fast::{Expected, Pattern, Piece, after_line_end},
    number::Notation,
    row::Row,
};
use crate::{DecimalMark, Error, ReadOptions, limits, text};

const CHUNK_BYTES: usize = 64 << 10;
/// How many rows are looked at to learn a table's layout.
const HEAD_ROWS: usize = 300;

/// The rows of a table that have not been read yet.
pub(crate) struct Rows<'a> {
    pub(crate) notation: Notation,
    /// Whether the text has ended with no line end, as that of a file cut short does.
    pub(crate) ends_abruptly: bool,
    source: Box<dyn Read + 'a>,
    separator: u8,
    /// Built when a row first needs it.
    parser: Option<csv_core::Reader>,
    buffer: Vec<u8>,
    /// The whole lines in the buffer that are still to be read.
    unread: Range<usize>,
    line: usize,
    unescaped: Vec<u8>,
    ends: Vec<usize>,
}

impl<'a> Rows<'a> {
    /// Starts on a table, and gives its first rows that are not empty, which stay to be read.
    pub(crate) fn new(
        bytes: impl Read + 'a,
        options: &ReadOptions,
    ) -> Result<(Self, Vec<Row>), Error> {
        let mut rows = Self::with_separator(text::decoding(bytes)?, dialect::NONE);
        while rows.read_chunk()?
            && rows.buffer.len() < limits::TEXT_BYTES
            && memchr::memchr2_iter(b'\n', b'\r', &rows.buffer).nth(HEAD_ROWS).is_none()
        {}
        rows.refill()?;
        let start = String::from_utf8_lossy(&rows.buffer[rows.unread.clone()]).into_owned();
        rows.separator = dialect::separator(&start);

        let mut preview = Rows::with_separator(start.as_bytes(), rows.separator);
        let (mut head, mut row) = (Vec::new(), Row::default());
        while head.len() < HEAD_ROWS {
            match preview.read(&mut row) {
                Ok(true) => head.extend((row.width() > 0).then(|| row.clone())),
                Err(error) if head.len() < 2 => return Err(error),
                // The preview may end inside quotes. A true fault is met again when its row is read.
                Ok(false) | Err(_) => break,
            }
        }
        rows.notation = match (options.decimal, Notation::of(head.iter().flat_map(Row::cells))) {
            (Some(mark), Notation::Unsettled) => Notation::Only(mark),
            // Spreadsheets write semicolons where the comma is the decimal mark.
            (None, Notation::Unsettled) if rows.separator == b';' => Notation::Both,
            (_, shown) => shown,
        };
        Ok((rows, head))
    }

    fn with_separator(source: impl Read + 'a, separator: u8) -> Self {
        Self {
            notation: Notation::Unsettled,
            ends_abruptly: false,
            source: Box::new(source),
            separator,
            parser: None,
            buffer: Vec::new(),
            unread: 0..0,
            line: 1,
            unescaped: vec![0; 256],
            ends: vec![0; 16],
        }
    }

    /// Passes over the rows that start on or before a line.
    pub(crate) fn skip_through(&mut self, line: usize) -> Result<(), Error> {
        let mut row = Row::default();
        while self.line <= line && self.read(&mut row)? {}
        Ok(())
    }

    /// Reads the next row, which may be empty. False at the end of the table.
    pub(crate) fn read(&mut self, row: &mut Row) -> Result<bool, Error> {
        if !self.refill()? {
            return Ok(false);
        }
        row.reset(self.line);
        let lines = &self.buffer[self.unread.clone()];
        let stop = memchr::memchr3(b'\n', b'\r', b'"', lines).unwrap_or(0);
        if let Some(next) = after_line_end(lines, stop)
            && stop <= limits::CHANNELS
            && lines[..stop].is_ascii()
            && let Ok(line) = str::from_utf8(&lines[..stop])
        {
            row.split(line, self.separator);
            (self.unread.start, self.line) = (self.unread.start + next, self.line + 1);
        } else {
            self.parse(row)?;
        }
        Ok(true)
    }

    fn parse(&mut self, row: &mut Row) -> Result<(), Error> {
        let cells = self.parse_record().map_err(|error| error.at_line(row.line))?;
        let text = String::from_utf8_lossy(&self.unescaped[..self.ends[cells - 1]]);
        let mut start = 0;
        for &end in &self.ends[..cells] {
            if end > start || self.separator != b' ' {
                row.push(text.get(start..end).unwrap_or_default());
            }
            start = end;
        }
        // A line with only "" is how programs write a missing value in a single column.
        if cells == 1 && text.is_empty() {
            row.reset(self.line);
            row.push("NaN");
        }
        self.line += 1 + memchr::memchr_iter(b'\n', text.as_bytes()).count();
        Ok(())
    }

    /// Parses one record into `unescaped` and `ends`, and gives its number of cells.
    fn parse_record(&mut self) -> Result<usize, Error> {
        let (mut bytes, mut cells) = (0, 0);
        loop {
            let lines = &self.buffer[self.unread.clone()];
            let parser = self
                .parser
                .get_or_insert_with(|| ReaderBuilder::new().delimiter(self.separator).build());
            let (result, read, written, ended) =
                parser.read_record(lines, &mut self.unescaped[bytes..], &mut self.ends[cells..]);
            self.unread.start += read;
            bytes = limits::check(bytes + written, limits::TEXT_BYTES, "bytes in a row")?;
            cells = limits::check(cells + ended, limits::CHANNELS, "columns")?;
            match result {
                ReadRecordResult::OutputFull => self.unescaped.resize(2 * bytes, 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * cells, 0),
                ReadRecordResult::Record if read > 0 => {
                    let lines = &self.buffer[..self.unread.end];
                    self.unread.start =
                        after_line_end(lines, self.unread.start - 1).unwrap_or(self.unread.start);
                    return Ok(cells);
                }
                _ if self.refill()? && read > 0 => {}
                _ => return Err(Error::invalid("a quote opens here and never closes; remove it")),
            }
        }
    }

    /// Reads on while rows fit the patterns, up to a chunk into each piece. Gives the pieces that
    /// have rows.
    pub(super) fn read_fitting<'p>(
        &mut self,
        patterns: &[Pattern],
        pieces: &'p mut [Piece],
    ) -> Result<&'p [Piece], Error> {
        let decimal_mark = match self.notation {
            Notation::Only(DecimalMark::Comma) if self.separator == b',' => return Ok(&[]),
            Notation::Only(DecimalMark::Comma) => b',',
            _ => b'.',
        };
        self.share_out(pieces)?;
        let expected = Expected { patterns, separator: self.separator, decimal_mark };
        let buffer = &self.buffer;
        pieces.par_iter_mut().for_each(|piece| piece.read(buffer, &expected));
        // What follows a row that does not fit may be inside its quotes, and has to wait for it.
        let mut filled = 0;
        for piece in pieces.iter().take_while(|piece| piece.rows > 0) {
            (self.unread.start, self.line) = (piece.unread.start, self.line + piece.rows);
            filled += 1;
            if !piece.unread.is_empty() {
                break;
            }
        }
        Ok(&pieces[..filled])
    }

    /// Gives each piece about a chunk of the next lines.
    fn share_out(&mut self, pieces: &mut [Piece]) -> Result<(), Error> {
        if self.unread.is_empty() {
            self.drop_read()?;
            while self.read_chunk()? && self.buffer.len() < pieces.len() * CHUNK_BYTES {}
        }
        let Range { mut start, end } = self.unread;
        for piece in pieces {
            let from = end.min(start + CHUNK_BYTES);
            let line_end = memchr::memchr2(b'\n', b'\r', &self.buffer[from..end]);
            let next = line_end.and_then(|at| after_line_end(&self.buffer[..end], from + at));
            piece.unread = start..next.unwrap_or(end);
            start = piece.unread.end;
        }
        Ok(())
    }

    /// Whether every row has been read.
    pub(crate) fn is_finished(&mut self) -> Result<bool, Error> {
        Ok(!self.refill()?)
    }

    /// Makes sure that a whole line is unread. False at the end of the text.
    fn refill(&mut self) -> Result<bool, Error> {
        while self.unread.is_empty() {
            self.drop_read()?;
            if !self.read_chunk()? {
                break;
            }
        }
        Ok(!self.unread.is_empty())
    }

    /// Drops the lines that have been read from the buffer.
    fn drop_read(&mut self) -> Result<(), Error> {
        self.buffer.drain(..self.unread.start);
        self.unread = 0..self.unread.len();
        let unfinished = self.buffer.len() - self.unread.end;
        limits::check(unfinished, limits::TEXT_BYTES, "bytes in a row").map(drop)
    }

    /// Adds to the buffer. False if that reached the end of the text.
    fn read_chunk(&mut self) -> Result<bool, Error> {
        self.buffer.reserve(CHUNK_BYTES);
        let read = self.source.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut self.buffer)?;
        if read < CHUNK_BYTES {
            if self.buffer.last().is_some_and(|last| !matches!(last, b'\n' | b'\r')) {
                self.buffer.push(b'\n');
                self.ends_abruptly = true;
            }
            self.unread.end = self.buffer.len();
            return Ok(false);
        }
        // A final carriage return waits for the line feed that may follow it.
        let settled = self.buffer.strip_suffix(b"\r").unwrap_or(&self.buffer);
        self.unread.end = memchr::memrchr2(b'\n', b'\r', settled).map_or(0, |end| end + 1);
        Ok(true)
    }
}
