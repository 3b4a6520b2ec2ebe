//! The fast path: rows whose cells are as expected, read a column at a time.
//!
//! Nearly every row of a large table is read here. At anything else it stops, and that row is read
//! in the general way, which gives the same values.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::{
    cells::{self, Cells, Span},
    decimals::Decimals,
};

/// The text that is looked at in one go grows from the first size to the second, so that a row that
/// does not fit costs little, and the work stays in the nearest cache.
const BATCH_BYTES: Range<usize> = 256..8 << 10;

/// What a column's cells are expected to look like.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// Anything without quotes, which gives no value.
    Skipped,
    /// A number without grouped thousands, or nothing, which gives NaN.
    Number,
    /// Just this text, which gives NaN.
    Same(String),
    /// The seconds of a stamp, between these texts.
    Between(String, String),
}

/// What the rows of a table are expected to look like.
pub(super) struct Expected<'a> {
    pub(super) patterns: &'a [Pattern],
    pub(super) separator: u8,
    pub(super) decimal_mark: u8,
}

/// A stretch of whole lines, and the values of those that have been read. Pieces are read side by
/// side.
#[derive(Default)]
pub(super) struct Piece {
    /// Where the lines that are left lie in the buffer.
    pub(super) unread: Range<usize>,
    pub(super) rows: usize,
    /// A value for each row, in each column that is not skipped.
    pub(super) columns: Vec<Vec<f64>>,
    cells: Cells,
    decimals: Decimals,
}

impl Piece {
    /// Reads rows for as long as they are as expected.
    pub(super) fn read(&mut self, buffer: &[u8], expected: &Expected) {
        self.rows = 0;
        self.columns.resize(expected.patterns.len(), Vec::new());
        self.columns.iter_mut().for_each(Vec::clear);
        let (level, mut batch) = (Level::new(), BATCH_BYTES.start);
        loop {
            let lines = &buffer[self.unread.clone()];
            let Some(first_end) = memchr::memchr2(b'\n', b'\r', lines) else { return };
            let text = &lines[..lines.len().min(batch + first_end).min(cells::MOST_BYTES)];
            let text = &text[..expected.first_obstacle(text).unwrap_or(text.len())];
            dispatch!(level, simd => self.read_batch(simd, text, expected));
            if self.cells.rows == 0 {
                return;
            }
            self.unread.start += after_line_end(lines, self.cells.end()).expect("rows are lines");
            batch = BATCH_BYTES.end.min(4 * batch);
        }
    }

    /// Adds the rows that a text begins with, and leaves their number in `cells`.
    #[simd]
    fn read_batch<S: Simd>(&mut self, simd: S, text: &[u8], expected: &Expected) {
        let Self { cells, decimals, columns, .. } = self;
        cells.find(simd, text, expected.separator);
        if cells.width < expected.patterns.len() {
            cells.rows = 0;
            return;
        }
        decimals.open(text);
        for column in expected.patterns.len()..cells.width {
            cells.rows =
                cells.column(column).take_while(|cell| cell.trimmed(text).is_empty()).count();
        }
        for (column, (pattern, values)) in expected.patterns.iter().zip(&mut *columns).enumerate() {
            let cut = || cells.column(column);
            cells.rows = match pattern {
                Pattern::Skipped if column > 0 => cells.rows,
                Pattern::Skipped => {
                    cut().take_while(|cell| !may_be_aside(cell.trimmed(text))).count()
                }
                Pattern::Same(words) => {
                    let same = cut().take_while(|cell| cell.trimmed(text) == words.as_bytes());
                    values.extend(same.map(|_| f64::NAN));
                    values.len() - self.rows
                }
                Pattern::Number => decimals.read(simd, cut(), expected.decimal_mark, values),
                Pattern::Between(before, after) => {
                    let seconds = cut().map_while(|cell| between(text, cell, before, after));
                    decimals.read(simd, seconds, expected.decimal_mark, values);
                    values[self.rows..].iter().take_while(|s| (0.0..60.0).contains(*s)).count()
                }
            };
        }
        cells.rows = first_empty(columns, self.rows..self.rows + cells.rows) - self.rows;
        self.rows += cells.rows;
        columns.iter_mut().for_each(|values| values.truncate(self.rows));
    }
}

impl Expected<'_> {
    /// A quote can hide separators, and among spaces so can a tab.
    fn first_obstacle(&self, text: &[u8]) -> Option<usize> {
        match self.separator {
            b' ' => memchr::memchr2(b'"', b'\t', text),
            _ => memchr::memchr(b'"', text),
        }
    }
}

/// Whether a row's first cell begins as that of a comment or a total does.
fn may_be_aside(cell: &[u8]) -> bool {
    matches!(cell.first(), Some(b'#' | b'`')) || cell.eq_ignore_ascii_case(b"total")
}

fn between(text: &[u8], cell: Span, before: &str, after: &str) -> Option<Span> {
    let whole = cell.of(text).trim_ascii_start();
    let rest = whole.strip_prefix(before.as_bytes())?;
    let inner = if after.is_empty() { rest } else { rest.strip_suffix(after.as_bytes())? };
    let start = cell.end() - rest.len() as u16;
    Some(Span::new(start, start + inner.len() as u16))
}

/// The first of some rows that has no value, or their end. What an empty row means depends on its
/// neighbours.
#[inline(always)]
fn first_empty(columns: &[Vec<f64>], mut rows: Range<usize>) -> usize {
    let end = rows.end;
    let loaded = || columns.iter().filter(|values| !values.is_empty());
    if loaded().any(|values| !has_gap(&values[rows.clone()])) {
        return end;
    }
    rows.find(|row| loaded().all(|values| values[*row].is_nan())).unwrap_or(end)
}

/// It has no branch, and so takes several values at a time.
#[inline(always)]
fn has_gap(values: &[f64]) -> bool {
    values.iter().fold(false, |found, value| found | value.is_nan())
}

/// Where the next line starts, if a line ends at a position.
#[inline(always)]
pub(super) fn after_line_end(lines: &[u8], at: usize) -> Option<usize> {
    match lines[at] {
        b'\n' => Some(at + 1),
        b'\r' => Some(at + 1 + usize::from(lines.get(at + 1) == Some(&b'\n'))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::{Pattern::*, *};

    fn read(text: &str, patterns: &[Pattern], separator: u8, decimal_mark: u8) -> Piece {
        let mut piece = Piece { unread: 0..text.len(), ..Piece::default() };
        piece.read(text.as_bytes(), &Expected { patterns, separator, decimal_mark });
        piece
    }

    #[test]
    fn reading_stops_before_a_row_that_does_not_fit() {
        for misfit in ["3\n4", "3,4,5", ",", "", "\"3\",4", "# a,4", "Total,4", "c,x", "c,1-2"] {
            let text = format!("a,1\nb,2,\n{misfit}\nd,5\n");
            let piece = read(&text, &[Skipped, Number], b',', b'.');
            assert_eq!(
                (piece.unread.start, &piece.columns[1][..]),
                (9, &[1.0, 2.0][..]),
                "{misfit}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn numbers_agree_with_the_standard_library(
            rows in prop::collection::vec(
                (r" {0,2}-?[0-9]{1,8}(\.[0-9]{0,17})?([eE]-?[0-9]{1,2})?", "[a-zé:#]{1,20}", "\r|\n|\r\n"),
                1..60,
            ),
            separator in "[; \t]",
            mark in "[.,]",
        ) {
            let line = |(number, skipped, end): &(String, String, String)| {
                format!("{}{separator}{skipped}{end}", number.replace('.', &mark))
            };
            let text: String = rows.iter().map(line).collect();
            let piece = read(&text, &[Number, Skipped], separator.as_bytes()[0], mark.as_bytes()[0]);
            let expected: Vec<f64> = rows.iter().map(|row| row.0.trim().parse().unwrap()).collect();
            prop_assert_eq!((piece.unread.start, &piece.columns[0]), (text.len(), &expected));
        }
    }
}
