//! Grand averages over participants, and their analysis of variance.

use std::ops::RangeInclusive;

use frisson_learn::stats::{Effect, bootstrap_interval, mean_interval, repeated_measures_anova};
use frisson_signal::stats;

use crate::{Reason, Study, Trial};

/// The names of the effects in [`Average::effects`].
pub const EFFECTS: [&str; 3] = ["class", "time", "class:time"];

/// How trials are summed up for a participant, and participants for the study.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Aggregate {
    /// The arithmetic mean, with Student's interval.
    Mean,
    /// The median, with a bootstrap interval.
    Median,
}

impl Aggregate {
    fn of(self, values: &[f64]) -> Option<f64> {
        match self {
            Self::Mean => stats::mean(values.iter().copied()),
            Self::Median => stats::median(values.iter().copied()),
        }
    }

    fn interval(self, values: &[f64]) -> Option<RangeInclusive<f64>> {
        match self {
            Self::Mean => mean_interval(values),
            Self::Median => bootstrap_interval(values, |sample| self.of(sample), 0),
        }
    }
}

/// One class in one slice, in the participants' standard deviations.
#[derive(Debug, Clone, PartialEq)]
pub struct Point {
    /// The place in [`Study::classes`].
    pub class: usize,
    /// The slice of the window.
    pub slice: usize,
    /// The aggregate over participants.
    pub value: Option<f64>,
    /// Its 95% confidence interval.
    pub interval: Option<RangeInclusive<f64>>,
}

/// One channel's grand average.
#[derive(Debug, Clone, PartialEq)]
pub struct Average {
    /// The place in [`Study::channels`].
    pub channel: usize,
    /// How it was summed up.
    pub aggregate: Aggregate,
    /// Each participant who has a usable trial of every class, with their value at each point.
    pub participants: Vec<(String, Vec<f64>)>,
    /// Each class in turn, slice by slice.
    pub points: Vec<Point>,
    /// See [`EFFECTS`].
    pub effects: [Option<Effect>; 3],
}

/// The mean and the median average of each channel.
pub fn averages(study: &Study) -> Vec<Average> {
    let both = |channel| [Aggregate::Mean, Aggregate::Median].map(|by| average(study, channel, by));
    (0..study.channels().len()).flat_map(both).collect()
}

/// Each trial and channel that is not in the averages, and why.
pub fn left_out(study: &Study) -> Vec<(&Trial, Option<usize>, Reason)> {
    let mut left_out = Vec::new();
    for trials in study.participants().values() {
        for channel in 0..study.channels().len() {
            let is_incomplete = by_class(study, trials, channel).iter().any(Vec::is_empty);
            for &trial in trials {
                let own = trial.measurements[channel].epoch.as_ref().err().copied();
                let reason = own.or(is_incomplete.then_some(Reason::MissingClass));
                left_out.extend(reason.map(|reason| (trial, Some(channel), reason)));
            }
        }
    }
    left_out
}

fn average(study: &Study, channel: usize, aggregate: Aggregate) -> Average {
    let (classes, slices) = (study.classes().len(), study.window.slices());
    let column = |rows: &[Vec<f64>], index| rows.iter().map(|row| row[index]).collect::<Vec<f64>>();
    // A participant who lacks a class has an undefined cell, and so drops out.
    let cells = |(name, trials): (&&str, &Vec<&Trial>)| {
        let epochs = by_class(study, trials, channel);
        let cell = |cell: usize| aggregate.of(&column(&epochs[cell / slices], cell % slices));
        Some((name.to_string(), (0..classes * slices).map(cell).collect::<Option<Vec<_>>>()?))
    };
    let (names, subjects): (Vec<_>, Vec<_>) = study.participants().iter().filter_map(cells).unzip();
    let point = |cell| {
        let values = column(&subjects, cell);
        let (value, interval) = (aggregate.of(&values), aggregate.interval(&values));
        Point { class: cell / slices, slice: cell % slices, value, interval }
    };
    Average {
        channel,
        aggregate,
        points: (0..classes * slices).map(point).collect(),
        effects: repeated_measures_anova(&subjects, [classes, slices]),
        participants: names.into_iter().zip(subjects).collect(),
    }
}

/// For each class, the baseline-corrected slices of its usable trials.
fn by_class(study: &Study, trials: &[&Trial], channel: usize) -> Vec<Vec<Vec<f64>>> {
    let mut classes = vec![Vec::new(); study.classes().len()];
    for trial in trials {
        if let (Some(class), Ok(epoch)) = (trial.class, &trial.measurements[channel].epoch) {
            classes[class].push(epoch.corrected(study.settings.baseline(), &study.window));
        }
    }
    classes
}
