use std::sync::LazyLock;

use frisson_eda::{Artifacts, Recipe};
use frisson_events::relevance::{Dataset, FeatureSet, Model, Protocol, Settings};
use frisson_events::{Study, features};
use frisson_signal::Signal;

use crate::{Person, RATE, assert_close, people, study};

fn cut_as(recipe: Recipe) -> frisson_events::Settings {
    frisson_events::Settings { recipe, exclude: Some(Vec::new()), ..Default::default() }
}

static STUDY: LazyLock<Study> = LazyLock::new(|| study(&people(8), &cut_as(Recipe::Default)));

struct Summary {
    name: String,
    accuracy: f64,
    p_value: f64,
    probabilities: Vec<f64>,
}

fn evaluate(dataset: &Dataset) -> Vec<Summary> {
    let protocol = Protocol::new(dataset).unwrap();
    let held_out: Vec<_> =
        protocol.folds().iter().map(|fold| protocol.run(fold).unwrap()).collect();
    let outcomes = protocol.outcomes(&held_out).into_iter().map(|outcome| Summary {
        accuracy: outcome.scores().confusion.accuracy().unwrap(),
        p_value: outcome.permutation_p().unwrap(),
        probabilities: outcome.predictions.iter().map(|it| it.probability).collect(),
        name: outcome.name,
    });
    outcomes.collect()
}

#[test]
fn planted_effects_are_predicted_and_shuffled_classes_are_not() {
    let settings = Settings { personal: true, ..Settings::default() };
    let dataset = Dataset::new(&STUDY, &settings).unwrap();
    let results = evaluate(&dataset);
    let names: Vec<&str> = results.iter().map(|result| &*result.name).collect();
    assert_eq!(names, ["bemkl", "bemkl-m1", "bemkl-m2", "bemkl-m3", "bemkl-personal"]);
    assert!(results.iter().all(|result| result.accuracy > 0.9 && result.p_value < 0.001));

    let shuffled = &evaluate(&dataset.shuffled(1))[0];
    assert!(shuffled.accuracy < 0.62 && shuffled.p_value > 0.05);
}

#[test]
fn a_held_out_persons_classes_have_no_say_in_their_predictions() {
    let settings = Settings { feature_sets: vec![FeatureSet::Auto], ..Settings::default() };
    let mut dataset = Dataset::new(&STUDY, &settings).unwrap();
    let before = evaluate(&dataset).remove(0).probabilities;
    dataset.rows[..5].iter_mut().for_each(|row| row.positive = !row.positive);
    let after = evaluate(&dataset).remove(0).probabilities;
    assert_eq!(before[..12], after[..12]);
    assert_ne!(before[12..], after[12..]);
}

#[test]
fn the_papers_protocol_ranks_on_one_half_and_tests_on_the_other() {
    let (study, settings) = (study(&people(8), &cut_as(Recipe::Paper)), Settings::default());
    let dataset = Dataset::new(&study, &settings).unwrap();
    let protocol = Protocol::new(&dataset).unwrap();
    assert_eq!(protocol.folds().len(), 4);
    let (names, ranking) = (features::names(&study.window), protocol.ranking());
    for (channel, planted) in [(0, "l4"), (1, "h0")] {
        let standing = ranking.0[channel].iter().find(|it| names[it.feature] == planted).unwrap();
        assert_eq!((standing.rank, &standing.votes[..]), (1, &[36.0; 4][..]));
    }
}

#[test]
fn an_extra_view_predicts_what_the_signals_cannot() {
    let mut people = people(4);
    for person in &mut people {
        for (trial, marker) in person.markers.iter_mut().enumerate() {
            let class = trial / 2 % 2;
            marker.columns[0].1 = ["a", "b"][class].into();
            marker.columns.push(("reading_s".into(), (4 + 5 * class + trial % 3).to_string()));
        }
    }
    let study = study(&people, &cut_as(Recipe::Default));
    let accuracy = |views: Vec<String>| {
        let settings =
            Settings { views, feature_sets: vec![FeatureSet::M1], ..Settings::default() };
        evaluate(&Dataset::new(&study, &settings).unwrap())[0].accuracy
    };
    assert!(accuracy(vec!["reading_s".into()]) > 0.95);
    assert!(accuracy(Vec::new()) < 0.8);
}

#[test]
fn a_saved_model_gives_a_new_person_the_same_answer_live_as_from_files() {
    let settings = Settings::default();
    let text = Model::train(&Dataset::new(&STUDY, &settings).unwrap()).unwrap().to_json();
    let model = Model::from_json(&text).unwrap();
    let newcomer = [Person::new(99)];
    let study = study(&newcomer, model.settings());
    let signals: Vec<&Signal> =
        newcomer[0].recording.channels.iter().map(|it| &it.signal).collect();
    let calibration = model.calibrate(&signals).unwrap();

    for trial in &study.trials {
        let from_files = model.predict(trial, &study).unwrap().unwrap();
        assert_eq!(model.class_at(from_files), study.classes()[trial.class.unwrap()]);
        let onset_s = trial.marker.onset_s;
        let [eda, brow] = [0, 1].map(|channel| {
            let Signal { samples, unit, .. } = signals[channel];
            let held = samples.slice(signals[channel].indices(onset_s - 3.0..onset_s + 7.0));
            Signal { offset_s: onset_s - 3.0, ..Signal::new(held.to_vec(), RATE, unit.clone()) }
        });
        let live = model.probability(&calibration, &[&eda, &brow], onset_s, &[]).unwrap();
        assert_close(live, from_files, 0.01);
        assert!(model.probability(&calibration, &[&eda, &brow], onset_s + 2.0, &[]).is_err());
    }

    let first_version = text.replacen("\"version\":2", "\"version\":1", 1);
    let older = Model::from_json(&first_version.replacen("\"artifacts\":\"repair\",", "", 1));
    assert_eq!(model.settings().artifacts(), Artifacts::Repair);
    assert_eq!(older.unwrap().settings().artifacts(), Artifacts::Exclude);
    let newer = Model::from_json(&text.replacen("\"version\":2", "\"version\":3", 1));
    assert!(newer.unwrap_err().to_string().contains("version 3"));
    assert!(Model::from_json(&text.replacen("\"place\":", "\"place\":99", 1)).is_err());
}
