//! The flat middle of a loss of contact or a short circuit, which has no shape to flag, only a level.

use crate::artifacts::{Kind, Verdict};

/// How many times under, or over, the level before an artifact is no longer the same skin.
const RATIO: f64 = 5.0;
/// A rise to less than this is contact being made, and no short circuit.
const SHORT_CIRCUIT_US: f64 = 20.0;
/// After a minute, and the artifact that began it, the new level is the true one.
const LONGEST_WINDOWS: usize = 14;

/// Follows the windows in order, and needs none ahead, so that a stream gets the same verdicts.
#[derive(Debug, Clone, Default)]
pub(crate) struct Islands {
    /// The level of the last clean window.
    shore_us: Option<f64>,
    /// The flagged windows since.
    flagged: usize,
}

impl Islands {
    /// The next window's verdict, given the detector's and its mean conductance.
    pub fn review(&mut self, verdict: Option<Verdict>, level_us: Option<f64>) -> Option<Verdict> {
        let is_apart = |(level_us, shore_us): (f64, f64)| {
            level_us < shore_us / RATIO || level_us > SHORT_CIRCUIT_US.max(shore_us * RATIO)
        };
        let is_island = (1..LONGEST_WINDOWS).contains(&self.flagged)
            && level_us.zip(self.shore_us).is_some_and(is_apart);
        let verdict = verdict.map(|verdict| match verdict.artifact || !is_island {
            true => verdict,
            false => Verdict { artifact: true, probability: Some(1.0), kind: Some(Kind::Other) },
        });
        match verdict {
            Some(Verdict { artifact: true, .. }) => self.flagged += 1,
            _ => *self = Self { shore_us: level_us, flagged: 0 },
        }
        verdict
    }
}
