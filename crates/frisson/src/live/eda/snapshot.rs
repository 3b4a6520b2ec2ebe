//! What the live page shows of a participant. `live/card.ts` reads it.

use frisson_eda::{
    grid,
    live::{Alert, Recent, Update},
    state::State,
};
use serde::{Serialize, Serializer};

/// A participant's last minutes.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Snapshot {
    pub(super) name: String,
    /// The width of the chart.
    pub(super) length_s: f64,
    pub(super) first_s: f64,
    pub(super) step_s: f64,
    pub(super) eda_us: Vec<f32>,
    pub(super) judged_s: f64,
    pub(super) excluded: Vec<(State, [f64; 2])>,
    pub(super) quality: Option<f64>,
    pub(super) artifact_share: Option<f64>,
    #[serde(serialize_with = "in_words")]
    pub(super) alert: Option<Alert>,
    pub(super) has_ended: bool,
}

impl Snapshot {
    pub(super) fn blank(name: &str, length_s: f64) -> Self {
        Self { name: name.into(), length_s, step_s: grid::RATE.seconds(1), ..Self::default() }
    }

    pub(super) fn note(&mut self, update: &Update) {
        match update {
            Update::Window(window) => self.judged_s = window.span_s.end,
            Update::Quality(it) => {
                (self.quality, self.artifact_share) = (it.quality, it.artifact_share)
            }
            Update::Alert(_, alert) => self.alert = *alert,
        }
    }

    pub(super) fn with(&self, Recent { span_s, eda, stretches }: Recent) -> Self {
        let excluded = stretches.into_iter().filter(|stretch| stretch.state != State::Clean);
        Self {
            first_s: span_s.start,
            eda_us: eda.into_iter().map(|value| value as f32).collect(),
            excluded: excluded.map(|it| (it.state, [it.span_s.start, it.span_s.end])).collect(),
            ..self.clone()
        }
    }
}

fn in_words<S: Serializer>(alert: &Option<Alert>, serializer: S) -> Result<S::Ok, S::Error> {
    alert.map(Alert::words).serialize(serializer)
}
