use std::cmp::Reverse;

use frisson_eda::Recipe;
use frisson_learn::metrics::auc;

use super::dataset::{by_participant, classes_of};
use super::{Dataset, FeatureSet, Row};

/// How many features, with ties, each participant votes for.
const VOTES: usize = 5;

/// One feature's place among its channel's.
#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    /// Its place in [`crate::features::names`].
    pub feature: usize,
    /// The rank-sum statistic W of each participant who has it among their top features.
    pub votes: Vec<f64>,
    /// 1 for the most votes, 2 for the next most, and so on.
    pub rank: usize,
    /// The smallest feature set that holds it.
    pub set: FeatureSet,
}

/// Each channel's features, ordered by how many participants they tell the classes apart best for.
#[derive(Debug, Clone, PartialEq)]
pub struct Ranking(pub Vec<Vec<Standing>>);

impl Ranking {
    pub(super) fn new(dataset: &Dataset, rows: &[&Row]) -> Self {
        let each = dataset.features_each();
        let of_channel = |channel: usize| {
            let mut votes = vec![Vec::new(); each];
            for own in by_participant(rows) {
                for (feature, w) in top_features(own, channel * each, each, dataset.recipe()) {
                    votes[feature].push(w);
                }
            }
            standings(votes)
        };
        Self((0..dataset.study.channels().len()).map(of_channel).collect())
    }

    /// For each channel, the places in a row of the features in a set.
    pub(super) fn columns(&self, set: FeatureSet) -> Vec<Vec<usize>> {
        let of_channel = |(channel, standings): (usize, &Vec<Standing>)| {
            let held = standings.iter().filter(|standing| standing.set <= set);
            let mut columns: Vec<usize> =
                held.map(|standing| channel * standings.len() + standing.feature).collect();
            columns.sort_unstable();
            columns
        };
        self.0.iter().enumerate().map(of_channel).collect()
    }
}

/// One participant's best features among those from `first`, each with its W; none for one class.
fn top_features(rows: &[&Row], first: usize, count: usize, recipe: Recipe) -> Vec<(usize, f64)> {
    let classes = classes_of(rows);
    let positives = classes.iter().filter(|positive| **positive).count();
    let pairs = (positives * (rows.len() - positives)) as f64;
    let statistic = |feature: usize| {
        let values: Vec<f64> = rows.iter().map(|row| row.values[first + feature]).collect();
        // W counts the pairs that the positive trial wins, a tie as a half; rounding keeps ties exact.
        Some((feature, (2.0 * pairs * auc(&classes, &values)?).round() / 2.0))
    };
    let merit = |w: f64| match recipe {
        Recipe::Default => (w - pairs / 2.0).abs(),
        Recipe::Paper => w,
    };
    let mut features: Vec<(usize, f64)> = (0..count).filter_map(statistic).collect();
    features.sort_by(|a, b| merit(b.1).total_cmp(&merit(a.1)));
    let last = features.get(VOTES - 1).map_or(f64::MIN, |(_, w)| merit(*w));
    features.retain(|(_, w)| merit(*w) >= last);
    features
}

fn standings(votes: Vec<Vec<f64>>) -> Vec<Standing> {
    let mut features: Vec<(usize, Vec<f64>)> = votes.into_iter().enumerate().collect();
    features.sort_by_key(|(_, votes)| Reverse(votes.len()));
    let mut standings = Vec::new();
    for (tied, rank) in features.chunk_by(|a, b| a.1.len() == b.1.len()).zip(1..) {
        let set = match standings.len() {
            0..5 => FeatureSet::M1,
            5..10 => FeatureSet::M2,
            _ => FeatureSet::M3,
        };
        let standing = |(feature, votes)| Standing { feature, votes, rank, set };
        standings.extend(tied.iter().cloned().map(standing));
    }
    standings
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The EDA column of the paper's Table 1 puts seven features in M1 and ten in M2.
    #[test]
    fn ties_join_a_set_together() {
        let counts = [9, 7, 7, 7, 7, 7, 7, 6, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1];
        let ranking = Ranking(vec![standings(counts.map(|count| vec![0.0; count]).into())]);
        let size = |set| ranking.columns(set)[0].len();
        assert_eq!([FeatureSet::M1, FeatureSet::M2, FeatureSet::M3].map(size), [7, 10, 25]);
        assert_eq!(ranking.0[0][24].rank, 7);
    }
}
