use std::collections::{BTreeMap, HashMap, HashSet};

use frisson_desk::{Block, Feature};
use frisson_learn::projection::Products;
use rayon::prelude::*;

use crate::{Baseline, Devices, Error, Normalise, Settings, Unfit, design::Design, vectors::row};

pub(crate) const MOST_BLOCKS: usize = 2000;
/// Nesting takes time in the square of the folds, so beyond this many groups they share folds.
const MOST_FOLDS: usize = 60;
const SHARED_FOLDS: usize = 20;

/// What a block was recorded under.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Condition {
    /// The control.
    #[strum(to_string = "neutral", serialize = "control", serialize = "0")]
    Neutral,
    /// The positive class.
    #[strum(to_string = "stress", serialize = "stressed", serialize = "1")]
    Stress,
    /// What the person's other blocks are compared with. It is never scored.
    #[strum(to_string = "baseline")]
    Baseline,
}

/// A labelled block.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    /// The recording that it is from. A recording's blocks are shuffled as one.
    pub recording: String,
    /// Whose it is.
    pub participant: String,
    /// What it is held out with; usually the participant.
    pub group: String,
    /// Its label.
    pub condition: Condition,
    /// Whether nobody really sat for it.
    pub is_simulated: bool,
    /// Its features.
    pub block: Block,
}

/// Samples made ready for the search.
#[derive(Debug)]
pub struct Study {
    pub(crate) settings: Settings,
    pub(crate) design: Design,
    pub(crate) samples: Vec<Sample>,
    excluded: Vec<(Sample, Unfit)>,
    /// The samples' values, for each keyboard group.
    pub(crate) groups: Vec<Products>,
    /// Each sample's mouse features.
    pub(crate) mouse: Vec<Vec<f64>>,
    /// Each sample's fold.
    pub(crate) fold_of: Vec<usize>,
    pub(crate) folds: usize,
}

impl Study {
    /// Chooses the features, and sets aside the samples that lack them.
    pub fn new(mut all: Vec<Sample>, settings: &Settings) -> Result<Self, Error> {
        settings.check()?;
        // The order of a manifest's rows must not change a result.
        all.sort_by(|a, b| (&a.participant, &a.recording).cmp(&(&b.participant, &b.recording)));
        let baselines = baselines(&all, settings);
        all.retain(|sample| sample.condition != Condition::Baseline);
        let design = Design::new(&all.iter().map(|s| &s.block).collect::<Vec<_>>(), settings);

        let mut sets: Vec<&[Feature]> = design.groups.chunks(1).collect();
        sets.push(&design.mouse);
        let (mut samples, mut excluded) = (Vec::new(), Vec::new());
        let mut columns = vec![Vec::new(); sets.len()];
        let offered = all.len();
        for sample in all {
            let baseline = baselines.get(&sample.participant);
            let rows = sets.iter().map(|set| row(&sample.block, set, settings.recipe, baseline));
            match rows.collect::<Result<Vec<_>, _>>() {
                Ok(_) if samples.len() == MOST_BLOCKS => return Err(Error::TooMany(offered)),
                Ok(rows) => {
                    columns.iter_mut().zip(rows).for_each(|(column, row)| column.push(row));
                    samples.push(sample);
                }
                Err(why) => excluded.push((sample, why)),
            }
        }

        let (fold_of, folds) = deal_folds(&samples);
        require_three_folds(&samples, &fold_of, &excluded)?;
        let mouse = columns.pop().unwrap_or_default();
        let groups = columns.into_par_iter().map(Products::new).collect();
        let mut settings = settings.clone();
        let most = most_neighbours(&samples, &fold_of, folds);
        settings.neighbours.iter_mut().for_each(|asked| *asked = most.min(*asked));
        settings.neighbours.sort_unstable();
        settings.neighbours.dedup();
        Ok(Self { settings, design, samples, excluded, groups, mouse, fold_of, folds })
    }

    /// The samples that are scored, in the order of every [`crate::Trial`]'s probabilities.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The samples that lack a feature in use.
    pub fn excluded(&self) -> &[(Sample, Unfit)] {
        &self.excluded
    }

    /// Whether each sample is stressed.
    pub fn truth(&self) -> Vec<bool> {
        self.samples.iter().map(|sample| sample.condition == Condition::Stress).collect()
    }

    /// Each sample's fold, counting from 0.
    pub fn fold_of(&self) -> &[usize] {
        &self.fold_of
    }

    /// Whether any sample is simulated.
    pub fn is_simulated(&self) -> bool {
        self.samples.iter().any(|sample| sample.is_simulated)
    }

    /// The devices in use.
    pub fn devices(&self) -> Devices {
        self.design.devices
    }

    /// Whether any feature in use grows with the length of the block.
    pub fn uses_totals(&self) -> bool {
        self.design.mouse.iter().any(|feature| feature.is_total())
    }

    /// The number of subsets that the search tries.
    pub fn subsets(&self) -> usize {
        (1 << self.design.terms()) - 1
    }

    /// The number of people with a scored sample.
    pub fn participants(&self) -> usize {
        self.samples.chunk_by(|a, b| a.participant == b.participant).count()
    }

    /// The values of k on offer, which a small study makes smaller than those asked for.
    pub fn neighbours(&self) -> &[usize] {
        &self.settings.neighbours
    }
}

impl Normalise {
    /// Whether a block of this condition is part of its person's baseline.
    pub fn draws_on(self, condition: Option<Condition>) -> bool {
        self == Self::PersonMean
            || (self == Self::Baseline && condition == Some(Condition::Baseline))
    }
}

fn baselines(samples: &[Sample], settings: &Settings) -> HashMap<String, Baseline> {
    let baseline = |own: &[Sample]| {
        let usual = own.iter().filter(|sample| settings.normalise.draws_on(Some(sample.condition)));
        let blocks: Vec<&Block> = usual.map(|sample| &sample.block).collect();
        (own[0].participant.clone(), Baseline::of(&blocks, settings.recipe))
    };
    let people = samples.chunk_by(|a, b| a.participant == b.participant);
    people.filter(|_| settings.normalise != Normalise::None).map(baseline).collect()
}

fn deal_folds(samples: &[Sample]) -> (Vec<usize>, usize) {
    let mut numbers: BTreeMap<&str, usize> =
        samples.iter().map(|s| (s.group.as_str(), 0)).collect();
    let folds = if numbers.len() > MOST_FOLDS { SHARED_FOLDS } else { numbers.len() };
    numbers.values_mut().zip((0..folds).cycle()).for_each(|(number, fold)| *number = fold);
    (samples.iter().map(|sample| numbers[sample.group.as_str()]).collect(), folds)
}

/// With more voters than this, the scarcer condition could not win in every split of the search.
fn most_neighbours(samples: &[Sample], fold_of: &[usize], folds: usize) -> usize {
    let fewest_left = |condition| {
        let mut counts = vec![0; folds];
        let with = samples.iter().zip(fold_of).filter(|(sample, _)| sample.condition == condition);
        with.for_each(|(_, &fold)| counts[fold] += 1);
        counts.sort_unstable();
        counts.iter().rev().skip(2).sum::<usize>()
    };
    2 * fewest_left(Condition::Neutral).min(fewest_left(Condition::Stress)) - 1
}

fn require_three_folds(
    samples: &[Sample],
    fold_of: &[usize],
    excluded: &[(Sample, Unfit)],
) -> Result<(), Error> {
    for condition in [Condition::Neutral, Condition::Stress] {
        let with = samples.iter().zip(fold_of).filter(|(sample, _)| sample.condition == condition);
        let found = with.map(|(_, fold)| fold).collect::<HashSet<_>>().len();
        if found < 3 {
            let why = excluded.first().map_or(String::new(), |(sample, why)| {
                format!(
                    "; {} blocks were left out, as in {}, where {why}",
                    excluded.len(),
                    sample.recording
                )
            });
            return Err(Error::TooFew { condition, found, why });
        }
    }
    Ok(())
}

#[cfg(test)]
pub(crate) fn simulated(plan: &frisson_desk::simulate::Plan) -> Vec<Sample> {
    use frisson_desk::{Detail, Extractor, simulate::Sitting};

    let sample = |sitting: Sitting| Sample {
        recording: format!("{sitting:?}"),
        participant: sitting.participant.to_string(),
        group: sitting.participant.to_string(),
        condition: if sitting.stressed { Condition::Stress } else { Condition::Neutral },
        is_simulated: true,
        block: Extractor::new(&plan.log(sitting), &Default::default())
            .blocks(None, Detail::Private)
            .remove(0),
    };
    plan.sittings().unwrap().into_par_iter().map(sample).collect()
}

#[cfg(test)]
mod tests {
    use frisson_desk::simulate::Plan;

    use super::*;

    /// Six people with two days each, and every recording cut in two.
    fn samples() -> Vec<Sample> {
        let plan = Plan { participants: 6, days: 2, writing_s: 30.0, ..Plan::default() };
        simulated(&plan).into_iter().flat_map(|sample| [sample.clone(), sample]).collect()
    }

    #[test]
    fn recordings_trade_labels_whole_and_within_their_participant() {
        let labellings = Study::new(samples(), &Settings::default()).unwrap().labellings();
        assert!(labellings.iter().collect::<HashSet<_>>().len() > 90);
        for labels in labellings {
            assert!(labels.chunks(2).all(|recording| recording[0] == recording[1]));
            assert!(labels.chunks(8).all(|own| own.iter().filter(|&&label| label).count() == 4));
        }
    }

    #[test]
    fn between_people_whole_participants_trade_labels() {
        let mut samples = samples();
        samples.retain(|s| (s.participant.as_str() < "3") == (s.condition == Condition::Stress));
        let labellings = Study::new(samples, &Settings::default()).unwrap().labellings();
        assert!(labellings.iter().collect::<HashSet<_>>().len() > 10);
        assert!(labellings.concat().chunks(4).all(|own| own == [own[0]; 4]));
    }

    #[test]
    fn a_pilot_has_each_labelling_once_and_no_more_neighbours_than_can_vote() {
        let plan = Plan { participants: 3, days: 1, writing_s: 30.0, ..Plan::default() };
        let study = Study::new(simulated(&plan), &Settings::default()).unwrap();
        let labellings = study.labellings();
        assert_eq!((labellings.len(), HashSet::<_>::from_iter(&labellings).len()), (8, 8));
        assert_eq!(study.neighbours(), [1]);
    }

    #[test]
    fn baseline_blocks_are_taken_off_and_never_scored() {
        let mut samples = samples();
        samples.chunks_mut(8).skip(1).for_each(|own| own[0].condition = Condition::Baseline);
        let settings = Settings { normalise: Normalise::Baseline, ..Settings::default() };
        let study = Study::new(samples, &settings).unwrap();
        assert_eq!(study.samples().len(), 5 * 7);
        assert_eq!(study.excluded().iter().filter(|(_, why)| *why == Unfit::NoBaseline).count(), 8);
        // Each baseline's twin is left at exactly zero.
        assert_eq!(study.mouse.iter().filter(|row| **row == [0.0; 10]).count(), 5);
    }
}
