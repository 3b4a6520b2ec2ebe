//! Where a table of signals has its header, and what each column holds.

use frisson_signal::{ChannelKind, Rate, Unit};

use super::{
    header,
    moment::Moment,
    number::{self, Notation, is_missing},
    row::Row,
    time_column::{self, Scale},
};
use crate::{
    Error, ReadOptions,
    names::{self, Words},
};

/// Names that say nothing of what a column measures.
const UNNAMED: &[&str] = &["", "column", "value", "values", "signal", "data", "v", "y"];
/// Names of numbers that only place a row.
const POSITIONS: &[&str] =
    &["date", "index", "row", "sample", "samples", "samplenumber", "unnamed0"];

/// A column's name, and its unit where the header has a place for it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Heading {
    pub(crate) name: String,
    pub(crate) unit: String,
}

impl Heading {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), unit: String::new() }
    }

    /// The names in a row, without the mark that makes a comment of it.
    pub(crate) fn all(row: &Row) -> Vec<Self> {
        let names = row.cells().take(row.width()).map(|name| name.trim_start_matches(['#', ' ']));
        names.map(Self::new).collect()
    }
}

/// What a column's first cells look like.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Empty,
    Text,
    /// Digits that are no number or time that can be read.
    Unreadable,
    Numbers,
    /// Numbers that never fall, and are not merely 0, 1, 2 and so on.
    Rising,
    /// Clock times, as text.
    Moments,
    /// Seconds since 1970 began in UTC.
    UnixSeconds,
    /// Seconds since 1970 began on a wall clock.
    WallSeconds,
}

impl Content {
    pub(super) fn of(rows: &[Row], column: usize) -> Self {
        let cells = rows.iter().filter(|row| !row.is_aside()).map(|row| row.cell(column));
        let cells: Vec<&str> = cells.filter(|cell| !is_missing(cell)).collect();
        let numbers: Vec<f64> =
            cells.iter().filter_map(|cell| Notation::Both.parse(cell).ok()).collect();
        if cells.is_empty() {
            Self::Empty
        } else if 2 * numbers.len() >= cells.len() {
            let counts = numbers
                .windows(2)
                .all(|pair| [0.0, 1.0].contains(&(pair[1] - pair[0])) && pair[0].abs() < 1e8);
            if numbers.is_sorted() && !counts { Self::Rising } else { Self::Numbers }
        } else if 2 * cells.iter().filter(|cell| is_value(cell)).count() >= cells.len() {
            Self::Moments
        } else if 2 * cells.iter().filter(|cell| cell.contains(char::is_numeric)).count()
            > cells.len()
        {
            Self::Unreadable
        } else {
            Self::Text
        }
    }
}

pub(super) fn is_value(cell: &str) -> bool {
    number::is_number(cell) || cell.contains([':', '_']) && Moment::is_one(cell)
}

/// What is made of a column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Channel(ChannelKind),
    /// Each new value in it starts an event.
    Marker,
    /// Like a marker, but a value lasts through empty cells until the next.
    State,
    Ignored,
}

#[derive(Debug, Clone)]
pub(crate) struct Column {
    pub(crate) name: String,
    pub(crate) unit: Unit,
    pub(crate) content: Content,
    pub(crate) role: Role,
}

/// The columns of a table of signals. A device's reader adjusts it to what the device's format says.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub(crate) columns: Vec<Column>,
    /// The last line above the data.
    pub(crate) header_line: usize,
    /// The column that times the rows.
    pub(crate) time: Option<(usize, Scale)>,
    /// The rate that the file states.
    pub(crate) rate: Option<Rate>,
    /// Whether an empty cell means that the row belongs to another sensor, and is no gap.
    pub(crate) is_interleaved: bool,
}

impl Layout {
    /// Works the layout out from a table's first rows.
    pub(crate) fn find(head: &[Row], options: &ReadOptions) -> Result<Self, Error> {
        let (headings, line) = header::find(head, options)?;
        let rate = header::rate_above(&head[..head.partition_point(|row| row.line <= line)]);
        Ok(Self { rate, ..Self::above(headings, head, line) })
    }

    /// The layout of the rows below a line, under given headings.
    pub(crate) fn above(headings: Vec<Heading>, head: &[Row], header_line: usize) -> Self {
        let data = &head[head.partition_point(|row| row.line <= header_line)..];
        let contents = (0..headings.len()).map(|column| Content::of(data, column));
        Self::of(headings.into_iter().zip(contents).collect(), header_line)
    }

    pub(super) fn of(headings: Vec<(Heading, Content)>, header_line: usize) -> Self {
        let time = time_column::find_column(&headings);
        let mut columns: Vec<Column> = headings
            .iter()
            .zip(1..)
            .map(|((heading, content), number)| Column::new(heading, *content, number))
            .collect();
        if let Some((index, _)) = time {
            columns[index].role = Role::Ignored;
        }
        let mut layout = Self { columns, header_line, time, rate: None, is_interleaved: false };
        if let Some(only) = layout.only_channel() {
            let key = names::key(names::split_unit(&only.name).0);
            if UNNAMED.contains(&key.trim_end_matches(|c: char| c.is_ascii_digit())) {
                only.role = Role::Channel(ChannelKind::Eda);
            }
        }
        layout
    }

    /// The table's one channel, if it has no other and nothing says what this one measures.
    pub(crate) fn only_channel(&mut self) -> Option<&mut Column> {
        let mut channels =
            self.columns.iter_mut().filter(|column| matches!(column.role, Role::Channel(_)));
        let first =
            channels.next().filter(|column| column.role == Role::Channel(ChannelKind::Other));
        first.filter(|_| channels.next().is_none())
    }

    /// Whether a column is skin conductance, by its own name or by the user's word.
    pub(crate) fn has_eda(&self, options: &ReadOptions) -> bool {
        let is_eda = |column: &Column| {
            column.role == Role::Channel(ChannelKind::Eda) || options.names(&column.name)
        };
        self.columns.iter().any(is_eda)
    }
}

impl Column {
    fn new(heading: &Heading, content: Content, number: usize) -> Self {
        let (kind, unit) = names::identify(&heading.name, &heading.unit);
        let is_numeric = matches!(content, Content::Numbers | Content::Rising);
        let role = if is_marker(&heading.name) {
            Role::Marker
        } else if POSITIONS.contains(&&*names::key(&heading.name))
            || time_column::is_time(&heading.name)
        {
            Role::Ignored
        } else if is_numeric
            || kind == ChannelKind::Eda && unit != Unit::Unknown
            || kind != ChannelKind::Other && matches!(content, Content::Empty | Content::Unreadable)
        {
            Role::Channel(kind)
        } else {
            Role::Ignored
        };
        let name =
            if heading.name.is_empty() { format!("column {number}") } else { heading.name.clone() };
        Self { name, unit, content, role }
    }
}

fn is_marker(name: &str) -> bool {
    let words = Words::of(name);
    words.any_of(&[
        "event",
        "events",
        "marker",
        "markers",
        "trigger",
        "triggers",
        "tag",
        "tags",
        "annotation",
    ]) && !words.any_of(&["source", "time", "type", "description"])
}
