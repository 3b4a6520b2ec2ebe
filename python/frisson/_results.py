"""What the evaluations and the other jobs with a report give."""

import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pandas as pd
from typing_extensions import Self

from frisson import _native
from frisson._bridge import PathLike
from frisson.errors import FrissonWarning


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A report and its tables, each as in the file of its name.

    Attributes:
        findings: What the command prints.
        notes: What was left out or odd.
        problems: Each recording that was skipped, and why.
    """

    _inner: _native.Results = field(repr=False)
    findings: list[str]
    notes: list[str]
    problems: list[str]

    @classmethod
    def _from_native(cls, inner: _native.Results) -> Self:
        warn(inner, stacklevel=4)
        findings, notes, problems = inner.messages()
        return cls(inner, findings, notes, problems, **inner.tables())

    @property
    def html(self) -> str:
        """The report, a self-contained page."""
        return self._inner.html()

    def save(self, out: PathLike, format: Literal["csv", "parquet"] = "csv") -> Path:
        """Write the folder that the command writes, and return the report's path."""
        return self._inner.save(out, format)

    def __repr__(self) -> str:
        return "\n".join(self.findings)


def warn(results: _native.Results, stacklevel: int = 3) -> None:
    """Warn of each problem and note, at the line that called the public function."""
    _, notes, problems = results.messages()
    for message in [*problems, *notes]:
        warnings.warn(message, FrissonWarning, stacklevel=stacklevel)


def main_table(results: _native.Results) -> pd.DataFrame:
    """The table of a job that has no report, after its warnings."""
    warn(results, stacklevel=4)
    return next(iter(results.tables().values()))
