use std::{io, time::Duration};

use frisson::live::{Delivery, Printer};

use crate::terminal::{Outcome, report_note};

/// How long to wait for a reader that has stopped reading, where waiting is possible.
const PATIENCE: Duration = Duration::from_secs(2);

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
                report_note("the output has been closed; the analysis goes on");
                self.is_gone = true;
            }
            Delivery::Gone | Delivery::Queued => {}
        }
    }

    /// Waits until the reader has every line. After Ctrl-C, it waits only while the reader reads.
    pub fn close(self, is_interrupted: impl Fn() -> bool) -> Outcome {
        let (mut before, mut unread) = (usize::MAX, self.printer.flush(PATIENCE));
        while unread > 0 && (unread < before || !is_interrupted()) {
            (before, unread) = (unread, self.printer.flush(PATIENCE));
        }
        if self.dropped > 0 {
            report_note(format_args!("{} lines were dropped", self.dropped));
        }
        match self.printer.take_failure() {
            Some(cause) => Err(format!("the output could not be written: {cause}").into()),
            None if unread > 0 => {
                Err("the output was cut short, since it was not being read".into())
            }
            None => Ok(()),
        }
    }
}
