import numpy as np
import pandas as pd
import pytest
from scipy import signal as scipy_signal

import frisson
from frisson import eda

START = pd.Timestamp("2024-05-01 09:00", tz="UTC")
LOST = ["gap_s", "off_skin_s", "repeated_s", "artifact_s", "flat_s", "poor_contact_s"]
PHASES = [
    eda.Phase("rest", 1800, level_us=2, responses_per_min=2),
    eda.Phase("stress", 1800, level_us=4, responses_per_min=6),
    eda.Phase("walk", 1800, level_us=3, responses_per_min=4, movement_g=0.4),
]
TABLE = pd.DataFrame(
    {"phase": ["rest", "stress", "walk"], "start_s": [0, 1800, 3600], "end_s": [1800, 3600, 5400]}
)


def export(folder, samples, start_s=0, tags_s=()):
    """Writes samples at 4 Hz as an Empatica E4 does."""
    folder.mkdir(parents=True)
    start = START.timestamp() + start_s
    np.savetxt(folder / "EDA.csv", [start, 4, *samples], fmt="%.6f")
    np.savetxt(folder / "tags.csv", start + np.array(tags_s), fmt="%.2f")


def manifest(folder, **columns):
    pd.DataFrame(columns).to_csv(folder / "recordings.csv", index=False)
    return folder / "recordings.csv"


def within(frame, column, row):
    return frame[(frame[column] >= row.start_s) & (frame[column] < row.end_s)]


def edasymp(samples):
    """Posada-Quintero et al. (2016), with SciPy, on one unbroken stretch at 4 Hz."""
    slow = scipy_signal.decimate(samples, 2)
    high_pass = scipy_signal.butter(8, 0.01, "highpass", fs=2, output="sos")
    hz, density = scipy_signal.welch(scipy_signal.sosfiltfilt(high_pass, slow), 2, "blackman", 128)
    band = density[(hz >= 0.045) & (hz <= 0.25)].sum()
    return band * hz[1], band / density.sum()


@pytest.mark.parametrize("seed", range(3))
def test_a_simulated_study_is_recovered(seed):
    simulated = eda.simulate(phases=PHASES, gaps=[(600, 660)], seed=seed)
    found = eda.analyze(simulated.recording).intervals(TABLE)
    time_s = np.arange(len(simulated.tonic)) / 4
    truth = pd.DataFrame(
        {"time_s": time_s, "tonic": simulated.tonic, "eda": simulated.eda}
    ).dropna()
    counted = simulated.responses.query("amplitude_uS >= 0.03 and not 600 <= onset_s < 660")
    for row in found.itertuples():
        samples, responses = within(truth, "time_s", row), within(counted, "onset_s", row)
        per_min = 240 * len(responses) / len(samples)
        assert row.clean_s == pytest.approx(len(samples) / 4, rel=0.02)
        assert row.raw_level_uS == pytest.approx(samples.eda.mean(), rel=0.005)
        assert row.level_uS == pytest.approx(samples.tonic.mean(), rel=0.03)
        slope = 60 * np.polyfit(samples.time_s, samples.tonic, 1)[0]
        assert row.slope_uS_per_min == pytest.approx(slope, abs=0.003)
        assert row.responses_per_min == pytest.approx(per_min, rel=0.15)
        assert row.trough_to_peak_per_min == pytest.approx(per_min, rel=0.3)
        assert row.amplitude_uS == pytest.approx(responses.amplitude_uS.mean(), rel=0.12)
        assert row.trough_to_peak_uS == pytest.approx(responses.amplitude_uS.mean(), rel=0.12)
        assert row.rise_s == pytest.approx(responses.rise_s.mean(), rel=0.12)
        assert row.half_recovery_s == pytest.approx(responses.half_recovery_s.mean(), rel=0.25)
        assert row.area_uS_s == pytest.approx(responses.area_uS_s.mean(), rel=0.25)
        # The driver's integral is the phasic part's over that of the response's shape, 1.3 s.
        phasic = simulated.phasic[samples.index].mean()
        assert row.driver_uS_per_min == pytest.approx(60 * phasic / 1.3, rel=0.45)
    assert found.movement_mg[2] > 100 > 10 > found.movement_mg[0]


@pytest.mark.parametrize("seed", range(3))
def test_artifacts_move_rate_and_level_by_under_a_tenth(seed):
    clean, disturbed = (
        eda.analyze(eda.simulate(phases=PHASES, artifacts_per_min=n, seed=seed).recording).summary
        for n in (0, 1)
    )
    assert disturbed.artifact_s[0] > 300
    for measure in ("responses_per_min", "level_uS"):
        assert disturbed[measure][0] == pytest.approx(clean[measure][0], rel=0.1)


def test_edasymp_agrees_with_its_definition():
    samples = eda.simulate(900, seed=4).eda
    found = eda.analyze(samples, rate=4, unit="uS").summary
    assert found.clean_share[0] == 1
    assert (found.edasymp_uS2[0], found.edasymp_share[0]) == pytest.approx(edasymp(samples), 0.03)


def test_real_phases_agree_with_pandas(command, data, tmp_path):
    e4 = data / "devices" / "e4"
    folders = sorted([*(e4 / "physionet-datestring").iterdir(), *(e4 / "stress-predict").iterdir()])
    tags = {}
    for folder in folders:
        lines = [(folder / "EDA.csv").read_text().splitlines()[0]]
        lines += next(folder.glob("tags*.csv")).read_text().splitlines()
        is_date = ":" in lines[0]
        times = pd.to_datetime(lines) if is_date else pd.to_datetime(np.float64(lines), unit="s")
        tags[folder.name] = (times[1:] - times[0]).total_seconds()
    rows = [(name, f"p{n}", n, n + 1) for name in tags for n in range(1, len(tags[name]))]
    table = pd.DataFrame(rows, columns=["recording", "phase", "start_tag", "end_tag"])
    table.to_csv(tmp_path / "phases.csv", index=False)
    out = tmp_path / "out"
    command("eda", *folders, "--intervals", tmp_path / "phases.csv", "--signals", "--out", out)

    intervals, exclusions = pd.read_csv(out / "intervals.csv"), pd.read_csv(out / "exclusions.csv")
    assert len(intervals) == len(table) == 39
    lengths = exclusions.end_s - exclusions.start_s
    np.testing.assert_allclose(exclusions[["clean_s", *LOST]].sum(axis=1), lengths)
    for row in intervals.itertuples():
        number = int(row.phase[1:])
        bounds = tags[row.recording][number - 1 : number + 1]
        assert (row.start_s, row.end_s) == pytest.approx(bounds, abs=1e-3)
        folder = next(folder for folder in folders if folder.name == row.recording)
        samples = pd.read_csv(out / row.recording / "signal.csv")
        raw = pd.read_csv(folder / "EDA.csv", skiprows=2, header=None)[0]
        assert (samples.eda_uS - raw).abs().max() < 1e-6
        own = within(samples, "time_s", row)
        measured = own.dropna(subset="repaired_uS")
        responses = within(pd.read_csv(out / row.recording / "responses.csv"), "onset_s", row)
        assert row.clean_s == pytest.approx(own.clean.sum() / 4, abs=0.5)
        assert row.measured_s == pytest.approx(len(measured) / 4, abs=0.5)
        if np.isnan(row.level_uS):
            assert row.measured_s < max(10, 0.2 * len(own) / 4)
            continue
        expected = {
            "raw_level_uS": measured.repaired_uS.mean(),
            "level_uS": measured.tonic_uS.mean(),
            "slope_uS_per_min": 60 * np.polyfit(measured.time_s, measured.tonic_uS, 1)[0],
            "driver_uS_per_min": 60 * measured.driver.mean(),
            "responses_per_min": 60 * len(responses) / row.measured_s,
            **responses[["amplitude_uS", "rise_s", "half_recovery_s", "area_uS_s"]].mean(),
        }
        if 2 * exclusions.noisy_s[row.Index] > row.measured_s:
            expected["responses_per_min"] = np.nan
        found = {name: getattr(row, name) for name in expected}
        assert found == pytest.approx(expected, rel=1e-6, nan_ok=True)


@pytest.mark.filterwarnings("ignore::frisson.FrissonWarning")
def test_many_files_and_two_wrists_join_into_one_timeline(tmp_path):
    left = eda.simulate(1200, level_us=2, off_skin=[(920, 1200)]).eda
    export(tmp_path / "left", left)
    export(tmp_path / "right", eda.simulate(900, level_us=8, seed=1).eda, start_s=600)
    export(tmp_path / "later", eda.simulate(300, level_us=2, seed=2).eda, start_s=1800)
    recordings = manifest(tmp_path, recording=["left", "right", "later"], participant="P1")
    phases = pd.DataFrame(
        [("P1", "mostly left", 0, 1000), ("P1", "all", 0, 2100), ("P1", "late", 920, 1500)],
        columns=["participant", "phase", "start_s", "end_s"],
    )
    study = eda.study(recordings, tmp_path / "out", intervals=phases)
    assert list(study.intervals.recording) == ["left;right", "later;left;right", "right"]
    assert list(study.intervals.clean_s) == pytest.approx([1000, 1800, 580], abs=15)
    assert list(study.exclusions.gap_s) == [0, 300, 0]
    assert study.intervals.level_uS[0] == pytest.approx(0.92 * 2 + 0.08 * 8, rel=0.08)
    assert study.days.clean_h.sum() == pytest.approx(0.5, abs=0.005)
    assert len(eda.study(recordings, tmp_path / "out").intervals) == 1


@pytest.mark.filterwarnings("ignore::frisson.FrissonWarning")
def test_a_change_is_never_taken_across_wrists_or_visits(tmp_path):
    export(tmp_path / "left", eda.simulate(1200, level_us=2, off_skin=[(900, 1200)]).eda)
    export(tmp_path / "right", eda.simulate(1200, level_us=9, gaps=[(300, 700)], seed=1).eda)
    for name, start_s in [("soon", 3600), ("tomorrow", 86_400)]:
        export(tmp_path / name, eda.simulate(300, level_us=3).eda, start_s)
    names = ["left", "right", "soon", "tomorrow"]
    starts = {"rest": 0, "task": 600, "off": 900, "soon": 3600, "tomorrow": 86_400}
    table = pd.DataFrame({"subject": "P1", "phase": list(starts), "start_s": starts.values()})
    rows = eda.study(
        manifest(tmp_path, recording=names, participant="P1"),
        tmp_path / "out",
        intervals=table.assign(duration_s=290),
        baseline="rest",
    ).intervals
    assert list(rows.recording) == ["left", "left", "right", "soon", "tomorrow"]
    assert list(rows.level_uS_change) == pytest.approx(
        [0, 0, np.nan, 1, np.nan], abs=0.2, nan_ok=True
    )


def test_a_date_column_picks_the_day_and_a_failed_file_shifts_nothing(tmp_path):
    for day in range(2):
        export(tmp_path / f"day{day}", eda.simulate(seed=day).eda, 86_400 * day)
    recordings = manifest(tmp_path, recording=["day0", "day1"], participant="P1")
    diary = pd.DataFrame({"date": ["2024-05-02"], "time": "09:05", "label": "prompt"})
    rows = eda.study(
        recordings, tmp_path / "out", events=diary, before=60, timezone="UTC"
    ).intervals
    assert rows[["recording", "phase"]].values.tolist() == [["day1", "before_prompt"]]

    (tmp_path / "day0" / "EDA.csv").write_text("")
    table = pd.DataFrame({"participant": ["P1"], "phase": "rest", "start_s": 0, "end_s": 200})
    with pytest.warns(frisson.FrissonWarning):
        assert eda.study(recordings, tmp_path / "out", intervals=table).intervals.empty
    with pytest.raises(frisson.ReadError, match="`who`"):
        eda.study(
            recordings,
            tmp_path / "out",
            intervals=pd.concat([table] * 2).rename(columns={"participant": "who"}),
        )


def test_offsets_clock_times_and_tags_name_the_same_phase(tmp_path):
    export(tmp_path / "P1", eda.simulate().eda, tags_s=[60, 61, 300, 500])
    result = eda.analyze(tmp_path / "P1", timezone="Europe/Zurich")

    def task(**options):
        columns = {
            k: [options.pop(k)] for k in list(options) if k.startswith(("start", "end", "d"))
        }
        table = pd.DataFrame({"phase": "task", **columns}) if columns else None
        return result.intervals(table, **options).iloc[0].drop("phase").dropna().to_dict()

    expected = task(start_s=60, end_s=300)
    assert task(start_s=60, duration_s=240) == expected
    assert task(start="2024-05-01 11:01", end="2024-05-01T09:05:00Z") == expected
    assert task(start="11:01", end="11:05") == expected
    assert task(start_tag=1, end_tag=3) == expected
    assert task(start_tag="go", end_tag=2, tags=["go", "-", "stop", "leave"]) == expected
    assert task(tags=["task", "-", "rest", "leave"]) == expected
    assert task(after=240) == expected
    assert task(before=240, events=pd.DataFrame({"time": ["2024-05-01 11:05"]})) == expected
    dropped = result.intervals(tags=["task", "rest", "leave"], drop_tags=[2])
    assert list(dropped.phase) == ["task", "rest"]
    assert list(result.intervals(bins=240, by_clock=True).start_s) == [0, 240, 480]
    assert list(result.intervals(bins=300, bin_step=200).end_s) == [300, 500, 700]


def test_a_tag_count_that_does_not_fit_is_reported(tmp_path):
    for name, tags_s in [("a", [60, 300]), ("b", [60, 62, 300]), ("c", [60, 300]), ("d", [60])]:
        export(tmp_path / "in" / name, eda.simulate().eda, tags_s=tags_s)
    table = pd.DataFrame({"phase": ["task"], "start_tag": 1, "end_tag": 2})
    for options in ({"intervals": table}, {"tags": ["task", "stop"]}):
        with pytest.warns(frisson.FrissonWarning):
            study = eda.study(tmp_path / "in", tmp_path / "out", **options)
        assert list(study.intervals.recording) == ["a", "c"]
        assert [problem[:12] for problem in study.problems] == ["b has 3 tags", "d has 1 tags"]
    mended = manifest(tmp_path / "in", recording=["a", "b"], drop_tags=["", "2"])
    assert list(eda.study(mended, tmp_path / "two", intervals=table).intervals.end_s) == [300, 300]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("P01,late,900000,900100", "outside"),
        ("P01,long,0,900100", "outside"),
        ("P01,reversed,200,100", "not after its start"),
        ("P01,skipped,NA,NA", "no start"),
        ("P99,rest,0,100", "no participant `P99`"),
    ],
)
def test_a_bad_interval_is_named_by_its_line(command, exports, tmp_path, row, cause):
    table = tmp_path / "phases.csv"
    table.write_text(f"participant,phase,start_s,end_s\nP02,rest,0,100\n{row}\n")
    out = tmp_path / "out"
    done = command("eda", exports / "recordings.csv", "--intervals", table, "--out", out, status=1)
    assert "phases.csv, line 3" in done.stderr
    assert cause in done.stderr
    assert list(pd.read_csv(out / "intervals.csv").participant) == ["P02"]


def test_changes_and_transforms_agree_with_pandas(exports, tmp_path):
    rows = eda.study(
        exports / "recordings.csv",
        tmp_path,
        intervals=exports / "phases.csv",
        baseline="baseline",
        transform=["log", "sqrt", "z", "range"],
        reports=False,
    ).intervals
    for name in ("level_uS", "responses_per_min"):
        values, person = rows[name], rows.groupby("participant")[name].transform
        baselines = rows[rows.phase == "baseline"].set_index("recording")[name]
        for suffix, expected in {
            "change": values - rows.recording.map(baselines),
            "log": np.log1p(values),
            "sqrt": np.sqrt(values),
            "z": (values - person("mean")) / person("std"),
            "range": (values - person("min")) / (person("max") - person("min")),
        }.items():
            np.testing.assert_allclose(rows[f"{name}_{suffix}"], expected, atol=1e-12)


def test_too_little_clean_time_is_empty_and_a_non_responder_is_flagged():
    result = eda.analyze(eda.simulate(responses_per_min=0, off_skin=[(0, 280)]).recording)
    assert list(result.intervals(bins=300).level_uS.isna()) == [True, False]
    assert result.exclusions(bins=300)[["measured", "non_responder"]].values.tolist() == [
        [0, 1],
        [1, 1],
    ]
    assert eda.analyze(eda.simulate().recording).exclusions().non_responder[0] == 0


@pytest.mark.parametrize("dated", [{}, {"date": "2024-05-01"}])
def test_a_phase_may_end_at_midnight(tmp_path, dated):
    export(tmp_path / "P1", eda.simulate().eda, start_s=15 * 3600 - 300)
    table = pd.DataFrame(
        {
            "phase": ["day", "afternoon", "evening", "night"],
            "start": ["00:00", "11:00", "23:58", "24:00"],
            "end": ["24:00", "00:00", "24:00:00", "00:02"],
            **dated,
        }
    )
    with pytest.warns(frisson.FrissonWarning, match="reaches outside"):
        study = eda.study(tmp_path / "P1", tmp_path / "out", intervals=table, timezone="UTC")
    first = study.intervals.drop_duplicates("phase")
    assert list(first.start_s) == [300 - 24 * 3600, 300 - 13 * 3600, 180, 300]
    assert list(first.end_s) == [300, 300, 300, 420]


def test_tags_called_start_and_end_come_before_the_recording_s_own(tmp_path):
    export(tmp_path / "P1", eda.simulate().eda, tags_s=[60, 300])
    table = pd.DataFrame({"phase": ["task"], "start_tag": "start", "end_tag": "End"})
    result = eda.analyze(tmp_path / "P1")
    assert result.intervals(table).start_s[0] == 0
    named = result.intervals(table, tags=["start", "end"])
    assert (named.start_s[0], named.end_s[0]) == (60, 300)


def test_a_fault_in_a_data_frame_is_placed_by_its_position():
    result = eda.analyze(eda.simulate().recording)
    table = pd.DataFrame({"phase": ["rest"], "start": [0], "end": [300]})
    expected = r"^the data frame of intervals, \.iloc\[0\]: `start` is for clock .* `start_s`"
    with pytest.raises(frisson.errors.ReadError, match=expected):
        result.intervals(table)
