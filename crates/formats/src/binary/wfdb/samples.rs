//! Signal files, after signal(5) in the WFDB Applications Guide.

use std::{ops::Range, path::Path};

use frisson_signal::Recording;

use super::header::{Header, SignalLine};
use crate::{
    Error, ReadOptions,
    binary::{
        column::{Catalogue, Column},
        input::Input,
        stated_rate,
    },
    error::{quoted, within},
    limits,
    paths::folder_of,
};

/// A whole number of the groups of bytes in which any format packs its samples.
const CHUNK_BYTES: usize = 12 << 13;

/// Adds the signals that the options keep to a recording.
pub(super) fn read(
    path: &Path,
    header: &Header,
    signals: &[SignalLine],
    options: &ReadOptions,
    recording: &mut Recording,
) -> Result<(), Error> {
    let mut catalogue = Catalogue::new(options);
    for group in signals.chunk_by(|a, b| a.file == b.file).filter(|group| group[0].format != 0) {
        let (mut tracks, mut frame_len) = (Vec::new(), 0);
        for line in group {
            let column = catalogue.column(&line.name, &line.unit)?;
            tracks.extend(column.is_kept().then(|| Track::new(line, column, frame_len)));
            frame_len += line.per_frame;
        }
        if tracks.is_empty() {
            continue;
        }
        let file = folder_of(path).join(&group[0].file);
        let frames =
            within(&file, || read_frames(&file, frame_len, header.frames, &group[0], &mut tracks))?;
        if let Some(stated) = header.frames.filter(|stated| frames < *stated) {
            let file = quoted(&group[0].file);
            recording
                .notes
                .push(format!("{file} is cut short: it has {frames} of {stated} frames."));
        }
        for Track { line, column, .. } in tracks {
            column.finish(stated_rate(header.frame_rate.hz() * line.per_frame as f64)?, recording);
        }
    }
    Ok(())
}

/// Deals the samples of a file out to its signals, and gives the number of whole frames. The
/// `first` of its signals says how all are stored.
fn read_frames(
    path: &Path,
    frame_len: usize,
    stated: Option<usize>,
    first: &SignalLine,
    tracks: &mut [Track],
) -> Result<usize, Error> {
    let mut input = Input::raw(path)?;
    input.seek(first.byte_offset)?;
    // No format stores a sample in less than a byte.
    let room = stated.unwrap_or(0).min(input.left() / frame_len);
    for track in &mut *tracks {
        track.column.reserve(limits::SAMPLES.min(room * track.line.per_frame))?;
    }
    let (most, mut frames) = (stated.unwrap_or(usize::MAX), 0);
    let (mut samples, mut own) = (Vec::new(), Vec::new());
    while frames < most && input.left() > 0 {
        unpack(first.format, input.take(CHUNK_BYTES.min(input.left()))?, &mut samples)?;
        let count = (samples.len() / frame_len).min(most - frames);
        frames += count;
        for track in &mut *tracks {
            limits::check(frames * track.line.per_frame, limits::SAMPLES, "samples in a channel")?;
            pick(&samples[..count * frame_len], frame_len, track.places.clone(), &mut own);
            track.extend(&mut own);
        }
        samples.drain(..count * frame_len);
    }
    Ok(frames)
}

/// Replaces `picked` by the samples at some places in each frame.
fn pick(frames: &[i32], frame_len: usize, places: Range<usize>, picked: &mut Vec<i32>) {
    picked.clear();
    if places.len() == 1 {
        picked.extend(frames.chunks_exact(frame_len).map(|frame| frame[places.start]));
    } else {
        picked.extend(frames.chunks_exact(frame_len).flat_map(|frame| &frame[places.clone()]));
    }
}

fn unpack(format: u16, bytes: &[u8], samples: &mut Vec<i32>) -> Result<(), Error> {
    /// The last group may be incomplete, and hold fewer samples.
    fn each<const BYTES: usize, const COUNT: usize>(
        bytes: &[u8],
        samples: &mut Vec<i32>,
        unpack: impl Fn([u8; BYTES]) -> [i32; COUNT],
    ) {
        let (groups, rest) = bytes.as_chunks::<BYTES>();
        samples.extend(groups.iter().flat_map(|group| unpack(*group)));
        let last = unpack(std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)));
        samples.extend(last.into_iter().take(rest.len() * COUNT / BYTES));
    }
    let signed = |value: u32, bits: u32| (value << (32 - bits)).cast_signed() >> (32 - bits);
    let word = |low: u8, high: u8| u32::from(u16::from_le_bytes([low, high]));
    match format {
        8 => each(bytes, samples, |[byte]| [i32::from(byte.cast_signed())]),
        80 => each(bytes, samples, |[byte]| [i32::from(byte) - 0x80]),
        16 => each(bytes, samples, |pair| [i32::from(i16::from_le_bytes(pair))]),
        61 => each(bytes, samples, |pair| [i32::from(i16::from_be_bytes(pair))]),
        160 => each(bytes, samples, |pair| [i32::from(u16::from_le_bytes(pair)) - 0x8000]),
        24 => each(bytes, samples, |[a, b, c]| [i32::from_le_bytes([0, a, b, c]) >> 8]),
        32 => each(bytes, samples, |four| [i32::from_le_bytes(four)]),
        212 => {
            each(bytes, samples, |[a, b, c]| [word(a, b), word(c, b >> 4)].map(|x| signed(x, 12)))
        }
        310 => each(bytes, samples, |[a, b, c, d]| {
            let (first, second) = (word(a, b), word(c, d));
            [first >> 1, second >> 1, first >> 11 | second >> 11 << 5].map(|x| signed(x, 10))
        }),
        311 => each(bytes, samples, |four| {
            [0, 10, 20].map(|shift| signed(u32::from_le_bytes(four) >> shift, 10))
        }),
        _ => {
            return Err(Error::invalid(format!(
                "is in WFDB format {format}, which frisson does not read; convert it to format 16"
            )));
        }
    }
    Ok(())
}

/// A wanted signal, and where it is in each frame.
struct Track<'a> {
    line: &'a SignalLine,
    column: Column,
    places: Range<usize>,
    /// The last stored value, to which format 8 adds the next.
    level: i32,
    /// Samples still to drop, of a signal that is stored late.
    skew: usize,
}

impl<'a> Track<'a> {
    fn new(line: &'a SignalLine, column: Column, first: usize) -> Self {
        let skew = line.skew.saturating_mul(line.per_frame);
        Self { line, column, places: first..first + line.per_frame, level: line.initial, skew }
    }

    fn extend(&mut self, stored: &mut [i32]) {
        let line = self.line;
        // The lowest value that a format can store marks a sample as invalid.
        let bits = match line.format {
            80 => 8,
            310 | 311 => 10,
            212 => 12,
            16 | 61 | 160 => 16,
            24 => 24,
            _ => 32,
        };
        let invalid = i32::MIN >> (32 - bits);
        if line.format == 8 {
            for difference in &mut *stored {
                self.level = self.level.wrapping_add(*difference);
                *difference = self.level;
            }
        }
        let (baseline, gain) = (line.baseline, line.gain);
        let dropped = self.skew.min(stored.len());
        self.skew -= dropped;
        self.column.extend(stored[dropped..].iter().map(|&level| {
            let level = if level == invalid { f64::NAN } else { f64::from(level) };
            (level - baseline) / gain
        }));
    }
}
