"""Telling two classes of event apart from skin conductance and EMG, in people not seen before."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import numpy.typing as npt
import pandas as pd
from typing_extensions import Unpack

from frisson import _native, eda
from frisson._bridge import (
    Floats,
    PathLike,
    check_keywords,
    classifiers,
    floats,
    progress_bar,
    to_json,
)
from frisson._results import Results, main_table, warn
from frisson._trials import Flag, Recordings, Sources, TrialOptions, cutting_of, inputs_of, names
from frisson.errors import SettingError

__all__ = ["Evaluation", "Model", "bemkl", "evaluate", "train"]

FeatureSet = Literal["auto", "m1", "m2", "m3"]


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Results):
    """What `evaluate` found.

    Attributes:
        scores: Each model's scores over all held-out trials, the main model first.
        chance: Each model's mean accuracy over the folds, tested against chance.
        folds: Each model's accuracy in each fold.
        predictions: Each model's probability for each held-out trial.
        ranking: Each channel's features, in order.
        exclusions: How many events each recording lost, by channel and reason.
    """

    scores: pd.DataFrame
    chance: pd.DataFrame
    folds: pd.DataFrame
    predictions: pd.DataFrame
    ranking: pd.DataFrame
    exclusions: pd.DataFrame


@dataclass(frozen=True, repr=False)
class Model:
    """A fitted model, with all that it needs to cut and judge a new person's events."""

    _inner: _native.RelevanceModel

    @classmethod
    def load(cls, path: PathLike) -> "Model":
        """Load a model that `save` or `frisson relevance train` wrote."""
        return cls(_native.RelevanceModel.load(path))

    def save(self, path: PathLike) -> None:
        """Save it as the JSON file that `frisson relevance predict --model` reads."""
        self._inner.save(path)

    def predict(
        self,
        paths: Recordings,
        *,
        classes: str | Sequence[str | int] | None = None,
        exclude: Flag | Sequence[Flag] | None = None,
        detector: eda.Model | PathLike | None = None,
        progress: bool | None = None,
        **options: Unpack[Sources],
    ) -> pd.DataFrame:
        """A row for each event: the `probability` of the first class, or the `reason` for none.

        Args:
            paths: Files, folders to search, manifests, or `Recording`s with names of their own.
            classes: The labels of the events to predict; by default, every event.
            exclude: The doubts that leave an event out; by default, as in training.
            detector: The artifact detector: a `frisson.eda.Model`, its path or its name.
            progress: Whether to show a bar; by default, in a terminal or a notebook.
            **options: See `frisson.events.Sources`.
        """
        check_keywords(options, Sources)
        selection = to_json(classes=names(classes), exclude=names(exclude))
        with inputs_of(paths, detector, options) as inputs, progress_bar(progress) as show:
            return main_table(self._inner.predict(inputs, selection, show))

    def __repr__(self) -> str:
        return f"Model: {self._inner.description()}"


def evaluate(
    paths: Recordings,
    *,
    classifier: str | Sequence[str] = "bemkl",
    feature_set: FeatureSet | Sequence[FeatureSet] | None = None,
    views: str | Sequence[str] | None = None,
    by: str = "participant",
    repeats: int = 5,
    personal: bool = False,
    shuffle: bool = False,
    permutations: int = 0,
    seed: int = 0,
    detector: eda.Model | PathLike | None = None,
    progress: bool | None = None,
    **options: Unpack[TrialOptions],
) -> Evaluation:
    """Score models on people that they have not seen, as `frisson relevance evaluate` does.

    Args:
        paths: Files, folders to search, manifests, or `Recording`s with names of their own.
        classifier: The classifiers to compare, or `all`.
        feature_set: The feature sets to compare; by default all, with `auto` first.
        views: Columns of the events, such as a reading time, that join the signals.
        by: The column whose values are held out in turn.
        repeats: How many balanced random draws are made of the training trials.
        personal: Whether to compare with models fitted to each participant's own trials.
        shuffle: Whether to shuffle each participant's classes first, as a control.
        permutations: How often to evaluate again on shuffled classes, for an exact p-value.
        seed: The source of every random choice.
        detector: The artifact detector: a `frisson.eda.Model`, its path or its name.
        progress: Whether to show a bar; by default, in a terminal or a notebook.
        **options: See `frisson.events.TrialOptions`.
    """
    check_keywords(options, TrialOptions)
    settings = to_json(
        classifiers=classifiers(classifier, "relevance"),
        feature_sets=names(feature_set),
        views=names(views),
        by=by,
        repeats=repeats,
        personal=personal,
        shuffle=shuffle,
        permutations=permutations,
        seed=seed,
    )
    with inputs_of(paths, detector, options) as inputs, progress_bar(progress) as show:
        found = _native.evaluate_relevance(inputs, cutting_of(options), settings, show)
    return Evaluation._from_native(found)


def train(
    paths: Recordings,
    *,
    classifier: str = "bemkl",
    feature_set: FeatureSet | None = None,
    views: str | Sequence[str] | None = None,
    repeats: int = 5,
    seed: int = 0,
    detector: eda.Model | PathLike | None = None,
    progress: bool | None = None,
    **options: Unpack[TrialOptions],
) -> Model:
    """Fit a model to every participant. The arguments are those of `evaluate`."""
    check_keywords(options, TrialOptions)
    settings = to_json(
        classifiers=[classifier],
        feature_sets=names(feature_set),
        views=names(views),
        repeats=repeats,
        seed=seed,
    )
    with inputs_of(paths, detector, options) as inputs, progress_bar(progress) as show:
        model, results = _native.train_relevance(inputs, cutting_of(options), settings, show)
    warn(results)
    return Model(model)


def bemkl(
    views: Sequence[npt.ArrayLike], classes: npt.ArrayLike, unseen: Sequence[npt.ArrayLike]
) -> Floats:
    """Fit Bayesian multiple kernel learning to features of your own, which it does not scale.

    Args:
        views: For each kernel, a table with a row for each example.
        classes: Whether each example is positive: true or above zero.
        unseen: The same views of the examples to predict.

    Returns:
        Each unseen example's probability of being positive.
    """
    known, new = ([floats(view, 2) for view in side] for side in (views, unseen))
    sizes = [view.shape[1] for view in known]
    if not known or sizes != [view.shape[1] for view in new]:
        raise SettingError("give one or more views, with the same columns in `unseen`")
    rows, positive = np.hstack(known).tolist(), (floats(classes) > 0).tolist()
    return np.array(_native.bemkl(sizes, rows, positive, np.hstack(new).tolist()))
