//! The `frisson` command, as a library so that the Python package can carry it too.
//!
//! Each command turns its flags into a job of the `frisson` crate and prints what came of it.

mod commands;
pub mod console;
pub mod flags;
pub mod terminal;

use std::{ffi::OsString, num::NonZeroUsize};

use clap::Parser;

use crate::{commands::Command, terminal::Outcome};

/// Stress, arousal and attention from skin conductance, facial EMG, keyboard and mouse.
#[derive(Debug, Parser)]
#[command(name = "frisson", bin_name = "frisson", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 900)]
    threads: Option<NonZeroUsize>,
}

/// Runs the command that the arguments name, the program's own name first, and returns its exit
/// status: 0 for success, 1 when anything could not be done, and 2 for arguments that make no sense.
///
/// The calling thread joins the command's pool for good, and so can call this only once.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    match Arguments::try_parse_from(arguments).map(Arguments::run) {
        Ok(Ok(())) => 0,
        Ok(Err(error)) => {
            terminal::report_error(&error);
            1
        }
        Err(usage) => {
            // Nothing more can be said to a closed terminal.
            usage.print().ok();
            u8::from(usage.use_stderr()) * 2
        }
    }
}

impl Arguments {
    fn run(self) -> Outcome {
        let threads = self.threads.map_or(0, NonZeroUsize::get);
        // Working on this thread spares a short run the start and the heap of another.
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .use_current_thread()
            .build()?
            .install(|| self.command.run())
    }
}
