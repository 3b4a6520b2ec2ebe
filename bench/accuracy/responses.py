"""Scores responses and repair on real recordings, beside NeuroKit2, for docs/figures.md.

Each person is analysed by a network that was trained without them. Those networks are kept in
target/repair-folds, and are trained first if they are not there.
"""

import json
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import neurokit2
import numpy as np
import pandas as pd
from scipy import optimize, signal

from bench.markdown import print_table
from bench.project import DATA, RELEASE, execute
from training.repair import recordings
from training.repair.recordings import FOLDS, HANDS_S, RATE_HZ, Floats

HAND_HZ = 32
THRESHOLD_US = 0.03
TOLERANCE_S = 1.0
WRIST_SIZES_US = (0.08, 0.15, 0.3)
PHASIC_BAND = signal.butter(2, [0.03, 1], "bandpass", fs=RATE_HZ, output="sos")


@dataclass(frozen=True)
class Found:
    peaks_s: Floats
    per_min: float
    trace_us: Floats
    """At 4 Hz, as it is measured."""


@dataclass(frozen=True)
class Person:
    still: Floats
    moving: Floats
    responses: pd.DataFrame
    """Those of the still hand."""


Tool = Callable[[Floats, int], Found]


def by_frisson(network: Path, values: Floats, rate: int) -> Found:
    line = json.dumps([rate, values.tolist()])
    found = json.loads(execute([RELEASE / "examples/held_out", network], line).stdout)
    peaks_s = np.array([response["peak_s"] for response in found["responses"]])
    per_min = found["overall"]["measures"]["responses_per_min"] or 0.0
    return Found(peaks_s, per_min, np.array(found["repaired_us"], float))


def by_neurokit(least_us: float, values: Floats, rate: int) -> Found:
    signals, found = neurokit2.eda_process(values, sampling_rate=rate)
    peaks_s = found["SCR_Peaks"][~(found["SCR_Amplitude"] < least_us)] / rate
    trace_us = signals.EDA_Clean.to_numpy()[:: rate // RATE_HZ]
    return Found(peaks_s, 60 * rate * len(peaks_s) / len(values), trace_us)


def network_of(fold: int) -> Path:
    path = RELEASE.parent / f"repair-folds/{fold}.json"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        execute([sys.executable, "-m", "training.repair", DATA, "--fold", fold, "--out", path])
    return path


def people(fold: int) -> list[Person]:
    def hand(name: str, side: str) -> Floats:
        values = pd.read_csv(DATA / f"two-hands/{name}_{side}.csv").eda_uS
        return values.to_numpy()[: HANDS_S * HAND_HZ]

    unseen = recordings.held_out(DATA, fold)
    return [
        Person(hand(str(name), "still"), hand(str(name), "moving"), responses)
        for name, responses in pd.read_csv(DATA / "two-hands/responses.csv").groupby("person")
        if name in unseen
    ]


def noises(fold: int) -> Iterator[Floats]:
    unseen = recordings.held_out(DATA, fold)
    for name, values in pd.read_parquet(DATA / "wrist/noise.parquet").items():
        if str(name).split("_")[0] in unseen:
            yield values.to_numpy(float)


def pairs(true_s: "pd.Series[float]", found_s: Floats) -> int:
    """The most responses that can be paired one to one within the tolerance."""
    near = np.abs(true_s.to_numpy()[:, None] - found_s) <= TOLERANCE_S
    return int(near[optimize.linear_sum_assignment(near, maximize=True)].sum())


def slowed(hand: Floats) -> Floats:
    return np.asarray(signal.resample_poly(hand, RATE_HZ, HAND_HZ, padtype="line"))


def on_hands(tools: list[Tool]) -> Iterator[dict[str, float]]:
    for fold, tool in enumerate(tools):
        for person in people(fold):
            row = {"true": float(len(person.responses))}
            for side, values in {"still": person.still, "moving": person.moving}.items():
                found = tool(values, HAND_HZ)
                row[f"{side}_pairs"] = pairs(person.responses.peak_s, found.peaks_s)
                row |= {f"{side}_found": len(found.peaks_s), f"{side}_rate": found.per_min}
            bridged = pd.Series(found.trace_us).interpolate(limit_direction="both")
            phasic = signal.sosfiltfilt(PHASIC_BAND, [slowed(person.still), bridged])
            yield row | {"correlation": np.corrcoef(phasic)[0, 1]}


def on_wrists(tools: list[Tool]) -> Iterator[dict[str, float]]:
    """Each stretch of noise alone, and then over each held-out still hand's responses."""
    for fold, tool in enumerate(tools):
        sources = people(fold)
        for index, noise in enumerate(noises(fold)):
            hours = len(noise) / RATE_HZ / 3600
            yield {"invented": len(tool(noise, RATE_HZ).peaks_s), "hours": hours}
            for turn, person in enumerate(sources):
                size_us = WRIST_SIZES_US[(index + turn) % len(WRIST_SIZES_US)]
                true, sweat = person.responses, slowed(person.still)
                scale = size_us / true.amplitude_uS.median()
                level_us = np.median(noise)
                mixed = (level_us + scale * (sweat - sweat.min())) * noise / level_us
                found_s = tool(mixed, RATE_HZ).peaks_s
                large_s = true.peak_s[scale * true.amplitude_uS >= THRESHOLD_US]
                yield {
                    "real": pairs(true.peak_s, found_s),
                    "found": len(found_s),
                    "recalled": pairs(large_s, found_s),
                    "large": len(large_s),
                }


def scores(tools: list[Tool]) -> list[object]:
    each_hand = pd.DataFrame(on_hands(tools))
    hands, wrists = each_hand.sum(), pd.DataFrame(on_wrists(tools)).sum()
    precision, recall = wrists.real / wrists.found, wrists.recalled / wrists.large
    return [
        2 * hands.still_pairs / (hands.true + hands.still_found),
        2 * hands.moving_pairs / (hands.true + hands.moving_found),
        hands.moving_rate / hands.still_rate,
        each_hand.correlation.mean(),
        f"{wrists.invented / wrists.hours:.1f}",
        2 * precision * recall / (precision + recall),
    ]


def main() -> None:
    warnings.simplefilter("ignore")
    rivals: dict[str, list[Tool]] = {
        "frisson": [partial(by_frisson, network_of(fold)) for fold in range(FOLDS)],
        "NeuroKit2": [partial(by_neurokit, 0.0)] * FOLDS,
        f"NeuroKit2, from {THRESHOLD_US} µS": [partial(by_neurokit, THRESHOLD_US)] * FOLDS,
    }
    header = ["Still hand, F1", "Moving hand, F1", "Rate, moving over still", "Correlation"]
    print_table(
        ["Tool", *header, "Invented an hour", "In wrist noise, F1"],
        ([name, *scores(tools)] for name, tools in rivals.items()),
    )


if __name__ == "__main__":
    main()
