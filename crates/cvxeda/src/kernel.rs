//! The filter from driver to phasic part.

const SLOW_S: f64 = 2.0;
const FAST_S: f64 = 0.7;
/// The phasic part that a constant driver of one sustains.
pub const STEADY_GAIN_S: f64 = SLOW_S - FAST_S;

/// The Bateman function, made discrete by the bilinear transform, as two decaying states.
///
/// This is the paper's `M A⁻¹` in partial fractions. Unlike `A`, it is well conditioned at any rate.
#[derive(Debug, Clone, Copy)]
pub struct Kernel {
    /// The share of each state that is left after one sample.
    pub decay: [f64; 2],
    /// The weight of each state in the output.
    pub output: [f64; 2],
    /// The weight of the driver in the output of the same sample.
    pub direct: f64,
}

impl Kernel {
    pub fn new(rate_hz: f64) -> Self {
        let [slow, fast] =
            [SLOW_S, FAST_S].map(|time_constant_s| 1.0 / (time_constant_s * rate_hz));
        let decay = [slow, fast].map(|step| (2.0 - step) / (2.0 + step));
        let direct = (fast - slow) / (rate_hz * (2.0 + slow) * (2.0 + fast));
        let residue = |own: f64, other: f64| direct * (1.0 + own).powi(2) / (own - other);
        Self { decay, output: [residue(decay[0], decay[1]), residue(decay[1], decay[0])], direct }
    }

    /// The phasic part that a driver produces, starting from rest.
    pub fn filter(&self, driver: &[f64]) -> Vec<f64> {
        let Self { decay, output, direct } = *self;
        let (mut slow, mut fast) = (0.0, 0.0);
        let mut phasic = driver.to_vec();
        for value in &mut phasic {
            let input = *value;
            *value = output[0] * slow + output[1] * fast + direct * input;
            (slow, fast) = (decay[0] * slow + input, decay[1] * fast + input);
        }
        phasic
    }
}
