//! Text, eight bytes at a time. A word holds the first of them lowest.

/// A word with one byte in all eight places.
const fn each(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The high bit of each of a word's bytes that equals a byte.
#[inline(always)]
pub(super) fn matching(word: u64, byte: u8) -> u64 {
    let differences = word ^ each(byte);
    !(((differences & each(0x7f)) + each(0x7f)) | differences) & each(0x80)
}
