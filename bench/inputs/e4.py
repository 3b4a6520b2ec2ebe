"""Real Empatica E4 exports, and longer inputs made of them."""

import math
import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.project import DATA

E4 = DATA / "devices" / "e4"
RATE_HZ = 4
# The project's speed targets are set on the nurses' recordings. The others are a check on them.
NURSES = [E4 / "nurses" / "CE_1588189759", E4 / "nurses" / "EG_1607606863"]
LONG_SHIFT = E4 / "nurses" / "7A_1587643240"
EXERCISE = E4 / "physionet-datestring" / "AEROBIC_S01"
EXAM = E4 / "exam-stress" / "S2_Midterm2"


def conductance(session: Path) -> NDArray[np.float64]:
    return np.loadtxt(session / "EDA.csv", skiprows=2)


def hours(session: Path) -> float:
    return len(conductance(session)) / RATE_HZ / 3600


def title(session: Path) -> str:
    return f"{session.name}, {hours(session):.1f} h"


def lengthen(session: Path, total_h: float, into: Path) -> Path:
    """A session over and over. Each turn is scaled, or it would be left out as repeated."""
    into.mkdir()
    turn_s, total_s = math.floor(hours(session) * 60) * 60, round(total_h * 3600)
    for name in ("ACC.csv", "TEMP.csv", "EDA.csv"):
        start, rates, *rows = (session / name).read_text().splitlines(keepends=True)
        rate_hz = round(float(rates.split(",")[0]))
        with (into / name).open("w") as file:
            file.write(start + rates)
            for turn, start_s in enumerate(range(0, total_s, turn_s)):
                part = rows[: rate_hz * min(turn_s, total_s - start_s)]
                if name == "EDA.csv":
                    part = [f"{float(row) * (1 + turn / 100):.6f}\n" for row in part]
                file.write("".join(part))
    return into


def replicate(sessions: list[Path], total_h: float, into: Path) -> int:
    """Fills a folder with copies, each with a last sample of its own, and counts them."""
    copies = round(total_h / sum(map(hours, sessions)))
    for copy in range(copies):
        for session in sessions:
            folder = into / f"{session.name}-{copy}"
            shutil.copytree(session, folder, copy_function=shutil.copyfile)
            with (folder / "EDA.csv").open("a") as file:
                file.write(f"{0.1 + copy / 1e4:.6f}\n")
    return copies * len(sessions)
