//! Manifests, labels and events.

use frisson_formats::{
    ReadOptions, Source, discover,
    events::read_events,
    labels::{Label, LabelRow, read_labels},
};
use frisson_signal::{Rate, Recording, Unit};

use crate::support::{Folder, real_data};

pub const LABELS: &str = "recording,start_s,end_s,rater,label\nsub/a.csv,0,5.5,r1,artifact\n";
pub const EVENTS: &str = "onset\tduration\ttrial_type\tparticipant\trating\n9\t1\tsad\tP2\t3\n4.5\tn/a\thappy\tP1\tn/a\n";
pub const MANIFEST: &str = "Study\n\nRecording;Participant ID;Unit;Rate (Hz);Notes\nsub\\a.csv;007;µS;7,5;left, dry\nlost.csv;008;;;\n";

fn labels(content: &str) -> Result<Vec<LabelRow>, String> {
    let folder = Folder::new();
    let rows = read_labels(&folder.write("labels.csv", content), &ReadOptions::default());
    rows.map_err(|error| error.to_string())
}

fn listed(manifest: &str) -> Result<Vec<Source>, String> {
    let folder = Folder::new();
    let found = discover(&[folder.write("study.csv", manifest)], &ReadOptions::default());
    found.map(|found| found.sources).map_err(|error| error.to_string())
}

#[test]
fn a_manifest_sets_options_and_carries_columns() {
    let [lost, source] = &listed(MANIFEST).unwrap()[..] else { panic!() };
    assert_eq!(
        (&*source.name, source.column("participant"), source.column("notes")),
        ("sub/a.csv", Some("007"), Some("left, dry"))
    );
    assert_eq!(
        (&source.options.unit, source.options.rate),
        (&Some(Unit::Microsiemens), Rate::new(7.5).ok())
    );
    assert!(lost.read().unwrap_err().to_string().contains("lost.csv: no such file"));
}

#[test]
fn a_file_may_be_listed_once_for_each_channel() {
    let sources = listed("recording,channel\na.csv,left\na.csv,right\n").unwrap();
    assert_eq!([&*sources[0].name, &*sources[1].name], ["a.csv (left)", "a.csv (right)"]);
}

#[test]
fn faults_in_a_manifest_name_the_line() {
    for (manifest, expected) in [
        ("recording\na.csv\n./a.csv\n", "line 3: `a.csv` is in study.csv, line 2 too"),
        (
            "recording,participant\na.csv,P1\nb.csv,p1\n",
            "line 3: in column `participant`, `p1` is `P1` in study.csv, line 2",
        ),
        ("recording,condition\na.csv,rest\nb.csv,rest.\n", "`rest.` is `rest`"),
        ("recording,include\na.csv,maybe\n", "line 2: `include` is `maybe`"),
        ("recording,unit\na.csv,volts\n", "line 2: in column `unit`, `volts` is not a known unit"),
        ("recording,rate\na.csv,0\n", "line 2: in column `rate`"),
        ("recording,side\n,left\n", "line 2: in column `recording`, there is no value"),
        ("recording,side\n", "lists no recordings"),
    ] {
        let message = listed(manifest).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn labels_are_read_however_they_are_saved() {
    let typed = "Labels\n;\nLabel;Rater;Start (s);End (s);Recording\n Artefact ;r1;0;5,5;sub\\a.csv\n;;;;\nTotal;;0;5,5;\n";
    for content in [LABELS, typed] {
        let [row] = &labels(content).unwrap()[..] else { panic!() };
        assert_eq!(
            (&*row.recording, row.start_s, row.end_s, &*row.rater, row.label),
            ("sub/a.csv", 0.0, 5.5, "r1", Label::Artifact)
        );
    }
}

#[test]
fn faults_in_labels_name_the_line() {
    for (from, to, expected) in [
        ("artifact", "1", "line 2: `1` is not a label"),
        ("0,5.5", "6,5.5", "line 2: the span from 6 s to 5.5 s"),
        ("5.5", "", "line 2: in column `end_s`, there is no value"),
        ("end_s", "end_ms", "line 1: has no `end_s` column"),
        ("rater", "label", "line 1: has two columns called `label`"),
    ] {
        let message = labels(&LABELS.replace(from, to)).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_study_s_events_go_to_their_participants() {
    let events =
        read_events(&Folder::new().write("events.tsv", EVENTS), &ReadOptions::default()).unwrap();
    assert_eq!(
        (events[0].event.onset_s, events[0].event.duration_s, events[0].column("rating")),
        (4.5, 0.0, None)
    );
    let source = &listed("recording,participant\na.csv,P2\n").unwrap()[0];
    let [own] = &source.events(&Recording::default(), Some(&events)).unwrap()[..] else { panic!() };
    assert_eq!((&*own.event.label, own.column("rating")), ("sad", Some("3")));
}

#[test]
fn every_expert_label_names_a_recording_that_can_be_analysed() {
    let Some(folder) = real_data().map(|data| data.join("labelled")) else { return };
    let sources =
        discover(&[folder.join("recordings.csv")], &ReadOptions::default()).unwrap().sources;
    for source in &sources {
        crate::support::analysable(&source.path, &source.options).unwrap();
    }
    let labels = read_labels(&folder.join("labels.csv"), &ReadOptions::default()).unwrap();
    assert_eq!(labels.len(), 3 * 11_759);
    assert!(labels.iter().all(|row| sources.iter().any(|source| source.name == row.recording)));
}

#[test]
fn a_rater_may_be_called_anything() {
    for (cell, rater) in [("NA", "NA"), ("'@sam", "@sam"), ("'t Hart", "'t Hart")] {
        assert_eq!(labels(&LABELS.replace("r1", cell)).unwrap()[0].rater, rater);
    }
}

#[test]
fn accents_days_and_sides_have_one_spelling() {
    let manifest = "recording,participant,day,side\na.csv,Zo\u{e9},03/04/2024,Left\nb.csv,Zoe\u{301},13/04/2024,left\n";
    for (source, day) in listed(manifest).unwrap().iter().zip(["2024-04-03", "2024-04-13"]) {
        let cells = ["participant", "day", "side"].map(|name| source.column(name).unwrap());
        assert_eq!(cells, ["Zo\u{e9}", day, "left"]);
    }
}

#[test]
fn a_manifest_is_told_from_samples_by_its_changing_names() {
    let rows = |names: [&str; 3]| {
        let rows = names.iter().zip(1..).map(|(name, row)| format!("{name},10:0{row},2.{row}\n"));
        listed(&format!("recording,time,level_uS\n{}", rows.collect::<String>())).unwrap()
    };
    assert_eq!(rows(["a.csv", "b.csv", "c.csv"]).len(), 3);
    assert_eq!(rows(["a.csv"; 3])[0].name, "study.csv");
}

#[test]
fn numbers_are_carried_with_decimal_points_and_lists_as_they_are() {
    let manifest =
        "recording;Subject;age;drop_tags;note\na.csv;007;21,5;3,7;1,5\nb.csv;008;;2;dry\n";
    let source = &listed(manifest).unwrap()[0];
    let cells =
        ["participant", "age", "drop_tags", "note"].map(|name| source.column(name).unwrap());
    assert_eq!(cells, ["007", "21.5", "3,7", "1,5"]);
}

#[test]
fn events_say_whose_they_are_under_any_name_for_a_participant() {
    let table = "subject_id;onset;rating\nP1;1,5;2,5\nP2;3;4,5\n";
    let events =
        read_events(&Folder::new().write("e.csv", table), &ReadOptions::default()).unwrap();
    let source = &listed("recording,participant\na.csv,P2\n").unwrap()[0];
    let [own] = &source.events(&Recording::default(), Some(&events)).unwrap()[..] else { panic!() };
    assert_eq!((own.event.onset_s, own.column("rating")), (3.0, Some("4.5")));
}

#[test]
fn a_parquet_manifest_is_told_from_samples_too() {
    for (names, sources) in [(["a.csv", "b.csv", "c.csv"], 3), (["a.csv"; 3], 1)] {
        let table = frisson_table::Table::new("study", "")
            .text("recording", "", names)
            .number("time_s", "", [0.0, 1.0, 2.0])
            .number("level_uS", "", [2.0; 3]);
        let (folder, mut bytes) = (Folder::new(), Vec::new());
        table.write(frisson_table::Format::Parquet, &mut bytes).unwrap();
        let found = discover(&[folder.write("study.parquet", bytes)], &ReadOptions::default());
        assert_eq!(found.unwrap().sources.len(), sources);
    }
}
