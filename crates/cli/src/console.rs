//! The desk recorder's face: it shows the person that they are being recorded, and lets them
//! pause and stop. No command records without it.

use std::{
    error::Error,
    io::{self, IsTerminal, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
};

use frisson::desk::{Notice, Recorder};

use crate::terminal::Outcome;

const CLEAR_LINE: &str = "\r\x1b[K";
const BELL: &str = "\x07";

enum Request {
    TogglePause,
    Stop,
}

/// What a recorder stores.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kept {
    /// No file at all.
    Nothing,
    /// Private blocks.
    Averages,
    /// A raw log too.
    EveryKey,
}

/// A terminal with a person at it.
pub struct Console {
    requests: Receiver<Request>,
    kept: Kept,
}

impl Console {
    /// Fails unless both the display and the keyboard are a terminal's.
    pub fn open(kept: Kept) -> Result<Self, Box<dyn Error + Send + Sync>> {
        if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
            return Err("the recorder has no hidden mode; start it in a terminal where the \
                participant can see and pause it, without redirecting stdin or stderr"
                .into());
        }
        let (sender, requests) = mpsc::channel();
        let on_signal = sender.clone();
        ctrlc::set_handler(move || drop(on_signal.send(Request::Stop)))?;
        thread::spawn(move || {
            for _ in io::stdin().lines().map_while(Result::ok) {
                sender.send(Request::TogglePause).ok();
            }
            // With the terminal gone, nobody could see the recorder or pause it.
            sender.send(Request::Stop).ok();
        });
        Ok(Self { requests, kept })
    }

    /// Runs a recorder until the person stops it, or `go_on` says no. That is called after every
    /// poll. The block in progress is saved even after an error.
    pub fn attend(self, mut recorder: Recorder, go_on: impl FnMut(&Recorder) -> bool) -> Outcome {
        let outcome = self.watch(&mut recorder, go_on);
        let saved = recorder.finish();
        show(&format!("{}{CLEAR_LINE}Stopped recording.\n", title(""))).ok();
        outcome.and(saved.map_err(Into::into))
    }

    fn watch(&self, recorder: &mut Recorder, mut go_on: impl FnMut(&Recorder) -> bool) -> Outcome {
        let kept = match self.kept {
            Kept::Nothing => "Nothing is stored, and what you type is never shown.",
            Kept::Averages => "Only averages are kept, never what you type.",
            Kept::EveryKey => "EVERYTHING YOU TYPE IS STORED, passwords included.",
        };
        show(&format!(
            "frisson is recording this computer's keyboard and mouse, in every window.\n{kept}\n\
             In this window, Enter pauses and resumes, and Ctrl-C stops.\n"
        ))?;
        let mut shown = String::new();
        loop {
            let notices = recorder.poll()?;
            let (news, status) =
                (notices.iter().map(announce).collect::<String>(), self.status(recorder));
            if status != shown || !news.is_empty() {
                // A display that fails ends the recording, which must never go on unseen.
                show(&format!("{news}{status}"))?;
                shown = status;
            }
            if !go_on(recorder) {
                return Ok(());
            }
            match self.requests.recv_timeout(Recorder::POLL) {
                Ok(Request::TogglePause) => recorder.set_paused(!recorder.is_paused())?,
                Ok(Request::Stop) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn status(&self, recorder: &Recorder) -> String {
        let (state, colour) = match (recorder.is_paused(), self.kept == Kept::EveryKey) {
            (true, _) => ("PAUSED", "\x1b[1;7m"),
            (false, true) => ("RECORDING EVERY KEY", "\x1b[1;37;41m"),
            (false, false) => ("RECORDING", "\x1b[1;37;41m"),
        };
        let seconds = recorder.elapsed_s() as u64;
        let time = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        let links = recorder.links().map(|(device, health)| {
            format!("  {device} pressure {}", if health.is_some() { "ok" } else { "LOST" })
        });
        let title = title(&format!("frisson: {state}"));
        // The cursor goes back, so that a line of output takes the status's place.
        format!("{title}{CLEAR_LINE}{colour} {state} \x1b[0m {time}{}\r", links.collect::<String>())
    }
}

/// Rings, and leaves a line above the status.
pub fn alert(news: &str) {
    show(&format!("{BELL}{CLEAR_LINE}{news}\n")).ok();
}

fn announce(notice: &Notice) -> String {
    let news = match notice {
        Notice::Lost(device) => {
            format!("{BELL}The {device}'s pressure sensors are lost. Reconnecting...")
        }
        Notice::Back(device, gap_s) => {
            format!("The {device}'s pressure sensors are back after {gap_s:.1} s.")
        }
    };
    format!("{CLEAR_LINE}{news}\n")
}

/// Names the window, so that the state shows in the task bar too.
fn title(text: &str) -> String {
    format!("\x1b]2;{text}\x1b\\")
}

fn show(text: &str) -> io::Result<()> {
    io::stderr().write_all(text.as_bytes())
}
