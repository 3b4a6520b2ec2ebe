//! `frisson live`. Its stdout holds JSON Lines, and nothing else.

mod eda;
mod lines;
mod page;
mod stress;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use crate::terminal::Outcome;

/// How often the page is brought up to date, and Ctrl-C is looked for.
const REFRESH: Duration = Duration::from_millis(200);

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

/// Says whether Ctrl-C has been pressed.
fn interruption() -> Result<impl Fn() -> bool, ctrlc::Error> {
    let pressed = Arc::new(AtomicBool::new(false));
    let set = pressed.clone();
    ctrlc::set_handler(move || set.store(true, Ordering::Relaxed))?;
    Ok(move || pressed.load(Ordering::Relaxed))
}
