//! What the pages on events and on relevance models both say of trials.

use std::collections::BTreeSet;

use frisson_eda::{Artifacts, Recipe};
use frisson_events::{
    Flag, Measurement, Reason, Sensor, Settings, Study, Treatment, Trial,
    averages::{Aggregate, Average},
};
use frisson_table::Table;
use maud::{Markup, html};

use crate::{Axis, Figure, blocks, methods, report::Figures, text};

/// A figure for each channel.
pub fn average_figures(
    study: &Study,
    averages: &[Average],
    aggregate: Aggregate,
    figures: &mut Figures,
) -> Markup {
    let shown = |average: &Average| {
        let participants = text::counted(average.participants.len(), "participant");
        let caption = format!("The {aggregate} of {participants}, with its 95% band.");
        let file = format!("{aggregate}-{}.svg", file_word(study, average.channel));
        figures.show(&file, average_figure(study, average), &caption)
    };
    blocks::side_by_side(averages.iter().filter(|it| it.aggregate == aggregate).map(shown))
}

/// A channel's name as part of a file's, with its number too unless the name is a plain word.
fn file_word(study: &Study, channel: usize) -> String {
    let name = study.channels()[channel].name.to_lowercase();
    let plain: String = name.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    if plain == name { plain } else { format!("{plain}-{}", channel + 1) }
}

fn average_figure(study: &Study, average: &Average) -> Figure {
    let span_s = study.window.span_s();
    let x = Axis::spanning("Seconds from the event", span_s.start..=span_s.end);
    let title = study.channels()[average.channel].name.as_str();
    let mut figure = Figure::new(title, x, Axis::linear("Standard deviations"));
    let middle_s = |slice| study.window.edge_s(slice).midpoint(study.window.edge_s(slice + 1));
    for (class, points) in study.classes().iter().zip(average.points.chunks(study.window.slices()))
    {
        let line = points.iter().filter_map(|it| Some((middle_s(it.slice), it.value?)));
        let band = points.iter().filter_map(|point| {
            let (low, high) = point.interval.clone()?.into_inner();
            Some((middle_s(point.slice), low, high))
        });
        figure = figure.band(class, band).line(class, line);
    }
    if span_s.contains(&0.0) { figure.rule(0.0) } else { figure }
}

/// What was done to the events before any analysis, and what became of those that are missing.
#[derive(Debug, Clone, Copy)]
pub struct Account<'a> {
    /// How artifacts were found.
    pub screening: &'a str,
    /// The count of what was left out.
    pub exclusions: &'a Table,
    /// Why recordings were skipped.
    pub problems: &'a [String],
    /// What was left out or odd.
    pub notes: &'a [String],
}

impl Account<'_> {
    pub(crate) fn skipped(&self) -> Markup {
        html! { @for problem in self.problems { (blocks::notice(&format!("Skipped {problem}"))) } }
    }

    pub(crate) fn left_out(&self) -> Markup {
        html! {
            (blocks::list(self.notes))
            @if self.exclusions.rows() > 0 {
                (blocks::folded("By recording", blocks::table(self.exclusions)))
            }
        }
    }
}

/// How signals became trials, for a methods section. `screening` is about the artifact detector.
pub fn preparation(study: &Study, screening: &str) -> String {
    let Settings { window: [start_s, end_s], slice, rating_limits: [low, high], .. } =
        study.settings;
    let mut sentences = vec![format!(
        "We analysed {} of {} with frisson {}, following Barral et al. (2015).",
        text::counted(study.trials.len(), "trial"),
        text::counted(study.participants().len(), "participant"),
        env!("CARGO_PKG_VERSION")
    )];
    sentences.extend((0..study.channels().len()).map(|channel| treatment(study, channel)));
    if study.settings.rating.is_some() {
        sentences.push(format!(
            "Ratings below {low} counted as irrelevant, and above {high} as relevant."
        ));
    }
    sentences.push(format!(
        "Each channel was divided by its standard deviation within the participant, and averaged in \
         slices of {slice} s from {start_s} s to {end_s} s around each event."
    ));
    if study.settings.has_conductance() {
        sentences.push(screening.into());
        if study.settings.recipe == Recipe::Default {
            sentences.push(methods::CONDITIONING.into());
        }
        if study.settings.artifacts() == Artifacts::Repair {
            sentences.push(repairs(study));
        }
        sentences.extend(study.settings.excluded().iter().map(|&flag| loss(study, flag)));
    }
    sentences.join(" ")
}

fn treatment(study: &Study, channel: usize) -> String {
    let way = |sensor: &Sensor| match sensor.treatment {
        Treatment::Conductance if sensor.rate.hz() > 10.0 => {
            "low-pass filtered at 5 Hz (4th-order Butterworth, zero phase)"
        }
        Treatment::RawEmg => {
            "high-pass filtered at 10 Hz (4th-order Butterworth, zero phase) and rectified"
        }
        _ => "used as recorded",
    };
    let sensors = study.sensors.iter().filter(|sensor| sensor.channel == channel);
    let ways = Vec::from_iter(BTreeSet::from_iter(sensors.map(way)));
    format!("The channel {} was {}.", study.channels()[channel].name, ways.join(" or "))
}

fn repairs(study: &Study) -> String {
    let is_repaired = |it: &Measurement| it.epoch.is_ok() && it.flags.contains(&Flag::Repaired);
    let count =
        study.trials.iter().filter(|trial| trial.measurements.iter().any(is_repaired)).count();
    format!("{} Trials with a repaired artifact were kept (n = {count}).", methods::REPAIR)
}

fn loss(study: &Study, flag: Flag) -> String {
    let which = match flag {
        Flag::Artifact if study.settings.artifacts() == Artifacts::Repair => {
            "with an unrepaired artifact"
        }
        Flag::Artifact => "with a detected artifact",
        Flag::Repaired => "with a repaired artifact",
        Flag::LooseSensor => "with a loose sensor",
        Flag::NonResponder => "of non-responders",
    };
    let is_lost =
        |trial: &&Trial| trial.measurements.iter().any(|it| it.epoch == Err(Reason::Flagged(flag)));
    let count = study.trials.iter().filter(is_lost).count();
    format!("Conductance trials {which} were left out (n = {count}).")
}
