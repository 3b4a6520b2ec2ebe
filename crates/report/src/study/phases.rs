//! Level and response rate by participant and phase.

use std::collections::BTreeMap;

use frisson_signal::stats::{self, Mean};
use maud::{Markup, html};

use super::{Figures, PhaseRow, StudyPage, grouped};
use crate::{Axis, Figure, blocks};

/// More phases than this are taken for bins of time, and drawn as curves.
const MOST_NAMED_PHASES: usize = 12;
/// More bins than this are averaged with their neighbours.
const MOST_COLUMNS: usize = 250;
/// Up to this many participants each get a colour and a name.
const MOST_NAMED_PARTICIPANTS: usize = 6;

type Measure = fn(&PhaseRow) -> Option<f64>;

/// The phases, several to a column when they are too many to draw.
struct Columns<'a> {
    names: Vec<&'a str>,
    phases_each: usize,
    rows: Vec<Vec<&'a PhaseRow>>,
}

pub fn section(study: &StudyPage, figures: &mut Figures) -> Markup {
    let columns = Columns::of(&study.phases);
    let measures: [(_, _, _, Measure); 2] = [
        ("level-by-phase.svg", "Tonic level", "µS", |row| row.level_us),
        ("rate-by-phase.svg", "Response rate", "Responses a measured minute", |row| {
            row.responses_per_min
        }),
    ];
    let shown = measures.into_iter().filter_map(|(file, title, unit, measure)| {
        let (figure, caption) = columns.figure(study.figure_title(title), unit, measure)?;
        Some(figures.show(file, figure, &caption))
    });
    match shown.collect::<Vec<_>>() {
        shown if shown.is_empty() || columns.is_dense() || columns.names.len() == 1 => {
            html! { @for figure in shown { (figure) } }
        }
        shown => blocks::side_by_side(shown),
    }
}

impl<'a> Columns<'a> {
    fn of(rows: &'a [PhaseRow]) -> Self {
        let phases = grouped(rows, |row| &row.phase);
        let phases_each = phases.len().div_ceil(MOST_COLUMNS).max(1);
        let columns = || phases.chunks(phases_each);
        Self {
            names: columns().map(|column| column[0].0).collect(),
            phases_each,
            rows: columns()
                .map(|column| column.iter().flat_map(|phase| phase.1.clone()).collect())
                .collect(),
        }
    }

    fn is_dense(&self) -> bool {
        self.names.len() > MOST_NAMED_PHASES
    }

    /// Each participant's mean in each column, or NaN; those with no value at all are left out.
    fn values(&self, measure: Measure) -> BTreeMap<&'a str, Vec<f64>> {
        let mut means: BTreeMap<&str, Vec<Mean>> = BTreeMap::new();
        for (column, rows) in self.rows.iter().enumerate() {
            for row in rows.iter().filter(|row| measure(row).is_some()) {
                let empty = || vec![Mean::default(); self.rows.len()];
                means.entry(&row.participant).or_insert_with(empty)[column].extend(measure(row));
            }
        }
        let values =
            |means: Vec<Mean>| means.iter().map(|m| m.value().unwrap_or(f64::NAN)).collect();
        means.into_iter().map(|(participant, means)| (participant, values(means))).collect()
    }

    /// The figure and its caption, if anyone has a value.
    fn figure(&self, title: String, unit: &str, measure: Measure) -> Option<(Figure, String)> {
        let values = self.values(measure);
        let y = Axis::spanning(unit, 0.0..=0.0);
        match self.names[..] {
            _ if values.is_empty() => None,
            [phase] => {
                let figure = Figure::new(title, Axis::categories("", values.keys()), y).wide();
                let bars = figure.bars(phase, values.values().map(|own| own[0]));
                Some((bars, format!("A bar for each participant, in the only phase, “{phase}”.")))
            }
            _ => {
                Some(self.lines(Figure::new(title, Axis::categories("", &self.names), y), &values))
            }
        }
    }

    fn lines(&self, mut figure: Figure, values: &BTreeMap<&str, Vec<f64>>) -> (Figure, String) {
        let named = values.len() <= MOST_NAMED_PARTICIPANTS;
        for (rank, (participant, values)) in values.iter().enumerate() {
            // Spreads participants a little sideways, so that equal values stay apart.
            let shift = if named { 0.0 } else { 0.2 * ((rank as f64 * 0.618).fract() - 0.5) };
            figure = self.trace(figure, if named { participant } else { "" }, values, shift);
        }
        let mut caption = "Each line, or dot, is a participant.".to_owned();
        if !named {
            let quantile = |column: usize, share| {
                stats::quantile(values.values().map(|own| own[column]), share).unwrap_or(f64::NAN)
            };
            let columns = || 0..self.names.len();
            let medians: Vec<f64> = columns().map(|column| quantile(column, 0.5)).collect();
            figure = self.trace(figure, "Median", &medians, 0.0);
            caption = "Each participant in grey; the median in blue".into();
            if !self.is_dense() {
                let quartiles =
                    columns().map(|at| (at as f64, quantile(at, 0.25), quantile(at, 0.75)));
                figure = figure.intervals("Median", quartiles);
                caption += ", with the quartiles";
            }
            caption += ".";
        }
        if self.phases_each > 1 {
            caption += &format!(" A point is the mean of {} neighbouring bins.", self.phases_each);
        }
        (if self.is_dense() { figure.wide() } else { figure }, caption)
    }

    /// A line, with dots at every phase or, among many bins, only where no line reaches.
    fn trace(&self, figure: Figure, name: &str, values: &[f64], shift: f64) -> Figure {
        let point = |at: usize| (at as f64 + shift, values[at]);
        let missing = |at: usize| values.get(at).is_none_or(|value| value.is_nan());
        let dotted =
            |&at: &usize| !self.is_dense() || (missing(at.wrapping_sub(1)) && missing(at + 1));
        let columns = 0..values.len();
        figure
            .line(name, columns.clone().map(point))
            .points(name, columns.filter(dotted).map(point))
    }
}
