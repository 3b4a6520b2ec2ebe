//! From a block's means to the numbers that a model sees.

use std::collections::BTreeMap;

use frisson_desk::{Block, Detail, Device, Feature};

use crate::Recipe;

const FEWEST_KEYSTROKES: usize = 50;
const FEWEST_MOUSE_EVENTS: usize = 20;

/// Why a block cannot be used.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum Unfit {
    /// Too little typing.
    #[error("fewer than {FEWEST_KEYSTROKES} letters were typed")]
    LittleTyping,
    /// Too little mouse use.
    #[error("there are fewer than {FEWEST_MOUSE_EVENTS} moves and clicks")]
    LittleMouse,
    /// No pressure readings, or too few clicks with them.
    #[error("too little {0} pressure was measured")]
    NoPressure(Device),
    /// A block that the recorder has thinned out.
    #[error("the paper's recipe needs every letter and pair, which only raw logs keep")]
    Private,
    /// Nothing to compare the person with.
    #[error("the participant has no usable block to serve as a baseline")]
    NoBaseline,
    /// A block whose totals a model would misread.
    #[error("the mouse was followed for a much longer or shorter time than the model is used to")]
    Length,
    /// Values that no desk gives.
    #[error("its features are too large to be real")]
    Extreme,
}

/// One feature's values in a block.
pub(crate) fn vector(block: &Block, feature: Feature, recipe: Recipe) -> Result<Vec<f64>, Unfit> {
    let (count, fewest, scarce) = match feature.device() {
        Device::Keyboard => (block.keystrokes, FEWEST_KEYSTROKES, Unfit::LittleTyping),
        Device::Mouse => (block.mouse_events, FEWEST_MOUSE_EVENTS, Unfit::LittleMouse),
    };
    if count < fewest {
        return Err(scarce);
    }
    let absent = if feature.is_pressure() { Unfit::NoPressure(feature.device()) } else { scarce };
    let means = block.features.get(&feature).ok_or(absent)?;
    let values = match recipe {
        Recipe::Paper if block.detail == Detail::Private && feature.width() > 1 => {
            return Err(Unfit::Private);
        }
        Recipe::Paper => means.dense(feature, 0.0),
        // A zero would tell which letters were typed, and drown how they were typed.
        Recipe::Default => means.dense(feature, means.overall),
    };
    if values.iter().all(|value| value.abs() < 1e12) { Ok(values) } else { Err(Unfit::Extreme) }
}

/// One person's usual values.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Baseline(BTreeMap<Feature, Vec<f64>>);

impl Baseline {
    /// Each feature's mean over the blocks that have it.
    pub(crate) fn of(blocks: &[&Block], recipe: Recipe) -> Self {
        let mean = |&feature: &Feature| {
            let rows: Vec<Vec<f64>> =
                blocks.iter().filter_map(|block| vector(block, feature, recipe).ok()).collect();
            let mean_at = |slot| rows.iter().map(|row| row[slot]).sum::<f64>() / rows.len() as f64;
            (!rows.is_empty()).then(|| (feature, (0..feature.width()).map(mean_at).collect()))
        };
        Self(Feature::ALL.iter().filter_map(mean).collect())
    }
}

/// These features' values one after another, less the baseline if there is one.
pub(crate) fn row(
    block: &Block,
    features: &[Feature],
    recipe: Recipe,
    baseline: Option<&Baseline>,
) -> Result<Vec<f64>, Unfit> {
    let mut row = Vec::new();
    for feature in features {
        let mut values = vector(block, *feature, recipe)?;
        if let Some(Baseline(usual)) = baseline {
            let usual = usual.get(feature).ok_or(Unfit::NoBaseline)?;
            values.iter_mut().zip(usual).for_each(|(value, usual)| *value -= usual);
        }
        row.extend(values);
    }
    Ok(row)
}
