use frisson_eda::{
    Settings,
    quality::Status,
    state::{Seconds, Stretch},
};
use frisson_signal::Rate;

/// What the page of a study shows.
#[derive(Debug, Clone, Default)]
pub struct StudyPage {
    /// The study's name, such as its folder's.
    pub title: String,
    /// Whether the data are simulated.
    pub simulated: bool,
    /// The settings of the analysis.
    pub settings: Settings,
    /// The detector's description, a sentence for a methods section.
    pub detector: String,
    /// The recordings that were analysed, in any order.
    pub recordings: Vec<RecordingRow>,
    /// The recordings that could not be.
    pub failed: Vec<LeftOut>,
    /// The files that were not taken for recordings.
    pub skipped: Vec<LeftOut>,
    /// Each participant's days, in order of time within a participant.
    pub days: Vec<DayRow>,
    /// Each participant's phases. They are drawn in order of first appearance.
    pub phases: Vec<PhaseRow>,
    /// The time in each state over the whole study, with overlaps counted once.
    pub seconds: Seconds,
    /// The responses in the measured time, at each of
    /// [`frisson_eda::measures::COMMON_THRESHOLDS_US`].
    pub counts_by_threshold: [usize; 3],
    /// The participants who show next to no responses.
    pub non_responders: Vec<String>,
    /// What makes one, to follow "with", such as "under 0.1 responses a measured minute".
    pub non_responder_rule: String,
    /// Anything else that the reader should know, a sentence each.
    pub notes: Vec<String>,
}

/// One analysed recording.
#[derive(Debug, Clone)]
pub struct RecordingRow {
    /// Its name.
    pub name: String,
    /// The path of its report from the study's page, with `/` between folders and nothing escaped.
    pub report: String,
    /// Who wore the device; the recording's name where that is not known.
    pub participant: String,
    /// The rate at which the device recorded conductance.
    pub source_rate: Rate,
    /// Its states from start to end.
    pub stretches: Vec<Stretch>,
    /// Its caveats.
    pub status: Vec<Status>,
    /// The quality index.
    pub quality: Option<f64>,
    /// The mean tonic level.
    pub level_us: Option<f64>,
    /// Responses per measured minute.
    pub responses_per_min: Option<f64>,
    /// The windows whose verdict a person's label changed.
    pub corrected_windows: usize,
}

/// A file with no results.
#[derive(Debug, Clone)]
pub struct LeftOut {
    /// Its name or path.
    pub name: String,
    /// Why.
    pub reason: String,
}

/// One day of one participant.
#[derive(Debug, Clone)]
pub struct DayRow {
    /// Who.
    pub participant: String,
    /// A date or the manifest's name for the day; empty where neither is known.
    pub day: String,
    /// The time in each state.
    pub seconds: Seconds,
}

/// One phase, or bin, of one participant.
#[derive(Debug, Clone)]
pub struct PhaseRow {
    /// Who.
    pub participant: String,
    /// The phase's name. Rows that share a participant and a name are averaged.
    pub phase: String,
    /// The mean tonic level.
    pub level_us: Option<f64>,
    /// Responses per measured minute.
    pub responses_per_min: Option<f64>,
}

impl RecordingRow {
    pub(super) fn seconds(&self) -> Seconds {
        let mut seconds = Seconds::default();
        for Stretch { span_s, state } in &self.stretches {
            seconds[*state] += span_s.end - span_s.start;
        }
        seconds
    }
}
