"""What the skin alone does: real responses at other sizes and speeds, and simulated ones."""

import numpy as np
from scipy import ndimage, signal

from training.repair.draws import excerpt, log_uniform, wander
from training.repair.recordings import PIECE, RATE_HZ, Floats, Recordings

FINE = 4
"""Simulated responses begin between samples, on a grid this many times finer."""
LEAD_IN = 160
JAGGED_US = 0.006
"""A finger whose fourth differences reach this has moved."""


class Sweat:
    def __init__(self, recordings: Recordings) -> None:
        self.hands = [still for still, _ in recordings.hands]
        self.fingers = [piece for finger in recordings.fingers for piece in _undisturbed(finger)]

    def draw(self, rng: np.random.Generator, level_us: float, calm_share: float = 0.12) -> Floats:
        """Conductance in µS whose lowest value is near a level. Some draws have no response."""
        size_us = float(np.clip(level_us * log_uniform(rng, 0.008, 0.4), 0.015, 5))
        if rng.random() < 0.07:
            size_us = min(level_us * log_uniform(rng, 0.4, 8), 10)
        elif level_us < 0.6:
            size_us = log_uniform(rng, 0.025, 0.4)
        kind = rng.choice(["hand", "finger", "simulated"], p=[0.37, 0.13, 0.5])
        if rng.random() < calm_share:
            phasic = np.zeros(PIECE)
        elif kind == "simulated":
            phasic = size_us * _simulated(rng)
        else:
            sources = self.hands if kind == "hand" else self.fingers
            phasic = excerpt(rng, sources[rng.integers(len(sources))], log_uniform(rng, 0.6, 1.3))
            # Enlarging a quiet piece would only enlarge its sensor's noise.
            phasic = (phasic - phasic.min()) * min(size_us / 0.5, 3.0)
        if rng.random() < 0.25:
            # Skin whose ducts are full gives less for each burst, which rounds its peaks.
            full_us = size_us * log_uniform(rng, 0.7, 4)
            phasic = 1.5 * full_us * np.log1p(phasic.clip(0) / full_us)
        drift = log_uniform(rng, 0.001, 0.2) * (wander(rng, 200) + 0.03 * wander(rng, 40))
        return np.asarray(level_us * np.exp(drift) + phasic)


def steepest_points(sweat: Floats) -> Floats:
    """Where each response rises fastest, in samples: what the network learns to mark.

    A response is a surge in the slope, which falls by 30% within 3 s on both sides. It needs no
    trough before it, but the signal does rise.
    """
    slope = np.diff(ndimage.convolve1d(sweat, np.array([1, 4, 6, 4, 1]) / 16), prepend=np.nan)
    slope[:3] = slope[3]
    least = max(0.0008, 0.03 * np.quantile(np.abs(slope), 0.95))
    points, found = signal.find_peaks(slope, height=least / 2, prominence=least, wlen=25)
    points = points[found["prominences"] >= 0.3 * slope[points]]
    before, top, after = slope[points - 1], slope[points], slope[points + 1]
    return np.asarray(points + (before - after) / (2 * (before - 2 * top + after) - 1e-12))


def _undisturbed(finger: Floats) -> list[Floats]:
    """The stretches, each long enough to draw from, that hold no movement."""
    moved = np.abs(np.diff(finger, 4, prepend=finger[:2], append=finger[-2:]))
    allowed = JAGGED_US + 0.4 * ndimage.maximum_filter1d(np.gradient(finger).clip(0), 13)
    stretches, _ = ndimage.label((moved < 4 * allowed) & (finger > 1))
    pieces = [finger[span] for (span,) in ndimage.find_objects(stretches)]
    return [piece for piece in pieces if len(piece) > PIECE + 16]


def _simulated(rng: np.random.Generator) -> Floats:
    """Bursts of nerve activity through one person's response shape. A typical peak is one."""
    rate_hz, length = FINE * RATE_HZ, FINE * (PIECE + LEAD_IN)
    time_s = np.arange(length) / rate_hz
    rise_s, decay_s = log_uniform(rng, 0.25, 1.8), log_uniform(rng, 1.0, 9.0)
    decay_s = max(decay_s, 1.3 * rise_s)
    slow_share = rng.choice([0, rng.uniform(0, 0.5), rng.uniform(0.5, 0.9)], p=[0.46, 0.46, 0.08])
    recovery = (1 - slow_share) * np.exp(-time_s / decay_s) + slow_share * np.exp(
        -time_s / log_uniform(rng, 15, 90)
    )
    shape = recovery - np.exp(-time_s / rise_s)

    gaps_s = rng.gamma(order := rng.choice([1, 2, 6]), log_uniform(rng, 2.5, 35) / order, 80)
    onsets_s = np.cumsum(gaps_s + 1) - rng.uniform(0, 20)
    onsets_s = onsets_s[onsets_s < time_s[-1], None]
    # The narrowest bursts give the sharp corner of the textbook shape.
    width_s = 0.04 if rng.random() < 0.25 else log_uniform(rng, 0.12, 0.9)
    widths_s = width_s * rng.lognormal(0, 0.25, onsets_s.shape)
    sizes = rng.lognormal(0, rng.uniform(0, 1), onsets_s.shape).clip(max=5)
    bursts = np.exp(-0.5 * ((time_s - onsets_s) / widths_s) ** 2) / widths_s
    driver = (sizes * bursts).sum(axis=0) / (rate_hz * np.sqrt(2 * np.pi))
    phasic = signal.fftconvolve(driver, shape / shape.max())[:length]
    return np.asarray(phasic[FINE * LEAD_IN :: FINE])
