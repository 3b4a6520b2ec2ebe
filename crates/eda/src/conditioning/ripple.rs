//! A steady tone, as from breathing, the pulse, a pump, or mains hum that the device aliased.

use std::{array, borrow::Cow, f64::consts::TAU, sync::Arc, sync::LazyLock};

use frisson_signal::stats;
use rustfft::{Fft, FftPlanner, num_complex::Complex64};

use crate::grid::RATE;

/// Spectra are taken over 32 s, and overlap by half.
const FRAME: usize = 128;
const HOP: usize = FRAME / 2;
const BINS: usize = FRAME / 2 + 1;
/// A tone is looked for in each 8.5 min, by every fourth of its frames.
const SECTION: usize = 32;
const JUDGED_EVERY: usize = 4;
/// Responses can themselves come at a steady pace under 0.5 Hz. They are then higher than this, in
/// µS, or have an overtone of this share. Breathing has neither.
const FASTEST_PACE: usize = 16;
const HIGHEST_BREATH_US: f64 = 0.05;
const OVERTONE_SHARE: f64 = 0.3;
/// The bins to each side that a tone spreads over, under a Hann window.
const SPREAD: usize = 2;
/// A tone is this high in µS, and this many times as strong as the bins beyond its spread.
const LEAST_US: f64 = 0.003;
const LEAST_CONTRAST: f64 = 3.0;

type Spectrum = [Complex64; FRAME];

static TRANSFORM: LazyLock<Arc<dyn Fft<f64>>> =
    LazyLock::new(|| FftPlanner::new().plan_fft_forward(FRAME));
/// The turns of a circle that has a step for each sample of a frame.
static TURNS: LazyLock<Spectrum> =
    LazyLock::new(|| array::from_fn(|step| Complex64::cis(TAU * step as f64 / FRAME as f64)));

/// Subtracts the tones from conductance on the grid, and gives the strongest one's frequency.
pub fn remove(eda: &mut Cow<[f64]>) -> Option<f64> {
    let frames = eda.len().div_ceil(HOP) + 1;
    let sections = (frames / SECTION).max(1);
    let (mut ripple, mut strongest) = (Vec::new(), (0.0, 0));
    for section in 0..sections {
        let end = if section + 1 == sections { frames } else { (section + 1) * SECTION };
        let own = section * SECTION..end;
        let judged = own.clone().skip(1).step_by(JUDGED_EVERY.min(own.len().div_ceil(8)));
        let judged = Vec::from_iter(judged.map(|frame| spectrum(eda, frame)));
        let steady: [f64; BINS] = array::from_fn(|bin| {
            stats::median(judged.iter().map(|it| it[bin].norm_sqr())).unwrap_or(0.0).sqrt()
        });
        for tone in tones(&steady) {
            if steady[tone] > strongest.0 {
                strongest = (steady[tone], tone);
            }
            ripple.resize((frames + 1) * HOP, 0.0);
            for frame in own.clone() {
                add_tone(&mut ripple[frame * HOP..][..FRAME], &spectrum(eda, frame), &steady, tone);
            }
        }
    }
    let ripple = ripple.get(HOP..)?;
    eda.to_mut().iter_mut().zip(ripple).for_each(|(value, ripple)| *value -= ripple);
    Some(strongest.1 as f64 * RATE.hz() / FRAME as f64)
}

/// That of the signal's steps, which the level does not leak into. Frame 0 is half before the start.
fn spectrum(eda: &[f64], frame: usize) -> Spectrum {
    let mut spectrum = array::from_fn(|index| {
        let sample = (frame * HOP + index).wrapping_sub(HOP);
        let step =
            eda.get(sample).zip(eda.get(sample.wrapping_sub(1))).map(|(now, last)| now - last);
        let hann = 0.5 - 0.5 * TURNS[index].re;
        (hann * step.filter(|step| step.is_finite()).unwrap_or(0.0)).into()
    });
    TRANSFORM.process(&mut spectrum);
    spectrum
}

/// What taking steps multiplies a bin by.
fn stepping(bin: usize) -> Complex64 {
    1.0 - TURNS[bin].conj()
}

/// The bins that stand out of a spectrum of steps, less those that steady responses make.
fn tones(steady: &[f64; BINS]) -> Vec<usize> {
    let at = |bin: usize| steady[bin.min(FRAME - bin)];
    let height_us = |bin: usize| 4.0 * at(bin) / (stepping(bin).norm() * FRAME as f64);
    let stands_out = |&bin: &usize| {
        (bin - SPREAD..=bin + SPREAD).all(|near| at(near) <= at(bin))
            && at(bin) > LEAST_CONTRAST * at(bin - SPREAD - 1).max(at(bin + SPREAD + 1))
            && height_us(bin) > LEAST_US
    };
    let is_pace = |&bin: &usize| {
        let has_overtone =
            || (2 * bin - 1..=2 * bin + 1).any(|it| at(it) > OVERTONE_SHARE * at(bin));
        bin < FASTEST_PACE && (height_us(bin) > HIGHEST_BREATH_US || has_overtone())
    };
    let tones = || (SPREAD + 2..BINS).filter(stands_out);
    let pace = tones().filter(is_pace).map(at).fold(0.0, f64::max);
    tones().filter(|&bin| at(bin) > pace).collect()
}

/// Adds one frame's share of a tone. It is held to its steady strength, or a step would ring in it.
fn add_tone(ripple: &mut [f64], spectrum: &Spectrum, steady: &[f64; BINS], tone: usize) {
    for bin in tone - SPREAD..BINS.min(tone + SPREAD + 1) {
        let held = spectrum[bin] * (steady[bin] / spectrum[bin].norm()).min(1.0);
        let sides = if bin == FRAME / 2 { 1.0 } else { 2.0 };
        let wave = held / stepping(bin) * sides / FRAME as f64;
        for (index, value) in ripple.iter_mut().enumerate() {
            *value += (wave * TURNS[bin * index % FRAME]).re;
        }
    }
}
