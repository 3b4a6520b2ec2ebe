//! All inputs, and the participants whom they carry.

use std::{
    collections::BTreeMap,
    mem,
    path::PathBuf,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use frisson_devices::lsl::Publication;
use frisson_eda::live::Sensors;
use frisson_signal::ClockTime;
use jiff::tz::TimeZone;

use super::{
    Input, Method, Participant, Piece, Reading, Snapshot,
    input::{self, Message, Threads},
    recorder::Recorder,
};
use crate::{Error, desk::create_folder};

/// The name of the stream that carries the lines.
const STREAM: &str = "frisson-live";
/// A sensor that sends nothing for this long is silent.
const SILENCE: Duration = Duration::from_secs(5);
/// The messages that may wait. When it is full, inputs wait instead.
const QUEUE: usize = 64;

/// What to analyse, how, and what to do with it besides.
#[derive(Debug, Default)]
pub struct Options {
    /// Where samples come from.
    pub inputs: Vec<Input>,
    /// What the inputs may not say for themselves.
    pub reading: Reading,
    /// The analysis.
    pub method: Method,
    /// A folder to record the samples in.
    pub record: Option<PathBuf>,
    /// Whether to publish the lines on Lab Streaming Layer.
    pub publish: bool,
}

/// Something to pass on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Report {
    /// A JSON object: a window, the quality, an alert, or a participant's end.
    Line(String),
    /// Something that the user should know.
    Note(String),
    /// Something that failed. The rest goes on.
    Problem(String),
}

/// A live analysis. Call [`Self::poll`] until it [is over](Self::is_over), then [`Self::finish`].
#[derive(Debug)]
pub struct Session {
    messages: Receiver<Message>,
    _threads: Threads,
    method: Method,
    record: Option<PathBuf>,
    time_zone: Option<TimeZone>,
    publication: Option<Publication>,
    running: BTreeMap<String, Running>,
    /// Stand-ins for devices that have yet to send a sample, so that they can fall silent too.
    awaited: BTreeMap<String, Running>,
    ended: Vec<Snapshot>,
    reports: Vec<Report>,
    is_over: bool,
}

#[derive(Debug)]
struct Running {
    participant: Participant,
    recorder: Option<Recorder>,
    heard: Instant,
}

impl Session {
    /// Opens every input, and starts to read them.
    pub fn start(options: Options) -> Result<Self, Error> {
        let Options { inputs, reading, method, record, publish } = options;
        // Settings are refused now, and not when the first sample comes.
        Participant::new("", &reading.any_sensors(), None, &method)?;
        record.as_deref().map(create_folder).transpose()?;
        let publication = publish.then(|| Publication::open(STREAM)).transpose()?;
        let (sender, messages) = mpsc::sync_channel(QUEUE);
        let (threads, reports) = input::start(inputs, &reading, &sender)?;
        Ok(Self {
            messages,
            _threads: threads,
            method,
            record,
            time_zone: reading.options.time_zone,
            publication,
            running: BTreeMap::new(),
            awaited: BTreeMap::new(),
            ended: Vec::new(),
            reports,
            is_over: false,
        })
    }

    /// Waits up to `timeout` for samples, and analyses those that have come.
    pub fn poll(&mut self, timeout: Duration) -> Vec<Report> {
        match self.messages.recv_timeout(timeout) {
            Ok(message) => self.take(message),
            Err(reason) => self.is_over = reason == RecvTimeoutError::Disconnected,
        }
        self.take_waiting();
        let everyone = self.running.values_mut().chain(self.awaited.values_mut());
        for running in everyone.filter(|it| it.heard.elapsed() > SILENCE) {
            self.reports.extend(running.participant.fall_silent().into_iter().map(Report::Line));
        }
        self.hand_over()
    }

    /// Whether every input has ended. Ports and streams never do.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Stops, and gives the verdicts on everyone's last seconds.
    pub fn finish(&mut self) -> Vec<Report> {
        self.take_waiting();
        Vec::from_iter(self.running.keys().cloned()).iter().for_each(|name| self.end(name));
        self.is_over = true;
        self.hand_over()
    }

    /// How each participant looks now.
    pub fn snapshots(&self) -> Vec<Snapshot> {
        let running = self.running.values().chain(self.awaited.values());
        running
            .map(|running| running.participant.snapshot())
            .chain(self.ended.iter().cloned())
            .collect()
    }

    fn take_waiting(&mut self) {
        for _ in 0..QUEUE {
            let Ok(message) = self.messages.try_recv() else { break };
            self.take(message);
        }
    }

    fn take(&mut self, message: Message) {
        let outcome = match message {
            Message::Awaited(name) => self.stand_in(name).map_err(|error| error.to_string()),
            Message::Heard(name) => self.stand_down(&name).map_err(|error| error.to_string()),
            Message::Begins { name, sensors, start } => self.begin(name, &sensors, start),
            Message::Samples(name, piece) => self.push(&name, &piece),
            Message::Ends(name) => return self.end(&name),
            Message::Tell(report) => return self.reports.push(report),
        };
        self.reports.extend(outcome.err().map(Report::Problem));
    }

    fn stand_in(&mut self, name: String) -> Result<(), Error> {
        let sensors = Reading::default().any_sensors();
        let participant = Participant::new(&name, &sensors, None, &self.method)?;
        self.awaited.insert(name, Running { participant, recorder: None, heard: Instant::now() });
        Ok(())
    }

    fn stand_down(&mut self, name: &str) -> Result<(), Error> {
        if let Some(mut stand_in) = self.awaited.remove(name) {
            let all_clear = stand_in.participant.push(&Piece::default())?;
            self.reports.extend(all_clear.into_iter().map(Report::Line));
        }
        Ok(())
    }

    fn begin(
        &mut self,
        name: String,
        sensors: &Sensors,
        start: Option<ClockTime>,
    ) -> Result<(), String> {
        let zoned = |time: ClockTime| {
            self.time_zone.as_ref().and_then(|zone| time.in_zone(zone).ok()).unwrap_or(time)
        };
        let start = start.map(zoned);
        let participant = Participant::new(&name, sensors, start.clone(), &self.method);
        let participant = participant.map_err(|error| format!("{name}: {error}"))?;
        if !self.method.model.judges(sensors.eda.rate) {
            let rate = sensors.eda.rate;
            let note =
                format!("{name}: the detector was not trained at {rate}, and gives no verdicts");
            self.reports.push(Report::Note(note));
        }
        let start = start.unwrap_or_else(|| zoned(input::now()));
        let create = |folder: &PathBuf| Recorder::create(folder, &name, sensors, start);
        let recorder = self.record.as_ref().map(create).and_then(|created| {
            self.reports.push(match &created {
                Ok(it) => Report::Note(format!("recording {name} in {}", it.path.display())),
                Err(error) => unrecorded(error),
            });
            created.ok()
        });
        self.running.insert(name, Running { participant, recorder, heard: Instant::now() });
        Ok(())
    }

    fn push(&mut self, name: &str, piece: &Piece) -> Result<(), String> {
        let Some(running) = self.running.get_mut(name) else { return Ok(()) };
        running.heard = Instant::now();
        if let Some(Err(error)) = running.recorder.as_mut().map(|recorder| recorder.write(piece)) {
            running.recorder = None;
            self.reports.push(unrecorded(&error));
        }
        let lines = running.participant.push(piece).map_err(|error| format!("{name}: {error}"))?;
        self.reports.extend(lines.into_iter().map(Report::Line));
        Ok(())
    }

    fn end(&mut self, name: &str) {
        match self.running.remove(name).map(|running| running.participant.finish()) {
            Some(Ok((lines, snapshot))) => {
                self.reports.extend(lines.into_iter().map(Report::Line));
                self.ended.push(snapshot);
            }
            Some(Err(error)) => self.reports.push(Report::Problem(format!("{name}: {error}"))),
            None => {}
        }
    }

    fn hand_over(&mut self) -> Vec<Report> {
        for report in &self.reports {
            if let (Report::Line(line), Some(publication)) = (report, &self.publication) {
                publication.send(line, 0.0);
            }
        }
        mem::take(&mut self.reports)
    }
}

fn unrecorded(error: &Error) -> Report {
    Report::Problem(format!("{error}; the analysis goes on, but is no longer recorded"))
}
