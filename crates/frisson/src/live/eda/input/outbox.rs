//! An input's line to its session.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, PoisonError, Weak, mpsc::SyncSender},
};

use frisson_eda::live::Sensors;
use frisson_signal::ClockTime;

use crate::live::eda::{Piece, Report};

/// So that an input which keeps naming new participants cannot fill the memory.
pub const MOST_PARTICIPANTS: usize = 1000;

#[derive(Debug)]
pub enum Message {
    /// An input is open, and its first sample is awaited or has come.
    Awaited(String),
    Heard(String),
    Begins {
        name: String,
        sensors: Sensors,
        start: Option<ClockTime>,
    },
    Samples(String, Piece),
    Ends(String),
    Tell(Report),
}

/// The input has nothing more to do: the session has ended, or was told why the input failed.
#[derive(Debug)]
pub struct Stopped;

/// The names in use in a session.
pub type Roll = Mutex<HashSet<String>>;

#[derive(Debug)]
pub struct Outbox {
    sender: SyncSender<Message>,
    roll: Weak<Roll>,
}

impl Outbox {
    pub fn new(sender: SyncSender<Message>, roll: &Arc<Roll>) -> Self {
        Self { sender, roll: Arc::downgrade(roll) }
    }

    /// Adds a participant, and returns their name, numbered if another has it.
    pub fn begin(
        &self,
        name: &str,
        sensors: Sensors,
        start: Option<ClockTime>,
    ) -> Result<String, Stopped> {
        let roll = self.roll.upgrade().ok_or(Stopped)?;
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let mut names = std::iter::once(name.to_owned()).chain(numbered);
        let is_new = |name: &String| {
            roll.lock().unwrap_or_else(PoisonError::into_inner).insert(name.clone())
        };
        let name = names.find(is_new).expect("numbers do not run out");
        self.send(Message::Begins { name: name.clone(), sensors, start })?;
        Ok(name)
    }

    /// Waits while the session is behind.
    pub fn send(&self, message: Message) -> Result<(), Stopped> {
        self.sender.send(message).map_err(|_| Stopped)
    }

    pub fn note(&self, note: String) -> Result<(), Stopped> {
        self.send(Message::Tell(Report::Note(note)))
    }

    /// Says why the input stops.
    pub fn fail(&self, problem: String) -> Stopped {
        self.send(Message::Tell(Report::Problem(problem))).ok();
        Stopped
    }

    /// For an input with nothing to send, which would not otherwise see the session end.
    pub fn check(&self) -> Result<(), Stopped> {
        self.roll.upgrade().map(drop).ok_or(Stopped)
    }
}
