//! The report of one recording.

mod chart;
mod packed;

use std::collections::BTreeMap;

use frisson_eda::{
    Analysis, grid,
    quality::{Period, Status},
    state::{self, State},
};
use maud::{Markup, html};

use crate::{
    Page, blocks,
    methods::{self, Facts},
    strip::strip,
    text, timeline, words,
};

const STRIP_COLUMNS: usize = 360;

/// The page of one recording, with a link to the page of its study if it has one.
///
/// A note that calls the data simulated is shown above all else.
pub fn recording_page(name: &str, analysis: &Analysis, study: Option<&str>) -> String {
    let overall = analysis.overall();
    let (banners, notes): (Vec<_>, Vec<_>) =
        analysis.notes.iter().cloned().partition(|note| note.to_lowercase().contains("simulated"));
    let facts = Facts {
        settings: &analysis.settings,
        detector: &analysis.detector,
        rates: vec![analysis.source_rate],
        seconds: overall.seconds,
        corrected_windows: analysis.corrected_windows(),
        recordings: 1,
        unscreened: usize::from(overall.status.contains(&Status::NoVerdict)),
    };
    Page::new("Recording", name)
        .subtitle(subtitle(analysis))
        .block(html! { @if let Some(study) = study { nav.screen-only { a href=(study) { "← All recordings" } } } })
        .block(blocks::notices(&banners))
        .block(headline(&overall))
        .section("Notes", blocks::list(&notes))
        .section("Signal", signal(analysis, &overall))
        .block(html! { .columns {
            section { h2 { "Measures from usable time" } (measures(&overall)) }
            section { h2 { "Artifacts by kind" } (kinds(analysis)) }
        } })
        .section("Methods", methods::of_recording(&facts))
        .script(frisson_web::RECORDING_SCRIPT, &chart::Chart::of(analysis))
        .finish()
}

fn subtitle(analysis: &Analysis) -> String {
    let mut parts = vec![analysis.format.clone(), analysis.source_rate.to_string()];
    if let Some(start) = &analysis.start {
        let wall = start.wall_clock().strftime("%-d %B %Y, %H:%M");
        parts.push(format!("from {wall} ({})", timeline::zone_name(start)));
    }
    parts.retain(|part| !part.is_empty());
    parts.join(" · ")
}

fn headline(overall: &Period) -> Markup {
    let clean = overall.seconds.share(State::Clean);
    blocks::headline(&[
        ("Recorded", text::duration(overall.seconds.total())),
        ("Usable", text::duration(overall.seconds.measured())),
        ("Clean share", text::percent(clean)),
        ("Quality index", text::whole(overall.quality)),
        ("Tonic level", text::quantity(overall.measures.level_us, "µS")),
        ("Responses a minute", text::number(overall.measures.responses_per_min)),
    ])
}

fn signal(analysis: &Analysis, overall: &Period) -> Markup {
    html! {
        .spread { (words::key(&overall.seconds)) div { (words::chips(&overall.status)) } }
        #overview title="The whole recording: click or drag to move the view" {
            (strip(&state::stretches(&analysis.states), STRIP_COLUMNS))
        }
        #chart tabindex="0" role="application" aria-label="Signals over time" aria-describedby="keys" {}
        noscript { p { "The chart needs JavaScript." } }
        .spread.screen-only {
            span.muted #keys {
                "Drag to zoom in; double-click for everything. " kbd { "Ctrl" } "-scroll or "
                kbd { "+" } " " kbd { "−" } " zooms, " kbd { "Shift" } "-scroll or "
                kbd { "←" } " " kbd { "→" } " pans."
            }
            #zoom {}
        }
        @if analysis.eda.len() > packed::MOST_VALUES {
            p.muted {
                "To keep this page small, the traces of so long a recording hold only the highest and \
                 lowest of every few samples. " code { "frisson review" } " shows them all."
            }
        }
    }
}

fn measures(overall: &Period) -> Markup {
    let measures = &overall.measures;
    let rows = [
        ("Responses", text::whole(measures.responses.map(|count| count as f64))),
        ("Mean amplitude", text::quantity(measures.amplitude_us, "µS")),
        ("Mean rise time", text::quantity(measures.rise_s, "s")),
        ("Mean half-recovery time", text::quantity(measures.half_recovery_s, "s")),
        ("Mean movement (ENMO)", text::quantity(measures.enmo_mg, "mg")),
        ("Mean skin temperature", text::quantity(measures.temperature_c, "°C")),
    ];
    html! {
        @if measures.level_us.is_none() {
            p.muted { "Too little of the recording is usable to be measured." }
        } @else {
            table { @for (name, value) in rows { tr { td { (name) } td.number { (value) } } } }
        }
    }
}

fn kinds(analysis: &Analysis) -> Markup {
    let flagged = analysis.windows.iter().filter(|window| window.state == State::Artifact);
    let mut counts = BTreeMap::new();
    for kind in flagged.filter_map(|window| window.verdict?.kind) {
        *counts.entry(kind).or_insert(0) += 1;
    }
    html! {
        @if counts.is_empty() { p.muted { "No window of worn time is flagged." } }
        table { @for (kind, count) in counts { tr {
            td { (text::sentence_case(kind.into())) }
            td.number { (text::counted(count, "window")) }
            td.number.muted { (text::duration(count as f64 * grid::WINDOW_S)) }
        } } }
    }
}
