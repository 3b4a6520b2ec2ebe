//! Bytes to text, for every reader.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{
    Error,
    error::within,
    gzip::{self, Gzip},
    limits,
};

const BUFFER_BYTES: usize = 64 << 10;

fn encoding_of(sample: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    // Without a Western domain as a hint, the two bytes of "µS" are taken for one Chinese character.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

/// Decodes a name, a unit or a header.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode(bytes).0
}

/// Turns a stream of text into UTF-8.
pub(crate) fn decoding<'a>(mut bytes: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let head = head(&mut bytes, BUFFER_BYTES)?;
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_of(&head)))
        .bom_override(true)
        .strip_bom(true)
        .build_with_buffer(io::Cursor::new(head).chain(bytes), vec![0; BUFFER_BYTES])
}

/// Reads a short text, such as a header or a sidecar, in whichever encoding it has.
pub fn read_small(path: &Path) -> Result<String, Error> {
    within(path, || {
        let bytes = head(open(path)?, limits::TEXT_BYTES + 1)?;
        limits::check(bytes.len(), limits::TEXT_BYTES, "bytes of header")?;
        Ok(decode(&bytes).into_owned())
    })
}

/// A file's bytes, unpacked if it is gzipped.
pub(crate) fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let mut bytes = BufReader::new(File::open(path)?);
    let is_packed = bytes.fill_buf()?.starts_with(gzip::MAGIC);
    Ok(if is_packed { Box::new(Gzip::new(bytes, path)) } else { Box::new(bytes) })
}

/// The first bytes of a stream.
pub(crate) fn head(bytes: impl Read, count: usize) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(count.min(BUFFER_BYTES));
    bytes.take(count as u64).read_to_end(&mut head)?;
    Ok(head)
}

/// The lines of a text that are not blank, whatever ends them.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(['\n', '\r']).filter(|line| !line.trim().is_empty())
}

/// Visits each line of a stream that is not blank, trimmed, with its number from 1. An error gets
/// that number.
pub(crate) fn each_line(
    bytes: impl Read,
    mut visit: impl FnMut(usize, &str) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut source = decoding(bytes)?.chain(&b"\n"[..]);
    let (mut buffer, mut number, mut last_end) = (Vec::new(), 0, b'\n');
    loop {
        let unfinished = buffer.len();
        if source.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut buffer)? == 0 {
            return Ok(());
        }
        let Some(last) = memchr::memrchr2(b'\n', b'\r', &buffer[unfinished..]) else { continue };
        let whole = str::from_utf8(&buffer[..=unfinished + last]).map_err(Error::damaged)?;
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', whole.as_bytes()) {
            let completes_pair = start == end && last_end == b'\r' && buffer[end] == b'\n';
            number += usize::from(!completes_pair);
            let line = whole[start..end].trim_ascii();
            if !line.is_empty() {
                visit(number, line).map_err(|error| error.at_line(number))?;
            }
            (start, last_end) = (end + 1, buffer[end]);
        }
        buffer.drain(..start);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_keep_their_numbers_whatever_ends_them() {
        let long = "x".repeat(2 * BUFFER_BYTES - 1);
        for end in ["\n", "\r\n", "\r"] {
            let mut seen = Vec::new();
            let text = [&long, "", " b ", "c"].join(end);
            each_line(text.as_bytes(), |number, line| {
                seen.push((number, line.len()));
                Ok(())
            })
            .unwrap();
            assert_eq!(seen, [(1, long.len()), (3, 1), (4, 1)], "{end:?}");
        }
    }
}
