use frisson_eda::Artifacts;
use frisson_events::{Flag, Marker, Reason, Settings, Study, averages};

use crate::{Person, assert_close, noise, people, study};

fn reason(study: &Study, trial: usize, channel: usize) -> Option<Reason> {
    study.trials[trial].measurements[channel].epoch.as_ref().err().copied()
}

#[test]
fn a_response_is_scored_by_its_onset_though_it_peaks_after_the_window() {
    let settings = Settings { window: [-2.0, 4.0], ..Settings::default() };
    let study = study(&people(1), &settings);
    let scores = |trial: usize| study.trials[trial].measurements[0].epoch.as_ref().unwrap().scores;
    let response = scores(2).response.unwrap();
    assert_close(response.onset_s, 3.2, 0.4);
    assert_close(response.amplitude_us, 0.4, 0.03);
    assert!(response.peak_s > 4.0);
    assert_eq!((scores(3).response, scores(3).magnitude_us()), (None, Some(0.0)));
}

#[test]
fn the_averages_show_what_was_planted_whatever_each_persons_gain() {
    let study = study(&people(5), &Settings::default());
    let brow = &averages::averages(&study)[2];
    let interval = |slice: usize| brow.points[slice].interval.clone().unwrap();
    assert!(*interval(2).start() > 0.4 && *interval(2).end() < 0.9, "{:?}", interval(2));
    assert!(interval(5).contains(&0.0));
    assert!(brow.effects[2].unwrap().p_value < 0.01);
}

#[test]
fn what_cannot_be_measured_is_named_and_left_out() {
    let mut people = people(4);
    people[0].markers[0].onset_s = 1.0;
    people[0].markers[1].onset_s = 1e9;
    people[0]
        .edit(1, |time_s, value| if (61.0..62.0).contains(&time_s) { f64::NAN } else { value });
    people[1].recording.channels.pop();
    people[2].edit(1, |_, _| 0.3);
    people[3].markers.iter_mut().for_each(|marker| *marker = Marker::new(marker.onset_s, "a", []));
    let study = study(&people, &Settings::default());

    let reasons = [0, 1, 2, 12, 24].map(|trial| reason(&study, trial, 1).unwrap());
    use Reason::{Flat, Gap, MissingChannel, OutsideRecording};
    assert_eq!(reasons, [OutsideRecording, OutsideRecording, Gap, MissingChannel, Flat]);
    let counts = study.exclusions(averages::left_out(&study));
    let one_class = counts.iter().filter(|(why, _)| why.reason == Reason::MissingClass);
    let one_class: Vec<_> = one_class.map(|(why, count)| (&*why.participant, *count)).collect();
    assert_eq!(one_class, [("p3", 12), ("p3", 12)]);
    let participants: Vec<_> =
        averages::averages(&study).iter().map(|it| it.participants.len()).collect();
    assert_eq!(participants, [3, 3, 1, 1]);
}

#[test]
fn an_artifact_costs_only_the_conductance_and_can_be_overruled() {
    let mut people = [Person::new(0)];
    let mut noise = noise(9);
    let jolts: Vec<f64> = (0..8).map(|_| noise()).collect();
    people[0].edit(0, |time_s, value| match time_s {
        81.0..84.0 => value - 1.5 + jolts[(2.0 * (time_s - 81.0)) as usize],
        _ => value,
    });
    let unrepaired = Settings { artifacts: Some(Artifacts::Exclude), ..Settings::default() };
    let screened = study(&people, &unrepaired);
    assert_eq!(reason(&screened, 3, 0), Some(Reason::Flagged(Flag::Artifact)));
    assert_eq!(reason(&screened, 3, 1), None);

    let lenient = study(&people, &Settings { exclude: Some(Vec::new()), ..unrepaired.clone() });
    assert_eq!(reason(&lenient, 3, 0), None);
    assert_eq!(lenient.trials[3].measurements[0].flags, [Flag::Artifact]);

    people[0].markers[3].columns.push(("include".into(), "1".into()));
    people[0].markers[4].columns.push(("include".into(), "0".into()));
    let overruled = study(&people, &unrepaired);
    assert_eq!([3, 4].map(|trial| reason(&overruled, trial, 0)), [None, Some(Reason::ByUser)]);
}

#[test]
fn loose_sensors_are_left_out_and_non_responders_only_flagged() {
    let mut people = people(2);
    people[0].edit(0, |_, value| value / 200.0);
    people[1].edit(0, |time_s, _| 5.0 - time_s / 500.0);
    let study = study(&people, &Settings::default());
    assert_eq!(reason(&study, 0, 0), Some(Reason::Flagged(Flag::LooseSensor)));
    assert_eq!(reason(&study, 12, 0), None);
    assert_eq!(study.trials[12].measurements[0].flags, [Flag::NonResponder]);
}

#[test]
fn a_repaired_trial_is_kept_with_its_true_course_unless_artifacts_are_excluded() {
    let mut people = [Person::new(0)];
    let conductance = |study: &Study| study.trials[2].measurements[0].clone();
    let sound = conductance(&study(&people, &Settings::default())).epoch.unwrap();
    people[0]
        .edit(0, |time_s, value| if (60.4..61.8).contains(&time_s) { 0.7 * value } else { value });

    let repaired = conductance(&study(&people, &Settings::default()));
    assert_eq!(repaired.flags, [Flag::Repaired]);
    let scores = repaired.epoch.unwrap().scores;
    assert_close(scores.magnitude_us().unwrap(), 0.4, 0.05);
    assert_close(scores.change().unwrap(), sound.scores.change().unwrap(), 0.05);

    for flag in [Flag::Artifact, Flag::Repaired] {
        let strict = Settings { exclude: Some(vec![flag]), ..Settings::default() };
        assert_eq!(reason(&study(&people, &strict), 2, 0), Some(Reason::Flagged(flag)));
    }
}

#[test]
fn lost_samples_cost_no_trial_and_a_stuck_sensor_is_no_missing_response() {
    let (mut people, mut noise) = (people(2), noise(4));
    people[0].edit(0, |_, value| if noise() > 1.0 { f64::NAN } else { value });
    people[1].edit(0, |time_s, value| if (55.0..90.0).contains(&time_s) { 5.0 } else { value });
    let study = study(&people, &Settings::default());
    let responded =
        |trial: usize| study.trials[trial].measurements[0].epoch.as_ref().unwrap().scores.responded;
    assert!((0..12).all(|trial| responded(trial) == Some(trial % 2 == 0)));
    assert_eq!(
        [14, 15, 16].map(|trial| reason(&study, trial, 0)),
        [Some(Reason::Flat), Some(Reason::Flat), None]
    );
}

#[test]
fn someone_whose_responses_noise_would_hide_is_no_non_responder() {
    let (mut people, mut noise) = (people(1), noise(5));
    people[0].edit(0, |_, _| 5.0 + 0.2 * noise());
    for trial in study(&people, &Settings::default()).trials {
        let conductance = &trial.measurements[0];
        assert!(!conductance.flags.contains(&Flag::NonResponder));
        assert_eq!(conductance.epoch.as_ref().unwrap().scores.responded, None);
    }
}
