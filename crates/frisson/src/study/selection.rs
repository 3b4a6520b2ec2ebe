//! Which abstract a participant sees next. Nothing else decides it.

use frisson_search::{Hit, Index, Judged, Ranking, Smoothing};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::{
    Content, Entry, Participant, entry,
    protocol::{Design, SearchDesign},
};
use crate::Error;

/// An abstract that was chosen for a participant.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub(super) query: String,
    pub(super) id: String,
    pub(super) snippet: String,
    pub(super) score: f64,
    /// Its place among the search results by the query alone, from 1; `None` if it was drawn at
    /// random.
    pub(super) rank: Option<usize>,
    pub(super) reranking: Option<Reranking>,
}

/// How feedback came to choose an abstract.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Reranking {
    /// How many probabilities had come for the query.
    pub probabilities: usize,
    /// What they added to its score.
    pub boost: f64,
    /// The abstract that would have been shown without them.
    pub planned: String,
}

/// One query of a participant.
struct Topic<'a> {
    design: &'a SearchDesign,
    query: &'a str,
    ranking: Ranking<'a>,
    /// The best results and the random abstracts, shuffled.
    plan: Vec<Offer>,
}

impl Participant {
    /// The next abstract of a topic, given its entries so far, from its query on. It is asked for
    /// only when it is about to be shown.
    pub fn next_abstract(&self, index: &Index, entries: &[Entry]) -> Result<Offer, Error> {
        let query = entries.iter().find_map(|entry| match &entry.content {
            Content::Query { text } => Some((text, entry.step)),
            _ => None,
        });
        let (query, step) = query.ok_or_else(|| Error::Study("There is no query yet.".into()))?;
        self.topic(index, query, step)?.next(entries)
    }

    /// Refuses, in the protocol's words, a query with too few results or too few other abstracts.
    pub fn check_query(&self, index: &Index, query: &str, step: usize) -> Result<(), Error> {
        self.topic(index, query, step).map(drop)
    }

    fn topic<'a>(
        &'a self,
        index: &'a Index,
        query: &'a str,
        step: usize,
    ) -> Result<Topic<'a>, Error> {
        let Design::Search(design) = &self.protocol.design else {
            return Err(Error::Study("This study has no queries.".into()));
        };
        let (ranking, mut random) =
            (index.rank(query, Smoothing::new(design.mu)?)?, self.random(step));
        let ranked = ranking.best_matching(design.ranked)?.into_iter().zip((1..).map(Some));
        let unrelated = ranking.unrelated(design.random, &mut random)?.into_iter();
        let hits = ranked.chain(unrelated.map(|hit| (hit, None)));
        let mut plan = Vec::from_iter(hits.map(|(hit, rank)| Offer::new(design, query, hit, rank)));
        if plan.len() < design.ranked + design.random {
            return Err(Error::Study(self.protocol.wording["too_few"].clone()));
        }
        plan.shuffle(&mut random);
        Ok(Topic { design, query, ranking, plan })
    }
}

impl Topic<'_> {
    /// Feedback fills the places of the search results, and leaves the random abstracts theirs.
    fn next(mut self, entries: &[Entry]) -> Result<Offer, Error> {
        let steps = || entries.chunk_by(|a, b| a.step == b.step);
        let shown = Vec::from_iter(steps().filter_map(entry::offer));
        let judged = Vec::from_iter(steps().filter_map(|own| {
            let probability = *entry::relevance(own)?.as_ref().ok()?;
            Some(Judged { text: &entry::offer(own)?.snippet, probability })
        }));
        let planned = self.plan.swap_remove(shown.len());
        if planned.rank.is_none() || judged.is_empty() {
            return Ok(planned);
        }
        let ranks = Vec::from_iter(shown.iter().filter_map(|offer| offer.rank));
        let Some(best) = self.ranking.candidates()?.best(&judged, &ranks)? else {
            return Ok(planned);
        };
        let reranking =
            Some(Reranking { probabilities: judged.len(), boost: best.boost, planned: planned.id });
        Ok(Offer { reranking, ..Offer::new(self.design, self.query, best.hit, Some(best.rank)) })
    }
}

impl Offer {
    fn new(design: &SearchDesign, query: &str, hit: Hit, rank: Option<usize>) -> Self {
        let snippet = hit.snippet(design.snippet_words);
        Self { query: query.into(), id: hit.id, snippet, score: hit.score, rank, reranking: None }
    }
}
