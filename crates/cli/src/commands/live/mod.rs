//! `frisson live`. Its stdout holds JSON Lines, and nothing else.

mod eda;
mod lines;
mod page;
mod stress;

use crate::terminal::Outcome;

/// Decide as the signal arrives, in JSON Lines and in the browser
#[derive(Debug, clap::Subcommand)]
pub enum Live {
    Eda(eda::Eda),
    Stress(stress::Stress),
}

impl Live {
    pub fn run(self) -> Outcome {
        match self {
            Self::Eda(command) => command.run(),
            Self::Stress(command) => command.run(),
        }
    }
}
