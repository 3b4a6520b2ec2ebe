//! Usable hours by participant and day.

use frisson_eda::state::State;
use maud::{Markup, html};

use super::{DayRow, Figures, StudyPage, grouped};
use crate::{
    blocks,
    figure::svg::{self, CHARACTER_WIDTH, rounded},
    text,
};

const ROW: f64 = 22.0;
const TOP: f64 = 50.0;
const LONGEST_NAME: usize = 40;
const TOTAL_WIDTH: f64 = 96.0;
const GUTTER: f64 = 3.0;

pub fn section(study: &StudyPage, figures: &mut Figures) -> Markup {
    let caption = "A bar for each day, in order, as long as the time recorded; its blue part and its \
                   label are the usable time.";
    html! { @if !study.days.is_empty() {
        (figures.show("usable-hours.svg", drawing(study), caption))
        (blocks::folded("As a table", table(&study.days)))
    } }
}

fn usable_hours(day: &DayRow) -> f64 {
    day.seconds.measured() / 3600.0
}

fn recorded_s(day: &DayRow) -> f64 {
    day.seconds.total() - day.seconds[State::Gap]
}

fn day_name(day: &DayRow) -> &str {
    if day.day.is_empty() { "undated" } else { &day.day }
}

/// A row for each participant, with a column for their first day, their second, and so on.
fn drawing(study: &StudyPage) -> Markup {
    let participants = grouped(&study.days, |day| &day.participant);
    let names = participants.iter().map(|(name, _)| text::shortened(name, LONGEST_NAME));
    let longest = names.clone().map(|name| name.chars().count()).max().unwrap_or(0);
    let left = 14.0 + CHARACTER_WIDTH * longest as f64;
    let columns = participants.iter().map(|(_, days)| days.len()).max().unwrap_or(1);
    let column = (svg::PAGE_WIDTH - left - TOTAL_WIDTH) / columns as f64;
    let longest_s = study.days.iter().map(recorded_s).fold(1.0, f64::max);
    let per_second = (column - GUTTER.min(column / 4.0)) / longest_s;
    let x = |index: usize| rounded(left + index as f64 * column);
    let content = html! {
        @for index in (0..columns).step_by((56.0 / column).ceil() as usize) {
            text x=(x(index)) y=(TOP - 9.0) { "Day " (index + 1) }
        }
        text x=(svg::PAGE_WIDTH) y=(TOP - 9.0) text-anchor="end" { "Total" }
        @for (row, (name, (_, days))) in names.zip(&participants).enumerate() {
            g transform={ "translate(0 " (TOP + ROW * row as f64) ")" } {
                text y="13" { (name) }
                @for (index, day) in days.iter().enumerate() { (bar(day, x(index), per_second)) }
                text x=(svg::PAGE_WIDTH) y="13" text-anchor="end" {
                    (text::duration(days.iter().map(|day| day.seconds.measured()).sum()))
                }
            }
        }
    };
    let size = (svg::PAGE_WIDTH, TOP + ROW * participants.len() as f64);
    svg::drawing(&study.figure_title("Usable hours by participant and day"), size, content)
}

fn bar(day: &DayRow, x: f64, per_second: f64) -> Markup {
    let (usable_s, recorded_s) = (day.seconds.measured(), recorded_s(day));
    let label = if usable_s < 3600.0 {
        text::duration(usable_s)
    } else {
        format!("{:.1} h", usable_hours(day))
    };
    let width = |seconds: f64| rounded(seconds * per_second);
    html! { g {
        title {
            (text::shortened(day_name(day), LONGEST_NAME)) ": "
            (text::duration(usable_s)) " usable of " (text::duration(recorded_s))
        }
        rect.track x=(x) width=(width(recorded_s)) height="18" fill="#e4e3df" {}
        rect x=(x) width=(width(usable_s)) height="18" fill="#5aa6d6" {}
        @if width(usable_s) >= 4.0 + CHARACTER_WIDTH * label.len() as f64 {
            text x=(x + 4.0) y="13" font-size="11" fill=(svg::INK) { (label) }
        }
    } }
}

fn table(days: &[DayRow]) -> Markup {
    html! { .scroll tabindex="0" { table {
        thead { tr { th { "Participant" } th { "Day" } th.number { "Usable hours" } th.number { "Recorded hours" } } }
        tbody { @for day in days { tr {
            td { (day.participant) }
            td { (day_name(day)) }
            td.number { (format!("{:.2}", usable_hours(day))) }
            td.number { (format!("{:.2}", recorded_s(day) / 3600.0)) }
        } } }
    } } }
}
