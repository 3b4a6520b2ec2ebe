//! The ranking, against its formula and against the Cranfield collection.

mod cranfield;

use std::{fs, path::Path};

use frisson_search::{Builder, Error, Index, Judged, Smoothing};
use rand::{SeedableRng, rngs::ChaCha8Rng};

fn index_of(texts: &[&str], folder: Option<&Path>) -> Index {
    let mut builder = Builder::new(folder).unwrap();
    for (number, text) in texts.iter().enumerate() {
        builder.add(&number.to_string(), text).unwrap();
    }
    builder.finish().unwrap()
}

#[test]
fn scores_are_the_formula_with_exact_lengths() {
    let long = "cat ".repeat(40) + &"dog ".repeat(961);
    let index = index_of(&["The CAT, the hat.", &long, "hat"], None);
    let hits = index.rank("cat unseen cat hat", Smoothing::new(10.0).unwrap()).unwrap().best(9);
    let likelihood = |count: f64, uses: f64, length: f64| {
        ((count + 10.0 * uses / 1006.0) / (length + 10.0)).ln()
    };
    let counts = [(1.0, 1.0, 4.0), (40.0, 0.0, 1001.0), (0.0, 1.0, 1.0)];
    let hits = hits.unwrap();
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| &*hit.id)), ["0", "2", "1"]);
    for hit in hits {
        let (cats, hats, length) = counts[hit.id.parse::<usize>().unwrap()];
        let expected = 2.0 * likelihood(cats, 41.0, length) + likelihood(hats, 2.0, length);
        assert!((hit.score - expected).abs() < 1e-12, "{hit:?}");
    }
}

#[test]
fn unrelated_abstracts_share_no_word_with_the_query() {
    let index = index_of(&["red fox", "Red hen", "", "blue hen", "grey owl"], None);
    let ranking = index.rank("red owl", Smoothing::default()).unwrap();
    let unrelated = ranking.unrelated(3, &mut ChaCha8Rng::seed_from_u64(1)).unwrap();
    assert_eq!(Vec::from_iter(unrelated.iter().map(|hit| &*hit.text)), ["blue hen"]);
    assert_eq!(ranking.best_matching(9).unwrap().len(), 3);
    assert_eq!(index.rank("zebra", Smoothing::default()).unwrap().best(9).unwrap(), []);
}

#[test]
fn only_a_folder_with_nothing_but_an_index_may_be_replaced() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(Index::open(folder.path()), Err(Error::NotAnIndex)));
    index_of(&["one", "two"], Some(folder.path()));
    assert_eq!(Index::open(folder.path()).unwrap().abstracts(), 2);
    assert!(Index::fills(folder.path()));
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    assert!(!Index::fills(folder.path()));
}

#[test]
fn feedback_brings_forward_what_is_like_a_relevant_text() {
    let texts = ["jaguar car engine", "jaguar cat forest", "jaguar engine oil", "jaguar cat prey"];
    let index = index_of(&texts, None);
    let mut candidates = index.rank("jaguar", Smoothing::default()).unwrap().candidates().unwrap();
    let mut next = |text, probability| {
        candidates.best(&[Judged { text, probability }], &[1, 2]).unwrap().unwrap()
    };
    assert_eq!((next(texts[1], 0.9).rank, next(texts[0], 0.9).rank), (4, 3));
    assert_eq!((next(texts[0], 0.1).rank, next(texts[0], 0.1).boost), (3, 0.0));
    assert_eq!(candidates.best(&[], &[1, 2, 3, 4]).unwrap(), None);
}
