//! One row of the study's tables.

use std::collections::BTreeSet;

use frisson_eda::{
    measures::Tally,
    state::{Seconds, State},
};
use frisson_formats::Source;
use frisson_signal::ClockTime;

use super::timeline::{Piece, ROUNDING_S, Span, Timeline};
use crate::eda::study::Finding;

/// The phase of a row that covers all of a participant's time.
const ALL: &str = "all";

/// An interval placed on a participant's timeline.
#[derive(Debug, Clone)]
pub struct Row {
    pub participant: String,
    pub phase: String,
    /// Seconds from the start of the first recording on its timeline.
    pub span_s: Span,
    pub time: Option<ClockTime>,
    pub pieces: Vec<Piece>,
    /// The time when a device was recording.
    pub recorded: Seconds,
    pub(super) is_whole: bool,
}

impl Row {
    pub(super) fn new(
        timeline: &Timeline,
        sources: &[Source],
        phase: String,
        span_s: Span,
    ) -> Self {
        let (pieces, recorded) = timeline.divide(&span_s);
        let time = timeline.start().and_then(|start| start.after(span_s.start));
        let participant = participant(timeline.first(sources)).to_owned();
        Self { participant, phase, span_s, time, pieces, recorded, is_whole: false }
    }

    pub(super) fn whole(timeline: &Timeline, sources: &[Source]) -> Self {
        Self { is_whole: true, ..Self::new(timeline, sources, ALL.to_owned(), timeline.extent()) }
    }

    /// Whether it comes from the person's main device (true) or a second (false); `None` for both.
    pub fn is_from_main_device(&self) -> Option<bool> {
        let lengthy = |piece: &&Piece| piece.span_s.end - piece.span_s.start > ROUNDING_S;
        let from =
            |second| self.pieces.iter().filter(lengthy).any(|piece| piece.stands_in == second);
        (!(from(true) && from(false))).then(|| !from(true))
    }

    /// The time that its clean share is of. Days between visits say nothing of a person's signal.
    pub fn expected(&self) -> Seconds {
        if self.is_whole { self.recorded } else { self.seconds() }
    }

    /// All its time, with that between or outside recordings as a gap.
    pub fn seconds(&self) -> Seconds {
        let mut seconds = self.recorded;
        let unrecorded_s = self.span_s.end - self.span_s.start - seconds.total();
        if unrecorded_s > 1e-6 {
            seconds[State::Gap] += unrecorded_s;
        }
        seconds
    }

    /// The sum of its pieces, which the recordings' digests must hold.
    pub fn tally(&self, findings: &[Finding]) -> Tally {
        let mut sum = Tally::default();
        for piece in &self.pieces {
            let digest =
                findings[piece.index].as_ref().expect("only analysed recordings are placed");
            sum += &digest.tally(&piece.span_s).expect("it was asked for").delayed(piece.delay_s);
        }
        // A tally counts whole samples; the row's own count is exact.
        sum.seconds = self.recorded;
        sum
    }

    /// The recordings that it draws on.
    pub fn sources<'a>(&self, all: &'a [Source]) -> Vec<&'a Source> {
        let positions = BTreeSet::from_iter(self.pieces.iter().map(|piece| piece.index));
        positions.into_iter().map(|position| &all[position]).collect()
    }
}

/// A recording's participant: the manifest's, or else the recording stands for one.
pub fn participant(source: &Source) -> &str {
    source.column("participant").unwrap_or(&source.name)
}
