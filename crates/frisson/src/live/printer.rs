//! Writing lines for a reader that may be slow, or gone.

use std::{
    io::{self, Write},
    mem,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

/// The most that waits for the reader: several days of one participant's lines.
const BACKLOG_BYTES: usize = 8 << 20;
/// Small writes show a slow reader's progress.
const WRITE_BYTES: usize = 4096;

/// What became of a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    /// It is on its way.
    Queued,
    /// The reader is too far behind, so it was dropped.
    Dropped,
    /// The reader has closed its end, or writing has failed.
    Gone,
}

#[derive(Debug, Default)]
struct Backlog {
    unsent: Vec<u8>,
    /// The bytes above, and those that are being written.
    bytes: usize,
    is_stalled: bool,
    is_closed: bool,
    failure: Option<io::Error>,
}

#[derive(Debug, Default)]
struct Shared {
    backlog: Mutex<Backlog>,
    filled: Condvar,
    drained: Condvar,
}

/// Writes whole lines in order on a thread of its own, so that no reader can stop the analysis.
#[derive(Debug)]
pub struct Printer {
    shared: Arc<Shared>,
    patience: Duration,
}

impl Printer {
    /// When the backlog is full, a line waits up to `patience` for a reader that is still reading.
    /// Give zero where the input cannot wait.
    pub fn new(destination: impl Write + Send + 'static, patience: Duration) -> Self {
        let shared = Arc::<Shared>::default();
        let own = shared.clone();
        thread::spawn(move || {
            let failure = own.write_to(destination).err();
            let mut backlog = own.lock();
            backlog.failure = failure.filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
            backlog.is_closed = true;
            own.drained.notify_all();
        });
        Self { shared, patience }
    }

    /// Queues a line, given without its end.
    pub fn print(&self, line: &str) -> Delivery {
        let is_full = |backlog: &Backlog| backlog.bytes >= BACKLOG_BYTES && !backlog.is_closed;
        let mut backlog = self.shared.lock();
        if !backlog.is_stalled {
            backlog = self.shared.wait(backlog, self.patience, is_full);
        }
        backlog.is_stalled = is_full(&backlog);
        if backlog.is_closed {
            return Delivery::Gone;
        } else if backlog.is_stalled {
            return Delivery::Dropped;
        }
        if backlog.unsent.is_empty() {
            self.shared.filled.notify_one();
        }
        backlog.unsent.extend([line.as_bytes(), b"\n"].into_iter().flatten());
        backlog.bytes += line.len() + 1;
        Delivery::Queued
    }

    /// Waits up to `timeout` for the reader to take everything, and returns the bytes it has not.
    pub fn flush(&self, timeout: Duration) -> usize {
        let is_pending = |backlog: &Backlog| backlog.bytes > 0 && !backlog.is_closed;
        let backlog = self.shared.wait(self.shared.lock(), timeout, is_pending);
        if backlog.is_closed { 0 } else { backlog.bytes }
    }

    /// Why writing stopped, unless it was only that the reader left.
    pub fn take_failure(&self) -> Option<io::Error> {
        self.shared.lock().failure.take()
    }
}

impl Drop for Printer {
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.shared.filled.notify_one();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Backlog> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(
        &self,
        backlog: MutexGuard<'a, Backlog>,
        timeout: Duration,
        holds: impl Fn(&Backlog) -> bool,
    ) -> MutexGuard<'a, Backlog> {
        let waited = self.drained.wait_timeout_while(backlog, timeout, |backlog| holds(backlog));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    fn write_to(&self, mut destination: impl Write) -> io::Result<()> {
        loop {
            let is_idle = |backlog: &mut Backlog| backlog.unsent.is_empty() && !backlog.is_closed;
            let waited = self.filled.wait_while(self.lock(), is_idle);
            let lines = mem::take(&mut waited.unwrap_or_else(PoisonError::into_inner).unsent);
            if lines.is_empty() {
                return Ok(());
            }
            for piece in lines.chunks(WRITE_BYTES) {
                destination.write_all(piece)?;
                destination.flush()?;
                self.lock().bytes -= piece.len();
                self.drained.notify_all();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};

    use super::*;

    const LONG: Duration = Duration::from_secs(60);

    fn line(number: usize) -> String {
        format!("{number:0>999}")
    }

    #[test]
    fn a_reader_that_keeps_reading_gets_every_line() {
        let (reader, writer) = io::pipe().unwrap();
        let reading =
            thread::spawn(|| Vec::from_iter(BufReader::new(reader).lines().map_while(Result::ok)));
        let printer = Printer::new(writer, LONG);
        assert!((0..20_000).all(|number| printer.print(&line(number)) == Delivery::Queued));
        assert_eq!(printer.flush(LONG), 0);
        drop(printer);
        assert!(reading.join().unwrap().into_iter().eq((0..20_000).map(line)));
    }

    #[test]
    fn a_stalled_reader_loses_whole_lines_and_a_vanished_one_is_noticed() {
        let (reader, writer) = io::pipe().unwrap();
        let printer = Printer::new(writer, Duration::from_millis(10));
        let queued = (0..20_000).filter(|number| printer.print(&line(*number)) == Delivery::Queued);
        assert!((BACKLOG_BYTES..BACKLOG_BYTES + (1 << 20)).contains(&(1000 * queued.count())));
        assert!(printer.flush(Duration::ZERO) >= BACKLOG_BYTES);
        drop(reader);
        assert_eq!(printer.flush(LONG), 0);
        assert!(printer.take_failure().is_none());
        assert_eq!(printer.print("late"), Delivery::Gone);
    }
}
