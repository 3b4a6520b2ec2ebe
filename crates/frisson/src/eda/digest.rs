//! What a study keeps of each recording once its signals have left memory.

use frisson_eda::{
    Analysis,
    measures::Tally,
    quality::Status,
    state::{self, Stretch},
};
use frisson_signal::{ClockTime, Event, Rate};
use serde::{Deserialize, Serialize};

use super::intervals::Span;

/// Where a recording lies in time, which is enough to place intervals on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The clock time of second zero, where known.
    pub start: Option<ClockTime>,
    /// Its states from start to end.
    pub stretches: Vec<Stretch>,
    /// Its tags and markers.
    pub events: Vec<Event>,
}

impl Outline {
    /// The length of its conductance.
    pub fn duration_s(&self) -> f64 {
        self.stretches.last().map_or(0.0, |last| last.span_s.end)
    }
}

/// One analysed recording, in a few kilobytes. Workers on other machines send it as JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Digest {
    /// Where it lies in time.
    pub outline: Outline,
    /// The format of its files.
    pub format: String,
    /// The rate at which conductance was recorded.
    pub rate: Rate,
    /// How many of the detector's verdicts a person's label changed.
    pub corrected_windows: usize,
    /// The mean quality index.
    pub quality: Option<f64>,
    /// The share of the worn time that is artifact.
    pub artifact_share: Option<f64>,
    /// Its caveats.
    pub status: Vec<Status>,
    /// What was odd about it.
    pub notes: Vec<String>,
    /// The name and SHA-256 digest of each of its files.
    pub inputs: Vec<(String, String)>,
    /// The tally of all of it.
    pub whole: Tally,
    /// The tallies of the other spans that intervals have asked for, in order.
    parts: Vec<(Span, Tally)>,
}

impl Digest {
    /// Digests an analysis, with the spans that `wanted` chooses from its outline.
    pub(crate) fn new(analysis: &Analysis, wanted: impl FnOnce(&Outline) -> Vec<Span>) -> Self {
        let outline = Outline {
            start: analysis.start.clone(),
            stretches: state::stretches(&analysis.states),
            events: analysis.events.clone(),
        };
        let mut spans = wanted(&outline);
        spans.sort_by(order);
        spans.dedup();
        spans.retain(|span| *span != analysis.span_s());
        let overall = analysis.overall();
        Self {
            outline,
            format: analysis.format.clone(),
            rate: analysis.source_rate,
            corrected_windows: analysis.corrected_windows(),
            quality: overall.quality,
            artifact_share: overall.artifact_share,
            status: overall.status,
            notes: analysis.notes.clone(),
            inputs: Vec::new(),
            whole: Tally::of(analysis, &analysis.span_s()),
            parts: spans
                .into_iter()
                .map(|span| (span.clone(), Tally::of(analysis, &span)))
                .collect(),
        }
    }

    /// The tally of a span, if it was asked for.
    pub(crate) fn tally(&self, span_s: &Span) -> Option<&Tally> {
        if *span_s == (0.0..self.outline.duration_s()) {
            return Some(&self.whole);
        }
        let position = self.parts.binary_search_by(|(part, _)| order(part, span_s)).ok()?;
        Some(&self.parts[position].1)
    }
}

fn order(a: &Span, b: &Span) -> std::cmp::Ordering {
    [a.start, a.end].partial_cmp(&[b.start, b.end]).expect("spans are finite")
}
