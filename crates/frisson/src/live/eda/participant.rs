//! One person's samples in, and their lines out.

use frisson_eda::{
    Settings,
    artifacts::Model,
    live::{Alert, Analyzer, Sensors, Update},
};
use frisson_signal::ClockTime;

use super::{
    Piece, Snapshot,
    line::{self, Counts},
};
use crate::Error;

/// How each stream is analysed.
#[derive(Debug, Clone)]
pub struct Method {
    /// The settings; `period_s` is the time that the rolling index looks back over.
    pub settings: Settings,
    /// The artifact detector.
    pub model: Model,
    /// How often the index is given, in seconds of signal.
    pub step_s: f64,
}

impl Method {
    /// The usual step.
    pub const STEP_S: f64 = 30.0;
}

impl Default for Method {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            model: Model::built_in().clone(),
            step_s: Self::STEP_S,
        }
    }
}

/// A stream that is being analysed.
#[derive(Debug)]
pub struct Participant {
    analyzer: Analyzer,
    account: Account,
}

/// What has been said of a stream so far.
#[derive(Debug)]
struct Account {
    start: Option<ClockTime>,
    drift_s: f64,
    counts: Counts,
    /// All but the signal itself.
    shown: Snapshot,
}

impl Participant {
    /// `start` is the clock time of the first sample, where that is known.
    pub fn new(
        name: &str,
        sensors: &Sensors,
        start: Option<ClockTime>,
        method: &Method,
    ) -> Result<Self, Error> {
        let analyzer = Analyzer::new(sensors, &method.settings, &method.model, method.step_s)?;
        let shown = Snapshot::blank(name, method.settings.period_s);
        Ok(Self {
            analyzer,
            account: Account { start, drift_s: 0.0, counts: Counts::default(), shown },
        })
    }

    /// Takes more samples, and returns a line of JSON for each thing that they settle.
    pub fn push(&mut self, piece: &Piece) -> Result<Vec<String>, Error> {
        let (mut updates, counts) = (Vec::new(), &mut self.account.counts);
        let present = piece.eda.iter().filter(|value| value.is_finite()).count();
        counts.samples += present;
        counts.missing += piece.eda.len() - present;
        counts.discarded += piece.discarded;
        self.account.drift_s = piece.drift_s.last().copied().unwrap_or(self.account.drift_s);
        if self.account.shown.alert == Some(Alert::Silent) {
            updates.push(Update::Alert(self.analyzer.recent().span_s.end, self.analyzer.alert()));
        }
        self.analyzer.push_temperature(&piece.temperature);
        self.analyzer.push_acceleration(piece.acceleration.each_ref().map(Vec::as_slice));
        self.analyzer.push(&piece.eda, &mut updates)?;
        Ok(self.account.tell(updates))
    }

    /// Raises the alert for a silent sensor, which stands until the next piece.
    pub fn fall_silent(&mut self) -> Vec<String> {
        if self.account.shown.alert == Some(Alert::Silent) {
            return Vec::new();
        }
        self.account
            .tell(vec![Update::Alert(self.analyzer.recent().span_s.end, Some(Alert::Silent))])
    }

    /// Ends the stream, and returns its last lines and how it then looks.
    pub fn finish(self) -> Result<(Vec<String>, Snapshot), Error> {
        let (Self { analyzer, mut account }, mut updates) = (self, Vec::new());
        let recent = analyzer.finish(&mut updates)?;
        let mut lines = account.tell(updates);
        lines.push(line::of_end(&account.shown.name, account.counts));
        Ok((lines, Snapshot { has_ended: true, alert: None, ..account.shown.with(recent) }))
    }

    /// How it looks now.
    pub fn snapshot(&self) -> Snapshot {
        self.account.shown.with(self.analyzer.recent())
    }
}

impl Account {
    fn tell(&mut self, updates: Vec<Update>) -> Vec<String> {
        updates.iter().for_each(|update| self.shown.note(update));
        let start = self.start.as_ref().and_then(|start| start.after(self.drift_s));
        let line = |update| line::of_update(&self.shown.name, update, start.as_ref());
        updates.into_iter().map(line).collect()
    }
}
