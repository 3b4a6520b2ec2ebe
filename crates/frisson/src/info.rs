//! What a file holds, and which of its channels would be analysed.

use frisson_eda::prepare;
use frisson_formats::{ReadOptions, Source, choose_eda, eda_candidate};
use frisson_report::text::duration;
use frisson_signal::{Channel, ChannelKind, Recording, Unit};
use frisson_table::Table;
use serde::Serialize;

use crate::{Error, batch, progress::Progress};

/// A summary of a recording.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Info {
    /// What tables call it.
    pub recording: String,
    /// The name of its format.
    pub format: String,
    /// When it starts, in ISO 8601, where that is known.
    pub start: Option<String>,
    /// Seconds to the end of its longest channel.
    pub duration_s: f64,
    /// Each channel that was read.
    pub channels: Vec<ChannelInfo>,
    /// How many tags, markers and annotations it has.
    pub events: usize,
    /// The channel that is taken as skin conductance.
    pub eda: Option<String>,
    /// What stands in the way of analysing it, and the next step.
    pub problem: Option<String>,
    /// What the reader found odd, a sentence each.
    pub notes: Vec<String>,
}

/// A summary of a channel.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ChannelInfo {
    /// Its name in the file.
    pub name: String,
    /// What it measures.
    pub kind: ChannelKind,
    /// Its unit after conversion to µS, g or °C, unless the file gives none.
    pub unit: Option<String>,
    /// Samples a second.
    pub rate_hz: f64,
    /// Its length, gaps included.
    pub samples: usize,
    /// How many of those samples are gaps.
    pub missing: usize,
    /// The mean outside gaps.
    pub mean: Option<f64>,
}

impl Info {
    /// Summarises the channels that a source's options keep, or all if none is skin conductance.
    pub fn of(source: &Source) -> Result<Self, Error> {
        let mut options = source.options.clone();
        let mut recording = source.read()?;
        if !options.all_channels && eda_candidate(&recording, &options).is_none() {
            options.all_channels = true;
            recording = frisson_formats::read(&source.path, &options)?;
        }
        Ok(Self {
            recording: source.name.clone(),
            start: recording.start.as_ref().map(ToString::to_string),
            duration_s: recording.duration_s(),
            channels: recording.channels.iter().map(ChannelInfo::of).collect(),
            events: recording.events.len(),
            eda: eda_candidate(&recording, &options).map(|channel| channel.name.clone()),
            problem: problem(source, &recording, &options),
            format: recording.format,
            notes: recording.notes,
        })
    }

    /// Summarises some recordings, a few at a time. Each fails alone.
    pub fn of_each(
        sources: &[Source],
        progress: &dyn Progress,
    ) -> Result<Vec<Result<Self, Error>>, Error> {
        let name = |position: usize| sources[position].name.as_str();
        batch::map(sources.len(), progress, name, |position| Self::of(&sources[position]))
    }

    /// A row for each of its channels.
    pub fn channel_table(&self) -> Table {
        let channels = || self.channels.iter();
        let unit = |channel: &ChannelInfo| channel.unit.clone().unwrap_or("not stated".into());
        Table::new("channels", "A channel")
            .text("channel", "Its name in the file", channels().map(|it| it.name.clone()))
            .text("kind", "What it measures", channels().map(|it| it.kind.to_string()))
            .text("unit", "Its unit after conversion", channels().map(unit))
            .number("rate_hz", "Samples a second", channels().map(|it| it.rate_hz))
            .count("samples", "Its length, gaps included", channels().map(|it| it.samples))
            .count("missing", "The samples that are gaps", channels().map(|it| it.missing))
            .number("mean", "The mean outside gaps", channels().map(|it| it.mean))
    }

    /// A row for each of some recordings.
    pub fn overview(all: &[Self]) -> Table {
        let all = || all.iter();
        let ready = |info: &Self| if info.problem.is_none() { "yes" } else { "no" };
        let eda = |info: &Self| info.eda.clone().unwrap_or("none".into());
        Table::new("recordings", "A recording")
            .text("recording", "Its name", all().map(|it| it.recording.clone()))
            .text("format", "Its format", all().map(|it| it.format.clone()))
            .text("duration", "Its length", all().map(|it| duration(it.duration_s)))
            .text("eda", "The channel taken as skin conductance", all().map(eda))
            .count("events", "Its tags, markers and annotations", all().map(|it| it.events))
            .count("notes", "How much the reader found odd", all().map(|it| it.notes.len()))
            .text("ready", "Whether it can be analysed as it is", all().map(ready))
    }
}

/// Why an analysis would refuse a recording.
fn problem(source: &Source, recording: &Recording, options: &ReadOptions) -> Option<String> {
    match choose_eda(&source.path, recording, options) {
        Ok(channel) => prepare::on_grid(&channel.signal).err().map(|error| error.to_string()),
        Err(error) => Some(error.message().to_owned()),
    }
}

impl ChannelInfo {
    fn of(Channel { name, kind, signal }: &Channel) -> Self {
        let gaps_in = |piece: &[f64]| piece.iter().filter(|value| value.is_nan()).count();
        Self {
            name: name.clone(),
            kind: *kind,
            unit: (signal.unit != Unit::Unknown).then(|| signal.unit.to_string()),
            rate_hz: signal.rate.hz(),
            samples: signal.samples.len(),
            missing: signal.samples.pieces().map(|piece| gaps_in(&piece)).sum(),
            mean: signal.mean(),
        }
    }
}
