//! Fits and predicts given folds on one thread, for `bench/peers/classifiers.py`.
//!
//! Reads a [`Job`] as JSON on standard input, and prints the seconds taken and the probabilities.

use std::error::Error;
use std::time::Instant;

use frisson_learn::{Examples, Matrix, Scaling, Settings};
use serde::Deserialize;

#[derive(Deserialize)]
struct Job {
    settings: Settings,
    features: Matrix,
    labels: Vec<bool>,
    /// Each fold's training rows and held-out rows.
    folds: Vec<(Vec<usize>, Vec<usize>)>,
}

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let job: Job = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
    let examples = Examples::new(job.features, job.labels)?;

    let start = Instant::now();
    let mut probabilities = Vec::new();
    for (train, test) in &job.folds {
        let model = job.settings.fit(&examples.select(train), Scaling::MinMax, 0)?;
        probabilities.extend(model.probabilities(&examples.features().select(test))?);
    }
    let seconds = start.elapsed().as_secs_f64();
    println!("{}", serde_json::json!({ "seconds": seconds, "probabilities": probabilities }));
    Ok(())
}
