//! The body of a large table, loaded into the columns that are wanted.

use frisson_signal::{ChannelKind, Samples};
use rayon::prelude::*;

use super::{
    fast::{Pattern, Piece},
    number::Notation,
    row::Row,
    rows::Rows,
};
use crate::{Error, limits, passes};

/// The pieces that each of several threads reads between two meetings. They fit its cache.
const PIECES_PER_THREAD: usize = 8;

/// What becomes of one column's cells.
pub(crate) trait Sink: Send {
    /// Takes the next cell.
    fn push_text(&mut self, cell: &str, row: &Row, notation: Notation) -> Result<(), Error>;

    /// Takes the values of the next cells, which fit its pattern.
    fn push_numbers(&mut self, cells: &[f64]);

    /// Makes room for a number of cells.
    fn reserve(&mut self, _cells: usize) -> Result<(), Error> {
        Ok(())
    }

    /// What the next cells must look like to go to [`push_numbers`](Self::push_numbers). `None`
    /// if they must come as text.
    fn pattern(&self) -> Option<Pattern> {
        Some(Pattern::Number)
    }
}

/// The samples of a channel.
pub(crate) struct Numbers {
    pub(crate) samples: Samples,
    /// Whether text is an error. In a column that no analysis uses it is merely a gap.
    is_strict: bool,
}

impl Numbers {
    pub(crate) fn new(kind: ChannelKind) -> Self {
        let samples = match kind {
            ChannelKind::Acceleration => Samples::Single(Vec::new()),
            _ => Samples::Double(Vec::new()),
        };
        Self { samples, is_strict: kind != ChannelKind::Other }
    }
}

/// Makes room for a number of samples that a file is large enough to hold.
pub(crate) fn reserve(samples: &mut Samples, count: usize) -> Result<(), Error> {
    limits::check(count, limits::SAMPLES, "samples in a channel")?;
    match samples {
        Samples::Single(values) => values.reserve_exact(count),
        Samples::Double(values) => values.reserve_exact(count),
    }
    Ok(())
}

impl Sink for Numbers {
    fn reserve(&mut self, cells: usize) -> Result<(), Error> {
        reserve(&mut self.samples, cells)
    }

    fn push_text(&mut self, cell: &str, _: &Row, notation: Notation) -> Result<(), Error> {
        let value = notation
            .parse(cell)
            .or_else(|error| if self.is_strict { Err(error) } else { Ok(f64::NAN) })?;
        self.push_numbers(&[value]);
        Ok(())
    }

    fn push_numbers(&mut self, cells: &[f64]) {
        match &mut self.samples {
            Samples::Single(values) => passes::extend_mapped(values, cells, |cell| cell as f32),
            Samples::Double(values) => values.extend_from_slice(cells),
        }
    }
}

/// A column to load.
pub(crate) struct Wanted<'a> {
    pub(crate) index: usize,
    pub(crate) name: &'a str,
    pub(crate) sink: &'a mut dyn Sink,
}

/// What says when a row was sampled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timing {
    /// One of its cells, so empty rows mean nothing.
    Stamped,
    /// Its place in the table. One empty row is then a spacer, and several in a row are a gap.
    Counted,
}

/// Loads the remaining rows of a table that is `width` columns wide, and gives notes on them.
pub(crate) fn load(
    mut rows: Rows,
    width: usize,
    columns: &mut [Wanted],
    timing: Timing,
) -> Result<Vec<String>, Error> {
    columns.sort_by_key(|column| column.index);
    let mut fast = FastPath::default();
    let (mut row, mut notes) = (Row::default(), Vec::new());
    let (mut count, mut absent_cells, mut empty_run, mut spacers) = (0, 0, 0, Vec::new());
    loop {
        limits::check(count, limits::SAMPLES, "rows")?;
        if empty_run == 0 {
            count += fast.load(&mut rows, width, columns)?;
        }
        if !rows.read(&mut row)? {
            break;
        }
        if row.width() == 0 {
            empty_run += usize::from(timing == Timing::Counted && count > 0);
            continue;
        }
        if row.is_aside() {
            empty_run = 0;
            continue;
        }
        if row.cells().count() < width && rows.is_finished()? && rows.ends_abruptly {
            notes.push(format!("The last row, line {}, is cut short and left out.", row.line));
            break;
        }
        let gap = std::mem::take(&mut empty_run);
        spacers.extend((gap == 1).then(|| row.line - 1));
        let gap = if gap > 1 { gap } else { 0 };
        count += gap + 1;
        // A cell that the text leaves out still takes memory.
        let last = columns.partition_point(|column| column.index < row.cells().count());
        absent_cells += (gap + 1) * columns.len() - last;
        let present = count * columns.len() - absent_cells;
        let most_absent = limits::FREE_GAP_SAMPLES + present * limits::GAP_RATIO;
        limits::check(absent_cells, most_absent, "cells missing from short or empty rows")?;
        row.check_width(width)?;
        (0..gap).try_for_each(|_| push_row(&Row::default(), columns, rows.notation))?;
        push_row(&row, columns, rows.notation)?;
    }
    notes.extend(spacers.first().map(|line| match spacers.len() {
        1 => format!("The empty row at line {line} is not counted as a sample."),
        all => format!("{all} lone empty rows, from line {line}, are not counted as samples."),
    }));
    Ok(notes)
}

fn push_row(row: &Row, columns: &mut [Wanted], notation: Notation) -> Result<(), Error> {
    columns.iter_mut().try_for_each(|Wanted { index, name, sink }| {
        sink.push_text(row.cell(*index), row, notation)
            .map_err(|error| error.in_column(name).at_line(row.line))
    })
}

#[derive(Default)]
struct FastPath {
    pieces: Vec<Piece>,
    /// How many rows in a row have not fitted.
    misses: usize,
}

impl FastPath {
    /// Loads rows for as long as they fit their columns' patterns, and gives their number.
    fn load(
        &mut self,
        rows: &mut Rows,
        width: usize,
        columns: &mut [Wanted],
    ) -> Result<usize, Error> {
        self.misses += 1;
        // In a table whose rows never fit, only some are tried.
        if columns.is_empty() || self.misses > 8 && !self.misses.is_multiple_of(32) {
            return Ok(0);
        }
        let mut patterns = vec![Pattern::Skipped; width];
        for column in columns.iter() {
            let Some(pattern) = column.sink.pattern() else { return Ok(0) };
            patterns[column.index] = pattern;
        }
        let most_pieces = match rayon::current_num_threads() {
            1 => 1,
            threads => threads * PIECES_PER_THREAD,
        };
        let (mut total, mut streak) = (0, 0);
        loop {
            // Pieces after a row that does not fit are read in vain, so trust is built up slowly.
            let ahead = most_pieces.min(1 + streak / 4);
            self.pieces.resize_with(self.pieces.len().max(ahead), Piece::default);
            let pieces = rows.read_fitting(&patterns, &mut self.pieces[..ahead])?;
            if pieces.is_empty() {
                return Ok(total);
            }
            push_pieces(pieces, columns);
            let count: usize = pieces.iter().map(|piece| piece.rows).sum();
            total = limits::check(total + count, limits::SAMPLES, "rows")?;
            (self.misses, streak) = (0, streak + pieces.len());
        }
    }
}

fn push_pieces(pieces: &[Piece], columns: &mut [Wanted]) {
    // One piece is too little to share among threads.
    let together = if pieces.len() == 1 { columns.len() } else { 1 };
    columns.par_iter_mut().with_min_len(together).for_each(|Wanted { index, sink, .. }| {
        pieces.iter().for_each(|piece| sink.push_numbers(&piece.columns[*index]));
    });
}
