"""What `frisson.events` and `frisson.relevance` share."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import pandas as pd

from frisson import _native
from frisson._bridge import PathLike, as_file, listed, to_json
from frisson.eda._model import Model, detector
from frisson.eda._options import Artifacts
from frisson.recording import Reading, Recording, reading_of

Flag = Literal["artifact", "repaired", "loose-sensor", "non-responder"]
Recordings = PathLike | Recording | Iterable[PathLike | Recording]


class Inputs(NamedTuple):
    """Where recordings and their events come from, for the native module."""

    paths: list[str]
    recordings: list[Recording]
    events: PathLike | None
    labels: PathLike | None
    reading: str
    detector: _native.Model | None


class Sources(Reading, total=False):
    """How recordings are read (see `frisson.read`), and where their events come from.

    Attributes:
        events: One table of `onset`, `trial_type` and `recording` or `participant`, in place of
            each recording's own table or markers.
        labels: A label table, whose labels override the artifact detector.
    """

    events: PathLike | pd.DataFrame | None
    labels: PathLike | pd.DataFrame | None


class TrialOptions(Sources, total=False):
    """How recordings are cut into trials.

    Attributes:
        classes: The labels to compare; by default all.
        class_column: The column that holds the labels: `trial_type`.
        rating: A column of ratings, which makes the classes `relevant` and `irrelevant`.
        rating_limits: Ratings below the first are irrelevant, and above the second relevant: 4, 7.
        channels: Each `NAME` or `NAME=conductance|emg|raw-emg|as-is`; by default `eda` and all EMG.
        window: Seconds from the event to the start and the end of a trial: −2, 6.
        slice: Seconds in each slice of the window: 1.
        baseline: What is taken off each trial before averaging.
        artifacts: `repair` artifacts in conductance where possible, or `exclude` them all.
        exclude: The doubts that leave a trial out; `[]` for none.
        recipe: `default`, or `paper` for the method as published.
    """

    classes: Sequence[str | int]
    class_column: str
    rating: str
    rating_limits: Sequence[float]
    channels: str | Sequence[str]
    window: Sequence[float]
    slice: float
    baseline: Literal["before", "trial", "none"]
    artifacts: Artifacts
    exclude: Flag | Sequence[Flag]
    recipe: Literal["default", "paper"]


@contextmanager
def inputs_of(
    paths: Recordings, model: Model | PathLike | None, options: Mapping[str, Any]
) -> Iterator[Inputs]:
    given = listed(paths)
    found = [os.path.abspath(each) for each in given if not isinstance(each, Recording)]
    in_memory = [each for each in given if isinstance(each, Recording)]
    with (
        as_file(options.get("events"), "events") as events,
        as_file(options.get("labels"), "labels") as labels,
    ):
        yield Inputs(found, in_memory, events, labels, reading_of(options), detector(model))


def names(items: Any) -> list[str] | None:
    """One name or several as a list of text, in which a marker's number is its name."""
    return None if items is None else [str(item) for item in listed(items)]


def cutting_of(options: Mapping[str, Any], **scoring: Any) -> str:
    given = {name: value for name, value in options.items() if name not in Sources.__annotations__}
    lists = {name: names(given.get(name)) for name in ("classes", "channels", "exclude")}
    return to_json(**given | lists | scoring)
