//! Several recordings of one person as one stretch of time, each moment counted once.

use std::ops::Range;

use frisson_eda::state::{Seconds, State};
use frisson_formats::Source;
use frisson_signal::ClockTime;

use crate::eda::digest::Outline;

/// A span of seconds.
pub type Span = Range<f64>;

/// A typed offset can be rounded up past the end of its recording by this much.
pub const ROUNDING_S: f64 = 5.0;
/// Consecutive files of one device can overlap a little; two devices overlap by more than this.
const SAME_SITTING_S: f64 = 30.0;

/// A recording's place on a timeline.
#[derive(Debug, Clone, Copy)]
pub struct Member<'a> {
    /// Its position among the study's recordings.
    pub index: usize,
    pub outline: &'a Outline,
    /// Seconds from the timeline's start to its own.
    pub offset_s: f64,
    clean_s: f64,
}

/// The part of an interval that one recording supplies.
#[derive(Debug, Clone, PartialEq)]
pub struct Piece {
    /// The recording's position in the study.
    pub index: usize,
    /// On the recording's own clock.
    pub span_s: Span,
    /// Seconds from the interval's start to this piece's.
    pub delay_s: f64,
    /// Whether it comes from a second device, in place of the person's main one.
    pub stands_in: bool,
}

/// Recordings on one clock, in order of their starts. There is at least one.
#[derive(Debug, Clone)]
pub struct Timeline<'a>(Vec<Member<'a>>);

impl<'a> Timeline<'a> {
    /// The timeline of one recording.
    pub fn of(index: usize, outline: &'a Outline) -> Self {
        Self(vec![Member::new(index, outline, 0.0)])
    }

    /// Joins the recordings whose clocks can be compared. Any other is a timeline of its own.
    pub fn join(recordings: impl IntoIterator<Item = (usize, &'a Outline)>) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for (index, outline) in recordings {
            let place = |group: &mut Self| {
                let offset_s = group.start()?.seconds_until(outline.start.as_ref()?)?;
                group.0.push(Member::new(index, outline, offset_s));
                Some(())
            };
            if groups.iter_mut().find_map(place).is_none() {
                groups.push(Self::of(index, outline));
            }
        }
        groups.into_iter().map(|group| Self::from_earliest(group.0)).collect()
    }

    fn from_earliest(mut members: Vec<Member<'a>>) -> Self {
        members.sort_by(|a, b| a.offset_s.total_cmp(&b.offset_s));
        let earliest_s = members[0].offset_s;
        members.iter_mut().for_each(|member| member.offset_s -= earliest_s);
        Self(members)
    }

    /// Splits it wherever nothing was recording, so that two wrists stay together.
    pub fn sittings(&self) -> Vec<Self> {
        let mut sittings: Vec<Vec<Member>> = Vec::new();
        let mut end_s = f64::MIN;
        for member in &self.0 {
            match sittings.last_mut().filter(|_| member.offset_s < end_s) {
                Some(sitting) => sitting.push(*member),
                None => sittings.push(vec![*member]),
            }
            end_s = end_s.max(member.extent().end);
        }
        sittings.into_iter().map(Self::from_earliest).collect()
    }

    pub fn members(&self) -> &[Member<'a>] {
        &self.0
    }

    /// The recording that starts it.
    pub fn first<'s>(&self, sources: &'s [Source]) -> &'s Source {
        &sources[self.0[0].index]
    }

    /// Its recordings' names, for messages.
    pub fn name(&self, sources: &[Source]) -> String {
        let names: Vec<&str> = self.0.iter().map(|member| &*sources[member.index].name).collect();
        names.join(" + ")
    }

    pub fn start(&self) -> Option<&'a ClockTime> {
        self.0[0].outline.start.as_ref()
    }

    /// From the first recording's start to the last one's end.
    pub fn extent(&self) -> Span {
        0.0..self.0.iter().map(|member| member.extent().end).fold(0.0, f64::max)
    }

    /// Whether a span reaches past either end by more than rounding would.
    pub fn is_overhung_by(&self, span_s: &Span) -> bool {
        span_s.start < -ROUNDING_S || span_s.end > self.extent().end + ROUNDING_S
    }

    /// The recordings that were running at some time in a span.
    pub fn during(&self, span_s: &Span) -> impl Iterator<Item = &Member<'a>> {
        self.0.iter().filter(|member| !overlap(&member.extent(), span_s).is_empty())
    }

    /// Shares a span out among the recordings, and counts their time in each state.
    ///
    /// Two wrists differ in level, so the recording with the most clean time overall supplies every
    /// interval in which it was worn, and the others only stand in for it.
    pub fn divide(&self, span_s: &Span) -> (Vec<Piece>, Seconds) {
        let mut ranked: Vec<&Member> = self.during(span_s).collect();
        ranked.sort_by(|a, b| b.clean_s.total_cmp(&a.clean_s));

        let mut unclaimed = vec![span_s.clone()];
        let mut claims = vec![Vec::new(); ranked.len()];
        for (claim, member) in claims.iter_mut().zip(&ranked) {
            claim.extend(take(&mut unclaimed, &member.worn(span_s)));
        }
        for (claim, member) in claims.iter_mut().zip(&ranked) {
            claim.extend(take(&mut unclaimed, &[member.extent()]));
        }

        let mut seconds = Seconds::default();
        let mut pieces = Vec::new();
        for (claim, member) in claims.into_iter().zip(ranked) {
            let stands_in = self.0.iter().any(|other| member.is_second_to(other));
            for part in merged(claim) {
                seconds += member.seconds(&part);
                let delay_s = part.start - span_s.start;
                pieces.push(Piece {
                    index: member.index,
                    span_s: member.own(&part),
                    delay_s,
                    stands_in,
                });
            }
        }
        (pieces, seconds)
    }
}

impl<'a> Member<'a> {
    fn new(index: usize, outline: &'a Outline, offset_s: f64) -> Self {
        let placed = Self { index, outline, offset_s, clean_s: 0.0 };
        Self { clean_s: placed.seconds(&placed.extent())[State::Clean], ..placed }
    }

    /// Whether another device recorded at the same time, and better.
    fn is_second_to(&self, other: &Self) -> bool {
        let shared = overlap(&self.extent(), &other.extent());
        other.clean_s > self.clean_s && shared.end - shared.start > SAME_SITTING_S
    }

    pub fn extent(&self) -> Span {
        self.offset_s..self.offset_s + self.outline.duration_s()
    }

    /// A span of the timeline on the recording's own clock, to the microsecond as clocks are.
    fn own(&self, span_s: &Span) -> Span {
        let own = |time_s: f64| ((time_s - self.offset_s) * 1e6).round() / 1e6;
        own(span_s.start)..own(span_s.end)
    }

    /// Its states within a span of the timeline.
    fn states(&self, span_s: &Span) -> impl Iterator<Item = (Span, State)> {
        let stretches = &self.outline.stretches;
        let first = stretches.partition_point(|s| self.offset_s + s.span_s.end <= span_s.start);
        stretches[first..].iter().map_while(move |stretch| {
            let placed = self.offset_s + stretch.span_s.start..self.offset_s + stretch.span_s.end;
            (placed.start < span_s.end).then(|| (overlap(&placed, span_s), stretch.state))
        })
    }

    fn seconds(&self, span_s: &Span) -> Seconds {
        let mut seconds = Seconds::default();
        self.states(span_s).for_each(|(part, state)| seconds[state] += part.end - part.start);
        seconds
    }

    fn worn(&self, span_s: &Span) -> Vec<Span> {
        merged(
            self.states(span_s)
                .filter(|(_, state)| state.is_worn())
                .map(|(part, _)| part)
                .collect(),
        )
    }
}

fn overlap(a: &Span, b: &Span) -> Span {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The same time in as few spans as possible, in order.
fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    spans
}

/// Moves the time that is wanted out of the unclaimed time. Both are in order.
fn take(unclaimed: &mut Vec<Span>, wanted: &[Span]) -> Vec<Span> {
    let mut taken = Vec::new();
    for mut free in std::mem::take(unclaimed) {
        let first = wanted.partition_point(|span| span.end <= free.start);
        let end_s = free.end;
        for span in wanted[first..].iter().take_while(|span| span.start < end_s) {
            let part = overlap(span, &free);
            unclaimed.push(free.start..part.start);
            free.start = part.end;
            taken.push(part);
        }
        unclaimed.push(free);
    }
    unclaimed.retain(|span| !span.is_empty());
    taken
}

#[cfg(test)]
mod tests {
    use frisson_eda::state::stretches;
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};
    use strum::VariantArray;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_moment_is_counted_once(
            recordings in prop::collection::vec(
                (0.0..20.0, prop::collection::vec(select(State::VARIANTS), 1..60)),
                1..5,
            ),
            start_s in -5.0..30.0,
            length_s in 0.1..40.0_f64,
        ) {
            let outline = |(offset_s, states): &(f64, Vec<State>)| Outline {
                start: ClockTime::from_unix_seconds(1e9 + offset_s),
                stretches: stretches(states),
                events: Vec::new(),
            };
            let outlines: Vec<Outline> = recordings.iter().map(outline).collect();
            let timeline = Timeline::join(outlines.iter().enumerate()).remove(0);
            let span_s = start_s..start_s + length_s;
            let (mut pieces, seconds) = timeline.divide(&span_s);

            let extents = merged(timeline.members().iter().map(Member::extent).collect());
            let recorded = extents.iter().map(|extent| overlap(extent, &span_s));
            let recorded_s: f64 = recorded.map(|part| (part.end - part.start).max(0.0)).sum();
            prop_assert!((seconds.total() - recorded_s).abs() < 1e-9);
            pieces.sort_by(|a, b| a.delay_s.total_cmp(&b.delay_s));
            for pair in pieces.windows(2) {
                let length_s = pair[0].span_s.end - pair[0].span_s.start;
                prop_assert!(pair[0].delay_s + length_s <= pair[1].delay_s + 1e-5);
            }
        }
    }
}
