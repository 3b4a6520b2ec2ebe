//! Markers for an amplifier, through a serial trigger box or Lab Streaming Layer.

use std::{fmt, thread, time::Duration};

use crate::{
    Clock, Error,
    lsl::Publication,
    serial::{self, SerialPort},
};

/// The name of the Lab Streaming Layer stream.
pub const STREAM: &str = "frisson";
/// Boxes on USB ignore the rate; those that heed it most often use this one.
const BAUD: u32 = 115_200;
/// How long a code stays on the lines, and then zero: long enough for an amplifier at 100 Hz.
const HOLD: Duration = Duration::from_millis(12);
const TIMEOUT: Duration = Duration::from_millis(50);
/// A trigger cannot be backdated, so one that is later than this is not sent.
const STALEST_S: f64 = 0.5;

/// Something to mark in a recording.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Marker<'a> {
    /// The byte for a trigger box.
    pub code: u8,
    /// The text for Lab Streaming Layer.
    pub label: &'a str,
}

/// Where markers go.
pub struct Sender {
    clock: Clock,
    trigger_box: Option<TriggerBox>,
    outlet: Option<Publication>,
}

/// A box that puts each byte it is sent on eight lines. It is reopened after it drops.
struct TriggerBox {
    name: String,
    port: Option<Box<dyn SerialPort>>,
}

impl Sender {
    /// Opens a trigger box's port, or a stream that the local network can see, or both or neither.
    pub fn open(port: Option<&str>, streams: bool, clock: Clock) -> Result<Self, Error> {
        let trigger_box = port.map(|name| {
            let port = Some(serial::open(name, BAUD, TIMEOUT)?);
            Ok::<_, Error>(TriggerBox { name: name.into(), port })
        });
        let trigger_box = trigger_box.transpose()?;
        let outlet = streams.then(|| Publication::open(STREAM)).transpose()?;
        Ok(Self { clock, trigger_box, outlet })
    }

    /// Whether the trigger box, if there is one, took the last marker.
    pub fn is_triggering(&self) -> Option<bool> {
        self.trigger_box.as_ref().map(|trigger_box| trigger_box.port.is_some())
    }

    /// How many programs receive the stream, if there is one.
    pub fn receivers(&self) -> Option<usize> {
        self.outlet.as_ref().map(Publication::receivers)
    }

    /// Marks something that happened at a time on the clock, or else now, and returns that time.
    pub fn send(&mut self, marker: Marker, time_s: Option<f64>) -> f64 {
        if let Some(TriggerBox { name, port: port @ None }) = &mut self.trigger_box {
            *port = serial::open(name, BAUD, TIMEOUT).ok();
        }
        let now_s = self.clock.now_s();
        let age_s = time_s.map_or(0.0, |time_s| now_s - time_s);
        if let Some(outlet) = &self.outlet {
            outlet.send(marker.label, age_s);
        }
        if let Some(trigger_box) = self.trigger_box.as_mut().filter(|_| age_s < STALEST_S) {
            trigger_box.pulse(marker.code);
        }
        now_s - age_s
    }
}

impl TriggerBox {
    fn pulse(&mut self, code: u8) {
        self.port.take_if(|port| {
            [code, 0].into_iter().any(|byte| {
                let written = port.write_all(&[byte]);
                thread::sleep(HOLD);
                written.is_err()
            })
        });
    }
}

impl fmt::Debug for Sender {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Sender").finish_non_exhaustive()
    }
}
