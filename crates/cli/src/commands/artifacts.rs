use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use frisson::{
    Error, Results,
    artifacts::{
        self, CLASSIFIERS, Classifier, Comparison, FlatWindows, ImpactSettings, Metric, Pipeline,
        Recipe, Rival, Settings, Study, Truth, load_model,
    },
    formats::ReadOptions,
    table::Format,
};
use strum::VariantArray;

use crate::{
    flags::{ModelOutFlag, OutFlags, ReadFlags, classifiers, one_of},
    terminal::{Bar, Outcome, conclude},
};

/// Train and compare artifact detectors on your own labels
#[derive(Debug, clap::Subcommand)]
pub enum Artifacts {
    Train(Train),
    Evaluate(Evaluate),
    Agreement(Agreement),
    Impact(Impact),
}

/// Train a detector on labelled recordings, for `frisson eda --model`
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  frisson artifacts train recordings.csv --labels labels.csv --out model.json
  frisson artifacts train recordings.csv --labels labels.csv --start-from built-in --out model.json")]
pub struct Train {
    #[command(flatten)]
    out: ModelOutFlag,
    #[command(flatten)]
    training: TrainingFlags,
    #[command(flatten)]
    read: ReadFlags,
}

/// Score detectors on recordings that they were not trained on
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  frisson artifacts evaluate recordings.csv --labels labels.csv --out scores
  frisson artifacts evaluate recordings.csv --labels labels.csv --model built-in --out scores
  frisson artifacts evaluate recordings.csv --labels labels.csv --recipe paper --classifier all \\
      --truth agreement --flat-windows left-out --out table9")]
pub struct Evaluate {
    #[command(flatten)]
    out: OutFlags,
    /// The manifest column whose values are held out in turn, or `recording`
    #[arg(long, value_name = "COLUMN", default_value_t = Comparison::default().by)]
    by: String,
    /// Other detectors to score on the same folds
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = one_of::<Rival>())]
    compare: Vec<Rival>,
    /// A detector to score as it is: a file, built-in, paper, guidelines or edaqa; may be repeated
    #[arg(long, value_name = "MODEL")]
    model: Vec<PathBuf>,
    #[command(flatten)]
    training: TrainingFlags,
    #[command(flatten)]
    read: ReadFlags,
}

/// Show how well raters agree: the percentage, and Cohen's and Fleiss' κ
#[derive(Debug, clap::Args)]
pub struct Agreement {
    /// The recordings, to check the labels against
    manifest: Option<PathBuf>,
    /// The table of labels: recording,start_s,end_s,rater,label
    #[arg(long, value_name = "FILE")]
    labels: PathBuf,
    /// The folder for the results, or a .csv or .parquet file [default: only print them]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// The format of the tables
    #[arg(long, default_value_t, value_parser = one_of::<Format>())]
    format: Format,
    /// Whether windows with next to no slope count
    #[arg(long, value_name = "HOW", default_value_t, value_parser = one_of::<FlatWindows>())]
    flat_windows: FlatWindows,
    #[command(flatten)]
    read: ReadFlags,
}

/// Show how artifacts, movement and temperature change the usual measures
#[derive(Debug, clap::Args)]
pub struct Impact {
    /// A manifest, a folder to search, or one recording
    manifest: PathBuf,
    #[command(flatten)]
    out: OutFlags,
    /// A table of labels; only labelled recordings are then used
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// How raters' votes settle a window
    #[arg(long, default_value_t, value_parser = one_of::<Truth>(), requires = "labels")]
    truth: Truth,
    /// The detector for windows that no label settles [default: the recipe's own]
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// This project's defaults, or the method as published
    #[arg(long, default_value_t, value_parser = one_of::<Recipe>())]
    recipe: Recipe,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Debug, clap::Args)]
struct TrainingFlags {
    /// A manifest, a folder to search, or one recording
    manifest: PathBuf,
    /// The table of labels: recording,start_s,end_s,rater,label
    #[arg(long, value_name = "FILE")]
    labels: PathBuf,
    /// The features, and the steps around the fit
    #[arg(long, default_value_t, value_parser = one_of::<Pipeline>())]
    recipe: Pipeline,
    /// The classifier; `evaluate` takes several, or `all` for the paper's ten [default: the recipe's own]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = classifiers(Classifier::VARIANTS, CLASSIFIERS))]
    classifier: Vec<Vec<Classifier>>,
    /// How raters' votes settle a window
    #[arg(long, default_value_t, value_parser = one_of::<Truth>())]
    truth: Truth,
    /// Whether windows with next to no slope count
    #[arg(long, value_name = "HOW", default_value_t, value_parser = one_of::<FlatWindows>())]
    flat_windows: FlatWindows,
    /// Whether the paper's recipe calls flat windows clean unseen [default: on]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    flat_rule: Option<bool>,
    /// Choose the classifier's settings by a grid search in 10 inner folds, on recall or another score
    #[arg(long, value_name = "SCORE", num_args = 0..=1, default_missing_value = "recall", value_parser = one_of::<Metric>())]
    search: Option<Metric>,
    /// Adapt this model, a file or built-in, in place of starting from nothing
    #[arg(long, value_name = "MODEL")]
    start_from: Option<PathBuf>,
    /// The source of every random choice
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
}

impl Artifacts {
    pub fn run(self) -> Outcome {
        match self {
            Self::Train(command) => command.run(),
            Self::Evaluate(command) => command.run(),
            Self::Agreement(command) => command.run(),
            Self::Impact(command) => command.run(),
        }
    }
}

impl Train {
    fn run(self) -> Outcome {
        let (study, settings) = self.training.load(&self.read.into())?;
        let model = artifacts::train(&study, &settings)?;
        let findings = vec![model.description().into()];
        self.out.deliver(model.to_json(), &Results { findings, ..Results::default() })
    }
}

impl Evaluate {
    fn run(self) -> Outcome {
        let (study, settings) = self.training.load(&self.read.into())?;
        let models = self.model.iter().map(|model| load_model(model)).collect::<Result<_, _>>()?;
        let comparison = Comparison { by: self.by, compare: self.compare, models };
        let evaluation = artifacts::evaluate(&study, &settings, &comparison, &Bar::default())?;
        self.out.deliver(&evaluation.results()?)
    }
}

impl Agreement {
    fn run(self) -> Outcome {
        let Self { manifest, labels, out, format, flat_windows, read } = self;
        let results = artifacts::agreement_in(
            &labels,
            manifest.as_deref(),
            flat_windows,
            &read.into(),
            &Bar::default(),
        )?;
        conclude(&results, out.map(|out| results.write(&out, format)).transpose()?.as_deref())
    }
}

impl Impact {
    fn run(self) -> Outcome {
        let Self { manifest, out, labels, truth, model, recipe, read } = self;
        let model = model.as_deref().map(load_model).transpose()?;
        let settings = ImpactSettings { recipe, truth, model };
        let results = artifacts::impact(
            &manifest,
            labels.as_deref(),
            &settings,
            &read.into(),
            &Bar::default(),
        )?;
        out.deliver(&results)
    }
}

impl TrainingFlags {
    fn load(self, options: &ReadOptions) -> Result<(Study, Settings), Error> {
        let settings = Settings {
            recipe: self.recipe,
            classifiers: self.classifier.concat(),
            flat_rule: self.flat_rule,
            search: self.search,
            start_from: self.start_from.as_deref().map(load_model).transpose()?,
            truth: self.truth,
            flat_windows: self.flat_windows,
            seed: self.seed,
        };
        let study = Study::read(
            &self.manifest,
            &self.labels,
            options,
            settings.protocol(),
            &Bar::default(),
        )?;
        Ok((study, settings))
    }
}
