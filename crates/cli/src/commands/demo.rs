use std::path::PathBuf;

use frisson::eda::demo;

use super::eda::run_study;
use crate::terminal::{Outcome, say};

/// Simulate a small study and analyse it
#[derive(Debug, clap::Args)]
pub struct Demo {
    /// The folder for the simulated exports and their results
    #[arg(long, value_name = "DIR", default_value = "frisson-demo")]
    out: PathBuf,
    /// Another seed simulates another study
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
}

impl Demo {
    pub fn run(self) -> Outcome {
        let study = demo::study(&self.out, self.seed)?;
        say("Simulated six people on two days; none of this is real data.");
        run_study(&study)
    }
}
