/// Samples that follow on from the last piece's, each in its sensor's unit. NaN is a missing one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Piece {
    /// Skin conductance.
    pub eda: Vec<f64>,
    /// Skin temperature, if the device has it.
    pub temperature: Vec<f64>,
    /// Acceleration, if the device has it.
    pub acceleration: [Vec<f64>; 3],
    /// For each sample, how much later it was taken than its rate says, where stamps tell.
    pub drift_s: Vec<f64>,
    /// How many samples were left out, for coming twice or too late.
    pub discarded: usize,
}
