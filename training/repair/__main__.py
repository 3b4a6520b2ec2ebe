"""Trains the repair network: `python -m training.repair DATA`, from the root of the project."""

import argparse
import json
from pathlib import Path

import jax.numpy as jnp
import numpy as np

from training.repair import examples, fit, network, recordings

EDA_CRATE = Path(__file__).resolve().parents[2] / "crates/eda"
BUILT_IN = EDA_CRATE / "src/repair/network.json"
REFERENCE = EDA_CRATE / "tests/eda/network-reference.json"
EXAMPLES = 70_000
STEPS = 60_000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.repair", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real recordings")
    parser.add_argument(
        "--fold", type=int, choices=range(recordings.FOLDS), help="hold these people out"
    )
    parser.add_argument("--out", type=Path, help="where to write it [default: the built-in one]")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if given.fold is not None and given.out is None:
        parser.error("--fold needs --out")

    rng = np.random.default_rng(given.seed)
    drawn = examples.draw(recordings.load(given.data, given.fold), EXAMPLES, rng)
    layers = fit.fit(drawn, STEPS, rng, lambda done, losses: print(done, losses, flush=True))
    save(layers, given.out)


def save(layers: list[network.Layer], out: Path | None) -> None:
    listed = [
        {"taps": taps, "weights": _short(weights), "biases": _short(biases)}
        for taps, (weights, biases) in zip(network.TAPS, layers, strict=True)
    ]
    _write(out or BUILT_IN, {"version": 1, "layers": listed})
    if out is None:
        _write(REFERENCE, _reference(layers))


def _reference(layers: list[network.Layer]) -> dict[str, list[float]]:
    """What this implementation makes of a simulated response, dip and flutter."""
    time_s = np.arange(120) / recordings.RATE_HZ
    since_s = (time_s - 5).clip(0)
    eda = 2 + np.exp(-since_s / 4) - np.exp(-since_s) + 0.002 * np.sin(time_s**2)
    eda *= np.select([abs(time_s - 14) < 1, time_s > 21], [0.8, np.exp(np.sin(time_s**3))], 1)
    padded = np.pad(eda, (network.BEHIND, network.AHEAD), constant_values=np.nan)
    outputs = network.apply(layers, jnp.asarray(padded[None], jnp.float32))
    return {"eda": _short(eda)} | {name: _short(it) for name, it in outputs._asdict().items()}


def _short(values: object) -> list[float]:
    """The fewest digits that give the same number in single precision."""
    return [float(str(value)) for value in np.asarray(values, np.float32).ravel()]


def _write(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
