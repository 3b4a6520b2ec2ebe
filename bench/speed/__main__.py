"""Times every feature through each of its interfaces, beside its peers, and prints Markdown."""

import argparse
import importlib
import os
import re
import sys
import time
import warnings
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from bench.harness.results import HEADER, Row, reported, rows_of
from bench.markdown import print_table
from bench.speed import GROUPS

WORST = 20
PEERS = {"bioread", "cvxeda", "edfio", "fastavro", "mne", "neurokit2", "numpy", "pandas"}
PEERS |= {"pingouin", "polars", "pyxdf", "scikit-learn", "tantivy", "wfdb", "xgboost"}

METHOD = """\
Times are the best of several runs, or of one where a run takes seconds. Each side is held to the
cores shown, and files are in the page cache. The ratio is the fastest peer's time over frisson's;
slower peers are in the notes. A peer is timed inside a running Python with its imports done,
even beside a command, whose time includes starting. Memory is the peak of a command or server, and
what a Python call adds to its process.
"""


def print_setting() -> None:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = next(iter(models), os.uname().machine)
    versions = {each.name.lower(): each.version for each in distributions()}
    peers = ", ".join(f"{name} {versions[name]}" for name in sorted(PEERS & versions.keys()))
    print(f"Measured on {processor}, beside {peers}.\n\n{METHOD}")


def run_group(name: str) -> list[Row]:
    """Prints a group's section, a row at a time."""
    rows: list[Row] = []
    try:
        group = importlib.import_module(f"bench.speed.{name}")
    except Exception as error:
        return [Row(name, errors=[reported(error)])]

    def cells() -> Iterator[list[object]]:
        for scenario in group.SCENARIOS:
            for row in rows_of(scenario):
                rows.append(row)
                yield row.cells()

    title, _, description = str(group.__doc__).partition("\n\n")
    print(f"### {title.removesuffix('.')}\n\nGroup `{name}`.\n{description}")
    print_table(HEADER, cells())
    return rows


def print_summary(rows: list[Row]) -> None:
    compared = sorted((row for row in rows if row.ratio), key=lambda row: row.ratio or 0)
    close = sum((row.ratio or 0) < 2 for row in compared)
    print(f"### The worst ratios\n\nOf {len(rows)} rows, {len(compared)} have a peer.", end=" ")
    print(f"In {close} of those, frisson is under twice as fast.\n")
    print_table(HEADER[:-1], (row.cells()[:-1] for row in compared[:WORST]))
    if failed := [row for row in rows if row.errors]:
        print("### Failures\n")
        print_table(HEADER, (row.cells() for row in failed))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/all", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"run only these: {', '.join(GROUPS)}")
    groups = parser.parse_args().groups or GROUPS
    if unknown := set(groups) - set(GROUPS):
        parser.error(f"there is no group {', '.join(unknown)}; choose from {', '.join(GROUPS)}")
    warnings.simplefilter("ignore")

    print_setting()
    rows = []
    for name in groups:
        start = time.perf_counter()
        rows += run_group(name)
        print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    print_summary(rows)
    sys.exit(any(row.errors for row in rows))


if __name__ == "__main__":
    main()
