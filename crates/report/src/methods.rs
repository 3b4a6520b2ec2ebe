//! Methods paragraphs that are true to an analysis, for pasting into a paper.

use frisson_eda::{
    Artifacts, Recipe, Settings, Weights, grid,
    state::{Seconds, State},
};
use frisson_signal::Rate;
use maud::{Markup, html};

use crate::{references::paragraph, text};

const LIMITS: &str = "The detector judges the shape of the signal alone: it does not tell sweating \
    due to heat or exertion from arousal, and it may be less accurate on devices, recording sites and \
    populations other than those it was developed on.";

pub const CONDITIONING: &str = "Where present, holes of up to 1 s were bridged, brief spikes and \
    steady ripple were removed, and held or coarsely stepped values were smoothed.";
pub const REPAIR: &str = "A convolutional network, trained on real and simulated signals, estimated \
    the changes in electrode contact, in and outside flagged windows, and these were divided out.";

/// What a paragraph reports.
#[derive(Debug)]
pub struct Facts<'a> {
    pub settings: &'a Settings,
    pub detector: &'a str,
    /// The distinct rates of recording, from the slowest.
    pub rates: Vec<Rate>,
    pub seconds: Seconds,
    pub corrected_windows: usize,
    pub recordings: usize,
    /// The recordings at a rate that the detector does not know.
    pub unscreened: usize,
}

pub fn of_recording(facts: &Facts) -> Markup {
    paragraph(html! {}, facts.sentences().join(" "))
}

/// Opens with blanks for what only the authors know, and ends with the study's own `sentences`.
pub fn of_study(facts: &Facts, simulated: bool, sentences: Vec<String>) -> Markup {
    let blank = |what: &str| html! { mark { "[" (what) "]" } };
    let opening = html! {
        @if simulated { "The data are simulated. " } @else {
            "Electrodermal activity was measured with " (blank("device")) " using "
            (blank("direct or alternating current; voltage or current applied")) ", through "
            (blank("electrode material and contact area")) " electrodes with "
            (blank("electrolyte, or none")) " on " (blank("site and side of the body")) ", after "
            (blank("skin preparation and time to settle")) ", at "
            (blank("ambient temperature and humidity")) ". Participants were "
            (blank("age, sex, ethnicity and medication")) ". "
        }
    };
    let mut all = facts.sentences();
    all.extend(sentences);
    all.extend((facts.unscreened < facts.recordings).then(|| LIMITS.into()));
    all.extend((!simulated).then(|| "Reporting follows Boucsein et al. (2012).".into()));
    paragraph(opening, all.join(" "))
}

impl Facts<'_> {
    fn sentences(&self) -> Vec<String> {
        let sentences = [
            self.sampling(),
            self.screening(),
            self.repair(),
            self.exclusions(),
            self.scoring(),
            self.least_clean_time(),
            self.quality(),
        ];
        sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect()
    }

    fn sampling(&self) -> String {
        let rates: Vec<String> = self.rates.iter().map(Rate::to_string).collect();
        let resampled = if self.rates == [grid::RATE] {
            String::new()
        } else {
            format!(", resampled to {}", grid::RATE)
        };
        let (rates, version) = (text::listed(&rates, "or"), env!("CARGO_PKG_VERSION"));
        format!(
            "Skin conductance was sampled at {rates}{resampled} and analysed with frisson {version}."
        )
    }

    fn screening(&self) -> String {
        let screened = self.detector.to_owned();
        let mut sentences = match self.unscreened {
            0 => screened,
            all if all == self.recordings => "The sampling rate was outside the range of the \
                artifact detector, so the signal was not screened automatically."
                .into(),
            some => format!(
                "{screened} The detector was not applied to {} sampled at a rate outside its range.",
                text::counted(some, "recording")
            ),
        };
        if self.corrected_windows > 0 {
            let windows = text::counted(self.corrected_windows, "window");
            sentences += &format!(" Raters' labels changed the detector's verdict on {windows}.");
        }
        sentences
    }

    fn repair(&self) -> String {
        match (self.settings.recipe, self.settings.artifacts) {
            (Recipe::Paper, _) => String::new(),
            (Recipe::Default, Artifacts::Exclude) => {
                format!("{CONDITIONING} No artifact was repaired.")
            }
            (Recipe::Default, Artifacts::Repair) => format!(
                "{CONDITIONING} {REPAIR} This recovered {} of the {} flagged as artifact.",
                text::duration(self.seconds[State::Repaired]),
                text::duration(self.seconds.flagged())
            ),
        }
    }

    fn exclusions(&self) -> String {
        let part = |seconds: f64| {
            let share = text::percent(self.seconds.share_of(seconds));
            format!("{} ({share})", text::duration(seconds))
        };
        let reasons = [
            (State::Artifact, "as artifact"),
            (State::PoorContact, "for poor contact"),
            (State::Flat, "for a frozen or saturated sensor"),
            (State::OffSkin, "as time off the skin"),
            (State::Repeated, "as a copy of earlier data"),
            (State::Gap, "for lack of signal"),
        ];
        let present = reasons.into_iter().filter(|(state, _)| self.seconds[*state] > 0.0);
        let parts: Vec<_> =
            present.map(|(state, why)| format!("{} {why}", part(self.seconds[state]))).collect();
        let total = text::duration(self.seconds.total());
        if parts.is_empty() {
            return format!("None of the {total} recorded was excluded.");
        }
        let (excluded, measured) = (text::listed(&parts, "and"), part(self.seconds.measured()));
        format!("Of {total} recorded, we excluded {excluded}, leaving {measured}.")
    }

    fn scoring(&self) -> String {
        let threshold_us = self.settings.threshold_us;
        match self.settings.recipe {
            Recipe::Default => format!(
                "Each remaining stretch was decomposed separately into tonic and phasic parts with a \
                 variant of cvxEDA (Greco et al., 2016) that works in µS, without standardising, on \
                 overlapping blocks with a smoothness penalty on the tonic part. Skin conductance \
                 responses were located by a convolutional network, measured \
                 on the signal against the recovery of earlier ones, and counted from an amplitude of \
                 {threshold_us} µS. Their rate was left missing where noise hid responses of that size \
                 for most of the time."
            ),
            Recipe::Paper => format!(
                "Following Gashi et al. (2020), the whole signal was low-pass filtered at 0.6 Hz \
                 (first-order Butterworth, forward and backward), standardised, and decomposed into \
                 tonic and phasic parts with cvxEDA (Greco et al., 2016). Skin conductance responses \
                 were peaks of the phasic part of at least {threshold_us} µS."
            ),
        }
    }

    fn least_clean_time(&self) -> String {
        let Settings { min_clean_s, min_clean_share, .. } = self.settings;
        format!(
            "Measures come from the remaining time only, and were left missing where that was less than \
             {min_clean_s} s or {}% of the signal.",
            (1e4 * min_clean_share).round() / 100.0
        )
    }

    fn quality(&self) -> String {
        let Weights { artifacts, movement, temperature, .. } = self.settings.weights;
        format!(
            "Signal quality was scored from 0 to 100 for every {} with the index of Gashi et al. \
             (2020), with weights of {artifacts} for artifacts and, where recorded, {movement} for \
             vigorous movement and {temperature} for changing skin temperature.",
            text::duration(self.settings.period_s)
        )
    }
}
