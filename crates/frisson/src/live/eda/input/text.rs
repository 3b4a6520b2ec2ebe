//! Samples as lines of text: a number each, or fields that a header or `--columns` names.

use std::{
    collections::BTreeMap,
    io::{ErrorKind, Read},
    mem,
};

use frisson_signal::Rate;

use super::{
    Job, Message, Reading,
    fields::{self, Columns, Sample},
    frames::Frames,
    now,
    outbox::{MOST_PARTICIPANTS, Outbox, Stopped},
};
use crate::Error;

/// A longer line is noise, and only this much of it is kept.
const LONGEST_LINE: usize = 4096;
/// If this many lines of numbers come before one that fits the columns, none will.
const MOST_MISFITS: usize = 20;
/// A name must come this often to be a participant's, and no garbled one.
const INTRODUCTIONS: usize = 3;

pub fn open(name: &str, mut source: Box<dyn Read + Send>, reading: &Reading) -> Result<Job, Error> {
    let mut lines = Lines::new(name, reading)?;
    Ok(Box::new(move |outbox| {
        lines.begin(outbox)?;
        let mut buffer = vec![0; 1 << 14];
        loop {
            match source.read(&mut buffer) {
                Ok(0) => return lines.end(outbox),
                Ok(count) => lines.push(&buffer[..count], outbox)?,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(lines.fail(&format!("cannot be read: {error}"), outbox)),
            }
        }
    }))
}

/// Reads bytes that come in pieces of any size.
#[derive(Debug)]
pub struct Lines {
    name: String,
    reading: Reading,
    rate: Rate,
    /// Whether lines arrive as their samples are taken, and never from a file.
    is_prompt: bool,
    unfinished: Vec<u8>,
    is_cut: bool,
    /// The likeliest header among the lines before the first sample.
    header: String,
    wordy: usize,
    misfits: usize,
    columns: Option<Columns>,
    participants: BTreeMap<String, Frames>,
    newcomers: BTreeMap<String, Vec<Sample>>,
}

impl Lines {
    pub fn new(name: &str, reading: &Reading) -> Result<Self, Error> {
        let refusal = || Error::Live(format!("{name} does not state its rate; give --rate HZ"));
        Ok(Self {
            name: name.into(),
            rate: reading.options.rate.ok_or_else(refusal)?,
            reading: reading.clone(),
            is_prompt: false,
            unfinished: Vec::new(),
            is_cut: false,
            header: String::new(),
            wordy: 0,
            misfits: 0,
            columns: None,
            participants: BTreeMap::new(),
            newcomers: BTreeMap::new(),
        })
    }

    /// For a device that is already sending, and is joined in the middle of a line.
    pub fn prompt(self) -> Self {
        Self { is_prompt: true, is_cut: true, ..self }
    }

    pub fn begin(&self, outbox: &Outbox) -> Result<(), Stopped> {
        outbox.send(Message::Awaited(self.name.clone()))
    }

    /// The line in progress has lost a part, which could leave another number.
    pub fn skip_to_next(&mut self) {
        self.unfinished.clear();
        self.is_cut = true;
    }

    pub fn push(&mut self, bytes: &[u8], outbox: &Outbox) -> Result<(), Stopped> {
        let is_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        for part in bytes.split_inclusive(is_end) {
            self.unfinished.extend(part.iter().take(LONGEST_LINE - self.unfinished.len()));
            if part.last().is_some_and(is_end) {
                let mut line = mem::take(&mut self.unfinished);
                self.take(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}'), outbox)?;
                line.clear();
                self.unfinished = line;
            }
        }
        self.participants.values_mut().try_for_each(|frames| frames.flush(outbox))
    }

    fn take(&mut self, line: &str, outbox: &Outbox) -> Result<(), Stopped> {
        let (line, is_cut) = (line.trim_matches([' ', '\r', '\n']), mem::take(&mut self.is_cut));
        let is_wordy = || !fields::is_sample(line);
        if line.trim().is_empty() || line == self.header || (is_cut && !is_wordy()) {
            return Ok(());
        } else if self.columns.is_none() && is_wordy() {
            return self.take_words(line, outbox);
        } else if self.columns.is_none() {
            self.find_columns(line, outbox)?;
        }
        let Some(columns) = &self.columns else { return Ok(()) };
        let Some((named, sample)) = columns.read(line) else { return Ok(()) };
        let name = named.unwrap_or(&self.name);
        if let Some(frames) = self.participants.get_mut(name) {
            return frames.add(sample.stamp_s, &sample.fields, outbox);
        }
        if self.newcomers.len() > MOST_PARTICIPANTS {
            self.newcomers.clear();
        }
        let samples = self.newcomers.entry(name.into()).or_default();
        samples.push(sample);
        if named.is_some() && samples.len() < INTRODUCTIONS {
            return Ok(());
        } else if self.participants.len() == MOST_PARTICIPANTS {
            let cause = format!("names over {MOST_PARTICIPANTS} participants; check its columns");
            return Err(self.fail(&cause, outbox));
        }
        let start = self
            .is_prompt
            .then(now)
            .and_then(|now| now.after(-self.rate.seconds(samples.len() - 1)));
        let mut frames = Frames::begin(name, columns.layout.clone(), start, outbox)?;
        for sample in self.newcomers.remove(name).into_iter().flatten() {
            frames.add(sample.stamp_s, &sample.fields, outbox)?;
        }
        self.participants.insert(name.into(), frames);
        Ok(())
    }

    fn take_words(&mut self, line: &str, outbox: &Outbox) -> Result<(), Stopped> {
        // A title can name the signal too, and a row of units can follow the header.
        if fields::names_signal(line) || !fields::names_signal(&self.header) {
            self.header = line.into();
        }
        self.wordy += 1;
        if self.wordy != MOST_MISFITS {
            return Ok(());
        }
        let (name, example) = (&self.name, String::from_iter(line.chars().take(40)));
        outbox.note(format!("{name} sends lines such as {example:?}, and no plain number yet; if they are garbled, check --baud"))
    }

    fn find_columns(&mut self, line: &str, outbox: &Outbox) -> Result<(), Stopped> {
        let found = Columns::fitting(line, &self.header, self.rate, &self.reading);
        self.columns = found.map_err(|cause| self.fail(&cause, outbox))?;
        if self.columns.is_some() {
            return outbox.send(Message::Heard(self.name.clone()));
        }
        self.misfits += 1;
        if self.misfits == MOST_MISFITS { Err(self.fail(fields::MISFIT, outbox)) } else { Ok(()) }
    }

    fn end(mut self, outbox: &Outbox) -> Result<(), Stopped> {
        self.push(b"\n", outbox)?;
        if self.participants.is_empty() {
            let cause = if self.misfits > 0 {
                fields::MISFIT
            } else {
                "held no sample; give one number a line"
            };
            return Err(self.fail(cause, outbox));
        }
        self.participants.into_values().try_for_each(|frames| frames.end(outbox))
    }

    fn fail(&self, cause: &str, outbox: &Outbox) -> Stopped {
        outbox.fail(format!("{} {cause}", self.name))
    }
}
