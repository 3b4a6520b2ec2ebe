//! How much a file may hold. Each limit is far above what a study produces.

use std::io::{self, Read};

use crate::Error;

/// Samples in one channel, gaps included: 180 days at 32 Hz, or 69 hours at 2 kHz.
pub const SAMPLES: usize = 500_000_000;
/// Channels in a recording, or columns in a table.
pub const CHANNELS: usize = 16_384;
/// Events in a recording.
pub const EVENTS: usize = 2_000_000;
/// Bytes in a header, a sidecar or one row of a table.
pub const TEXT_BYTES: usize = 4 << 20;
/// Rows in a manifest, or in a table of labels, intervals or events.
pub const SHEET_ROWS: usize = 5_000_000;
/// Folders within folders, in a search.
pub const FOLDER_DEPTH: usize = 64;
/// Compressed data may grow this many times, beyond [`FREE_EXPANSION_BYTES`].
pub const EXPANSION: u64 = 100;
/// Bytes that compressed data may grow to, however small it is.
pub const FREE_EXPANSION_BYTES: u64 = 16 << 20;
/// Gaps may be this many times longer than a channel's data, beyond [`FREE_GAP_SAMPLES`].
pub const GAP_RATIO: usize = 20;
/// Samples that a channel's gaps may take up, however little data it has: 57 days at 4 Hz.
pub const FREE_GAP_SAMPLES: usize = 20_000_000;

/// Passes a count on if it is within its limit. `what` is plural, such as "channels".
pub(crate) fn check(count: usize, limit: usize, what: &str) -> Result<usize, Error> {
    if count <= limit {
        return Ok(count);
    }
    Err(Error::too_large(format!(
        "has more than {limit} {what}, which is the limit; split the file or export less"
    )))
}

/// Checks the length that a channel of `present` samples would have with its gaps.
pub(crate) fn check_span(present: usize, with_gaps: f64) -> Result<usize, Error> {
    if with_gaps <= (FREE_GAP_SAMPLES + present.saturating_mul(GAP_RATIO)) as f64 {
        return check(with_gaps as usize, SAMPLES, "samples in a channel");
    }
    Err(Error::too_large(format!(
        "the timestamps spread {present} samples over the time of {with_gaps:.3e}; \
         correct the stray timestamp, or split the file at its longest gap"
    )))
}

/// Checks the size that some compressed bytes have grown to, or say that they will.
pub(crate) fn check_expansion(compressed_bytes: u64, bytes: u64) -> Result<(), Error> {
    if bytes.saturating_sub(FREE_EXPANSION_BYTES) / EXPANSION <= compressed_bytes {
        return Ok(());
    }
    Err(Error::too_large(format!(
        "unpacks to more than {EXPANSION} times its size, which is the limit; \
         if you trust it, unpack it first"
    )))
}

/// A decompressor that fails once it has given more than its input so far may grow to. Going by
/// the whole input would let a large bomb fill the memory first.
pub(crate) struct Expanding<R> {
    decoder: R,
    /// How many compressed bytes the decoder has taken.
    taken: fn(&R) -> u64,
    bytes: u64,
    /// The bytes given beyond what [`EXPANSION`] allows, since it last allowed them all.
    excess: u64,
}

impl<R: Read> Expanding<R> {
    pub(crate) fn new(decoder: R, taken: fn(&R) -> u64) -> Self {
        Self { decoder, taken, bytes: 0, excess: 0 }
    }

    /// Whether the latest stretch has grown faster than a whole file may.
    pub(crate) fn is_suspect(&self) -> bool {
        self.excess > FREE_EXPANSION_BYTES / 64
    }
}

impl<R: Read> Read for Expanding<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let taken_before = (self.taken)(&self.decoder);
        let count = self.decoder.read(buffer)?;
        let taken = (self.taken)(&self.decoder);
        self.bytes += count as u64;
        self.excess =
            (self.excess + count as u64).saturating_sub(EXPANSION * (taken - taken_before));
        check_expansion(taken, self.bytes).map_err(io::Error::other)?;
        Ok(count)
    }
}
