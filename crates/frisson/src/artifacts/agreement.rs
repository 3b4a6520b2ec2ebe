//! How well raters agree with each other.

use std::{collections::BTreeMap, path::Path};

use frisson_formats::{ReadOptions, labels::Label};
use frisson_learn::agreement::{cohen, fleiss, percentage};
use frisson_report::text;
use frisson_table::Table;

use super::{FlatWindows, Labels, Votes, find_sources};
use crate::{Error, Results, progress::Progress};

/// The [`agreement`] in a table of labels, which is checked against the recordings if they are given.
pub fn agreement_in(
    labels: &Path,
    recordings: Option<&Path>,
    flat_windows: FlatWindows,
    options: &ReadOptions,
    progress: &dyn Progress,
) -> Result<Results, Error> {
    let sources = recordings.map(|path| find_sources(path, options)).transpose()?;
    let votes =
        Labels::read(labels, options)?.all_votes(sources.as_deref(), flat_windows, progress)?;
    let table = agreement(&votes)?;
    Ok(Results { findings: vec![text::table(&table)], tables: vec![table], ..Results::default() })
}

/// Agreement between every two raters, and last among all of them, on the windows that they share.
/// An unsure vote counts as none.
pub fn agreement(recordings: &[Votes]) -> Result<Table, Error> {
    let mut pairs = BTreeMap::<[&str; 2], Vec<[bool; 2]>>::new();
    let mut shared: Vec<Vec<bool>> = Vec::new();
    for votes in recordings {
        let raters: Vec<_> = votes.raters().collect();
        for window in 0..raters.iter().map(|(_, votes)| votes.len()).max().unwrap_or(0) {
            let calls: Vec<(&str, bool)> = raters
                .iter()
                .filter_map(|(rater, votes)| Some((*rater, call(votes, window)?)))
                .collect();
            for (index, &(rater, call)) in calls.iter().enumerate() {
                for &(other, other_call) in &calls[index + 1..] {
                    pairs.entry([rater, other]).or_default().push([call, other_call]);
                }
            }
            shared.extend((calls.len() > 1).then(|| calls.iter().map(|&(_, call)| call).collect()));
        }
    }
    if shared.is_empty() {
        return Err(Error::Evaluation(
            "no window was labelled by two raters, so there is no agreement to measure; have a \
             second rater label some of the same time"
                .into(),
        ));
    }
    let rater = |side: usize| pairs.keys().map(move |raters| raters[side].to_owned());
    let calls = || pairs.values();
    let percent = |share: Option<f64>| share.map(|share| 100.0 * share);
    Ok(Table::new("agreement", "Two raters, or in the last row all of them")
        .text("rater", "A rater, or `all`", rater(0).chain(["all".into()]))
        .text("other_rater", "The other rater", rater(1).chain([String::new()]))
        .count(
            "windows",
            "The windows that at least two of them labelled",
            calls().map(Vec::len).chain([shared.len()]),
        )
        .number(
            "agreement_percent",
            "How often two of them give a window the same label",
            calls().map(|calls| percentage(calls)).chain([percentage(&shared)]).map(percent),
        )
        .number(
            "cohen_kappa",
            "Cohen's κ, for a pair",
            calls().map(|calls| cohen(calls)).chain([None]),
        )
        .number(
            "fleiss_kappa",
            "Fleiss' κ, for all",
            calls().map(|_| None).chain([fleiss(&shared)]),
        ))
}

fn call(votes: &[Option<Label>], window: usize) -> Option<bool> {
    match (*votes.get(window)?)? {
        Label::Clean => Some(false),
        Label::Artifact => Some(true),
        Label::Unsure => None,
    }
}
