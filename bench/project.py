"""Where the release build and the real recordings are."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
FRISSON = RELEASE / "frisson"

if not os.environ.get("FRISSON_DATA"):
    sys.exit("set FRISSON_DATA to the folder of real recordings")
DATA = Path(os.environ["FRISSON_DATA"]).absolute()


def execute(line: Sequence[object], stdin: str = "") -> subprocess.CompletedProcess[str]:
    """Runs a program to its end. If it fails, the error has what it said."""
    done = subprocess.run(list(map(str, line)), input=stdin, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr.strip())
    return done


def run_frisson(*arguments: object) -> None:
    execute([FRISSON, *arguments])
