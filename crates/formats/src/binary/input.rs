//! A file that gives no more bytes than it has.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use crate::{Error, gzip, limits, text};

/// Small, because readers skip from one wanted stretch to the next.
const BUFFER_BYTES: usize = 8 << 10;
/// Smaller still, for a reader that wants little of each record.
const SPARSE_BUFFER_BYTES: usize = 1 << 10;

pub(super) struct Input {
    reader: BufReader<File>,
    position: u64,
    length: u64,
    taken: Vec<u8>,
}

impl Input {
    /// Opens bare samples, whose first bytes could be anything.
    pub(super) fn raw(path: &Path) -> Result<Self, Error> {
        Self::of(File::open(path)?)
    }

    /// Opens a file that starts with a header, and so shows whether it is gzipped.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let mut input = Self::raw(path)?;
        if !input.peek(2)?.starts_with(gzip::MAGIC) {
            return Ok(input);
        }
        let mut unpacked = tempfile::tempfile()?;
        io::copy(&mut text::open(path)?, &mut unpacked)?;
        unpacked.rewind()?;
        Self::of(unpacked)
    }

    fn of(file: File) -> Result<Self, Error> {
        let length = file.metadata()?.len();
        let reader = BufReader::with_capacity(BUFFER_BYTES, file);
        Ok(Self { reader, position: 0, length, taken: Vec::new() })
    }

    /// The same input, reading less far ahead.
    pub(super) fn sparse(self) -> Result<Self, Error> {
        let mut file = self.reader.into_inner();
        file.seek(SeekFrom::Start(self.position))?;
        Ok(Self { reader: BufReader::with_capacity(SPARSE_BUFFER_BYTES, file), ..self })
    }

    pub(super) fn position(&self) -> u64 {
        self.position
    }

    /// The bytes after the position.
    pub(super) fn left(&self) -> usize {
        usize::try_from(self.length - self.position).unwrap_or(usize::MAX)
    }

    pub(super) fn seek(&mut self, position: u64) -> Result<(), Error> {
        self.check_end(position)?;
        self.reader.seek_relative(position as i64 - self.position as i64)?;
        self.position = position;
        Ok(())
    }

    pub(super) fn skip(&mut self, count: usize) -> Result<(), Error> {
        self.seek(self.position.saturating_add(count as u64))
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&[u8], Error> {
        self.check_end(self.position.saturating_add(count as u64))?;
        if self.taken.len() < count {
            self.taken.resize(count, 0);
        }
        self.reader.read_exact(&mut self.taken[..count])?;
        self.position += count as u64;
        Ok(&self.taken[..count])
    }

    /// Lets a decoder take as much of the next `count` bytes as it needs, and passes over the rest.
    pub(super) fn stream(
        &mut self,
        count: usize,
        decode: impl FnOnce(&mut dyn Read) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let end = self.position.saturating_add(count as u64);
        self.check_end(end)?;
        let mut part = self.reader.by_ref().take(count as u64);
        let outcome = decode(&mut part);
        self.position = end - part.limit();
        outcome.and(self.seek(end))
    }

    /// Takes a header, which has a limit of its own.
    pub(super) fn take_header(&mut self, count: usize) -> Result<&[u8], Error> {
        self.check_end(self.position.saturating_add(count as u64))?;
        self.take(limits::check(count, limits::TEXT_BYTES, "bytes of header")?)
    }

    /// Up to `count` bytes, which stay to be taken.
    pub(super) fn peek(&mut self, count: usize) -> Result<&[u8], Error> {
        let (position, count) = (self.position, count.min(self.left()));
        self.take(count)?;
        self.seek(position)?;
        Ok(&self.taken[..count])
    }

    /// The error for something that cannot be right, near the position.
    pub(super) fn damaged(&self, cause: &str) -> Error {
        Error::damaged(format_args!("{cause}, near byte {}", self.position))
    }

    fn check_end(&self, end: u64) -> Result<(), Error> {
        if end <= self.length { Ok(()) } else { Err(self.damaged("it ends too soon")) }
    }
}
