//! Accounting for the events that were left out.

use std::collections::BTreeMap;

use frisson_events::{Exclusion, Reason, Study, Trial};
use frisson_report::{
    Account,
    text::{counted, listed},
};
use frisson_table::Table;
use serde_json::{Value, json};

use super::{Gathered, tables};
use crate::{Results, artifacts::identity, results::provenance};

impl Gathered<'_> {
    /// What a page says of the [account](Self::account).
    pub(crate) fn for_page<'a>(
        &'a self,
        results: &'a Results,
        exclusions: &'a Table,
    ) -> Account<'a> {
        let Results { problems, notes, .. } = results;
        Account { screening: &self.screening, exclusions, problems, notes }
    }

    /// Results with no tables yet, and the `exclusions` table to end them with. `model` is what the
    /// provenance should say of a relevance model.
    pub(crate) fn account<'a>(
        &self,
        left_out: impl IntoIterator<Item = (&'a Trial, Option<usize>, Reason)>,
        model: Option<Value>,
    ) -> (Results, Table) {
        let Self { study, detector, problems, notes, files, .. } = self;
        let exclusions = study.exclusions(left_out);
        let settings =
            json!({"events": study.settings, "detector": identity(detector), "relevance": model});
        let results = Results {
            provenance: Some(provenance(settings, files)),
            notes: [losses(study, &exclusions), non_responders(study), notes.clone()].concat(),
            problems: problems.clone(),
            ..Results::default()
        };
        (results, tables::exclusions(study, &exclusions))
    }
}

/// A sentence for each channel and reason, which names the participants.
fn losses(study: &Study, exclusions: &BTreeMap<Exclusion, usize>) -> Vec<String> {
    let mut losses = BTreeMap::<_, (usize, Vec<&str>)>::new();
    for (exclusion, count) in exclusions.iter().filter(|(it, _)| it.reason != Reason::OtherClass) {
        let (total, people) = losses.entry((exclusion.reason, exclusion.channel)).or_default();
        *total += count;
        people.push(&exclusion.participant);
    }
    let sentence = |((reason, channel), (total, people)): ((Reason, Option<usize>), _)| {
        let channel = channel.map(|channel| format!(" for `{}`", study.channels()[channel].name));
        let (events, channel) = (counted(total, "event"), channel.unwrap_or_default());
        format!("{events} of {} left out{channel}: {}.", named(people), reason.explanation())
    };
    losses.into_iter().map(sentence).collect()
}

fn non_responders(study: &Study) -> Vec<String> {
    let is_flagged = |trial: &&Trial| {
        trial.measurements.iter().any(|it| it.flags.contains(&super::Flag::NonResponder))
    };
    let people: Vec<&str> =
        study.trials.iter().filter(is_flagged).map(|it| &*it.participant).collect();
    let classes = listed(study.classes(), "or");
    let sentence = |people| {
        format!("No skin conductance response in any {classes} trial of {}.", named(people))
    };
    (!people.is_empty()).then(|| sentence(people)).into_iter().collect()
}

fn named(mut people: Vec<&str>) -> String {
    const MOST_NAMED: usize = 6;
    people.sort_unstable();
    people.dedup();
    if people.len() > MOST_NAMED { counted(people.len(), "participant") } else { people.join(", ") }
}
