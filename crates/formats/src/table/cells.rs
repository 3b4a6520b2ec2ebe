//! Where the cells of some lines lie, found 64 bytes at a time.

use fearless_simd::{mask8x64, prelude::*, u8x64};
use fearless_simd_macros::simd;

const BLOCK: usize = 64;
/// The most text whose positions fit in a [`Span`].
pub(super) const MOST_BYTES: usize = u16::MAX as usize;

/// The bytes of a cell, or of a part of one. Both ends share a word, which is stored in one go.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span(u32);

impl Span {
    #[inline(always)]
    pub(super) fn new(start: u16, end: u16) -> Self {
        Self(u32::from(start) | u32::from(end) << 16)
    }

    #[inline(always)]
    pub(super) fn end(self) -> u16 {
        (self.0 >> 16) as u16
    }

    #[inline(always)]
    pub(super) fn len(self) -> u16 {
        self.end() - self.0 as u16
    }

    #[inline(always)]
    pub(super) fn of(self, text: &[u8]) -> &[u8] {
        &text[(self.0 as u16).into()..self.end().into()]
    }

    /// Its bytes, without the white space around them.
    #[inline(always)]
    pub(super) fn trimmed(self, text: &[u8]) -> &[u8] {
        self.of(text).trim_ascii()
    }
}

/// The first lines of a text, for as long as they have the same number of cells.
#[derive(Default)]
pub(super) struct Cells {
    /// Where each cell starts, which is one past the end of the cell before. Then spare room.
    starts: Vec<u16>,
    pub(super) width: usize,
    pub(super) rows: usize,
}

impl Cells {
    /// Looks at a text of up to [`MOST_BYTES`] that has no quotes. A cell that follows a CR LF
    /// begins with the LF.
    #[simd]
    pub(super) fn find<S: Simd>(&mut self, simd: S, text: &[u8], separator: u8) {
        let (cells, lines) = self.find_starts(simd, text, separator);
        let next_starts = &self.starts[1..=cells];
        let starts_line = |start: &u16| text[usize::from(*start) - 1] != separator;
        self.width = next_starts.iter().position(starts_line).unwrap_or(0) + 1;
        let rows = || next_starts.chunks_exact(self.width);
        self.rows = rows().take_while(|row| starts_line(&row[self.width - 1])).count();
        // Two short lines can pass for one row, but then a line is left over.
        if self.rows < lines {
            let is_one_line = |row: &&[u16]| !row[..self.width - 1].iter().any(starts_line);
            self.rows = rows().take(self.rows).take_while(is_one_line).count();
        }
    }

    /// Fills `starts`, and gives the numbers of cells and of lines that end in the text.
    #[inline(always)]
    fn find_starts<S: Simd>(&mut self, simd: S, text: &[u8], separator: u8) -> (usize, usize) {
        self.starts.resize(self.starts.len().max(1 + text.len() + BLOCK), 0);
        let (blocks, rest) = text.as_chunks::<BLOCK>();
        let mut last = [u8::MAX; BLOCK];
        last[..rest.len()].copy_from_slice(rest);
        let steps = u8x64::from_fn(simd, |lane| lane as u8 + 1);
        let (mut cells, mut lines) = (0, 0);
        // The top bit of each says what the block before ended with.
        let (mut earlier_returns, mut earlier_ends) = (0_u64, u64::MAX);
        for (index, block) in blocks.iter().chain([&last]).enumerate() {
            let bytes = u8x64::load_array_ref(simd, block);
            let returns = bytes.simd_eq(b'\r').to_bitmask();
            let feeds = bytes.simd_eq(b'\n').to_bitmask();
            let mut separators = bytes.simd_eq(separator).to_bitmask();
            let line_ends = returns | feeds & !(returns << 1 | earlier_returns >> 63);
            earlier_returns = returns;
            if separator == b' ' {
                // Several spaces together are one separator, and those that begin a line are none.
                let ends = separators | returns | feeds;
                separators &= !(ends << 1 | earlier_ends >> 63);
                earlier_ends = ends;
            }
            let ends = separators | line_ends;
            let (low, high) = steps.compress(mask8x64::from_bitmask(simd, ends)).widen();
            let (room, first) = (&mut self.starts[1 + cells..][..BLOCK], (index * BLOCK) as u16);
            (low + first).store_slice(&mut room[..BLOCK / 2]);
            (high + first).store_slice(&mut room[BLOCK / 2..]);
            cells += ends.count_ones() as usize;
            lines += line_ends.count_ones() as usize;
        }
        (cells, lines)
    }

    /// The cells of a column, from the top.
    #[inline(always)]
    pub(super) fn column(&self, column: usize) -> impl Iterator<Item = Span> {
        let (width, cells) = (self.width, self.rows * self.width);
        assert!(column < width);
        let rows = self.starts[..cells].chunks_exact(width);
        let next = self.starts[1..=cells].chunks_exact(width);
        rows.zip(next).map(move |(row, next)| Span::new(row[column], next[column] - 1))
    }

    /// Where the line of the last row ends. There must be one.
    pub(super) fn end(&self) -> usize {
        usize::from(self.starts[self.rows * self.width]) - 1
    }
}
