use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    thread,
    time::Instant,
};

use frisson::{
    artifacts::load_model,
    eda::{Settings, Weights},
    live::{
        Speed,
        eda::{Input, Method, Options, Reading, Report, Session},
    },
};
use frisson_app::live::View;

use super::{REFRESH, interruption, lines::JsonLines, page::PageFlags};
use crate::{
    flags::ReadFlags,
    terminal::{Outcome, report_error, report_note},
};

/// Judge skin conductance as it arrives: artifacts, a rolling quality index and alerts
#[derive(Debug, clap::Args)]
#[command(after_help = "\
With no recording, --lsl or --serial, it reads one sample a line on stdin.

Examples:
  frisson live eda --rate 4 --unit uS < samples.txt
  frisson live eda --lsl P01=Shimmer_A --lsl P02=Shimmer_B --record session --page
  frisson live eda exports/P01.zip --speed 20 --page")]
pub struct Eda {
    /// Recordings, folders to search, or manifests, to replay side by side
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read a Lab Streaming Layer stream, by name or source id; repeat it for each participant
    #[arg(long, value_name = "[PARTICIPANT=]STREAM")]
    lsl: Vec<String>,
    /// Read lines of text from a serial port; repeat it for each participant
    #[arg(long, value_name = "[PARTICIPANT=]PORT")]
    serial: Vec<String>,
    /// The speed of the serial ports
    #[arg(long, value_name = "N", default_value_t = Reading::default().baud)]
    baud: u32,
    /// The fields of a line, such as participant,time_s,eda_uS [default: a header's, or one sample]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    columns: Vec<String>,
    /// How many times faster than real time to replay, or max
    #[arg(long, value_name = "TIMES", default_value = "1")]
    speed: Speed,
    /// Record the samples in this folder, for `frisson eda`
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Publish the lines on Lab Streaming Layer, which the local network can see
    #[arg(long)]
    publish: bool,
    #[command(flatten)]
    page: PageFlags,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten, next_help_heading = "Method")]
    method: MethodFlags,
}

#[derive(Debug, clap::Args)]
struct MethodFlags {
    /// The artifact detector: a file, built-in, paper, guidelines or edaqa
    #[arg(long, value_name = "MODEL", default_value = "built-in")]
    model: PathBuf,
    /// The time that the quality index looks back over
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().period_s)]
    period: f64,
    /// Give the index this often
    #[arg(long, value_name = "SECONDS", default_value_t = Method::STEP_S)]
    step: f64,
    /// The smallest response that counts, in µS
    #[arg(long, value_name = "µS", default_value_t = Settings::default().threshold_us)]
    threshold: f64,
    /// The quality index's weights for artifacts, movement and temperature [default: 50,25,25]
    #[arg(long, value_name = "A,M,T")]
    weights: Option<Weights>,
}

impl Eda {
    pub fn run(self) -> Outcome {
        let Self { paths, lsl, serial, baud, columns, speed, record, publish, .. } = self;
        let mut output = Output::new(lsl.is_empty() && serial.is_empty());
        let listener = self.page.listen()?;
        let reading = Reading { options: self.read.into(), columns, baud, speed };
        let (mut inputs, method) = (Input::all(paths, lsl, serial), self.method.resolve()?);
        let reads_stdin = inputs.is_empty();
        if reads_stdin {
            inputs.push(Input::Text("stdin".into(), Box::new(io::stdin())));
        }
        let mut session = Session::start(Options { inputs, reading, method, record, publish })?;
        if reads_stdin && io::stdin().is_terminal() {
            report_note("reading one sample a line from the keyboard; Ctrl-C stops");
        }
        let is_interrupted = interruption()?;
        let page = listener.map(|listener| self.page.serve(listener, View::Eda, Vec::new()));

        let mut shown = Instant::now();
        while !session.is_over() && !is_interrupted() {
            output.pass_on(session.poll(REFRESH));
            if let Some(page) = page.as_ref().filter(|_| shown.elapsed() >= REFRESH) {
                page.show(session.snapshots());
                shown = Instant::now();
            }
        }
        output.pass_on(session.finish());
        output.lines.close(&is_interrupted)?;
        if let Some(page) = page.filter(|_| !is_interrupted() && !session.snapshots().is_empty()) {
            page.show(session.snapshots());
            report_note("the input has ended; press Ctrl-C to close the page");
            while !is_interrupted() {
                thread::sleep(REFRESH);
            }
        }
        if output.has_failed {
            Err("not all of the input was analysed and kept".into())
        } else {
            Ok(())
        }
    }
}

impl MethodFlags {
    fn resolve(self) -> Result<Method, frisson::Error> {
        let own = Settings::default();
        let weights = self.weights.unwrap_or(own.weights);
        let settings =
            Settings { threshold_us: self.threshold, period_s: self.period, weights, ..own };
        Ok(Method { settings, model: load_model(&self.model)?, step_s: self.step })
    }
}

struct Output {
    lines: JsonLines,
    has_failed: bool,
}

impl Output {
    fn new(can_wait: bool) -> Self {
        Self { lines: JsonLines::new(can_wait), has_failed: false }
    }

    fn pass_on(&mut self, reports: Vec<Report>) {
        for report in reports {
            match report {
                Report::Line(line) => self.lines.print(&line),
                Report::Note(note) => report_note(note),
                Report::Problem(problem) => {
                    report_error(problem);
                    self.has_failed = true;
                }
            }
        }
    }
}
