//! The recorder: the desktop's events and the pressure sensors, on one clock.

use std::{
    ops::Range,
    path::{Path, PathBuf},
    time::Duration,
};

use frisson_desk::{Block, Detail, Device, OutOfRange, Settings};
use frisson_devices::{
    Clock,
    capture::{Capture, Desktop},
    pressure::{Health, Link},
};
use serde::Deserialize;

use super::{Notice, journal::Journal};
use crate::Error;

/// What to record, and where to.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recording {
    /// The folder for the files. With none, nothing is stored.
    pub out: Option<PathBuf>,
    /// What the files' names start with; by default the date and time.
    pub name: Option<String>,
    /// The serial ports of the pressure sensors.
    pub ports: Vec<String>,
    /// The length of a block.
    pub block_s: f64,
    /// Whether to store every event too, and so everything that is typed.
    pub raw: bool,
    /// How features are measured.
    pub settings: Settings,
}

impl Default for Recording {
    fn default() -> Self {
        let settings = Settings::default();
        Self { out: None, name: None, ports: Vec::new(), block_s: 600.0, raw: false, settings }
    }
}

impl Recording {
    /// Confirms that every setting is in its range.
    pub fn check(&self) -> Result<(), OutOfRange> {
        self.settings.check()?;
        OutOfRange::check("the block length in seconds", self.block_s, 5.0..=3600.0)
    }
}

/// A recording under way.
///
/// It is for people who have agreed to be measured: whatever drives it must show that it runs,
/// and offer to pause and to stop. Call [`Self::poll`] every [`Self::POLL`].
pub struct Recorder {
    clock: Clock,
    capture: Capture,
    links: Vec<Link>,
    journal: Journal,
}

impl Recorder {
    /// Often enough that a killed recorder loses under a second of a raw log.
    pub const POLL: Duration = Duration::from_millis(250);

    /// Connects to everything, and only then creates the files.
    pub fn start(recording: &Recording, desktop: &Desktop) -> Result<Self, Error> {
        recording.check()?;
        let clock = Clock::start();
        let links = Link::connect_all(&recording.ports, clock)?;
        let capture = Capture::start(desktop, clock)?;
        let devices = Vec::from_iter(links.iter().map(Link::device));
        let journal = Journal::open(recording, &devices, clock.now_s())?;
        Ok(Self { clock, capture, links, journal })
    }

    /// Takes in what has come and writes what is due. After an error, [`Self::finish`] still
    /// saves the block in progress.
    pub fn poll(&mut self) -> Result<Vec<Notice>, Error> {
        let now_s = self.clock.now_s();
        self.take_in()?;
        self.journal.advance(now_s)
    }

    /// Pauses or resumes. Nothing that happens in a pause is kept.
    pub fn set_paused(&mut self, is_paused: bool) -> Result<(), Error> {
        self.take_in()?;
        self.journal.set_paused(is_paused, self.clock.now_s());
        Ok(())
    }

    /// Stops, and saves the block in progress.
    pub fn finish(mut self) -> Result<(), Error> {
        // A desktop that is gone has nothing more to give, and must not cost the last block.
        self.take_in().ok();
        self.journal.finish(self.clock.now_s())
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.journal.is_paused()
    }

    /// How long it has run, pauses included.
    pub fn elapsed_s(&self) -> f64 {
        self.clock.now_s() - self.journal.started_s
    }

    /// Each pressure device, with its health unless it is lost.
    pub fn links(&self) -> impl Iterator<Item = (Device, Option<Health>)> {
        let health = |link: &Link| (!self.journal.is_lost(link.device())).then(|| link.health());
        self.links.iter().map(move |link| (link.device(), health(link)))
    }

    /// The files that it writes.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.journal.paths()
    }

    /// The time on its clock.
    pub(crate) fn now_s(&self) -> f64 {
        self.clock.now_s()
    }

    /// The features of a span that is no longer than a block, and has only just settled.
    pub(crate) fn block(&self, span_s: Range<f64>, detail: Detail) -> Block {
        self.journal.block(span_s, detail)
    }

    fn take_in(&mut self) -> Result<(), Error> {
        for link in &self.links {
            link.drain().into_iter().for_each(|update| self.journal.update(link.device(), update));
            self.journal.health.insert(link.device(), link.health());
        }
        self.capture.drain()?.into_iter().for_each(|event| self.journal.event(event));
        Ok(())
    }
}
