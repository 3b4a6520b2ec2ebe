//! `frisson desk record`.

use std::path::PathBuf;

use frisson::{
    desk::{Recorder, Recording},
    devices::capture::Desktop,
};

use super::{MeasureFlags, check};
use crate::{
    console::{Console, Kept},
    terminal::{Outcome, say},
};

/// Record the keyboard, the mouse and any pressure sensors of someone who has agreed to it
///
/// It runs only in a terminal, where it shows that it is recording. Enter pauses and resumes, and
/// Ctrl-C stops. It stores means over each block, and no text, unless --raw is given.
#[derive(Debug, clap::Args)]
pub struct Record {
    /// The folder for the recording
    #[arg(long, value_name = "DIR", required_unless_present = "check")]
    out: Option<PathBuf>,
    /// What the files' names start with [default: the date and time]
    #[arg(long, value_parser = parse_name)]
    name: Option<String>,
    /// The serial port of a pressure keyboard or mouse, such as /dev/ttyUSB0 or COM3; once for each
    #[arg(long, value_name = "PORT")]
    pressure: Vec<String>,
    /// The length of a block
    #[arg(long, value_name = "SECONDS", default_value_t = Recording::default().block_s)]
    block: f64,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    duration: Option<u32>,
    /// Also store every event, and so everything that is typed, passwords included
    #[arg(long)]
    raw: bool,
    /// Store nothing: test that capture works, and show the sensors' live values and static load
    #[arg(long, conflicts_with = "raw")]
    check: bool,
    #[command(flatten)]
    measure: MeasureFlags,
}

fn parse_name(name: &str) -> Result<String, &'static str> {
    let is_plain = !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\']);
    if is_plain { Ok(name.into()) } else { Err("give a plain name, with no slash or leading dot") }
}

impl Record {
    pub fn run(self) -> Outcome {
        let Self { out, name, pressure: ports, block: block_s, duration, raw, check, measure } =
            self;
        let duration_s = duration.map_or(f64::INFINITY, f64::from);
        if check {
            return check::run(&ports, duration_s);
        }
        let desktop = Desktop::current()?;
        let console = Console::open(if raw { Kept::EveryKey } else { Kept::Averages })?;
        let recording = Recording { out, name, ports, block_s, raw, settings: measure.into() };
        let recorder = Recorder::start(&recording, &desktop)?;
        let paths: Vec<PathBuf> = recorder.paths().map(PathBuf::from).collect();
        let outcome = console.attend(recorder, |recorder| recorder.elapsed_s() < duration_s);
        paths.iter().for_each(|path| say(format_args!("Saved {}", path.display())));
        outcome
    }
}
