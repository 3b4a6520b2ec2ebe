//! Query likelihood: the sum over the query's words of `ln((count + μ·share) / (length + μ))`,
//! where `share` is the word's share of all the words in the corpus.

use rand::{Rng, seq::IndexedRandom};

use crate::{Error, Index, fields};

/// Counts below this, which are nearly all, have their logarithm looked up.
const TABULATED_COUNTS: usize = 32;

/// μ: how many words of the corpus at large are mixed into each abstract.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Smoothing(f64);

impl Smoothing {
    /// The usual μ.
    pub const USUAL: f64 = 2000.0;

    /// Checks a value of μ.
    pub fn new(mu: f64) -> Result<Self, Error> {
        if (1e-3..=1e9).contains(&mu) { Ok(Self(mu)) } else { Err(Error::Smoothing(mu)) }
    }
}

impl Default for Smoothing {
    fn default() -> Self {
        Self(Self::USUAL)
    }
}

/// An abstract, as a query finds it.
#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    /// Its id in the corpus.
    pub id: String,
    /// The natural logarithm of the query's likelihood.
    pub score: f64,
    /// The whole abstract.
    pub text: String,
}

impl Hit {
    /// Its first words.
    pub fn snippet(&self, words: usize) -> String {
        Vec::from_iter(self.text.split_whitespace().take(words)).join(" ")
    }
}

/// Every abstract's score for one query.
#[derive(Debug)]
pub struct Ranking<'a> {
    pub(crate) index: &'a Index,
    mu: f64,
    /// The query's words that the corpus has, with repeats.
    words: f64,
    /// The sum of `ln(μ·share)`, which is what words that an abstract lacks give.
    floor: f64,
    /// What each abstract gains over that floor; zero if it has no word of the query.
    gains: Vec<f64>,
}

impl Index {
    /// Scores every abstract. Words that none has are ignored.
    pub fn rank(&self, query: &str, Smoothing(mu): Smoothing) -> Result<Ranking<'_>, Error> {
        let gains = vec![0.0; self.abstracts()];
        let mut ranking = Ranking { index: self, mu, words: 0.0, floor: 0.0, gains };
        for (word, repeats) in fields::count_words(query) {
            let mut uses = 0;
            self.postings(&word, |_, count| uses += u64::from(count))?;
            if uses > 0 {
                ranking.add(&word, repeats, mu * uses as f64 / self.words as f64)?;
            }
        }
        Ok(ranking)
    }
}

impl Ranking<'_> {
    fn add(&mut self, word: &str, repeats: f64, prior: f64) -> Result<(), Error> {
        self.words += repeats;
        self.floor += repeats * prior.ln();
        let gain = |count: usize| repeats * (count as f64 / prior).ln_1p();
        let table: [f64; TABULATED_COUNTS] = std::array::from_fn(gain);
        Ok(self.index.postings(word, |place, count| {
            let count = count as usize;
            self.gains[place] += table.get(count).copied().unwrap_or_else(|| gain(count));
        })?)
    }

    /// The likeliest abstracts, best first and ties in the corpus's order. There are none if the
    /// corpus has no word of the query.
    pub fn best(&self, limit: usize) -> Result<Vec<Hit>, Error> {
        self.best_of(0..if self.words > 0.0 { self.gains.len() } else { 0 }, limit)
    }

    /// The likeliest of the abstracts that have a word of the query.
    pub fn best_matching(&self, limit: usize) -> Result<Vec<Hit>, Error> {
        self.best_of((0..self.gains.len()).filter(|&place| self.gains[place] > 0.0), limit)
    }

    /// Abstracts drawn at random from those that have no word of the query, and are not empty.
    pub fn unrelated(&self, limit: usize, random: &mut impl Rng) -> Result<Vec<Hit>, Error> {
        let suits = |&place: &usize| self.gains[place] == 0.0 && self.index.lengths[place] > 0;
        let places: Vec<usize> = (0..self.gains.len()).filter(suits).collect();
        places.sample(random, limit).map(|&place| self.hit(place)).collect()
    }

    fn best_of(
        &self,
        places: impl Iterator<Item = usize>,
        limit: usize,
    ) -> Result<Vec<Hit>, Error> {
        let order = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        // An abstract that could not be kept even if it were empty is spared its logarithm.
        let empty_score = self.floor - self.words * self.mu.ln();
        let (mut scored, mut least_gain) = (Vec::new(), f64::NEG_INFINITY);
        for place in places {
            if self.gains[place] >= least_gain {
                scored.push((self.score(place), place));
                if scored.len() > limit.saturating_mul(2) {
                    least_gain =
                        scored.select_nth_unstable_by(limit, order).1.0 - empty_score - 1e-9;
                    scored.truncate(limit);
                }
            }
        }
        scored.sort_unstable_by(order);
        scored.into_iter().take(limit).map(|(_, place)| self.hit(place)).collect()
    }

    fn score(&self, place: usize) -> f64 {
        let length = f64::from(self.index.lengths[place]);
        self.floor + self.gains[place] - self.words * (length + self.mu).ln()
    }

    fn hit(&self, place: usize) -> Result<Hit, Error> {
        let [id, text] = self.index.fetch(place)?;
        Ok(Hit { id, score: self.score(place), text })
    }
}
