//! Placing each kind of interval on the participants' timelines.

use frisson_formats::Source;
use frisson_report::text::duration;

use super::{
    Bins, Plan, Row, Scheme, participant,
    request::{Owner, Request},
    tags::{self, Tag},
    timeline::{ROUNDING_S, Span, Timeline},
};

/// The rows of some people, who each have one timeline or more.
pub fn place(scheme: &Scheme, sources: &[Source], people: &[Vec<Timeline>]) -> Plan {
    let usual_tags = scheme.highest_shared_tag().map(|needed| {
        let sittings = people.iter().flatten().flat_map(Timeline::sittings);
        scheme.options.tagging.commonest_count(sittings, sources, needed)
    });
    let mut planner = Planner { scheme, sources, plan: Plan::default(), usual_tags };
    people.iter().for_each(|timelines| planner.add_participant(timelines));
    planner.plan
}

struct Planner<'a> {
    scheme: &'a Scheme,
    sources: &'a [Source],
    plan: Plan,
    /// The tag count that rows for everyone expect.
    usual_tags: Option<usize>,
}

impl Planner<'_> {
    fn add_participant(&mut self, timelines: &[Timeline]) {
        let scheme = self.scheme;
        let person = participant(timelines[0].first(self.sources));
        let analysed: usize = timelines.iter().map(|timeline| timeline.members().len()).sum();
        for request in scheme.requests_of(&Owner::Participant(person.to_owned())) {
            match timelines {
                _ if analysed < scheme.recordings_of(person) && !request.is_by_clock() => self.plan.problems.push(format!(
                    "{}: a recording of {person} failed, and offsets and tags count from the first; \
                     mend it, or take it out of the manifest",
                    request.origin
                )),
                [timeline] => self.add_request(request, timeline),
                _ => self.plan.problems.push(format!(
                    "{}: the recordings of {person} cannot be put on one clock, as some have no \
                     start time or no time zone; give --timezone, or a row for each recording",
                    request.origin
                )),
            }
        }
        for timeline in timelines {
            self.add_timeline(timeline);
        }
    }

    fn add_timeline(&mut self, timeline: &Timeline) {
        let scheme = self.scheme;
        let whole = Row::whole(timeline, self.sources);
        let summed_s: f64 =
            timeline.members().iter().map(|member| member.outline.duration_s()).sum();
        let doubled_s = summed_s - whole.recorded.total();
        if doubled_s > ROUNDING_S {
            self.plan.notes.push(format!(
                "The recordings of {} overlap for {}, which is counted once for the participant.",
                whole.participant,
                duration(doubled_s)
            ));
        }
        self.add_days(timeline, &whole);
        self.plan.wholes.push(whole);
        for member in timeline.members() {
            let owner = Owner::Recording(self.sources[member.index].name.clone());
            for request in scheme.requests_of(&owner) {
                self.add_request(request, &Timeline::of(member.index, member.outline));
            }
        }
        // A clock time is one moment for a participant; offsets and tags restart with each sitting.
        let (by_clock, by_sitting): (Vec<_>, Vec<_>) =
            (scheme.requests_of(&Owner::Everyone).iter()).partition(|row| row.is_by_clock());
        by_clock.iter().for_each(|request| self.add_request(request, timeline));
        for sitting in timeline.sittings() {
            by_sitting.iter().for_each(|request| self.add_request(request, &sitting));
            if scheme.follows_tags() {
                self.add_tagged(&sitting);
            }
        }
        if let Some(bins) = scheme.options.bins {
            self.add_bins(bins, timeline);
        }
    }

    fn add_days(&mut self, timeline: &Timeline, whole: &Row) {
        let Some(days) = Bins::DAYS.cut(timeline) else {
            let day = timeline.first(self.sources).column("day").unwrap_or_default();
            return self.plan.days.push(Row { phase: day.to_owned(), ..whole.clone() });
        };
        for (_, span_s) in days {
            let mut row = self.row(timeline, String::new(), span_s);
            row.phase.extend(row.time.as_ref().map(|time| time.wall_clock().date().to_string()));
            self.plan.days.push(row);
        }
    }

    fn add_bins(&mut self, bins: Bins, timeline: &Timeline) {
        let Some(cut) = bins.cut(timeline) else {
            let name = timeline.name(self.sources);
            return self.plan.problems.push(format!(
                "{name} does not say when it started, so its bins cannot follow the clock"
            ));
        };
        for (number, span_s) in cut {
            let mut row = self.row(timeline, format!("bin_{number}"), span_s);
            if let Some(time) = row.time.as_ref().filter(|_| bins.by_clock) {
                row.phase = time.wall_clock().time().to_string();
            }
            self.plan.rows.push(row);
        }
    }

    /// Phases from each named tag to the next, or windows around every tag.
    fn add_tagged(&mut self, sitting: &Timeline) {
        let options = &self.scheme.options;
        let tags = match options.tagging.tags(sitting, self.sources) {
            Ok(tags) => tags,
            Err(problem) => return self.plan.problems.push(problem),
        };
        let mut spans: Vec<(String, Span)> = Vec::new();
        if options.windows().next().is_none() {
            let between = |pair: &[Tag]| (pair[0].name.clone(), pair[0].time_s..pair[1].time_s);
            spans.extend(tags.windows(2).map(between).filter(|(name, _)| !name.is_empty()));
        }
        for (number, tag) in (1..).zip(&tags) {
            let name = if tag.name.is_empty() { format!("tag_{number}") } else { tag.name.clone() };
            for (side, window_s) in options.windows() {
                let span_s = tag.time_s + window_s.start..tag.time_s + window_s.end;
                spans.push((format!("{side}_{name}"), span_s));
            }
        }
        if spans.is_empty() {
            self.plan.notes.push(format!("{} has no tags to follow", sitting.name(self.sources)));
        }
        for (phase, span_s) in spans {
            self.plan.rows.push(self.row(sitting, phase, span_s));
        }
    }

    fn add_request(&mut self, request: &Request, timeline: &Timeline) {
        let Request { origin, phase, .. } = request;
        let name = timeline.name(self.sources);
        let placed = self.tags_for(request, timeline).and_then(|tags| {
            let spans = request.spans(timeline, &tags);
            spans.map_err(|why| format!("{origin}: `{phase}` of {name}: {why}"))
        });
        let spans = match placed {
            Ok(spans) => spans,
            Err(problem) => return self.plan.problems.push(problem),
        };
        for span_s in spans {
            if timeline.is_overhung_by(&span_s) {
                self.plan.notes.push(format!(
                    "{origin}: `{phase}` reaches outside {name}; that time counts as a gap"
                ));
            }
            self.plan.rows.push(self.row(timeline, phase.clone(), span_s));
        }
    }

    /// One stray press would shift every later phase, so rows for everyone need the usual count.
    fn tags_for(&self, request: &Request, timeline: &Timeline) -> Result<Vec<Tag>, String> {
        if request.tags().next().is_none() {
            return Ok(Vec::new());
        }
        let tags = self.scheme.options.tagging.tags(timeline, self.sources)?;
        let named = tags.iter().all(|tag| !tag.name.is_empty());
        let could_shift = request.owner == Owner::Everyone && !named && request.needs_tags();
        match self.usual_tags.filter(|_| could_shift) {
            Some(usual) if usual != tags.len() => {
                Err(tags::misfit(timeline, self.sources, &tags, usual))
            }
            _ => Ok(tags),
        }
    }

    fn row(&self, timeline: &Timeline, phase: String, span_s: Span) -> Row {
        Row::new(timeline, self.sources, phase, span_s)
    }
}
