"""Stress models from keyboard and mouse use. None is built in: train one on your own study."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd
from typing_extensions import Unpack

from frisson import _native
from frisson._bridge import (
    PathLike,
    Paths,
    check_keywords,
    classifiers,
    listed,
    progress_bar,
    to_json,
)
from frisson._results import Results, main_table, warn
from frisson.desk import Measuring, _cutting, _given

__all__ = ["Evaluation", "Model", "Options", "evaluate", "train"]

_Classifier = Literal["knn", "svm", "naive-bayes", "all"]


class Options(Measuring, total=False):
    """How a study is evaluated. It also takes all of `frisson.desk.Measuring`.

    Attributes:
        recipe: `paper` reports the best subset on the test folds, which is optimistic.
        device: By default, each device that most blocks have.
        signals: By default both, if most blocks have pressure.
        normalise: What to take off each person's features (`none`).
        classifier: One or several (`knn`). The first is the one that is trained.
        neighbours: The k of k-NN (5). Of several, one is chosen along with the subset.
        permutations: How often to repeat everything on shuffled labels (100).
        seed: The seed of the shuffles.
        by: The manifest's column whose values are held out in turn (`participant`).
        classes: Your names for the stressed and the neutral condition.
    """

    recipe: Literal["default", "paper"]
    device: Literal["keyboard", "mouse", "both"] | None
    signals: Literal["timing", "pressure", "both"] | None
    normalise: Literal["none", "baseline", "person-mean"]
    classifier: _Classifier | Sequence[_Classifier]
    neighbours: int | Sequence[int]
    permutations: int
    seed: int
    by: str
    classes: tuple[str, str] | None


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Results):
    """How the method did on people it had not seen. The tables are those of the files.

    Attributes:
        scores: A row for each model, the recipe's own result first.
        folds: A row for each model and held-out group.
        predictions: A row for each model and block.
        roc: The points of each model's ROC curve.
        permutations: Each model's accuracy under each shuffle of the labels.
        exclusions: What was left out, and why.
    """

    scores: pd.DataFrame
    folds: pd.DataFrame
    predictions: pd.DataFrame
    roc: pd.DataFrame
    permutations: pd.DataFrame
    exclusions: pd.DataFrame

    @property
    def verdict(self) -> str:
        """The result in a sentence, which says whether it beats chance."""
        return self.findings[0]

    @property
    def caveats(self) -> list[str]:
        """What a reader must know before quoting it."""
        return self.findings[1:]


class Model:
    """A trained stress model, from `train` or `Model.load`.

    Attributes:
        features: The features that it uses.
        held_out: Its method's `accuracy`, `auc`, `chance` and `p_value` on unseen people, and the
            `participants` and `blocks` behind them, and whether those were `simulated`.
    """

    def __init__(self, native: _native.StressModel) -> None:
        self._native = native
        self.features, held_out, self._trust = native.identity()
        self.held_out: dict[str, float | None] = json.loads(held_out)

    @classmethod
    def load(cls, path: PathLike) -> "Model":
        """Read a file that `save` or `frisson stress train` wrote."""
        return cls(_native.StressModel.load(path))

    def save(self, path: PathLike) -> None:
        """Write it as JSON. A file that frisson did not write is never overwritten."""
        self._native.save(path)

    def predict(
        self,
        paths: Paths,
        *,
        block: float | None = None,
        decimal: Literal["point", "comma"] | None = None,
        progress: bool | None = None,
    ) -> pd.DataFrame:
        """A row for each block, with `stress` and `probability`, or the `reason` for neither.

        Args:
            paths: Desk logs, files of recorded blocks, folders or manifests.
            block: Cut raw logs into blocks of this many seconds.
            decimal: How to read a number such as 1,234, where the file does not settle it.
            progress: Whether to show a bar; by default, in a terminal or a notebook.
        """
        reading = to_json(decimal=decimal)
        with progress_bar(progress) as show:
            return main_table(self._native.predict(listed(paths), block, reading, show))

    def __repr__(self) -> str:
        return f"A stress model on {', '.join(self.features)}. {self._trust}"


def evaluate(
    manifest: PathLike,
    *,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> Evaluation:
    """Score the method on people it has not seen, with a permutation test.

    Args:
        manifest: A table of `recording`, `participant` and `condition` (`neutral`, `stress` or
            `baseline`).
        progress: Whether to show a bar; by default, in a terminal or a notebook.
        options: See `Options`.
    """
    with progress_bar(progress) as show:
        return Evaluation._from_native(_native.stress_evaluate(manifest, *_job(options), show))


def train(manifest: PathLike, *, progress: bool | None = None, **options: Unpack[Options]) -> Model:
    """Fit a model to a whole study. It carries its held-out accuracy. Arguments as `evaluate`."""
    with progress_bar(progress) as show:
        native, results = _native.StressModel.train(manifest, *_job(options), show)
    warn(results)
    return Model(native)


def _job(options: Mapping[str, Any]) -> tuple[str, str]:
    check_keywords(options, Options)
    method = _given(options, "recipe", "signals", "normalise", "permutations", "seed")
    method["devices"] = options.get("device")
    method["classifiers"] = classifiers(options.get("classifier", "knn"), "stress")
    if "neighbours" in options:
        method["neighbours"] = listed(options["neighbours"])
    labelling = _given(options, "by", "classes")
    job = to_json(cutting=_cutting(options), labelling=labelling, method=method)
    return job, to_json(decimal=options.get("decimal"))
