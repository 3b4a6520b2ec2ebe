"""An analysis under NeuroKit2's names."""

from typing import Any

import numpy as np
import pandas as pd

RATE = 4


def to_neurokit(
    signal: pd.DataFrame, responses: pd.DataFrame
) -> tuple[pd.DataFrame, dict[str, Any]]:
    def samples(times_s: "pd.Series[float]") -> Any:
        return np.minimum(np.round(times_s.to_numpy() * RATE), len(signal) - 1)

    def marked(positions: Any, values: Any = 1) -> Any:
        column = np.zeros(len(signal), dtype=np.asarray(values).dtype)
        column[positions[~np.isnan(positions)].astype(int)] = values
        return column

    peaks = samples(responses.peak_s).astype(int)
    info: dict[str, Any] = {
        "SCR_Onsets": samples(responses.onset_s).astype(int),
        "SCR_Peaks": peaks,
        "SCR_Height": signal.phasic_uS.to_numpy()[peaks],
        "SCR_Amplitude": responses.amplitude_uS.to_numpy(),
        "SCR_RiseTime": responses.rise_s.to_numpy(),
        "SCR_Recovery": samples(responses.peak_s + responses.half_recovery_s),
        "SCR_RecoveryTime": responses.half_recovery_s.to_numpy(),
    }
    positions = ("SCR_Onsets", "SCR_Peaks", "SCR_Recovery")
    signals = pd.DataFrame(
        {
            "EDA_Raw": signal.eda_uS,
            "EDA_Clean": signal.repaired_uS,
            "EDA_Tonic": signal.tonic_uS,
            "EDA_Phasic": signal.phasic_uS,
            **{
                name: marked(values) if name in positions else marked(peaks, values)
                for name, values in info.items()
            },
        }
    )
    return signals, {**info, "sampling_rate": RATE}
