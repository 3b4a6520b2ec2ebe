//! The chunks of a file, gathered into its streams.

use std::collections::HashMap;

use frisson_signal::ClockTime;

use super::{
    clock::Offset,
    stream::{self, Content, Stream},
};
use crate::{
    Error, Moment, ReadOptions,
    binary::{
        column::Catalogue,
        encoding::{Encoding, Number},
        input::Input,
        xml,
    },
    limits, text,
};

const FILE_HEADER: u16 = 1;
const STREAM_HEADER: u16 = 2;
const SAMPLES: u16 = 3;
const CLOCK_OFFSET: u16 = 4;
/// Recorders write this every few seconds, so that a reader can find its way past damage.
const BOUNDARY: &[u8] = b"\x43\xa5\x46\xdc\xcb\xf5\x41\x0f\xb3\x0e\xd5\x46\x73\x83\xcb\xe4";

#[derive(Default)]
pub(super) struct Contents {
    /// When the recorder was started.
    pub(super) began: Option<ClockTime>,
    pub(super) streams: Vec<Stream>,
    /// The first byte that could not be read.
    pub(super) first_damage: Option<u64>,
    index_of: HashMap<[u8; 4], usize>,
}

impl Contents {
    pub(super) fn read(input: &mut Input, options: &ReadOptions) -> Result<Self, Error> {
        let (mut contents, mut catalogue) = (Self::default(), Catalogue::new(options));
        while input.left() > 0 {
            let start = input.position();
            if !contents.read_chunk(input, &mut catalogue)? {
                contents.first_damage.get_or_insert(start);
                input.seek(start + 1)?;
                skip_past_boundary(input)?;
            }
        }
        Ok(contents)
    }

    /// False if the chunk is damaged.
    fn read_chunk(&mut self, input: &mut Input, catalogue: &mut Catalogue) -> Result<bool, Error> {
        let Some((tag, id, bytes)) = open_chunk(input)? else { return Ok(false) };
        let stream = self.index_of.get(&id).map(|&index| &mut self.streams[index]);
        match (tag, stream) {
            (FILE_HEADER, _) => self.began = began(&text::decode(input.take_header(bytes)?)),
            (STREAM_HEADER, None) => {
                limits::check(self.streams.len() + 1, limits::CHANNELS, "streams")?;
                self.index_of.insert(id, self.streams.len());
                self.streams.push(Stream::new(input.take_header(bytes)?, catalogue)?);
            }
            (SAMPLES | CLOCK_OFFSET, None) => return Ok(false),
            (SAMPLES, Some(stream)) if stream.is_wanted() => {
                let is_whole = stream.read_samples(input.take(bytes)?).is_some();
                let limit = match (&stream.content, stream.nominal) {
                    (Content::Markers(_), None) => limits::EVENTS,
                    _ => limits::SAMPLES,
                };
                limits::check(stream.times_s.len(), limit, "samples in a stream")?;
                return Ok(is_whole);
            }
            (CLOCK_OFFSET, Some(stream)) => {
                let chunk = input.take(bytes)?;
                let seconds =
                    |at| Encoding::little(Number::F64).at(chunk, at).filter(|s| s.is_finite());
                let offset = seconds(0).zip(seconds(8));
                stream.offsets.extend(offset.map(|(time_s, value_s)| Offset { time_s, value_s }));
            }
            _ => input.skip(bytes)?,
        }
        Ok(true)
    }
}

/// Takes a chunk's tag and its stream's id, if it has one, and gives the size of the rest.
fn open_chunk(input: &mut Input) -> Result<Option<(u16, [u8; 4], usize)>, Error> {
    let left = input.left();
    let head = input.peek(15)?;
    let mut rest = head;
    let mut parse = || {
        let bytes = stream::length(&mut rest)?;
        let end = bytes.checked_add(head.len() - rest.len()).filter(|end| *end <= left)?;
        let tag = u16::from_le_bytes(*rest.split_off(..2)?.first_chunk()?);
        let has_id = (STREAM_HEADER..=CLOCK_OFFSET).contains(&tag);
        let id = if has_id { *rest.split_off(..4)?.first_chunk()? } else { [0; 4] };
        let taken = head.len() - rest.len();
        Some((taken, (tag, id, end.checked_sub(taken)?)))
    };
    let Some((taken, chunk)) = parse() else { return Ok(None) };
    input.skip(taken)?;
    Ok(Some(chunk))
}

fn skip_past_boundary(input: &mut Input) -> Result<(), Error> {
    const WINDOW_BYTES: usize = 4096;
    while input.left() >= BOUNDARY.len() {
        let window = input.peek(WINDOW_BYTES)?;
        match (memchr::memmem::find(window, BOUNDARY), window.len()) {
            (Some(at), _) => return input.skip(at + BOUNDARY.len()),
            (None, searched) => input.skip(searched + 1 - BOUNDARY.len())?,
        }
    }
    input.skip(input.left())
}

fn began(header: &str) -> Option<ClockTime> {
    let document = xml::parse(header).ok()?;
    Moment::parse_dated(xml::text_of(document.root_element(), "datetime"), None).ok()
}
