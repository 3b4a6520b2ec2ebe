//! The measured periods as tables and a page.

use frisson_eda::{movement::Level, quality::Period};
use frisson_learn::stats::{Test, kolmogorov_smirnov, spearman};
use frisson_report::{Report, impact::ImpactPage};
use frisson_signal::stats;
use frisson_table::Table;

use super::measures::{MEASURES, Measured, Measures, RANGE, RESPONSES, RISE};

/// A factor's name, and a period's measures with it or without it, if the period has them.
type Factor = (&'static str, fn(&Measured, bool) -> Option<Measures>);

const FACTORS: [Factor; 3] = [
    ("artifacts", |one, present| Some(if present { one.kept } else { one.removed })),
    ("vigorous_movement", |one, present| {
        ((one.period.movement? == Level::Vigorous) == present).then_some(one.kept)
    }),
    ("temperature_change", |one, present| {
        (one.period.temperature_changing? == present).then_some(one.kept)
    }),
];

pub(super) struct Impact {
    pub periods: Vec<Measured>,
    /// The recording of each period.
    pub recordings: Vec<String>,
}

impl Impact {
    /// The paper's Table 6: each measure with and without each factor, by Kolmogorov-Smirnov test.
    pub(super) fn differences(&self) -> Table {
        let mut rows = Vec::new();
        for (factor, values) in FACTORS {
            for (measure, (name, _)) in MEASURES.into_iter().enumerate() {
                let [with, without] = [true, false].map(|present| {
                    Vec::from_iter(
                        self.periods.iter().filter_map(|one| values(one, present)?[measure]),
                    )
                });
                rows.push((factor, name, kolmogorov_smirnov(&with, &without), [with, without]));
            }
        }
        let side = |side: usize| rows.iter().map(move |(.., sides)| &sides[side]);
        let mean = |values: &Vec<f64>| stats::mean(values.iter().copied());
        let tests = || rows.iter().map(|&(_, _, test, _)| test);
        Table::new("impact", "A measure, compared between periods with and without a factor")
            .text(
                "factor",
                "artifacts, vigorous_movement or temperature_change",
                rows.iter().map(|row| row.0),
            )
            .text("measure", "A column of the periods table", rows.iter().map(|row| row.1))
            .number("mean_with", "Its mean with the factor", side(0).map(mean))
            .number("mean_without", "Its mean without", side(1).map(mean))
            .count("periods_with", "The periods behind the first mean", side(0).map(Vec::len))
            .count("periods_without", "Those behind the second", side(1).map(Vec::len))
            .number(
                "d",
                "The Kolmogorov-Smirnov distance",
                tests().map(|test| Some(test?.statistic)),
            )
            .number(
                "p_value",
                "Its p-value, two-sided and uncorrected",
                tests().map(|test| Some(test?.p_value)),
            )
    }

    /// Whether periods with more artifacts lose more responses when those are removed.
    pub(super) fn correlation(&self) -> Table {
        let test = self.spearman();
        Table::new("correlation", "Artifact windows against responses lost, over the periods")
            .count("periods", "The periods", [self.periods.len()])
            .number("rho", "Spearman's rank correlation", [test.map(|test| test.statistic)])
            .number("p_value", "Its p-value, two-sided", [test.map(|test| test.p_value)])
    }

    /// Each period's factors and measures.
    pub(super) fn periods(&self) -> Table {
        let rows = || self.periods.iter();
        let periods = || rows().map(|one| &one.period);
        let movement =
            periods().map(|one| one.movement.map(|level| level.to_string()).unwrap_or_default());
        let mut table = Table::new("periods", "A period that was mostly worn")
            .text("recording", "The recording", self.recordings.clone())
            .number("start_s", "The period's start", periods().map(|one| one.span_s.start))
            .number("end_s", "Its end", periods().map(|one| one.span_s.end))
            .number("quality", "The quality index, from 0 to 100", periods().map(|one| one.quality))
            .count(
                "artifact_windows",
                "Its 5 s windows with an artifact",
                rows().map(|one| one.artifact_windows),
            )
            .text("movement", "The intensity of movement", movement)
            .flag(
                "temperature_changing",
                "1 if skin temperature was changing",
                periods().map(|one| one.temperature_changing),
            );
        for (measure, (name, meaning)) in MEASURES.into_iter().enumerate() {
            table = table
                .number(
                    name,
                    format!("{meaning}, with artifacts kept"),
                    rows().map(|one| one.kept[measure]),
                )
                .number(
                    format!("clean_{name}"),
                    "The same with them removed",
                    rows().map(|one| one.removed[measure]),
                );
        }
        table
    }

    /// The page, with the paper's Table 6 and Figures 7 to 10.
    pub(super) fn report(&self, artifacts_from: &str) -> Report {
        let at = |level: Level| {
            (level.to_string(), self.values(RISE, |period| period.movement == Some(level)))
        };
        let when = |(name, changing): (&str, bool)| {
            (
                name.to_owned(),
                self.values(RANGE, |period| period.temperature_changing == Some(changing)),
            )
        };
        ImpactPage {
            artifacts_from,
            differences: self.differences(),
            qualities: self.periods.iter().filter_map(|one| one.period.quality).collect(),
            responses_lost: self.responses_lost().collect(),
            correlation: self.spearman().map(|test| (test.statistic, test.p_value)),
            rise_by_movement: [
                Level::SustainedInactive,
                Level::Inactive,
                Level::Light,
                Level::Vigorous,
            ]
            .map(at)
            .into(),
            range_by_temperature: [("constant", false), ("changing", true)].map(when).into(),
        }
        .render()
    }

    /// One measure, with artifacts kept, in the periods that pass a test.
    fn values(&self, measure: usize, test: impl Fn(&Period) -> bool) -> Vec<f64> {
        self.periods
            .iter()
            .filter(|one| test(&one.period))
            .filter_map(|one| one.kept[measure])
            .collect()
    }

    fn responses_lost(&self) -> impl Iterator<Item = (f64, f64)> {
        self.periods.iter().filter_map(|one| {
            Some((one.artifact_windows as f64, one.kept[RESPONSES]? - one.removed[RESPONSES]?))
        })
    }

    fn spearman(&self) -> Option<Test> {
        spearman(self.responses_lost())
    }
}
