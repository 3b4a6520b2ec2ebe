"""Random draws that sweat and contact share."""

import numpy as np
from scipy import ndimage

from training.repair.recordings import PIECE, Floats


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def excerpt(rng: np.random.Generator, values: Floats, speed: float = 1.0) -> Floats:
    """A random piece, played faster or slower."""
    speed = min(speed, (len(values) - 9) / PIECE)
    length = int(PIECE * speed) + 8
    start = rng.integers(len(values) - length + 1)
    piece = values[start : start + length]
    if speed == 1.0:
        return piece[:PIECE]
    positions = 3 + rng.random() + speed * np.arange(PIECE)
    return np.asarray(ndimage.map_coordinates(piece, [positions], mode="nearest"))


def wander(rng: np.random.Generator, samples: float) -> Floats:
    """Smooth noise with a deviation of one, which changes over about this many samples."""
    frequencies = np.fft.rfftfreq(2 * PIECE)
    gains = np.exp(-2 * (np.pi * frequencies * samples) ** 2)
    values = np.fft.irfft(np.fft.rfft(rng.normal(size=2 * PIECE)) * gains)
    return np.asarray(values[:PIECE] / np.sqrt(np.mean(gains**2)))
