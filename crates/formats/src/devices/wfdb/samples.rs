//! Signal files, after signal(5) in the WFDB Applications Guide.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
};

use frisson_signal::{Channel, Rate, Recording, Signal};

use super::header::{Header, SignalLine};
use crate::{
    Error, ReadOptions,
    error::{quoted, within},
    format::folder_of,
    limits, names,
    table::columns::{Numbers, Sink, reserve},
};

/// A whole number of the groups of bytes in which any format packs its samples.
const CHUNK_BYTES: u64 = 12 << 13;

/// Adds the signals that the options keep to a recording.
pub(super) fn read(
    path: &Path,
    header: &Header,
    signals: &[SignalLine],
    options: &ReadOptions,
    recording: &mut Recording,
) -> Result<(), Error> {
    for group in signals.chunk_by(|a, b| a.file == b.file).filter(|group| group[0].format != 0) {
        let is_kept =
            |line: &SignalLine| options.keeps(&line.name, names::kind_of(&line.name, &line.unit));
        let mut stored: Vec<Option<Decoded>> =
            group.iter().map(|line| is_kept(line).then(|| Decoded::new(line))).collect();
        if stored.iter().all(Option::is_none) {
            continue;
        }
        let file = folder_of(path).join(&group[0].file);
        let frames = within(&file, || read_frames(&file, group, header.frames, &mut stored))?;
        if let Some(stated) = header.frames.filter(|stated| frames < *stated) {
            let file = quoted(&group[0].file);
            recording
                .notes
                .push(format!("{file} is cut short: it has {frames} of {stated} frames."));
        }
        for (line, values) in
            group.iter().zip(stored).filter_map(|(line, values)| Some((line, values?)))
        {
            let rate = Rate::new(header.frame_rate.hz() * line.per_frame as f64)?;
            let signal = Signal::new(values.numbers.samples, rate, line.unit.clone());
            let kind = names::kind_of(&line.name, &line.unit);
            recording.channels.push(Channel { name: line.name.clone(), kind, signal });
        }
    }
    Ok(())
}

/// Deals the samples of a file out to its signals, and gives the number of whole frames.
fn read_frames(
    path: &Path,
    group: &[SignalLine],
    stated: Option<usize>,
    stored: &mut [Option<Decoded>],
) -> Result<usize, Error> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(group[0].byte_offset))?;
    let frame_len: usize = group.iter().map(|line| line.per_frame).sum();
    let most = stated.unwrap_or(usize::MAX);
    // No format stores a sample in less than a byte.
    let room = stated.unwrap_or(0).min(file.metadata()?.len() as usize / frame_len);
    for (line, values) in group.iter().zip(&mut *stored) {
        if let Some(values) = values {
            reserve(&mut values.numbers.samples, limits::SAMPLES.min(room * line.per_frame))?;
        }
    }
    let (mut bytes, mut samples, mut frames) = (Vec::new(), Vec::new(), 0);
    let mut own = Vec::new();
    while frames < most && file.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes)? > 0 {
        unpack(group[0].format, &bytes, &mut samples)?;
        bytes.clear();
        let count = (samples.len() / frame_len).min(most - frames);
        let mut first = 0;
        for (line, values) in group.iter().zip(&mut *stored) {
            if let Some(values) = values {
                pick(
                    &samples[..count * frame_len],
                    frame_len,
                    first..first + line.per_frame,
                    &mut own,
                );
                values.extend(line, &mut own);
                limits::check(
                    values.numbers.samples.len(),
                    limits::SAMPLES,
                    "samples in a channel",
                )?;
            }
            first += line.per_frame;
        }
        samples.drain(..count * frame_len);
        frames += count;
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

/// A signal's physical values so far.
struct Decoded {
    numbers: Numbers,
    /// The last stored value, to which format 8 adds the next.
    level: i32,
    /// Samples still to drop, of a signal that is stored late.
    skew: usize,
    batch: Vec<f64>,
}

impl Decoded {
    fn new(line: &SignalLine) -> Self {
        let numbers = Numbers::new(names::kind_of(&line.name, &line.unit));
        Self {
            numbers,
            level: line.initial,
            skew: line.skew.saturating_mul(line.per_frame),
            batch: Vec::new(),
        }
    }

    fn extend(&mut self, line: &SignalLine, stored: &mut [i32]) {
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
        self.batch.clear();
        self.batch.extend(stored.iter().map(|&level| {
            let level = if level == invalid { f64::NAN } else { f64::from(level) };
            (level - baseline) / gain
        }));
        let dropped = self.skew.min(self.batch.len());
        self.skew -= dropped;
        self.numbers.push_numbers(&self.batch[dropped..]);
    }
}
