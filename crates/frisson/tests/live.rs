//! Streamed verdicts against those of `frisson eda`, on real recordings.

use std::{env, path::PathBuf};

use frisson::{
    eda::{
        Method,
        grid::{Sampling, WINDOW_S},
        live::{Analyzer, Sensors, Update},
    },
    formats::{ReadOptions, choose_eda, discover},
};
use proptest::{
    prelude::*,
    test_runner::{RngSeed, TestRunner},
};

const LONGEST_WAIT_S: f64 = 10.0;

#[test]
fn any_pieces_of_any_recording_give_its_verdicts_within_ten_seconds() {
    let Some(data) = env::var_os("FRISSON_DATA").map(PathBuf::from) else {
        return println!("skipped: FRISSON_DATA is not set");
    };
    let paths = ["labelled/recordings.csv", "devices/e4"].map(|path| data.join(path));
    let sources = discover(&paths, &ReadOptions::default()).unwrap().sources;
    assert!(sources.len() >= 30);
    let method = Method::default();
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 3,
        failure_persistence: None,
        ..Default::default()
    };
    let mut runner = TestRunner::new(config);
    for source in sources {
        let recording = source.read().unwrap();
        let signal = &choose_eda(&source.path, &recording, &source.options).unwrap().signal;
        let whole = method.screen(&source, &recording).unwrap().windows;
        let sensors = Sensors { eda: Sampling::of(signal), temperature: None, acceleration: None };
        let values = signal.values();
        let sizes =
            prop::collection::vec(prop_oneof![1..3_usize, 3..60_usize, 60..6000_usize], 1..6);
        runner = TestRunner::new_with_rng(runner.config().clone(), runner.new_rng());
        let outcome = runner.run(&sizes, |sizes| {
            let mut analyzer = Analyzer::new(&sensors, &method.settings, &method.model, 3600.0)?;
            let (mut sizes, mut sent, mut windows) = (sizes.iter().cycle(), 0, Vec::new());
            let mut updates = Vec::new();
            let window = |it| if let Update::Window(window) = it { Some(window) } else { None };
            while sent < values.len() {
                let end = values.len().min(sent + sizes.next().unwrap());
                analyzer.push(&values[sent..end], &mut updates)?;
                windows.extend(updates.drain(..).filter_map(window));
                sent = end;
                let first_unjudged_end_s = (windows.len() + 1) as f64 * WINDOW_S;
                prop_assert!(
                    signal.offset_s + signal.rate.seconds(sent)
                        < first_unjudged_end_s + LONGEST_WAIT_S
                );
            }
            analyzer.finish(&mut updates)?;
            windows.extend(updates.into_iter().filter_map(window));
            prop_assert_eq!(windows.len(), whole.len());
            for (streamed, batch) in windows.iter().zip(&whole) {
                prop_assert_eq!(
                    (&streamed.span_s, streamed.verdict),
                    (&batch.span_s, batch.verdict)
                );
            }
            Ok(())
        });
        assert!(outcome.is_ok(), "{}: {outcome:?}", source.name);
    }
}
