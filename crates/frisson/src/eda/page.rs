//! Gathering what the study's page shows.

use frisson_formats::{Discovery, Source};
use frisson_report::{DayRow, LeftOut, PhaseRow, RecordingRow, Report, StudyPage, study_page};

use super::{
    Digest, Options, Overview,
    intervals::{Measured, Row, participant},
    notes,
    outputs::REPORT,
    overview::FEWEST_RESPONSES_PER_MIN,
    study::Finding,
};

pub fn study(
    title: String,
    found: &Discovery,
    folders: &[String],
    findings: &[Finding],
    overview: &Overview,
    options: &Options,
) -> Report {
    let mut page = StudyPage {
        title,
        simulated: found.sources.iter().any(is_simulated),
        settings: options.method.settings.clone(),
        detector: options.method.model.description().to_string(),
        days: overview.day_rows.iter().map(day).collect(),
        phases: overview.rows.iter().map(phase).collect(),
        seconds: overview.total.seconds,
        counts_by_threshold: overview.total.counts_by_threshold,
        non_responders: overview.non_responders.clone(),
        non_responder_rule: format!("under {FEWEST_RESPONSES_PER_MIN} responses a measured minute"),
        notes: overview.notes.clone(),
        ..StudyPage::default()
    };
    for ((source, folder), finding) in found.sources.iter().zip(folders).zip(findings) {
        match finding {
            Ok(digest) => page.recordings.push(recording(source, folder, digest, options)),
            Err(reason) => {
                // The row already has the name.
                let path = format!("{}: ", source.path.display());
                let reason = reason.strip_prefix(&path).unwrap_or(reason).into();
                page.failed.push(LeftOut { name: source.name.clone(), reason });
            }
        }
    }
    let skipped =
        found.skipped.iter().map(|(path, reason)| (path.display().to_string(), reason.clone()));
    page.skipped.extend(skipped.map(|(name, reason)| LeftOut { name, reason }));
    page.notes.extend_from_slice(&overview.problems[page.failed.len()..]);
    page.notes.extend(notes::in_utc(&found.sources, findings));
    study_page(&page)
}

/// A manifest says so with a `simulated` column.
pub fn is_simulated(source: &Source) -> bool {
    let yes = ["1", "true", "yes"];
    source
        .column("simulated")
        .is_some_and(|cell| yes.iter().any(|yes| cell.eq_ignore_ascii_case(yes)))
}

fn recording(source: &Source, folder: &str, digest: &Digest, options: &Options) -> RecordingRow {
    let measures = digest.whole.measures(&options.method.settings);
    RecordingRow {
        name: source.name.clone(),
        report: format!("{folder}/{}", if options.outputs.reports { REPORT } else { "" }),
        participant: participant(source).to_owned(),
        source_rate: digest.rate,
        stretches: digest.outline.stretches.clone(),
        status: digest.status.clone(),
        quality: digest.quality,
        level_us: measures.level_us,
        responses_per_min: measures.responses_per_min,
        corrected_windows: digest.corrected_windows,
    }
}

fn day(row: &Row) -> DayRow {
    DayRow { participant: row.participant.clone(), day: row.phase.clone(), seconds: row.recorded }
}

fn phase(Measured { row, measures, .. }: &Measured) -> PhaseRow {
    PhaseRow {
        participant: row.participant.clone(),
        phase: row.phase.clone(),
        level_us: measures.level_us,
        responses_per_min: measures.responses_per_min,
    }
}
