//! Event tables, in the style of BIDS.

use std::path::{Path, PathBuf};

use frisson_signal::{Event, Recording};

use crate::{
    Error, ReadOptions, Sheet, Source,
    devices::bids,
    headings::{ONSET, PARTICIPANT, TRIAL_TYPE},
    paths::normal_name,
    source::cell_named,
};

const DURATION: &[&str] = &["duration", "duration_s"];

/// An event, with the rest of its row.
#[derive(Debug, Clone, PartialEq)]
pub struct EventRow {
    /// Its onset, duration and `trial_type`.
    pub event: Event,
    /// The row's other cells, by column; empty where there is no value.
    pub columns: Vec<(String, String)>,
    /// Its line in the file; `None` for a recording's own marker.
    pub line: Option<usize>,
}

impl EventRow {
    /// The cell in a column, unless that is empty.
    pub fn column(&self, name: &str) -> Option<&str> {
        cell_named(&self.columns, name)
    }

    /// Whether it is an event of a recording: each of its `recording` and `participant` cells is
    /// that recording's, or is empty.
    pub fn belongs_to(&self, source: &Source) -> bool {
        self.column("recording").is_none_or(|name| normal_name(name) == source.name)
            && self.column("participant").is_none_or(|name| match source.column("participant") {
                Some(own) => own.eq_ignore_ascii_case(name),
                None => self.column("recording").is_some(),
            })
    }
}

/// Reads a table of `onset,duration,trial_type` and any other columns, in order of onset.
pub fn read_events(path: &Path, options: &ReadOptions) -> Result<Vec<EventRow>, Error> {
    let sheet = Sheet::read(path, &[ONSET, DURATION, TRIAL_TYPE].concat(), options)?;
    let [onset, duration, label, participant, recording] =
        [ONSET, DURATION, TRIAL_TYPE, PARTICIPANT, &["recording"]]
            .map(|names| sheet.any_column(names));
    let onset = onset.map_or_else(|| sheet.require(ONSET[0]), Ok)?;
    [label, recording].into_iter().flatten().try_for_each(|names| sheet.check_spellings(names))?;
    let others: Vec<(&str, Vec<String>)> = (sheet.columns())
        .filter(|(column, _)| ![Some(onset), duration, label].contains(&Some(*column)))
        .map(|(column, name)| {
            let name = if Some(column) == participant { PARTICIPANT[0] } else { name };
            (name, sheet.plain_cells(column))
        })
        .collect();

    let mut events = Vec::with_capacity(sheet.rows().len());
    for (index, row) in sheet.rows().enumerate() {
        let duration_s =
            duration.map(|column| row.number(column)).transpose()?.flatten().unwrap_or(0.0);
        if duration_s < 0.0 {
            return Err(row.error(format!("a duration cannot be {duration_s} s; correct it")));
        }
        let cell = |(name, cells): &(&str, Vec<String>)| ((*name).to_owned(), cells[index].clone());
        events.push(EventRow {
            event: Event {
                onset_s: row.required_number(onset)?,
                duration_s,
                label: label.and_then(|label| row.text(label)).unwrap_or_default().to_owned(),
            },
            columns: others.iter().map(cell).collect(),
            line: Some(row.line()),
        });
    }
    events.sort_by(|a, b| a.event.onset_s.total_cmp(&b.event.onset_s));
    Ok(events)
}

impl Source {
    /// The table of its own events: that in its manifest's `events` column, or its BIDS
    /// `_events.tsv`.
    pub fn events_file(&self) -> Option<PathBuf> {
        self.column("events").map(PathBuf::from).or_else(|| bids::events_file(&self.path))
    }

    /// Its events, on the recording's timeline: its rows of a table for the whole study if there is
    /// one, or else its [own table](Self::events_file), or else the recording's markers.
    pub fn events(
        &self,
        recording: &Recording,
        study: Option<&[EventRow]>,
    ) -> Result<Vec<EventRow>, Error> {
        let mut events = match (study, self.events_file()) {
            (Some(study), _) => study.iter().filter(|row| row.belongs_to(self)).cloned().collect(),
            (None, Some(file)) => read_events(&file, &self.options)?,
            (None, None) => {
                let bare = |event: &Event| EventRow {
                    event: event.clone(),
                    columns: Vec::new(),
                    line: None,
                };
                return Ok(recording.events.iter().map(bare).collect());
            }
        };
        if study.is_none() && self.column("events").is_some() {
            // Several rows of a manifest may name the same table.
            events.retain(|row| row.column("recording").is_none() || row.belongs_to(self));
        }
        let start_s = bids::start_s(&self.path, recording)?;
        events.iter_mut().for_each(|row| row.event.onset_s -= start_s);
        Ok(events)
    }
}
