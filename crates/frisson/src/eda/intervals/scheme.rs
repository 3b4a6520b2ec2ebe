//! The intervals that a user asks for, and whose each one is.

use std::{collections::HashMap, path::PathBuf};

use frisson_formats::{ReadOptions, Source};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{
    Bins, Measured, Plan, Span, Tagging, Transform, participant, read,
    request::{Owner, Request},
};
use crate::{
    Error,
    eda::{Outline, columns},
};

/// The rows wanted in a study's `intervals` table. With none, each participant gets one row.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct IntervalOptions {
    /// A table of phases.
    pub phases: Option<PathBuf>,
    /// How tags are named and dropped. Without a table, named tags begin phases.
    pub tagging: Tagging,
    /// Bins of equal length.
    pub bins: Option<Bins>,
    /// A table of events for `before_s` and `after_s`, which otherwise follow the tags.
    pub events: Option<PathBuf>,
    /// The length of a window before each event.
    pub before_s: Option<f64>,
    /// The length of a window after each event.
    pub after_s: Option<f64>,
    /// The phase that changes are measured from.
    pub baseline: Option<String>,
    /// Rescalings to add as columns.
    pub transforms: Vec<Transform>,
}

impl IntervalOptions {
    /// The windows around an event: each one's name and its seconds from the event.
    pub(crate) fn windows(&self) -> impl Iterator<Item = (&'static str, Span)> {
        let before = self.before_s.map(|length_s| ("before", -length_s..0.0));
        before.into_iter().chain(self.after_s.map(|length_s| ("after", 0.0..length_s)))
    }

    pub(crate) fn distinct_transforms(&self) -> impl Iterator<Item = Transform> {
        Transform::VARIANTS.iter().copied().filter(|transform| self.transforms.contains(transform))
    }

    fn check(&self) -> Result<(), frisson_eda::Error> {
        let refuse = |allowed, given| {
            Err(frisson_eda::Error::Setting { name: "--before or --after", allowed, given })
        };
        let mut lengths_s = self.before_s.into_iter().chain(self.after_s);
        if let Some(length_s) =
            lengths_s.find(|length_s| !(*length_s > 0.0 && length_s.is_finite()))
        {
            return refuse("above 0 s", length_s.to_string());
        }
        if self.events.is_some() && self.windows().next().is_none() {
            return refuse("given with --events", "left out".to_owned());
        }
        self.bins.as_ref().map_or(Ok(()), Bins::check)
    }
}

/// Interval options with their tables read, and each row matched to its owner.
#[derive(Debug, Default)]
pub struct Scheme {
    pub options: IntervalOptions,
    requests: HashMap<Owner, Vec<Request>>,
    /// Rows that cannot be read, or name nobody in the study.
    problems: Vec<String>,
    follows_tags: bool,
    /// How many recordings each participant has, analysed or not.
    recordings: HashMap<String, usize>,
}

impl Scheme {
    pub fn new(
        options: &IntervalOptions,
        sources: &[Source],
        reading: &ReadOptions,
    ) -> Result<Self, Error> {
        options.check()?;
        let mut requests = Vec::new();
        if let Some(path) = &options.phases {
            requests.extend(read::phases(path, reading)?);
        }
        if let Some(path) = &options.events {
            requests.extend(read::around_events(path, reading, options)?);
        }
        let follows_tags = match options.windows().next() {
            Some(_) => options.events.is_none(),
            None => options.phases.is_none() && options.tagging.names_any(sources.iter()),
        };
        let mut scheme = Self { options: options.clone(), follows_tags, ..Self::default() };
        for source in sources {
            *scheme.recordings.entry(participant(source).to_owned()).or_default() += 1;
        }
        scheme.add(requests, sources)?;
        Ok(scheme)
    }

    /// Files each row under its owner. A faulty row is a problem, unless all are faulty.
    fn add(&mut self, rows: read::Rows, sources: &[Source]) -> Result<(), Error> {
        if let Some(Err(first)) = rows.first().filter(|_| rows.iter().all(Result::is_err)) {
            return Err(first.clone().into());
        }
        let faulty = rows.iter().filter_map(|row| row.as_ref().err());
        self.problems.extend(faulty.map(ToString::to_string));
        self.problems.dedup();
        let mut known: HashMap<Owner, Result<Owner, String>> = HashMap::new();
        for request in rows.into_iter().flatten() {
            let owner = known.entry(request.owner.clone());
            match owner.or_insert_with(|| identify(&request.owner, sources)) {
                Ok(owner) => self.requests.entry(owner.clone()).or_default().push(request),
                Err(why) => self.problems.push(format!("{}: {why}", request.origin)),
            }
        }
        Ok(())
    }

    /// Whether no intervals were asked for.
    pub fn is_empty(&self) -> bool {
        let IntervalOptions { phases, events, bins, .. } = &self.options;
        phases.is_none() && events.is_none() && bins.is_none() && !self.follows_tags
    }

    /// Whether the recordings' own tags make rows.
    pub fn follows_tags(&self) -> bool {
        self.follows_tags
    }

    pub fn requests_of(&self, owner: &Owner) -> &[Request] {
        self.requests.get(owner).map_or(&[], Vec::as_slice)
    }

    /// The highest tag number in the rows for everyone.
    pub fn highest_shared_tag(&self) -> Option<usize> {
        let tags = self.requests_of(&Owner::Everyone).iter().flat_map(Request::tags);
        tags.filter_map(|tag| tag.parse().ok()).max()
    }

    /// How many recordings a participant has, analysed or not.
    pub fn recordings_of(&self, participant: &str) -> usize {
        self.recordings[participant]
    }

    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    /// The spans that one recording would supply if it had no neighbours.
    pub fn spans_alone(&self, sources: &[Source], position: usize, outline: &Outline) -> Vec<Span> {
        Plan::new(self, sources, &[(position, outline)])
            .spans()
            .remove(&position)
            .unwrap_or_default()
    }

    /// The message for a baseline that names no phase.
    pub fn missing_baseline(&self, rows: &[Measured]) -> Option<String> {
        let baseline = self.options.baseline.as_ref()?;
        let mut phases = columns::distinct(rows.iter().map(|measured| measured.row.phase.as_str()));
        let missing = !phases.iter().any(|phase| phase.eq_ignore_ascii_case(baseline));
        phases.truncate(12);
        missing.then(|| {
            format!("--baseline `{baseline}` is none of the phases: {}", phases.join(", "))
        })
    }
}

/// The owner under the name that the study knows it by.
fn identify(owner: &Owner, sources: &[Source]) -> Result<Owner, String> {
    match owner {
        Owner::Everyone => Ok(Owner::Everyone),
        Owner::Recording(name) => crate::lookup::recording(name, sources)
            .map(|source| Owner::Recording(source.name.clone())),
        Owner::Participant(name) => {
            let people = columns::distinct(sources.iter().map(participant));
            crate::lookup::name("participant", name, &people)
                .map(|position| Owner::Participant(people[position].to_owned()))
        }
    }
}
