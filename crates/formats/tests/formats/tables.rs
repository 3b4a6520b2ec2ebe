//! Plain tables of signals, as people save them.

use std::fmt::Write;

use frisson_formats::{DateOrder, DecimalMark, ReadOptions};
use frisson_signal::{Rate, Unit, parse_time_zone};
use frisson_table::{Format, Table};

use crate::support::{assert_values, events, gzipped, saved, start, zipped};

const VALUES: [f64; 4] = [1.5, 1.25, 2.0, 2.125];
const CLEAN: &str = "time_s,eda_uS\n0,1.5\n0.25,1.25\n0.5,2\n0.75,2.125\n";
const GAP: f64 = f64::NAN;

fn none() -> ReadOptions {
    ReadOptions::default()
}

fn at_4_hz() -> ReadOptions {
    ReadOptions { rate: Some(Rate::whole(4)), ..none() }
}

/// The values under a time column.
fn timed(heading: &str, times: [&str; 4]) -> String {
    let rows = times.iter().zip(VALUES).map(|(time, value)| format!("{time},{value}\n"));
    format!("{heading},eda_uS\n{}", rows.collect::<String>())
}

#[test]
fn every_way_of_saving_gives_the_same_signal() {
    let utf_16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', ", "),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace("time_s,eda_uS", "Time (s),EDA (µS)"),
        CLEAN.replace("time_s,eda_uS", "Clock,Sensor\nTime,GSR\ns,uS"),
        CLEAN.to_uppercase(),
        CLEAN.trim().to_owned(),
        "row  sample  time_s  eda_uS  index\n 1   1  0     1.5    1\n 2   2  0.25  1.25   2\n 3   3  0.5   2      3\n 4   4  0.75  2.125  4\n".to_owned(),
format!("\u{feff}{CLEAN}"), format!("EDA study, pilot\nParticipant,12\n\n{CLEAN}Total,6.875\n"),
        format!("sep=,\n# {CLEAN}"),
        "\"eda_uS\",\"note\",\"time_ms\"\n\"1,5\",\"a,\nb\",0\n\"1,25\",,250\n2,,500\n\"2,125\",,750\n".to_owned(),
        ",time_s,eda_nS\n0,0,1500\n1,0.25,1250\n2,0.5,2000\n3,0.75,2125\n".to_owned(),
        "\"time\" \"eda_uS\"\n\"1\" 0 1.5\n\"2\" 0.25 1.25\n\"3\" 0.5 2\n\"4\" 0.75 2.125\n".to_owned(),
        "Sampling rate: 4 Hz\neda_uS\n1,5\n1,25\n2\n2,125\n".to_owned(),
    ];
    let windows = b"time_s;EDA (\xb5S)\n0;1,5\n0,25;1,25\n0,5;2\n0,75;2,125\n".to_vec();
    for content in texts.map(String::into_bytes).into_iter().chain([
        utf_16,
        windows,
        gzipped(CLEAN.as_bytes()),
    ]) {
        let shown = String::from_utf8_lossy(&content).into_owned();
        let (_, eda) =
            saved("a.csv", content, &none()).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
        assert_eq!((eda.rate.hz(), &*eda.values()), (4.0, &VALUES[..]), "{shown:?}");
    }
}

#[test]
fn every_spelling_of_time_gives_the_same_rate() {
    for (times, expected) in [
        (["1700000000", "1700000000.25", "1700000000.5", "1700000000.75"], "2023-11-14T22:13:20Z"),
        (
            ["1700000000000", "1700000000250", "1700000000500", "1700000000750"],
            "2023-11-14T22:13:20Z",
        ),
        (
            ["45366.5", "45366.5000028935", "45366.500005787", "45366.5000086806"],
            "2024-03-15T12:00:00",
        ),
        (["23:59:59.5", "23:59:59.75", "00:00:00", "00:00:00.25"], ""),
        (["0 days 00:00:00", "0 days 00:00:00.25", "0 days 00:00:00.5", "0 days 00:00:00.75"], ""),
        (["59:59.5", "59:59.75", "00:00.0", "00:00.25"], ""),
        (
            ["15/3/24 9:00:00", "15/3/24 9:00:00.25", "15/3/24 9:00:00.5", "15/3/24 9:00:00.75"],
            "2024-03-15T09:00:00",
        ),
    ] {
        let (recording, eda) = saved("a.csv", timed("timestamp", times), &none()).unwrap();
        assert_eq!((eda.rate.hz(), &*start(&recording)), (4.0, expected), "{times:?}");
        assert_values(&eda, &VALUES);
    }
}

#[test]
fn a_date_column_in_any_spelling_dates_the_times() {
    for date in ["2024-03-15", "15.03.2024", "45366", "20240315", "2024-03-15 00:00:00"] {
        let rows = (0..4).map(|second| format!("{date},09:00:0{second},1.5\n"));
        let content = "date,time,eda_uS\n".to_owned() + &rows.collect::<String>();
        assert_eq!(start(&saved("a.csv", content, &none()).unwrap().0), "2024-03-15T09:00:00");
    }
}

#[test]
fn each_ambiguity_names_the_option_that_settles_it() {
    let dates = timed(
        "time",
        ["3/4/2024 9:00:00", "3/4/2024 9:00:01", "3/4/2024 9:00:02", "3/4/2024 9:00:03"],
    );
    for (content, flag, options) in [
        (&*dates, "--date-order", ReadOptions { date_order: Some(DateOrder::DayFirst), ..none() }),
        ("eda_uS\n1.5\n2\n", "--rate", at_4_hz()),
        (&timed("time", ["0", "250", "500", "750"]), "--rate", at_4_hz()),
        (
            &CLEAN.replace("eda_uS", "eda"),
            "--unit",
            ReadOptions { unit: Some(Unit::Microsiemens), ..none() },
        ),
        (
            "time_s,left_uS,right_uS\n0,1,2\n1,1,2\n",
            "--channel",
            ReadOptions { channel: Some("Left".into()), ..none() },
        ),
        (
            "time_s\teda_uS\n0\t1,500\n1\t1,250\n",
            "--decimal",
            ReadOptions { decimal: Some(DecimalMark::Comma), ..none() },
        ),
    ] {
        let message = saved("a.csv", content, &none()).unwrap_err();
        assert!(message.contains("a.csv") && message.contains(flag), "{message}");
        saved("a.csv", content, &options).unwrap();
    }
}

#[test]
fn bad_input_is_named_with_its_place() {
    for (content, expected) in [
        ("", "a.csv: the file is empty"),
        ("time_s,eda_uS\n", "a.csv: has no rows of numbers"),
        (
            &CLEAN.replace("1.25", "high"),
            "a.csv, line 3: in column `eda_uS`, `high` is not a number",
        ),
        (&CLEAN.replace("1.5", "about 1.5"), "a.csv, line 2: in column `eda_uS`"),
        (&CLEAN.replace("0.5,", "later,"), "a.csv, line 4: in column `time_s`"),
        (&CLEAN.replace("1.25", "1,25"), "a.csv, line 3: has 3 cells where the table has 2"),
        (&CLEAN.replace("1.25", "\"1.25"), "a.csv, line 3: a quote opens here"),
        ("time_s,eda_uS,acc_x\n0,1,(0.5)\n1,2,(0.5)\n", "line 2: in column `acc_x`"),
        ("time_s,eda_V\n0,1\n1,2\n", "is in `V`, which is no conductance"),
    ] {
        let message = saved("a.csv", content, &none()).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn missing_values_and_rows_are_gaps() {
    for cell in ["", "NA", "NaN", "#N/A", "inf"] {
        let (_, eda) = saved("a.csv", CLEAN.replace("1.25", cell), &none()).unwrap();
        assert_values(&eda, &[1.5, GAP, 2.0, 2.125]);
    }
    let (recording, eda) = saved("a.csv", CLEAN.replace("0.75", "1.25"), &none()).unwrap();
    assert_values(&eda, &[1.5, 1.25, 2.0, GAP, GAP, 2.125]);
    assert!(recording.notes[0].contains("gap of 0.50 s at 0.75 s"));

    let (_, eda) = saved("a.csv", "eda_uS\n1\n\"\"\n2\n\n3\n\n\n4\n\n", &at_4_hz()).unwrap();
    assert_values(&eda, &[1.0, GAP, 2.0, 3.0, GAP, GAP, 4.0]);
}

#[test]
fn a_last_row_cut_short_is_left_out() {
    let (recording, eda) = saved("a.csv", format!("{CLEAN}1."), &none()).unwrap();
    assert_values(&eda, &VALUES);
    assert!(recording.notes[0].contains("line 6, is cut short"));
}

#[test]
fn line_numbers_hold_across_a_long_file() {
    let mut content = "time_s,eda_uS\r\n".to_owned();
    (0..50_000).for_each(|row| write!(content, "{row},1.5\r\n").unwrap());
    let message = saved("a.csv", content + "50000,x\r\n", &none()).unwrap_err();
    assert!(message.contains("line 50002:"), "{message}");
}

#[test]
fn a_slower_sensor_keeps_its_own_rate_and_markers_become_events() {
    let mut content = "time_s,acc_z,acc_y,acc_x,eda_uS,marker\n".to_owned();
    for row in 0..64 {
        let eda = if row % 8 == 0 { "2" } else { "" };
        let marker = if (16..32).contains(&row) { "task" } else { "" };
        writeln!(content, "{},9.8,0,0,{eda},{marker}", f64::from(row) / 32.0).unwrap();
    }
    let (recording, eda) = saved("a.csv", content, &none()).unwrap();
    assert_eq!((eda.rate.hz(), eda.samples.len()), (4.0, 8));
    assert_eq!((events(&recording), recording.events[0].duration_s), (vec![(0.5, "task")], 0.5));
    let z = &recording.channels[2];
    assert_eq!((&*z.name, &z.signal.unit, z.signal.rate.hz()), ("acc_z", &Unit::G, 32.0));
    assert!((z.signal.mean().unwrap() - 1.0).abs() < 0.01);
}

#[test]
fn a_time_zone_carries_wall_clock_times_over_a_clock_change() {
    let zurich =
        ReadOptions { time_zone: Some(parse_time_zone("Europe/Zurich").unwrap()), ..none() };
    for (day, before, after, offset) in
        [("03-31", "01", "03", "+01:00"), ("10-27", "02", "02", "+02:00")]
    {
        let mut content = "time,eda_uS\n".to_owned();
        (0..60)
            .for_each(|second| writeln!(content, "2024-{day} {before}:59:{second:02},1").unwrap());
        (0..60)
            .for_each(|second| writeln!(content, "2024-{day} {after}:00:{second:02},2").unwrap());
        let (recording, eda) = saved("a.csv", &content, &zurich).unwrap();
        assert_eq!(start(&recording), format!("2024-{day}T{before}:59:00{offset}"));
        assert_values(&eda, &[[1.0; 60], [2.0; 60]].concat());
        if before == after {
            assert!(saved("a.csv", &content, &none()).unwrap_err().contains("--timezone"));
        }
    }
}

#[test]
fn clipping_is_reported() {
    let rows: String =
        (0..400).map(|row| format!("{}\n", (f64::from(row) / 100.0).min(1.0))).collect();
    let (recording, _) = saved("a.csv", format!("eda_uS\n{rows}"), &at_4_hz()).unwrap();
    assert!(recording.notes[0].contains("clipped: 75%"), "{:?}", recording.notes);
}

pub fn parquet() -> Vec<u8> {
    let table = Table::new("signal", "")
        .number("time_s", "", [0.0, 0.25, 0.5, 0.75])
        .text("event", "", ["", "go", "", ""])
        .number("eda_uS", "", [1.5, GAP, 2.0, 2.125]);
    let mut bytes = Vec::new();
    table.write(Format::Parquet, &mut bytes).unwrap();
    bytes
}

#[test]
fn parquet_keeps_nulls_as_gaps() {
    let (recording, eda) = saved("a.parquet", parquet(), &none()).unwrap();
    assert_values(&eda, &[1.5, GAP, 2.0, 2.125]);
    assert_eq!(events(&recording), [(0.25, "go")]);
}

/// The least that makes an xlsx file, with a sheet for each text.
fn workbook(sheets: [&str; 2]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(number) => format!("<c><v>{number}</v></c>"),
        Err(_) => format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    };
    let row = |line: &str| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>());
    let [first, second] = sheets.map(|text| {
        format!(
            "<worksheet><sheetData>{}</sheetData></worksheet>",
            text.lines().map(row).collect::<String>()
        )
    });
    let relation = |id: &str, kind: &str, target: &str| {
        format!("<Relationship Id=\"{id}\" Type=\"{RELATIONS}/{kind}\" Target=\"{target}\"/>")
    };
    let package = format!(
        "<Relationships>{}</Relationships>",
        relation("w", "officeDocument", "xl/workbook.xml")
    );
    let parts = format!(
        "<Relationships>{}{}</Relationships>",
        relation("a", "worksheet", "worksheets/a.xml"),
        relation("b", "worksheet", "worksheets/b.xml")
    );
    let book = format!(
        "<workbook xmlns:r=\"{RELATIONS}\"><sheets><sheet name=\"A\" r:id=\"a\"/><sheet name=\"B\" r:id=\"b\"/></sheets></workbook>"
    );
    zipped(&[
        ("_rels/.rels", package.as_bytes()),
        ("xl/workbook.xml", book.as_bytes()),
        ("xl/_rels/workbook.xml.rels", parts.as_bytes()),
        ("xl/worksheets/a.xml", first.as_bytes()),
        ("xl/worksheets/b.xml", second.as_bytes()),
    ])
}

#[test]
fn a_workbook_is_read_from_the_one_sheet_with_a_signal() {
    let (_, eda) = saved("a.xlsx", workbook(["Notes\nleft hand", CLEAN]), &none()).unwrap();
    assert_values(&eda, &VALUES);
    let message = saved("a.xlsx", workbook([CLEAN, CLEAN]), &none()).unwrap_err();
    assert!(message.contains("several sheets (`A`, `B`)"), "{message}");
}

#[test]
fn the_decimal_option_leaves_alone_a_table_that_shows_its_mark() {
    let comma = ReadOptions { decimal: Some(DecimalMark::Comma), ..none() };
    assert_values(&saved("a.csv", CLEAN, &comma).unwrap().1, &VALUES);
    let book = workbook(["", "time_s,eda_uS\n0,1.125\n1,2.375"]);
    assert_values(&saved("a.xlsx", book, &comma).unwrap().1, &[1.125, 2.375]);
}

#[test]
fn a_long_table_is_the_same_on_any_number_of_threads() {
    let level = |row: u32| 1.0 + f64::from(row % 9973) / 997.0;
    let table = |odd_row: u32, odd_cells: &str| {
        let mut table = "eda_uS,note\r\n".to_owned();
        for row in 0..150_000 {
            let rest = if row == odd_row { odd_cells } else { ",plain" };
            write!(table, "{}{rest}\r\n", level(row)).unwrap();
        }
        table
    };
    // The lines inside the quotes look like rows, and fill several pieces.
    let quoted = table(120_000, &format!(",\"{}\"", "7,plain\n".repeat(20_000)));
    let faulty = table(140_000, "x,plain");
    for threads in [1, 3] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let (_, eda) = saved("a.csv", &quoted, &at_4_hz()).unwrap();
            assert!(eda.values().iter().copied().eq((0..150_000).map(level)));
            let message = saved("a.csv", &faulty, &at_4_hz()).unwrap_err();
            assert!(message.contains("line 140002"), "{message}");
        });
    }
}

#[test]
fn quotes_send_rows_the_slow_way_and_change_nothing() {
    let rows = (0..3000_u32).map(|row| {
        let (minute, second) = (row / 240, f64::from(row % 240) / 4.0);
        let marker = ["", "rest", "rest2", "7", "0", "Zo\u{e9}"][row as usize / 70 % 6];
        let eda = if row % 500 == 9 { String::new() } else { (f64::from(row) / 997.0).to_string() };
        [
            format!("2024-03-15T10:{minute:02}:{second:05.2}+01:00"),
            "a note".into(),
            marker.into(),
            eda,
        ]
    });
    let [plain, quoted] = ["", "\""].map(|quote| {
        let line =
            |cells: [String; 4]| cells.map(|cell| format!("{quote}{cell}{quote}")).join(",") + "\n";
        let content =
            "time,note,marker,eda_uS\n".to_owned() + &rows.clone().map(line).collect::<String>();
        saved("a.csv", content, &none()).unwrap()
    });
    assert_eq!((plain.0.events.len(), plain.1.samples.len()), (28, 3000));
    assert_eq!(format!("{plain:?}"), format!("{quoted:?}"));
}

#[test]
fn whole_second_stamps_start_the_recording_at_its_first_sample() {
    let rows: String = (2..20).map(|row| format!("2024-03-15 10:00:{:02},1\n", row / 4)).collect();
    let (recording, eda) = saved("a.csv", format!("time,eda_uS\n{rows}"), &none()).unwrap();
    assert_eq!((eda.rate.hz(), eda.samples.len(), eda.offset_s), (4.0, 18, 0.0));
    assert_eq!(start(&recording), "2024-03-15T10:00:00.5");
}
