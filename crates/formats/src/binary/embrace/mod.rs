//! Empatica EmbracePlus: Avro files that each hold a chunk of up to half an hour.

mod avro;
mod session;
mod stitch;

use std::path::{Path, PathBuf};

use frisson_signal::{ClockTime, Event, Recording};
use jiff::{
    Timestamp,
    tz::{Offset, TimeZone},
};

use self::{
    session::{CHANNELS, Session},
    stitch::Piece,
};
use super::{
    column::{Catalogue, Column},
    input::Input,
};
use crate::{
    Error, ErrorKind, ReadOptions,
    error::{quoted, within},
    format::{Format, Probe},
    limits,
    paths::{self, file_name},
};

pub(super) struct EmbracePlus;

impl Format for EmbracePlus {
    fn name(&self) -> &'static str {
        "empatica-embraceplus"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        let mentions = |word: &str| memchr::memmem::find(&probe.bytes, word.as_bytes()).is_some();
        probe.bytes.starts_with(avro::MAGIC) && ["empatica", "rawData"].into_iter().any(mentions)
    }

    /// Chunks are named `participant_time.avro`. Those of several people are not one recording.
    fn claims_folder(&self, files: &[PathBuf]) -> bool {
        let wearer = |file: &PathBuf| {
            let name = file_name(file);
            let (wearer, time) = name.rsplit_once('_')?;
            (time.bytes().take_while(u8::is_ascii_digit).count() >= 10).then(|| wearer.to_owned())
        };
        let chunks = || files.iter().filter(|file| is_chunk(file));
        let first = chunks().next().and_then(wearer);
        first.is_some()
            && chunks().all(|chunk| wearer(chunk) == first)
            && chunks().any(|chunk| Probe::of(chunk).is_ok_and(|probe| self.recognises(&probe)))
    }

    fn files(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        Ok(paths::files_in(path)?.into_iter().filter(|file| is_chunk(file)).collect())
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let mut gathered = Gathered::new(options)?;
        let mut faults = Vec::new();
        for file in self.files(path)? {
            let read =
                || avro::each_record(&mut Input::open(&file)?, |session| gathered.add(session));
            match within(&file, read) {
                Err(error) if error.kind() == ErrorKind::Invalid => faults.push((file, error)),
                other => other?,
            }
        }
        let Some(zero_us) = gathered.start_us() else {
            let empty = || Error::invalid("holds no samples; check that the sensors were on");
            return Err(faults.into_iter().next().map_or_else(empty, |(_, error)| error));
        };
        let mut recording = gathered.finish(zero_us)?;
        recording.notes.extend(faults.iter().map(|(file, _)| {
            let name = quoted(&file.file_name().unwrap_or_default().to_string_lossy());
            format!("{name} is damaged or cut short; what cannot be read of it is left out.")
        }));
        Ok(recording)
    }
}

fn is_chunk(file: &Path) -> bool {
    file_name(file).ends_with(".avro")
}

/// What the chunks have held so far.
struct Gathered {
    channels: Vec<(Column, Vec<Piece>)>,
    /// When each sensor started, whether or not it is kept.
    starts_us: [Option<i64>; CHANNELS.len()],
    tags_us: Vec<i64>,
    participant: Option<String>,
    /// Seconds ahead of UTC, each time that changes.
    offsets_s: Vec<i32>,
}

impl Gathered {
    fn new(options: &ReadOptions) -> Result<Self, Error> {
        let mut catalogue = Catalogue::new(options);
        let channels =
            CHANNELS.iter().map(|(name, unit)| Ok((catalogue.column(name, unit)?, Vec::new())));
        Ok(Self {
            channels: channels.collect::<Result<_, Error>>()?,
            starts_us: Default::default(),
            tags_us: Vec::new(),
            participant: None,
            offsets_s: Vec::new(),
        })
    }

    fn add(&mut self, session: Session) -> Result<(), Error> {
        if let Some(enrollment) = session.enrollment {
            let first = self.participant.get_or_insert_with(|| enrollment.participant.clone());
            if *first != enrollment.participant {
                return Err(Error::ambiguous(format!(
                    "is from participant {} and other chunks from {}; give each their own folder",
                    quoted(&enrollment.participant),
                    quoted(first)
                )));
            }
        }
        self.offsets_s
            .extend(session.timezone.filter(|offset| self.offsets_s.last() != Some(offset)));
        self.tags_us.extend(session.raw_data.tags_us());
        limits::check(self.tags_us.len(), limits::EVENTS, "tags")?;
        let sensors = self.channels.iter_mut().zip(&mut self.starts_us);
        for (((column, pieces), start_us), piece) in sensors.zip(session.raw_data.pieces()) {
            let Some(piece) = piece else { continue };
            *start_us = Some(start_us.unwrap_or(i64::MAX).min(piece.start_us));
            pieces.extend(column.is_kept().then_some(piece));
        }
        Ok(())
    }

    /// When skin conductance starts, or failing that another sensor.
    fn start_us(&self) -> Option<i64> {
        self.starts_us.into_iter().flatten().next()
    }

    fn finish(mut self, zero_us: i64) -> Result<Recording, Error> {
        let start = Timestamp::from_microsecond(zero_us).ok().map(ClockTime::Utc);
        let offset = self.offsets_s.first().and_then(|seconds| Offset::from_seconds(*seconds).ok());
        let zoned = start
            .as_ref()
            .zip(offset)
            .and_then(|(start, offset)| start.in_zone(&TimeZone::fixed(offset)).ok());
        let mut recording = Recording { start: zoned.or(start), ..Recording::default() };
        if self.offsets_s.len() > 1 {
            let note =
                "The wearer's offset from UTC changes; give --timezone for clock times after that.";
            recording.notes.push(note.to_owned());
        }
        for (column, pieces) in self.channels.into_iter().filter(|(_, pieces)| !pieces.is_empty()) {
            stitch::add(pieces, column, zero_us, &mut recording)?;
        }
        self.tags_us.sort_unstable();
        self.tags_us.dedup();
        recording.events.extend(self.tags_us.into_iter().map(|tag_us| Event {
            onset_s: stitch::seconds_between(zero_us, tag_us),
            duration_s: 0.0,
            label: String::new(),
        }));
        Ok(recording)
    }
}
