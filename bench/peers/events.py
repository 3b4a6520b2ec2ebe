"""Event-locked analysis and single-trial models, by NeuroKit2, pingouin and scikit-learn."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import neurokit2
import numpy as np
import pandas as pd
import pingouin
from numpy.typing import NDArray
from scipy import signal
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from bench.inputs import ratings

Floats = NDArray[np.float64]

BEFORE_S, AFTER_S = 2, 6


class Person(NamedTuple):
    """Conductance and an EMG envelope, with each trial's first sample and class."""

    eda: Floats
    brow: Floats
    rate_hz: int
    onsets: list[int]
    classes: list[str]

    def slices(self, channel: Floats) -> Floats:
        """Each trial's means by the second, in the channel's standard deviations."""
        window = np.arange(-BEFORE_S * self.rate_hz, AFTER_S * self.rate_hz)
        trials = channel[np.add.outer(self.onsets, window)]
        means: Floats = trials.reshape(len(trials), -1, self.rate_hz).mean(axis=2)
        return means / float(channel.std(ddof=1))


def read_faces(folder: Path) -> Iterator[Person]:
    for path in sorted(folder.glob("sub-*/beh/*_physio.tsv.gz")):
        eda, _, brow = pd.read_csv(path, sep="\t", header=None).to_numpy().T
        events = pd.read_csv(str(path).replace("physio.tsv.gz", "events.tsv"), sep="\t")
        events = events[events.trial_type != "neutral"]
        onsets = (events.onset * 100).round().astype(int).tolist()
        yield Person(eda, brow, 100, onsets, events.trial_type.tolist())


def read_ratings(folder: Path) -> Iterator[Person]:
    high_pass = signal.butter(4, 10, "highpass", fs=ratings.RATE_HZ, output="sos")
    for path in sorted(folder.glob("*.eeg")):
        eda, brow = np.fromfile(path, "<f4").reshape(-1, 2).T.astype(float)
        markers = re.findall(r"S *(\d+),(\d+),", path.with_suffix(".vmrk").read_text())
        rated = {int(at) - 1: int(rating) for rating, at in markers if not 4 <= int(rating) <= 7}
        classes = ["relevant" if rating > 7 else "irrelevant" for rating in rated.values()]
        envelope = np.abs(signal.sosfiltfilt(high_pass, brow))
        yield Person(eda, envelope, ratings.RATE_HZ, list(rated), classes)


def scores_and_anova(people: Iterable[Person]) -> float:
    """Scores the responses, and gives the F of class × time in the EMG."""
    cells = []
    for number, person in enumerate(people):
        signals, _ = neurokit2.eda_process(person.eda, sampling_rate=person.rate_hz)
        epochs = neurokit2.epochs_create(signals, person.onsets, person.rate_hz, -BEFORE_S, AFTER_S)
        neurokit2.eda_eventrelated(epochs)
        for label, means in zip(person.classes, person.slices(person.brow), strict=True):
            changes = means - means[:BEFORE_S].mean()
            cells += [(number, label, *cell) for cell in enumerate(changes)]
    table = pd.DataFrame(cells, columns=["person", "label", "time", "value"])
    return float(pingouin.rm_anova(table, "value", ["label", "time"], "person").F.iloc[2])


def features(slices: Floats) -> Floats:
    """The 25 of Barral et al. (2015), for each trial."""
    pairs = slices.reshape(len(slices), -1, 2).mean(axis=2)
    families = [each - each.mean(1, keepdims=True) for each in (slices, pairs, np.diff(slices))]
    peaks = [peak(each, axis=1) for each in families for peak in (np.max, np.argmax)]
    return np.column_stack([*families, *peaks])


def held_out_svm(people: Iterable[Person]) -> object:
    rows, classes, groups = [], [], []
    for number, person in enumerate(people):
        rows.append(
            np.hstack([features(person.slices(each)) for each in (person.eda, person.brow)])
        )
        classes += person.classes
        groups += [number] * len(person.classes)
    model, folds = make_pipeline(StandardScaler(), SVC()), LeaveOneGroupOut()
    return cross_val_predict(
        model, np.vstack(rows), classes, groups=groups, cv=folds, method="decision_function"
    )
