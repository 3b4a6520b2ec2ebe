use std::ops::RangeInclusive;

use frisson_desk::{Block, Detail, Feature};
use frisson_learn::{Matrix, projection::Projection};
use frisson_signal::stats;
use serde::{Deserialize, Serialize};

use crate::{
    Baseline, Error, Normalise, Recipe, SIGNIFICANCE, Selection, Study, Unfit, Watcher,
    split::Split, vectors::row,
};

const FORMAT: &str = "frisson-stress-model";
const VERSION: u32 = 1;
/// A model that uses totals takes blocks within this factor of those it learnt from.
const LENGTH_LEEWAY: f64 = 1.25;

/// Features that are projected together.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Axis {
    pub features: Vec<Feature>,
    pub projection: Projection,
}

/// How a model's method did on people that it had not seen, with subsets chosen in nested folds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct HeldOut {
    /// The share of blocks that were called rightly.
    pub accuracy: f64,
    /// The area under the ROC curve.
    pub auc: Option<f64>,
    /// The mean accuracy on shuffled labels.
    pub chance: Option<f64>,
    /// The permutation p-value of the accuracy.
    pub p_value: Option<f64>,
    /// The people in the study.
    pub participants: usize,
    /// The blocks in the study.
    pub blocks: usize,
    /// Whether the study was simulated, so that none of this says anything of real people.
    pub simulated: bool,
}

impl HeldOut {
    /// Whether the permutation test, if there was one, tells it from chance.
    pub fn beats_chance(&self) -> bool {
        self.p_value.is_some_and(|p_value| p_value <= SIGNIFICANCE)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

/// All that judging a new block takes, and how far to trust the result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    #[serde(flatten)]
    header: Header,
    held_out: HeldOut,
    extraction: frisson_desk::Settings,
    recipe: Recipe,
    normalise: Normalise,
    /// The median of the lengths that it learnt from.
    block_s: f64,
    /// If it uses totals, the shortest and longest time that those were taken over.
    totals_s: Option<RangeInclusive<f64>>,
    axes: Vec<Axis>,
    classifier: frisson_learn::Model,
}

impl Study {
    /// Fits the first classifier to every sample, on the subset that does best across the folds.
    /// Whatever the recipe, the accuracy that the model carries is the nested one.
    pub fn train(
        &self,
        extraction: &frisson_desk::Settings,
        watcher: &dyn Watcher,
    ) -> Result<Model, Error> {
        let (trials, best) =
            self.trials(&self.settings.classifiers[..1], &[Selection::Nested], watcher)?;
        let (trial, split, truth) = (&trials[0], Split::new(self, &[]), self.truth());
        let labelled = split.label(&truth);
        let axes = labelled.axes(best[0].subset);
        let has_totals = axes.iter().flat_map(|axis| &axis.features).any(|it| it.is_total());
        let length =
            |block: &Block| if has_totals { block.mouse_s() } else { Some(block.recorded_s()) };
        let lengths = self.samples.iter().filter_map(|sample| length(&sample.block));
        let [shortest, median, longest] = [0.0, 0.5, 1.0]
            .map(|share| stats::quantile(lengths.clone(), share).unwrap_or_default());
        Ok(Model {
            header: Header { format: FORMAT.into(), version: VERSION },
            held_out: HeldOut {
                accuracy: trial.accuracy(),
                auc: trial.scores.auc,
                chance: trial.chance(),
                p_value: trial.p_value(),
                participants: self.participants(),
                blocks: self.samples.len(),
                simulated: self.is_simulated(),
            },
            extraction: *extraction,
            recipe: self.settings.recipe,
            normalise: self.settings.normalise,
            block_s: median,
            totals_s: has_totals.then_some(shortest..=longest),
            axes,
            classifier: labelled.fit(trial.classifier, best[0])?.0,
        })
    }
}

impl Model {
    /// Loads and checks a saved model.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let damaged = |cause: serde_json::Error| Error::Model(cause.to_string());
        let Header { format, version } = serde_json::from_str(text).map_err(damaged)?;
        if (format.as_str(), version) != (FORMAT, VERSION) {
            let cause = format!("it is {format} version {version}, not {FORMAT} version {VERSION}");
            return Err(Error::Model(cause));
        }
        let model: Self = serde_json::from_str(text).map_err(damaged)?;
        model.extraction.check()?;
        let fits = |axis: &Axis| {
            axis.features.iter().map(|feature| feature.width()).sum::<usize>()
                == axis.projection.weights.len()
        };
        let is_sound = !model.axes.is_empty()
            && model.axes.len() == model.classifier.features()
            && model.axes.iter().all(fits);
        if is_sound { Ok(model) } else { Err(Error::Model("its parts differ in size".into())) }
    }

    /// The text of a model file.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a model has only strings for keys") + "\n"
    }

    /// How far to trust it.
    pub fn held_out(&self) -> HeldOut {
        self.held_out
    }

    /// The settings that blocks must be extracted with.
    pub fn extraction(&self) -> &frisson_desk::Settings {
        &self.extraction
    }

    /// The detail that blocks must be extracted in.
    pub fn detail(&self) -> Detail {
        self.recipe.detail()
    }

    /// Which of a person's blocks make their baseline, if it needs one.
    pub fn normalise(&self) -> Normalise {
        self.normalise
    }

    /// The length of block that it is used to.
    pub fn block_s(&self) -> f64 {
        self.block_s
    }

    /// The features that it uses.
    pub fn features(&self) -> impl Iterator<Item = Feature> {
        self.axes.iter().flat_map(|axis| axis.features.iter().copied())
    }

    /// The baseline that these blocks of one person make.
    pub fn baseline(&self, blocks: &[&Block]) -> Baseline {
        Baseline::of(blocks, self.recipe)
    }

    /// A block's probability of stress. A model that normalises needs the person's baseline.
    pub fn probability(&self, block: &Block, baseline: Option<&Baseline>) -> Result<f64, Unfit> {
        let baseline = match self.normalise {
            Normalise::None => None,
            _ => Some(baseline.ok_or(Unfit::NoBaseline)?),
        };
        let place = |axis: &Axis| {
            Ok(axis.projection.apply(&row(block, &axis.features, self.recipe, baseline)?))
        };
        let places: Vec<f64> = self.axes.iter().map(place).collect::<Result<_, _>>()?;

        if let (Some(usual_s), Some(mouse_s)) = (&self.totals_s, block.mouse_s())
            && !(usual_s.start() / LENGTH_LEEWAY..=usual_s.end() * LENGTH_LEEWAY).contains(&mouse_s)
        {
            return Err(Unfit::Length);
        }
        let probabilities =
            self.classifier.probabilities(&Matrix::from_rows(places.len(), [&places]));
        probabilities.map(|only| only[0]).map_err(|_| Unfit::Extreme)
    }
}
