//! The default detector's features: a window's shape, set against its level and its surroundings.

use std::collections::VecDeque;

use frisson_learn::Monotone::{self, Free, Rising};

use super::{
    rows::{Gate, Rows},
    shape::Shape,
};
use crate::grid::WINDOW_SAMPLES;

/// The windows over which the usual noise is taken: the last two minutes.
const HISTORY: usize = 25;

/// What a row of features is computed from.
struct Scene {
    shape: Shape,
    disturbance: f32,
    previous: f32,
    next: f32,
    usual_disturbance: f32,
    noise: f32,
}

impl Scene {
    /// The level, kept away from zero. A change of contact scales conductance, while raters go by
    /// its size in µS; features therefore come plain, over this, and over its root.
    fn level(&self) -> f32 {
        self.shape.level.abs() + 0.1
    }
}

/// A ratio of two sizes in µS that stays calm when both are as small as sensor noise.
fn ratio(part: f32, whole: f32) -> f32 {
    part / (whole + 0.002)
}

/// A name, the way that the feature may move the verdict, and how it is computed.
type Feature = (&'static str, Monotone, fn(&Scene, &Shape) -> f32);

const FEATURES: [Feature; 54] = [
    ("level", Free, |scene, _| scene.level()),
    ("range", Free, |_, shape| shape.range),
    ("range_inside", Free, |_, shape| shape.inner_range),
    ("drop_250ms", Rising, |_, shape| shape.drop_1),
    ("drop_375ms", Rising, |_, shape| shape.fine_drop),
    ("drop_500ms", Rising, |_, shape| shape.drop_2),
    ("drop_1s", Rising, |_, shape| shape.drop_4),
    ("drop_at_edges", Rising, |_, shape| shape.wide_drop),
    ("drop_inside", Rising, |_, shape| shape.inner_drop),
    ("drop_energy", Rising, |_, shape| shape.drop_energy),
    ("drop_beyond_recovery", Rising, |_, shape| shape.excess_drop),
    ("rise_250ms", Rising, |_, shape| shape.rise_1),
    ("rise_500ms", Free, |_, shape| shape.rise_2),
    ("rise_1s", Free, |_, shape| shape.rise_4),
    ("rise_at_edges", Rising, |_, shape| shape.wide_rise),
    ("rise_inside", Free, |_, shape| shape.inner_rise),
    ("bend", Rising, |_, shape| shape.bend),
    ("bend_inside", Rising, |_, shape| shape.inner_bend),
    ("bend_up", Rising, |_, shape| shape.bend_up),
    ("bend_down", Rising, |_, shape| shape.bend_down),
    ("bend_rms", Rising, |_, shape| shape.bend_rms),
    ("bend_mean", Free, |_, shape| shape.bend_mean),
    ("crackle", Free, |_, shape| shape.crackle),
    ("jolt", Rising, |_, shape| shape.jolt),
    ("reversal", Free, |_, shape| shape.reversal),
    ("smoothness", Free, |_, shape| shape.smoothness),
    ("dip_1500ms", Rising, |_, shape| shape.dip_6),
    ("dip_3s", Rising, |_, shape| shape.dip_12),
    ("spike_1500ms", Rising, |_, shape| shape.spike_6),
    ("valley", Rising, |_, shape| shape.valley),
    ("disturbance", Rising, |scene, _| scene.disturbance),
    ("sharpness", Rising, |_, shape| shape.bend * ratio(shape.bend, shape.range)),
    ("disturbance_per_level", Rising, |scene, _| scene.disturbance / scene.level()),
    ("bend_rms_per_level", Rising, |scene, shape| shape.bend_rms / scene.level()),
    ("disturbance_per_root_level", Rising, |scene, _| scene.disturbance / scene.level().sqrt()),
    ("drop_per_root_level", Rising, |scene, shape| shape.fine_drop / scene.level().sqrt()),
    ("energy_per_root_level", Rising, |scene, shape| shape.drop_energy / scene.level().sqrt()),
    ("bend_per_root_level", Rising, |scene, shape| shape.bend / scene.level().sqrt()),
    ("range_per_root_level", Free, |scene, shape| shape.range / scene.level().sqrt()),
    ("drop_bend_and_range", Rising, |scene, shape| {
        shape.drop_energy * shape.bend * shape.range / scene.level().sqrt()
    }),
    ("bend_per_range", Rising, |_, shape| ratio(shape.bend, shape.range)),
    ("bend_rms_per_range", Rising, |_, shape| ratio(shape.bend_rms, shape.range)),
    ("bend_per_mean_bend", Free, |_, shape| ratio(shape.bend, shape.bend_mean)),
    ("jitter_per_bend", Free, |_, shape| ratio(shape.jitter, shape.bend_rms)),
    ("drop_abruptness", Rising, |_, shape| ratio(shape.drop_1, shape.drop_4)),
    ("rise_abruptness", Rising, |_, shape| ratio(shape.rise_1, shape.rise_4)),
    ("usual_noise", Free, |scene, _| scene.noise),
    ("usual_disturbance", Free, |scene, _| scene.usual_disturbance),
    ("bend_per_noise", Rising, |scene, shape| shape.bend / (scene.noise + 0.005)),
    ("disturbance_per_noise", Rising, |scene, _| scene.disturbance / (scene.noise + 0.005)),
    ("disturbance_per_usual", Rising, |scene, _| {
        scene.disturbance / (scene.usual_disturbance + 0.02)
    }),
    ("disturbance_before", Free, |scene, _| scene.previous),
    ("disturbance_after", Free, |scene, _| scene.next),
    ("disturbance_per_neighbours", Rising, |scene, _| {
        scene.disturbance / (scene.previous.max(scene.next) + 0.02)
    }),
];

pub(super) fn names() -> Vec<&'static str> {
    FEATURES.map(|(name, ..)| name).into()
}

pub(super) fn constraints() -> Vec<Monotone> {
    FEATURES.map(|(_, constraint, _)| constraint).into()
}

/// Computes the features of consecutive windows.
#[derive(Debug, Clone, Default)]
pub(super) struct Extractor {
    previous: Option<f32>,
    noise: TrailingMedian,
    disturbance: TrailingMedian,
}

impl Extractor {
    /// A row for each window of `eda` that begins at one of `starts`. They must follow on from the
    /// last call's.
    pub fn rows(&mut self, eda: &[f64], starts: impl Iterator<Item = usize>) -> Rows {
        let mut rows = Rows::new(FEATURES.len());
        let mut starts = Vec::from_iter(starts);
        starts.extend(starts.last().map(|last| last + WINDOW_SAMPLES));
        for [shape, next] in Shape::of_each(eda, &starts).array_windows() {
            let Some(scene) = self.scene(*shape, next) else {
                rows.push_missing();
                continue;
            };
            // The fourth root evens out sizes that span decades, for classifiers that go by distance.
            let features = FEATURES.map(|(.., compute)| compute(&scene, &scene.shape));
            let gate = if scene.shape.has_cliff { Gate::Cliff } else { Gate::Open };
            rows.push(&features.map(|value| value.sqrt().sqrt()), gate);
        }
        rows
    }

    fn scene(&mut self, shape: Option<Shape>, next: &Option<Shape>) -> Option<Scene> {
        let disturbance = shape.as_ref().map(Shape::disturbance);
        let previous = std::mem::replace(&mut self.previous, disturbance);
        let (shape, disturbance) = shape.zip(disturbance)?;
        Some(Scene {
            shape,
            disturbance,
            previous: previous.unwrap_or(disturbance),
            next: next.as_ref().map_or(disturbance, Shape::disturbance),
            usual_disturbance: self.disturbance.push(disturbance),
            noise: self.noise.push(shape.bend_mean),
        })
    }
}

/// The median of the last [`HISTORY`] values; the lower of the middle two while there are fewer.
#[derive(Debug, Clone, Default)]
struct TrailingMedian {
    by_age: VecDeque<f32>,
    by_size: Vec<f32>,
}

impl TrailingMedian {
    fn push(&mut self, value: f32) -> f32 {
        let place = |sorted: &[f32], value| sorted.iter().filter(|&&other| other < value).count();
        if self.by_age.len() == HISTORY
            && let Some(oldest) = self.by_age.pop_front()
        {
            self.by_size.remove(place(&self.by_size, oldest));
        }
        self.by_age.push_back(value);
        self.by_size.insert(place(&self.by_size, value), value);
        self.by_size[(self.by_size.len() - 1) / 2]
    }
}
