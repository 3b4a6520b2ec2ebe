//! One participant's samples, from fields with stamps to evenly spaced pieces.

use std::{mem, time::Instant};

use frisson_signal::ClockTime;

use super::{
    layout::{Layout, Values},
    outbox::{Message, Outbox, Stopped},
};
use crate::live::{
    eda::Piece,
    timeline::{Arrival, Slot, Timeline},
};

const LARGEST_PIECE: usize = 4096;
/// A gap before most of this many samples means a wrong rate, and no run of bad luck.
const TRIAL: usize = 20;
/// The share by which stamps may disagree with the stated rate before the user is told.
const RATE_TOLERANCE: f64 = 0.03;

#[derive(Debug)]
pub struct Frames {
    name: String,
    layout: Layout,
    timeline: Timeline<Values>,
    /// Whether samples arrive as they are taken, so that their arrival can stand for a stamp.
    is_prompt: bool,
    is_stamped: bool,
    began: Instant,
    piece: Piece,
    /// The samples placed so far, and how many of them followed a gap.
    placed: (usize, usize),
    doubts_rate: bool,
}

impl Frames {
    /// Announces a participant. One with a known `start` sends samples as they are taken.
    pub fn begin(
        name: &str,
        layout: Layout,
        start: Option<ClockTime>,
        outbox: &Outbox,
    ) -> Result<Self, Stopped> {
        Ok(Self {
            is_prompt: start.is_some(),
            name: outbox.begin(name, layout.sensors.clone(), start)?,
            timeline: Timeline::new(layout.sensors.eda.rate),
            layout,
            is_stamped: false,
            began: Instant::now(),
            piece: Piece::default(),
            placed: (0, 0),
            doubts_rate: false,
        })
    }

    /// Takes one sample's fields. Those that it lacks are missing.
    pub fn add(
        &mut self,
        stamp_s: Option<f64>,
        fields: &[f64],
        outbox: &Outbox,
    ) -> Result<(), Stopped> {
        let (sample, stamp_s) = (self.layout.pick(fields), stamp_s.filter(|it| it.is_finite()));
        self.is_stamped |= stamp_s.is_some();
        if !self.is_stamped && !self.is_prompt {
            return self.append(sample, 0.0, outbox);
        }
        let (arrived_s, mark, mut slots) =
            (self.began.elapsed().as_secs_f64(), stamp_s.and(Some(sample.eda)), Vec::new());
        // Among stamped samples, one without may be a scrap. If it was more, the next shows a gap.
        let is_kept = stamp_s.or((!self.is_stamped).then_some(arrived_s)).is_some_and(|stamp_s| {
            self.timeline.push(Arrival { stamp_s, arrived_s, mark, sample }, &mut slots)
        });
        self.piece.discarded += usize::from(!is_kept);
        slots.into_iter().try_for_each(|slot| self.place(slot, outbox))
    }

    /// Sends what has been placed.
    pub fn flush(&mut self, outbox: &Outbox) -> Result<(), Stopped> {
        if self.piece.eda.is_empty() {
            return Ok(());
        }
        outbox.send(Message::Samples(self.name.clone(), mem::take(&mut self.piece)))
    }

    pub fn end(mut self, outbox: &Outbox) -> Result<(), Stopped> {
        let mut slots = Vec::new();
        self.timeline.finish(&mut slots);
        slots.into_iter().try_for_each(|slot| self.place(slot, outbox))?;
        outbox.send(Message::Samples(self.name.clone(), self.piece))?;
        outbox.send(Message::Ends(self.name))
    }

    fn place(
        &mut self,
        Slot { missing, drift_s, sample }: Slot<Values>,
        outbox: &Outbox,
    ) -> Result<(), Stopped> {
        self.placed = (self.placed.0 + 1, self.placed.1 + usize::from(missing > 0));
        if let Some(doubt) = self.doubt() {
            self.doubts_rate = true;
            let (name, rate) = (&self.name, self.layout.sensors.eda.rate);
            outbox.note(format!("{name}: samples come {doubt}, not at {rate}; give the true --rate, and name a time in milliseconds `time_ms`"))?;
        }
        (0..missing).try_for_each(|_| self.append(self.layout.pick(&[]), drift_s, outbox))?;
        self.append(sample, drift_s, outbox)
    }

    fn doubt(&self) -> Option<String> {
        let stated_hz = self.layout.sensors.eda.rate.hz();
        match (self.placed, self.timeline.true_hz()) {
            _ if self.doubts_rate => None,
            ((TRIAL, gaps), _) if 3 * gaps > TRIAL => Some("more slowly".into()),
            (_, Some(hz)) if (hz / stated_hz - 1.0).abs() > RATE_TOLERANCE => {
                Some(format!("at about {hz:.1} Hz"))
            }
            _ => None,
        }
    }

    fn append(&mut self, values: Values, drift_s: f64, outbox: &Outbox) -> Result<(), Stopped> {
        self.piece.eda.push(values.eda);
        self.piece.drift_s.push(drift_s);
        self.piece.temperature.extend(values.temperature);
        for (axis, value) in
            self.piece.acceleration.iter_mut().zip(values.acceleration.into_iter().flatten())
        {
            axis.push(value);
        }
        if self.piece.eda.len() == LARGEST_PIECE { self.flush(outbox) } else { Ok(()) }
    }
}
