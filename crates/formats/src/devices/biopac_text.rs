//! AcqKnowledge's text export: the sampling interval, a name and a unit for each channel, and a
//! table whose columns are called CH1, CH2 and so on.

use std::path::Path;

use frisson_signal::{Rate, Recording};

use crate::{
    Error, ReadOptions,
    format::{Format, Probe},
    table::{
        Table,
        layout::{Heading, Layout, Role},
        moment::Moment,
        row::Row,
        signals,
        time_column::seconds_in,
    },
    text,
};

pub(super) struct BiopacText;

impl Format for BiopacText {
    fn name(&self) -> &'static str {
        "biopac-text"
    }

    fn recognises(&self, probe: &Probe) -> bool {
        text::lines(probe.text()).take(6).any(|line| rate(line).is_some())
            && probe.text().contains(" channel")
    }

    fn read(&self, path: &Path, options: &ReadOptions) -> Result<Recording, Error> {
        let table = Table::of_signals(path, options)?;
        let head = table.head();
        let missing = |part: &str| Error::damaged(format!("its header lacks {part}"));
        let (count, count_line) = head
            .iter()
            .find_map(|row| {
                Some((row.cell(0).split_once(" channel")?.0.parse::<usize>().ok()?, row.line))
            })
            .ok_or_else(|| missing("the number of channels"))?;
        let is_number =
            |cell: &str| cell.strip_prefix("CH").is_some_and(|rest| rest.parse::<u32>().is_ok());
        let at = head
            .iter()
            .position(|row| {
                row.width() >= count
                    && row.line > count_line + 2 * count
                    && row.cells().any(is_number)
            })
            .ok_or_else(|| missing("the line of channel numbers"))?;

        // A line is looked up by number because a unit's may be empty, and a name may hold commas.
        let line = |number: usize| {
            let row = head.iter().find(|row| row.line == number);
            row.map(|row| row.cells().take(row.width()).collect::<Vec<_>>().join(", "))
                .unwrap_or_default()
        };
        let time_columns = head[at].width() - count;
        let channels = (1..=count).map(|channel| Heading {
            name: line(count_line + 2 * channel - 1),
            unit: line(count_line + 2 * channel),
        });
        let headings = vec![Heading::default(); time_columns].into_iter().chain(channels).collect();
        let counts = head.get(at + 1).filter(|row| sample_counts(row, time_columns).is_some());
        if counts
            .and_then(|row| sample_counts(row, time_columns))
            .is_some_and(|counts| counts.iter().any(|count| *count != counts[0]))
        {
            return Err(Error::ambiguous(
                "has channels of different lengths, and does not give each one's rate; give the .acq file instead",
            ));
        }

        let mut layout = Layout::above(headings, head, counts.unwrap_or(&head[at]).line);
        layout.columns[..time_columns].iter_mut().for_each(|column| column.role = Role::Ignored);
        // The time column is rounded too coarsely to give the rate.
        (layout.time, layout.rate) = (None, head.iter().find_map(|row| rate(&line(row.line))));
        let recorded = head.iter().find_map(|row| row.cell(0).strip_prefix("Recording on:"));
        let start =
            recorded.and_then(|text| Moment::parse_dated(text.trim(), options.date_order).ok());
        Ok(Recording { start, ..signals::read(table, &layout, options)? })
    }
}

/// Reads `0.5 msec/sample`.
fn rate(line: &str) -> Option<Rate> {
    let (interval, unit) =
        line.trim_start_matches('"').split_once("/sample")?.0.rsplit_once(' ')?;
    let interval: f64 = interval.replace(", ", ".").replace(',', ".").parse().ok()?;
    Rate::new(1.0 / seconds_in(unit)? / interval).ok()
}

/// Reads the row that gives each channel's length, as `1000` or `1000 samples`.
fn sample_counts(row: &Row, time_columns: usize) -> Option<Vec<usize>> {
    let cells = row.cells().take(row.width()).skip(time_columns);
    let counts: Option<Vec<usize>> =
        cells.map(|cell| cell.trim_end_matches(" samples").parse().ok()).collect();
    counts.filter(|_| time_columns == 0 || row.cell(0).is_empty())
}
