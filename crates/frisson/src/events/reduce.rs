//! From one recording to its epochs.

use std::collections::BTreeSet;

use frisson_eda::artifacts::{Model, Truth};
use frisson_events::{Marker, Session, Settings};
use frisson_formats::{Source, events::EventRow};
use frisson_signal::Recording;

use super::{Events, align, channels};
use crate::{Error, artifacts::Labels, scores::PARTICIPANT};

/// What is kept of one recording.
pub(super) struct Reduced {
    pub session: Session,
    /// What its events have in the column of the classes.
    pub event_labels: BTreeSet<String>,
    pub notes: Vec<String>,
}

pub(super) struct Reducer<'a> {
    pub settings: &'a Settings,
    pub events: Events<'a>,
    pub table: Option<&'a [EventRow]>,
    pub detector: &'a Model,
    pub labels: &'a Labels,
}

impl Reducer<'_> {
    pub(super) fn reduce(&self, source: &Source, recording: &Recording) -> Result<Reduced, Error> {
        let within = |cause| Error::Trials { path: source.path.clone(), cause };
        let (rows, alignment) = align::events(source, recording, self.table)?;
        let first = rows.first().ok_or_else(|| within(self.no_events()))?;
        let participant = source.column(PARTICIPANT).or(first.column(PARTICIPANT));
        let (name, participant) = (&source.name, participant.unwrap_or(&source.name));
        let markers: Vec<Marker> = rows.iter().map(|row| marker(row, source)).collect();
        let label = |it: &Marker| Some(it.cell(self.settings.answer_column()).ok()??.to_owned());
        let event_labels = markers.iter().filter_map(label).collect();

        let labels = self.labels.votes(name, recording.duration_s())?.settle(Truth::Majority);
        let mut session =
            self.session(name, participant, markers).map_err(within)?.with_labels(labels);
        let mut notes = Vec::from_iter(recording.notes.iter().cloned().chain(alignment));
        if session.is_empty() {
            notes.push("none of its events is of the classes.".into());
        } else {
            for input in channels::chosen(source, recording, &self.settings.channels)? {
                session.cut(recording, input, self.settings, self.detector).map_err(within)?;
            }
        }
        let notes = notes.iter().map(|note| format!("{name}: {note}")).collect();
        Ok(Reduced { session, event_labels, notes })
    }

    fn session(
        &self,
        name: &str,
        participant: &str,
        mut markers: Vec<Marker>,
    ) -> Result<Session, frisson_events::Error> {
        let Events::Labelled(wanted) = self.events else {
            return Session::classed(name, participant, markers, self.settings);
        };
        markers.retain(|marker| wanted.is_empty() || marker.is_one_of(wanted));
        Ok(Session::whole(name, participant, markers, self.settings))
    }

    fn no_events(&self) -> frisson_events::Error {
        let why = match self.table {
            Some(_) => {
                "no row of --events is for this recording; check the table's `recording` or \
                        `participant` column"
            }
            None => "it has no markers and no events table; give one with --events",
        };
        frisson_events::Error::Unsuited(why.into())
    }
}

fn marker(row: &EventRow, source: &Source) -> Marker {
    let duration = ("duration".to_owned(), row.event.duration_s.to_string());
    // A cell left empty in the events table does not hide the manifest's.
    let own =
        row.columns.iter().filter(|(name, cell)| !cell.is_empty() || source.column(name).is_none());
    let columns = [&duration].into_iter().chain(own).chain(&source.columns);
    Marker::new(row.event.onset_s, &row.event.label, columns.cloned())
}
