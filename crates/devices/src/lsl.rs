//! Lab Streaming Layer: reading a stream of samples, and publishing one of text.
//!
//! How far discovery reaches is set in `lsl_api.cfg`, as for every LSL program.

use std::{fmt, time::Duration};

pub use labstream::Channel;
use labstream::{Chunk, Format, Inlet, Outlet, Query, StreamInfo};

use crate::{Clock, Error};

/// How long to look for a stream at the start.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long one attempt to list, describe or open a stream may take.
const ATTEMPT: Duration = Duration::from_secs(1);
/// How long the last texts get to reach their receivers.
const LINGER: Duration = Duration::from_millis(500);
/// The most values that one pull hands over.
const CHUNK_VALUES: usize = 1 << 16;

/// A connection to one stream of numbers, which is made again whenever it drops.
pub struct Subscription {
    stream: StreamInfo,
    inlet: Option<Inlet>,
    chunk: Chunk<f64>,
    clock: Clock,
    /// From the sender's clock to ours.
    offset_s: Option<f64>,
}

impl Subscription {
    /// Waits up to ten seconds for the one stream that has this name or source id.
    pub fn open(name: &str, clock: Clock) -> Result<Self, Error> {
        let refusal = |cause: String| Error::Subscription { name: name.into(), cause };
        let failure = |cause: labstream::Error| refusal(format!("{cause}; check the firewall"));
        let named = Query::session().and(Query::name(name).or(Query::source_id(name)));
        let found = labstream::resolve_at_least(&named, 1, PATIENCE).map_err(failure)?;
        let stream = match &found[..] {
            [] => return Err(refusal(format!("it was not found, and {}", visible_streams()))),
            [only] if only.format() != Format::String && only.channel_count() > 0 => only,
            [_] => return Err(refusal("it carries no numbers; name a stream of samples".into())),
            several => {
                let ids = Vec::from_iter(several.iter().map(StreamInfo::source_id)).join("`, `");
                return Err(refusal(format!("several have that name; give a source id: `{ids}`")));
            }
        };
        let stream = stream.fetch(ATTEMPT).map_err(failure)?;
        let chunk = Chunk::new(stream.channel_count(), CHUNK_VALUES / stream.channel_count());
        let inlet = Some(open_inlet(&stream).map_err(failure)?);
        Ok(Self { stream, inlet, chunk, clock, offset_s: None })
    }

    /// The rate that the sender states, unless it calls the stream irregular.
    pub fn rate_hz(&self) -> Option<f64> {
        self.stream.is_regular().then(|| self.stream.rate())
    }

    /// The label, unit and type of each channel; the last two can be empty.
    pub fn channels(&self) -> Vec<Channel> {
        self.stream.channels()
    }

    /// Waits up to `timeout` for samples, and gives each one's time on the clock and its values.
    ///
    /// While the sender is away it gives none, and spends a few seconds looking for it instead.
    pub fn pull(&mut self, timeout: Duration) -> impl Iterator<Item = (f64, &[f64])> {
        self.chunk.clear();
        if self.inlet.as_ref().is_none_or(Inlet::is_finished) {
            (self.inlet, self.offset_s) = (self.find_again(), None);
        }
        if let Some(inlet) = &mut self.inlet {
            inlet.pull_chunk(&mut self.chunk, timeout).ok();
            let now_s = self.clock.now_s();
            let measured =
                inlet.time_correction().map(|to_lsl| to_lsl + now_s - labstream::clock());
            // A firewall can block the measurement; the first arrival then has to do.
            let by_arrival = self.chunk.timestamps().last().map(|newest_s| now_s - newest_s);
            self.offset_s = measured.or(self.offset_s).or(by_arrival);
        }
        let offset_s = self.offset_s.unwrap_or_default();
        self.chunk.iter().map(move |(time_s, values)| (time_s + offset_s, values))
    }

    /// Another device of the same make must not be taken for the one that left.
    fn find_again(&self) -> Option<Inlet> {
        let known = &self.stream;
        let query = Query::session().and(Query::name(known.name()));
        let shape = |it: &StreamInfo| (it.channel_count(), it.rate().to_bits(), it.format());
        let Ok(mut found) = labstream::resolve_all(&query, ATTEMPT) else {
            std::thread::sleep(ATTEMPT);
            return None;
        };
        found.retain(|it| it.source_id() == known.source_id() && shape(it) == shape(known));
        found.retain(|it| !known.source_id().is_empty() || it.hostname() == known.hostname());
        let [only] = &found[..] else { return None };
        open_inlet(only).ok()
    }
}

/// The library's own recovery is off: it never returns to a sender that merely paused.
fn open_inlet(stream: &StreamInfo) -> Result<Inlet, labstream::Error> {
    let inlet = Inlet::builder(stream).recover(false).open(ATTEMPT)?;
    inlet.wait_for_time_correction(2 * ATTEMPT);
    Ok(inlet)
}

fn visible_streams() -> String {
    let streams = labstream::resolve_all(&Query::session(), ATTEMPT).unwrap_or_default();
    match &Vec::from_iter(streams.iter().map(StreamInfo::name))[..] {
        [] => "none is visible; start the device's program, and check the firewall".into(),
        names => format!("the visible streams are `{}`", names.join("`, `")),
    }
}

/// A stream of text markers that the local network can see. A slow receiver loses the oldest.
pub struct Publication(Outlet);

impl Publication {
    /// Opens a stream. Its name is also its source id, by which a recorder finds it after a restart.
    pub fn open(name: &str) -> Result<Self, Error> {
        let stream = StreamInfo::builder(name, "Markers", Format::String);
        let outlet = stream.channel_count(1).source_id(name).build().and_then(Outlet::new);
        outlet.map(Self).map_err(|cause| Error::Stream(cause.to_string()))
    }

    /// Sends a text, stamped this many seconds ago.
    pub fn send(&self, text: &str, age_s: f64) {
        self.0.push_text_at(text, labstream::clock() - age_s).expect("it has one channel");
    }

    /// How many programs receive it.
    pub fn receivers(&self) -> usize {
        self.0.consumer_count()
    }
}

/// The library sends on threads of its own, and cannot be asked to finish.
impl Drop for Publication {
    fn drop(&mut self) {
        if self.receivers() > 0 {
            std::thread::sleep(LINGER);
        }
    }
}

impl fmt::Debug for Subscription {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Subscription").field(&self.stream.name()).finish()
    }
}

impl fmt::Debug for Publication {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Publication").field(&self.0.info().name()).finish()
    }
}
