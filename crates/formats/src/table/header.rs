//! Finding the header of a table of signals, below any titles and above any units.

use frisson_signal::{ChannelKind, Rate, Unit};

use super::{
    layout::{Content, Heading, is_value},
    number::is_missing,
    row::Row,
    time_column,
};
use crate::{Error, ReadOptions, names};

/// The headings of a table, which are blank if it has none, and the last line above its data.
pub(super) fn find(head: &[Row], options: &ReadOptions) -> Result<(Vec<Heading>, usize), Error> {
    let body = Body::of(head).ok_or_else(|| {
        let is_binary = head.iter().flat_map(Row::cells).any(|cell| cell.contains(|c| c < '\x08'));
        Error::invalid(if is_binary {
            "is not text; export it again as CSV"
        } else {
            "has no rows of numbers; export the samples again, or if it lists recordings, call that column `recording`"
        })
    })?;
    let Some(at) = body.header(head, options) else {
        return Ok((vec![Heading::default(); body.width], head[body.first].line - 1));
    };
    let mut headings = Heading::all(&head[at]);
    // R's write.table gives the column of row names no heading.
    let is_numbered =
        head[at + 1..].iter().zip(1..=5).all(|(row, name)| row.cell(0).parse() == Ok(name));
    if headings.len() + 1 == body.width && is_numbered {
        headings.insert(0, Heading::default());
    }
    let subheadings = add_units(&mut headings, &head[at + 1..]);
    Ok((headings, head[at + subheadings].line))
}

/// What the rows of numbers look like.
struct Body {
    /// The first of them.
    first: usize,
    width: usize,
    /// The columns that hold numbers or times.
    valued: Vec<usize>,
}

impl Body {
    fn of(head: &[Row]) -> Option<Self> {
        let is_data = |row: &Row| !row.is_aside() && row.cells().any(is_value);
        // Titles may hold numbers too, so the later half sets the pattern.
        let data: Vec<usize> = (0..head.len()).filter(|&at| is_data(&head[at])).collect();
        let later = &head[*data.get(data.len() / 2)?..];
        let width = later.iter().filter(|row| !row.is_aside()).map(Row::width).max()?;
        let is_valued = |column: &usize| {
            matches!(
                Content::of(later, *column),
                Content::Numbers | Content::Rising | Content::Moments
            )
        };
        let valued: Vec<usize> = (0..width).filter(is_valued).collect();
        let fits = |row: &Row| {
            valued
                .iter()
                .map(|&column| row.cell(column))
                .all(|cell| is_value(cell) || is_missing(cell))
        };
        let first = data.into_iter().find(|&at| fits(&head[at]))?;
        (!valued.is_empty()).then_some(Self { first, width, valued })
    }

    /// The row of words that has the most familiar names, or else names the most columns.
    fn header(&self, head: &[Row], options: &ReadOptions) -> Option<usize> {
        // Lines such as `Participant,12` can pass for data, but start with a word.
        let numbers_begin =
            head[self.first..].iter().position(|row| is_value(row.cell(0))).unwrap_or(0);
        let scored =
            head[..self.first + numbers_begin].iter().enumerate().filter_map(|(at, row)| {
                let known = Heading::all(row)
                    .iter()
                    .filter(|heading| is_known(&heading.name, options))
                    .count();
                let is_name = |column: &&usize| {
                    !is_missing(row.cell(**column)) && !is_unit(row.cell(**column))
                };
                let named = self.valued.iter().filter(is_name).count();
                let spans_the_data =
                    !row.cells().any(is_value) && row.width() >= *self.valued.last()?;
                let is_credible =
                    known > 0 || at < self.first && named + 1 >= self.valued.len().max(2);
                (spans_the_data && is_credible).then_some((known, named, !row.is_aside(), at))
            });
        scored.max().map(|(.., at)| at)
    }
}

/// Takes units from the first or second row below the header, and gives the number of rows used.
/// A row between the two continues the names.
fn add_units(headings: &mut [Heading], below: &[Row]) -> usize {
    let words = below.iter().take(2).take_while(|row| !row.cells().any(is_value)).count();
    let has_units =
        |row: &Row| row.cells().any(is_unit) || row.cells().all(|cell| matches!(cell, "" | "-"));
    let Some(at) = below[..words].iter().rposition(has_units) else { return 0 };
    for (column, heading) in headings.iter_mut().enumerate() {
        below[..at]
            .iter()
            .for_each(|row| heading.name = format!("{} {}", heading.name, row.cell(column)));
        heading.unit = unbracketed(below[at].cell(column)).to_owned();
    }
    at + 1
}

fn is_known(name: &str, options: &ReadOptions) -> bool {
    let kind = names::kind_of(name, &Unit::Unknown);
    !is_unit(name)
        && (kind != ChannelKind::Other || time_column::is_time(name) || options.names(name))
}

fn is_unit(cell: &str) -> bool {
    names::familiar_unit(unbracketed(cell)).is_some() || time_column::seconds_in(cell).is_some()
}

fn unbracketed(cell: &str) -> &str {
    cell.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']'])).unwrap_or(cell)
}

/// The rate in a line such as `Sampling Rate: 8`, unless the line gives it in other than hertz.
pub(crate) fn rate_above(above: &[Row]) -> Option<Rate> {
    above.iter().find_map(|row| {
        let line = row.cells().collect::<Vec<_>>().join(" ");
        let (label, value) = line.split_at(line.find(|c: char| c.is_ascii_digit())?);
        let is_rate = matches!(
            names::key(label).trim_end_matches("hz"),
            "samplingrate" | "samplerate" | "samplingfrequency" | "fs"
        );
        let hz = value
            .to_lowercase()
            .trim()
            .trim_end_matches("hz")
            .trim()
            .replace(',', ".")
            .parse()
            .ok()?;
        Rate::new(hz).ok().filter(|_| is_rate)
    })
}
