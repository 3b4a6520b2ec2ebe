//! `frisson stress`.

use std::path::PathBuf;

use frisson::{
    desk::Cutting,
    scores::PARTICIPANT,
    stress::{
        self, Classifier, Devices, Job, Labelled, Labelling, Normalise, Recipe, Settings, Signals,
    },
};

use super::desk::{LogFlags, MeasureFlags};
use crate::{
    flags::{ModelOutFlag, OutFlags, classifiers, one_of},
    terminal::{Bar, Outcome},
};

/// Evaluate, train and apply stress models from keyboard and mouse use
#[derive(Debug, clap::Subcommand)]
pub enum Stress {
    /// Score the method on people it has not seen, with a permutation test
    Evaluate {
        #[command(flatten)]
        out: OutFlags,
        #[command(flatten)]
        study: StudyFlags,
    },
    /// Fit a model to a whole study, and store its held-out accuracy with it
    Train {
        #[command(flatten)]
        out: ModelOutFlag,
        #[command(flatten)]
        study: StudyFlags,
    },
    Predict(Predict),
}

#[derive(Debug, clap::Args)]
pub struct StudyFlags {
    /// A table of `recording`, `participant` and `condition` (neutral, stress or baseline)
    manifest: PathBuf,
    /// `paper` reports the best subset on the test folds, which is optimistic
    #[arg(long, value_parser = one_of::<Recipe>(), default_value_t = Recipe::Default)]
    recipe: Recipe,
    /// Whose features to use [default: each device that most blocks have]
    #[arg(long, value_parser = one_of::<Devices>())]
    device: Option<Devices>,
    /// Which kind of features to use [default: both, if most blocks have pressure]
    #[arg(long, value_parser = one_of::<Signals>())]
    signals: Option<Signals>,
    /// What to take off each person's features
    #[arg(long, value_name = "HOW", value_parser = one_of::<Normalise>(), default_value_t = Normalise::None)]
    normalise: Normalise,
    /// The classifiers to compare; the first is the one that is trained
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = classifiers(&Settings::CLASSIFIERS, Settings::CLASSIFIERS), default_value = "knn")]
    classifier: Vec<Vec<Classifier>>,
    /// The k of k-NN, from 1 to 10; of several, one is chosen along with the subset
    #[arg(long, value_name = "K,…", value_delimiter = ',', default_value = "5")]
    neighbours: Vec<usize>,
    /// How often to repeat everything on shuffled labels
    #[arg(long, value_name = "N", default_value_t = Settings::default().permutations)]
    permutations: usize,
    /// The source of every random choice
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// The column whose values are held out in turn
    #[arg(long, value_name = "COLUMN", default_value = PARTICIPANT)]
    by: String,
    /// Your names for the two conditions
    #[arg(long, value_name = "STRESSED,NEUTRAL", value_parser = parse_classes)]
    classes: Option<[String; 2]>,
    #[command(flatten)]
    logs: LogFlags,
    #[command(flatten)]
    measure: MeasureFlags,
}

fn parse_classes(text: &str) -> Result<[String; 2], &'static str> {
    let names: Vec<String> = text.split(',').map(|name| name.trim().to_owned()).collect();
    names.try_into().map_err(|_| "give two names with a comma between them, the stressed first")
}

impl StudyFlags {
    fn read(self) -> Result<Labelled, frisson::Error> {
        let job = Job {
            cutting: Cutting { settings: self.measure.into(), block_s: self.logs.block },
            labelling: Labelling { by: self.by, classes: self.classes },
            method: Settings {
                recipe: self.recipe,
                devices: self.device,
                signals: self.signals,
                normalise: self.normalise,
                classifiers: self.classifier.concat(),
                neighbours: self.neighbours,
                permutations: self.permutations,
                seed: self.seed,
            },
        };
        Labelled::read(&self.manifest, &job, &self.logs.options(), &Bar::default())
    }
}

impl Stress {
    pub fn run(self) -> Outcome {
        match self {
            Self::Evaluate { out, study } => {
                let results = study.read()?.evaluate(&Bar::default())?;
                out.deliver(&results)
            }
            Self::Train { out, study } => {
                let (model, results) = study.read()?.train(&Bar::default())?;
                out.deliver(model.to_json(), &results)
            }
            Self::Predict(command) => command.run(),
        }
    }
}

/// Give a trained model's verdict on each block
#[derive(Debug, clap::Args)]
#[command(mut_arg("out", OutFlags::for_one_table))]
pub struct Predict {
    /// Desk logs, recorded blocks, folders or manifests
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A model from `frisson stress train`; none is built in
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    #[command(flatten)]
    out: OutFlags,
    #[command(flatten)]
    logs: LogFlags,
}

impl Predict {
    fn run(self) -> Outcome {
        let model = stress::load_model(&self.model)?;
        let results = stress::predict(
            &self.paths,
            &model,
            self.logs.block,
            &self.logs.options(),
            &Bar::default(),
        )?;
        self.out.deliver(&results)
    }
}
