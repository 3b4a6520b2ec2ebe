//! The report of a whole study.

mod days;
mod input;
mod phases;
mod recordings;

use std::collections::{HashMap, HashSet};

use frisson_eda::{measures::COMMON_THRESHOLDS_US, quality::Status, state::State};
pub use input::{DayRow, LeftOut, PhaseRow, RecordingRow, StudyPage};
use maud::{Markup, html};

use crate::{
    Axis, Figure, Page, Report, blocks,
    methods::{self, Facts},
    report::Figures,
    text,
};

const SIMULATED: &str = "These data are simulated. No person was recorded.";

/// The page of a study, and its figures.
pub fn study_page(study: &StudyPage) -> Report {
    let mut figures = Figures::default();
    let mut page = Page::new("Study", &study.title)
        .block(html! { @if study.simulated { (blocks::notice(SIMULATED)) } })
        .block(headline(study))
        .section("Recordings that could not be analysed", left_out(&study.failed))
        .section("Notes", blocks::list(&study.notes));
    if !study.recordings.is_empty() {
        page = page
            .section("Recordings, worst first", recordings::table(study))
            .section("Usable time", days::section(study, &mut figures))
            .section("Participants and phases", phases::section(study, &mut figures))
            .section("Responses", responses(study, &mut figures))
            .section("Methods", methods(study));
    }
    let html = page.section("Files that are not recordings", left_out(&study.skipped)).finish();
    figures.beside(html)
}

impl StudyPage {
    /// A figure can travel without its page, so its own title says when data are simulated.
    fn figure_title(&self, title: &str) -> String {
        format!("{title}{}", if self.simulated { " (simulated)" } else { "" })
    }

    fn participants(&self) -> usize {
        self.recordings.iter().map(|row| &row.participant).collect::<HashSet<_>>().len()
    }
}

/// Groups items by a name, in order of first appearance.
fn grouped<T>(items: &[T], name: fn(&T) -> &str) -> Vec<(&str, Vec<&T>)> {
    let mut groups: Vec<(&str, Vec<&T>)> = Vec::new();
    let mut places = HashMap::new();
    for item in items {
        let place = *places.entry(name(item)).or_insert(groups.len());
        if place == groups.len() {
            groups.push((name(item), Vec::new()));
        }
        groups[place].1.push(item);
    }
    groups
}

fn headline(study: &StudyPage) -> Markup {
    let (analysed, failed) = (study.recordings.len(), study.failed.len());
    let of_all = if failed > 0 { format!(" of {}", analysed + failed) } else { String::new() };
    blocks::headline(&[
        ("Recordings analysed", format!("{analysed}{of_all}")),
        ("Participants", study.participants().to_string()),
        ("Recorded", text::duration(study.seconds.total())),
        ("Usable", text::duration(study.seconds.measured())),
        ("Clean share", text::percent(study.seconds.share(State::Clean))),
    ])
}

fn left_out(files: &[LeftOut]) -> Markup {
    html! { @if !files.is_empty() { .scroll tabindex="0" { table { @for file in files {
        tr { td.name { (file.name) } td.reason { (blocks::prose(&file.reason)) } }
    } } } } }
}

fn responses(study: &StudyPage, figures: &mut Figures) -> Markup {
    let thresholds = COMMON_THRESHOLDS_US.map(|threshold_us| format!("{threshold_us} µS"));
    let x = Axis::categories("Smallest amplitude counted", &thresholds);
    let bars =
        Figure::new(study.figure_title("Responses by threshold"), x, Axis::linear("Responses"))
            .bars("Responses", study.counts_by_threshold.map(|count| count as f64));
    let usable_min = study.seconds.measured() / 60.0;
    let account = html! { div {
        p {
            "How many responses there are depends on how small a one counts. This analysis counts \
             from " strong { (study.settings.threshold_us) " µS" } "; " code { "--threshold" } " sets another."
        }
        table {
            thead { tr { th { "Threshold" } th.number { "Responses" } th.number { "Per measured minute" } } }
            tbody { @for (threshold, count) in thresholds.iter().zip(study.counts_by_threshold) { tr {
                td { (threshold) } td.number { (count) } td.number { (text::number(count as f64 / usable_min)) }
            } } }
        }
        @if !study.non_responders.is_empty() {
            h3 { "Non-responders, with " (study.non_responder_rule) }
            p { (study.non_responders.join(", ")) }
        }
    } };
    blocks::side_by_side([
        figures.show("responses-by-threshold.svg", bars, "Usable time only."),
        account,
    ])
}

fn methods(study: &StudyPage) -> Markup {
    let rows = || study.recordings.iter();
    let mut rates: Vec<_> = rows().map(|row| row.source_rate).collect();
    rates.sort_by(|a, b| a.hz().total_cmp(&b.hz()));
    rates.dedup_by_key(|rate| rate.to_string());
    let facts = Facts {
        settings: &study.settings,
        detector: &study.detector,
        rates,
        seconds: study.seconds,
        corrected_windows: rows().map(|row| row.corrected_windows).sum(),
        recordings: study.recordings.len(),
        unscreened: rows().filter(|row| row.status.contains(&Status::NoVerdict)).count(),
    };
    let failed = match study.failed.len() {
        0 => String::new(),
        failed => format!("; {failed} more could not be analysed"),
    };
    let counts = study.counts_by_threshold.map(|count| count.to_string());
    let thresholds = COMMON_THRESHOLDS_US.map(|threshold_us| threshold_us.to_string());
    let mut sentences = vec![
        format!(
            "The analysis covers {} of {}{failed}.",
            text::counted(study.recordings.len(), "recording"),
            text::counted(study.participants(), "participant")
        ),
        format!(
            "Thresholds of {} µS would give {} responses.",
            text::listed(&thresholds, "and"),
            text::listed(&counts, "and")
        ),
        "EDASymp is the power from 0.045 to 0.25 Hz (Posada-Quintero et al., 2016).".into(),
    ];
    if !study.non_responders.is_empty() {
        let participants = text::counted(study.non_responders.len(), "participant");
        let rule = &study.non_responder_rule;
        sentences
            .push(format!("We flagged as non-responders, and kept, {participants} with {rule}."));
    }
    methods::of_study(&facts, study.simulated, sentences)
}
