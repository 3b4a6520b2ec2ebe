"""The keyword arguments that the functions of `frisson.eda` share."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, TypedDict

import numpy.typing as npt
import pandas as pd

from frisson import _native
from frisson._bridge import PathLike, as_file, listed, to_json
from frisson.eda._model import Model, detector
from frisson.errors import SettingError
from frisson.recording import Reading, Recording, from_samples

Data = PathLike | Recording | npt.ArrayLike
Recipe = Literal["default", "paper"]
Artifacts = Literal["repair", "exclude"]
Transform = Literal["log", "sqrt", "z", "range"]
Method = tuple[str, str, _native.Model | None, PathLike | None]


class Options(Reading, total=False):
    """How a recording is read (see `frisson.read`) and analysed.

    Attributes:
        recipe: `default`, or `paper` for the method as published.
        model: The detector: a `Model`, a saved model's path, or a rule set's name.
        labels: A label table, whose labels override the detector.
        artifacts: `repair` flagged windows where possible, or `exclude` them all.
        threshold: The smallest response that counts, in µS: 0.03, or 0.01 in the paper's recipe.
        period: The length of a quality period, in seconds: 300.
        weights: The quality index's weights for artifacts, movement and temperature: 50, 25, 25.
        min_clean: The least clean or repaired time that a measure needs, in seconds: 10.
        min_clean_share: The least share of the recorded time that must be either: 0.2.
    """

    recipe: Recipe
    model: Model | PathLike | None
    labels: PathLike | pd.DataFrame | None
    artifacts: Artifacts
    threshold: float | None
    period: float
    weights: Sequence[float]
    min_clean: float
    min_clean_share: float


class IntervalOptions(TypedDict, total=False):
    """How time is cut into rows of measures. With none, each participant gets one row.

    Attributes:
        tags: A name for each tag, or `-` to drop it. Without a table, each begins a phase.
        drop_tags: Tags to drop, numbered from 1, before naming or numbering the rest.
        bins: The length of equal bins, in seconds.
        bin_step: Seconds from one bin's start to the next; less than `bins` makes them slide.
        by_clock: Whether bins count from local midnight, not from the first sample.
        before: The length in seconds of a window before each event.
        after: The length in seconds of a window after each event.
        events: A table of those events; without one, they are the recording's tags.
        baseline: A phase, from which each measure's change is added.
        transform: Rescalings of each measure to add.
    """

    tags: Sequence[str]
    drop_tags: Sequence[int]
    bins: float
    bin_step: float
    by_clock: bool
    before: float
    after: float
    events: PathLike | pd.DataFrame
    baseline: str
    transform: Transform | Sequence[Transform]


def input_of(data: Data, options: Mapping[str, Any]) -> PathLike | Recording:
    if isinstance(data, str | os.PathLike | Recording):
        return data
    return from_samples(data, options.get("rate"), options.get("timezone"))


@contextmanager
def method_of(options: Mapping[str, Any], folder: Path | None = None) -> Iterator[Method]:
    settings = to_json(
        artifacts=options.get("artifacts"),
        threshold_us=options.get("threshold"),
        period_s=options.get("period"),
        weights=options.get("weights"),
        min_clean_s=options.get("min_clean"),
        min_clean_share=options.get("min_clean_share"),
    )
    with as_file(options.get("labels"), "labels", folder) as labels:
        yield options.get("recipe", "default"), settings, detector(options.get("model")), labels


@contextmanager
def intervals_of(
    table: PathLike | pd.DataFrame | None, options: Mapping[str, Any], folder: Path | None = None
) -> Iterator[str]:
    length_s, step_s = options.get("bins"), options.get("bin_step")
    if length_s is None and (step_s is not None or options.get("by_clock")):
        raise SettingError("bin_step and by_clock need bins, the length of a bin in seconds")
    bins = {
        "length_s": length_s,
        "step_s": length_s if step_s is None else step_s,
        "by_clock": options.get("by_clock", False),
    }
    with (
        as_file(table, "intervals", folder) as phases,
        as_file(options.get("events"), "events", folder) as events,
    ):
        yield to_json(
            phases=phases,
            tagging={"names": options.get("tags", []), "drop": options.get("drop_tags", [])},
            bins=None if length_s is None else bins,
            events=events,
            before_s=options.get("before"),
            after_s=options.get("after"),
            baseline=options.get("baseline"),
            transforms=listed(options.get("transform", [])),
        )
