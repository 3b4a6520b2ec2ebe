//! Which channel is the skin conductance.

use std::path::Path;

use frisson_signal::{Channel, ChannelKind, Recording, Unit};

use crate::{
    Error, ReadOptions,
    error::{listed, quoted, within},
    names::Words,
};

/// The one skin conductance channel, if it holds values in µS.
///
/// The error names the option that would settle the matter.
pub fn choose_eda<'a>(
    path: &Path,
    recording: &'a Recording,
    options: &ReadOptions,
) -> Result<&'a Channel, Error> {
    within(path, || {
        let channel = &recording.channels[eda_index(recording, options)?];
        check_usable(channel)?;
        Ok(channel)
    })
}

/// The channel that [`choose_eda`] considers, whether or not it can be used as it is.
pub fn eda_candidate<'a>(recording: &'a Recording, options: &ReadOptions) -> Option<&'a Channel> {
    eda_index(recording, options).ok().map(|index| &recording.channels[index])
}

pub(crate) fn eda_index(recording: &Recording, options: &ReadOptions) -> Result<usize, Error> {
    let ranked = |channel: &Channel| match &options.channel {
        Some(wanted) => options.names(&channel.name).then(|| u8::from(*wanted != channel.name)),
        None => (channel.kind == ChannelKind::Eda).then(|| distance_from_measurement(channel)),
    };
    let ranks: Vec<Option<u8>> = recording.channels.iter().map(ranked).collect();
    let Some(best) = ranks.iter().flatten().min() else {
        return Err(no_such_channel(recording, options));
    };
    let best: Vec<usize> = (0..ranks.len()).filter(|&index| ranks[index] == Some(*best)).collect();
    match best[..] {
        [only] => Ok(only),
        _ => Err(Error::ambiguous(format!(
            "has several skin conductance channels ({}); name one with --channel",
            listed(best.iter().map(|&index| recording.channels[index].name.as_str()))
        ))),
    }
}

fn no_such_channel(recording: &Recording, options: &ReadOptions) -> Error {
    let lacks = match &options.channel {
        Some(wanted) => format!("has no channel called {}", quoted(wanted)),
        None => "has no channel that is named as skin conductance".to_owned(),
    };
    Error::invalid(if options.all_channels && !recording.channels.is_empty() {
        let names = listed(recording.channels.iter().map(|channel| channel.name.as_str()));
        format!("{lacks}; if it is one of {names}, name it with --channel")
    } else {
        format!(
            "{lacks}; list the channels with `frisson info` and name one with --channel, or leave \
             the file out with 0 in a manifest's `include` column"
        )
    })
}

/// Exports often hold one sensor several times over: as measured, as a resistance, filtered and
/// as counts. They are preferred in that order.
fn distance_from_measurement(channel: &Channel) -> u8 {
    let words = Words::of(&channel.name);
    if channel.signal.unit.standard().is_none() && words.any_of(&["adc", "counts", "uncal"]) {
        4
    } else if words.any_of(&["clean", "cleaned", "filtered", "smoothed", "normalized", "z"]) {
        3
    } else if channel.signal.unit.standard().is_none() && words.any_of(&["raw"]) {
        2
    } else {
        u8::from(words.any_of(&["resistance", "ohm", "ohms", "kohm", "kohms"]))
    }
}

fn check_usable(channel: &Channel) -> Result<(), Error> {
    const GIVE_UNIT: &str = "with --unit (uS, nS, S, kOhm or Ohm) or a manifest's `unit` column";
    let name = quoted(&channel.name);
    if !channel.signal.samples.pieces().any(|piece| piece.iter().any(|value| value.is_finite())) {
        return Err(Error::invalid(format!("{name} holds no samples; export it again")));
    }
    match &channel.signal.unit {
        Unit::Microsiemens => Ok(()),
        Unit::Unknown => Err(Error::ambiguous(format!("{name} has no unit; give it {GIVE_UNIT}"))),
        other => Err(Error::ambiguous(format!(
            "{name} is in {}, which is no conductance; export it in uS, or if the label is \
             wrong give the true unit {GIVE_UNIT}",
            quoted(&other.to_string())
        ))),
    }
}
