//! The report on what artifacts, movement and temperature do to the usual measures.

use frisson_signal::stats;
use frisson_table::Table;
use maud::{Markup, html};

use crate::{Axis, Figure, Page, Report, blocks, report::Figures, text};

const QUALITY_BINS: usize = 10;

/// What the page shows. Each value is of one period.
#[derive(Debug)]
pub struct ImpactPage<'a> {
    /// Who said which windows are artifacts.
    pub artifacts_from: &'a str,
    /// Each measure with and without each factor.
    pub differences: Table,
    /// The quality index.
    pub qualities: Vec<f64>,
    /// The number of artifact windows, and of responses that go when those are removed.
    pub responses_lost: Vec<(f64, f64)>,
    /// Spearman's ρ between the two, and its p-value.
    pub correlation: Option<(f64, f64)>,
    /// Mean rise times, for each level of movement.
    pub rise_by_movement: Vec<(String, Vec<f64>)>,
    /// Ranges of conductance, for constant and for changing temperature.
    pub range_by_temperature: Vec<(String, Vec<f64>)>,
}

impl ImpactPage<'_> {
    /// The page and its figures.
    pub fn render(&self) -> Report {
        let qualities = || self.qualities.iter().copied();
        let headline = [
            ("Periods", self.qualities.len().to_string()),
            ("Mean quality", text::number(stats::mean(qualities()))),
            ("Its SD", text::number(stats::standard_deviation(qualities()))),
            ("Lowest", text::number(qualities().reduce(f64::min))),
        ];
        let differences = html! {
            p.muted {
                "Table 6 of Gashi et al. (2020). As there, the tests take periods to be independent, \
                 which those of one person are not; read the p-values as a guide."
            }
            (blocks::table(&self.differences))
        };
        let mut figures = Figures::default();
        let rise = ["Rise time by movement", "Movement", "Mean rise time (s)"];
        let range = ["Range by temperature", "Skin temperature", "Range (µS)"];
        let drawn = blocks::side_by_side([
            self.quality(&mut figures),
            self.responses(&mut figures),
            spread("rise-by-movement.svg", rise, &self.rise_by_movement, &mut figures),
            spread("range-by-temperature.svg", range, &self.range_by_temperature, &mut figures),
        ]);
        let html = Page::new("Impact", "What artifacts, movement and temperature change")
            .subtitle(format!("Artifacts according to {}.", self.artifacts_from))
            .block(blocks::headline(&headline))
            .section("Figures 7 to 10 of the paper, on these recordings", drawn)
            .section("Each measure with and without each factor", differences)
            .finish();
        figures.beside(html)
    }

    fn quality(&self, figures: &mut Figures) -> Markup {
        let width = 100 / QUALITY_BINS;
        let mut counts = [0.0; QUALITY_BINS];
        for &quality in &self.qualities {
            counts[(quality as usize / width).min(QUALITY_BINS - 1)] += 1.0;
        }
        let bins = (0..QUALITY_BINS).map(|bin| format!("{}–{}", bin * width, (bin + 1) * width));
        let figure = Figure::new(
            "Quality index",
            Axis::categories("Quality", bins),
            Axis::linear("Periods"),
        );
        figures.show(
            "quality.svg",
            figure.bars("periods", counts),
            "100 is a period with nothing against it.",
        )
    }

    fn responses(&self, figures: &mut Figures) -> Markup {
        let axes = (Axis::linear("Artifact windows"), Axis::linear("Responses lost"));
        let figure = Figure::new("Responses that go with the artifacts", axes.0, axes.1)
            .points("period", self.responses_lost.iter().copied());
        let caption = match self.correlation {
            Some((rho, p_value)) => {
                format!("Spearman's ρ = {}, {}.", text::number(rho), text::p_value(Some(p_value)))
            }
            None => "Too few periods, or too little variation, for a correlation.".into(),
        };
        figures.show("responses-lost.svg", figure, &caption)
    }
}

/// Each group's periods as dots, beside their median and quartiles.
fn spread(
    file: &str,
    [title, factor, measure]: [&str; 3],
    groups: &[(String, Vec<f64>)],
    figures: &mut Figures,
) -> Markup {
    if groups.iter().all(|(_, values)| values.is_empty()) {
        return html! { p.muted { (title) ": no period has both readings." } };
    }
    let placed = || (0..).map(f64::from).zip(groups.iter().map(|(_, values)| values));
    let at =
        |values: &[f64], share| stats::quantile(values.iter().copied(), share).unwrap_or(f64::NAN);
    let scatter = |index: usize| (index % 11) as f64 / 50.0 - 0.3;
    let dots = placed().flat_map(|(place, values)| {
        values.iter().enumerate().map(move |(index, &value)| (place + scatter(index), value))
    });
    let names = Axis::categories(factor, groups.iter().map(|(name, _)| name.replace('_', " ")));
    let figure = Figure::new(title, names, Axis::linear(measure))
        .points("", dots)
        .intervals(
            "median",
            placed().map(|(place, values)| (place, at(values, 0.25), at(values, 0.75))),
        )
        .points("median", placed().map(|(place, values)| (place, at(values, 0.5))));
    figures.show(file, figure, "Each grey dot is a period; the line spans the middle half of them.")
}
