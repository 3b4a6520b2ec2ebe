//! Where samples come from. Each input is read on a thread of its own, and sends [`Message`]s.

mod fields;
mod frames;
mod layout;
mod lsl;
mod outbox;
mod replay;
mod serial;
mod text;

use std::{
    fmt,
    io::Read,
    path::PathBuf,
    sync::{Arc, mpsc::SyncSender},
    thread,
    time::Duration,
};

use frisson_eda::{grid, live::Sensors};
use frisson_formats::ReadOptions;
use frisson_signal::{ClockTime, Unit};
use jiff::{Timestamp, tz::TimeZone};

pub(super) use self::outbox::Message;
use self::outbox::{Outbox, Roll, Stopped};
use super::Report;
use crate::{Error, live::Speed};

/// The longest that an input waits before it sees whether the session has ended.
const GLANCE: Duration = Duration::from_millis(100);

/// A source of samples. `PARTICIPANT=` before a port or a stream names whom it carries.
pub enum Input {
    /// Lines of text, such as stdin's, under a name.
    Text(String, Box<dyn Read + Send>),
    /// Lines of text from a serial port.
    Serial(String),
    /// A Lab Streaming Layer stream, by its name or source id.
    Lsl(String),
    /// Recordings, folders of them or manifests, all played at once.
    Replay(Vec<PathBuf>),
}

impl Input {
    /// Some recordings, streams and ports, as inputs.
    pub fn all(paths: Vec<PathBuf>, streams: Vec<String>, ports: Vec<String>) -> Vec<Self> {
        let replay = (!paths.is_empty()).then_some(Self::Replay(paths));
        let devices = streams.into_iter().map(Self::Lsl).chain(ports.into_iter().map(Self::Serial));
        replay.into_iter().chain(devices).collect()
    }
}

/// How inputs are read.
#[derive(Debug, Clone)]
pub struct Reading {
    /// The rate, unit and channel, where an input does not state them.
    pub options: ReadOptions,
    /// The names of a line's fields, where there is no header.
    pub columns: Vec<String>,
    /// The speed of serial ports.
    pub baud: u32,
    /// The speed of a replay.
    pub speed: Speed,
}

impl Default for Reading {
    fn default() -> Self {
        let options = ReadOptions::default();
        Self { options, columns: Vec::new(), baud: 115_200, speed: Speed::REAL_TIME }
    }
}

impl Reading {
    /// Sensors with the rate and unit that were given, if any were.
    pub(super) fn any_sensors(&self) -> Sensors {
        let ReadOptions { rate, unit, .. } = &self.options;
        Sensors::conductance(rate.unwrap_or(grid::RATE), unit.clone().unwrap_or(Unit::Microsiemens))
    }
}

/// The inputs' threads, which stop soon after this is dropped.
#[derive(Debug)]
pub(super) struct Threads(#[expect(dead_code, reason = "they watch for its end")] Arc<Roll>);

/// An open input's remaining work.
type Job = Box<dyn FnOnce(&Outbox) -> Result<(), Stopped> + Send>;

/// Opens all the inputs, and only then starts to read them.
pub(super) fn start(
    inputs: Vec<Input>,
    reading: &Reading,
    sender: &SyncSender<Message>,
) -> Result<(Threads, Vec<Report>), Error> {
    let (mut jobs, mut reports) = (Vec::<Job>::new(), Vec::new());
    for input in inputs {
        match input {
            Input::Text(name, lines) => jobs.push(text::open(&name, lines, reading)?),
            Input::Serial(port) => jobs.push(serial::open(named(&port), reading)?),
            Input::Lsl(stream) => jobs.push(lsl::open(named(&stream), &reading.options)?),
            Input::Replay(paths) => jobs.extend(replay::open(&paths, reading, &mut reports)?),
        }
    }
    let roll = Arc::<Roll>::default();
    for job in jobs {
        let outbox = Outbox::new(sender.clone(), &roll);
        thread::spawn(move || job(&outbox));
    }
    Ok((Threads(roll), reports))
}

/// The participant and the source in `PARTICIPANT=SOURCE`; without the first, both are the source.
fn named(text: &str) -> (&str, &str) {
    text.split_once('=').unwrap_or((text, text))
}

/// The time on this computer's clock, to the millisecond.
pub(super) fn now() -> ClockTime {
    let now = Timestamp::now();
    let whole = Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now);
    ClockTime::Zoned(whole.to_zoned_datetime(TimeZone::system()))
}

impl fmt::Debug for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(name, _) | Self::Serial(name) | Self::Lsl(name) => name.fmt(formatter),
            Self::Replay(paths) => paths.fmt(formatter),
        }
    }
}
