use frisson_eda::{
    Analysis, Settings, analyze,
    artifacts::{Model, Verdict},
    grid, paper,
};
use frisson_formats::{Source, choose_eda};
use frisson_signal::{Recording, Signal};
use serde::{Deserialize, Serialize};

use crate::{Error, hash};

/// Half of a SHA-256 in hexadecimal.
const ID_DIGITS: usize = 32;

/// The windows that are worth a label, in order: each one's number and the model's verdict.
pub type Verdicts = Vec<(usize, Option<Verdict>)>;

/// A recording, analysed for review.
#[derive(Debug)]
pub struct Subject {
    /// A digest of the conductance: the same wherever, and under whatever name, it is kept.
    pub id: String,
    /// The analysis, by the model alone.
    pub analysis: Analysis,
    acceleration: Option<Vec<f32>>,
}

/// Something to draw over time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum Trace {
    /// Conductance in µS.
    Raw,
    /// The same after the paper's low-pass filter.
    Filtered,
    /// The conductance that is measured, after repair.
    Repaired,
    /// The tonic part.
    Tonic,
    /// The phasic part.
    Phasic,
    /// The model's probability of an artifact.
    Probability,
    /// The furthest that the size of acceleration strays from 1 g within each sample.
    Acceleration,
    /// Skin temperature in °C.
    Temperature,
}

impl Trace {
    /// The time of the first value, and the time between values, in seconds.
    pub fn timing_s(self) -> (f64, f64) {
        match self {
            Self::Probability => (grid::WINDOW_S / 2.0, grid::WINDOW_S),
            _ => (0.0, grid::RATE.seconds(1)),
        }
    }
}

impl Subject {
    /// Reads and analyses a recording.
    pub fn load(source: &Source, model: &Model) -> Result<Self, Error> {
        let recording = source.read()?;
        let signal = &choose_eda(&source.path, &recording, &source.options)?.signal;
        let analysis = analyze(&recording, signal, &Settings::default(), model, &[])
            .map_err(|cause| Error::Recording { path: source.path.clone(), cause })?;
        let acceleration = jolts(&recording, analysis.eda.len());
        Ok(Self { id: digest(signal), analysis, acceleration })
    }

    /// The windows in which the device was worn.
    pub fn verdicts(&self) -> Verdicts {
        let windows = self.analysis.windows.iter().enumerate();
        let worn = windows.filter(|(_, window)| window.state.is_worn());
        worn.map(|(number, window)| (number, window.verdict)).collect()
    }

    /// The traces that this recording has.
    pub fn traces(&self) -> impl Iterator<Item = Trace> {
        <Trace as strum::VariantArray>::VARIANTS.iter().copied().filter(|trace| match trace {
            Trace::Acceleration => self.acceleration.is_some(),
            Trace::Temperature => self.analysis.temperature.is_some(),
            _ => true,
        })
    }

    /// A trace's values, with NaN for a gap; none if the recording lacks it.
    pub fn values(&self, trace: Trace) -> Result<Vec<f32>, Error> {
        let Analysis { eda, repaired, parts, windows, temperature, .. } = &self.analysis;
        let single = |values: &[f64]| values.iter().map(|&value| value as f32).collect();
        Ok(match trace {
            Trace::Raw => single(eda),
            Trace::Filtered => single(&paper::low_pass(eda)?),
            Trace::Repaired => single(repaired),
            Trace::Tonic => single(&parts.tonic),
            Trace::Phasic => single(&parts.phasic),
            Trace::Probability => {
                let probabilities = windows.iter().map(|window| window.verdict?.probability);
                probabilities.map(|probability| probability.unwrap_or(f64::NAN) as f32).collect()
            }
            Trace::Acceleration => self.acceleration.clone().unwrap_or_default(),
            Trace::Temperature => single(temperature.as_deref().unwrap_or_default()),
        })
    }
}

/// Stored labels are found by this, so it must never change. It takes the samples as read, in
/// single precision, and none of the analysis.
fn digest(signal: &Signal) -> String {
    let mut bytes = Vec::with_capacity(4 * (signal.samples.len() + 2));
    let mut add = |values: &[f64]| {
        let single = |&value: &f64| if value.is_nan() { f32::MAX } else { value as f32 };
        bytes.extend(values.iter().map(single).flat_map(f32::to_le_bytes));
    };
    add(&[signal.rate.hz(), signal.offset_s]);
    signal.samples.pieces().for_each(|piece| add(&piece));
    hash::of_bytes(&bytes)[..ID_DIGITS].into()
}

fn jolts(recording: &Recording, len: usize) -> Option<Vec<f32>> {
    let axes = frisson_eda::movement::axes(recording)?;
    let jolt = |sample: usize| {
        let start_s = grid::RATE.seconds(sample);
        // At least one reading, where the accelerometer is slower than the grid.
        let span_s = start_s..start_s + grid::RATE.seconds(1).max(axes[0].rate.seconds(1));
        let [x, y, z] = axes.map(|axis| axis.samples.slice(axis.indices(span_s.clone())));
        let sizes = x.iter().zip(y.iter()).zip(z.iter()).map(|((x, y), z)| x * x + y * y + z * z);
        sizes.map(|square| (square.sqrt() - 1.0).abs()).fold(f64::NAN, f64::max) as f32
    };
    Some((0..len).map(jolt).collect())
}

#[cfg(test)]
mod tests {
    use frisson_signal::Unit;

    use super::*;

    // Expected value: hashlib.sha256(numpy.float32([4, 0, 1.5, 3.4028235e38]).tobytes()).
    #[test]
    fn the_digest_is_the_one_that_stores_hold() {
        let signal = Signal::new(vec![1.5, f64::NAN], grid::RATE, Unit::Microsiemens);
        assert_eq!(digest(&signal), "799b6400781979e8e4969ae476f39870");
    }
}
