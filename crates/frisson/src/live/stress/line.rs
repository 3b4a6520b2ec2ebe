use frisson_stress::{HeldOut, THRESHOLD};
use serde::Serialize;

/// One object of the JSON Lines. An estimate has the columns of `predictions.csv`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/stress.md has the fields")]
pub enum Line {
    /// The model's verdict on the latest block.
    Estimate {
        #[serde(flatten)]
        span: Span,
        stress: u8,
        probability: f64,
        model_accuracy: f64,
        model_p_value: Option<f64>,
        model_beats_chance: u8,
    },
    /// Estimates have stopped, or have a new reason not to come.
    NoEstimate {
        #[serde(flatten)]
        span: Span,
        reason: String,
    },
    /// So much of the latest time was stressed that a break is suggested.
    Break {
        #[serde(flatten)]
        span: Span,
        stressed_s: f64,
    },
}

/// Which block a line is about.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Span {
    /// Its start on the recorder's clock, or the log's.
    pub start_s: f64,
    /// Its end.
    pub end_s: f64,
    /// Its start by the wall clock, unless it is replayed.
    pub time: Option<String>,
}

impl Line {
    /// The object, on one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it holds only strings and numbers")
    }

    pub(super) fn estimate(span: Span, probability: f64, held_out: &HeldOut) -> Self {
        Self::Estimate {
            span,
            stress: (probability > THRESHOLD).into(),
            probability,
            model_accuracy: held_out.accuracy,
            model_p_value: held_out.p_value,
            model_beats_chance: held_out.beats_chance().into(),
        }
    }
}
