//! Recordings, played as if they were arriving.

use std::{path::PathBuf, thread, time::Instant};

use frisson_eda::{grid::Sampling, live::Sensors, movement, temperature};
use frisson_formats::{Discovery, Source, choose_eda, discover};
use frisson_signal::{ClockTime, Signal};
use rayon::prelude::*;

use super::{
    GLANCE, Job, Reading,
    outbox::{MOST_PARTICIPANTS, Message, Outbox, Stopped},
};
use crate::{
    Error,
    live::{
        Speed,
        eda::{Piece, Report},
    },
};

/// The most signal in one piece.
const LONGEST_S: f64 = 60.0;

struct Replay {
    name: String,
    start: Option<ClockTime>,
    eda: Signal,
    temperature: Option<Signal>,
    axes: Option<[Signal; 3]>,
}

/// A recording that cannot be read is reported, and the rest are played.
pub fn open(
    paths: &[PathBuf],
    reading: &Reading,
    reports: &mut Vec<Report>,
) -> Result<Vec<Job>, Error> {
    let Discovery { sources, skipped } = discover(paths, &reading.options)?;
    if sources.is_empty() {
        return Err(Error::no_recordings(paths, &skipped));
    } else if sources.len() > MOST_PARTICIPANTS {
        let count = sources.len();
        return Err(Error::Live(format!(
            "found {count} recordings, and at most {MOST_PARTICIPANTS} are replayed at once; name fewer, or use `frisson eda`"
        )));
    }
    let (mut jobs, speed) = (Vec::<Job>::new(), reading.speed);
    for replay in sources.par_iter().map(Replay::read).collect::<Vec<_>>() {
        match replay {
            Ok(replay) => jobs.push(Box::new(move |outbox| replay.play(speed, outbox))),
            Err(error) => reports.push(Report::Problem(error.to_string())),
        }
    }
    Ok(jobs)
}

impl Replay {
    fn read(source: &Source) -> Result<Self, Error> {
        let recording = source.read()?;
        Ok(Self {
            name: source.name.clone(),
            eda: choose_eda(&source.path, &recording, &source.options)?.signal.clone(),
            temperature: temperature::signal(&recording).cloned(),
            axes: movement::axes(&recording).map(|axes| axes.map(Signal::clone)),
            start: recording.start,
        })
    }

    fn play(self, speed: Speed, outbox: &Outbox) -> Result<(), Stopped> {
        let sensors = Sensors {
            eda: Sampling::of(&self.eda),
            temperature: self.temperature.as_ref().map(Sampling::of),
            acceleration: self.axes.as_ref().map(|[x, ..]| Sampling::of(x)),
        };
        let name = outbox.begin(&self.name, sensors, self.start.clone())?;
        let (began, mut sent_s) = (Instant::now(), f64::MIN);
        while sent_s < self.eda.end_s() {
            let due_s = self.eda.offset_s + speed.position_s(began.elapsed().as_secs_f64());
            let until_s = due_s.min(sent_s.max(self.eda.offset_s) + LONGEST_S);
            let part = |signal: &Signal| {
                signal.samples.slice(signal.indices(sent_s..until_s)).into_owned()
            };
            let piece = Piece {
                eda: part(&self.eda),
                temperature: self.temperature.as_ref().map(part).unwrap_or_default(),
                acceleration: self
                    .axes
                    .as_ref()
                    .map(|axes| axes.each_ref().map(part))
                    .unwrap_or_default(),
                ..Piece::default()
            };
            outbox.send(Message::Samples(name.clone(), piece))?;
            sent_s = until_s;
            if sent_s == due_s {
                thread::sleep(GLANCE);
            }
        }
        outbox.send(Message::Ends(name))
    }
}
