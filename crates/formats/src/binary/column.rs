//! A channel while it is being read.

use std::collections::HashMap;

use frisson_signal::{Channel, ChannelKind, Rate, Recording, Samples, Signal, Unit};

use super::{
    encoding::{Encoding, Number, Places},
    trigger::Trigger,
};
use crate::{
    Error, ReadOptions, limits, names, passes,
    table::columns::{Numbers, reserve},
    timeline::Timeline,
};

/// Makes the columns of one file, giving each a name of its own so that the user can pick any.
pub(super) struct Catalogue<'a> {
    options: &'a ReadOptions,
    uses: HashMap<String, usize>,
    count: usize,
}

impl<'a> Catalogue<'a> {
    pub(super) fn new(options: &'a ReadOptions) -> Self {
        Self { options, uses: HashMap::new(), count: 0 }
    }

    /// A column whose name and unit say what it measures.
    pub(super) fn column(&mut self, name: &str, unit: &str) -> Result<Column, Error> {
        self.column_known_as(name, unit, &[name])
    }

    /// A column that measures what the first telling one of some descriptions says.
    pub(super) fn column_known_as(
        &mut self,
        name: &str,
        unit: &str,
        descriptions: &[&str],
    ) -> Result<Column, Error> {
        self.count = limits::check(self.count + 1, limits::CHANNELS, "channels")?;
        let heading = descriptions.first().copied().unwrap_or_default();
        let unit = match (Unit::from_label(unit), names::split_unit(heading).1) {
            (Unit::Unknown, named) if named.standard().is_some() => named,
            (stated, _) => stated,
        };
        let mut kinds = descriptions.iter().map(|description| names::kind_of(description, &unit));
        let kind = kinds.find(|kind| *kind != ChannelKind::Other).unwrap_or(ChannelKind::Other);

        let mut name = if name.is_empty() { self.count.to_string() } else { name.to_owned() };
        let uses = self.uses.entry(name.clone()).or_default();
        *uses += 1;
        if *uses > 1 {
            name = format!("{name} #{uses}");
        }
        Ok(Column {
            is_essential: kind == ChannelKind::Eda || self.options.names(&name),
            kept: self.options.keeps(&name, kind).then(|| Numbers::new(kind).samples),
            name,
            kind,
            unit,
            encoding: Encoding::little(Number::F64),
            gain: 1.0,
            offset: 0.0,
            trigger: None,
            block: Vec::new(),
        })
    }
}

pub(super) struct Column {
    pub(super) name: String,
    pub(super) kind: ChannelKind,
    pub(super) unit: Unit,
    /// Whether it may be the skin conductance, so that a fault in it is an error and not a note.
    pub(super) is_essential: bool,
    pub(super) encoding: Encoding,
    /// A physical value is the stored one times the gain, plus the offset.
    pub(super) gain: f64,
    pub(super) offset: f64,
    /// Watches for event codes, whether or not the samples are kept.
    pub(super) trigger: Option<Trigger>,
    kept: Option<Samples>,
    block: Vec<f64>,
}

impl Column {
    pub(super) fn is_kept(&self) -> bool {
        self.kept.is_some()
    }

    /// Whether its samples need decoding.
    pub(super) fn is_wanted(&self) -> bool {
        self.is_kept() || self.trigger.is_some()
    }

    /// Makes room for a number of samples that the file is known to hold.
    pub(super) fn reserve(&mut self, count: usize) -> Result<(), Error> {
        self.kept.as_mut().map_or(Ok(()), |kept| reserve(kept, count))
    }

    /// Appends the samples at some places.
    pub(super) fn decode(&mut self, bytes: &[u8], places: Places) {
        if self.is_wanted() {
            self.encoding.decode(bytes, places, &mut self.block);
            self.flush();
        }
    }

    /// Appends values as they are stored, before gain and offset.
    pub(super) fn extend(&mut self, stored: impl IntoIterator<Item = f64>) {
        self.block.extend(stored);
        self.flush();
    }

    /// Appends a gap.
    pub(super) fn pad(&mut self, count: usize) {
        const BLOCK: usize = 8192;
        for start in (0..count).step_by(BLOCK) {
            self.extend(std::iter::repeat_n(f64::NAN, BLOCK.min(count - start)));
        }
    }

    fn flush(&mut self) {
        let (gain, offset) = (self.gain, self.offset);
        self.trigger.take_if(|trigger| !trigger.watch(&self.block, gain, offset));
        let physical = move |stored: f64| passes::finite(stored * gain + offset);
        match &mut self.kept {
            Some(Samples::Single(values)) => {
                passes::extend_mapped(values, &self.block, move |stored| physical(stored) as f32)
            }
            Some(Samples::Double(values)) => passes::extend_mapped(values, &self.block, physical),
            None => {}
        }
        self.block.clear();
    }

    /// The channel, if it is kept, once something has said when its samples were taken.
    pub(super) fn into_channel(
        self,
        time: impl FnOnce(Samples, Unit) -> Signal,
    ) -> Option<Channel> {
        let signal = time(self.kept?, self.unit);
        Some(Channel { name: self.name, kind: self.kind, signal })
    }

    /// The channel, if it is kept, with each sample where its stamp belongs.
    pub(super) fn placed(self, timeline: &Timeline, zero_s: f64) -> Option<Channel> {
        self.into_channel(|samples, unit| timeline.signal(samples, unit, zero_s))
    }

    /// Adds the channel and its events to a recording that starts with it.
    pub(super) fn finish(self, rate: Rate, recording: &mut Recording) {
        if let Some(trigger) = &self.trigger {
            recording.events.extend(trigger.events(&self.name, rate));
        }
        recording
            .channels
            .extend(self.into_channel(|samples, unit| Signal::new(samples, rate, unit)));
    }
}
