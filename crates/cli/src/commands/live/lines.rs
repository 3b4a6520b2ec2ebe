use std::{io, time::Duration};

use frisson::live::{Delivery, Printer};

use crate::terminal::report_note;

/// How long input that can wait does so, for a reader that has stopped reading.
const PATIENCE: Duration = Duration::from_secs(2);
const GLANCE: Duration = Duration::from_millis(200);

/// Stdout, with a note when its reader falls behind or leaves.
#[derive(Debug)]
pub struct JsonLines {
    printer: Printer,
    dropped: usize,
    is_gone: bool,
}

impl JsonLines {
    /// `can_wait` says that the input loses nothing by being read late, as a file does.
    pub fn new(can_wait: bool) -> Self {
        let patience = if can_wait { PATIENCE } else { Duration::ZERO };
        Self { printer: Printer::new(io::stdout(), patience), dropped: 0, is_gone: false }
    }

    pub fn print(&mut self, line: &str) {
        match self.printer.print(line) {
            Delivery::Dropped if self.dropped == 0 => {
                report_note("the output is not being read; lines are dropped until it is");
                self.dropped = 1;
            }
            Delivery::Dropped => self.dropped += 1,
            Delivery::Gone if !self.is_gone => {
                report_note("the output's reader has gone; the analysis goes on");
                self.is_gone = true;
            }
            Delivery::Gone | Delivery::Queued => {}
        }
    }

    /// Waits until the reader has every line, or until the user is tired of waiting.
    pub fn close(self, is_interrupted: impl Fn() -> bool) {
        while !self.printer.flush(GLANCE) && !is_interrupted() {}
        if self.dropped > 0 {
            report_note(format_args!("{} lines were dropped", self.dropped));
        }
    }
}
