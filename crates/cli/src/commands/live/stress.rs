use std::{
    path::{Path, PathBuf},
    thread,
    time::Instant,
};

use frisson::{
    desk::{Recorder, Recording},
    devices::capture::Desktop,
    live::{
        Speed,
        stress::{Line, Monitor, Replay, Settings, Snapshot},
    },
    report::text::duration,
    stress,
};
use frisson_app::live::{Page, View};

use super::{REFRESH, interruption, lines::JsonLines, page::PageFlags};
use crate::{
    console::{Console, Kept, alert},
    terminal::{Outcome, report_note},
};

/// Estimate stress from your own keyboard and mouse as you work, or from a replayed recording
///
/// It listens only in a terminal, where it shows that it does so. Enter pauses and resumes, and
/// Ctrl-C stops. It stores nothing, and shows nothing of what you type.
#[derive(Debug, clap::Args)]
pub struct Stress {
    /// A desk log or a file of recorded blocks, to replay in place of this desk
    path: Option<PathBuf>,
    /// A model from `frisson stress train`; none is built in
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    /// Your own earlier recordings, for a model that normalises
    #[arg(long, value_name = "PATH")]
    baseline: Vec<PathBuf>,
    /// The serial port of a pressure board; give it twice for keyboard and mouse
    #[arg(long, value_name = "PORT", conflicts_with = "path")]
    pressure: Vec<String>,
    /// The time that an estimate looks back over [default: as in the model's training]
    #[arg(long, value_name = "SECONDS")]
    block: Option<f64>,
    /// Give an estimate this often
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().step_s)]
    step: f64,
    /// Suggest a break when two thirds of this long were stressed [default: never]
    #[arg(long, value_name = "SECONDS")]
    break_after: Option<f64>,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", conflicts_with = "path")]
    duration: Option<u32>,
    /// How many times faster than real time to replay, or max
    #[arg(long, value_name = "TIMES", default_value = "1", requires = "path")]
    speed: Speed,
    #[command(flatten)]
    page: PageFlags,
}

impl Stress {
    pub fn run(self) -> Outcome {
        let settings = Settings {
            block_s: self.block,
            step_s: self.step,
            break_after_s: self.break_after,
            baseline: self.baseline.clone(),
        };
        let monitor = Monitor::new(stress::load_model(&self.model)?, &settings)?;
        match &self.path {
            Some(path) => self.replay(path, monitor),
            None => self.listen(monitor),
        }
    }

    fn listen(&self, mut monitor: Monitor) -> Outcome {
        let (desktop, console) = (Desktop::current()?, Console::open(Kept::Nothing)?);
        let recording = Recording { ports: self.pressure.clone(), ..monitor.recording() };
        let recorder = Recorder::start(&recording, &desktop)?;
        monitor.check_sensors(&recorder)?;
        let mut output = self.output(&monitor)?;
        let outcome = console.attend(recorder, |recorder| {
            let lines = monitor.follow(recorder);
            output.pass_on(&lines, &monitor);
            for line in lines {
                if let Line::Break { stressed_s, .. } = line {
                    let lasted = duration(stressed_s);
                    alert(&format!("Time for a break? The model saw stress for {lasted} lately."));
                }
            }
            self.duration.is_none_or(|duration| recorder.elapsed_s() < duration.into())
        });
        output.lines.close(|| true)?;
        outcome
    }

    fn replay(&self, path: &Path, mut monitor: Monitor) -> Outcome {
        let (replay, is_interrupted) = (Replay::open(path, &mut monitor)?, interruption()?);
        let (mut output, began) = (self.output(&monitor)?, Instant::now());
        let wait_while = |holds: &dyn Fn() -> bool| {
            while holds() && !is_interrupted() {
                thread::sleep(REFRESH);
            }
        };
        for (block, elapsed_s) in replay.blocks(&monitor) {
            wait_while(&|| self.speed.position_s(began.elapsed().as_secs_f64()) < elapsed_s);
            if is_interrupted() {
                break;
            }
            output.pass_on(&monitor.replay(&block, elapsed_s), &monitor);
        }
        output.lines.close(&is_interrupted)?;
        if output.page.is_some() && !is_interrupted() {
            report_note("the replay has ended; press Ctrl-C to close the page");
            wait_while(&|| true);
        }
        Ok(())
    }

    fn output(&self, monitor: &Monitor) -> Result<Output, frisson_app::Error> {
        let serve = |listener| self.page.serve(listener, View::Stress, monitor.snapshot());
        let page = self.page.listen()?.map(serve);
        report_note(monitor.introduction());
        Ok(Output { lines: JsonLines::new(self.path.is_some()), page })
    }
}

struct Output {
    lines: JsonLines,
    page: Option<Page<Snapshot>>,
}

impl Output {
    fn pass_on(&mut self, lines: &[Line], monitor: &Monitor) {
        lines.iter().for_each(|line| self.lines.print(&line.to_json()));
        self.page.iter().for_each(|page| page.show(monitor.snapshot()));
    }
}
