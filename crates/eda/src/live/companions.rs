//! The thermometer and the accelerometer, which help to judge wear and quality.

use frisson_signal::{Signal, Unit};

use super::tail::Tail;
use crate::{
    grid::{self, Aligner, Sampling},
    movement::{self, Movement},
    temperature,
};

#[derive(Debug, Clone)]
pub(super) struct Thermometer {
    unit: Unit,
    aligner: Aligner,
    /// On the grid.
    pub celsius: Tail<f64>,
}

impl Thermometer {
    pub fn new(sampling: &Sampling) -> Self {
        let (unit, aligner) = (sampling.unit.clone(), Aligner::new(sampling));
        Self { unit, aligner, celsius: Tail::default() }
    }

    pub fn push(&mut self, values: &[f64]) {
        let celsius = |value: &f64| temperature::plausible(self.unit.to_standard(*value));
        self.aligner.push(&Vec::from_iter(values.iter().map(celsius)), &mut self.celsius.items);
    }

    pub fn finish(&mut self) {
        self.aligner.clone().finish(&mut self.celsius.items);
    }
}

#[derive(Debug, Clone)]
pub(super) struct Accelerometer {
    sampling: Sampling,
    axes_g: [Tail<f64>; 3],
}

impl Accelerometer {
    pub fn new(sampling: &Sampling) -> Self {
        Self { sampling: sampling.clone(), axes_g: Default::default() }
    }

    pub fn push(&mut self, axes: [&[f64]; 3]) {
        for (axis_g, values) in self.axes_g.iter_mut().zip(axes) {
            axis_g.items.extend(values.iter().map(|value| self.sampling.unit.to_standard(*value)));
        }
    }

    pub fn movement(&self, window: usize) -> Option<Movement> {
        let (rate, samples) = (self.sampling.rate, self.index(window)..self.index(window + 1));
        let signal =
            |axis: &Tail<f64>| Signal::new(axis.get(samples.clone()).to_vec(), rate, Unit::G);
        movement::within(self.axes_g.each_ref().map(signal).each_ref(), 0.0..f64::MAX)
    }

    pub fn forget_before(&mut self, window: usize) {
        let index = self.index(window);
        self.axes_g.iter_mut().for_each(|axis| axis.forget_before(index));
    }

    fn index(&self, window: usize) -> usize {
        self.sampling.rate.samples_in(grid::window_span_s(window).start - self.sampling.offset_s)
    }
}
