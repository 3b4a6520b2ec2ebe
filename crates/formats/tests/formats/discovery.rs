//! Finding recordings in folders.

use std::path::PathBuf;

use frisson_formats::{Discovery, ReadOptions, discover};

use crate::{
    devices::{E4_EDA, WFDB_HEADER, wfdb_signals},
    sheets::LABELS,
    support::{Folder, zipped},
};

const TABLE: &str = "time_s,eda_uS\n0,1\n1,2\n";

fn search(paths: &[PathBuf]) -> Discovery {
    discover(paths, &ReadOptions::default()).unwrap()
}

fn names(found: &Discovery) -> Vec<&str> {
    found.sources.iter().map(|source| &*source.name).collect()
}

#[test]
fn a_search_finds_each_recording_once_and_says_what_it_passed_over() {
    let folder = Folder::new();
    for (name, content) in [
        ("P1/EDA.csv", E4_EDA),
        ("P1/tags.csv", ""),
        ("P1/info.txt", "about the files"),
        ("P2/day 1.csv", TABLE),
        ("P2/._day 1.csv", "\0\u{5}"),
        ("P2/failed.csv", ""),
        ("P2/heart.csv", "time_s,hr\n0,60\n1,61\n"),
        ("P3/r.hea", WFDB_HEADER),
        ("README.md", "EDA from 3 people"),
        ("labels.csv", &LABELS.replace("end_s", "eda_ok")),
        ("bids/dataset_description.json", "{}"),
        ("bids/README", "EDA"),
        ("out/.frisson", ""),
        ("out/signal.csv", TABLE),
        (".frisson-files", "0123  signal.csv\n"),
        ("signal.csv", TABLE),
    ] {
        folder.write(name, content);
    }
    folder.write("P3/r.dat", wfdb_signals());
    folder.write("scripts.zip", zipped(&[("plot.R", b"")]));

    let found = search(&[folder.path().to_owned(), folder.path().join("P1")]);
    assert_eq!(names(&found), ["P1", "P2/day 1.csv", "P2/failed.csv", "P3/r.hea"]);
    let skipped = found.skipped.iter().map(|(path, _)| path.file_name().unwrap());
    assert_eq!(
        skipped.collect::<Vec<_>>(),
        ["README.md", "labels.csv", "scripts.zip", "heart.csv", "out"]
    );
    assert_eq!(found.sources[0].files().unwrap().len(), 3);
}

#[test]
fn files_with_one_name_are_told_apart_by_their_folders() {
    let folder = Folder::new();
    let paths = ["P1/rest/eda.csv", "P2/rest/eda.csv"].map(|name| folder.write(name, TABLE));
    assert_eq!(names(&search(&paths)), ["P1/rest/eda.csv", "P2/rest/eda.csv"]);
}

#[test]
fn a_folder_s_own_manifest_describes_what_it_lists() {
    let folder = Folder::new();
    folder.write("wave 1/recordings.csv", "recording,participant\nb.csv,P7\n");
    ["wave 1/a.csv", "wave 1/b.csv"].iter().for_each(|name| drop(folder.write(name, TABLE)));
    let found = search(&[folder.path().to_owned()]);
    assert_eq!(names(&found), ["wave 1/a.csv", "wave 1/b.csv"]);
    assert_eq!(found.sources[1].column("participant"), Some("P7"));
}

#[cfg(unix)]
#[test]
fn a_link_back_to_the_folder_is_followed_once() {
    let folder = Folder::new();
    folder.write("a.csv", TABLE);
    std::os::unix::fs::symlink(folder.path(), folder.path().join("again")).unwrap();
    assert_eq!(names(&search(&[folder.path().to_owned()])), ["a.csv"]);
}

#[test]
fn a_manifest_can_leave_a_recording_out() {
    let folder = Folder::new();
    folder.write("recordings.csv", "recording,include\na.csv,0\nP1,FALSE\nb.csv,\n");
    [("a.csv", TABLE), ("b.csv", TABLE), ("P1/EDA.csv", E4_EDA)]
        .iter()
        .for_each(|(name, content)| drop(folder.write(name, content)));
    let found = search(&[folder.path().to_owned()]);
    assert_eq!(names(&found), ["b.csv"]);
    assert!(matches!(&found.skipped[..], [(_, why), _] if why.contains("`include`")));
}
