import _thread
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import frisson
from frisson import eda

SAMPLES = eda.simulate(artifacts_per_min=0.5).eda
ARRAY = {"rate": 4, "unit": "uS"}


def read_csv(path):
    # Before version 3, pandas drops the last digits unless it is asked not to.
    exactly = {"float_precision": "round_trip"} if pd.__version__.startswith("2.") else {}
    return pd.read_csv(path, **exactly)


def assert_same(frame, expected):
    # An empty column has no type in a file.
    assert list(frame.columns) == list(expected.columns)
    frame, expected = frame.dropna(axis=1, how="all"), expected.dropna(axis=1, how="all")
    assert_frame_equal(frame.fillna(np.nan), expected.fillna(np.nan), check_exact=True)


@pytest.mark.parametrize("recipe", ["default", "paper"])
@pytest.mark.parametrize("extension", ["csv", "parquet"])
def test_python_and_the_command_give_identical_numbers(
    command, exports, tmp_path, recipe, extension
):
    path = exports / "simulated-P04-day1"
    flags = ["--signals", "--features", "--recipe", recipe, "--format", extension]
    command("eda", path, "--out", tmp_path, *flags)
    read = read_csv if extension == "csv" else pd.read_parquet
    for result in (eda.analyze(data, recipe=recipe) for data in (path, frisson.read(path))):
        for table in ("windows", "quality", "responses", "signal", "features"):
            assert_same(getattr(result, table), read(tmp_path / path.name / f"{table}.{extension}"))
        summary = read(tmp_path / f"summary.{extension}")
        assert_same(result.summary, summary.drop(columns=["folder", "error"]))


@pytest.mark.parametrize(
    "reshape",
    [
        list,
        pd.Series,
        lambda values: pd.Series(values, dtype="Float64"),
        lambda values: values.astype(np.float32),
        lambda values: values.astype(np.int32),
        lambda values: values.astype(np.uint16),
        lambda values: values.astype(">f8"),
        lambda values: np.repeat(values, 3)[::3],
        lambda values: values[::-1].copy()[::-1],
        lambda values: np.frombuffer(b"\0" + values.tobytes(), offset=1),
    ],
)
def test_any_real_array_will_do(reshape):
    nanosiemens = np.round(SAMPLES * 1000)
    expected = eda.responses(nanosiemens, rate=4, unit="nS")
    assert len(expected) > 20
    assert_same(eda.responses(reshape(nanosiemens), rate=4, unit="nS"), expected)


def test_nan_masks_and_missing_timestamps_are_the_same_gap():
    missing = (np.arange(len(SAMPLES)) // 400) == 2
    expected = eda.analyze(np.where(missing, np.nan, SAMPLES), **ARRAY)
    assert expected.summary.gap_s[0] == 100
    assert_same(eda.responses(np.ma.array(SAMPLES, mask=missing), **ARRAY), expected.responses)

    clock = pd.date_range("2024-03-31 01:55", periods=len(SAMPLES), freq="250ms", tz="Europe/Paris")
    timed = eda.analyze(pd.Series(SAMPLES, clock)[~missing], unit="uS")
    assert timed.start == clock[0]
    assert list(timed.quality.time) == ["2024-03-31T01:55:00+01:00", "2024-03-31T03:00:00+02:00"]
    assert_same(timed.responses.drop(columns="time"), expected.responses.drop(columns="time"))


@pytest.mark.parametrize("zone", [None, "UTC", "+05:30"])
def test_a_series_keeps_its_start(zone):
    clock = pd.date_range("2024-05-01 10:00", periods=len(SAMPLES), freq="250ms", tz=zone)
    assert eda.analyze(pd.Series(SAMPLES, clock), unit="uS").start == clock[0]


def test_an_index_with_no_zone_follows_the_clock_change_of_the_zone_given():
    for start in ("2024-03-31 00:55", "2024-10-27 00:55"):
        clock = pd.date_range(start, periods=len(SAMPLES), freq="250ms", tz="UTC")
        series = pd.Series(SAMPLES, clock.tz_convert("Europe/Zurich").tz_localize(None))
        assert eda.analyze(series, unit="uS", timezone="Europe/Zurich").summary.duration_s[0] == 600


def test_each_step_alone_agrees_with_the_whole():
    whole = eda.analyze(SAMPLES, **ARRAY)
    assert_same(eda.artifacts(SAMPLES, **ARRAY), whole.windows)
    assert_same(eda.features(SAMPLES, **ARRAY), whole.features)
    assert_same(eda.quality(SAMPLES, **ARRAY), whole.quality)
    parts = eda.decompose(whole.signal.repaired_uS, rate=4)
    np.testing.assert_array_equal(parts.tonic, whole.signal.tonic_uS)


def test_the_published_decomposition_keeps_the_input_unit():
    plain, scaled = (eda.decompose(SAMPLES * k, rate=4, recipe="paper") for k in (1, 1000))
    np.testing.assert_allclose(scaled.phasic, 1000 * plain.phasic, atol=0.01)


@pytest.mark.parametrize(
    ("data", "options", "error", "message"),
    [
        ("nowhere.csv", {}, frisson.MissingFileError, "nowhere.csv"),
        (SAMPLES, {"unit": "uS"}, frisson.AmbiguousInputError, "rate"),
        (SAMPLES, {"rate": 4}, frisson.AmbiguousInputError, "unit"),
        (SAMPLES, {"rate": -4, "unit": "uS"}, frisson.SettingError, "positive"),
        (SAMPLES, {"rate": 1, "unit": "uS"}, frisson.SignalError, "2 Hz"),
        (SAMPLES[:8], ARRAY, frisson.SignalError, "5 s"),
        ([], ARRAY, frisson.ReadError, "no samples"),
        (["a", "b"], ARRAY, frisson.SignalError, "real numbers"),
        (SAMPLES * 1j, ARRAY, frisson.SignalError, "complex"),
        (SAMPLES.reshape(-1, 2), ARRAY, frisson.SignalError, "shape"),
        (SAMPLES, {**ARRAY, "recipe": "best"}, frisson.SettingError, "paper"),
        (SAMPLES, {**ARRAY, "threshold": 0}, frisson.SettingError, "threshold"),
        (SAMPLES, {**ARRAY, "weights": (50, 50, 50)}, frisson.SettingError, "100"),
        (SAMPLES, {**ARRAY, "model": "lost.json"}, frisson.ModelError, "lost.json"),
        (SAMPLES, {**ARRAY, "sampling_rate": 4}, TypeError, "sampling_rate"),
    ],
)
def test_errors_are_specific(data, options, error, message):
    with pytest.raises(error, match=message):
        eda.analyze(data, **options)


def test_an_error_has_the_commands_message(command, tmp_path):
    path = tmp_path / "signal.csv"
    pd.DataFrame({"eda": SAMPLES}).to_csv(path, index=False)
    with pytest.raises(frisson.AmbiguousInputError) as raised:
        eda.analyze(path)
    assert str(raised.value) in command("eda", path, "--out", tmp_path / "out", status=1).stderr
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_results_models_and_recordings_pickle(exports):
    recording = pickle.loads(pickle.dumps(frisson.read(exports / "simulated-P05-day2")))
    model = pickle.loads(pickle.dumps(eda.Model.load()))
    assert model.sha256 == eda.Model.load().sha256
    result = eda.analyze(recording, model=model)
    copy = pickle.loads(pickle.dumps(result))
    for table in ("windows", "quality", "signal", "summary"):
        assert_same(getattr(copy, table), getattr(result, table))


def test_labels_override_the_model():
    labels = pd.DataFrame(
        [("signal", 0, 100, "A", "artifact"), ("signal", 100, 600, "A", "clean")],
        columns=["recording", "start_s", "end_s", "rater", "label"],
    )
    result = eda.analyze(SAMPLES, labels=labels, **ARRAY)
    assert list(result.windows.artifact) == [1] * 20 + [0] * 100
    assert result.responses.onset_s.min() >= 100


def test_a_result_draws_displays_and_saves(tmp_path):
    recording = eda.simulate(artifacts_per_min=1, gaps=[(100, 130)]).recording
    result = eda.analyze(frisson.Recording(recording.channels, name="<b>$P_01^$"))
    figure = result.plot()
    figure.savefig(tmp_path / "figure.png")
    legend = [text.get_text() for text in figure.axes[0].get_legend().get_texts()]
    assert legend[:5] == ["conductance", "after repair", "tonic", "response", "repaired"]
    assert legend[-1] == "gap"
    assert "&lt;b&gt;" in result._repr_html_()
    result.report(tmp_path / "report.html")
    assert "&lt;b&gt;" in (tmp_path / "report.html").read_text()


def test_neurokit_names_mark_the_same_responses():
    result = eda.analyze(SAMPLES, artifacts="exclude", **ARRAY)
    signals, info = result.to_neurokit()
    assert list(np.flatnonzero(signals.SCR_Peaks)) == list(info["SCR_Peaks"])
    assert list(signals.SCR_Amplitude[info["SCR_Peaks"]]) == list(result.responses.amplitude_uS)
    assert len(signals) == len(SAMPLES)
    assert signals.EDA_Tonic.isna().any()
    assert result.to_neurokit(fill=True)[0].EDA_Tonic.notna().all()


def test_other_threads_run_and_ctrl_c_interrupts():
    samples = np.resize(SAMPLES, 3_000_000)
    finished = []
    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def decompose():
        # With the GIL held throughout, the timer could not fire until this had returned.
        threading.Timer(0.02, _thread.interrupt_main).start()
        finished.append(eda.decompose(samples, rate=4, recipe="paper"))

    with pytest.raises(KeyboardInterrupt):
        decompose()
    assert not finished


def count_responses(seed):
    return len(eda.responses(eda.simulate(seed=seed).recording))


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_compute():
    expected = count_responses(1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_responses, [1]).get(timeout=60) == expected


def test_the_command_does_not_import_pandas():
    script = "import sys, frisson.__main__; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
