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
    quality::{self, Period, Status},
    repair::{Network, Repair},
    responses::{Response, Scorer},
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
    /// The conductance that is measured; NaN in time that is left out.
    pub repaired: Vec<f64>,
    /// Skin temperature in °C.
    pub temperature: Option<Vec<f64>>,
    /// The state of each sample.
    pub states: Vec<State>,
    /// The 5 s windows.
    pub windows: Vec<Window>,
    /// For each window, the smallest response that shows through its noise, in µS.
    pub visible_us: Vec<f64>,
    /// Tonic and phasic parts. By default they are NaN in time that is left out.
    pub parts: Decomposition,
    /// The responses, in order of onset. By default all are in measured time.
    pub responses: Vec<Response>,
    /// The responses that the lowest of the [`COMMON_THRESHOLDS_US`] would give.
    pub smallest: Vec<Response>,
    /// The responses in measured time, scored trough to peak.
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
    let analysis = Analysis::of(screening, settings, source_rate, Network::built_in())?;
    let noise = analysis.overall().status.contains(&Status::Noisy).then(|| {
        format!(
            "Noise hides responses of {} µS for most of the measured time, so their rate is left \
             empty; a higher --threshold counts only those that show.",
            settings.threshold_us
        )
    });
    Ok(Analysis {
        detector: model.description().to_string(),
        format: recording.format.clone(),
        start: recording.start.clone(),
        events: recording.events.clone(),
        periods: quality::periods(&analysis),
        notes: [recording.notes.clone(), analysis.notes, Vec::from_iter(noise)].concat(),
        ..analysis
    })
}

impl Analysis {
    /// Repairs and decomposes a screened signal, and scores its responses. It has no periods, and
    /// no provenance.
    pub fn of(
        screening: Screening,
        settings: &Settings,
        source_rate: Rate,
        network: &Network,
    ) -> Result<Self, Error> {
        let repair = match settings.recipe {
            Recipe::Default => Repair::new(&screening, settings.artifacts, network),
            Recipe::Paper => Repair::withheld(&screening, network),
        };
        let (parts, [responses, smallest, trough_to_peak]) =
            separate(&screening, &repair, settings)?;
        let Screening { eda, temperature, windows, notes, .. } = screening;
        let Repair { eda: repaired, states, visible_us, .. } = repair;
        Ok(Self {
            settings: settings.clone(),
            detector: String::new(),
            format: String::new(),
            source_rate,
            start: None,
            events: Vec::new(),
            notes,
            eda,
            repaired,
            temperature,
            states,
            windows,
            visible_us,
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

    /// Whether a response's whole rise is in measured time.
    pub fn is_measured(&self, response: &Response) -> bool {
        self.states[self.rise(response)].iter().all(|state| state.is_measured())
    }

    /// Whether a response's rise touches a flagged window that was repaired.
    pub fn is_repaired(&self, response: &Response) -> bool {
        let Range { start, end } = self.rise(response);
        self.states[start.saturating_sub(1)..end].contains(&State::Repaired)
    }

    fn rise(&self, response: &Response) -> Range<usize> {
        grid::samples_within(&(response.onset_s..response.peak_s), self.states.len())
    }
}

/// The parts of a signal, and its responses: those that count, the smallest, and by trough to peak.
fn separate(
    screening: &Screening,
    repair: &Repair,
    settings: &Settings,
) -> Result<(Decomposition, [Vec<Response>; 3]), Error> {
    let resolved = |threshold_us: f64| threshold_us.max(screening.conditioned.resolution_us);
    let thresholds_us = [settings.threshold_us, COMMON_THRESHOLDS_US[0]].map(resolved);
    let scorer = Scorer::new(&repair.eda, &repair.candidates);
    let (parts, [counted, smallest]) = match settings.recipe {
        Recipe::Default => {
            let parts = decompose(&repair.eda, grid::RATE, Recipe::Default)?;
            (parts, thresholds_us.map(|least_us| scorer.separated(least_us)))
        }
        Recipe::Paper => {
            let parts = paper::Signals::new(&screening.eda)?.parts;
            let responses = thresholds_us.map(|least_us| paper::responses(&parts, least_us));
            (parts, responses)
        }
    };
    Ok((parts, [counted, smallest, scorer.trough_to_peak(thresholds_us[0])]))
}
