//! Putting timestamps in order.

use std::borrow::Cow;

use crate::{Error, passes};

/// Stamps that run back by less than this are merely out of order.
const SHUFFLE_S: f64 = 1.0;
/// A clock may be set back by this much, at the cost of the samples that then overlap.
const OVERLAP_S: f64 = 60.0;

/// Stamps, and the rows that they came from.
pub(super) struct Sorted<'a> {
    pub(super) times_s: Cow<'a, [f64]>,
    /// `None` while each stamp is still in its own row.
    pub(super) rows: Option<Vec<usize>>,
}

impl<'a> Sorted<'a> {
    /// Sorts stamps, dropping those that are missing or that go over the same time again.
    pub(super) fn new(times_s: Cow<'a, [f64]>, notes: &mut Vec<String>) -> Result<Self, Error> {
        let in_order = passes::count_pairs(&times_s, |time_s, next_s| time_s <= next_s);
        if in_order + 1 >= times_s.len()
            && [times_s.first(), times_s.last()].iter().flatten().all(|time_s| time_s.is_finite())
        {
            return Ok(Self { times_s, rows: None });
        }
        let mut rows: Vec<usize> =
            (0..times_s.len()).filter(|&row| times_s[row].is_finite()).collect();
        if rows.len() < times_s.len() {
            let missing = times_s.len() - rows.len();
            notes.push(format!("{missing} samples have no timestamp and are left out."));
        }
        if !rows.is_sorted_by(|&a, &b| times_s[a] <= times_s[b]) {
            if rows.is_sorted_by(|&a, &b| times_s[a] >= times_s[b]) {
                rows.reverse();
            }
            drop_overlap(&times_s, &mut rows, notes)?;
            rows.sort_by(|&a, &b| times_s[a].total_cmp(&times_s[b]));
            notes.push("Some timestamps run backward; samples are put in time order.".to_owned());
        }
        Ok(Self { times_s: rows.iter().map(|&row| times_s[row]).collect(), rows: Some(rows) })
    }

    /// Of samples with the same stamp keeps the first, unless the other fills a place beside it.
    pub(super) fn drop_repeats(&mut self, half_step_s: f64, notes: &mut Vec<String>) {
        let times_s = &self.times_s[..];
        if passes::count_pairs(times_s, |time_s, next_s| time_s == next_s) == 0 {
            return;
        }
        let is_surplus = |index: usize| {
            let skips = |from: usize| {
                times_s.get(from + 1).is_some_and(|to_s| {
                    (3.0..5.0).contains(&((to_s - times_s[from]) / half_step_s))
                })
            };
            index > 0
                && times_s[index] == times_s[index - 1]
                && !(skips(index) || skips(index.saturating_sub(2)))
        };
        let surplus = (0..times_s.len()).filter(|&index| is_surplus(index)).count();
        if surplus == 0 {
            return;
        }
        notes.push(format!("{surplus} samples repeat a timestamp and are left out."));
        let row = |index: usize| self.rows.as_ref().map_or(index, |rows| rows[index]);
        let kept = (0..times_s.len()).filter(|&index| !is_surplus(index));
        let (times_s, rows) = kept.map(|index| (times_s[index], row(index))).unzip();
        *self = Self { times_s: Cow::Owned(times_s), rows: Some(rows) };
    }
}

/// Drops late samples unless they fill a hole. Many of them mean that the clock began again, and
/// sorting would then weave two stretches of signal into one.
fn drop_overlap(
    times_s: &[f64],
    rows: &mut Vec<usize>,
    notes: &mut Vec<String>,
) -> Result<(), Error> {
    let times: Vec<f64> = rows.iter().map(|&row| times_s[row]).collect();
    let tick_s = super::pace::tick(&times);
    let mut advancing: Vec<f64> = Vec::new();
    let mut first_overlap = None;
    rows.retain(|&row| {
        let time_s = times_s[row];
        let latest_s = advancing.last().copied().unwrap_or(time_s);
        if time_s >= latest_s {
            advancing.push(time_s);
        }
        if latest_s - time_s <= SHUFFLE_S {
            return true;
        }
        let after = advancing.partition_point(|&other_s| other_s <= time_s);
        let fills_hole = after > 0
            && time_s > advancing[after - 1]
            && advancing[after] - advancing[after - 1] > 1.5 * tick_s;
        if !fills_hole {
            first_overlap.get_or_insert((row + 1, latest_s - time_s));
        }
        fills_hole
    });

    let Some((sample, back_s)) = first_overlap else { return Ok(()) };
    let dropped = times.len() - rows.len();
    if dropped as f64 * tick_s > OVERLAP_S || dropped > 2.max(times.len() / 10) {
        return Err(Error::ambiguous(format!(
            "time runs back by {back_s:.1} s at sample {sample}; if the file holds several \
             recordings, split it; if the clocks changed, give --timezone"
        )));
    }
    notes.push(format!(
        "Time runs back by {back_s:.1} s at sample {sample}; {dropped} samples that overlap \
         earlier ones are left out."
    ));
    Ok(())
}
