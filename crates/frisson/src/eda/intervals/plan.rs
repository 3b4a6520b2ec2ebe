//! From what the user asked for to the rows of the study's tables.

use std::collections::{HashMap, HashSet};

use frisson_formats::Source;

use super::{
    Row, Scheme, participant, planner,
    timeline::{Span, Timeline},
};
use crate::eda::{Outline, columns};

/// Every row of a study, and what could not be placed.
#[derive(Debug, Default)]
pub struct Plan {
    /// The intervals asked for, or each timeline whole if none were.
    pub rows: Vec<Row>,
    /// Each timeline whole.
    pub wholes: Vec<Row>,
    /// Each timeline by local day, with the date as its phase.
    pub days: Vec<Row>,
    /// Why a row is missing, a sentence each.
    pub problems: Vec<String>,
    /// Rows that were placed with a caveat.
    pub notes: Vec<String>,
}

impl Plan {
    /// Places a scheme's intervals on the recordings that were analysed, given by their positions.
    pub fn new(scheme: &Scheme, sources: &[Source], outlines: &[(usize, &Outline)]) -> Self {
        let mut positions = HashMap::new();
        let mut people: Vec<Vec<(usize, &Outline)>> = Vec::new();
        for &(index, outline) in outlines {
            let position = *positions.entry(participant(&sources[index])).or_insert(people.len());
            people.resize_with(people.len().max(position + 1), Vec::new);
            people[position].push((index, outline));
        }
        let people: Vec<Vec<Timeline>> = people.into_iter().map(Timeline::join).collect();
        let mut plan = planner::place(scheme, sources, &people);
        if scheme.is_empty() {
            plan.rows = plan.wholes.clone();
        }
        let seconded = plan.rows.iter().filter(|row| row.is_from_main_device() != Some(true));
        for person in columns::distinct(seconded.map(|row| row.participant.as_str())) {
            plan.notes.push(format!(
                "Some time of {person} comes from a second device, whose level may differ; \
                 changes from baseline are not taken across devices."
            ));
        }
        let mut seen = HashSet::new();
        plan.problems.retain(|problem| seen.insert(problem.clone()));
        plan
    }

    /// The spans that the rows need of each recording, by its position.
    pub fn spans(&self) -> HashMap<usize, Vec<Span>> {
        let mut spans: HashMap<usize, Vec<Span>> = HashMap::new();
        for piece in self.rows.iter().chain(&self.wholes).flat_map(|row| &row.pieces) {
            spans.entry(piece.index).or_default().push(piece.span_s.clone());
        }
        spans
    }
}
