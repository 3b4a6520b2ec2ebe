//! The table of measures by participant and phase.

use std::collections::HashMap;

use frisson_eda::measures::Measures;
use frisson_formats::Source;
use frisson_signal::stats;
use frisson_table::Table;

use super::{IntervalOptions, Row};
use crate::eda::columns::{self, Detail, MEASURES};

/// Files that start further apart than this are of different visits.
const VISIT_S: f64 = 12.0 * 3600.0;

pub const PARTICIPANT: &str = "The manifest's `participant`, or else the recording's name";

/// A row with its measures.
#[derive(Debug, Clone)]
pub struct Measured {
    pub row: Row,
    pub measures: Measures,
    pub noisy_s: f64,
}

pub fn table(rows: &[Measured], sources: &[Source], options: &IntervalOptions) -> Table {
    let table = identify(Table::new("intervals", "A participant and phase"), rows, sources);
    let table =
        columns::measured_time(table, rows.iter().map(|measured| Some(measured.row.expected())));
    let measures: Vec<Measures> = rows.iter().map(|measured| measured.measures).collect();
    let table = columns::measures(table, &measures, Detail::Full);
    let table = columns::clock(table, rows.iter().map(|measured| measured.row.time.clone()));
    let drawn_on: Vec<_> = rows.iter().map(|measured| measured.row.sources(sources)).collect();
    columns::carried(with_derived(table, rows, options), sources, &drawn_on)
}

/// The columns that say which interval a row is.
pub fn identify(table: Table, rows: &[Measured], sources: &[Source]) -> Table {
    let rows = || rows.iter().map(|measured| &measured.row);
    let names =
        |row: &Row| columns::joined(row.sources(sources).iter().map(|source| &*source.name));
    let table = table
        .text("recording", "The recordings drawn on, joined by semicolons", rows().map(names))
        .text("participant", PARTICIPANT, rows().map(|row| row.participant.clone()))
        .text("phase", "The interval's name", rows().map(|row| row.phase.clone()));
    columns::spans(table, rows().map(|row| row.span_s.clone()))
}

/// Adds each measure's change from the baseline, and its transforms.
fn with_derived(mut table: Table, rows: &[Measured], options: &IntervalOptions) -> Table {
    let mut people: HashMap<&str, Vec<usize>> = HashMap::new();
    for (position, measured) in rows.iter().enumerate() {
        people.entry(&measured.row.participant).or_default().push(position);
    }
    let baselines = options.baseline.as_ref().map(|phase| baselines(rows, &people, phase));
    for measure in MEASURES.iter().filter(|measure| measure.scales) {
        let value =
            |position: &usize| (measure.value)(&rows[*position].measures).unwrap_or(f64::NAN);
        if let Some(baselines) = &baselines {
            let change = |(position, baseline): (usize, &Vec<usize>)| {
                Some(value(&position) - stats::mean(baseline.iter().map(value))?)
            };
            let description = "The measure less its value in the participant's baseline phase";
            let name = format!("{}_change", measure.name);
            table = table.number(name, description, baselines.iter().enumerate().map(change));
        }
        for transform in options.distinct_transforms() {
            let mut cells = vec![f64::NAN; rows.len()];
            for positions in people.values() {
                let rescaled = transform.apply(&Vec::from_iter(positions.iter().map(value)));
                positions.iter().zip(rescaled).for_each(|(position, cell)| cells[*position] = cell);
            }
            table = table.number(
                format!("{}_{transform}", measure.name),
                transform.description(),
                cells,
            );
        }
    }
    table
}

/// For each row, the positions of the rows that are its baseline.
///
/// That is the baseline in the same recording, or else the nearest of the same visit. It is never
/// one from another device.
fn baselines(
    rows: &[Measured],
    people: &HashMap<&str, Vec<usize>>,
    phase: &str,
) -> Vec<Vec<usize>> {
    let mut baselines = vec![Vec::new(); rows.len()];
    let recordings = |position: usize| rows[position].row.pieces.iter().map(|piece| piece.index);
    for positions in people.values() {
        let is_baseline = |position: &usize| rows[*position].row.phase.eq_ignore_ascii_case(phase);
        let own: Vec<usize> = positions.iter().copied().filter(is_baseline).collect();
        for &position in positions {
            let row = &rows[position].row;
            let device = row.is_from_main_device();
            let same_device = |other: &usize| {
                device.is_some() && rows[*other].row.is_from_main_device() == device
            };
            let alike: Vec<usize> = own.iter().copied().filter(same_device).collect();
            let shares_a_recording = |baseline: &usize| {
                recordings(*baseline).any(|theirs| recordings(position).any(|ours| ours == theirs))
            };
            let apart_s = |baseline: usize| match (&row.time, &rows[baseline].row.time) {
                (Some(ours), Some(theirs)) => ours.seconds_until(theirs).map(f64::abs),
                _ => (own.len() == 1).then_some(0.0),
            };
            let near = alike.iter().filter_map(|&baseline| Some((apart_s(baseline)?, baseline)));
            let nearest =
                near.filter(|(apart_s, _)| *apart_s < VISIT_S).min_by(|a, b| a.0.total_cmp(&b.0));
            let mut usable: Vec<usize> = alike.into_iter().filter(shares_a_recording).collect();
            if usable.is_empty() {
                usable.extend(nearest.map(|(_, baseline)| baseline));
            }
            baselines[position] = usable;
        }
    }
    baselines
}
