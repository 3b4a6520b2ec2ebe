//! Re-ranking by what a reader has seen, after Rocchio: a result rises with its likeness to the
//! texts that were probably relevant.
//!
//! The other texts have no say. A result that is no use is mostly on the right topic all the same,
//! and steering away from it undid the whole gain on the Cranfield collection.

use std::collections::{BTreeMap, HashMap};

use frisson_signal::stats;

use crate::{Error, Hit, Index, Ranking, fields};

/// How many of the query's best results can be brought forward.
const CANDIDATES: usize = 100;
/// What the twin of a surely relevant text gains, in standard deviations of the candidates' scores.
const WEIGHT: f64 = 15.0;
/// Lets feedback decide among candidates whose scores all tie.
const LEAST_SPREAD: f64 = 1e-6;

/// A text that was read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Judged<'a> {
    /// What was shown.
    pub text: &'a str,
    /// The probability that it was relevant. Up to one half, it changes nothing.
    pub probability: f64,
}

/// A result that feedback has chosen.
#[derive(Debug, Clone, PartialEq)]
pub struct Reranked {
    /// The abstract, with its score by the query alone.
    pub hit: Hit,
    /// Its place by the query alone, from 1.
    pub rank: usize,
    /// What feedback adds to its score.
    pub boost: f64,
}

/// A weight for each word.
type Vector = BTreeMap<String, f64>;

/// A query's best results, among which feedback chooses.
#[derive(Debug)]
pub struct Candidates<'a> {
    vocabulary: Vocabulary<'a>,
    results: Vec<(Hit, Vector)>,
    /// The boost of a surely relevant text's twin.
    unit: f64,
}

impl<'a> Ranking<'a> {
    /// The results that feedback can bring forward.
    pub fn candidates(&self) -> Result<Candidates<'a>, Error> {
        let hits = self.best_matching(CANDIDATES)?;
        let spread = stats::standard_deviation(hits.iter().map(|hit| hit.score));
        let unit = WEIGHT * spread.unwrap_or_default().max(LEAST_SPREAD);
        let mut vocabulary = Vocabulary { index: self.index, rarities: HashMap::new() };
        let described = |hit: Hit| vocabulary.vector(&hit.text).map(|vector| (hit, vector));
        let results = hits.into_iter().map(described).collect::<Result<_, _>>()?;
        Ok(Candidates { vocabulary, results, unit })
    }
}

impl Candidates<'_> {
    /// The best result in the light of the feedback, apart from those of the ranks `shown`.
    pub fn best(&mut self, judged: &[Judged], shown: &[usize]) -> Result<Option<Reranked>, Error> {
        let mut interest = Vector::new();
        for Judged { text, probability } in judged {
            for (word, weight) in self.vocabulary.vector(text)? {
                *interest.entry(word).or_default() += (2.0 * probability - 1.0).max(0.0) * weight;
            }
        }
        let likeness = |vector: &Vector| -> f64 {
            vector.iter().map(|(word, own)| own * interest.get(word).unwrap_or(&0.0)).sum()
        };
        let unseen = self.results.iter().zip(1..).filter(|(_, rank)| !shown.contains(rank));
        let boosted = unseen.map(|((hit, vector), rank)| (hit, rank, self.unit * likeness(vector)));
        let best = boosted.min_by(|(a, _, a_boost), (b, _, b_boost)| {
            (b.score + b_boost).total_cmp(&(a.score + a_boost))
        });
        Ok(best.map(|(hit, rank, boost)| Reranked { hit: hit.clone(), rank, boost }))
    }
}

/// The inverse document frequencies that have been looked up.
#[derive(Debug)]
struct Vocabulary<'a> {
    index: &'a Index,
    rarities: HashMap<String, f64>,
}

impl Vocabulary<'_> {
    /// A text's tf-idf weights, at unit length.
    fn vector(&mut self, text: &str) -> Result<Vector, Error> {
        let mut vector = fields::count_words(text);
        for (word, weight) in &mut vector {
            *weight = (1.0 + weight.ln()) * self.rarity(word)?;
        }
        vector.retain(|_, weight| *weight > 0.0);
        let length = vector.values().map(|weight| weight * weight).sum::<f64>().sqrt();
        vector.values_mut().for_each(|weight| *weight /= length);
        Ok(vector)
    }

    fn rarity(&mut self, word: &str) -> Result<f64, Error> {
        if let Some(&known) = self.rarities.get(word) {
            return Ok(known);
        }
        let (all, with) = (self.index.abstracts(), self.index.abstracts_with(word)?);
        let rarity = ((all + 1) as f64 / (with + 1) as f64).ln();
        self.rarities.insert(word.into(), rarity);
        Ok(rarity)
    }
}
