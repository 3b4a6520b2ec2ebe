use std::collections::BTreeMap;

use frisson_signal::stats::Mean;
use serde::{Deserialize, Serialize};

use crate::Feature;

/// A private block has no mean of fewer keystrokes than this.
const FEWEST_KEYSTROKES: usize = 5;
/// A word typed over and over passes that test, and its pairs would spell it. So letters and
/// pairs are named only among this many others.
const FEWEST_LETTERS: usize = 15;
const FEWEST_PAIRS: usize = 40;
/// An exact mean of whole milliseconds would give its count away.
const PRIVATE_DIGITS: usize = 3;

/// How much a block tells of what was typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Detail {
    /// Rounded means of frequent letters and pairs, and only where there are many such.
    Private,
    /// Every letter and pair, which in a short block can spell out the text.
    Full,
}

/// One feature over one block. It has neither counts nor order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Means {
    /// The mean over all keystrokes, or a mouse feature's value.
    pub overall: f64,
    /// The mean for each letter or pair that has one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub by_letters: BTreeMap<String, f64>,
}

impl Means {
    /// A value for each of the feature's letters or pairs, `unseen` standing in where there is
    /// none; or a mouse feature's one value.
    pub fn dense(&self, feature: Feature, unseen: f64) -> Vec<f64> {
        if feature.slots() == 0 {
            return vec![self.overall];
        }
        let mut values = vec![unseen; feature.slots()];
        for (letters, &mean) in &self.by_letters {
            if let Some(slot) = feature.slot_of(letters) {
                values[slot] = mean;
            }
        }
        values
    }
}

/// The features of one stretch of a log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// Where it starts on the log's clock.
    pub start_s: f64,
    /// Where it ends.
    pub end_s: f64,
    /// How much of it was paused.
    pub paused_s: f64,
    /// How much of it the keyboard's sensors were silent for.
    pub keyboard_gap_s: f64,
    /// How much of it the mouse's sensors were silent for.
    pub mouse_gap_s: f64,
    /// The letters typed, after exclusions.
    pub keystrokes: usize,
    /// The moves and clicks, after exclusions.
    pub mouse_events: usize,
    /// What was withheld.
    pub detail: Detail,
    /// The features that could be measured.
    pub features: BTreeMap<Feature, Means>,
}

impl Block {
    /// Its length, less its pauses.
    pub fn recorded_s(&self) -> f64 {
        self.end_s - self.start_s - self.paused_s
    }

    /// The time that the mouse's totals were taken over: in a study, that of the questionnaires.
    pub fn mouse_s(&self) -> Option<f64> {
        let seconds = |feature| Some(self.features.get(&feature)?.overall);
        Some(seconds(Feature::Dwell)? + seconds(Feature::Moving)?)
    }
}

/// The running means of one keyboard group.
pub(crate) struct Tally {
    feature: Feature,
    overall: Mean,
    slots: Vec<Mean>,
}

impl Tally {
    pub(crate) fn of(feature: Feature, values: impl Iterator<Item = (usize, f64)>) -> Self {
        let (mut overall, mut slots) = (Mean::default(), vec![Mean::default(); feature.slots()]);
        for (slot, value) in values {
            overall.extend([value]);
            slots[slot].extend([value]);
        }
        Self { feature, overall, slots }
    }

    /// The only way from keystrokes to a block, and so the one place that keeps text out of it.
    pub(crate) fn disclose(&self, detail: Detail) -> Option<Means> {
        let tell = |mean: Mean| match detail {
            Detail::Full => mean.value(),
            Detail::Private if mean.count() < FEWEST_KEYSTROKES => None,
            Detail::Private => format!("{:.*e}", PRIVATE_DIGITS - 1, mean.value()?).parse().ok(),
        };
        let named = |(slot, &mean)| tell(mean).map(|mean| (self.feature.letters_at(slot), mean));
        let mut by_letters: BTreeMap<_, _> =
            self.slots.iter().enumerate().filter_map(named).collect();
        let crowd = if self.feature.is_of_pairs() { FEWEST_PAIRS } else { FEWEST_LETTERS };
        if detail == Detail::Private && by_letters.len() < crowd {
            by_letters.clear();
        }
        Some(Means { overall: tell(self.overall)?, by_letters })
    }
}
