//! OpenSignals text files, from BITalino and biosignalsplux: a JSON header, then ADC counts.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use frisson_signal::{ChannelKind, Rate, Recording, Signal, Unit};
use serde::Deserialize;

use crate::{
    Error, ReadOptions, checks,
    format::{Format, Probe},
    limits,
    table::{
        Table,
        layout::{Heading, Layout, Role},
        moment::Moment,
        signals,
        time_column::Scale,
    },
    text,
};

/// The conductance at the top of each EDA sensor's range: its supply in volts over its gain.
const BITALINO_RANGE_US: f64 = 3.3 / 0.132;
const PLUX_RANGE_US: f64 = 3.0 / 0.12;

pub(super) struct OpenSignals;

#[derive(Deserialize)]
struct Device {
    device: String,
    #[serde(default)]
    position: usize,
    #[serde(rename = "sampling rate")]
    rate: Rate,
    /// A sequence number, the digital lines, and then a column for each sensor.
    column: Vec<String>,
    sensor: Vec<String>,
    /// Bits, for each sensor or for each column.
    resolution: Vec<u8>,
    date: String,
    time: String,
}

impl Format for OpenSignals {
    fn name(&self) -> &'static str {
        "opensignals"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        text::lines(probe.text())
            .take(3)
            .any(|line| line.starts_with("# OpenSignals Text File Format"))
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let devices = devices(path)?;
        let (_, first) =
            devices.first().ok_or_else(|| Error::damaged("its header lists no device"))?;
        let table = Table::of_signals(path, options)?;
        let end = table.head().iter().find(|row| row.cell(0).ends_with("EndOfHeader"));
        let end = end.ok_or_else(|| Error::damaged("its header does not end"))?.line;

        let columns = || {
            devices.iter().flat_map(|(address, device)| {
                (0..device.column.len()).map(move |index| (address, device, index))
            })
        };
        let name = |(address, device, index): (&String, &Device, usize)| match devices.len() {
            1 => Heading::new(&device.column[index]),
            _ => Heading::new(&format!("{address}/{}", device.column[index])),
        };
        let mut layout = Layout::above(columns().map(name).collect(), table.head(), end);
        layout.rate = Some(first.rate);
        layout.time = first
            .column
            .first()
            .filter(|name| *name == "nSeq")
            .map(|_| (0, Scale::Counter(first.rate)));

        let mut per_count = HashMap::new();
        for (column, (_, device, index)) in layout.columns.iter_mut().zip(columns()) {
            let (kind, step_us) = device.sensor_in(index);
            column.role = if index == 0 { Role::Ignored } else { Role::Channel(kind) };
            per_count.extend(step_us.map(|step_us| (column.name.clone(), step_us)));
        }

        let mut recording = signals::read(table, &layout, options)?;
        for channel in &mut recording.channels {
            calibrate(&mut channel.signal, per_count.get(&channel.name).copied());
        }
        recording.start = Moment::parse_dated(&format!("{} {}", first.date, first.time), None).ok();
        Ok(recording)
    }
}

/// The program can also save values that it has converted itself, which have fractions.
fn calibrate(signal: &mut Signal, step_us: Option<f64>) {
    let is_converted = checks::spread(signal).any(|value| value.fract().abs() > 0.0);
    signal.unit = match step_us {
        Some(_) => Unit::Microsiemens,
        None if is_converted => Unit::Unknown,
        None => Unit::Other("counts".to_owned()),
    };
    if let Some(step_us) = step_us.filter(|_| !is_converted) {
        signal.samples.map_in_place(|counts| counts * step_us);
    }
}

/// The devices with their addresses, in the order of their columns.
fn devices(path: &Path) -> Result<Vec<(String, Device)>, Error> {
    let head = text::head(text::decoding(text::open(path)?)?, limits::TEXT_BYTES / 16)?;
    let head = String::from_utf8_lossy(&head);
    let json = text::lines(&head)
        .find_map(|line| line.find('{').map(|at| &line[at..]))
        .unwrap_or_default();
    let devices: BTreeMap<String, Device> =
        serde_json::from_str(json).map_err(|error| Error::damaged(error).at_line(2))?;
    let mut devices = Vec::from_iter(devices);
    devices.sort_by_key(|(_, device)| device.position);
    Ok(devices)
}

impl Device {
    /// What a column measures, and for skin conductance the µS in one count.
    fn sensor_in(&self, column: usize) -> (ChannelKind, Option<f64>) {
        let from_end = self.column.len() - 1 - column;
        let Some(sensor) = self.sensor.iter().nth_back(from_end) else {
            return (ChannelKind::Other, None);
        };
        let range_us = match (sensor.as_str(), self.device.as_str()) {
            ("EDABITREV", _) | ("EDA", "bitalino_rev") => Some(BITALINO_RANGE_US),
            // The first BITalino's sensor follows another law.
            ("EDA", "bitalino") => None,
            ("EDA", _) => Some(PLUX_RANGE_US),
            (other, _) if other.starts_with("EDA") => None,
            (other, _) if other.starts_with("EMG") => return (ChannelKind::Emg, None),
            _ => return (ChannelKind::Other, None),
        };
        let bits = self.resolution.iter().nth_back(from_end).or(self.resolution.first());
        (
            ChannelKind::Eda,
            range_us.zip(bits).map(|(range_us, bits)| range_us / f64::from(*bits).exp2()),
        )
    }
}
