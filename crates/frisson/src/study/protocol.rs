//! The durations, stimuli and wording of a study.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use frisson_formats::Error;
use serde::{Deserialize, Serialize};

use super::feedback::tape::KEPT_S;

/// It leaves room on the tape for gaps.
const LONGEST_CALIBRATION_S: f64 = 0.8 * KEPT_S;
const VERSION: u32 = 1;

/// Which experiment.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// Typing and mouse use under stress, after Silva, Wang and Gutierrez-Osuna.
    Stress,
    /// Judging search results, after Barral et al.
    Search,
}

impl Kind {
    /// The protocol file with the paper's values.
    pub fn default_protocol(self) -> &'static str {
        match self {
            Self::Stress => include_str!("stress.toml"),
            Self::Search => include_str!("search.toml"),
        }
    }
}

/// A protocol file's contents. The default files say what each field means.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Protocol {
    version: u32,
    pub(super) wording: BTreeMap<String, String>,
    pub(super) background: Vec<Question>,
    #[serde(flatten)]
    pub(super) design: Design,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Design {
    Stress(StressDesign),
    Search(SearchDesign),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct StressDesign {
    pub days: usize,
    pub stroop_s: f64,
    pub writing_s: f64,
    pub break_s: f64,
    pub answer_s: f64,
    pub prompt_interval_s: f64,
    pub pictures_per_block: usize,
    pub words_per_picture: usize,
    pub pictures: String,
    pub break_video: String,
    /// Each colour's name, and its ink in CSS.
    pub colours: Vec<[String; 2]>,
    pub mood: Vec<Question>,
    pub workload: Vec<Question>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SearchDesign {
    pub queries: usize,
    pub ranked: usize,
    pub random: usize,
    pub snippet_words: usize,
    pub mu: f64,
    pub calibration_s: f64,
}

/// A scale if it has `points`, a choice if it has `options`, a number if it has a `range`, and
/// otherwise free text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    pub name: String,
    pub text: String,
    #[serde(default)]
    pub options: Vec<String>,
    pub points: Option<u8>,
    #[serde(default)]
    pub ends: [String; 2],
    pub range: Option<[f64; 2]>,
    pub manikin: Option<Manikin>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Manikin {
    Valence,
    Arousal,
}

impl Protocol {
    /// Which experiment it is of.
    pub fn kind(&self) -> Kind {
        match self.design {
            Design::Stress(_) => Kind::Stress,
            Design::Search(_) => Kind::Search,
        }
    }

    /// Replaces the search study's smoothing weight.
    pub fn set_mu(&mut self, mu: f64) -> Result<(), Error> {
        if let Design::Search(design) = &mut self.design {
            design.mu = mu;
        }
        self.check()
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        within("version", self.version.into(), VERSION.into()..=VERSION.into())?;
        let mut questions: Vec<&Question> = self.background.iter().collect();
        match &self.design {
            Design::Stress(design) => {
                within("days", design.days as f64, 1.0..=30.0)?;
                within("stroop_s", design.stroop_s, 1.0..=3600.0)?;
                within("writing_s", design.writing_s, 1.0..=7200.0)?;
                within("break_s", design.break_s, 0.0..=3600.0)?;
                within("answer_s", design.answer_s, 0.1..=600.0)?;
                within("prompt_interval_s", design.prompt_interval_s, 1.0..=3600.0)?;
                within("pictures_per_block", design.pictures_per_block as f64, 1.0..=20.0)?;
                within("the number of colours", design.colours.len() as f64, 4.0..=20.0)?;
                questions.extend(design.mood.iter().chain(&design.workload));
            }
            Design::Search(design) => {
                within("queries", design.queries as f64, 1.0..=100.0)?;
                within("ranked", design.ranked as f64, 1.0..=50.0)?;
                within("random", design.random as f64, 0.0..=50.0)?;
                within("snippet_words", design.snippet_words as f64, 1.0..=1000.0)?;
                within("calibration_s", design.calibration_s, 1.0..=LONGEST_CALIBRATION_S)?;
                frisson_search::Smoothing::new(design.mu)
                    .map_err(|error| Error::invalid(error.to_string()))?;
            }
        }
        let mut names = BTreeSet::new();
        questions.into_iter().try_for_each(|Question { name, points, .. }| {
            within(&format!("`points` of {name}"), points.unwrap_or(2).into(), 2.0..=21.0)?;
            let twice = || Error::invalid(format!("two questions are named `{name}`; rename one"));
            names.insert(name).then_some(()).ok_or_else(twice)
        })
    }
}

impl StressDesign {
    pub fn pictures_needed(&self) -> usize {
        2 * self.days * self.pictures_per_block
    }
}

fn within(name: &str, value: f64, range: RangeInclusive<f64>) -> Result<(), Error> {
    let (low, high) = (range.start(), range.end());
    let refusal = || Error::invalid(format!("{name} is {value}, and must be from {low} to {high}"));
    range.contains(&value).then_some(()).ok_or_else(refusal)
}
