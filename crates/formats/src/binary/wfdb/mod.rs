//! WFDB records, as on PhysioNet: a text header, signal files, and annotations.

mod annotations;
mod header;
mod samples;

use std::path::{Path, PathBuf};

use frisson_signal::{Channel, Recording, Samples};

use self::header::{Body, Header};
use crate::{
    Error, ReadOptions,
    error::within,
    format::{Format, Probe},
    limits,
    paths::folder_of,
};

pub(super) struct Wfdb;

impl Format for Wfdb {
    fn name(&self) -> &'static str {
        "wfdb"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        probe.extension == "hea"
    }

    fn files(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        let mut files = vec![path.to_owned()];
        let mut bodies = vec![Header::read(path)?.body];
        if let Body::Segments(segments) = &bodies[0] {
            files.extend(segments.iter().filter_map(|segment| segment.header(path)));
            bodies = files[1..]
                .iter()
                .map(|file| Ok(Header::read(file)?.body))
                .collect::<Result<_, Error>>()?;
        }
        for body in bodies {
            if let Body::Signals(signals) = body {
                files.extend(signals.iter().map(|signal| folder_of(path).join(&signal.file)));
            }
        }
        files.push(path.with_extension("atr"));
        files.dedup();
        files.retain(|file| file.is_file());
        Ok(files)
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let header = Header::read(path)?;
        let mut recording = Recording { start: header.start.clone(), ..Recording::default() };
        match &header.body {
            Body::Signals(signals) => {
                samples::read(path, &header, signals, options, &mut recording)?
            }
            Body::Segments(segments) => join(path, &header, segments, options, &mut recording)?,
        }
        let file = path.with_extension("atr");
        if file.is_file() {
            recording.events = within(&file, || annotations::read(&file, header.frame_rate))?;
        }
        Ok(recording)
    }
}

/// Lays segments end to end. A signal that a segment lacks has a gap there.
fn join(
    path: &Path,
    whole: &Header,
    segments: &[header::Segment],
    options: &ReadOptions,
    recording: &mut Recording,
) -> Result<(), Error> {
    let mut joined: Vec<(Channel, Vec<f64>)> = Vec::new();
    let (mut start_s, mut present) = (0.0, 0);
    for segment in segments {
        let mut part = Recording::default();
        // The first segment may have no frames, and only list the signals.
        if let Some(file) = segment.header(path).filter(|_| segment.frames > 0) {
            let header = Header::read(&file)?;
            let Body::Signals(signals) = &header.body else {
                return Err(Error::damaged("a segment has segments of its own").in_file(&file));
            };
            samples::read(&file, &header, signals, options, &mut part)?;
        }
        recording.notes.append(&mut part.notes);
        for mut channel in part.channels {
            let samples =
                std::mem::replace(&mut channel.signal.samples, Samples::Double(Vec::new()));
            present += samples.len();
            let first = limits::check_span(present, (start_s * channel.signal.rate.hz()).round())?;
            let at = joined.iter().position(|(other, _)| *other == channel).unwrap_or_else(|| {
                joined.push((channel, Vec::new()));
                joined.len() - 1
            });
            joined[at].1.resize(first, f64::NAN);
            joined[at].1.extend_from_slice(&samples.slice(0..samples.len()));
        }
        start_s += whole.frame_rate.seconds(segment.frames);
    }
    for (mut channel, values) in joined {
        channel.signal.samples = values.into();
        recording.channels.push(channel);
    }
    Ok(())
}
