//! `frisson desk`.

mod check;
mod record;

use std::path::PathBuf;

use frisson::{
    desk::{self, Cutting, Detail, Plan, Sensor, Settings},
    formats::{DecimalMark, ReadOptions},
};

use crate::{
    flags::{OutFlags, one_of},
    terminal::{Bar, Outcome, say},
};

/// Record keyboard, mouse and pressure, and extract their features
#[derive(Debug, clap::Subcommand)]
pub enum Desk {
    Record(record::Record),
    Features(Features),
    Simulate(Simulate),
}

impl Desk {
    pub fn run(self) -> Outcome {
        match self {
            Self::Record(command) => command.run(),
            Self::Features(command) => command.run(),
            Self::Simulate(command) => command.run(),
        }
    }
}

/// How features are measured.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Features", about = None, long_about = None)]
pub struct MeasureFlags {
    /// The keyboard sensor that gives typing pressure
    #[arg(long, value_parser = one_of::<Sensor>(), default_value_t = Settings::default().sensor)]
    sensor: Sensor,
    /// Letters further apart are no pair, and a key held for longer has no release time
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().pause_s)]
    pause: f64,
    /// A pressure response ends at the next key, or after this long
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().response_s)]
    response: f64,
    /// The mouse is idle when it has not moved for longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().idle_s)]
    idle: f64,
}

impl From<MeasureFlags> for Settings {
    fn from(MeasureFlags { sensor, pause, response, idle }: MeasureFlags) -> Self {
        Self { sensor, pause_s: pause, response_s: response, idle_s: idle }
    }
}

/// How raw logs are read.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct LogFlags {
    /// Cut raw logs into blocks of this length [default: a log is one block]
    #[arg(long, value_name = "SECONDS")]
    pub block: Option<f64>,
    /// The decimal mark in a number such as 1,234, where the file does not settle it
    #[arg(long, value_name = "MARK", value_parser = one_of::<DecimalMark>())]
    decimal: Option<DecimalMark>,
}

impl LogFlags {
    pub fn options(&self) -> ReadOptions {
        ReadOptions { decimal: self.decimal, ..ReadOptions::default() }
    }
}

/// Write the ten keyboard groups and ten mouse features of each block
#[derive(Debug, clap::Args)]
#[command(mut_arg("out", OutFlags::for_one_table))]
pub struct Features {
    /// Desk logs, recorded blocks, folders or manifests
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    out: OutFlags,
    /// Withhold rare letters and pairs, as the recorder does, so that the table holds no text
    #[arg(long)]
    private: bool,
    #[command(flatten)]
    logs: LogFlags,
    #[command(flatten)]
    measure: MeasureFlags,
}

impl Features {
    fn run(self) -> Outcome {
        let cutting = Cutting { settings: self.measure.into(), block_s: self.logs.block };
        let detail = if self.private { Detail::Private } else { Detail::Full };
        let results =
            desk::features(&self.paths, &cutting, detail, &self.logs.options(), &Bar::default())?;
        self.out.deliver(&results)
    }
}

/// Write a simulated study, to try `frisson stress` on or to plan a sample size
#[derive(Debug, clap::Args)]
pub struct Simulate {
    /// The folder for the logs and their manifest
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many people take part
    #[arg(long, value_name = "N", default_value_t = Plan::default().participants)]
    participants: usize,
    /// On how many days each does a neutral and a stressed block
    #[arg(long, value_name = "N", default_value_t = Plan::default().days)]
    days: usize,
    /// How long each block's writing lasts
    #[arg(long, value_name = "SECONDS", default_value_t = Plan::default().writing_s)]
    writing: f64,
    /// The share by which stress raises force; 0 for no effect
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true, default_value_t = Plan::default().effect)]
    effect: f64,
    /// The same seed gives the same study
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
}

impl Simulate {
    fn run(self) -> Outcome {
        let Self { out, participants, days, writing, effect, seed } = self;
        let plan = Plan { participants, days, writing_s: writing, effect, seed };
        let manifest = desk::simulate(&plan, &out, &Bar::default())?;
        say("Simulated a study; none of this is real data.");
        say(format_args!("Wrote {}", manifest.display()));
        Ok(())
    }
}
