use std::collections::BTreeMap;

use frisson_eda::Recipe;
use rand::{SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};

use super::Settings;
use crate::{Error, Reason, Study, Trial, features, is_named};

pub(super) const PARTICIPANT: &str = "participant";

/// A trial that every channel measured.
#[derive(Debug, Clone)]
pub struct Row<'a> {
    /// The trial.
    pub trial: &'a Trial,
    /// Whether it is of the first class.
    pub positive: bool,
    /// Its value in the column that folds are made by.
    pub group: &'a str,
    /// Each channel's features, then each extra view's value.
    pub(super) values: Vec<f64>,
}

/// The trials that models can learn from.
#[derive(Debug, Clone)]
pub struct Dataset<'a> {
    /// Where they come from.
    pub study: &'a Study,
    /// How models are to be made of them.
    pub settings: &'a Settings,
    /// The trials of the participants who have both classes.
    pub rows: Vec<Row<'a>>,
    /// The other trials, with the channel at fault if there is one.
    pub left_out: Vec<(&'a Trial, Option<usize>, Reason)>,
}

/// A trial's values, or the first channel that lacks them and why.
pub(super) type Values = Result<Vec<f64>, (Option<usize>, Reason)>;

pub(super) fn values_of(trial: &Trial, study: &Study, views: &[String]) -> Result<Values, Error> {
    let mut values = Vec::new();
    for (channel, measurement) in trial.measurements.iter().enumerate() {
        match &measurement.epoch {
            Ok(epoch) => values.extend(features::values(&epoch.slices, &study.window)),
            Err(reason) => return Ok(Err((Some(channel), *reason))),
        }
    }
    for view in views {
        let in_recording = |cause| Error::Unsuited(format!("{}: {cause}", trial.recording));
        match trial.marker.number(view).map_err(in_recording)? {
            Some(value) => values.push(value),
            None => return Ok(Err((None, Reason::MissingValue))),
        }
    }
    Ok(Ok(values))
}

impl<'a> Dataset<'a> {
    /// Gathers the usable trials of a study of two classes.
    pub fn new(study: &'a Study, settings: &'a Settings) -> Result<Self, Error> {
        settings.check()?;
        require_fair_task(study, settings)?;
        let mut dataset = Self { study, settings, rows: Vec::new(), left_out: Vec::new() };
        for trials in study.participants().into_values() {
            dataset.add_participant(&trials)?;
        }
        if dataset.rows.is_empty() {
            let mut counts = BTreeMap::<_, usize>::new();
            dataset.left_out.iter().for_each(|(.., why)| *counts.entry(*why).or_default() += 1);
            let commonest = counts.into_iter().max_by_key(|(_, count)| *count);
            let cause = commonest.map_or(Reason::OtherClass, |(reason, _)| reason).explanation();
            return Err(Error::Unsuited(format!(
                "no participant has usable trials of both classes; most often, {cause}"
            )));
        }
        Ok(if settings.shuffle { dataset.shuffled(0) } else { dataset })
    }

    fn add_participant(&mut self, trials: &[&'a Trial]) -> Result<(), Error> {
        let mut rows = Vec::new();
        for &trial in trials {
            let group = match &self.settings.by {
                by if is_named(by, PARTICIPANT) => Some(trial.participant.as_str()),
                by if is_named(by, "recording") => Some(trial.recording.as_str()),
                by => trial.marker.cell(by)?,
            };
            match (values_of(trial, self.study, &self.settings.views)?, group) {
                (Ok(values), Some(group)) => {
                    rows.push(Row { trial, positive: trial.class == Some(0), group, values });
                }
                (Ok(_), None) => self.left_out.push((trial, None, Reason::MissingValue)),
                (Err((channel, reason)), _) => self.left_out.push((trial, channel, reason)),
            }
        }
        if rows.iter().any(|row| row.positive != rows[0].positive) {
            self.rows.extend(rows);
        } else {
            self.left_out.extend(rows.iter().map(|row| (row.trial, None, Reason::MissingClass)));
        }
        Ok(())
    }

    /// The same trials, with each participant's classes dealt out anew.
    #[must_use]
    pub fn shuffled(&self, deal: usize) -> Self {
        let (mut shuffled, mut random) = (self.clone(), self.random(deal));
        for rows in shuffled.rows.chunk_by_mut(|a, b| a.trial.participant == b.trial.participant) {
            let mut classes: Vec<bool> = rows.iter().map(|row| row.positive).collect();
            classes.shuffle(&mut random);
            rows.iter_mut().zip(classes).for_each(|(row, class)| row.positive = class);
        }
        shuffled
    }

    /// One of the seed's independent streams.
    pub(super) fn random(&self, stream: usize) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.settings.seed);
        random.set_stream(stream as u64);
        random
    }

    pub(super) fn recipe(&self) -> Recipe {
        self.study.settings.recipe
    }

    /// The number of features that each channel has.
    pub(super) fn features_each(&self) -> usize {
        (self.rows[0].values.len() - self.settings.views.len()) / self.study.channels().len()
    }
}

fn require_fair_task(study: &Study, settings: &Settings) -> Result<(), Error> {
    if study.classes().len() != 2 {
        return Err(Error::Unsuited(format!(
            "relevance models tell two classes apart, but the events have these: {}; name two with \
             --classes, or a column of ratings with --rating",
            study.classes().join(", ")
        )));
    }
    let answer = study.settings.answer_column();
    if settings.views.iter().any(|view| is_named(view, answer)) {
        return Err(Error::Unsuited(format!(
            "`{answer}` holds the classes, so it cannot predict them; take it out of --views"
        )));
    }
    Ok(())
}

/// Each participant's rows, given rows in the dataset's order.
pub(super) fn by_participant<'r, 'a>(
    rows: &'r [&'a Row<'a>],
) -> impl Iterator<Item = &'r [&'a Row<'a>]> {
    rows.chunk_by(|first, second| first.trial.participant == second.trial.participant)
}

pub(super) fn classes_of(rows: &[&Row]) -> Vec<bool> {
    rows.iter().map(|row| row.positive).collect()
}

pub(super) fn pick<T: Copy>(items: &[T], places: &[usize]) -> Vec<T> {
    places.iter().map(|&place| items[place]).collect()
}
