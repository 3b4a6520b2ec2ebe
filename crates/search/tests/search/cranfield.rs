use std::{collections::HashSet, env, fs, path::Path};

use frisson_search::{Builder, Candidates, Index, Judged, Smoothing};
use frisson_signal::stats;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rand_distr::StandardNormal;

struct Query {
    text: String,
    relevant: HashSet<String>,
}

fn collection() -> Option<(Index, Vec<Query>)> {
    let Some(data) = env::var_os("FRISSON_DATA") else {
        println!("skipped: FRISSON_DATA is not set");
        return None;
    };
    let folder = Path::new(&data).join("cranfield");
    let pairs = |name: &str| -> Vec<(String, String)> {
        let mut table = csv::Reader::from_path(folder.join(name)).unwrap();
        table.deserialize().map(Result::unwrap).collect()
    };
    let mut builder = Builder::new(None).unwrap();
    for line in fs::read_to_string(folder.join("abstracts.jsonl")).unwrap().lines() {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        builder.add(row["id"].as_str().unwrap(), row["abstract"].as_str().unwrap()).unwrap();
    }
    let judgments = pairs("relevant.csv");
    let query = |(name, text)| {
        let own = judgments.iter().filter(|(query, _)| *query == name);
        Query { text, relevant: own.map(|(_, id)| id.clone()).collect() }
    };
    Some((builder.finish().unwrap(), pairs("queries.csv").into_iter().map(query).collect()))
}

/// The expected figures come from an independent implementation of query likelihood.
#[test]
fn mean_average_precision() {
    let Some((index, queries)) = collection() else { return };
    for (mu, expected) in [(2000.0, 0.2333), (300.0, 0.2459)] {
        let average_precision = |Query { text, relevant }: &Query| {
            let ranking = index.rank(text, Smoothing::new(mu).unwrap()).unwrap();
            let ranked = ranking.best(usize::MAX).unwrap().into_iter().zip(1..);
            let found = ranked.filter(|(hit, _)| relevant.contains(&hit.id)).zip(1..);
            let precisions = found.map(|((_, rank), count)| f64::from(count) / f64::from(rank));
            precisions.sum::<f64>() / relevant.len() as f64
        };
        let mean = stats::mean(queries.iter().map(average_precision)).unwrap();
        println!("MAP {mean:.4} at mu {mu}");
        assert!((mean - expected).abs() < 5e-4);
    }
}

/// How many of ten results are relevant, when `judge` gives each a probability. As in a session,
/// that comes while the next is being read, and so counts from the one after.
fn found(candidates: &mut Candidates, query: &Query, mut judge: impl FnMut(bool) -> f64) -> f64 {
    let (mut read, mut shown, mut count) = (Vec::<(String, f64)>::new(), Vec::new(), 0.0);
    for place in 0..10_usize {
        let arrived = read[..place.saturating_sub(1)].iter();
        let judged = arrived.map(|(text, probability)| Judged { text, probability: *probability });
        let next = candidates.best(&Vec::from_iter(judged), &shown).unwrap().unwrap();
        let is_relevant = query.relevant.contains(&next.hit.id);
        count += f64::from(is_relevant);
        read.push((next.hit.snippet(40), judge(is_relevant)));
        shown.push(next.rank);
    }
    count
}

/// The judgments are real, and the model is simulated: its evidence is normal, and higher by
/// `separation` for a relevant abstract. The feedback's weight was chosen on the other queries.
#[test]
fn simulated_feedback_helps_when_its_model_is_informative() {
    let Some((index, queries)) = collection() else { return };
    let search = |query| {
        let Query { text, .. } = &query;
        let mut candidates = index.rank(text, Smoothing::default()).unwrap().candidates().unwrap();
        (found(&mut candidates, &query, |_| 0.5), candidates, query)
    };
    let mut searches = Vec::from_iter(queries.into_iter().skip(1).step_by(2).map(search));
    println!("without feedback: {:.2}", stats::mean(searches.iter().map(|it| it.0)).unwrap());
    // Where a model knows nothing, it is still as sure of itself as the next.
    for (auc, separation, sureness) in
        [(0.5, 0.0, 0.58), (0.66, 0.58, 0.58), (0.9, 1.81, 1.81), (0.99, 3.29, 3.29)]
    {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut judge = |is_relevant: bool| {
            let noise: f64 = random.sample(StandardNormal);
            let evidence = separation * (f64::from(is_relevant) - 0.5) + noise;
            1.0 / (1.0 + (-sureness * evidence).exp())
        };
        let gains = searches
            .iter_mut()
            .map(|(without, candidates, query)| found(candidates, query, &mut judge) - *without);
        let gains = Vec::from_iter(gains);
        let gain = stats::mean(gains.iter().copied()).unwrap();
        let error = stats::standard_deviation(gains.iter().copied()).unwrap();
        let error = error / (gains.len() as f64).sqrt();
        println!("AUC {auc}: {gain:+.2}, standard error {error:.2}");
        assert!(auc < 0.9 || gain > 2.0 * error);
    }
}
