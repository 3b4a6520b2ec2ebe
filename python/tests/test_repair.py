"""Repair as the command and Python show it."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import frisson
from frisson import eda

TIMES = ["clean_s", "gap_s", "off_skin_s", "repeated_s", "artifact_s", "flat_s", "poor_contact_s"]


@pytest.fixture(scope="module")
def troubled():
    """Ten simulated minutes with artifacts, and a sensor that freezes for 40 s."""
    samples = eda.simulate(600, artifacts_per_min=1.5, seed=3).eda.copy()
    samples[1600:1760] = samples[1600]
    return samples


def analyze(samples, rate=4, **options):
    return eda.analyze(samples, rate=rate, unit="uS", **options)


def test_the_tables_account_for_every_second_and_every_repair(troubled):
    found = analyze(troubled)
    whole, samples = found.summary.iloc[0], found.signal
    assert whole[TIMES].sum() == whole.duration_s == 600
    assert 0 < whole.repaired_s <= whole.artifact_s
    assert whole.measured_s == whole.clean_s + whole.repaired_s == samples.repaired_uS.count() / 4
    assert whole.responses_per_min == pytest.approx(60 * whole.responses / whole.measured_s)
    assert found.exclusions().flat_s[0] == 40

    flagged = found.windows.query("artifact == 1")
    touches = [
        ((flagged.start_s < it.peak_s) & (flagged.end_s > it.onset_s)).any()
        for it in found.responses.itertuples()
    ]
    assert any(touches)
    assert found.responses.repaired.astype(bool).tolist() == touches
    assert found.responses.probability.between(0.25, 1).all()
    assert "after repair" in found.plot().axes[0].get_legend_handles_labels()[1]


def test_the_command_leaves_flagged_windows_out_when_asked_and_says_so(troubled, command, tmp_path):
    path = tmp_path / "P01.csv"
    pd.DataFrame({"time_s": np.arange(2400) / 4, "eda_uS": troubled}).to_csv(path, index=False)
    for way, words in {"repair": "This recovered", "exclude": "No artifact was repaired"}.items():
        command("eda", path, "--artifacts", way, "--out", tmp_path / "out")
        whole = pd.read_csv(tmp_path / "out/summary.csv").iloc[0]
        assert whole.measured_s == analyze(troubled, artifacts=way).summary.measured_s[0]
        assert (whole.repaired_s > 0) == (way == "repair")
        assert words in (tmp_path / "out/index.html").read_text()
    with pytest.raises(frisson.SettingError, match="paper's recipe"):
        analyze(troubled, recipe="paper", artifacts="repair")


def test_noise_makes_nobody_a_non_responder():
    noise = np.random.default_rng(0).normal(size=2400)
    calm, noisy = (analyze(3 + size * noise).exclusions().iloc[0] for size in (0.002, 0.04))
    assert (calm.non_responder, calm.noisy_s) == (1, 0)
    assert pd.isna(noisy.non_responder)
    assert noisy.noisy_s > 500


# The built-in network has seen these people, so the next tests guard against a fault in the code.
# The figures for people that it has not seen come from bench.accuracy.responses.


def test_a_moving_hand_shows_the_responses_of_the_still_one(data):
    counts, likeness = np.zeros(3), []
    band = signal.butter(2, [0.03, 1], "bandpass", fs=4, output="sos")
    for person, true in pd.read_csv(data / "two-hands/responses.csv").groupby("person"):
        still, moving = (
            analyze(pd.read_csv(data / f"two-hands/{person}_{side}.csv").eda_uS[:16000], 32)
            for side in ("still", "moving")
        )
        apart_s = np.abs(true.peak_s.to_numpy()[:, None] - moving.responses.peak_s.to_numpy())
        counts += (apart_s.min(axis=1) <= 1).sum(), *apart_s.shape
        traces = [still.signal.eda_uS, moving.signal.repaired_uS.interpolate().bfill()]
        likeness.append(np.corrcoef(signal.sosfiltfilt(band, traces))[0, 1])
    assert 2 * counts[0] / counts[1:].sum() > 0.76
    assert np.mean(likeness) > 0.78


def test_the_noise_of_real_wrists_gives_hardly_a_response(data):
    noise = pd.read_parquet(data / "wrist/noise.parquet")
    invented = sum(len(analyze(samples.to_numpy()).responses) for _, samples in noise.items())
    assert invented / (noise.size / 4 / 3600) < 3


def test_the_tonic_level_of_real_wrists_is_never_under_all_of_the_signal(data):
    for path in sorted((data / "wrist/shifts").glob("*.parquet"))[::16]:
        samples = analyze(pd.read_parquet(path).eda_uS.to_numpy()).signal
        lowest = samples.repaired_uS.rolling(241, center=True, min_periods=1).min()
        assert not (samples.tonic_uS < lowest - 1e-9).any()
