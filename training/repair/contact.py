"""What the electrodes do. Contact multiplies conductance, so it is drawn as a logarithm."""

import numpy as np
from scipy import ndimage, optimize, signal

from training.repair.draws import excerpt, log_uniform, wander
from training.repair.recordings import PIECE, RATE_HZ, Floats, Recordings

DRY_US = (0.06, 0.35)
"""A wrist at these levels is worn and hardly sweats, so what moves its signal is contact."""
SHAKEN = 0.012
"""The mean bend in the logarithm from which movement outweighs sweat."""
MOVEMENTS = {"pulse": 0.44, "step": 0.1, "rebound": 0.12, "settling": 0.18, "shaking": 0.16}
OPEN_CIRCUIT_US = 0.01
TIME_S = np.arange(PIECE) / RATE_HZ
RINGING_S = np.linspace(-1.5, 1.5, 193)
RINGING = np.cumsum(signal.firwin(len(RINGING_S), RATE_HZ / 2, window=("kaiser", 5), fs=64))


class Contact:
    def __init__(self, recordings: Recordings) -> None:
        self.dry: list[Floats] = []
        self.wet: list[Floats] = []
        self.shaken: list[Floats] = []
        """Sweating wrists in constant movement, played backward so that no response is left."""
        for wrist in recordings.wrists:
            for start in range(0, len(wrist) - 2 * PIECE, PIECE):
                piece = wrist[start : start + 2 * PIECE]
                logs = np.log(piece.clip(OPEN_CIRCUIT_US))
                if DRY_US[0] < np.median(piece) < DRY_US[1]:
                    self.dry.append(logs - ndimage.gaussian_filter1d(logs, 30 * RATE_HZ))
                elif np.median(piece) > DRY_US[1]:
                    self.wet.append(_jagged_part(logs))
                    if np.abs(np.diff(logs, 2)).mean() > SHAKEN:
                        self.shaken.append((logs - ndimage.gaussian_filter1d(logs, 16))[::-1])
        self.hands = [_difference(still, moving) for still, moving in recordings.hands]

    def draw(self, rng: np.random.Generator, level_us: float, responses_s: Floats) -> Floats:
        if rng.random() < (0.8 if level_us < 0.6 else 0.45 if level_us < 4 else 0.2):
            contact = self._wrist(rng, level_us)
        elif rng.random() < 0.4:
            hand = self.hands[rng.integers(len(self.hands))]
            contact = log_uniform(rng, 0.5, 3) * excerpt(rng, hand, log_uniform(rng, 0.75, 1.3))
        else:
            contact = _movements(rng, responses_s)
        return np.asarray(contact + (_losses(rng) if rng.random() < 0.08 else 0))

    def shaking(self, rng: np.random.Generator) -> Floats:
        shaken = excerpt(rng, self.shaken[rng.integers(len(self.shaken))])
        return shaken * log_uniform(rng, 0.5, 1.3)

    def _wrist(self, rng: np.random.Generator, level_us: float) -> Floats:
        is_dry = level_us < 0.6 or rng.random() < 0.5
        sources = self.dry if is_dry else self.wet
        contact = excerpt(rng, sources[rng.integers(len(sources))])
        # Played backward, what is left of any real response no longer looks like one.
        if rng.random() < 0.6:
            contact = contact[::-1]
        if is_dry and level_us > 0.6:
            # At a higher level the sensor's own noise counts for less.
            contact = ndimage.gaussian_filter1d(contact, rng.uniform(0.3, 1.0))
            return np.asarray(contact * log_uniform(rng, 0.1, 1.2))
        return contact * log_uniform(rng, 0.6, 1.5)


def _jagged_part(logs: Floats) -> Floats:
    """A sweating wrist's spikes, dips and jitter, without the swells that may be responses."""
    return np.asarray(logs - ndimage.gaussian_filter1d(ndimage.median_filter(logs, 11), 2))


def _difference(still: Floats, moving: Floats) -> Floats:
    """What one hand shows and the other does not."""
    steps = np.diff(np.log(moving))
    shared = np.column_stack([np.roll(np.diff(np.log(still)), lag) for lag in (-2, 0, 2, 4)])
    fit = optimize.least_squares(
        lambda weights: steps - shared @ weights, np.zeros(4), loss="cauchy", f_scale=0.001
    )
    # The hands also differ in sweat. That difference is smooth, so only jolts are kept.
    jolts = ndimage.maximum_filter1d(np.abs(np.diff(fit.fun, 2, prepend=0, append=0)), 9)
    weights = ndimage.uniform_filter1d((jolts / 0.002).clip(0, 1) ** 2, 5)
    return np.asarray(np.cumsum([0, *fit.fun * weights]))


def _edge(rng: np.random.Generator, at_s: float, softness_s: float) -> Floats:
    """A rise from zero to one. The sharpest ring, as a step does when it is brought to 4 Hz."""
    softness_s *= rng.lognormal(0, 0.4)
    if softness_s < 0.06 and rng.random() < 0.5:
        return np.asarray(np.interp(TIME_S - at_s, RINGING_S, RINGING))
    return np.asarray(0.5 + 0.5 * np.tanh((TIME_S - at_s) / softness_s))


def _movements(rng: np.random.Generator, responses_s: Floats) -> Floats:
    """Simulated dips, presses, steps and shaking."""
    contact, typical = np.zeros(PIECE), log_uniform(rng, 0.005, 0.2)
    softness_s = log_uniform(rng, 0.025, 0.4)
    starts_s = rng.uniform(0, TIME_S[-1], rng.integers(1, 14))
    # A movement often evokes a response, which then rises while the contact is still disturbed.
    evoked_s = rng.permutation(responses_s)[: rng.choice([0, int(rng.integers(1, 8))])]
    for start_s in [*starts_s, *(evoked_s - rng.uniform(0, 4, len(evoked_s)))]:
        size = min(typical * rng.lognormal(0, 1), 0.9) * rng.choice([-1, 1], p=[0.65, 0.35])
        begun = _edge(rng, start_s, softness_s)
        kind = rng.choice(list(MOVEMENTS), p=list(MOVEMENTS.values()))
        if kind == "step":
            event = begun
        elif kind == "rebound":
            # Contact that is lost at once and comes back gently looks most like a response.
            size, back_s = -abs(size), start_s + rng.uniform(2, 14)
            event = begun * (1 - _edge(rng, back_s, log_uniform(rng, 0.4, 1.3)))
        elif kind == "settling":
            event = begun * np.exp(-(TIME_S - start_s).clip(0) / log_uniform(rng, 0.4, 12))
        else:
            event = begun * (1 - _edge(rng, start_s + log_uniform(rng, 0.3, 7), softness_s))
        if kind == "shaking":
            event = event * 0.4 * wander(rng, log_uniform(rng, 0.4, 1.6))
        elif rng.random() < 0.6:
            unsteady = np.exp(-(((TIME_S - start_s - 1) / rng.uniform(0.7, 2.5)) ** 2))
            event = event + rng.uniform(0, 0.25) * unsteady * wander(rng, rng.uniform(0.5, 1.5))
        lasting = rng.choice([0, rng.normal(0, 0.25)])
        contact += size * (event + lasting * begun)
    return contact


def _losses(rng: np.random.Generator) -> Floats:
    """A simulated stretch in which the electrodes flutter, barely touch, or short."""
    start_s = rng.uniform(0, TIME_S[-1])
    lost = _edge(rng, start_s, 0.1) * (1 - _edge(rng, start_s + log_uniform(rng, 1, 50), 0.1))
    flutter = log_uniform(rng, 0.03, 1.5) * wander(rng, log_uniform(rng, 0.2, 4))
    depth = rng.choice(
        [0, log_uniform(rng, 0.3, 6), -log_uniform(rng, 0.3, 3)], p=[0.35, 0.55, 0.1]
    )
    return np.asarray(lost * (flutter - depth))
