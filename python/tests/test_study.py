import hashlib
import json
import os
import shutil
import signal

import numpy as np
import pandas as pd
import pytest

import frisson
from frisson import eda


def contents(folder):
    visible = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in visible}


def written_at(folder):
    return {path.parent.name: path.stat().st_mtime_ns for path in folder.glob("*/windows.csv")}


@pytest.fixture
def three(exports, tmp_path):
    for day in ("P01-day1", "P02-day1", "P03-day1"):
        name = f"simulated-{day}"
        shutil.copytree(exports / name, tmp_path / "in" / name, ignore=shutil.ignore_patterns(".*"))
    return tmp_path / "in"


def test_the_demo_says_that_it_is_simulated(demo):
    for page in (demo / "index.html", demo / "simulated-P01-day1" / "report.html"):
        assert "is simulated" in page.read_text() or "are simulated" in page.read_text()
    assert len(pd.read_csv(demo / "intervals.csv")) == 36


def test_outputs_are_the_same_from_python_and_on_any_number_of_threads(command, three, tmp_path):
    command("eda", three, "--out", tmp_path / "one", "--threads", 1, "--signals")
    command("eda", three, "--out", tmp_path / "four", "--threads", 4, "--signals")
    study = eda.study(three, tmp_path / "python", signals=True)
    assert contents(tmp_path / "one") == contents(tmp_path / "four") == contents(study.out)
    assert len(study.summary) == 3


def test_a_rerun_redoes_only_what_changed(command, three, tmp_path):
    out = tmp_path / "out"
    command("eda", three, "--out", out, "--signals")
    before = written_at(out)
    with (three / "simulated-P01-day1" / "EDA.csv").open("a") as file:
        file.write("2.0\n")
    (out / "simulated-P02-day1" / "quality.csv").unlink()
    assert "1 already up to date" in command("eda", three, "--out", out, "--signals").stdout
    assert [name for name in before if written_at(out)[name] == before[name]] == [
        "simulated-P03-day1"
    ]
    assert "up to date" not in command("eda", three, "--out", out, "--threshold", 0.05).stdout
    assert not list(out.glob("*/signal.csv"))


def test_a_bad_file_costs_nothing_else(command, three, tmp_path):
    out = tmp_path / "out"
    command("eda", three, "--out", out)
    (three / "simulated-P02-day1" / "EDA.csv").write_text("")
    assert "simulated-P02-day1" in command("eda", three, "--out", out, status=1).stderr
    summary = pd.read_csv(out / "summary.csv")
    assert list(summary.status == "failed") == list(summary.error.notna()) == [False, True, False]
    assert sorted(written_at(out)) == ["simulated-P01-day1", "simulated-P03-day1"]
    with pytest.warns(frisson.FrissonWarning, match="simulated-P02-day1"):
        assert len(eda.study(three, out).problems) == 1


def test_a_file_of_the_users_is_never_overwritten(command, three, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "summary.csv").write_text("mine")
    assert "summary.csv" in command("eda", three, "--out", out, status=1).stderr
    assert contents(out) == {"summary.csv": b"mine"}


@pytest.mark.parametrize("inside", [".", "results"])
def test_results_among_the_inputs_are_not_taken_for_recordings(command, three, inside):
    inputs = contents(three)
    for _ in range(2):
        command("eda", three, "--out", three / inside, "--signals")
        assert len(pd.read_csv(three / inside / "summary.csv")) == 3
    assert inputs.items() <= contents(three).items()


def test_one_unit_flag_does_not_overrule_the_other_files(three, tmp_path):
    pd.DataFrame({"eda": 1000 / eda.simulate().eda}).to_csv(three / "bare.csv", index=False)
    summary = eda.study(three, tmp_path / "out", rate=4, unit="kOhm").summary
    assert list(summary.level_uS) == pytest.approx([2, 2.5, 1, 6.8], rel=0.1)


def test_a_search_finds_the_demos_exports(command, exports):
    assert command("info", exports).stdout.count("empatica-e4") == 12


def test_provenance_names_every_input(demo, exports):
    first = json.loads((demo / "provenance.json").read_text())["inputs"][0]
    assert len(first["files"]) == 4
    for file in first["files"]:
        content = (exports / first["recording"] / file["name"]).read_bytes()
        assert file["sha256"] == hashlib.sha256(content).hexdigest()


def test_a_file_that_is_not_read_is_no_input(command, three, tmp_path):
    command("eda", three, "--out", tmp_path / "out")
    (three / "simulated-P01-day1" / "BVP.csv").write_text("1767603600\n64\n0.5\n")
    assert "3 already up to date" in command("eda", three, "--out", tmp_path / "out").stdout


def test_a_copy_is_named_however_it_is_packed(command, three, tmp_path):
    assert "twice" not in command("eda", three, "--out", tmp_path / "out").stderr
    shutil.make_archive(three / "spare", "zip", three / "simulated-P02-day1")
    note = "spare.zip (as simulated-P02-day1)"
    assert note in command("eda", three, "--out", tmp_path / "out").stderr
    assert note in (tmp_path / "out" / "index.html").read_text()


def test_only_labels_that_change_a_verdict_are_reported(command, three, tmp_path):
    name, out = "simulated-P01-day1", tmp_path / "out"
    command("eda", three, "--out", out)
    windows = pd.read_csv(out / name / "windows.csv").query("artifact == 0")[:10]
    labels = windows[["start_s", "end_s"]].assign(recording=name, label="clean")
    labels.loc[labels.index[:2], "label"] = "artifact"
    labels.to_csv(tmp_path / "labels.csv", index=False)
    done = command("eda", three, "--out", out, "--labels", tmp_path / "labels.csv")
    assert "on 2 windows in 1 recording" in done.stderr
    assert "verdict on 2 windows." in (out / name / "report.html").read_text()


def test_a_users_text_stays_text(command, three, tmp_path):
    hostile = "=1+1<script>alert(1)</script>"
    manifest = pd.DataFrame({"recording": ["simulated-P01-day1"], "participant": hostile})
    manifest.assign(quality=hostile).to_csv(three / "recordings.csv", index=False)
    command("eda", three / "recordings.csv", "--out", tmp_path / "out")
    assert all(b"<script>alert" not in text for name, text in contents(tmp_path / "out").items()
               if name.endswith((".html", ".svg")))  # fmt: skip
    summary = pd.read_csv(tmp_path / "out" / "summary.csv")
    assert summary.participant[0] == summary.manifest_quality[0] == f"'{hostile}"


def test_a_day_long_report_stays_small(tmp_path):
    day = eda.simulate(86_400, artifacts_per_min=1, responses_per_min=6, noise_us=0.01)
    eda.analyze(day.recording).report(tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 3e6


def test_time_off_the_skin_and_repeated_time_are_not_usable(data, tmp_path):
    study = eda.study(data / "devices" / "e4", tmp_path, reports=False)
    summary = study.summary.set_index(study.summary.recording.str.split("/").str[-1])
    exam, repeated, covered = (summary.loc[n] for n in ("S2_Midterm2", "STRESS_S02", "STRESS_f07"))
    assert exam.off_skin_s / exam.duration_s == pytest.approx(0.5, abs=0.02)
    assert repeated.repeated_s == repeated.duration_s / 2
    assert covered.clean_share > 0.95
    assert summary.repeated_s.astype(bool).sum() == 1
    quality = pd.read_csv(tmp_path / exam.folder / "quality.csv")
    assert np.isnan(quality.quality[quality.start_s > 9000]).all()


def test_a_cluster_writes_the_same_outputs_loses_a_worker_and_resumes(command, exports, tmp_path):
    distributed = pytest.importorskip("distributed")
    manifest, phases = exports / "recordings.csv", exports / "phases.csv"
    command("eda", manifest, "--intervals", phases, "--out", tmp_path / "alone")

    class DiesOnce(distributed.WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "memory" and str(key).startswith("_analyze"):
                try:
                    (tmp_path / "died").touch(exist_ok=False)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    sizes = {"n_workers": 3, "threads_per_worker": 1}
    with distributed.Client(**sizes, host="127.0.0.1", dashboard_address=None) as client:
        client.register_plugin(DiesOnce())
        study = eda.study(manifest, tmp_path / "cluster", intervals=phases, client=client)
        assert (tmp_path / "died").exists()
        assert contents(study.out) == contents(tmp_path / "alone")

        shutil.rmtree(study.out / "simulated-P03-day2")
        before = written_at(study.out)
        eda.study(manifest, study.out, intervals=phases, client=client)
        assert before.items() < written_at(study.out).items()
        assert contents(study.out) == contents(tmp_path / "alone")


def test_info_says_what_an_analysis_would_refuse(tmp_path, command):
    for name, level in [("counts", 512), ("good", 2.5)]:
        (tmp_path / f"{name}.csv").write_text("eda_uS\n" + f"{level}\n" * 40)
    lines = command("info", tmp_path, "--rate", "4").stdout.splitlines()
    assert [line.split()[-1] for line in lines[:3]] == ["ready", "no", "yes"]
    assert lines[4].startswith("counts.csv: most values are above 250")
