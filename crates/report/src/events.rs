//! The page of an event-locked analysis.

use frisson_events::{
    Baseline, Settings, Study,
    averages::{Aggregate, Average},
};
use frisson_table::Table;
use maud::{Markup, html};

use crate::{
    Page, Report, blocks,
    references::paragraph,
    report::Figures,
    text,
    trials::{Account, average_figures, preparation},
};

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
    pub classes: &'a Table,
    /// Their tests between classes.
    pub contrasts: &'a Table,
    /// How each recording's channels were treated.
    pub channels: &'a Table,
    /// How the trials came about.
    pub account: Account<'a>,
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
            .block(self.account.skipped())
            .section("Grand averages", html! { (means) (blocks::folded("Medians", medians)) })
            .section(
                "Analysis of variance",
                html! { (blocks::list(&self.findings())) (blocks::table(self.anova)) },
            )
            .section("Scores", self.scores())
            .section("Left out", self.account.left_out())
            .section("Methods", self.methods())
            .finish();
        figures.beside(html)
    }

    fn scores(&self) -> Markup {
        html! {
            p { (blocks::prose(
                "Each score is first averaged within a participant. `change` is in the channel's own \
                 unit, and `window_mean_sd` is the mean of the time course above."
            )) }
            (blocks::table(self.classes))
            @if self.contrasts.rows() > 0 {
                (blocks::folded("Paired t-tests between classes", blocks::table(self.contrasts)))
            }
        }
    }

    fn methods(&self) -> Markup {
        let sentences =
            [preparation(self.study, self.account.screening), scoring(&self.study.settings)];
        html! {
            (paragraph(html! {}, sentences.join(" ")))
            (blocks::folded("Each recording's channels", blocks::table(self.channels)))
        }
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
    let participants = text::counted(average.participants.len(), "participant");
    format!("{}: {name} {test}, with {participants}", study.channels()[average.channel].name)
}

fn scoring(settings: &Settings) -> String {
    let baseline = match settings.baseline() {
        Baseline::Before => "less their mean before the event",
        Baseline::Trial => "centred on their own mean",
        Baseline::None => "with no baseline taken off",
    };
    let ([earliest_s, latest_s], [start_s, end_s]) = (settings.latency, settings.change_span_s());
    let mut text = format!(
        "Trials, {baseline}, were aggregated for each participant and class, and entered a \
         repeated-measures ANOVA of class and time with the Greenhouse-Geisser correction. Change \
         scores compare the mean from {start_s} s to {end_s} s with the mean before the event. \
         Participants' mean scores were compared between classes by paired t-tests, with Holm's \
         correction for the number of pairs."
    );
    if settings.has_conductance() {
        text += &format!(
            " Responses were located by a convolutional network. A trial's was the first of at least {} µS to begin {earliest_s} s to \
             {latest_s} s after the event.",
            settings.threshold
        );
    }
    text
}
