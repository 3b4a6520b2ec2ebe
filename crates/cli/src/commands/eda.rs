use std::path::PathBuf;

use frisson::{
    Results,
    artifacts::{Labels, load_model},
    eda::{
        Artifacts, Method, Options, Outputs, Overview, Recipe, Settings, Study, Weights,
        intervals::{Bins, IntervalOptions, Tagging, Transform},
        state::State,
    },
    formats::ReadOptions,
    report::text::{counted, duration},
    table::Format,
};

use crate::{
    flags::{ReadFlags, one_of},
    terminal::{Bar, Outcome, conclude},
};

/// Find the artifacts, responses and quality of recordings, and write tables and reports
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  frisson eda exports/ --out results
  frisson eda recordings.csv --intervals phases.csv --baseline rest --out results
  frisson eda signal.csv --rate 32 --unit uS --signals --out results")]
pub struct Eda {
    /// Recordings, folders to search, or manifests
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder for the results; a rerun skips the recordings that are up to date
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The format of the tables
    #[arg(long, default_value_t, value_parser = one_of::<Format>())]
    format: Format,
    /// Also write every sample, with its tonic and phasic parts
    #[arg(long)]
    signals: bool,
    /// Also write the 37 features of Gashi et al. for every window
    #[arg(long)]
    features: bool,
    /// Write no report for each recording, only the study's page
    #[arg(long)]
    no_reports: bool,
    /// Accepted for scripts that pass it everywhere; this analysis draws no random numbers
    #[arg(long, hide = true)]
    seed: Option<u64>,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten, next_help_heading = "Method")]
    method: MethodFlags,
    #[command(flatten, next_help_heading = "Phases and bins")]
    intervals: IntervalFlags,
}

#[derive(Debug, clap::Args)]
struct MethodFlags {
    /// This project's defaults, or the method as published
    #[arg(long, default_value_t, value_parser = one_of::<Recipe>())]
    recipe: Recipe,
    /// The artifact detector: a file, built-in, paper, guidelines or edaqa [default: the recipe's own]
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// A table of people's labels, which override the detector
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Repair flagged windows where possible, or leave them all out [default: repair; exclude in
    /// the paper's recipe]
    #[arg(long, value_parser = one_of::<Artifacts>())]
    artifacts: Option<Artifacts>,
    /// The smallest response that counts, in µS [default: 0.03; 0.01 in the paper's recipe]
    #[arg(long, value_name = "µS")]
    threshold: Option<f64>,
    /// The length of a quality period
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().period_s)]
    period: f64,
    /// The quality index's weights for artifacts, movement and temperature [default: 50,25,25]
    #[arg(long, value_name = "A,M,T")]
    weights: Option<Weights>,
    /// The least clean or repaired time that a measure needs
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().min_clean_s)]
    min_clean: f64,
    /// The least share of the recorded time that must be clean or repaired for a measure
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().min_clean_share)]
    min_clean_share: f64,
}

#[derive(Debug, clap::Args)]
struct IntervalFlags {
    /// A table of phases, by offset, clock time or tag
    #[arg(long, value_name = "FILE")]
    intervals: Option<PathBuf>,
    /// A name for each tag, or - to drop it; without --intervals, each begins a phase
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', allow_hyphen_values = true)]
    tags: Vec<String>,
    /// Tags to drop before naming or numbering the rest
    #[arg(long, value_name = "NUMBER,…", value_delimiter = ',')]
    drop_tags: Vec<usize>,
    /// Cut each participant's time into bins of this length
    #[arg(long, value_name = "SECONDS")]
    bins: Option<f64>,
    /// Start a bin this often, so that they slide [default: their length]
    #[arg(long, value_name = "SECONDS", requires = "bins")]
    bin_step: Option<f64>,
    /// Count bins from local midnight, not from the first sample
    #[arg(long, requires = "bins")]
    by_clock: bool,
    /// Measure a window of this length before each event
    #[arg(long, value_name = "SECONDS")]
    before: Option<f64>,
    /// Measure a window of this length after each event
    #[arg(long, value_name = "SECONDS")]
    after: Option<f64>,
    /// A table of the events for --before and --after [default: the recording's tags]
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Add each measure's change from this phase
    #[arg(long, value_name = "PHASE")]
    baseline: Option<String>,
    /// Add each measure rescaled
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = one_of::<Transform>())]
    transform: Vec<Transform>,
}

impl Eda {
    pub fn run(self) -> Outcome {
        let read = self.read.into();
        let options = Options {
            method: self.method.resolve(&read)?,
            intervals: self.intervals.resolve(),
            outputs: Outputs {
                format: self.format,
                signals: self.signals,
                features: self.features,
                reports: !self.no_reports,
            },
        };
        run_study(&Study::new(&self.paths, &read, options, self.out)?)
    }
}

impl MethodFlags {
    fn resolve(self, read: &ReadOptions) -> Result<Method, frisson::Error> {
        let own = Settings::of(self.recipe);
        let settings = Settings {
            recipe: self.recipe,
            artifacts: self.artifacts.unwrap_or(own.artifacts),
            threshold_us: self.threshold.unwrap_or(own.threshold_us),
            period_s: self.period,
            weights: self.weights.unwrap_or(own.weights),
            min_clean_s: self.min_clean,
            min_clean_share: self.min_clean_share,
        };
        let mut method = Method::new(settings);
        if let Some(model) = self.model {
            method.model = load_model(&model)?;
        }
        if let Some(labels) = self.labels {
            method.labels = Labels::read(&labels, read)?;
        }
        Ok(method)
    }
}

impl IntervalFlags {
    fn resolve(self) -> IntervalOptions {
        let bins = |length_s| Bins {
            length_s,
            step_s: self.bin_step.unwrap_or(length_s),
            by_clock: self.by_clock,
        };
        IntervalOptions {
            bins: self.bins.map(bins),
            phases: self.intervals,
            tagging: Tagging { names: self.tags, drop: self.drop_tags },
            events: self.events,
            before_s: self.before,
            after_s: self.after,
            baseline: self.baseline,
            transforms: self.transform,
        }
    }
}

/// Runs a study, and says what came of it.
pub fn run_study(study: &Study) -> Outcome {
    let overview = study.run(&Bar::default())?;
    let findings = vec![headline(study, &overview)];
    let Overview { notes, problems, .. } = overview;
    conclude(&Results { findings, notes, problems, ..Results::default() }, Some(&study.index()))
}

fn headline(study: &Study, overview: &Overview) -> String {
    let seconds = overview.total.seconds;
    let recorded_s = seconds.total() - seconds[State::Gap];
    let unchanged = match study.reused() {
        0 => String::new(),
        count => format!(" ({count} already up to date)"),
    };
    let skipped = match study.skipped().len() {
        0 => String::new(),
        count => format!(" Passed over {}, which the page lists.", counted(count, "other file")),
    };
    let repaired = match seconds[State::Repaired] {
        0.0 => String::new(),
        repaired_s => format!(" ({} repaired)", duration(repaired_s)),
    };
    format!(
        "Analysed {}{unchanged}: {} usable of {}{repaired}, with {}.{skipped}",
        counted(overview.analysed, "recording"),
        duration(seconds.measured()),
        duration(recorded_s),
        counted(overview.total.responses(), "response"),
    )
}
