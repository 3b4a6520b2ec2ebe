//! The page of an event-locked analysis.

use frisson_events::{
    Baseline, Flag, Settings, Study, Treatment,
    averages::{Aggregate, Average},
};
use frisson_table::Table;
use maud::{Markup, html};

use crate::{Axis, Figure, Page, Report, blocks, report::Figures, text};

/// What the page shows.
#[derive(Debug, Clone, Copy)]
pub struct EventsPage<'a> {
    /// The trials.
    pub study: &'a Study,
    /// Each channel's grand averages.
    pub averages: &'a [Average],
    /// Their analysis of variance.
    pub anova: &'a Table,
    /// The mean scores of each channel and class.
    pub scores: &'a Table,
    /// How each recording's channels were treated.
    pub channels: &'a Table,
    /// The count of what was left out.
    pub exclusions: &'a Table,
    /// A sentence on the artifact detector.
    pub detector: &'a str,
    /// Why recordings were skipped.
    pub problems: &'a [String],
    /// What was left out or odd.
    pub notes: &'a [String],
}

impl EventsPage<'_> {
    /// The page and its figures.
    pub fn render(&self) -> Report {
        let Self { study, averages, .. } = *self;
        let mut figures = Figures::default();
        let mut plot = |aggregate| average_figures(study, averages, aggregate, &mut figures);
        let (means, medians) = (plot(Aggregate::Mean), plot(Aggregate::Median));
        let html = Page::new("Event-locked analysis", study.classes().join(", "))
            .block(blocks::headline(&[
                ("Participants", study.participants().len().to_string()),
                ("Trials", study.trials.len().to_string()),
                ("Channels", study.channels().len().to_string()),
                (
                    "Window",
                    format!("{} to {} s", study.settings.window[0], study.settings.window[1]),
                ),
            ]))
            .block(skipped(self.problems))
            .section("Grand averages", html! { (means) (blocks::folded("Medians", medians)) })
            .section(
                "Analysis of variance",
                html! { (blocks::list(&self.findings())) (blocks::table(self.anova)) },
            )
            .section(
                "Scores",
                html! { p { "Means of the participants' means." } (blocks::table(self.scores)) },
            )
            .section("Left out", left_out(self.notes, self.exclusions))
            .section(
                "Methods",
                html! {
                    p { (preparation(study)) " " (scoring(&study.settings, self.detector)) }
                    (blocks::folded("Each recording's channels", blocks::table(self.channels)))
                },
            )
            .finish();
        figures.beside(html)
    }

    /// A line on each channel.
    pub fn findings(&self) -> Vec<String> {
        let means = self.averages.iter().filter(|average| average.aggregate == Aggregate::Mean);
        means.map(|average| average_finding(self.study, average)).collect()
    }
}

/// A line on the effect that matters most: the classes' differing course, or for one class, time.
fn average_finding(study: &Study, average: &Average) -> String {
    let (name, effect) = match study.classes().len() {
        1 => ("time", average.effects[1]),
        _ => ("class × time", average.effects[2]),
    };
    let test = effect.map_or("cannot be tested".into(), |effect| {
        let [above, below] = effect.freedom.map(|freedom| effect.epsilon * freedom as f64);
        format!(
            "F({above:.2}, {below:.2}) = {:.2}, {}",
            effect.f,
            text::p_value(Some(effect.p_value))
        )
    });
    let participants = text::counted(average.participants, "participant");
    format!("{}: {name} {test}, with {participants}", study.channels()[average.channel].name)
}

/// A figure for each channel.
pub(crate) fn average_figures(
    study: &Study,
    averages: &[Average],
    aggregate: Aggregate,
    figures: &mut Figures,
) -> Markup {
    let shown = |average: &Average| {
        let participants = text::counted(average.participants, "participant");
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
    let mut heights = Vec::new();
    for (class, points) in study.classes().iter().zip(average.points.chunks(study.window.slices()))
    {
        let line = points.iter().filter_map(|it| Some((middle_s(it.slice), it.value?)));
        let band = points.iter().filter_map(|point| {
            let (low, high) = point.interval.clone()?.into_inner();
            Some((middle_s(point.slice), low, high))
        });
        heights.extend(band.clone().flat_map(|(_, low, high)| [low, high]));
        figure = figure.band(class, band).line(class, line);
    }
    let ends = [f64::min, f64::max].map(|end| heights.iter().copied().reduce(end));
    figure.guide(
        ends.into_iter().flatten().map(|height| (0.0, height)).filter(|_| span_s.contains(&0.0)),
    )
}

pub(crate) fn skipped(problems: &[String]) -> Markup {
    html! { @for problem in problems { (blocks::notice(&format!("Skipped {problem}"))) } }
}

pub(crate) fn left_out(notes: &[String], exclusions: &Table) -> Markup {
    html! {
        (blocks::list(notes))
        @if exclusions.rows() > 0 { (blocks::folded("By recording", blocks::table(exclusions))) }
    }
}

/// How signals became trials, for a methods section.
pub(crate) fn preparation(study: &Study) -> String {
    let mut sentences = Vec::new();
    for (channel, choice) in study.channels().iter().enumerate() {
        let sensors = study.sensors.iter().filter(|sensor| sensor.channel == channel);
        let mut ways: Vec<&str> = sensors
            .map(|sensor| match sensor.treatment {
                Treatment::Conductance if sensor.rate.hz() > 10.0 => {
                    "low-pass filtered at 5 Hz (4th-order Butterworth, zero phase)"
                }
                Treatment::RawEmg => {
                    "high-pass filtered at 10 Hz (4th-order Butterworth, zero phase) and rectified"
                }
                _ => "used as recorded",
            })
            .collect();
        ways.sort_unstable();
        ways.dedup();
        sentences.push(format!("The channel {} was {}.", choice.name, ways.join(" or ")));
    }
    let Settings { window: [start_s, end_s], slice, rating_limits: [low, high], .. } =
        study.settings;
    if study.settings.rating.is_some() {
        sentences.push(format!(
            "Ratings below {low} counted as irrelevant, and above {high} as relevant."
        ));
    }
    sentences.push(format!(
        "Each channel was divided by its standard deviation within the participant, and averaged in \
         slices of {slice} s from {start_s} s to {end_s} s around each event."
    ));
    if study.channels().iter().any(|channel| channel.treatment == Some(Treatment::Conductance)) {
        sentences.extend(study.settings.excluded().iter().map(|flag| {
            let trials = match flag {
                Flag::Artifact => "with a detected artifact",
                Flag::LooseSensor => "with a loose sensor",
                Flag::NonResponder => "of non-responders",
            };
            format!("Conductance trials {trials} were left out.")
        }));
    }
    sentences.join(" ")
}

fn scoring(settings: &Settings, detector: &str) -> String {
    let baseline = match settings.baseline() {
        Baseline::Before => "less their mean before the event",
        Baseline::Trial => "centred on their own mean",
        Baseline::None => "with no baseline taken off",
    };
    let ([earliest_s, latest_s], [start_s, end_s]) = (settings.latency, settings.change_span_s());
    let mut text = format!(
        "Trials, {baseline}, were aggregated for each participant and class, and entered a \
         repeated-measures ANOVA of class and time with the Greenhouse-Geisser correction. Change \
         scores compare the mean from {start_s} s to {end_s} s with the mean before the event."
    );
    if settings.channels.iter().any(|channel| channel.treatment == Some(Treatment::Conductance)) {
        text += &format!(
            " A trial's response was the first of at least {} µS to begin {earliest_s} s to \
             {latest_s} s after the event. {detector}",
            settings.threshold
        );
    }
    text
}
