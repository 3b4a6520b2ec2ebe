//! Event-locked scores, features, averages and analysis of variance, from files to tables.

mod account;
mod align;
mod channels;
mod gather;
mod reduce;
mod tables;

pub use frisson_eda::{Artifacts, Recipe};
use frisson_events::averages;
pub use frisson_events::{Baseline, ChannelChoice, Error, Flag, Settings, Treatment};
use frisson_report::{events::EventsPage, text::counted};

pub use self::gather::Inputs;
pub(crate) use self::gather::{Events, Gathered};
pub(crate) use self::tables::{identified, with_own_columns};
use crate::{Results, progress::Progress};

/// Cuts each recording around its events, and compares the classes over participants.
pub fn analyze(
    inputs: &Inputs,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Results, crate::Error> {
    let gathered = inputs.gather(settings, Events::Classed, progress)?;
    let study = &gathered.study;
    let (averages, left_out) = (averages::averages(study), averages::left_out(study));
    let trials = tables::trials(study, &left_out);
    let (results, exclusions) = gathered.account(left_out, None);
    let (anova, channels) = (tables::anova(study, &averages), tables::channels(study));
    let means = tables::Means::new(study, &averages);
    let (classes, contrasts) = (means.classes(), means.contrasts());
    let page = EventsPage {
        study,
        averages: &averages,
        anova: &anova,
        classes: &classes,
        contrasts: &contrasts,
        channels: &channels,
        account: gathered.for_page(&results, &exclusions),
    };
    let mut findings = vec![format!(
        "{} of {}; classes {}",
        counted(study.trials.len(), "trial"),
        counted(study.participants().len(), "participant"),
        study.classes().join(", ")
    )];
    findings.extend(page.findings());
    let report = Some(page.render());
    let tables = vec![
        trials,
        tables::features(study),
        means.participants(),
        classes,
        contrasts,
        tables::slices(study, &averages),
        tables::averages(study, &averages),
        anova,
        channels,
        exclusions,
    ];
    Ok(Results { tables, report, findings, ..results })
}
