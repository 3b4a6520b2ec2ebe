//! Reading one recording, and what follows whatever its format.

use std::path::Path;

use frisson_signal::{ChannelKind, Recording, Unit};

use crate::{
    Error, ReadOptions, checks,
    choose::eda_index,
    error::{quoted, within},
    format, limits, names,
};

/// Reads a file, or a folder or zip that is one recording, with its channels in µS, g and °C.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
    let recording = within(path, || {
        let format = format::of(path)?;
        Ok(Recording { format: format.name().to_owned(), ..format.read(path, options)? })
    })?;
    settle(path, recording, options)
}

/// Applies the options to a recording, and converts and checks it, as [`read`] does to a file's.
///
/// `path` is what errors call it.
pub fn settle(
    path: &Path,
    mut recording: Recording,
    options: &ReadOptions,
) -> Result<Recording, Error> {
    within(path, || {
        limits::check(recording.events.len(), limits::EVENTS, "events")?;
        recording.events.sort_by(|a, b| a.onset_s.total_cmp(&b.onset_s));
        if let (Some(start), Some(zone)) = (&mut recording.start, &options.time_zone) {
            *start = start.in_zone(zone)?;
        }

        order_axes(&mut recording);
        apply_to_eda(&mut recording, options);
        checks::find_missing_units(&mut recording);
        for mut channel in std::mem::take(&mut recording.channels) {
            channel.signal = channel.signal.into_standard_unit();
            recording.notes.extend(checks::oddity(&channel));
            recording.channels.push(channel);
        }
        Ok(recording)
    })
}

fn order_axes(recording: &mut Recording) {
    let kinds = recording.channels.chunk_by_mut(|a, b| a.kind == b.kind);
    for channels in kinds.filter(|channels| channels[0].kind == ChannelKind::Acceleration) {
        channels
            .chunks_exact_mut(3)
            .for_each(|axes| axes.sort_by_key(|axis| names::axis_of(&axis.name)));
    }
}

/// Applies what the user said of the skin conductance channel.
fn apply_to_eda(recording: &mut Recording, options: &ReadOptions) {
    let Ok(index) = eda_index(recording, options) else { return };
    let channel = &mut recording.channels[index];
    let name = quoted(&channel.name);
    if channel.kind == ChannelKind::Other {
        channel.kind = ChannelKind::Eda;
    }
    let signal = &mut channel.signal;
    let is_trusted =
        options.trusts_stated_unit && signal.unit.standard() == Some(Unit::Microsiemens);
    if let Some(unit) = options.unit.as_ref().filter(|_| !is_trusted) {
        if ![&Unit::Unknown, unit].contains(&&signal.unit) {
            let stated = &signal.unit;
            recording.notes.push(format!("{name} is read in {unit} as asked, not in {stated}."));
        }
        signal.unit = unit.clone();
    }
    if let Some(asked) =
        options.rate.filter(|rate| (rate.hz() / signal.rate.hz() - 1.0).abs() > 0.01)
    {
        let own = signal.rate;
        recording.notes.push(format!("{name} is at {own} by the file, so {asked} is not used."));
    }
}
