"""Train and compare artifact detectors on your own labels.

`recordings` is a manifest, a folder to search, or one recording. `labels` is a file or a data
frame with the columns `recording, start_s, end_s, rater, label`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd
from typing_extensions import Unpack

from frisson import _native
from frisson._bridge import (
    PathLike,
    as_file,
    check_keywords,
    classifiers,
    listed,
    progress_bar,
    to_json,
)
from frisson._results import Results, main_table
from frisson.eda._model import Model, detector
from frisson.recording import Reading, reading_of

__all__ = ["Evaluation", "Impact", "Training", "agreement", "evaluate", "impact", "train"]

Labels = PathLike | pd.DataFrame
Truth = Literal["majority", "agreement", "any"]
FlatWindows = Literal["scored", "left-out"]
Rival = Literal["default", "paper", "eda-explorer", "guidelines", "edaqa"]


class Training(Reading, total=False):
    """How to train, besides the options of `frisson.read`.

    Attributes:
        recipe: The features, and the steps around the fit.
        classifier: A classifier's name; `evaluate` takes several, or `all` for the paper's ten.
        truth: How raters' votes settle a window: by majority unless you say otherwise.
        flat_windows: Whether windows with next to no slope count; they do by default.
        flat_rule: Whether the paper's recipe calls flat windows clean unseen; it does.
        search: The score by which a grid search in ten inner folds picks the settings.
        start_from: A model to adapt, or its file, or `built-in`.
        seed: The source of every random choice: 0.
    """

    recipe: Literal["default", "paper", "eda-explorer"]
    classifier: str | Iterable[str] | None
    truth: Truth
    flat_windows: FlatWindows
    flat_rule: bool | None
    search: Literal["accuracy", "precision", "recall", "f1", "kappa", "auc"] | None
    start_from: Model | PathLike | None
    seed: int


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Results):
    """How well detectors agree with labels that they were not trained on.

    Attributes:
        scores: A row for each detector, pooled over all held-out windows.
        fold_means: Each score's mean and standard deviation over the folds.
        folds: A row for each detector and fold.
        tests: Paired t-tests between every two detectors.
        importance: The first detector's features, the most important first.
        predictions: Each detector's verdict on each scored window.
    """

    scores: pd.DataFrame
    fold_means: pd.DataFrame
    folds: pd.DataFrame
    tests: pd.DataFrame
    importance: pd.DataFrame
    predictions: pd.DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Impact(Results):
    """What artifacts, movement and temperature do to the usual measures.

    Attributes:
        impact: Each measure with and without each factor, by Kolmogorov-Smirnov test.
        correlation: Spearman's correlation of artifacts with the responses that go with them.
        periods: The factors and measures of each five minutes.
    """

    impact: pd.DataFrame
    correlation: pd.DataFrame
    periods: pd.DataFrame


def train(
    recordings: PathLike,
    labels: Labels,
    *,
    progress: bool | None = None,
    **options: Unpack[Training],
) -> Model:
    """Train a detector on every labelled recording, for `frisson.eda.analyze(model=...)`."""
    with _training(recordings, labels, options) as training, progress_bar(progress) as show:
        return Model(_native.train_artifacts(training, show))


def evaluate(
    recordings: PathLike,
    labels: Labels,
    *,
    by: str = "participant",
    compare: Rival | Iterable[Rival] = (),
    model: Model | PathLike | Iterable[Model | PathLike] = (),
    progress: bool | None = None,
    **options: Unpack[Training],
) -> Evaluation:
    """Score detectors on recordings that they were not trained on.

    Args:
        by: The manifest column whose values are held out in turn, or `recording`.
        compare: Other detectors to score on the same folds.
        model: Models to score as they are. With any, nothing is trained unless you say how.
    """
    comparison = to_json(by=by, compare=listed(compare))
    models = list(filter(None, map(detector, listed(model))))
    with _training(recordings, labels, options) as training, progress_bar(progress) as show:
        return Evaluation._from_native(
            _native.evaluate_artifacts(training, comparison, models, show)
        )


def agreement(
    labels: Labels,
    recordings: PathLike | None = None,
    *,
    flat_windows: FlatWindows = "scored",
    progress: bool | None = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """The percentage of agreement and Cohen's κ for every two raters, and Fleiss' κ for all.

    With `recordings`, the labels are checked against them, and flat windows can be left out.
    """
    check_keywords(reading, Reading)
    with as_file(labels, "labels") as table, progress_bar(progress) as show:
        assert table is not None
        found = _native.rater_agreement(table, recordings, reading_of(reading), flat_windows, show)
    return main_table(found)


def impact(
    recordings: PathLike,
    labels: Labels | None = None,
    *,
    model: Model | PathLike | None = None,
    recipe: Literal["default", "paper"] = "default",
    truth: Truth = "majority",
    progress: bool | None = None,
    **reading: Unpack[Reading],
) -> Impact:
    """Table 6 and Figures 7 to 10 of Gashi et al. (2020), on these recordings.

    A window is an artifact as the labels settle it, or else as the model says. With labels, only
    the recordings that have some are used.
    """
    check_keywords(reading, Reading)
    settings = to_json(recipe=recipe, truth=truth)
    with as_file(labels, "labels") as table, progress_bar(progress) as show:
        found = _native.artifact_impact(
            recordings, table, reading_of(reading), settings, detector(model), show
        )
    return Impact._from_native(found)


@contextmanager
def _training(recordings: PathLike, labels: Labels, options: Training) -> Iterator[Any]:
    check_keywords(options, Training)
    plain = ("recipe", "truth", "flat_windows", "flat_rule", "search", "seed")
    settings = to_json(
        classifiers=classifiers(options.get("classifier"), "artifacts"),
        **{name: options.get(name) for name in plain},
    )
    with as_file(labels, "labels") as table:
        yield recordings, table, reading_of(options), settings, detector(options.get("start_from"))
