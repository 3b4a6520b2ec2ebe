//! What commands show: results on stdout, errors and progress on stderr.

use std::{
    error::Error,
    fmt::Display,
    io::{self, Write},
    path::Path,
};

use frisson::{Results, progress::Progress, report::text::counted};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// How a command ends.
pub type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

/// Prints a line. Unlike `println!`, it does not panic when a pipe such as `| head` closes.
pub fn say(line: impl Display) {
    writeln!(io::stdout(), "{line}").ok();
}

/// Prints something that went wrong.
pub fn report_error(message: impl Display) {
    writeln!(io::stderr(), "error: {message}").ok();
}

/// Prints something that the user should know, and that stopped nothing.
pub fn report_note(message: impl Display) {
    writeln!(io::stderr(), "note: {message}").ok();
}

/// Says what came of a job and where it is. The job has failed if anything could not be done.
pub fn conclude(results: &Results, written: Option<&Path>) -> Outcome {
    results.notes.iter().for_each(report_note);
    results.problems.iter().for_each(report_error);
    results.findings.iter().for_each(say);
    if let Some(path) = written {
        let is_page = path.extension().is_some_and(|extension| extension == "html");
        say(format_args!("{} {}", if is_page { "Open" } else { "Wrote" }, path.display()));
    }
    match results.problems.len() {
        0 => Ok(()),
        count => Err(format!("finished with {}; the rest is done", counted(count, "error")).into()),
    }
}

/// A progress bar, drawn only on a terminal and cleared when dropped.
#[derive(Debug)]
pub struct Bar(ProgressBar);

impl Default for Bar {
    fn default() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {wide_msg}")
            .expect("the template is valid");
        Self(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bar {
    fn begin(&self, total: usize) {
        self.0.reset();
        self.0.set_length(total as u64);
    }

    fn advance(&self, name: &str) {
        self.0.set_message(name.to_owned());
        self.0.inc(1);
    }
}
