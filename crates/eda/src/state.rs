//! Whether each moment can be used, and if not, why.

use std::ops::{AddAssign, Index, IndexMut, Range};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::grid;

/// The one state of a sample. Where several reasons to exclude it hold, the first listed counts.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    /// No signal, or a scrap beside a gap too short to judge.
    Gap,
    /// A copy of an earlier part of the recording.
    Repeated,
    /// The device was not worn.
    OffSkin,
    /// The sensor was frozen, saturated or at its floor.
    Flat,
    /// In a window flagged as an artifact, and left out.
    Artifact,
    /// In no flagged window, but the contact was too poor to measure anything.
    PoorContact,
    /// In a flagged window, and recovered.
    Repaired,
    /// In no flagged window, and usable.
    Clean,
}

impl State {
    /// Whether the device was on the skin and recording.
    pub fn is_worn(self) -> bool {
        !matches!(self, Self::Gap | Self::Repeated | Self::OffSkin)
    }

    /// Whether it enters the measures.
    pub fn is_measured(self) -> bool {
        matches!(self, Self::Clean | Self::Repaired)
    }
}

/// A stretch of time in one state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    /// Seconds from the recording's start.
    pub span_s: Range<f64>,
    /// Its state.
    pub state: State,
}

/// The states of a recording's samples, as stretches in order.
pub fn stretches(states: &[State]) -> Vec<Stretch> {
    let mut end = 0;
    let stretch = |run: &[State]| {
        let start = end;
        end += run.len();
        Stretch { span_s: grid::span_s(start..end), state: run[0] }
    };
    states.chunk_by(PartialEq::eq).map(stretch).collect()
}

/// Seconds in each state, indexed by [`State`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Seconds([f64; State::VARIANTS.len()]);

impl Seconds {
    /// The time that some samples cover.
    pub fn of(states: &[State]) -> Self {
        let mut counts = [0; State::VARIANTS.len()];
        states.chunk_by(PartialEq::eq).for_each(|run| counts[run[0] as usize] += run.len());
        Self(counts.map(|count| grid::RATE.seconds(count)))
    }

    /// The time in all states.
    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }

    /// The share of the total, from 0 to 1, that is in one state.
    pub fn share(&self, state: State) -> f64 {
        self.share_of(self[state])
    }

    /// The share of the total, from 0 to 1, that some seconds make.
    pub fn share_of(&self, seconds: f64) -> f64 {
        if self.total() > 0.0 { seconds / self.total() } else { 0.0 }
    }

    /// The time when the device was on the skin and recording.
    pub fn worn(&self) -> f64 {
        self.sum(State::is_worn)
    }

    /// The time that the measures rest on.
    pub fn measured(&self) -> f64 {
        self.sum(State::is_measured)
    }

    /// The time in flagged windows, repaired or not.
    pub fn flagged(&self) -> f64 {
        self[State::Artifact] + self[State::Repaired]
    }

    fn sum(&self, counts: fn(State) -> bool) -> f64 {
        State::VARIANTS.iter().filter(|state| counts(**state)).map(|state| self[*state]).sum()
    }
}

impl Index<State> for Seconds {
    type Output = f64;

    fn index(&self, state: State) -> &f64 {
        &self.0[state as usize]
    }
}

impl IndexMut<State> for Seconds {
    fn index_mut(&mut self, state: State) -> &mut f64 {
        &mut self.0[state as usize]
    }
}

impl AddAssign for Seconds {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, seconds)| *sum += seconds);
    }
}
