"""What `frisson.events` and `frisson.relevance` share."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import pandas as pd

from frisson import _native
from frisson._bridge import PathLike, Paths, as_file, listed, to_json
from frisson.eda._model import Model, detector
from frisson.recording import Reading, reading_of

Flag = Literal["artifact", "loose-sensor", "non-responder"]
Inputs = tuple[list[str], PathLike | None, str, _native.Model | None]


class Sources(Reading, total=False):
    """How recordings are read (see `frisson.read`), and where their events come from.

    Attributes:
        events: One table of `onset`, `trial_type` and `recording` or `participant`, in place of
            each recording's own table or markers.
    """

    events: PathLike | pd.DataFrame | None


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
    exclude: Flag | Sequence[Flag]
    recipe: Literal["default", "paper"]


@contextmanager
def inputs_of(
    paths: Paths, model: Model | PathLike | None, options: Mapping[str, Any]
) -> Iterator[Inputs]:
    found = [os.path.abspath(path) for path in listed(paths)]
    with as_file(options.get("events"), "events") as events:
        yield found, events, reading_of(options), detector(model)


def names(items: Any) -> list[str] | None:
    """One name or several as a list of text, in which a marker's number is its name."""
    return None if items is None else [str(item) for item in listed(items)]


def cutting_of(options: Mapping[str, Any], **scoring: Any) -> str:
    given = {name: value for name, value in options.items() if name not in Sources.__annotations__}
    lists = {name: names(given.get(name)) for name in ("classes", "channels", "exclude")}
    return to_json(**given | lists | scoring)
