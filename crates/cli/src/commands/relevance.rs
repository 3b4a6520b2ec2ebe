use std::path::PathBuf;

use frisson::relevance::{self, Classifier, FeatureSet, Selection, Settings};

use super::events::{Flags, SourceFlags, TrialFlags, flags};
use crate::{
    flags::{ModelOutFlag, OutFlags, classifiers, one_of},
    terminal::{Bar, Outcome},
};

/// Tell two classes of event apart from skin conductance and EMG
#[derive(Debug, clap::Subcommand)]
pub enum Relevance {
    Evaluate(Evaluate),
    Train(Train),
    Predict(Predict),
}

impl Relevance {
    pub fn run(self) -> Outcome {
        match self {
            Self::Evaluate(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Predict(command) => command.run(),
        }
    }
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
struct ModelFlags {
    /// Columns of the events, such as a reading time, that join the signals
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',')]
    views: Vec<String>,
    /// Balanced random draws of the training trials
    #[arg(long, value_name = "N", default_value_t = Settings::default().repeats)]
    repeats: usize,
    /// The source of every random choice
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
}

impl From<ModelFlags> for Settings {
    fn from(ModelFlags { views, repeats, seed }: ModelFlags) -> Self {
        Self { views, repeats, seed, ..Self::default() }
    }
}

/// Score models on people that they have not seen
#[derive(Debug, clap::Args)]
pub struct Evaluate {
    #[command(flatten)]
    out: OutFlags,
    /// The classifiers to compare
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', default_value = "bemkl",
        value_parser = classifiers(&Settings::all_classifiers(), Settings::all_classifiers()))]
    classifier: Vec<Vec<Classifier>>,
    /// The feature sets to compare [default: auto,m1,m2,m3; in the paper's recipe, m2,m1,m3]
    #[arg(long, value_name = "SET,…", value_delimiter = ',', value_parser = one_of::<FeatureSet>())]
    feature_set: Vec<FeatureSet>,
    /// The column whose values are held out in turn
    #[arg(long, value_name = "COLUMN", default_value_t = Settings::default().by)]
    by: String,
    /// Compare with models fitted to each participant's own trials
    #[arg(long)]
    personal: bool,
    /// Shuffle each participant's classes first, as a control
    #[arg(long)]
    shuffle: bool,
    /// How often to repeat everything on shuffled classes, for an exact p-value
    #[arg(long, value_name = "N", default_value_t)]
    permutations: usize,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    trials: TrialFlags,
    #[command(flatten)]
    sources: SourceFlags,
}

impl Evaluate {
    fn run(self) -> Outcome {
        let Self { feature_set: feature_sets, by, personal, shuffle, permutations, .. } = self;
        let classifiers = self.classifier.concat();
        let settings = Settings {
            classifiers,
            feature_sets,
            by,
            personal,
            shuffle,
            permutations,
            ..self.model.into()
        };
        let inputs = self.sources.into_inputs()?;
        let results =
            relevance::evaluate(&inputs, &self.trials.into(), &settings, &Bar::default())?;
        self.out.deliver(&results)
    }
}

/// Fit a model to every participant, and save it
#[derive(Debug, clap::Args)]
pub struct Train {
    #[command(flatten)]
    out: ModelOutFlag,
    /// The classifier
    #[arg(long, value_name = "NAME", default_value = "bemkl", value_parser = one_of::<Classifier>())]
    classifier: Classifier,
    /// The feature set [default: auto; in the paper's recipe, m2]
    #[arg(long, value_name = "SET", value_parser = one_of::<FeatureSet>())]
    feature_set: Option<FeatureSet>,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    trials: TrialFlags,
    #[command(flatten)]
    sources: SourceFlags,
}

impl Train {
    fn run(self) -> Outcome {
        let (classifiers, feature_sets) =
            (vec![self.classifier], self.feature_set.into_iter().collect());
        let settings = Settings { classifiers, feature_sets, ..self.model.into() };
        let inputs = self.sources.into_inputs()?;
        let (model, results) =
            relevance::train(&inputs, &self.trials.into(), &settings, &Bar::default())?;
        self.out.deliver(model.to_json(), &results)
    }
}

/// Give each event a probability from a saved model
#[derive(Debug, clap::Args)]
#[command(mut_arg("out", OutFlags::for_one_table))]
pub struct Predict {
    /// A model from `frisson relevance train`; none is built in
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    #[command(flatten)]
    out: OutFlags,
    /// The labels of the events to predict [default: every event]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    classes: Vec<String>,
    /// What leaves an event without a probability, or none [default: as in training]
    #[arg(long, value_name = "FLAG,…", value_parser = flags)]
    exclude: Option<Flags>,
    #[command(flatten)]
    sources: SourceFlags,
}

impl Predict {
    fn run(self) -> Outcome {
        let (model, inputs) = (relevance::load_model(&self.model)?, self.sources.into_inputs()?);
        let selection = Selection { classes: self.classes, exclude: self.exclude };
        let results = relevance::predict(&inputs, &model, &selection, &Bar::default())?;
        self.out.deliver(&results)
    }
}
