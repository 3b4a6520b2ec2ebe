//! The whole analysis of one recording.

use std::ops::Range;

use frisson_signal::{ClockTime, Event, Rate, Recording, Signal, stats};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Recipe, Settings,
    artifacts::Model,
    decompose::{Decomposition, decompose},
    grid, paper,
    quality::{self, Period},
    responses::{self, Response},
    screening::{Screening, Window},
    state::{Seconds, State},
};

/// Everything found in one recording. Its signals are on the [`grid`], and equally long.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Analysis {
    /// The settings used.
    pub settings: Settings,
    /// The detector's description, a sentence for a methods section.
    pub detector: String,
    /// The format of the source.
    pub format: String,
    /// The rate at which the device recorded conductance.
    pub source_rate: Rate,
    /// The clock time of second zero, where known.
    pub start: Option<ClockTime>,
    /// The recording's tags and markers.
    pub events: Vec<Event>,
    /// What was odd about the recording, a sentence each.
    pub notes: Vec<String>,
    /// Conductance in µS; NaN in a gap.
    pub eda: Vec<f64>,
    /// Skin temperature in °C.
    pub temperature: Option<Vec<f64>>,
    /// The state of each sample.
    pub states: Vec<State>,
    /// The 5 s windows.
    pub windows: Vec<Window>,
    /// Tonic and phasic parts. By default they are NaN outside clean time.
    pub parts: Decomposition,
    /// The responses, in order of onset. By default all are in clean time.
    pub responses: Vec<Response>,
    /// The quality periods.
    pub periods: Vec<Period>,
}

/// Finds the artifacts, responses and quality of one conductance signal of a recording.
///
/// `labels` holds a person's verdict for each window, where there is one; it overrides the model.
pub fn analyze(
    recording: &Recording,
    signal: &Signal,
    settings: &Settings,
    model: &Model,
    labels: &[Option<bool>],
) -> Result<Analysis, Error> {
    settings.check()?;
    let screening = Screening::new(recording, signal, settings.recipe, model, labels)?;
    let analysis = Analysis::of(screening, settings, signal.rate)?;
    Ok(Analysis {
        detector: model.description().to_string(),
        format: recording.format.clone(),
        start: recording.start.clone(),
        events: recording.events.clone(),
        periods: quality::periods(&analysis),
        notes: [recording.notes.clone(), analysis.notes].concat(),
        ..analysis
    })
}

impl Analysis {
    /// Decomposes a screened signal and scores its responses. It has no periods, and no provenance.
    pub(crate) fn of(
        screening: Screening,
        settings: &Settings,
        source_rate: Rate,
    ) -> Result<Self, Error> {
        let Screening { eda, temperature, states, windows, notes } = screening;
        let parts = match settings.recipe {
            Recipe::Default => decompose(&clean_only(&eda, &states), grid::RATE, Recipe::Default)?,
            Recipe::Paper => paper::Signals::new(&eda)?.parts,
        };
        let mut analysis = Self {
            settings: settings.clone(),
            detector: String::new(),
            format: String::new(),
            source_rate,
            start: None,
            events: Vec::new(),
            notes,
            eda,
            temperature,
            states,
            windows,
            parts,
            responses: Vec::new(),
            periods: Vec::new(),
        };
        analysis.responses = analysis.responses_from(settings.threshold_us);
        Ok(analysis)
    }

    /// Seconds from the recording's start to the end of its conductance.
    pub fn span_s(&self) -> Range<f64> {
        0.0..grid::RATE.seconds(self.eda.len())
    }

    /// The time in each state.
    pub fn seconds(&self) -> Seconds {
        Seconds::of(&self.states)
    }

    /// The recording as one period, whose index is the mean of its periods' by worn time.
    pub fn overall(&self) -> Period {
        let scored = || self.periods.iter().filter_map(|p| Some((p.quality?, p.seconds.worn())));
        let weighted = stats::mean(scored().map(|(quality, worn_s)| quality * worn_s));
        let weight = stats::mean(scored().map(|(_, worn_s)| worn_s));
        let quality = weighted.zip(weight).map(|(weighted, weight)| weighted / weight);
        Period { quality, ..Period::of(self, &self.windows) }
    }

    /// Conductance, with NaN outside clean time.
    pub fn clean_eda(&self) -> Vec<f64> {
        clean_only(&self.eda, &self.states)
    }

    /// Whether a response's whole rise is in clean time.
    pub fn is_clean(&self, response: &Response) -> bool {
        let rise = grid::samples_within(&(response.onset_s..response.peak_s), self.states.len());
        self.states[rise].iter().all(|state| *state == State::Clean)
    }

    /// The responses that another threshold would give.
    pub fn responses_from(&self, threshold_us: f64) -> Vec<Response> {
        match self.settings.recipe {
            Recipe::Default => responses::find(&self.clean_eda(), grid::RATE, threshold_us),
            Recipe::Paper => paper::responses(&self.parts, threshold_us),
        }
    }
}

fn clean_only(eda: &[f64], states: &[State]) -> Vec<f64> {
    let keep = |(&value, &state)| if state == State::Clean { value } else { f64::NAN };
    eda.iter().zip(states).map(keep).collect()
}
