//! The usual summaries of a stretch of time, from its clean and repaired parts.

use std::ops::{AddAssign, Range};

use frisson_signal::{
    spans::runs,
    stats::{Mean, Trend},
};
use serde::{Deserialize, Serialize};

use crate::{
    Analysis, Settings, grid,
    responses::Response,
    state::{Seconds, State},
    sympathetic,
};

/// The thresholds in common use, at which responses are also counted.
pub const COMMON_THRESHOLDS_US: [f64; 3] = [0.01, 0.03, 0.05];

/// Sums over measured time. Tallies of separate stretches, even from separate files, add up.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// The time in each state.
    pub seconds: Seconds,
    /// The measured time in which noise hides responses of the threshold's size.
    pub noisy_s: f64,
    /// The responses counted at each of [`COMMON_THRESHOLDS_US`].
    pub counts_by_threshold: [usize; 3],
    raw_us: Mean,
    tonic_us: Trend,
    driver: Mean,
    amplitude_us: Mean,
    rise_s: Mean,
    half_recovery_s: Mean,
    area_us_s: Mean,
    trough_to_peak_us: Mean,
    band_power: Mean,
    total_power: Mean,
    enmo_mg: Mean,
    temperature_c: Mean,
}

/// What a tally comes to. A measure is `None` without enough measured time or anything to average.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    /// The mean tonic level.
    pub level_us: Option<f64>,
    /// The mean of the signal itself.
    pub raw_level_us: Option<f64>,
    /// The least-squares slope of the tonic level.
    pub slope_us_per_min: Option<f64>,
    /// The number of responses.
    pub responses: Option<usize>,
    /// Responses per measured minute.
    pub responses_per_min: Option<f64>,
    /// The mean amplitude of a response.
    pub amplitude_us: Option<f64>,
    /// The mean time from onset to peak.
    pub rise_s: Option<f64>,
    /// The mean time from peak to half the amplitude, of the responses that get there.
    pub half_recovery_s: Option<f64>,
    /// The mean area of those responses.
    pub area_us_s: Option<f64>,
    /// The integral of the driver per measured minute.
    pub driver_per_min: Option<f64>,
    /// Responses per measured minute, scored trough to peak with no decomposition.
    pub trough_to_peak_per_min: Option<f64>,
    /// Their mean amplitude.
    pub trough_to_peak_us: Option<f64>,
    /// EDASymp, in µS².
    pub sympathetic_us2: Option<f64>,
    /// EDASymp as a share of all power.
    pub sympathetic_share: Option<f64>,
    /// Mean movement, as ENMO.
    pub enmo_mg: Option<f64>,
    /// Mean skin temperature.
    pub temperature_c: Option<f64>,
}

impl Tally {
    /// The tally of the part of a span that lies within a recording.
    pub fn of(analysis: &Analysis, span_s: &Range<f64>) -> Self {
        let mut tally = Self::basic(analysis, span_s);
        let scored = measured_responses(analysis, &analysis.trough_to_peak, span_s);
        tally.trough_to_peak_us.extend(scored.map(|response| response.amplitude_us));
        tally.counts_by_threshold = COMMON_THRESHOLDS_US.map(|threshold_us| {
            let all = measured_responses(analysis, &analysis.smallest, span_s);
            all.filter(|response| response.amplitude_us >= threshold_us).count()
        });
        for run in measured_runs(analysis, span_s) {
            for power in sympathetic::segment_powers(&analysis.repaired[run]) {
                tally.band_power.extend([power.band]);
                tally.total_power.extend([power.total]);
            }
        }
        tally
    }

    /// The sums for levels and responses, which is all that a quality period shows.
    pub(crate) fn basic(analysis: &Analysis, span_s: &Range<f64>) -> Self {
        let samples = grid::samples_within(span_s, analysis.eda.len());
        let mut tally = Self { seconds: Seconds::of(&analysis.states[samples]), ..Self::default() };
        for run in measured_runs(analysis, span_s) {
            let delay_s = grid::RATE.seconds(run.start) - span_s.start;
            tally.tonic_us += grid::trend(&analysis.parts.tonic[run.clone()]).shifted(delay_s);
            tally.raw_us += Mean::of(&analysis.repaired[run.clone()]);
            tally.driver += Mean::of(&analysis.parts.driver[run.clone()]);
            let hidden = |sample: &usize| {
                analysis.visible_us[sample / grid::WINDOW_SAMPLES] > analysis.settings.threshold_us
            };
            tally.noisy_s += grid::RATE.seconds(run.clone().filter(hidden).count());
            let windows = &analysis.windows[grid::windows_touching(run.clone())];
            tally
                .enmo_mg
                .extend(windows.iter().filter_map(|window| Some(window.movement?.enmo_mg)));
            if let Some(temperature) = &analysis.temperature {
                tally.temperature_c += Mean::of(&temperature[run]);
            }
        }
        for response in measured_responses(analysis, &analysis.responses, span_s) {
            tally.amplitude_us.extend([response.amplitude_us]);
            tally.rise_s.extend([response.rise_s]);
            tally.half_recovery_s.extend(response.half_recovery_s);
            tally.area_us_s.extend(response.area_us_s);
        }
        tally
    }

    /// The same tally, for a span that starts this much later within a longer one.
    #[must_use]
    pub fn delayed(&self, seconds: f64) -> Self {
        Self { tonic_us: self.tonic_us.shifted(seconds), ..self.clone() }
    }

    /// The number of responses, however little measured time there is.
    pub fn responses(&self) -> usize {
        self.amplitude_us.count()
    }

    /// Whether noise hides responses of the threshold's size for most of the measured time.
    pub fn is_noisy(&self) -> bool {
        2.0 * self.noisy_s > self.seconds.measured()
    }

    /// The measures, all `None` when the settings ask for more measured time than there is.
    ///
    /// In noise there is no rate of responses, and finding none is no finding.
    pub fn measures(&self, settings: &Settings) -> Measures {
        let measured_s = self.seconds.measured();
        let recorded_s = self.seconds.total() - self.seconds[State::Gap];
        // A span shorter than the least time can still be measured, when none of it is left out.
        let needed_s = settings.min_clean_s.min(self.seconds.total());
        if measured_s == 0.0 || measured_s < needed_s.max(settings.min_clean_share * recorded_s) {
            return Measures::default();
        }
        let per_min = |count: usize| (!self.is_noisy()).then(|| 60.0 * count as f64 / measured_s);
        let band_power = self.band_power.value();
        let total_power = self.total_power.value().filter(|power| *power > 1e-20);
        Measures {
            level_us: self.tonic_us.mean(),
            raw_level_us: self.raw_us.value(),
            slope_us_per_min: self.tonic_us.slope().map(|per_s| 60.0 * per_s),
            responses: Some(self.responses()).filter(|count| *count > 0 || !self.is_noisy()),
            responses_per_min: per_min(self.responses()),
            amplitude_us: self.amplitude_us.value(),
            rise_s: self.rise_s.value(),
            half_recovery_s: self.half_recovery_s.value(),
            area_us_s: self.area_us_s.value(),
            driver_per_min: self.driver.value().map(|per_s| 60.0 * per_s),
            trough_to_peak_per_min: per_min(self.trough_to_peak_us.count()),
            trough_to_peak_us: self.trough_to_peak_us.value(),
            sympathetic_us2: band_power,
            sympathetic_share: band_power.zip(total_power).map(|(band, total)| band / total),
            enmo_mg: self.enmo_mg.value(),
            temperature_c: self.temperature_c.value(),
        }
    }
}

impl AddAssign<&Self> for Tally {
    fn add_assign(&mut self, other: &Self) {
        self.seconds += other.seconds;
        self.noisy_s += other.noisy_s;
        for (sum, count) in self.counts_by_threshold.iter_mut().zip(other.counts_by_threshold) {
            *sum += count;
        }
        self.raw_us += other.raw_us;
        self.tonic_us += other.tonic_us;
        self.driver += other.driver;
        self.amplitude_us += other.amplitude_us;
        self.rise_s += other.rise_s;
        self.half_recovery_s += other.half_recovery_s;
        self.area_us_s += other.area_us_s;
        self.trough_to_peak_us += other.trough_to_peak_us;
        self.band_power += other.band_power;
        self.total_power += other.total_power;
        self.enmo_mg += other.enmo_mg;
        self.temperature_c += other.temperature_c;
    }
}

fn measured_runs(analysis: &Analysis, span_s: &Range<f64>) -> impl Iterator<Item = Range<usize>> {
    let samples = grid::samples_within(span_s, analysis.eda.len());
    runs(&analysis.states[samples.clone()], |state| state.is_measured())
        .map(move |run| samples.start + run.start..samples.start + run.end)
}

/// A response belongs to the span that holds its onset, wherever its peak falls.
fn measured_responses<'a>(
    analysis: &'a Analysis,
    responses: &'a [Response],
    span_s: &Range<f64>,
) -> impl Iterator<Item = &'a Response> {
    let before = |time_s: f64| responses.partition_point(|response| response.onset_s < time_s);
    responses[before(span_s.start)..before(span_s.end.max(span_s.start))]
        .iter()
        .filter(|response| analysis.is_measured(response))
}
