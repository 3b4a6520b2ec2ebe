//! EDF and EDF+, and their 24-bit forms BDF and BDF+.
//!
//! After the header come records of equal length, each with a stretch of every signal.

mod annotations;
mod header;

use std::path::Path;

use frisson_signal::{Rate, Recording};

use self::{
    annotations::Annotations,
    header::{Header, SignalHeader},
};
use super::{
    GapBudget,
    column::{Catalogue, Column},
    cut_short,
    encoding::{Encoding, Number},
    frames,
    input::Input,
    stated_rate,
    trigger::{Coding, Trigger},
};
use crate::{
    Error, ReadOptions,
    error::quoted,
    format::{Format, Probe},
    limits, names,
    timeline::describe_gaps,
};

/// Recorders round the times of their records, so a pause this short is none.
const SLACK_S: f64 = 0.002;

pub(super) const EDF: Edf =
    Edf { name: "edf", magic: b"0       ", encoding: Encoding::little(Number::I16) };
pub(super) const BDF: Edf =
    Edf { name: "bdf", magic: b"\xffBIOSEMI", encoding: Encoding::little(Number::I24) };

pub(super) struct Edf {
    name: &'static str,
    magic: &'static [u8],
    encoding: Encoding,
}

impl Format for Edf {
    fn name(&self) -> &'static str {
        self.name
    }

    fn recognises(&self, probe: &Probe) -> bool {
        probe.bytes.starts_with(self.magic)
            && (probe.extension == self.name || header::is_consistent(&probe.bytes))
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let mut input = Input::open(path)?.sparse()?;
        let header = Header::read(&mut input)?;
        if header.signals.iter().all(SignalHeader::is_annotations) {
            return Err(Error::invalid("holds no signals; give the file that was recorded"));
        }
        let mut recording = Recording::default();
        let records = Records::of(&header, &input, self.encoding, &mut recording.notes)?;
        let onsets_s = records.read_annotations(&mut input, &header, &mut recording)?;

        let mut catalogue = Catalogue::new(options);
        let mut tracks = Vec::new();
        for (signal, offset) in records.signals(&header) {
            if signal.is_annotations() || signal.samples == 0 {
                continue;
            }
            let rate = stated_rate(signal.samples as f64 / header.record_s)?;
            let column = self.column(signal, &mut catalogue, &mut recording.notes)?;
            let column = column.filter(Column::is_wanted);
            tracks.extend(column.map(|column| Track {
                column,
                rate,
                offset,
                samples: signal.samples,
                filled: 0,
            }));
        }
        records.read_samples(&mut input, &onsets_s, &mut tracks)?;
        tracks.into_iter().for_each(|track| track.column.finish(track.rate, &mut recording));
        Ok(recording)
    }
}

impl Edf {
    /// `None` for a signal that cannot be scaled and is not needed.
    fn column(
        &self,
        signal: &SignalHeader,
        catalogue: &mut Catalogue,
        notes: &mut Vec<String>,
    ) -> Result<Option<Column>, Error> {
        let mut column = catalogue.column(&signal.label, &signal.unit)?;
        column.encoding = self.encoding;
        column.trigger = match names::key(&signal.label).as_str() {
            "status" if self.encoding.number == Number::I24 => Some(Coding::Status),
            "status" | "trigger" | "triggers" | "trig" | "marker" | "markers" | "event"
            | "events" => Some(Coding::Numbers),
            _ => None,
        }
        .map(Trigger::new);
        let Some(scale) = signal.scale else {
            let fault = format!("{} has no physical or digital range", quoted(&column.name));
            if column.is_essential {
                return Err(Error::damaged(fault));
            }
            notes.extend(column.is_wanted().then(|| format!("{fault}, and is left out.")));
            return Ok(None);
        };
        (column.gain, column.offset) = scale;
        Ok(Some(column))
    }
}

/// A wanted signal, and where it is in each record.
struct Track {
    column: Column,
    rate: Rate,
    offset: usize,
    samples: usize,
    /// The samples so far, gaps included.
    filled: usize,
}

/// The whole records that a file holds.
struct Records {
    first_byte: u64,
    bytes: usize,
    count: usize,
    sample_bytes: usize,
}

impl Records {
    fn of(
        header: &Header,
        input: &Input,
        encoding: Encoding,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let sample_bytes = encoding.width();
        let bytes = header.signals.iter().map(|signal| signal.samples * sample_bytes).sum();
        let count = input.left().checked_div(bytes).filter(|count| *count > 0);
        let count = count.ok_or_else(|| input.damaged("it holds no whole record"))?;
        // A recorder that is stopped abruptly never updates the header, so the size decides.
        match header.records {
            Some(stated) if stated > count => notes.push(cut_short(count as f64 * header.record_s)),
            Some(stated) if stated < count => {
                notes.push(format!("The header counts {stated} records; all {count} are read."));
            }
            _ => {}
        }
        Ok(Self { first_byte: input.position(), bytes, count, sample_bytes })
    }

    /// Each signal with its offset in a record.
    fn signals<'a>(&self, header: &'a Header) -> impl Iterator<Item = (&'a SignalHeader, usize)> {
        header.signals.iter().scan(0, |end, signal| {
            let start = std::mem::replace(end, *end + signal.samples * self.sample_bytes);
            Some((signal, start))
        })
    }

    fn seek(&self, input: &mut Input, record: usize, offset: usize) -> Result<(), Error> {
        input.seek(self.first_byte + (record * self.bytes + offset) as u64)
    }

    /// Sets the start and the events. For a discontinuous file, gives when each record starts.
    fn read_annotations(
        &self,
        input: &mut Input,
        header: &Header,
        recording: &mut Recording,
    ) -> Result<Vec<f64>, Error> {
        let holds_text = |signal: &SignalHeader| signal.is_annotations() && signal.samples > 0;
        let signals: Vec<_> =
            self.signals(header).filter(|(signal, _)| holds_text(signal)).collect();
        let (mut annotations, mut onsets_s) = (Annotations::default(), Vec::new());
        for record in 0..self.count {
            for (index, (signal, offset)) in signals.iter().enumerate() {
                self.seek(input, record, *offset)?;
                let onset_s = annotations.read(input.take(signal.samples * self.sample_bytes)?)?;
                if index == 0 && header.is_discontinuous {
                    onsets_s.push(onset_s.ok_or_else(|| input.damaged("a record has no time"))?);
                } else if (index, record) == (0, 0) {
                    onsets_s.extend(onset_s);
                }
            }
        }
        let zero_s = onsets_s.first().copied().unwrap_or(0.0);
        onsets_s.iter_mut().for_each(|onset_s| *onset_s -= zero_s);
        recording.start = header.start.as_ref().and_then(|start| start.after(zero_s));
        recording.events = annotations.events;
        recording.events.iter_mut().for_each(|event| event.onset_s -= zero_s);
        if let count @ 1.. = annotations.unreadable {
            recording.notes.push(format!("{count} annotations are damaged and left out."));
        }
        recording.notes.extend(describe_pauses(&onsets_s, header.record_s)?);
        Ok(onsets_s)
    }

    fn read_samples(
        &self,
        input: &mut Input,
        onsets_s: &[f64],
        tracks: &mut [Track],
    ) -> Result<(), Error> {
        let last_s = onsets_s.iter().copied().fold(0.0, f64::max);
        let mut budget = GapBudget::default();
        for Track { column, rate, samples, .. } in tracks.iter_mut() {
            let present = self.count * *samples;
            let with_gaps = (last_s * rate.hz()).round() + *samples as f64;
            budget.spend(present, with_gaps)?;
            column.reserve(limits::check_span(present, with_gaps)?.max(present))?;
        }
        for record in 0..self.count {
            for track in tracks.iter_mut() {
                let slot =
                    onsets_s.get(record).map_or(0, |onset_s| track.rate.samples_in(*onset_s));
                let gap = slot.saturating_sub(track.filled);
                let gap = if track.rate.seconds(gap) > SLACK_S { gap } else { 0 };
                track.column.pad(gap);
                self.seek(input, record, track.offset)?;
                frames::read_run(input, track.samples, &mut track.column)?;
                track.filled += gap + track.samples;
            }
        }
        Ok(())
    }
}

/// Says where records do not follow on, and refuses records that go back over the same time.
fn describe_pauses(onsets_s: &[f64], record_s: f64) -> Result<Option<String>, Error> {
    let pauses = onsets_s.windows(2).map(|pair| pair[0] + record_s..pair[1]);
    if let Some(back) = pauses.clone().find(|pause| pause.start - pause.end > record_s / 2.0) {
        let at_s = back.start;
        return Err(Error::damaged(format_args!("its records go back in time at {at_s:.2} s")));
    }
    Ok(describe_gaps("The records", pauses.filter(|pause| pause.end - pause.start > SLACK_S)))
}
