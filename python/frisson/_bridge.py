"""Reshaping arguments for the native module."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from frisson import _native
from frisson.errors import SettingError, SignalError

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
Floats = npt.NDArray[np.float64]


def to_json(**fields: Any) -> str:
    """The fields that are not `None`, as a JSON object."""
    given = {name: value for name, value in fields.items() if value is not None}
    try:
        return _ENCODER.encode(given)
    except ValueError as error:
        raise SettingError(f"settings must be finite numbers, not {given}") from error


def _plain(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else np.asarray(value).tolist()


_ENCODER = json.JSONEncoder(default=_plain, allow_nan=False)


def check_keywords(given: Iterable[str], accepted: type) -> None:
    """Refuse a keyword that a `TypedDict` lacks, as a plain signature would."""
    for keyword in given:
        if keyword not in accepted.__annotations__:
            known = ", ".join(accepted.__annotations__)
            raise TypeError(f"unexpected keyword argument {keyword!r}; the options are {known}")


def listed(items: Any) -> list[Any]:
    """One text or path, or several, as a list."""
    single = isinstance(items, str | os.PathLike) or not isinstance(items, Iterable)
    return [items] if single else list(items)


def classifiers(given: str | Iterable[str] | None, module: str) -> list[str] | None:
    """One classifier or several as a list, with `all` spelt out as a module understands it."""
    if given is None:
        return None
    everything = _native.ALL_CLASSIFIERS[module]
    return [each for name in listed(given) for each in (everything if name == "all" else [name])]


def floats(values: npt.ArrayLike, dimensions: int = 1) -> Floats:
    """Real numbers in double precision, with NaN for whatever is masked or missing."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        if isinstance(values, pd.Series | pd.DataFrame):
            values = values.to_numpy(dtype=np.float64, na_value=np.nan)
        elif isinstance(values, np.ma.MaskedArray):
            values = np.ma.filled(values.astype(np.float64), np.nan)
        array = np.require(values, np.float64, ["ALIGNED", "ENSUREARRAY"])
    except (TypeError, ValueError) as error:
        raise SignalError(f"the samples must be real numbers: {error}") from error
    if array.ndim != dimensions:
        raise SignalError(
            f"the samples must have {dimensions} dimension(s), not the shape {array.shape}"
        )
    return array


@contextmanager
def as_file(
    table: PathLike | pd.DataFrame | None, name: str, within: Path | None = None
) -> Iterator[Path | None]:
    """A table's path. A data frame is saved for the while, and so read as any table is."""
    if isinstance(table, pd.DataFrame):
        if within is not None:
            within.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".table", dir=within) as folder:
            # By this extension, messages speak of a data frame and not of a file.
            path = Path(folder, f"{name}.dataframe")
            table.to_csv(path, index=False)
            yield path
    else:
        yield None if table is None else Path(table).absolute()


@contextmanager
def progress_bar(shown: bool | None) -> Iterator[Callable[[int, int], None]]:
    """A `show(done, total)`. `None` draws after a second, in a terminal or a notebook."""
    from tqdm.auto import tqdm

    hidden = None if shown is None else not shown
    with tqdm(disable=hidden, delay=0 if shown else 1, leave=False) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
