"""How well a simulated study's measures are recovered, by frisson and by NeuroKit2."""

import warnings

import neurokit2 as nk
import numpy as np
import pandas as pd

from bench.markdown import print_table
from frisson import eda

PEOPLE = 12
PHASE_S = 900
THRESHOLD_US = 0.03
PHASES = [
    eda.Phase("rest", PHASE_S, level_us=2, responses_per_min=2),
    eda.Phase("stress", PHASE_S, level_us=4, responses_per_min=6),
]
GAP_S = (300, 360)
SCORES = ["amplitude_uS", "rise_s", "half_recovery_s", "area_uS_s"]


def by_phase(samples: pd.DataFrame, responses: pd.DataFrame) -> pd.DataFrame:
    """The measures of each phase, from samples at 4 Hz and a table of responses."""
    sampled = samples.groupby(samples.index // (4 * PHASE_S))
    scored = responses.groupby(responses.onset_s // PHASE_S)
    measures = scored[[name for name in SCORES if name in responses]].mean()
    measures["responses_per_min"] = 240 * scored.size() / sampled.size()
    measures["level_uS"] = sampled.tonic.mean()
    return measures


def truth(simulated: eda.Simulation) -> pd.DataFrame:
    samples = pd.DataFrame({"tonic": simulated.tonic})[np.isfinite(simulated.eda)]
    responses = simulated.responses
    counts = (responses.amplitude_uS >= THRESHOLD_US) & ~responses.onset_s.between(*GAP_S)
    measures = by_phase(samples, responses[counts])
    return measures.assign(
        trough_to_peak_per_min=measures.responses_per_min, trough_to_peak_uS=measures.amplitude_uS
    )


def neurokit(simulated: eda.Simulation) -> pd.DataFrame:
    """With its defaults. Gaps are filled forward for it, and left out of the measures."""
    signals, info = nk.eda_process(pd.Series(simulated.eda).ffill(), sampling_rate=4)
    responses = pd.DataFrame(
        {
            "onset_s": info["SCR_Onsets"] / 4,
            "amplitude_uS": info["SCR_Amplitude"],
            "rise_s": info["SCR_RiseTime"],
            "half_recovery_s": info["SCR_RecoveryTime"],
        }
    )
    samples = pd.DataFrame({"tonic": signals.EDA_Tonic})[np.isfinite(simulated.eda)]
    return by_phase(samples, responses)


def errors(artifacts_per_min: float) -> dict[str, pd.Series]:
    ratios: dict[str, list[pd.DataFrame]] = {"frisson": [], "NeuroKit2": []}
    for seed in range(100, 100 + PEOPLE):
        simulated = eda.simulate(
            phases=PHASES, gaps=[GAP_S], artifacts_per_min=artifacts_per_min, seed=seed
        )
        true = truth(simulated)
        found = eda.analyze(simulated.recording).intervals(bins=PHASE_S)
        ratios["frisson"].append(found[true.columns] / true)
        ratios["NeuroKit2"].append(neurokit(simulated) / true)
    condition = "artifacts" if artifacts_per_min else "clean"
    return {f"{tool}, {condition}": describe(pd.concat(each) - 1) for tool, each in ratios.items()}


def describe(relative: pd.DataFrame) -> pd.Series:
    relative = relative.dropna(axis=1, how="all")
    return relative.apply(lambda error: f"{error.mean():+.0%} ({error.abs().max():.0%})")


def main() -> None:
    warnings.simplefilter("ignore")
    table = pd.DataFrame(errors(0) | errors(1)).fillna("").sort_index(axis=1, key=_frisson_first)
    print(f"Mean error (worst) over {PEOPLE} simulated people and {len(PHASES)} phases\n")
    rows = ([f"`{name}`", *row] for name, row in table.iterrows())
    print_table(["Measure", *table.columns], rows)


def _frisson_first(columns: pd.Index) -> pd.Index:
    return pd.Index(columns.str.startswith("NeuroKit2"))


if __name__ == "__main__":
    main()
