//! Input that would take far more memory or time than its size suggests.

use std::io::Write;

use frisson_formats::ReadOptions;
use frisson_signal::Rate;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{Folder, analysable, gzipped, saved, zipped};

const E4_HEADER: &str = "1556618502.0\n4.0\n";

fn at_4_hz() -> ReadOptions {
    ReadOptions { rate: Some(Rate::whole(4)), ..ReadOptions::default() }
}

#[track_caller]
fn assert_refused(name: &str, content: impl AsRef<[u8]>, cause: &str) {
    let message = saved(name, content, &at_4_hz()).map(drop).unwrap_err();
    assert!(message.contains(cause), "{message}");
}

/// Rewrites the size that a zip's only member is said to unpack to.
fn stating(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    let entry = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
    zip
}

#[test]
fn a_row_with_too_many_cells_or_bytes_is_refused() {
    let wide = format!("eda_uS{}\n1\n2\n", ",x".repeat(20_000));
    let long = format!("eda_uS\n1\n2\n{}\n", "1".repeat(5 << 20));
    for content in [wide, long] {
        assert_refused("a.csv", content, "which is the limit");
    }
}

#[test]
fn a_gzip_bomb_is_refused_early_however_large_the_file() {
    let rows = gzipped(format!("1,{}\n", "x".repeat(1021)).repeat(4096).as_bytes());
    // The whole file's size would allow for reading on to the damaged end.
    let bomb = [gzipped(b"eda_uS,note\n"), rows.repeat(40), vec![0; 4 << 20]].concat();
    assert_refused("a.csv.gz", bomb, "unpacks to more than 100 times");
}

#[test]
fn a_gzip_bomb_is_refused_before_its_rows_are_kept() {
    let rows = gzipped("1\n".repeat(1 << 19).as_bytes());
    // Reading on until the limit would meet the faulty row first.
    let bomb = [gzipped(b"eda_uS\n"), rows.repeat(2), gzipped(b"x\n"), rows.repeat(40)].concat();
    assert_refused("a.csv.gz", bomb, "unpacks to more than 100 times");
    let flat = [gzipped(b"eda_uS\n"), rows.repeat(2)].concat();
    assert_eq!(saved("a.csv.gz", flat, &at_4_hz()).unwrap().1.samples.len(), 1 << 20);
}

#[test]
fn a_zip_bomb_is_refused_by_the_size_that_it_states() {
    // A zip that was written as a stream marks its sizes as coming after the data.
    let mut stream = ZipWriter::new_stream(Vec::new());
    stream.start_file("EDA.csv", SimpleFileOptions::default()).unwrap();
    stream.write_all(E4_HEADER.as_bytes()).unwrap();
    let streamed = stream.finish().unwrap().into_inner();
    for zip in [zipped(&[("EDA.csv", E4_HEADER.as_bytes())]), streamed] {
        assert_refused("a.zip", stating(zip, 4_000_000_000), "unpacks to more than 100 times");
    }
}

#[test]
fn a_zip_that_holds_more_than_it_states_is_refused() {
    let rows = E4_HEADER.to_owned() + &"1\n".repeat(100_000);
    let zip = zipped(&[("EDA.csv", rows.as_bytes())]);
    assert_refused("a.zip", stating(zip, 1000), "larger than its declared");
}

#[test]
fn a_header_that_claims_billions_of_samples_is_not_believed() {
    let folder = Folder::new();
    folder.write("a.dat", [1; 800]);
    let wfdb = folder.write("a.hea", "a 1 4 9000000000\na.dat 16 100/uS 16 0 0 0 0 EDA\n");
    let (recording, eda) = analysable(&wfdb, &at_4_hz()).unwrap();
    assert_eq!(eda.samples.len(), 400);
    assert!(recording.notes[0].contains("400 of 9000000000"), "{:?}", recording.notes);

    let edf = format!(
        "{:<168}05.03.2410.15.00{:<52}99999999{:<8}{:<4}{:96}{:8}{:<8}{:<8}{:<8}{:<88}{:<4040}",
        0, 512, 1, 1, "EDA", "uS", 0, 10, 0, 1000, 99_999_999
    );
    assert_refused("a.edf", edf, "no whole record");
}

#[test]
fn timestamps_years_apart_are_refused() {
    let row = |row: u32| format!("{},1.5\n", f64::from(row) / 4.0 + f64::from(row / 50) * 9e7);
    let table = "time_s,eda_uS\n".to_owned() + &String::from_iter((0..100).map(row));
    assert_refused("a.csv", table, "the timestamps spread 100 samples");
}
