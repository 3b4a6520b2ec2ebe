//! A rolling stress estimate from the desk recorder, or from a replayed recording.
//!
//! A [`Monitor`] judges the latest block at each step, exactly as [`crate::stress::predict`] would.
//! It gives [`Line`]s for a program and a [`Snapshot`] for a page, and neither tells what was typed.

mod baseline;
mod breaks;
mod diary;
mod line;
mod replay;
mod schedule;

use std::path::PathBuf;

use frisson_desk::{Block, Device, OutOfRange};
use frisson_report::text;
use frisson_stress::{Baseline, Model, THRESHOLD};
use jiff::{SignedDuration, ZonedDateTime};
use serde::Serialize;

use self::{breaks::Breaks, diary::Diary, schedule::Schedule};
pub use self::{
    line::{Line, Span},
    replay::Replay,
};
use crate::{
    Error,
    desk::{self, Recorder, Recording},
    stress,
};

/// How a model is applied.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The time that each estimate is of, if not what the model is used to.
    pub block_s: Option<f64>,
    /// The time from one estimate to the next. It is at most a block's length.
    pub step_s: f64,
    /// A break is suggested when two thirds of so many seconds were stressed; otherwise never.
    pub break_after_s: Option<f64>,
    /// Recordings of the same person, for a model that normalises.
    pub baseline: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { block_s: None, step_s: 30.0, break_after_s: None, baseline: Vec::new() }
    }
}

/// One person's estimates. Its memory does not grow.
#[derive(Debug)]
pub struct Monitor {
    model: Model,
    baseline: Option<Baseline>,
    schedule: Schedule,
    breaks: Option<Breaks>,
    state: State,
    /// Where the latest block ended.
    judged_s: f64,
    diary: Diary,
}

/// What there is to say now.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum State {
    /// The first block is not yet whole.
    Gathering {
        left_s: f64,
    },
    Estimate {
        probability: f64,
        is_stressed: bool,
    },
    Silent {
        reason: String,
    },
}

/// All that the page shows. `live/stress.ts` has the same shape.
#[derive(Debug, Clone, Serialize)]
pub struct Snapshot {
    state: State,
    block_s: f64,
    break_after_s: Option<f64>,
    accuracy: f64,
    beats_chance: bool,
    trust: String,
    diary: Diary,
}

impl Monitor {
    /// Checks the settings, and reads the baseline.
    pub fn new(model: Model, settings: &Settings) -> Result<Self, Error> {
        let block_s = settings.block_s.unwrap_or(model.block_s().round().clamp(5.0, 3600.0));
        OutOfRange::check("the step in seconds", settings.step_s, 1.0..=3600.0)?;
        if let Some(after_s) = settings.break_after_s {
            OutOfRange::check("the seconds before a break", after_s, 1.0..=86_400.0)?;
        }
        let mut monitor = Self {
            model,
            baseline: None,
            schedule: Schedule::new(block_s, settings.step_s.min(block_s)),
            breaks: settings.break_after_s.map(Breaks::new),
            state: State::Gathering { left_s: block_s },
            judged_s: f64::NEG_INFINITY,
            diary: Diary::default(),
        };
        monitor.recording().check()?;
        monitor.baseline = monitor.read_baseline(&settings.baseline)?;
        Ok(monitor)
    }

    /// What a recorder needs to serve this monitor, apart from its ports. It stores nothing.
    pub fn recording(&self) -> Recording {
        let (block_s, settings) = (self.schedule.block_s, *self.model.extraction());
        Recording { block_s, settings, ..Recording::default() }
    }

    /// Refuses a recorder that lacks sensors which the model uses.
    pub fn check_sensors(&self, recorder: &Recorder) -> Result<(), Error> {
        let is_missing = |device: &Device| recorder.links().all(|(linked, _)| linked != *device);
        let needed = self.model.features().filter(|it| it.is_pressure()).map(|it| it.device());
        needed.filter(is_missing).min().map_or(Ok(()), |device| {
            Err(unsuited(format!(
                "this model uses the {device}'s pressure; give its board's port with --pressure, \
                 or train a model with --signals timing"
            )))
        })
    }

    /// Judges the latest block if one is due. Call it after each of the recorder's polls.
    pub fn follow(&mut self, recorder: &Recorder) -> Vec<Line> {
        let (now_s, now) = (recorder.now_s(), ZonedDateTime::now());
        self.diary.set_clock(&now);
        let span_s = self.schedule.due(now_s, now.timestamp());
        if let Some(left_s) = self.schedule.until_first_s(now_s) {
            self.state = State::Gathering { left_s };
        }
        let Some(span_s) = span_s else { return Vec::new() };
        let time = desk::iso(&(&now - SignedDuration::from_secs_f64(now_s - span_s.start)));
        let block = recorder.block(span_s, self.model.detail());
        let verdict = if recorder.is_paused() {
            Err("recording is paused".into())
        } else {
            self.judge(&block)
        };
        self.conclude(&block, Some(time), verdict)
    }

    /// Judges a block of a [`Replay`], which is `elapsed_s` into it.
    pub fn replay(&mut self, block: &Block, elapsed_s: f64) -> Vec<Line> {
        self.diary.set_elapsed(elapsed_s);
        self.conclude(block, None, self.judge(block))
    }

    /// What its estimates are of, and how far to trust them.
    pub fn introduction(&self) -> String {
        let [block, step] = [self.schedule.block_s, self.schedule.step_s].map(text::duration);
        let trust = stress::trust(&self.model.held_out());
        format!("every {step}, the model judges the last {block}. {trust}")
    }

    /// What to show now.
    pub fn snapshot(&self) -> Snapshot {
        let held_out = self.model.held_out();
        Snapshot {
            state: self.state.clone(),
            block_s: self.schedule.block_s,
            break_after_s: self.breaks.as_ref().map(|breaks| breaks.period_s),
            accuracy: held_out.accuracy,
            beats_chance: held_out.beats_chance(),
            trust: stress::trust(&held_out),
            diary: self.diary.clone(),
        }
    }

    fn judge(&self, block: &Block) -> Result<f64, String> {
        self.model.probability(block, self.baseline.as_ref()).map_err(|why| why.to_string())
    }

    fn conclude(
        &mut self,
        block: &Block,
        time: Option<String>,
        verdict: Result<f64, String>,
    ) -> Vec<Line> {
        let span = Span { start_s: block.start_s, end_s: block.end_s, time };
        // Where blocks overlap, a verdict stands for the time since the last.
        let fresh_from_s = block.start_s.max(std::mem::replace(&mut self.judged_s, block.end_s));
        let is_stressed = verdict.as_ref().is_ok_and(|probability| *probability > THRESHOLD);
        let stressed_s =
            self.breaks.as_mut().and_then(|it| it.note(fresh_from_s..block.end_s, is_stressed));
        let probability = match verdict {
            Ok(probability) => probability,
            Err(reason) => {
                let silent = State::Silent { reason: reason.clone() };
                let is_news = std::mem::replace(&mut self.state, silent) != self.state;
                return Vec::from_iter(is_news.then_some(Line::NoEstimate { span, reason }));
            }
        };
        self.state = State::Estimate { probability, is_stressed };
        self.diary.note(block.end_s - fresh_from_s, probability, stressed_s.is_some());
        let prompt = stressed_s.map(|stressed_s| Line::Break { span: span.clone(), stressed_s });
        [Line::estimate(span, probability, &self.model.held_out())]
            .into_iter()
            .chain(prompt)
            .collect()
    }
}

fn unsuited(message: impl Into<String>) -> Error {
    frisson_stress::Error::Unsuited(message.into()).into()
}
