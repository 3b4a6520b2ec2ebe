//! Events from a column of a table of signals.

use frisson_signal::Event;

use super::{
    columns::Sink,
    fast::Pattern,
    number::{Notation, is_missing},
    row::Row,
};
use crate::{Error, limits};

/// A column in which each stretch of one value, other than 0 or −1, is an event.
pub(super) struct Markers {
    /// Whether a stretch goes on through empty cells.
    is_state: bool,
    rows: usize,
    /// Each event's first row, its last row and its label.
    stretches: Vec<(usize, usize, String)>,
    /// The last cell, if it was words.
    words: Option<String>,
}

impl Markers {
    pub(super) fn new(is_state: bool) -> Self {
        Self { is_state, rows: 0, stretches: Vec::new(), words: None }
    }

    /// Takes some rows that have the same label.
    fn push(&mut self, label: Option<&str>, rows: usize) {
        let (first, last) = (self.rows, self.rows + rows - 1);
        self.rows += rows;
        // One past the limit is kept, so that the recording is refused.
        let Some(label) = label.filter(|_| self.stretches.len() <= limits::EVENTS) else { return };
        match self.stretches.last_mut() {
            Some((_, end, current)) if (self.is_state || *end + 1 == first) && current == label => {
                *end = last
            }
            _ => self.stretches.push((first, last, label.to_owned())),
        }
    }

    fn push_words(&mut self, words: String, rows: usize) {
        let is_event = !is_missing(&words) && !words.eq_ignore_ascii_case("false");
        self.push(is_event.then_some(&words), rows);
        self.words = Some(words).filter(|words| !words.is_empty());
    }

    pub(super) fn events(self, time_s: impl Fn(usize) -> f64) -> impl Iterator<Item = Event> {
        let events = self.stretches.into_iter().map(move |(first, last, label)| {
            let onset_s = time_s(first);
            let duration_s = if last > first { time_s(last + 1) - onset_s } else { 0.0 };
            Event { onset_s, duration_s: duration_s.max(0.0), label }
        });
        events.filter(|event| event.onset_s.is_finite())
    }
}

impl Sink for Markers {
    fn push_text(&mut self, cell: &str, _: &Row, _: Notation) -> Result<(), Error> {
        self.words = None;
        match cell.replace(',', ".").parse() {
            Ok(code) => self.push_numbers(&[code]),
            Err(_) => self.push_words(cell.to_owned(), 1),
        }
        Ok(())
    }

    fn push_numbers(&mut self, cells: &[f64]) {
        if let Some(words) = self.words.take() {
            return self.push_words(words, cells.len());
        }
        for &code in cells {
            let is_event = code.is_finite() && code != 0.0 && code != -1.0;
            self.push(is_event.then(|| code.to_string()).as_deref(), 1);
        }
    }

    fn pattern(&self) -> Option<Pattern> {
        match &self.words {
            None => Some(Pattern::Number),
            // Words that had to be quoted cannot be matched as they stand.
            Some(words) if words.contains(['\n', '\r', '"', ',', ';', '\t', '|']) => None,
            Some(words) => Some(Pattern::Same(words.clone())),
        }
    }
}
