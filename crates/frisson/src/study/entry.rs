//! The record of what a participant did.

use std::{collections::BTreeMap, ops::Range};

use frisson_desk::Device;
use serde::{Deserialize, Serialize};

use super::{Offer, Task, trials::Trial};
use crate::relevance::Calibration;

/// One thing that happened. Times are on the study's clock, in seconds since 1970.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The step that it belongs to, from 0.
    pub step: usize,
    /// When that step's screen came up; a reload brings it up anew. The server's own have none.
    pub shown_s: Option<f64>,
    /// When it happened.
    pub time_s: f64,
    /// What happened.
    pub content: Content,
}

/// What an [`Entry`] says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Content {
    /// The screen came up.
    Shown,
    /// The last second's use of the keyboard and mouse, which may be none.
    Input {
        /// In order of time.
        events: Vec<InputEvent>,
    },
    /// The last second's readings of a pressure device.
    Pressure {
        /// Which one.
        device: Device,
        /// Each reading's time and counts.
        readings: Vec<(f64, [u16; 4])>,
    },
    /// A Stroop trial or a sum is over.
    Choice(Choice),
    /// A picture's description so far.
    Description(Description),
    /// The server chose an abstract.
    Offered(Offer),
    /// The server fixed the person's scale, for its relevance model.
    Calibrated {
        /// Each channel's treatment and deviation.
        scale: Calibration,
    },
    /// The window after this step's rating has passed.
    Judged {
        /// The probability that the abstract was relevant, or why there is none.
        relevance: Result<f64, String>,
    },
    /// A questionnaire was answered, or an abstract rated, which ends the step.
    Answers {
        /// By the name of the question.
        answers: BTreeMap<String, String>,
    },
    /// A query was made, which ends the step.
    Query {
        /// As it was typed.
        text: String,
    },
    /// Any other step ended.
    Done,
}

/// A row of a desk log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InputEvent {
    pub(super) time_s: f64,
    pub(super) event: String,
    pub(super) key: String,
    pub(super) place: Option<[f64; 2]>,
}

/// A trial, and what was chosen unless time ran out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub(super) trial: Trial,
    pub(super) onset_s: f64,
    pub(super) chosen: Option<String>,
}

/// What has been written about a picture, and whether it was handed in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub(super) picture: String,
    pub(super) text: String,
    pub(super) submitted: bool,
}

impl Choice {
    /// Whether it was right, and in time.
    pub(super) fn is_correct(&self) -> bool {
        self.chosen.as_ref() == Some(&self.trial.answer)
    }
}

impl Content {
    /// Whether the participant moves on to the next step.
    pub fn ends_step(&self) -> bool {
        matches!(self, Self::Answers { .. } | Self::Query { .. } | Self::Done)
    }

    /// Whether a page may say this during a task.
    pub fn suits(&self, task: Task) -> bool {
        use Task::*;
        let is_form = matches!(task, Background | Mood | Questionnaire | WritingQuestionnaire);
        match (self, task) {
            (Self::Answers { .. }, Abstract(_)) => self.rating().is_some(),
            (Self::Answers { .. }, _) => is_form,
            (Self::Done, _) => !is_form && !matches!(task, Query | Abstract(_) | DayOver),
            (Self::Query { .. }, Query) | (Self::Description(_), Writing) => true,
            (Self::Choice(_), Stroop | Writing) | (Self::Shown | Self::Input { .. }, _) => true,
            _ => false,
        }
    }

    /// The rating from 1 to 10, if these are the answers to an abstract.
    pub fn rating(&self) -> Option<u8> {
        let Self::Answers { answers } = self else { return None };
        answers.get("rating")?.parse().ok().filter(|rating| (1..=10).contains(rating))
    }
}

/// Each time that a step's screen was up, from its coming up to its last entry.
pub(super) fn showings(entries: &[Entry]) -> Vec<Range<f64>> {
    let mut spans: Vec<Range<f64>> = Vec::new();
    for (shown_s, time_s) in entries.iter().filter_map(|it| Some((it.shown_s?, it.time_s))) {
        match spans.iter_mut().rfind(|span| span.start == shown_s) {
            Some(span) => span.end = span.end.max(time_s),
            None => spans.push(shown_s..time_s.max(shown_s)),
        }
    }
    spans
}

/// The last state of each description, in the order in which they were begun.
pub(super) fn descriptions(entries: &[Entry]) -> Vec<&Description> {
    let mut latest: Vec<&Description> = Vec::new();
    for entry in entries {
        if let Content::Description(description) = &entry.content {
            latest.pop_if(|last| last.picture == description.picture);
            latest.push(description);
        }
    }
    latest
}

/// The abstract that was chosen for a step.
pub(super) fn offer(entries: &[Entry]) -> Option<&Offer> {
    entries.iter().find_map(|entry| match &entry.content {
        Content::Offered(offer) => Some(offer),
        _ => None,
    })
}

/// What the relevance model made of a step.
pub(super) fn relevance(entries: &[Entry]) -> Option<&Result<f64, String>> {
    entries.iter().find_map(|entry| match &entry.content {
        Content::Judged { relevance } => Some(relevance),
        _ => None,
    })
}
