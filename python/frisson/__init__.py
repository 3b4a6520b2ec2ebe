"""Stress, arousal and attention from skin conductance, facial EMG, keyboard and mouse.

>>> import frisson
>>> result = frisson.eda.analyze(frisson.eda.simulate().recording)
>>> list(result.windows.columns[:3])
['start_s', 'end_s', 'artifact']
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from frisson import _native
from frisson.errors import (
    AmbiguousInputError,
    FrissonError,
    FrissonWarning,
    MissingFileError,
    ModelError,
    OutputError,
    ReadError,
    SettingError,
    SignalError,
)

if TYPE_CHECKING:
    from frisson import artifacts, desk, eda, events, live, relevance, search, stress, study
    from frisson._results import Results
    from frisson.recording import Channel, Recording, read

__version__ = _native.VERSION
__all__ = [
    "AmbiguousInputError",
    "Channel",
    "FrissonError",
    "FrissonWarning",
    "MissingFileError",
    "ModelError",
    "OutputError",
    "ReadError",
    "Recording",
    "Results",
    "SettingError",
    "SignalError",
    "artifacts",
    "desk",
    "eda",
    "events",
    "live",
    "read",
    "relevance",
    "search",
    "set_threads",
    "stress",
    "study",
]


def set_threads(count: int | None) -> None:
    """Limit the threads that frisson computes on; `None` restores one for each core."""
    _native.set_threads(count or 0)


def __getattr__(name: str) -> Any:
    # Imported when first used, so that the command line never waits for pandas.
    if name in ("Channel", "Recording", "read"):
        return getattr(import_module("frisson.recording"), name)
    if name == "Results":
        return import_module("frisson._results").Results
    if name in __all__:
        return import_module(f"frisson.{name}")
    raise AttributeError(f"module 'frisson' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
