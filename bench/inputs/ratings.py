"""A simulated study like that of Barral et al. (2015), in BrainVision files."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from bench.inputs import brainvision

Floats = NDArray[np.float64]

PEOPLE, TRIALS, RATE_HZ = 40, 36, 1000
TITLE = f"{PEOPLE} simulated people at 1 kHz"


def simulate_person(random: np.random.Generator) -> tuple[Floats, dict[float, int]]:
    """Conductance and raw EMG, and the rating at each onset.

    After a relevant item the brow tenses from 0 to 1 s and a response peaks at about 5 s, both
    small beside what the person does unprompted.
    """
    onsets_s = 5 + np.cumsum(random.uniform(7, 11, TRIALS))
    ratings = random.choice(
        np.arange(1, 11), TRIALS, p=np.array([8, 6, 4, 1, 1, 1, 1, 4, 6, 8]) / 40
    )
    samples = int((onsets_s[-1] + 15) * RATE_HZ)
    bursts, tension = np.zeros(samples), np.ones(samples)
    bursts[random.integers(samples, size=samples // (12 * RATE_HZ))] = 0.3
    for onset in (onsets_s[ratings > 7] * RATE_HZ).astype(int):
        bursts[onset + int(random.normal(3.7, 0.2) * RATE_HZ)] += random.exponential(0.15)
        tension[onset : onset + RATE_HZ] += random.exponential(0.15)
    since_s = np.arange(30 * RATE_HZ) / RATE_HZ
    shape = 2 * (np.exp(-since_s / 3) - np.exp(-since_s / 0.75))
    eda = random.uniform(2, 12) + signal.fftconvolve(bursts, shape)[:samples]
    tension *= np.repeat(random.lognormal(0, 0.15, samples // RATE_HZ + 1), RATE_HZ)[:samples]
    channels = [random.normal(eda, 0.002), random.normal(0, random.uniform(3, 20) * tension)]
    return np.column_stack(channels), dict(zip(onsets_s, ratings, strict=True))


def write_study(folder: Path, seed: int) -> Path:
    random = np.random.default_rng(seed)
    for person in range(PEOPLE):
        samples, ratings = simulate_person(random)
        stem = folder / f"p{person:02}"
        samples.astype("<f4").tofile(stem.with_suffix(".eeg"))
        channels = ["GSR,,1,µS", "Corrugator,,1,µV"]
        brainvision.write_header(stem, channels, RATE_HZ, "IEEE_FLOAT_32", ratings)
    return folder
