"""Training examples: sweat × contact + the sensor's own faults, with the sweat known."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from training.repair.contact import OPEN_CIRCUIT_US, TIME_S, Contact
from training.repair.draws import excerpt, log_uniform, wander
from training.repair.recordings import PIECE, RATE_HZ, Floats, Recordings
from training.repair.sweat import Sweat, steepest_points

MARK_WIDTH = 1.5
"""The deviation, in samples, of the bell that marks a response."""


class Examples(NamedTuple):
    """A row for each example."""

    recorded: NDArray[np.float32]
    """µS, with NaN in a gap."""
    sweat: NDArray[np.float32]
    marks: NDArray[np.float32]
    """A bell of height one at the steepest point of each response."""


def draw(recordings: Recordings, count: int, rng: np.random.Generator) -> Examples:
    sweat, contact = Sweat(recordings), Contact(recordings)
    examples = np.empty((3, count, PIECE), np.float32)
    for index in range(count):
        skin, disturbance = _scene(rng, sweat, contact)
        recorded = _sensed(rng, skin * np.exp(disturbance))
        distances = np.arange(PIECE) - steepest_points(skin)[:, None]
        marks = np.exp(-0.5 * (distances / MARK_WIDTH) ** 2).max(axis=0, initial=0)
        examples[:, index] = recorded, skin, marks
    return Examples(*examples)


def _scene(rng: np.random.Generator, sweat: Sweat, contact: Contact) -> tuple[Floats, Floats]:
    """Sweat in µS, and the logarithm of the contact."""
    kind = rng.choice(["disturbed", "steady", "shaken", "cued"], p=[0.63, 0.13, 0.15, 0.09])
    if kind == "cued":
        return _cued(rng, sweat.hands, contact.hands)
    if kind == "shaken":
        return sweat.draw(rng, log_uniform(rng, 0.5, 25), calm_share=0.5), contact.shaking(rng)
    level_us = log_uniform(rng, *((0.06, 0.6) if rng.random() < 0.38 else (0.6, 30)))
    skin = sweat.draw(rng, level_us)
    if kind == "steady":
        return skin, np.zeros(PIECE)
    return skin, contact.draw(rng, level_us, steepest_points(skin) / RATE_HZ)


def _cued(
    rng: np.random.Generator, still: list[Floats], contact: list[Floats]
) -> tuple[Floats, Floats]:
    """One person's sweat and another's contact. All moved on the same cues, so they keep time."""
    pair = [some[rng.integers(len(some))] for some in (still, contact)]
    seed, speed = rng.integers(2**32), log_uniform(rng, 0.8, 1.25)
    skin, moved = (excerpt(np.random.default_rng(seed), each, speed) for each in pair)
    skin = skin.min() * (skin / skin.min()) ** log_uniform(rng, 0.5, 1.5)
    return skin * log_uniform(rng, 0.3, 2), moved * log_uniform(rng, 0.5, 2.5)


def _sensed(rng: np.random.Generator, conductance: Floats) -> Floats:
    noise_us = log_uniform(rng, *((0.003, 0.08) if rng.random() < 0.12 else (0.0001, 0.003)))
    values = conductance + noise_us * wander(rng, rng.choice([0.01, rng.uniform(0.3, 1.0)]))
    if rng.random() < 0.1:
        hz = log_uniform(rng, 0.17, 2) * (1 + rng.choice([0, 0.08]) * wander(rng, 30))
        phase = 2 * np.pi * (rng.random() + np.cumsum(hz) * TIME_S[1])
        values += log_uniform(rng, 0.003, 0.04) * np.sin(phase)
    if rng.random() < 0.25:
        step_us = log_uniform(rng, 0.001, 0.02)
        values = np.round(values / step_us) * step_us
    if rng.random() < 0.04:
        values = signal.resample_poly(values[::2], 2, 1, padtype="line")
    if rng.random() < 0.15:
        start = rng.integers(PIECE)
        values[start : start + int(log_uniform(rng, 4, 120))] = np.nan
    return np.maximum(values, OPEN_CIRCUIT_US)
