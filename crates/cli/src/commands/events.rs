use std::path::PathBuf;

use frisson::{
    artifacts::load_model,
    events::{self, Artifacts, Baseline, ChannelChoice, Flag, Inputs, Recipe, Settings},
};

use crate::{
    flags::{OutFlags, ReadFlags, one_of},
    terminal::{Bar, Outcome},
};

/// Score and average skin conductance and EMG around events, and compare conditions
#[derive(Debug, clap::Args)]
// The relevance commands have a `--model` of their own, and call this one `--detector`.
#[command(mut_arg("detector", |flag| flag.long("model")))]
pub struct Analyze {
    #[command(flatten)]
    out: OutFlags,
    #[command(flatten)]
    trials: TrialFlags,
    #[command(flatten)]
    scores: ScoreFlags,
    #[command(flatten)]
    sources: SourceFlags,
}

impl Analyze {
    pub fn run(self) -> Outcome {
        let settings = self.scores.onto(self.trials.into());
        let results = events::analyze(&self.sources.into_inputs()?, &settings, &Bar::default())?;
        self.out.deliver(&results)
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = None::<&str>, about = None, long_about = None)]
pub(super) struct SourceFlags {
    /// Recordings, folders to search, or manifests
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// One table of onset, trial_type and recording or participant [default: each recording's own
    /// table, or its markers]
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// The artifact detector: a file, built-in, paper, guidelines or edaqa [default: built-in]
    #[arg(long, value_name = "MODEL")]
    detector: Option<PathBuf>,
    /// A table of people's labels, which override the detector
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadFlags,
}

impl SourceFlags {
    pub(super) fn into_inputs(self) -> Result<Inputs, frisson::Error> {
        let Self { paths, events, detector, labels, reading } = self;
        let detector = detector.as_deref().map(load_model).transpose()?;
        Ok(Inputs {
            paths,
            events,
            options: reading.into(),
            detector,
            labels,
            in_memory: Vec::new(),
        })
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Trials", about = None, long_about = None)]
pub(super) struct TrialFlags {
    /// The labels to compare [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    classes: Vec<String>,
    /// The column that holds the labels
    #[arg(long, value_name = "COLUMN", default_value_t = Settings::default().class_column)]
    class_column: String,
    /// A column of ratings, which makes the classes relevant and irrelevant
    #[arg(long, value_name = "COLUMN")]
    rating: Option<String>,
    /// Ratings below LOW are irrelevant, and above HIGH relevant
    #[arg(long, value_name = "LOW,HIGH", default_value = "4,7", value_parser = pair, allow_hyphen_values = true)]
    rating_limits: [f64; 2],
    /// The channels, each NAME or NAME=conductance|emg|raw-emg|as-is [default: eda and all EMG]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    channels: Vec<ChannelChoice>,
    /// Seconds from the event to the start and the end of a trial
    #[arg(long, value_name = "START,END", default_value = "-2,6", value_parser = pair, allow_hyphen_values = true)]
    window: [f64; 2],
    /// The length of each slice of the window
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().slice)]
    slice: f64,
    /// What is taken off each trial before averaging [default: before; in the paper's recipe, trial]
    #[arg(long, value_parser = one_of::<Baseline>())]
    baseline: Option<Baseline>,
    /// Repair artifacts in conductance where possible, or repair none [default: repair; exclude in
    /// the paper's recipe, or when --exclude names artifact]
    #[arg(long, value_parser = one_of::<Artifacts>())]
    artifacts: Option<Artifacts>,
    /// What leaves a trial out: any of artifact, repaired, loose-sensor and non-responder, or none
    /// [default: artifact,loose-sensor; in the paper's recipe, loose-sensor]
    #[arg(long, value_name = "FLAG,…", value_parser = flags)]
    exclude: Option<Flags>,
    /// This project's defaults, or the method as published
    #[arg(long, default_value_t, value_parser = one_of::<Recipe>())]
    recipe: Recipe,
}

impl From<TrialFlags> for Settings {
    fn from(flags: TrialFlags) -> Self {
        Self {
            recipe: flags.recipe,
            channels: flags.channels,
            classes: flags.classes.iter().map(|class| class.trim().into()).collect(),
            class_column: flags.class_column,
            rating: flags.rating,
            rating_limits: flags.rating_limits,
            window: flags.window,
            slice: flags.slice,
            baseline: flags.baseline,
            artifacts: flags.artifacts,
            exclude: flags.exclude,
            ..Self::default()
        }
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Scores", about = None, long_about = None)]
struct ScoreFlags {
    /// Seconds from the event within which a skin conductance response must begin
    #[arg(long, value_name = "START,END", default_value = "1,4", value_parser = pair, allow_hyphen_values = true)]
    latency: [f64; 2],
    /// The smallest response that counts, in µS
    #[arg(long, value_name = "µS", default_value_t = Settings::default().threshold)]
    threshold: f64,
    /// Seconds over which the change from baseline is taken [default: 0 to the window's end]
    #[arg(long, value_name = "START,END", value_parser = pair, allow_hyphen_values = true)]
    change_window: Option<[f64; 2]>,
    /// Take the change from one sample in so many seconds, not from all
    #[arg(long, value_name = "SECONDS")]
    change_step: Option<f64>,
}

impl ScoreFlags {
    fn onto(self, settings: Settings) -> Settings {
        let Self { latency, threshold, change_window, change_step } = self;
        Settings { latency, threshold, change_window, change_step, ..settings }
    }
}

/// A list that is parsed whole, which clap tells by its not being spelt `Vec`.
pub(super) type Flags = Vec<Flag>;

pub(super) fn flags(text: &str) -> Result<Flags, &'static str> {
    let names = text.split(',').map(str::trim).filter(|name| *name != "none");
    let flags: Result<Flags, _> = names.map(str::parse).collect();
    flags.map_err(|_| "give any of artifact, repaired, loose-sensor and non-responder, or none")
}

fn pair(text: &str) -> Result<[f64; 2], &'static str> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    let pair = numbers.ok().and_then(|numbers| numbers.try_into().ok());
    pair.ok_or("give two numbers and a comma, such as -2,6")
}
