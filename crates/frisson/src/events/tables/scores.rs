//! The trials' scores, by participant and class, and compared between classes.

use std::collections::BTreeMap;

use frisson_events::{
    Scores, Study, Trial,
    averages::{Aggregate, Average},
};
use frisson_learn::stats::{holm, mean_interval, paired_t};
use frisson_signal::stats;
use frisson_table::Table;

use super::{CHANNEL, CLASS, PARTICIPANT, channel_name};

/// A score's column, its meaning in a trial, and how it is taken.
type Score = (&'static str, &'static str, fn(&Scores) -> Option<f64>);

pub(super) const SCORES: [Score; 5] = [
    (
        "change",
        "The mean of the change window less the baseline, in the channel's unit",
        Scores::change,
    ),
    ("log_ratio", "The natural logarithm of that mean over the baseline", Scores::log_ratio),
    (
        "latency_s",
        "From the event to the onset of the first response in the latency window",
        |it| Some(it.response?.onset_s),
    ),
    ("amplitude_uS", "That response's height; empty without one", |it| {
        Some(it.response?.amplitude_us)
    }),
    ("magnitude_uS", "That response's height; 0 without one", Scores::magnitude_us),
];

const RESPONSE_RATE: Score =
    ("response_rate", "1 with a response and 0 without", |it| it.responded.map(f64::from));
/// The mean of a time course, which is what the ANOVA's effect of class is about.
const WINDOW_MEAN: &str = "window_mean_sd";
const SCORE: &str = "A column of the participants table, or the mean of the time course";

/// Each participant's mean scores, by channel and class.
pub struct Means<'a> {
    study: &'a Study,
    groups: Vec<Group<'a>>,
    measures: Vec<Measure<'a>>,
}

/// The scores of one participant's usable trials of one channel and class.
struct Group<'a> {
    participant: &'a str,
    channel: usize,
    class: usize,
    scores: Vec<Scores>,
}

/// One score of one channel: for each class, the value of each participant who has one.
struct Measure<'a> {
    channel: usize,
    score: &'static str,
    classes: Vec<BTreeMap<&'a str, f64>>,
}

/// Two classes of a measure, and each participant's first less their second.
struct Contrast<'a> {
    measure: &'a Measure<'a>,
    classes: [usize; 2],
    differences: Vec<f64>,
}

fn all_scores() -> impl Iterator<Item = Score> {
    SCORES.into_iter().chain([RESPONSE_RATE])
}

impl<'a> Means<'a> {
    pub fn new(study: &'a Study, averages: &'a [Average]) -> Self {
        let (mut groups, mut measures) = (Vec::new(), Vec::new());
        for (participant, trials) in study.participants() {
            for channel in 0..study.channels().len() {
                let group = |class| Group::new(participant, &trials, channel, class);
                groups.extend((0..study.classes().len()).map(group));
            }
        }
        for average in averages.iter().filter(|it| it.aggregate == Aggregate::Mean) {
            // Trials that are centred on their own means have no effect of class, only rounding.
            measures.extend(average.effects[0].map(|_| Measure::of_window(study, average)));
            let own = all_scores().map(|score| Measure::of(score, average.channel, study, &groups));
            measures.extend(own.filter(|measure| measure.classes.iter().any(|it| !it.is_empty())));
        }
        Self { study, groups, measures }
    }

    pub fn participants(&self) -> Table {
        let groups = || self.groups.iter();
        let table = Table::new("participants", "One class of one participant's channel")
            .text("participant", PARTICIPANT, groups().map(|it| it.participant.to_owned()))
            .text("channel", CHANNEL, groups().map(|it| channel_name(self.study, it.channel)))
            .text("class", CLASS, groups().map(|it| self.class_name(it.class)))
            .count("trials", "Usable trials", groups().map(|it| it.scores.len()));
        all_scores().fold(table, |table, score @ (name, meaning, _)| {
            let means = groups().map(|group| group.mean(score));
            table.number(name, format!("{meaning}; averaged over trials"), means)
        })
    }

    pub fn classes(&self) -> Table {
        let count = self.study.classes().len();
        let rows = || self.measures.iter().flat_map(|it| (0..count).map(move |class| (it, class)));
        let values = || rows().map(|(measure, class)| measure.classes[class].values().copied());
        let table = Table::new("classes", "One score of one class, over the participants");
        self.by_measure(table, rows().map(|(measure, _)| measure))
            .text("class", CLASS, rows().map(|(_, class)| self.class_name(class)))
            .count("participants", "Those who have the score", values().map(|it| it.len()))
            .number("mean", "The mean of their means", values().map(stats::mean))
            .number("sd", "Their standard deviation", values().map(stats::standard_deviation))
    }

    pub fn contrasts(&self) -> Table {
        let families = Vec::from_iter(self.measures.iter().map(Measure::contrasts));
        let rows = || families.iter().flatten();
        let test = |row: &Contrast| paired_t(row.differences.iter().map(|&it| (it, 0.0)));
        let p_value = |row: &Contrast| Some(test(row)?.p_value);
        let corrected =
            families.iter().flat_map(|it| holm(&Vec::from_iter(it.iter().map(p_value))));
        let intervals = || rows().map(|row| mean_interval(&row.differences));
        let class = |side: usize| rows().map(move |row| self.class_name(row.classes[side]));
        let means = rows().map(|row| stats::mean(row.differences.iter().copied()));
        let size =
            |row: &Contrast| Some(test(row)?.statistic / (row.differences.len() as f64).sqrt());
        let table = Table::new("contrasts", "A paired t-test of one score between two classes");
        self.by_measure(table, rows().map(|row| row.measure))
            .text("class", CLASS, class(0))
            .text("against", "The other condition", class(1))
            .count("participants", "Those who have both", rows().map(|row| row.differences.len()))
            .number("difference", "The mean of class minus against", means)
            .number(
                "low",
                "The lower end of its 95% interval",
                intervals().map(|it| Some(*it?.start())),
            )
            .number(
                "high",
                "The upper end of that interval",
                intervals().map(|it| Some(*it?.end())),
            )
            .number("t", "Student's t", rows().map(|row| Some(test(row)?.statistic)))
            .number("d_z", "The difference over its standard deviation", rows().map(size))
            .number("p_value", "The two-sided p-value", rows().map(p_value))
            .number("p_holm", "That corrected for the number of pairs of classes", corrected)
    }

    fn by_measure(
        &self,
        table: Table,
        rows: impl Iterator<Item = &'a Measure<'a>> + Clone,
    ) -> Table {
        table
            .text("channel", CHANNEL, rows.clone().map(|it| channel_name(self.study, it.channel)))
            .text("score", SCORE, rows.map(|it| it.score))
    }

    fn class_name(&self, class: usize) -> String {
        self.study.classes()[class].clone()
    }
}

impl<'a> Group<'a> {
    fn new(participant: &'a str, trials: &[&Trial], channel: usize, class: usize) -> Self {
        let own = trials.iter().filter(|trial| trial.class == Some(class));
        let epochs = own.filter_map(|trial| trial.measurements[channel].epoch.as_ref().ok());
        Self { participant, channel, class, scores: epochs.map(|epoch| epoch.scores).collect() }
    }

    fn mean(&self, (.., take): Score) -> Option<f64> {
        stats::mean(self.scores.iter().filter_map(take))
    }
}

impl<'a> Measure<'a> {
    fn of(score: Score, channel: usize, study: &Study, groups: &[Group<'a>]) -> Self {
        let mut classes = vec![BTreeMap::new(); study.classes().len()];
        for group in groups.iter().filter(|group| group.channel == channel) {
            classes[group.class].extend(group.mean(score).map(|mean| (group.participant, mean)));
        }
        Self { channel, score: score.0, classes }
    }

    fn of_window(study: &Study, average: &'a Average) -> Self {
        let mut classes = vec![BTreeMap::new(); study.classes().len()];
        for (participant, values) in &average.participants {
            for (class, slices) in classes.iter_mut().zip(values.chunks(study.window.slices())) {
                class
                    .extend(stats::mean(slices.iter().copied()).map(|mean| (&**participant, mean)));
            }
        }
        Self { channel: average.channel, score: WINDOW_MEAN, classes }
    }

    fn contrasts(&self) -> Vec<Contrast<'_>> {
        let count = self.classes.len();
        let pairs =
            (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second]));
        let contrast = |classes: [usize; 2]| {
            let [first, second] = classes.map(|class| &self.classes[class]);
            let differences =
                first.iter().filter_map(|(who, value)| Some(value - second.get(who)?));
            Contrast { measure: self, classes, differences: differences.collect() }
        };
        pairs.map(contrast).collect()
    }
}
