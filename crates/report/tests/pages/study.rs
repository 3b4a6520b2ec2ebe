use frisson_eda::{
    grid,
    state::{Seconds, State, Stretch},
};
use frisson_report::{DayRow, LeftOut, PhaseRow, RecordingRow, StudyPage, study_page};

use crate::MARKUP;

fn recording(name: &str, clean_s: f64) -> RecordingRow {
    RecordingRow {
        name: name.into(),
        report: format!("{name}/report.html"),
        participant: name.into(),
        source_rate: grid::RATE,
        stretches: vec![
            Stretch { span_s: 0.0..clean_s, state: State::Clean },
            Stretch { span_s: clean_s..600.0, state: State::Artifact },
        ],
        status: Vec::new(),
        quality: None,
        level_us: None,
        responses_per_min: None,
        corrected_windows: 0,
    }
}

fn study(participants: usize, phases: usize) -> StudyPage {
    let mut study = StudyPage::default();
    for number in 0..participants {
        let participant = format!("{MARKUP}{number}");
        study.recordings.push(recording(&participant, 300.0));
        study.phases.extend((0..phases).map(|phase| PhaseRow {
            participant: participant.clone(),
            phase: format!("{MARKUP}{phase}"),
            level_us: Some(2.0 + ((number + phase) as f64).sin()),
            responses_per_min: (phase % 2 == 0).then_some(3.0),
        }));
        let seconds = Seconds::of(&[State::Clean, State::Gap]);
        study.days.push(DayRow { participant, day: MARKUP.into(), seconds });
    }
    study
}

#[test]
fn the_worst_recording_comes_first_and_links_stay_relative() {
    let recordings = vec![recording("good", 590.0), recording("c:bad #1", 10.0)];
    let html = study_page(&StudyPage { recordings, ..StudyPage::default() }).html;
    let place = |link: &str| html.find(&format!("href=\"./{link}/report.html\"")).unwrap();
    assert!(place("c%3Abad%20%231") < place("good"));
}

#[test]
fn figures_hold_from_one_phase_to_thousands() {
    for (participants, phases) in [(1, 1), (200, 1), (1, 3000), (200, 3000)] {
        let report = study_page(&study(participants, phases));
        assert!(!report.html.contains("<b>") && !report.html.contains("NaN"));
        assert!(report.html.len() < 3_000_000);
        assert_eq!(report.figures.len(), 4);
        for (name, svg) in &report.figures {
            assert!(roxmltree::Document::parse(svg).is_ok(), "{name}");
        }
    }
}

#[test]
fn a_simulated_study_says_so_on_the_page_and_in_each_figure() {
    let report = study_page(&StudyPage { simulated: true, ..study(2, 2) });
    assert!(report.html.contains("These data are simulated") && !report.html.contains("<mark>"));
    assert!(report.figures.iter().all(|(_, svg)| svg.contains("(simulated)")));
}

#[test]
fn a_study_in_which_everything_failed_shows_why() {
    let failed = vec![LeftOut { name: "P1.csv".into(), reason: "line 3 has no number".into() }];
    let report = study_page(&StudyPage { failed, ..StudyPage::default() });
    assert!(report.html.contains("line 3 has no number") && report.html.contains("0 of 1"));
    assert!(report.figures.is_empty());
}
