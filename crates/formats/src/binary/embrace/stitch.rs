//! One channel from the pieces of it that the chunks hold.
//!
//! Each piece has its own start and its own rate, measured against the phone's clock. The channel
//! takes their mean rate. Pieces are copied as they are, and stretched only if that would leave
//! samples noticeably away from their time.

use frisson_signal::{Rate, Recording, Signal};

use crate::{Error, binary::column::Column, error::quoted, limits, timeline::describe_gaps};

/// How far a sample may be from its time, where that is more than a step.
const SLACK_S: f64 = 0.25;

pub(super) struct Piece {
    pub(super) start_us: i64,
    pub(super) rate: Rate,
    pub(super) values: Vec<f32>,
}

/// Adds the channel to a recording that starts at `zero_us`. There must be a piece.
pub(super) fn add(
    mut pieces: Vec<Piece>,
    mut column: Column,
    zero_us: i64,
    recording: &mut Recording,
) -> Result<(), Error> {
    pieces.sort_by_key(|piece| (piece.start_us, std::cmp::Reverse(piece.values.len())));
    let present: usize = pieces.iter().map(|piece| piece.values.len()).sum();
    let rate = match &pieces[..] {
        [only] => only.rate,
        _ => Rate::new(present as f64 / pieces.iter().map(Piece::duration_s).sum::<f64>())?,
    };
    let first_us = pieces[0].start_us;
    let start_s = |piece: &Piece| seconds_between(first_us, piece.start_us);
    let last_s = pieces.iter().map(|piece| start_s(piece) + piece.duration_s()).fold(0.0, f64::max);
    let slack_s = SLACK_S.max(rate.seconds(1));
    let span = limits::check_span(present, last_s * rate.hz())?;
    column.reserve(span + rate.samples_in(slack_s).min(span) + 1)?;

    let (mut filled, mut end_s, mut gaps, mut repeated_s) = (0, 0.0, Vec::new(), 0.0);
    for piece in pieces {
        let pause_s = start_s(&piece) - end_s;
        let mut values = &piece.values[..];
        if pause_s > 0.75 * slack_s {
            let gap = rate.samples_in(start_s(&piece)).saturating_sub(filled).max(1);
            column.pad(gap);
            filled += gap;
            gaps.push(end_s..end_s + pause_s);
        } else if pause_s < -0.75 * slack_s {
            let repeated = piece.rate.samples_in(-pause_s).min(values.len());
            values = &values[repeated..];
            repeated_s += piece.rate.seconds(repeated);
        }
        if !values.is_empty() {
            end_s = start_s(&piece) + piece.duration_s();
            let is_on_time = (rate.seconds(filled + values.len()) - end_s).abs() <= slack_s;
            let count = if is_on_time {
                values.len()
            } else {
                rate.samples_in(end_s).saturating_sub(filled)
            };
            column.extend(stretched(values, count));
            filled += count;
        }
    }

    if column.is_essential {
        let chunks = format!("The chunks of {}", quoted(&column.name));
        let twice = || format!("{chunks} hold {repeated_s:.2} s twice; it is read once.");
        recording.notes.extend(describe_gaps(&chunks, gaps));
        recording.notes.extend((repeated_s > 0.0).then(twice));
    }
    let offset_s = seconds_between(zero_us, first_us);
    recording.channels.extend(column.into_channel(|samples, unit| Signal {
        samples,
        rate,
        unit,
        offset_s,
    }));
    Ok(())
}

impl Piece {
    fn duration_s(&self) -> f64 {
        self.rate.seconds(self.values.len())
    }
}

pub(super) fn seconds_between(from_us: i64, to_us: i64) -> f64 {
    to_us.saturating_sub(from_us) as f64 / 1e6
}

/// The values spread evenly over a number of samples.
fn stretched(values: &[f32], count: usize) -> impl Iterator<Item = f64> {
    let step = values.len() as f64 / count as f64;
    (0..count).map(move |index| {
        let at = index as f64 * step;
        let before = f64::from(values[at as usize]);
        match (at - (at as usize) as f64, values.get(at as usize + 1)) {
            (0.0, _) | (_, None) => before,
            (share, Some(after)) => before + share * (f64::from(*after) - before),
        }
    })
}
