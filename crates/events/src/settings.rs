use std::{fmt, str::FromStr};

use frisson_eda::{Artifacts, Recipe};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::{Error, Flag, Treatment, Window, error::require};

/// How recordings are cut into trials and scored. What is `None` follows the recipe or the data.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// This project's defaults, or the method as published.
    pub recipe: Recipe,
    /// The channels. With none: skin conductance and every EMG channel.
    pub channels: Vec<ChannelChoice>,
    /// The labels to compare. With none: every label.
    pub classes: Vec<String>,
    /// The column that holds the labels.
    pub class_column: String,
    /// A column of ratings, which makes the classes `relevant` and `irrelevant`.
    pub rating: Option<String>,
    /// Ratings below the first are irrelevant, and above the second relevant.
    pub rating_limits: [f64; 2],
    /// Seconds from an event to the start and the end of its window.
    pub window: [f64; 2],
    /// Seconds in each slice of the window.
    pub slice: f64,
    /// What is subtracted from each trial before averaging.
    pub baseline: Option<Baseline>,
    /// Whether artifacts in conductance are repaired.
    pub artifacts: Option<Artifacts>,
    /// The doubts that leave a trial out.
    pub exclude: Option<Vec<Flag>>,
    /// Seconds from an event within which a skin conductance response must begin.
    pub latency: [f64; 2],
    /// The smallest response that counts, in µS.
    pub threshold: f64,
    /// Seconds from an event over which the change from baseline is taken.
    pub change_window: Option<[f64; 2]>,
    /// Seconds between the samples that the change is taken from, if not from all.
    pub change_step: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            recipe: Recipe::Default,
            channels: Vec::new(),
            classes: Vec::new(),
            class_column: crate::marker::LABEL.into(),
            rating: None,
            rating_limits: [4.0, 7.0],
            window: [-2.0, 6.0],
            slice: 1.0,
            baseline: None,
            artifacts: None,
            exclude: None,
            latency: [1.0, 4.0],
            threshold: frisson_eda::Settings::default().threshold_us,
            change_window: None,
            change_step: None,
        }
    }
}

impl Settings {
    /// Refuses a setting outside its range, and gives the window.
    pub fn check(&self) -> Result<Window, Error> {
        let window = Window::new(self.window, self.slice)?;
        let rises = |[start, end]: [f64; 2]| start < end && (end - start).is_finite();
        let span = "a start and a later end";
        require(rises(self.latency), "the latency window", span, self.latency)?;
        require(rises(self.change_span_s()), "the change window", span, self.change_span_s())?;
        let step_s = self.change_step.unwrap_or(1.0);
        require(step_s > 0.0, "the change step", "above 0 s", step_s)?;
        require(self.threshold > 0.0, "the response threshold", "above 0 µS", self.threshold)?;
        let is_published = self.recipe == Recipe::Default || self.artifacts() == Artifacts::Exclude;
        let allowed = "`exclude` in the paper's recipe";
        require(is_published, "the treatment of artifacts", allowed, "repair")?;
        let [low, high] = self.rating_limits;
        require(low <= high, "the rating limits", "a low and a high rating", self.rating_limits)?;
        let has_baseline = self.baseline() != Baseline::Before || window.slices_before() > 0;
        let allowed = "a slice or more before the event, unless the baseline is `trial` or `none`";
        require(has_baseline, "the window's start", allowed, self.window[0])?;
        require(all_differ(&self.classes), "the classes", "different", &self.classes)?;
        let channels: Vec<String> = self.channels.iter().map(|it| it.name.clone()).collect();
        require(all_differ(&channels), "the channels", "different", &channels)?;
        Ok(window)
    }

    /// The column that an event's class comes from.
    pub fn answer_column(&self) -> &str {
        self.rating.as_ref().unwrap_or(&self.class_column)
    }

    /// Whether any channel is known to be skin conductance.
    pub fn has_conductance(&self) -> bool {
        self.channels.iter().any(|channel| channel.treatment == Some(Treatment::Conductance))
    }

    /// The baseline in force.
    pub fn baseline(&self) -> Baseline {
        self.baseline.unwrap_or(match self.recipe {
            Recipe::Default => Baseline::Before,
            Recipe::Paper => Baseline::Trial,
        })
    }

    /// What becomes of artifacts. Someone who asks for them to be excluded gets no repair.
    pub fn artifacts(&self) -> Artifacts {
        let is_excluded =
            self.exclude.as_ref().is_some_and(|flags| flags.contains(&Flag::Artifact));
        let own = frisson_eda::Settings::of(self.recipe).artifacts;
        self.artifacts.unwrap_or(if is_excluded { Artifacts::Exclude } else { own })
    }

    /// The doubts that leave a trial out.
    pub fn excluded(&self) -> &[Flag] {
        self.exclude.as_deref().unwrap_or(match self.recipe {
            Recipe::Default => &[Flag::Artifact, Flag::LooseSensor],
            Recipe::Paper => &[Flag::LooseSensor],
        })
    }

    /// The change window in force: by default, what of the window follows the event.
    pub fn change_span_s(&self) -> [f64; 2] {
        let [start_s, end_s] = self.window;
        self.change_window.unwrap_or([if end_s > 0.0 { start_s.max(0.0) } else { start_s }, end_s])
    }
}

fn all_differ(names: &[String]) -> bool {
    let is_new = |(index, name): (usize, &String)| {
        !names[..index].iter().any(|earlier| crate::marker::is_named(earlier, name))
    };
    names.iter().enumerate().all(is_new)
}

/// What is subtracted from each trial's slices.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Baseline {
    /// The mean of the slices before the event.
    Before,
    /// The mean of all the slices.
    Trial,
    /// Nothing.
    None,
}

/// A channel to analyse, written `NAME` or `NAME=TREATMENT`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ChannelChoice {
    /// Its name in the recordings; `eda` also stands for their skin conductance.
    pub name: String,
    /// Its treatment, if not the one for its kind.
    pub treatment: Option<Treatment>,
}

impl FromStr for ChannelChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, word) = text.rsplit_once('=').map_or((text, None), |(a, b)| (a, Some(b.trim())));
        let treatment = word.and_then(|word| word.parse().ok());
        let allowed = "conductance, emg, raw-emg or as-is";
        require(treatment.is_some() == word.is_some(), "a channel's treatment", allowed, text)?;
        Ok(Self { name: name.trim().into(), treatment })
    }
}

impl fmt::Display for ChannelChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)?;
        self.treatment.map_or(Ok(()), |treatment| write!(formatter, "={treatment}"))
    }
}

impl TryFrom<String> for ChannelChoice {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<ChannelChoice> for String {
    fn from(choice: ChannelChoice) -> Self {
        choice.to_string()
    }
}
