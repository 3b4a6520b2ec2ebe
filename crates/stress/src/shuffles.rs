//! The labellings of the permutation test.

use std::{collections::HashSet, iter};

use rand::{SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};

use crate::{Condition, Sample, Study};

/// Runs of samples that trade their labels among themselves.
type Stratum<'a> = Vec<&'a [Sample]>;

impl Study {
    /// The true labels, then different shuffles of them: as many as were asked for, or all there are.
    pub(crate) fn labellings(&self) -> Vec<Vec<bool>> {
        let (strata, truth) = (self.strata(), self.truth());
        let possible = strata.iter().map(arrangements).fold(1, usize::saturating_mul);
        let mut random = ChaCha8Rng::seed_from_u64(self.settings.seed);
        let mut shuffle = |units: &Stratum| {
            let mut labels = Vec::from_iter(units.iter().map(is_stressed));
            labels.shuffle(&mut random);
            let runs = units.iter().zip(labels);
            Vec::from_iter(runs.flat_map(|(unit, label)| iter::repeat_n(label, unit.len())))
        };
        let shuffles = iter::repeat_with(|| strata.iter().flat_map(&mut shuffle).collect());
        let mut seen = HashSet::new();
        let distinct = iter::once(truth).chain(shuffles).filter(|it| seen.insert(it.clone()));
        distinct.take(possible.min(self.settings.permutations + 1)).collect()
    }

    /// Whole recordings trade labels within each participant. If nobody has both conditions, whole
    /// participants trade them instead.
    fn strata(&self) -> Vec<Stratum<'_>> {
        let people = self.samples.chunk_by(|a, b| a.participant == b.participant);
        let has_both = |own: &[Sample]| own.iter().any(|it| it.condition != own[0].condition);
        let is_same =
            |a: &Sample, b: &Sample| a.recording == b.recording && a.condition == b.condition;
        if people.clone().any(has_both) {
            people.map(|own| own.chunk_by(is_same).collect()).collect()
        } else {
            vec![people.collect()]
        }
    }
}

fn is_stressed(unit: &&[Sample]) -> bool {
    unit[0].condition == Condition::Stress
}

/// The binomial coefficient, which saturates.
fn arrangements(units: &Stratum) -> usize {
    let stressed = units.iter().filter(|unit| is_stressed(unit)).count();
    let factors = (0..stressed).map(|taken| (units.len() - taken) as f64 / (taken + 1) as f64);
    factors.product::<f64>().round() as usize
}
