//! A model's channels, as they come from Lab Streaming Layer.

use std::{
    ops::Range,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    thread,
    time::Duration,
};

use frisson_devices::{Clock, lsl::Subscription};
use frisson_events::is_named;
use frisson_signal::{ChannelKind, Rate, Signal, Unit};

use super::{Feedback, tape::Tape};
use crate::{Error, formats::identify};

const PULL: Duration = Duration::from_millis(50);

type Tapes = Mutex<Vec<Tape>>;

/// The latest minutes of each of a model's channels. It listens until it is dropped, and finds a
/// stream again that has stopped or restarted.
#[derive(Debug)]
pub struct Amplifier {
    names: Vec<String>,
    tapes: Arc<Tapes>,
}

/// A channel that a stream offers.
#[derive(Debug)]
struct Offered {
    stream: usize,
    place: usize,
    label: String,
    /// What an XDF file of the stream would call it, and so a model that was trained on one.
    full_name: String,
    kind: ChannelKind,
    unit: Unit,
}

impl Amplifier {
    /// Finds the model's channels in these streams. `epoch_s` is when `clock` read zero.
    pub fn connect(
        feedback: &Feedback,
        streams: &[String],
        eda_unit: Option<&Unit>,
        clock: Clock,
        epoch_s: f64,
    ) -> Result<Self, Error> {
        let subscriptions = streams.iter().map(|name| Subscription::open(name, clock));
        let subscriptions: Vec<_> = subscriptions.collect::<Result<_, _>>()?;
        let mut offered = offered(streams, &subscriptions);
        for channel in offered.iter_mut().filter(|it| it.kind == ChannelKind::Eda) {
            channel.unit = eda_unit.unwrap_or(&channel.unit).clone();
        }
        let names = Vec::from_iter(feedback.model.channels().iter().map(|it| it.name.clone()));
        let chosen: Vec<_> =
            names.iter().map(|name| choose(name, &offered)).collect::<Result<_, _>>()?;

        let tape = |channel: &&Offered| {
            let rate = subscriptions[channel.stream].rate_hz().and_then(|hz| Rate::new(hz).ok());
            Tape::new(rate, channel.unit.clone())
        };
        let tapes = Arc::new(Mutex::new(chosen.iter().map(tape).collect()));
        for (stream, subscription) in subscriptions.into_iter().enumerate() {
            let places = chosen.iter().map(|it| (it.stream == stream).then_some(it.place));
            let (places, tapes) = (Vec::from_iter(places), Arc::downgrade(&tapes));
            thread::spawn(move || listen(subscription, &places, epoch_s, &tapes));
        }
        Ok(Self { names, tapes })
    }

    /// Each channel's name, with the time and value of its last sample.
    pub fn latest(&self) -> Vec<(&str, Option<(f64, f64)>)> {
        let names = self.names.iter().map(String::as_str);
        names.zip(lock(&self.tapes).iter().map(Tape::latest)).collect()
    }

    /// A span of every channel, unless one has next to nothing in it.
    pub(super) fn signals(&self, span_s: Range<f64>) -> Option<Vec<Signal>> {
        lock(&self.tapes).iter().map(|tape| tape.signal(span_s.clone())).collect()
    }
}

fn offered(names: &[String], subscriptions: &[Subscription]) -> Vec<Offered> {
    let mut offered = Vec::new();
    for (stream, (name, subscription)) in names.iter().zip(subscriptions).enumerate() {
        for (place, channel) in subscription.channels().into_iter().enumerate() {
            let (kind, unit) = identify(&channel.label, &channel.unit);
            let full_name = format!("{name}/{}", channel.label);
            offered.push(Offered { stream, place, label: channel.label, full_name, kind, unit });
        }
    }
    offered
}

fn choose<'a>(name: &str, offered: &'a [Offered]) -> Result<&'a Offered, Error> {
    let has_name = |it: &&Offered| is_named(&it.label, name) || is_named(&it.full_name, name);
    let mut found = Vec::from_iter(offered.iter().filter(has_name));
    if found.is_empty() && is_named(name, "eda") {
        found.extend(offered.iter().filter(|it| it.kind == ChannelKind::Eda));
    }
    match found[..] {
        // A resistance falls where a conductance rises, and would reverse the model.
        [only] if only.kind == ChannelKind::Eda && only.unit.standard().is_none() => {
            let name = &only.full_name;
            return Err(Error::Study(format!(
                "{name} states no unit of conductance; give --unit (uS, nS, S, kOhm or Ohm)"
            )));
        }
        [only] => return Ok(only),
        _ => {}
    }
    let labels = Vec::from_iter(offered.iter().map(|it| it.full_name.as_str())).join(", ");
    Err(Error::Study(format!(
        "the model needs one channel `{name}`, and the streams have {} among {labels}; label the \
         channels in the amplifier's program as they were in training",
        found.len()
    )))
}

/// `places` has, for each tape that this stream feeds, the place of its channel.
fn listen(mut stream: Subscription, places: &[Option<usize>], epoch_s: f64, tapes: &Weak<Tapes>) {
    loop {
        let samples = stream.pull(PULL);
        let Some(tapes) = tapes.upgrade() else { return };
        let mut tapes = lock(&tapes);
        for (time_s, values) in samples {
            for (tape, place) in tapes.iter_mut().zip(places) {
                if let Some(place) = *place {
                    tape.push(epoch_s + time_s, values[place]);
                }
            }
        }
    }
}

fn lock(tapes: &Tapes) -> MutexGuard<'_, Vec<Tape>> {
    tapes.lock().unwrap_or_else(PoisonError::into_inner)
}
