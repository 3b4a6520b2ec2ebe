use frisson_eda::{
    Analysis, Recipe, Settings, analyze,
    artifacts::Model,
    simulate::{Phase, Plan, simulate},
};
use frisson_report::recording_page;
use serde_json::Value;

use crate::MARKUP;

fn analysed(plan: &Plan, settings: &Settings, labels: &[Option<bool>]) -> Analysis {
    let recording = simulate(plan).unwrap().recording;
    let model = Model::for_recipe(settings.recipe);
    analyze(&recording, &recording.channels[0].signal, settings, model, labels).unwrap()
}

fn chart_data(page: &str) -> Value {
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn names_and_tags_stay_text() {
    let phases = vec![Phase::new("", 60.0, 2.0, 2.0), Phase::new(MARKUP, 60.0, 2.0, 2.0)];
    let analysis = analysed(&Plan { phases, ..Plan::default() }, &Settings::default(), &[]);
    let page = recording_page(MARKUP, &analysis, None);
    assert!(!page.contains("<b>"));
    assert_eq!(chart_data(&page)["timeline"]["events"][0]["label"], MARKUP);
    assert!(page.contains(r#"role="note">This recording is simulated"#));
}

#[test]
fn the_methods_follow_the_settings() {
    let plan = Plan { gaps: vec![100.0..130.0, 200.0..230.0], ..Plan::default() };
    let settings = Settings { threshold_us: 0.07, period_s: 60.0, ..Settings::default() };
    let page = recording_page("", &analysed(&plan, &settings, &[Some(true); 3]), None);
    for phrase in
        ["0.07 µS", "every 1 min", "verdict on 3 windows", "for lack of signal", "Zhang, Y."]
    {
        assert!(page.contains(phrase), "{phrase}");
    }
    assert!(!page.contains("0.6 Hz") && !page.contains("Boucsein"));

    let published = recording_page("", &analysed(&plan, &Settings::of(Recipe::Paper), &[]), None);
    assert!(published.contains("0.6 Hz") && !published.contains("network"));
}

#[test]
fn a_restless_day_fits_in_three_megabytes_with_every_sample() {
    let plan = Plan { amplitude_us: 1.0, noise_us: 0.02, ..Plan::steady(86_400.0, 20.0, 10.0) };
    let page = recording_page("day", &analysed(&plan, &Settings::default(), &[]), None);
    assert!(page.len() < 3_000_000, "{} bytes", page.len());
    assert_eq!(chart_data(&page)["eda"]["step_s"], 0.25);
}
