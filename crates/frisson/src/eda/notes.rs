//! What only shows when a study's recordings are seen together.

use std::collections::HashMap;

use frisson_formats::Source;
use frisson_report::text::{counted, listed};
use frisson_signal::ClockTime;

use super::{Digest, Finding, Options, intervals::participant};

/// A sentence names no more than this many recordings.
const MOST_NAMES: usize = 5;

/// Notes for the terminal and the page.
pub fn of_study(sources: &[Source], findings: &[Finding], options: &Options) -> Vec<String> {
    let labels = options.method.labels.file().map(|_| corrections(findings));
    copies(sources, findings).into_iter().chain(labels).collect()
}

/// A note on the recordings whose wearer's time zone is not known.
pub fn in_utc(sources: &[Source], findings: &[Finding]) -> Option<String> {
    let in_utc = analysed(sources, findings)
        .filter(|(_, digest)| matches!(digest.outline.start, Some(ClockTime::Utc(_))));
    let names = Vec::from_iter(in_utc.map(|(source, _)| source.name.clone()));
    let whose = match names.len() {
        0 => return None,
        all if all == findings.iter().flatten().count() => String::new(),
        _ => format!(" of {}", some_of(names)),
    };
    Some(format!("Days and clock times{whose} are in UTC; give --timezone for the wearers' own."))
}

/// Recordings that have one signal and two participants. One participant's overlaps count once.
fn copies(sources: &[Source], findings: &[Finding]) -> Option<String> {
    let mut originals = HashMap::new();
    let mut pairs = Vec::new();
    for (source, digest) in analysed(sources, findings) {
        // Sums over two signals never agree to the last bit, however the files were packed.
        let original = *originals.entry(format!("{:?}", digest.whole)).or_insert(source);
        if participant(original) != participant(source) && digest.whole.seconds.measured() > 0.0 {
            pairs.push(format!("{} (as {})", source.name, original.name));
        }
    }
    (!pairs.is_empty()).then(|| {
        format!(
            "The same signal is counted twice, under two participants: {}. Remove each copy, or \
             give it `include` 0 in a manifest.",
            some_of(pairs)
        )
    })
}

fn corrections(findings: &[Finding]) -> String {
    let counts = || findings.iter().flatten().map(|digest| digest.corrected_windows);
    match counts().sum() {
        0 => "The labels changed none of the detector's verdicts.".to_owned(),
        windows => format!(
            "The labels changed the verdict on {} in {}.",
            counted(windows, "window"),
            counted(counts().filter(|count| *count > 0).count(), "recording")
        ),
    }
}

fn analysed<'a>(
    sources: &'a [Source],
    findings: &'a [Finding],
) -> impl Iterator<Item = (&'a Source, &'a Digest)> {
    sources.iter().zip(findings).filter_map(|(source, found)| Some((source, found.as_ref().ok()?)))
}

fn some_of(mut names: Vec<String>) -> String {
    if names.len() > MOST_NAMES {
        let rest = names.drain(MOST_NAMES - 1..).count();
        names.push(format!("{rest} more"));
    }
    listed(&names, "and")
}
