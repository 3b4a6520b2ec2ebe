//! What an experimenter should act on now.

use crate::{Screening, Window, prepare, quality, state::State};

/// The windows that artifacts are counted over: a minute.
const RECENT: usize = 12;
/// How many of them raise the alert, and keep it up. The difference stops it from flickering.
const POOR_FROM: usize = 5;
const POOR_UNTIL: usize = 2;
/// How long a level must stay low or frozen: 30 s.
const LASTING: usize = 6;
const SHORTEST_GAP: usize = 2;

/// A fault of the signal. Where several hold, the first listed counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Alert {
    /// Nothing is arriving. An [`Analyzer`](super::Analyzer) has no clock, so its caller raises it.
    Silent,
    /// The last 10 s are missing, or zeros.
    NoSignal,
    /// The values cannot be conductance in their stated unit.
    WrongUnit,
    /// The device is not being worn.
    OffSkin,
    /// Much of the last minute is artifact.
    PoorQuality,
    /// Conductance was under 0.05 µS for most of the last 30 s.
    Low,
    /// Conductance held one value for most of the last 30 s.
    Flat,
}

impl Alert {
    /// What is wrong, in a few words, and what to do about it.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Silent => ("The sensor is silent", "Check its battery and its connection."),
            Self::NoSignal => ("No signal", "Samples are lost, or zero. Check its leads and link."),
            Self::WrongUnit => ("Not skin conductance", "Check the channel and its unit."),
            Self::OffSkin => ("Off the skin", "Put the device back on."),
            Self::PoorQuality => ("Poor quality", "Tighten the strap, or check the electrodes."),
            Self::Low => ("Very low conductance", "Check that both electrodes touch the skin."),
            Self::Flat => ("The signal is frozen", "The sensor is saturated or stuck."),
        }
    }

    /// The alert at the end of a screening, given the one that stood a window earlier.
    pub(super) fn at_end_of(screening: &Screening, standing: Option<Self>) -> Option<Self> {
        let Screening { eda, windows, .. } = screening;
        let last = |count: usize| &windows[windows.len().saturating_sub(count)..];
        let count = |state: State, among: &[Window]| {
            among.iter().filter(|window| window.state == state).count()
        };
        let poor = if standing == Some(Self::PoorQuality) { POOR_UNTIL } else { POOR_FROM };
        let lasting = Some(last(LASTING)).filter(|windows| windows.len() == LASTING);
        [
            (Self::NoSignal, count(State::Gap, last(SHORTEST_GAP)) == SHORTEST_GAP),
            (Self::WrongUnit, prepare::check_values(eda).is_err()),
            (Self::OffSkin, count(State::OffSkin, last(1)) == 1),
            (Self::PoorQuality, count(State::Artifact, last(RECENT)) >= poor),
            (Self::Low, lasting.is_some_and(quality::is_low)),
            (Self::Flat, lasting.is_some_and(|windows| quality::is_flat(eda, windows))),
        ]
        .into_iter()
        .find_map(|(alert, holds)| holds.then_some(alert))
    }
}
