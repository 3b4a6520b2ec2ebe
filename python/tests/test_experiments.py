"""`frisson study` through its HTTP interface. The pages are tested in crates/web."""

import time
from urllib.error import HTTPError

import numpy as np
import pandas as pd
import pytest
from lab import rating, serving
from scipy.stats import ttest_rel

import frisson


def test_pylsl_receives_pulses_and_backdated_markers(pylsl, tmp_path):
    with serving("search", "--lsl", "--store", tmp_path / "store") as study:
        study.reach_first_abstract("P1")
        (stream,) = pylsl.resolve_byprop("name", "frisson", timeout=20)
        inlet = pylsl.StreamInlet(stream)
        assert (stream.type(), inlet.pull_sample(timeout=20)[0]) == ("Markers", ["pulse"])
        before = pylsl.local_clock()
        study.post("P1", rating(8), age_s=60)
        after = pylsl.local_clock()
        samples = [inlet.pull_sample(timeout=20) for _ in range(4)]
        stamp = next(stamp for labels, stamp in samples if labels == ["rating 8"])
        assert before - 0.01 < stamp + inlet.time_correction(timeout=20) + 60 < after + 0.01
        inlet.close_stream()


def test_an_entry_counts_once_and_a_seed_repeats_the_order(command, tmp_path):
    orders = []
    for run, seed in enumerate([1, 1, 2]):
        store = tmp_path / f"{run}.sqlite"
        with serving("search", "--seed", seed, "--store", store) as study:
            study.reach_first_abstract("P1")
            for place in range(6):
                step = study.screen("P1")["step"]
                for _ in range(2):
                    study.post("P1", rating(place + 1), step, id=f"entry {place}")
            for content, at in [(rating(3), step), (rating(3), None)]:
                with pytest.raises(HTTPError, match="422"):
                    study.post("P1", content, at)
        with pytest.warns(frisson.FrissonWarning, match="No pulses"):
            events = frisson.study.export(store, tmp_path / str(run))["events"]
        assert list(events.rating) == [1, 2, 3, 4, 5, 6]
        assert set(events.abstract[events.source == "ranked"]) == {"bees-1", "bees-2", "bees-3"}
        orders.append(list(events.abstract))
    assert orders[0] == orders[1] != orders[2]

    (tmp_path / "other.csv").write_text("abstract\nAnother corpus\n")
    frisson.search.index(tmp_path / "other.csv", tmp_path / "index")
    flags = ["--store", store, "--index", tmp_path / "index", "--no-open", "--port=0"]
    assert "began on 24 abstracts" in command("study", "search", *flags, status=1).stderr


def test_a_participants_key_opens_only_their_own_steps(tmp_path):
    with serving("search", "--store", tmp_path / "store") as study:
        study.reach_first_abstract("P1")
        study.enrol("P2")
        assert study.screen("P2")["view"]["kind"] == "consent"
        for method, path in [
            ("GET", "overview"),
            ("POST", "participants"),
            ("POST", "participants/P2/unlock"),
            ("DELETE", "participants/P1"),
        ]:
            with pytest.raises(HTTPError, match="401"):
                study.call(path, caller="P2", method=method)
        declined = [study.call("step", caller=code, method="DELETE") for code in ["P1", "P2"]]
        assert declined == [b"false", b"true"]
        with pytest.raises(HTTPError, match="422"):
            study.screen("P2")
        assert [person["code"] for person in study.overview()["participants"]] == ["P1"]


def test_a_labs_pictures_never_repeat_over_four_days(command, tmp_path):
    (tmp_path / "art").mkdir()
    for number in range(24):
        (tmp_path / "art" / f"{number}.JPG").write_text(f"picture {number}")
    protocol = command("study", "protocol", "stress").stdout
    edited = protocol.replace('pictures = ""', 'pictures = "art"')
    (tmp_path / "mine.toml").write_text(edited, encoding="utf-8-sig", newline="\r\n")
    store, seen, kinds = tmp_path / "store", [], []
    with serving("stress", "--store", store, "--protocol", tmp_path / "mine.toml") as study:
        study.enrol("P1")
        while (view := study.screen("P1")["view"])["kind"] != "finished":
            kinds.append(view["kind"])
            seen += [
                study.call(f"pictures/{name}", caller="P1") for name in view.get("pictures", [])
            ]
            if view["kind"] == "day_over":
                with pytest.raises(HTTPError, match="422"):
                    study.post("P1", {"kind": "done"})
                study.call("participants/P1/unlock", method="POST")
                continue
            is_form = view["kind"] == "form"
            study.post("P1", {"kind": "answers", "answers": {}} if is_form else {"kind": "done"})
    assert len(seen) == len(set(seen)) == 24
    assert [kinds.count(kind) for kind in ["stroop", "break", "day_over"]] == [8, 4, 3]
    refusal = command("study", "search", "--store", store, "--no-open", "--port=0", status=1)
    assert "holds the stress study" in refusal.stderr
    with pytest.raises(frisson.ReadError, match="no such store"):
        frisson.study.export(tmp_path / "missing", tmp_path / "out")


def test_the_export_compares_stroop_performance_as_scipy_does(command, tmp_path):
    (tmp_path / "short.toml").write_text("[stress]\ndays = 1")
    store, rights = tmp_path / "store", {"P1": [4, 2], "P2": [3, 2], "P3": [4, 1]}
    with serving("stress", "--store", store, "--protocol", tmp_path / "short.toml") as study:
        for code, (neutral, stress) in rights.items():
            study.enrol(code)
            while (view := study.screen(code)["view"])["kind"] != "finished":
                for place, trial in enumerate(view["trials"][:4] if "congruent" in view else []):
                    is_right = place < (neutral if view["congruent"] else stress)
                    choice = {"trial": trial, "chosen": trial["answer"] if is_right else None}
                    study.post(code, {"kind": "choice", "onset_s": time.time(), **choice})
                is_form = view["kind"] == "form"
                study.post(
                    code, {"kind": "answers", "answers": {}} if is_form else {"kind": "done"}
                )
    said = command("study", "export", "--store", store, "--out", tmp_path / "out").stdout
    assert "Exported 6 blocks of 3 participants" in said
    row = pd.read_csv(tmp_path / "out" / "manipulation.csv", index_col="measure").loc["accuracy"]
    neutral, stress = np.array(list(rights.values())).T / 4
    test, change = ttest_rel(stress, neutral), stress - neutral
    expected = [stress.std(ddof=1), test.statistic, test.df, test.pvalue]
    assert list(row[["stress_sd", "t", "df", "p_value"]]) == pytest.approx(expected, rel=1e-5)
    assert row.dz == pytest.approx(change.mean() / change.std(ddof=1), rel=1e-5)


def test_pulses_tell_whose_a_recording_is(command, tmp_path):
    random, start = np.random.default_rng(1), time.time()
    pulses = np.arange(400) + random.uniform(0, 0.25, 400)
    onsets = np.arange(20.0, 380, 10)
    events = pd.DataFrame({"onset": onsets, "trial_type": ["a", "b"] * 18})
    events["participant"] = np.where(onsets < 200, "P1", "P2")
    table = pd.concat([events, pd.DataFrame({"onset": pulses, "trial_type": "sync_pulse"})])
    table.assign(onset=table.onset + start).to_csv(tmp_path / "events.csv", index=False)

    signal = 5 + np.sin(np.arange(200_000) / 9000) + random.normal(0, 0.002, 200_000)
    signal.astype("<f4").tofile(tmp_path / "x.eeg")
    markers = [
        f"Mk{n + 1}=Stimulus,S101,{round((t - 200) * 1000) + 1},1,0\n"
        for n, t in enumerate(pulses[200:])
    ]
    (tmp_path / "x.vmrk").write_text(
        "Brain Vision Data Exchange Marker File, Version 1.0\n[Marker Infos]\n" + "".join(markers)
    )
    (tmp_path / "x.vhdr").write_text(
        "Brain Vision Data Exchange Header File Version 1.0\n[Common Infos]\nDataFile=x.eeg\n"
        "MarkerFile=x.vmrk\nDataFormat=BINARY\nDataOrientation=MULTIPLEXED\nNumberOfChannels=1\n"
        "SamplingInterval=1000\n[Binary Infos]\nBinaryFormat=IEEE_FLOAT_32\n"
        "[Channel Infos]\nCh1=EDA,,1,uS\n"
    )
    out = tmp_path / "out"
    command("events", tmp_path / "x.vhdr", "--events", tmp_path / "events.csv", "--out", out)
    trials = pd.read_csv(out / "trials.csv")
    assert set(trials.participant) == {"P2"}
    np.testing.assert_allclose(trials.onset_s, onsets[onsets > 200] - 200, atol=0.001)
