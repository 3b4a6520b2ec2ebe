//! The tables of a whole study.

use std::collections::BTreeMap;

use frisson_eda::{Analysis, Settings, measures::Tally, quality::Status, state::State};
use frisson_formats::{ReadOptions, Source};
use frisson_table::Table;

use super::{
    Digest,
    columns::{self, Detail},
    intervals::{self, IntervalOptions, Measured, Plan, Row, Scheme, participant},
    study::Finding,
};
use crate::Error;

/// Under one response in ten measured minutes marks a non-responder.
pub(super) const FEWEST_RESPONSES_PER_MIN: f64 = 0.1;
/// In less measured time than this, a responder too may well show nothing.
const RESPONDER_MEASURED_S: f64 = 120.0;

/// What a study came to.
#[derive(Debug, Clone)]
pub struct Overview {
    /// A row for each recording.
    pub summary: Table,
    /// The measures of each participant and phase.
    pub intervals: Table,
    /// The time left out of each participant and phase.
    pub exclusions: Table,
    /// The usable time of each participant and day.
    pub days: Table,
    /// Each recording that is missing and why, and then each such interval.
    pub problems: Vec<String>,
    /// Caveats about intervals that were measured.
    pub notes: Vec<String>,
    /// How many recordings were analysed.
    pub analysed: usize,
    /// Everything recorded, with each participant's moments counted once.
    pub total: Tally,
    pub(crate) rows: Vec<Measured>,
    pub(crate) day_rows: Vec<Row>,
    pub(crate) non_responders: Vec<String>,
}

impl Overview {
    pub(crate) const TABLES: [&str; 4] = ["summary", "intervals", "exclusions", "days"];

    pub(crate) fn new(
        sources: &[Source],
        folders: &[String],
        findings: &[Finding],
        scheme: &Scheme,
        plan: Plan,
        settings: &Settings,
    ) -> Self {
        let mut people: BTreeMap<String, Tally> = BTreeMap::new();
        let mut total = Tally::default();
        for whole in &plan.wholes {
            let tally = whole.tally(findings);
            total += &tally;
            *people.entry(whole.participant.clone()).or_default() += &tally;
        }
        let measure = |row: Row| {
            let tally = row.tally(findings);
            Measured { measures: tally.measures(settings), noisy_s: tally.noisy_s, row }
        };
        let rows: Vec<Measured> = plan.rows.into_iter().map(measure).collect();
        let failures = findings.iter().filter_map(|finding| finding.as_ref().err().cloned());
        let misfits = scheme.problems().iter().cloned().chain(plan.problems);
        Self {
            summary: summary(sources, folders, findings, settings),
            intervals: intervals::table(&rows, sources, &scheme.options),
            exclusions: exclusions(&rows, sources, &people),
            days: days(&plan.days),
            problems: failures.chain(misfits).chain(scheme.missing_baseline(&rows)).collect(),
            notes: plan.notes,
            analysed: findings.iter().flatten().count(),
            total,
            rows,
            day_rows: plan.days,
            non_responders: Vec::from_iter(
                people
                    .into_iter()
                    .filter(|(_, whole)| is_non_responder(whole) == Some(true))
                    .map(|(name, _)| name),
            ),
        }
    }

    /// What a study of one analysed recording would come to, with nothing written.
    pub fn of_one(
        name: &str,
        analysis: &Analysis,
        intervals: &IntervalOptions,
        read: &ReadOptions,
    ) -> Result<Self, Error> {
        let sources = [Source {
            path: name.into(),
            name: name.to_owned(),
            options: read.clone(),
            columns: Vec::new(),
        }];
        let scheme = Scheme::new(intervals, &sources, read)?;
        let digest = Digest::new(analysis, |outline| scheme.spans_alone(&sources, 0, outline));
        let plan = Plan::new(&scheme, &sources, &[(0, &digest.outline)]);
        Ok(Self::new(&sources, &[String::new()], &[Ok(digest)], &scheme, plan, &analysis.settings))
    }

    /// Its four tables.
    pub fn tables(&self) -> [&Table; 4] {
        [&self.summary, &self.intervals, &self.exclusions, &self.days]
    }
}

/// Whether a participant shows next to no responses; `None` where they could not have been seen.
fn is_non_responder(whole: &Tally) -> Option<bool> {
    let measured_s = whole.seconds.measured();
    let is_quiet = 60.0 * whole.responses() as f64 / measured_s < FEWEST_RESPONSES_PER_MIN;
    (measured_s >= RESPONDER_MEASURED_S && !(is_quiet && whole.is_noisy())).then_some(is_quiet)
}

fn summary(
    sources: &[Source],
    folders: &[String],
    findings: &[Finding],
    settings: &Settings,
) -> Table {
    let digests = || findings.iter().map(|finding| finding.as_ref().ok());
    let text =
        |of: fn(&Digest) -> String| digests().map(move |digest| digest.map(of).unwrap_or_default());
    let status =
        |digest: Option<&Digest>| digest.map_or("failed".into(), |d| Status::join(&d.status));
    let table = Table::new("summary", "A recording")
        .text("recording", "Its name", sources.iter().map(|source| source.name.clone()))
        .text(
            "participant",
            intervals::PARTICIPANT,
            sources.iter().map(|s| participant(s).to_owned()),
        )
        .text("status", format!("`failed`, {}", columns::STATUS), digests().map(status));
    let table = columns::clock(table, digests().map(|digest| digest?.outline.start.clone()));
    let seconds = digests().map(|digest| digest.map(|digest| digest.whole.seconds));
    let table = columns::lost_time(columns::measured_time(table, seconds.clone()), seconds);
    let table = columns::noisy_time(table, digests().map(|digest| Some(digest?.whole.noisy_s)))
        .number("artifact_share", columns::ARTIFACT_SHARE, digests().map(|d| d?.artifact_share))
        .number(
            "quality",
            "The mean quality index of its worn time",
            digests().map(|d| d?.quality),
        );
    let measure = |digest: Option<&Digest>| digest.map(|digest| digest.whole.measures(settings));
    let measures: Vec<_> = digests().map(measure).map(Option::unwrap_or_default).collect();
    let folder =
        |(folder, finding): (&String, &Finding)| columns::text(finding.is_ok().then_some(folder));
    let table = columns::measures(table, &measures, Detail::Full)
        .text("format", "The format of its files", text(|digest| digest.format.clone()))
        .number("rate_hz", "The rate of its conductance", digests().map(|d| Some(d?.rate.hz())))
        .count("tags", "Its tags and markers", digests().map(|d| Some(d?.outline.events.len())))
        .text("folder", "The folder of its outputs", folders.iter().zip(findings).map(folder))
        .text("notes", "What was odd about it", text(|digest| digest.notes.join(" ")))
        .text("error", "Why it failed", findings.iter().map(|f| columns::text(f.as_ref().err())));
    columns::carried(table, sources, &Vec::from_iter(sources.iter().map(|source| vec![source])))
}

fn exclusions(rows: &[Measured], sources: &[Source], people: &BTreeMap<String, Tally>) -> Table {
    let seconds = rows.iter().map(|measured| Some(measured.row.seconds()));
    let table = Table::new("exclusions", "A participant and phase, as in `intervals`");
    let table = intervals::identify(table, rows, sources);
    let expected = rows.iter().map(|measured| Some(measured.row.expected()));
    let table = columns::lost_time(columns::measured_time(table, expected), seconds);
    columns::noisy_time(table, rows.iter().map(|measured| Some(measured.noisy_s)))
        .flag(
            "measured",
            "Whether there was enough measured time for the measures",
            rows.iter().map(|measured| measured.measures.level_us.is_some()),
        )
        .flag(
            "non_responder",
            "Whether the participant has under one response in ten measured minutes, over all \
             their recordings; empty with under two such minutes, or where noise may hide them",
            rows.iter().map(|measured| is_non_responder(&people[&measured.row.participant])),
        )
}

fn days(rows: &[Row]) -> Table {
    let hours = |state: State| rows.iter().map(move |row| row.recorded[state] / 3600.0);
    Table::new("days", "A participant and day")
        .text("participant", intervals::PARTICIPANT, rows.iter().map(|row| row.participant.clone()))
        .text(
            "day",
            "The date in the wearer's time zone, or in UTC where that is unknown; without a clock, \
             the manifest's `day`",
            rows.iter().map(|row| row.phase.clone()),
        )
        .number("clean_h", "Usable hours in no flagged window", hours(State::Clean))
        .number(
            "artifact_h",
            "Hours in flagged windows",
            rows.iter().map(|row| row.recorded.flagged() / 3600.0),
        )
        .number("off_skin_h", "Hours when the device was not worn", hours(State::OffSkin))
        .number("repeated_h", "Hours that copy earlier data", hours(State::Repeated))
        .number("flat_h", "Hours when the sensor was frozen or at a limit", hours(State::Flat))
        .number("poor_contact_h", "Unflagged hours lost to poor contact", hours(State::PoorContact))
        .number("repaired_h", "The part of `artifact_h` that was recovered", hours(State::Repaired))
}
