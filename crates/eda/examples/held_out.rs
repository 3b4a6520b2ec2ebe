//! Analyses signals with a repair network that has not seen them, for `bench.accuracy.responses`.
//!
//! Its argument is the network's file. It reads a JSON line of `[rate, samples]` for each signal,
//! and answers with a line of what it found.

use std::{env, error::Error, fs, io};

use frisson_eda::{Analysis, Screening, Settings, artifacts::Model, repair::Network};
use frisson_signal::{Rate, Recording, Signal, Unit};
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("give the file of a repair network")?;
    let (network, settings) =
        (Network::from_json(&fs::read_to_string(path)?)?, Settings::default());
    for line in io::stdin().lines() {
        let (rate, samples): (Rate, Vec<f64>) = serde_json::from_str(&line?)?;
        let signal = Signal::new(samples, rate, Unit::Microsiemens);
        let screening = Screening::new(
            &Recording::default(),
            &signal,
            settings.recipe,
            Model::built_in(),
            &[],
        )?;
        let analysis = Analysis::of(screening, &settings, rate, &network)?;
        let found = json!({
            "responses": analysis.responses,
            "overall": analysis.overall(),
            "repaired_us": analysis.repaired,
            "states": analysis.states,
        });
        println!("{found}");
    }
    Ok(())
}
