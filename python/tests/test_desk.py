"""Desk features against a separate calculation in pandas, and logs as people save them."""

import numpy as np
import pandas as pd
import pytest

import frisson

SLACK = 5e-7


def keystrokes(log):
    keys = log[log.event.isin(["down", "up"])].copy()
    downs = keys[keys.event == "down"]
    held = keys.groupby("key").event.shift() == "down"
    again = (downs.key == downs.key.shift()) & (downs.time_s.diff() <= 1 + SLACK)
    keys = keys.drop(downs.index[again & held[downs.index]])
    following = keys.groupby("key")[["event", "time_s"]].shift(-1)
    released = (following.event == "up") & (following.time_s - keys.time_s <= 2 + SLACK)
    keys["up"] = following.time_s.where(released)
    keys["letter"] = keys.key.str.extract("^Key([A-Z])$")[0].str.lower()
    return keys[keys.event == "down"].rename(columns={"time_s": "down"}).reset_index(drop=True)


def response(pressure, start, end):
    before_end = pressure[pressure.index < end - SLACK]
    load = before_end[before_end.index >= end - 10 - SLACK].quantile(0.1)
    own = before_end[before_end.index >= start - SLACK] - load
    area = own.mean() * (end - start)
    return {"mp": own.mean(), "pp": own.max(), "std": own.std(), "at": own.idxmax(), "area": area}


def keyboard_features(log, pressure=None):
    now = keystrokes(log)
    if pressure is not None:
        ends = np.fmin(now.down.shift(-1), now.down + 0.5)
        spans = zip(now.down, ends, strict=True)
        now = now.join(pd.DataFrame([response(pressure, *span) for span in spans]))
    then = now.shift()
    pair = (then.letter + now.letter).where(now.down - then.down <= 2 + SLACK)
    groups = {
        "kdu_{}_s": (now.up - now.down, now.letter),
        "kdd_{}_s": (now.down - then.down, pair),
        "kud_{}_s": (now.down - then.up, pair),
        "dd_{}_s": (now.up - then.down, pair),
    }
    if pressure is not None:
        groups |= {name + "_{}_counts": (now[name], now.letter) for name in ["mp", "pp", "std"]}
        groups["pd_{}_counts"] = (now.pp - then.pp, pair)
        groups["aucd_{}_counts_s"] = (now.area - then.area, pair)
        groups["ptd_{}_s"] = (now["at"] - then["at"], pair)
    means = [values.groupby(by).mean().rename(name.format) for name, (values, by) in groups.items()]
    return pd.concat(means).dropna()


def assert_keyboard(row, expected):
    found = row.filter(regex="^(kdu|kdd|kud|dd|mp|pp|std|pd|aucd|ptd)_(?!s$)[a-z]{1,2}_").dropna()
    assert set(found.index) == set(expected.index)
    np.testing.assert_allclose(found[expected.index].astype(float), expected, atol=1e-9)


def test_real_typing_agrees_with_pandas(data):
    table = frisson.desk.features(data / "typing")
    assert len(table) == 40
    assert (table.filter(like="kud_") < 0).any(axis=None), "some keys overlap"
    for _, row in table.iterrows():
        assert_keyboard(row, keyboard_features(pd.read_csv(data / "typing" / row.recording)))


def test_real_typing_with_repeats_and_lost_releases_agrees_with_pandas(data, tmp_path):
    for seed, path in enumerate(sorted((data / "typing").glob("T0*.csv"))):
        log = pd.read_csv(path)
        repeats = log[log.event == "down"].sample(frac=0.2, random_state=seed)
        lost = log[log.event == "up"].sample(frac=0.1, random_state=seed).index
        log = pd.concat([log.drop(lost), repeats.assign(time_s=repeats.time_s + 0.03125)])
        log.sort_values("time_s", kind="stable").to_csv(tmp_path / path.name, index=False)
    for _, row in frisson.desk.features(tmp_path).iterrows():
        assert_keyboard(row, keyboard_features(pd.read_csv(tmp_path / row.recording)))


def test_simulated_pressure_agrees_with_pandas(tmp_path):
    manifest = frisson.desk.simulate(tmp_path, participants=1, days=1, writing=60)
    for _, row in frisson.desk.features(manifest).iterrows():
        path = tmp_path / row.recording
        pressure = pd.read_csv(path.with_suffix(".keyboard.csv"), index_col="time_s").bottom_left
        assert_keyboard(row, keyboard_features(pd.read_csv(path), pressure))


def test_real_mouse_use_agrees_with_pandas(data):
    table = frisson.desk.features(data / "mouse-stress")
    assert len(table) == 106
    for row in table.itertuples():
        log = pd.read_csv(data / "mouse-stress" / row.recording)
        steps = log.loc[(log.x.diff() != 0) | (log.y.diff() != 0), ["time_s", "x", "y"]].diff()[1:]
        total, travel = np.ptp(log.time_s), np.hypot(steps.x, steps.y).sum()
        moving = steps.time_s[steps.time_s <= 0.1 + SLACK].sum()
        turns = np.abs(np.diff(np.unwrap(np.arctan2(steps.y, steps.x)))).sum()
        found = [row.dwell_s, row.moving_s, row.travel_px, row.direction_change_rad]
        found += [row.overall_speed_px_per_s, row.moving_speed_px_per_s]
        expected = [total - moving, moving, travel, turns, travel / total, travel / moving]
        np.testing.assert_allclose(found, expected, rtol=1e-9)


LOG = "time_s,event,key\n1,down,KeyA\n1.125,up,KeyA\n1.25,down,Space\n"
PRESSURE = "time_s,bottom_left\n" + "".join(
    f"{n / 100},{5 + 70 * (n == 110)}\n" for n in range(200)
)


def as_excel_saves_it(text):
    cells = text.upper().replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    return ("Session one\r\n\r\n" + cells).encode("utf-16")


@pytest.mark.parametrize("name", ["a.keyboard.csv", "a_pressure.csv", "A-keyboard-pressure.csv"])
@pytest.mark.parametrize("save", [str.encode, as_excel_saves_it])
def test_pressure_is_found_beside_its_log(tmp_path, name, save):
    (tmp_path / "a.csv").write_bytes(save(LOG))
    (tmp_path / name).write_bytes(save(PRESSURE))
    table = frisson.desk.features(tmp_path, decimal="comma" if save is as_excel_saves_it else None)
    assert table[["recording", "kdu_a_s", "pp_a_counts"]].values.tolist() == [["a.csv", 0.125, 70]]
    assert table.kdu_b_s.isna().all()


@pytest.mark.parametrize(
    ("log", "message"),
    [
        (LOG + "2,press,KeyB\n", "line 5.*no event"),
        (LOG + "2,end,prompt\n", "line 5.*has not begun"),
        (LOG + "20,down,KeyB\n0,down,KeyC\n", "line 6.*goes back"),
        (LOG + "2,move,\n", "no `x` column"),
        ("time_s,event,key\n" + "".join(f"{n * 90},down,KeyA\n" for n in range(30)), "millisec"),
        ("time_s,event,key\n500,down,KeyA\n", "one clock"),
        ("time_s,event,key\n", "no key or mouse events"),
    ],
)
def test_a_bad_log_is_named_and_the_rest_are_finished(tmp_path, log, message):
    for name, text in [("bad.csv", log), ("bad.keyboard.csv", PRESSURE), ("good.csv", LOG)]:
        (tmp_path / name).write_text(text)
    with pytest.warns(frisson.FrissonWarning, match=f"bad.*{message}"):
        assert list(frisson.desk.features(tmp_path).recording) == ["good.csv"]
