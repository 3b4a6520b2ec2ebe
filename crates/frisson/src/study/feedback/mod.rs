//! A relevance model's view of each abstract, from the reader's signals as they arrive.

mod amplifier;
pub(super) mod tape;

use std::{ops::Range, path::Path};

use frisson_events::{Reason, is_named};
use frisson_signal::Signal;

pub use self::amplifier::Amplifier;
use super::{Content, Entry, Participant, protocol::Design};
use crate::{
    Error, formats, hash,
    relevance::{self, Calibration, Model},
};

/// The one column of the events that is known as soon as an abstract is rated.
const READING_TIME: &str = "reading_s";
/// The filters get this much signal after a window, and `LEAD_S` before it.
const TAIL_S: f64 = 0.25;
const LEAD_S: f64 = 2.0;
/// How long to wait for samples that are late.
const PATIENCE_S: f64 = 3.0;

/// A relevance model that suits the search study.
#[derive(Debug, Clone)]
pub struct Feedback {
    model: Model,
    /// Whether the model gives the probability of `irrelevant`.
    is_inverted: bool,
}

impl Feedback {
    /// Reads a model that `frisson relevance train` made of rated abstracts.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let model = relevance::load_model(path)?;
        let refusal = |message: String| formats::Error::invalid(message).in_file(path);
        let classes = &model.settings().classes;
        let Some(relevant) = classes.iter().position(|class| is_named(class, "relevant")) else {
            return Err(refusal(format!(
                "it tells {}, and neither is `relevant`; train a model with --rating",
                classes.join(" from ")
            )))?;
        };
        if let Some(view) = model.views().iter().find(|view| !is_named(view, READING_TIME)) {
            return Err(refusal(format!(
                "it needs `{view}`, which a session lacks; train a model with no --views but \
                 {READING_TIME}"
            )))?;
        }
        Ok(Self { model, is_inverted: relevant == 1 })
    }

    /// What tells this model from any other.
    pub fn digest(&self) -> String {
        hash::of_bytes(self.model.to_json().as_bytes())
    }

    /// Whether a rating's window has arrived, or will not any more.
    pub fn is_due(&self, amplifier: &Amplifier, rating: &Entry, now_s: f64) -> bool {
        let end_s = self.span_s(rating).end;
        let has_arrived = |(_, latest): &(_, Option<(f64, f64)>)| {
            latest.is_some_and(|(time_s, _)| time_s >= end_s)
        };
        now_s >= end_s + PATIENCE_S
            || (now_s >= end_s && amplifier.latest().iter().all(has_arrived))
    }

    /// What to keep about a rating that is due: the person's scale, if this fixes it, and then the
    /// probability or the reason for none. `entries` are all of theirs.
    pub fn judge(
        &self,
        amplifier: &Amplifier,
        participant: &Participant,
        entries: &[Entry],
        rating: &Entry,
    ) -> Vec<Content> {
        let known = entries.iter().find_map(|entry| match &entry.content {
            Content::Calibrated { scale } => Some(scale),
            _ => None,
        });
        let judged =
            |scale| Content::Judged { relevance: self.relevance(amplifier, scale, rating) };
        match known {
            Some(scale) => vec![judged(scale)],
            None => match self.calibrate(amplifier, participant, entries, rating) {
                Ok(scale) => vec![Content::Calibrated { scale: scale.clone() }, judged(&scale)],
                Err(reason) => vec![Content::Judged { relevance: Err(reason) }],
            },
        }
    }

    /// Only signal since the first query counts, when the person is at the task.
    fn calibrate(
        &self,
        amplifier: &Amplifier,
        participant: &Participant,
        entries: &[Entry],
        rating: &Entry,
    ) -> Result<Calibration, String> {
        let calibrating = || "calibrating".to_owned();
        let first_query = entries.iter().find(|it| matches!(it.content, Content::Query { .. }));
        let (Design::Search(design), Some(first)) = (&participant.protocol.design, first_query)
        else {
            return Err(calibrating());
        };
        let end_s = self.span_s(rating).end;
        let is_enough = |signal: &Signal| {
            let present = signal.values().iter().filter(|value| value.is_finite()).count();
            signal.rate.seconds(present) >= design.calibration_s
        };
        let signals = amplifier.signals(first.time_s.max(end_s - tape::KEPT_S)..end_s);
        let signals = signals.filter(|all| all.iter().all(is_enough)).ok_or_else(calibrating)?;
        self.model.calibrate(&Vec::from_iter(&signals)).map_err(reason)
    }

    fn relevance(
        &self,
        amplifier: &Amplifier,
        scale: &Calibration,
        rating: &Entry,
    ) -> Result<f64, String> {
        let signals = amplifier.signals(self.span_s(rating)).ok_or(Reason::Gap.to_string())?;
        let reading_s = rating.time_s - rating.shown_s.unwrap_or(rating.time_s);
        let (signals, views) =
            (Vec::from_iter(&signals), vec![reading_s; self.model.views().len()]);
        let first =
            self.model.probability(scale, &signals, rating.time_s, &views).map_err(reason)?;
        Ok(if self.is_inverted { 1.0 - first } else { first })
    }

    /// The signal that judging a rating takes.
    fn span_s(&self, rating: &Entry) -> Range<f64> {
        let [start_s, end_s] = self.model.settings().window;
        rating.time_s + start_s - LEAD_S..rating.time_s + end_s + TAIL_S
    }
}

/// In the words of `frisson relevance predict`, except that a live signal has no outside.
fn reason(error: frisson_events::Error) -> String {
    match error {
        frisson_events::Error::Unmeasured { reason: Reason::Flat, .. } => Reason::Flat.to_string(),
        frisson_events::Error::Unmeasured { .. } => Reason::Gap.to_string(),
        other => other.to_string(),
    }
}
