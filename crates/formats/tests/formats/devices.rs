//! Device formats, on small files written from their specifications.

use frisson_formats::{ReadOptions, read};
use frisson_signal::{Recording, Unit};

use crate::support::{
    Folder, analysable, assert_values, events, everything, gzipped, saved, start, zipped,
};

const GAP: f64 = f64::NAN;

pub const E4_EDA: &str = "1600000000.000000\n4.000000\n0.000000\n0.5\n0.75\n";
const E4_ACC: &str =
    "1600000001.0, 1600000001.0, 1600000001.0\n32.0, 32.0, 32.0\n-32,0,64\n16,1,2\n";

pub const AFFECTIVA: &str = "Log File Created by Q Live - (c) 2012 Affectiva Inc.,,,,,\nSampling Rate: 8,,,,,\n\
Start Time: 2013-04-24 09:44:32 Offset:-05,,,,,\n Z-axis | Y-axis | X-axis | Battery | °Celsius | EDA(uS),,,,,\n\
-------,,,,,\n1,0,0.5,-1,31.2,5.5\n,,,,,\n1,0,0.5,-1,31.2,5.75\n";

pub const SHIMMER: &str = "\"sep=\t\"\nGSR1_TimestampSync_Unix_CAL\tGSR1_GSR_Range_CAL\tGSR1_GSR_Skin_Resistance_CAL\tGSR1_PPG_A13_CAL\t\n\
ms\tno_units\tkOhms\tmV\t\n1.6E12\t1\t200\t7\t\n1.600000000125E12\t1\t250\t7\t\n1.60000000025E12\t1\t500\t7\t\n";

pub const IMOTIONS: &str = "#INFO\n#Study name,Pilot\n#Respondent Name,R1\n\
#Recording time,Date: 08/09/2020,Time: 14:26:40.500 +02:00,Unix time: 1599568000\n#METADATA\n\
#Unit,Millisecond,,,Millisecond,KiloOhm,MicroSiemens,\n#DATA\n\
Row,Timestamp,SlideEvent,SourceStimuliName,Timestamp CAL,GSR Resistance CAL,GSR Conductance CAL,ET_GazeX\n\
1,0,StartSlide,rest,,,,\n2,125,,rest,9125,200,5,\n3,130,,rest,,,,512\n4,250,,,9250,250,4,\n5,375,,rest,9375,500,2,\n6,400,StartSlide,task,,,,\n";

pub const BIOPAC: &str = "pilot.acq\nRecording on: 2025-02-21 11:05:38.634\n0.5 msec/sample\n3 channels\n\
EDA filtered, differentiated\nmicrosiemens\nDigital input\n\nEDA - GSR100C\nmicrosiemens\nmin,CH1,CH2,CH3,\n,2,2,2,\n0,-7,0,3.5,\n8.33333E-06,-7,5,3.25,\n";

pub const OPENSIGNALS: &str = "# OpenSignals Text File Format. Version 1\n\
# {\"20:16\": {\"device\": \"bitalino_rev\", \"sampling rate\": 100, \"column\": [\"nSeq\", \"I1\", \"A1\", \"A3\"], \
\"sensor\": [\"RAW\", \"EDABITREV\"], \"resolution\": [4, 1, 10, 10], \"date\": \"2019-9-3\", \"time\": \"5:8:36.344\"}}\n\
# EndOfHeader\n13\t0\t7\t512\t\n14\t0\t7\t256\t\n15\t0\t7\t128\t\n0\t0\t7\t512\t\n2\t0\t7\t256\t\n";

pub const EMOTIBIT: &str = "1000,1,1,RB,1,100,2022-12-14_12-50-35-171609\n1200,2,3,EA,1,100,1.5,1.25,1\n\
1200,3,1,PI,1,100,145606\n1300,4,2,UN,1,100,2022-12-14_12-50-35-471609,eyes shut\n1400,5,3,EA,1,100,2,2.25,2.5\n1600,6,3,EA,1,100,9\n";

#[test]
fn an_e4_session_is_the_same_as_a_folder_a_zip_or_its_eda_file() {
    let members = [
        ("s/EDA.csv", E4_EDA.as_bytes()),
        ("s/ACC.csv", E4_ACC.as_bytes()),
        ("s/TEMP.csv", b""),
        ("s/tags_S02.csv", b"1600000000.50\r\n"),
    ];
    let folder = Folder::new();
    members.iter().for_each(|(name, content)| drop(folder.write(name, content)));
    folder.write("s.zip", zipped(&members));
    for name in ["s", "s.zip", "s/EDA.csv"] {
        let (recording, eda) =
            analysable(&folder.path().join(name), &ReadOptions::default()).unwrap();
        assert_values(&eda, &[0.0, 0.5, 0.75]);
        assert_eq!(
            (&*start(&recording), events(&recording)),
            ("2020-09-13T12:26:40Z", vec![(0.5, "")])
        );
        let x = &recording.channels[1].signal;
        assert_eq!((&*x.values(), x.offset_s, &x.unit), (&[-0.5, 0.25][..], 1.0, &Unit::G));
    }
}

#[test]
fn faults_in_an_e4_session_name_the_file_within_it() {
    let message = |members: &[(&str, &[u8])]| {
        saved("s.zip", zipped(members), &ReadOptions::default()).unwrap_err()
    };
    let bad = E4_ACC.replace("16", "x").replace("x00", "1600");
    assert!(
        message(&[("EDA.csv", E4_EDA.as_bytes()), ("ACC.csv", bad.as_bytes())])
            .contains("ACC.csv, line 4")
    );
    assert!(message(&[("EDA.csv", b"1600000000\n")]).contains("EDA.csv: lacks the two rows"));
    assert!(message(&[("EDA.csv", b"0.5\n0.75\n")]).contains("EDA.csv, line 1"));
    assert!(message(&[("a/EDA.csv", b""), ("b/EDA.csv", b"")]).contains("several E4 sessions"));
}

#[test]
fn an_e4_file_that_has_lost_its_name_needs_a_unit() {
    assert!(saved("P01.csv", E4_EDA, &ReadOptions::default()).unwrap_err().contains("--unit"));
    assert!(saved("P01_EDA.csv", E4_EDA, &ReadOptions::default()).is_ok());
}

#[test]
fn text_exports_give_conductance_a_start_and_events() {
    let cases: [(_, _, _, &[f64], _, &[_]); 6] = [
        (AFFECTIVA, "affectiva-q", 8.0, &[5.5, 5.75], "2013-04-24T09:44:32-05:00", &[]),
        (SHIMMER, "shimmer", 8.0, &[5.0, 4.0, 2.0], "2020-09-13T12:26:40Z", &[]),
        (
            IMOTIONS,
            "imotions",
            8.0,
            &[5.0, 4.0, 2.0],
            "2020-09-08T14:26:40.5+02:00",
            &[(0.0, "rest"), (0.4, "task")],
        ),
        (BIOPAC, "biopac-text", 2000.0, &[3.5, 3.25], "2025-02-21T11:05:38.634", &[]),
        (
            OPENSIGNALS,
            "opensignals",
            100.0,
            &[12.5, 6.25, 3.125, 12.5, GAP, 6.25],
            "2019-09-03T05:08:36.344",
            &[],
        ),
        (
            EMOTIBIT,
            "emotibit",
            15.0,
            &[1.5, 1.25, 1.0, 2.0, 2.25, 2.5],
            "2022-12-14T12:50:35.238276",
            &[(0.2333, "eyes shut")],
        ),
    ];
    for (content, format, hz, values, started, marks) in cases {
        let (recording, eda) = saved("export.txt", content, &everything())
            .unwrap_or_else(|error| panic!("{format}: {error}"));
        assert_eq!((&*recording.format, eda.rate.hz(), &*start(&recording)), (format, hz, started));
        assert_values(&eda, values);
        assert_eq!(events(&recording), marks);
    }
}

#[test]
fn a_spreadsheet_s_copy_of_an_export_reads_the_same() {
    const PARSED: &str = "LocalTimestamp,EmotiBitTimestamp,DataLength,TypeTag,EA\n\
        1671015035.5,1000,1,EA,1.5\n1671015035.75,1250,1,EA,2\n1671015036,1500,1,EA,3\n";
    let quoted = |text: &str| {
        String::from_iter(text.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))))
    };
    let shimmer = SHIMMER.split_once('\n').unwrap().1.replace('\t', ",");
    for export in [EMOTIBIT, PARSED, IMOTIONS, &shimmer] {
        let original = saved("a.csv", export, &everything());
        assert!(original.is_ok(), "{original:?}");
        for copy in [export.replace(',', ";"), quoted(export), format!("sep=,\n{export}")] {
            let notes_aside = |(recording, eda): (Recording, _)| {
                (recording.format, recording.start, recording.events, eda)
            };
            assert_eq!(
                saved("a.csv", &copy, &everything()).map(notes_aside),
                original.clone().map(notes_aside),
                "{copy}"
            );
        }
    }
    let remarked = PARSED.replace("EA\n", "EA,Remarks\n");
    assert_eq!(saved("a.csv", remarked, &everything()), saved("a.csv", PARSED, &everything()));
}

#[test]
fn opensignals_counts_are_told_from_microsiemens_by_their_values() {
    let (header, _) = OPENSIGNALS.split_once("13\t").unwrap();
    let last = |cells: Vec<&str>| {
        let rows = cells.iter().zip(0..).map(|(cell, row)| format!("{}\t0\t7\t{cell}\n", row % 16));
        let content = header.to_owned() + &rows.collect::<String>();
        *saved("a.txt", content, &everything()).unwrap().1.values().last().unwrap()
    };
    assert!((last(vec!["512.0"; 20]) - 12.5).abs() < 1e-9);
    assert_eq!(last([vec!["0"; 400], vec!["2.5"; 400]].concat()), 2.5);
}

#[test]
fn older_imotions_and_shimmer_layouts_are_read() {
    let imotions = "#Version : 6.4\n#Study : Pilot\n#Respondent : R1\n\n\
        StudyName\tTimestamp\tGSR RAW (no units) (Shimmer)\tGSR CAL (kOhms) (Shimmer)\tGSR CAL (µSiemens) (Shimmer)\n\
        Pilot\t20170826_140703622\t900\t200\t5\nPilot\t20170826_140703747\t800\t250\t4\n";
    let capture = "Shimmer,Shimmer,Shimmer,Shimmer\nTimestamp,Timestamp,GSR,GSR\nRAW,CAL,RAW,CAL\nno units,mSecs,no units,kOhms\n\
        4096,125,900,200\n8192,250,800,250\n";
    for content in [imotions, capture] {
        let (_, eda) = saved("export.txt", content, &everything()).unwrap();
        assert_eq!((eda.rate.hz(), &*eda.values()), (8.0, &[5.0, 4.0][..]));
    }
}

#[test]
fn bids_sidecars_are_inherited_and_events_follow_the_start_time() {
    let folder = Folder::new();
    folder.write("dataset_description.json", "{}");
    folder.write("task-a_physio.json", r#"{"SamplingFrequency": 4, "StartTime": 0, "Columns": ["cardiac", "eda"], "eda": {"Units": "uS"}}"#);
    folder.write("task-b_physio.json", r#"{"SamplingFrequency": 99}"#);
    folder.write("sub-01/sub-01_task-a_physio.json", r#"{"StartTime": -2}"#);
    folder.write(
        "sub-01/beh/sub-01_task-a_events.tsv",
        "onset\tduration\ttrial_type\n1\tn/a\tface\n",
    );
    let path =
        folder.write("sub-01/beh/sub-01_task-a_physio.tsv.gz", gzipped(b"0\t1.5\n1\tn/a\n2\t2\n"));
    let (recording, eda) = analysable(&path, &ReadOptions::default()).unwrap();
    assert_values(&eda, &[1.5, GAP, 2.0]);
    assert_eq!((eda.rate.hz(), events(&recording)), (4.0, vec![(3.0, "face")]));
}

#[test]
fn every_wfdb_packing_gives_the_same_samples() {
    let packings: [(u16, &[u8]); 10] = [
        (8, &[5, 0xf8, 103]),
        (16, &[5, 0, 0xfd, 0xff, 100, 0]),
        (24, &[5, 0, 0, 0xfd, 0xff, 0xff, 100, 0, 0]),
        (32, &[5, 0, 0, 0, 0xfd, 0xff, 0xff, 0xff, 100, 0, 0, 0]),
        (61, &[0, 5, 0xff, 0xfd, 0, 100]),
        (80, &[133, 125, 228]),
        (160, &[5, 0x80, 0xfd, 0x7f, 100, 0x80]),
        (212, &[5, 0xf0, 0xfd, 100, 0]),
        (310, &[0x0a, 0x20, 0xfa, 0x1f]),
        (311, &[0x05, 0xf4, 0x4f, 0x06]),
    ];
    for (format, bytes) in packings {
        let folder = Folder::new();
        folder.write("r.dat", bytes);
        let header =
            folder.write("r.hea", format!("r 1 8 3\nr.dat {format} 10(-5)/uS 12 0 0 0 0 EDA\n"));
        assert_values(&analysable(&header, &ReadOptions::default()).unwrap().1, &[1.0, 0.2, 10.5]);
    }
}

pub const WFDB_HEADER: &str = "# a comment\nr 2 4 2 10:30:00 02/03/2020\nr.dat 16x2+2 100/uS 16 0 0 0 0 hand GSR\nr.dat 16+2 10/degC 16 0 0 0 0 temp\n";

pub fn wfdb_signals() -> Vec<u8> {
    [0, 100, 200, 310, i16::MIN, 400, 320].iter().flat_map(|sample| sample.to_le_bytes()).collect()
}

pub const WFDB_ANNOTATIONS: &[u8] = b"\x01\x58\x05\xfcRelax\0\x00\xec\0\0\x00\x08\x03\x04\0\0";

#[test]
fn wfdb_frames_invalid_samples_annotations_and_segments() {
    let folder = Folder::new();
    folder.write("r.dat", wfdb_signals());
    folder.write("r.atr", WFDB_ANNOTATIONS);
    let (recording, eda) =
        analysable(&folder.write("r.hea", WFDB_HEADER), &ReadOptions::default()).unwrap();
    assert_values(&eda, &[1.0, 2.0, GAP, 4.0]);
    assert_values(&recording.channels[1].signal, &[31.0, 32.0]);
    assert_eq!((eda.rate.hz(), &*start(&recording)), (8.0, "2020-03-02T10:30:00"));
    assert_eq!(events(&recording), [(0.25, "Relax"), (513.0, "1")]);

    let joined =
        read(&folder.write("all.hea", "all/3 2 4 5\nr 2\n~ 1\nr 2\n"), &everything()).unwrap();
    assert_values(&joined.channels[1].signal, &[31.0, 32.0, GAP, 31.0, 32.0]);
}

#[test]
fn wfdb_signals_with_one_name_stay_apart_across_segments() {
    let folder = Folder::new();
    folder.write("r.dat", [1, 0, 2, 0]);
    folder.write("r.hea", format!("r 2 4 1\n{}", "r.dat 16 1/uS 16 0 0 0 0 EDA\n".repeat(2)));
    let joined = read(&folder.write("all.hea", "all/2 2 4 2\nr 1\nr 1\n"), &everything()).unwrap();
    assert_values(&joined.channels[0].signal, &[1.0, 1.0]);
    assert_values(&joined.channels[1].signal, &[2.0, 2.0]);
}
