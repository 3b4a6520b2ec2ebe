//! The pieces that fill a [`crate::Page`].

use frisson_table::{Table, Values};
use maud::{Markup, html};

use crate::{Figure, text};

/// A row of large figures, each a label and a value.
pub fn headline(figures: &[(&str, String)]) -> Markup {
    html! { dl.headline { @for (label, value) in figures { div { dt { (label) } dd { (value) } } } } }
}

/// Something that a reader must not miss.
pub fn notice(message: &str) -> Markup {
    html! { p.notice role="note" { (prose(message)) } }
}

/// A [`notice`] for each message.
pub fn notices(messages: &[String]) -> Markup {
    html! { @for message in messages { (notice(message)) } }
}

/// Sentences as a list; nothing when there are none.
pub fn list(items: &[String]) -> Markup {
    html! { @if !items.is_empty() { ul { @for item in items { li { (prose(item)) } } } } }
}

/// A message, with what it has between backticks set as code.
pub fn prose(message: &str) -> Markup {
    let is_paired = message.matches('`').count().is_multiple_of(2);
    html! { @if is_paired {
        @for (index, part) in message.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    } @else { (message) } }
}

/// Running text; nothing when there is none.
pub fn paragraph(text: &str) -> Markup {
    html! { @if !text.is_empty() { p { (text) } } }
}

/// Content that is folded away until asked for.
pub fn folded(summary: &str, content: Markup) -> Markup {
    html! { details { summary { (summary) } (content) } }
}

/// A figure over its caption.
pub fn figure(figure: &Figure, caption: &str) -> Markup {
    html! { figure { (figure) figcaption { (caption) } } }
}

/// Figures side by side, where there is room.
pub fn side_by_side(figures: impl IntoIterator<Item = Markup>) -> Markup {
    html! { .figures { @for figure in figures { (figure) } } }
}

/// A whole table, with each column's description as its header's tooltip.
pub fn table(table: &Table) -> Markup {
    let numeric = |values: &Values| !matches!(values, Values::Text(_));
    html! {
        .scroll tabindex="0" { table {
            thead { tr { @for column in table.columns() {
                th.number[numeric(&column.values)] title=(column.description) { (column.name) }
            } } }
            tbody { @for row in 0..table.rows() { tr { @for column in table.columns() {
                td.number[numeric(&column.values)] { (cell(&column.values, row)) }
            } } } }
        } }
    }
}

/// Held-out predictions by true class and then by call, with the negative class first.
pub fn confusion(classes: [&str; 2], counts: [[usize; 2]; 2]) -> Markup {
    let truth = Table::new("confusion", "A class").text(
        "Truth",
        "The true class",
        classes.map(String::from),
    );
    table(&classes.iter().enumerate().fold(truth, |table, (call, class)| {
        table.count(format!("Called {class}"), "By the model", counts.map(|row| row[call]))
    }))
}

pub(crate) fn cell(values: &Values, row: usize) -> String {
    match values {
        Values::Number(cells) => text::number(cells[row]),
        Values::Integer(cells) => cells[row].map_or(text::MISSING.into(), |cell| cell.to_string()),
        Values::Text(cells) => cells[row].to_string(),
    }
}
