//! The study's clock and devices.

use std::{
    sync::Mutex,
    time::{SystemTime, UNIX_EPOCH},
};

use frisson::{
    Error,
    devices::{
        Clock,
        markers::{Marker, Sender},
        pressure::{Link, Update},
    },
    report::text,
    study::{Amplifier, Content, Entry, Feedback, Task},
};
use serde::Serialize;

use crate::lock;

/// Its lowest bit is set, so an amplifier with a single trigger line sees it.
const PULSE: Marker = Marker { code: 101, label: "pulse" };
/// A channel is shown as silent when its last sample is older than this.
const SILENT_S: f64 = 2.0;

/// The devices to use.
#[derive(Debug, Default)]
pub struct Devices {
    /// The serial ports of the pressure boards.
    pub pressure: Vec<String>,
    /// The serial port of a trigger box.
    pub trigger: Option<String>,
    /// Whether to publish markers on Lab Streaming Layer.
    pub lsl: bool,
    /// The Lab Streaming Layer streams that carry a relevance model's channels.
    pub streams: Vec<String>,
    /// The unit of their skin conductance, in place of what they state.
    pub unit: Option<frisson::signal::Unit>,
}

/// How one device is doing.
#[derive(Debug, Clone, Serialize)]
pub struct Status {
    name: String,
    works: bool,
    detail: String,
}

#[derive(Debug)]
pub struct Rig {
    clock: Clock,
    /// When the clock read zero, in seconds since 1970. Adding it joins the runs of a server.
    epoch_s: f64,
    links: Vec<Link>,
    sender: Option<Mutex<Sender>>,
    pub amplifier: Option<Amplifier>,
    statuses: Mutex<Vec<Status>>,
}

impl Rig {
    pub fn connect(devices: &Devices, feedback: Option<&Feedback>) -> Result<Self, Error> {
        let clock = Clock::start();
        let epoch_s =
            SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
        let links = Link::connect_all(&devices.pressure, clock)?;
        let sender = (devices.trigger.is_some() || devices.lsl)
            .then(|| Sender::open(devices.trigger.as_deref(), devices.lsl, clock).map(Mutex::new));
        let amplifier = feedback.map(|it| {
            Amplifier::connect(it, &devices.streams, devices.unit.as_ref(), clock, epoch_s)
        });
        let (sender, amplifier) = (sender.transpose()?, amplifier.transpose()?);
        Ok(Self { clock, epoch_s, links, sender, amplifier, statuses: Mutex::default() })
    }

    pub fn now_s(&self) -> f64 {
        self.epoch_s + self.clock.now_s()
    }

    pub fn statuses(&self) -> Vec<Status> {
        lock(&self.statuses).clone()
    }

    /// Sends a pulse, if there is anywhere to send it, and returns its time.
    pub fn pulse(&self) -> Option<f64> {
        Some(self.epoch_s + lock(self.sender.as_ref()?).send(PULSE, None))
    }

    /// Tells the amplifier of an entry that has a marker.
    pub fn mark(&self, task: Task, entry: &Entry) {
        let name: &str = task.into();
        let (code, label) = match (&entry.content, task, entry.content.rating()) {
            (_, Task::Abstract(_), Some(rating)) => (rating, format!("rating {rating}")),
            (Content::Shown, Task::Abstract(_), _) => (20, name.into()),
            (Content::Query { .. }, ..) => (22, name.into()),
            (Content::Shown, Task::Stroop, _) => (30, name.into()),
            (Content::Shown, Task::Writing, _) => (32, name.into()),
            (Content::Shown, Task::Questionnaire | Task::WritingQuestionnaire, _) => {
                (34, name.into())
            }
            (Content::Shown, Task::Break, _) => (36, name.into()),
            _ => return,
        };
        if let Some(sender) = &self.sender {
            lock(sender).send(Marker { code, label: &label }, Some(entry.time_s - self.epoch_s));
        }
    }

    /// The pressure readings since the last call, which also refreshes the statuses.
    pub fn drain(&self) -> Vec<Content> {
        let (mut batches, mut statuses) = (Vec::new(), self.marker_statuses());
        for link in &self.links {
            let reading = |update| match update {
                Update::Reading(it) => {
                    Some((self.epoch_s + it.time_s, it.counts.map(|n| n as u16)))
                }
                Update::Lost => None,
            };
            let readings: Vec<_> = link.drain().into_iter().filter_map(reading).collect();
            let detail =
                readings.last().map_or("silent".into(), |(_, counts)| format!("{counts:?}"));
            let (device, works) = (link.device(), !readings.is_empty());
            statuses.push(Status { name: format!("Pressure, {device}"), works, detail });
            batches.extend(works.then_some(Content::Pressure { device, readings }));
        }
        statuses.extend(self.amplifier_statuses());
        *lock(&self.statuses) = statuses;
        batches
    }

    fn amplifier_statuses(&self) -> impl Iterator<Item = Status> {
        self.amplifier.iter().flat_map(Amplifier::latest).map(|(name, latest)| {
            let latest = latest.filter(|(time_s, _)| (self.now_s() - time_s).abs() < SILENT_S);
            let detail = latest.map_or("silent".into(), |(_, value)| text::number(value));
            Status { name: format!("Amplifier, {name}"), works: latest.is_some(), detail }
        })
    }

    fn marker_statuses(&self) -> Vec<Status> {
        let Some(sender) = self.sender.as_ref().map(lock) else { return Vec::new() };
        let trigger = sender.is_triggering().map(|works| Status {
            name: "Trigger box".into(),
            works,
            detail: if works { "sending pulses" } else { "unplugged" }.into(),
        });
        let stream = sender.receivers().map(|count| Status {
            name: "Lab Streaming Layer".into(),
            works: count > 0,
            detail: text::counted(count, "receiver"),
        });
        trigger.into_iter().chain(stream).collect()
    }
}
