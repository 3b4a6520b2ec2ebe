//! The whole analysis of one recording.

use std::ops::Range;

use frisson_signal::{ClockTime, Event, Rate, Recording, Signal, stats};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Recipe, Settings,
    artifacts::Model,
    decompose::{Decomposition, decompose},
    grid,
    measures::COMMON_THRESHOLDS_US,
    paper,
    quality::{self, Period},
    rebounds::is_rebound,
    responses::{Response, Search},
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
    /// The responses that the lowest of the [`COMMON_THRESHOLDS_US`] would give.
    pub smallest: Vec<Response>,
    /// The responses in clean time, scored trough to peak.
    pub trough_to_peak: Vec<Response>,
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
    let screening = Screening::new(recording, signal, settings.recipe, model, labels)?;
    analyze_screened(recording, screening, signal.rate, settings, model)
}

/// What [`analyze`] does after screening. It no longer needs the recording's channels.
pub fn analyze_screened(
    recording: &Recording,
    screening: Screening,
    source_rate: Rate,
    settings: &Settings,
    model: &Model,
) -> Result<Analysis, Error> {
    settings.check()?;
    let analysis = Analysis::of(screening, settings, source_rate)?;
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
        let (parts, [responses, smallest, trough_to_peak]) = separate(&eda, &states, settings)?;
        Ok(Self {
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
            responses,
            smallest,
            trough_to_peak,
            periods: Vec::new(),
        })
    }

    /// Seconds from the recording's start to the end of its conductance.
    pub fn span_s(&self) -> Range<f64> {
        0.0..grid::RATE.seconds(self.eda.len())
    }

    /// The time in each state.
    pub fn seconds(&self) -> Seconds {
        Seconds::of(&self.states)
    }

    /// How many of the detector's verdicts a person's label changed.
    pub fn corrected_windows(&self) -> usize {
        self.windows.iter().filter(|window| window.corrected).count()
    }

    /// The recording as one period, whose index is the mean of its periods' by worn time.
    pub fn overall(&self) -> Period {
        let scored = || self.periods.iter().filter_map(|p| Some((p.quality?, p.seconds.worn())));
        let weighted = stats::mean(scored().map(|(quality, worn_s)| quality * worn_s));
        let weight = stats::mean(scored().map(|(_, worn_s)| worn_s));
        let quality = weighted.zip(weight).map(|(weighted, weight)| weighted / weight);
        Period { quality, ..Period::of(self, &self.windows) }
    }

    /// Whether a response's whole rise is in clean time.
    pub fn is_clean(&self, response: &Response) -> bool {
        let rise = grid::samples_within(&(response.onset_s..response.peak_s), self.states.len());
        self.states[rise].iter().all(|state| *state == State::Clean)
    }
}

/// The parts of a signal, and its responses: those that count, the smallest, and by trough to peak.
fn separate(
    eda: &[f64],
    states: &[State],
    settings: &Settings,
) -> Result<(Decomposition, [Vec<Response>; 3]), Error> {
    let keep = |(&value, &state)| if state == State::Clean { value } else { f64::NAN };
    let clean: Vec<f64> = eda.iter().zip(states).map(keep).collect();
    let thresholds_us = [settings.threshold_us, COMMON_THRESHOLDS_US[0]];
    match settings.recipe {
        Recipe::Default => {
            let score = || {
                let search = Search::new(&clean);
                let [counted, smallest] = search.separated(thresholds_us);
                let mut all = [counted, smallest, search.trough_to_peak(settings.threshold_us)];
                all.iter_mut().for_each(|some| some.retain(|one| !is_rebound(one, eda, states)));
                all
            };
            let (responses, parts) =
                rayon::join(score, || decompose(&clean, grid::RATE, Recipe::Default));
            Ok((parts?, responses))
        }
        Recipe::Paper => {
            let parts = paper::Signals::new(eda)?.parts;
            let [counted, smallest] =
                thresholds_us.map(|least_us| paper::responses(&parts, least_us));
            let trough_to_peak = Search::new(&clean).trough_to_peak(settings.threshold_us);
            Ok((parts, [counted, smallest, trough_to_peak]))
        }
    }
}
