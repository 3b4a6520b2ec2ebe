//! The export in words and figures.

use frisson_events::relevance::THRESHOLD;
use frisson_learn::metrics::Scores;
use frisson_report::{Axis, Figure, Page, Report, blocks, text};
use frisson_signal::stats::quantile;

use super::{
    check::{self, ACCURACY, Comparison, RESPONSE_TIME},
    rows::Rows,
};
use crate::{
    VERSION,
    study::{Kind, protocol::Design},
};

/// Half the width of a box, where boxes are 1 apart.
const HALF_BOX: f64 = 0.22;

pub(super) fn report(kind: Kind, rows: &Rows, all: &[Comparison], notes: &[String]) -> Report {
    let mut measures: Vec<&str> = all.iter().map(|it| it.measure.as_str()).collect();
    let first = ["valence", "arousal", ACCURACY, RESPONSE_TIME];
    measures.sort_by_key(|it| (first.iter().position(|own| own == it).unwrap_or(first.len()), *it));
    measures.dedup();
    let figures = Vec::from_iter(measures.into_iter().map(|it| (it, boxes(kind, it, all))));
    let caption = "Median, quartiles and range, with a value for each person and day.";
    let shown = figures.iter().map(|(_, figure)| blocks::figure(figure, caption));
    let mut page = Page::new("Study", format!("The {kind} study"))
        .subtitle(text::counted(rows.people.len(), "participant"))
        .block(blocks::notices(notes));
    if !all.is_empty() {
        page = page
            .section("Manipulation check", blocks::table(&check::table(kind, all)))
            .section("By condition", blocks::side_by_side(shown));
    }
    let html = page
        .section("Participants", blocks::table(&rows.participants(kind)))
        .section("Methods", blocks::paragraph(&methods(kind, rows)))
        .finish();
    // A question's name is the user's own, and must not lead out of the folder.
    let file = |measure: &str| measure.replace(|it: char| !it.is_alphanumeric(), "-") + ".svg";
    Report { html, figures: figures.iter().map(|(name, it)| (file(name), it.to_svg())).collect() }
}

fn boxes(kind: Kind, measure: &str, all: &[Comparison]) -> Figure {
    let tasks = || all.iter().filter(|it| it.measure == measure);
    let (title, y) = match measure {
        ACCURACY => ("Accuracy".into(), Axis::linear("Share of trials")),
        RESPONSE_TIME => ("Time to a right answer".into(), Axis::linear("Seconds")),
        question => (text::sentence_case(question), Axis::linear("Point on the scale")),
    };
    let mut figure = Figure::new(title, Axis::categories("Task", tasks().map(|it| it.task)), y);
    for (x, comparison) in tasks().enumerate() {
        for (side, name) in check::conditions(kind).into_iter().enumerate() {
            let [least, low, median, high, most] = [0.0, 0.25, 0.5, 0.75, 1.0]
                .map(|share| quantile(comparison.side(side), share).unwrap_or(f64::NAN));
            let middle = x as f64 + (2.0 * side as f64 - 1.0) * HALF_BOX;
            let edges = [middle - 0.8 * HALF_BOX, middle + 0.8 * HALF_BOX];
            figure = figure
                .band(name, edges.map(|edge| (edge, low, high)))
                .line(name, edges.map(|edge| (edge, median)))
                .intervals(name, [(middle, least, low), (middle, high, most)]);
        }
    }
    figure
}

fn methods(kind: Kind, rows: &Rows) -> String {
    let mut designs = rows.people.iter().map(|person| &person.participant.protocol.design);
    let Some(design) = designs.next_back() else { return String::new() };
    let others = if designs.all(|other| other == design) {
        ""
    } else {
        " That is the last participant's protocol; provenance.json has the others, which differ."
    };
    let feedback = match rows.people.iter().filter(|it| it.participant.model.is_some()).count() {
        0 => String::new(),
        count => format!(
            " For {}, a relevance model's live probabilities re-ranked the results to come.",
            text::counted(count, "participant")
        ),
    };
    let [control, treatment] = check::conditions(kind);
    format!(
        "The study was run with frisson {VERSION}. {}{others}{feedback} The {treatment} condition was \
         compared with the {control} one by paired t-tests, uncorrected for their number. p_value \
         counts each person's day as a pair, and p_by_person counts each person once.",
        procedure(design)
    )
}

fn procedure(design: &Design) -> String {
    match design {
        Design::Stress(design) => format!(
            "On {}, participants did a neutral and a stress block in counterbalanced order, with \
             a break of {} between them. A block was a Stroop test of {} ({} s a trial), and up to \
             {} of describing {} in at least {} words each; a self-report followed each task. In \
             the stress block, word and ink clashed, and sums interrupted the writing every {} s \
             on average.",
            text::counted(design.days, "day"),
            text::duration(design.break_s),
            text::duration(design.stroop_s),
            design.answer_s,
            text::duration(design.writing_s),
            text::counted(design.pictures_per_block, "picture"),
            design.words_per_picture,
            design.prompt_interval_s,
        ),
        Design::Search(design) => format!(
            "Participants searched for {}. For each, they rated from 1 to 10 the first {} words \
             of {} (query likelihood, Dirichlet smoothing with μ = {}) and of {}, in shuffled order.",
            text::counted(design.queries, "topic"),
            design.snippet_words,
            text::counted(design.ranked, "search result"),
            design.mu,
            text::counted(design.random, "unrelated abstract"),
        ),
    }
}

/// How the live probabilities agreed with the ratings, in a sentence or two.
pub(super) fn feedback(rows: &Rows) -> String {
    let events = || rows.events.iter().map(|row| &row.value);
    let judged =
        events().filter_map(|it| Some((it.rated.as_ref()?.1, it.relevance.clone()?.ok()?)));
    let judged =
        Vec::from_iter(judged.map(|(rating, probability)| (f64::from(rating), probability)));
    let [low, high] = frisson_events::Settings::default().rating_limits;
    let clear = judged.iter().filter(|(rating, _)| !(low..=high).contains(rating));
    let (truth, probabilities): (Vec<_>, Vec<_>) =
        clear.map(|&(rating, probability)| (rating > high, probability)).unzip();
    let auc = Scores::new(&truth, &probabilities, THRESHOLD).auc;
    let agreement = auc.map_or(String::new(), |auc| {
        let (auc, count) = (text::number(auc), truth.len());
        format!(" Their AUC is {auc}, against the {count} ratings under {low} or over {high}.")
    });
    let rated = text::counted(events().filter(|it| it.rated.is_some()).count(), "abstract");
    format!("The model gave a live probability to {} of {rated}.{agreement}", judged.len())
}
