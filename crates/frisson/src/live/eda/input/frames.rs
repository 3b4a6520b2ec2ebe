//! One participant's samples, from fields with stamps to evenly spaced pieces.

use std::{mem, time::Instant};

use frisson_signal::ClockTime;

use super::{
    layout::Layout,
    outbox::{Message, Outbox, Stopped},
    timeline::Timeline,
};
use crate::live::eda::Piece;

const LARGEST_PIECE: usize = 4096;
/// A gap before most of this many samples means a wrong rate, and no run of bad luck.
const TRIAL: usize = 20;

#[derive(Debug)]
pub struct Frames {
    name: String,
    layout: Layout,
    timeline: Timeline,
    began: Instant,
    piece: Piece,
    samples: usize,
    gaps: usize,
}

impl Frames {
    /// Announces a participant. One with a known `start` sends samples as they are taken.
    pub fn begin(
        name: &str,
        layout: Layout,
        start: Option<ClockTime>,
        outbox: &Outbox,
    ) -> Result<Self, Stopped> {
        let timeline = Timeline::new(layout.sensors.eda.rate, start.is_some());
        let name = outbox.begin(name, layout.sensors.clone(), start)?;
        let (began, piece) = (Instant::now(), Piece::default());
        Ok(Self { name, layout, timeline, began, piece, samples: 0, gaps: 0 })
    }

    /// Takes one sample's fields. Those that it lacks are missing.
    pub fn add(
        &mut self,
        stamp_s: Option<f64>,
        fields: &[f64],
        outbox: &Outbox,
    ) -> Result<(), Stopped> {
        let eda = fields.get(self.layout.eda).copied().unwrap_or(f64::NAN);
        let Some(missing) = self.timeline.place(stamp_s, eda, self.began.elapsed().as_secs_f64())
        else {
            self.piece.discarded += 1;
            return Ok(());
        };
        self.samples += 1;
        self.gaps += usize::from(missing > 0);
        if self.samples == TRIAL && 4 * self.gaps > 3 * TRIAL {
            let (name, rate) = (&self.name, self.layout.sensors.eda.rate);
            outbox.note(format!("{name}: by their stamps, samples come more slowly than {rate}; check --rate, and name a time in milliseconds `time_ms`"))?;
        }
        (0..missing).try_for_each(|_| self.append(&[], outbox))?;
        self.append(fields, outbox)
    }

    /// Sends what has been added.
    pub fn flush(&mut self, outbox: &Outbox) -> Result<(), Stopped> {
        if self.piece.eda.is_empty() {
            return Ok(());
        }
        outbox.send(Message::Samples(self.name.clone(), mem::take(&mut self.piece)))
    }

    pub fn end(self, outbox: &Outbox) -> Result<(), Stopped> {
        outbox.send(Message::Samples(self.name.clone(), self.piece))?;
        outbox.send(Message::Ends(self.name))
    }

    fn append(&mut self, fields: &[f64], outbox: &Outbox) -> Result<(), Stopped> {
        let field = |place: usize| fields.get(place).copied().unwrap_or(f64::NAN);
        self.piece.eda.push(field(self.layout.eda));
        self.piece.temperature.extend(self.layout.temperature.map(field));
        for (axis, place) in
            self.piece.acceleration.iter_mut().zip(self.layout.acceleration.into_iter().flatten())
        {
            axis.push(field(place));
        }
        if self.piece.eda.len() == LARGEST_PIECE { self.flush(outbox) } else { Ok(()) }
    }
}
