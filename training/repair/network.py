"""The network. `crates/eda/src/repair/network.rs` computes the same, and a test compares them."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

STRIDE = 2
"""Samples to a tick. The layers work on ticks, at 2 Hz."""
CHANNELS = 24
FEATURES = 6
OUTPUTS = 5
TAPS = [[-1, 0, 1], [-1, 0, 1], [-2, 0, 2], [-4, 0, 4], [-8, 0, 8], [-40, -20, 0], [-1, 0, 1], [0]]
"""The ticks that each layer reads, from the one that it writes. They are evenly spaced."""
BEHIND = -STRIDE * sum(taps[0] for taps in TAPS)
AHEAD = STRIDE * sum(taps[-1] for taps in TAPS)
LAG = 8

Layer = tuple[Array, Array]
"""Weights, with a row for each channel of each tap, and biases."""


class Outputs(NamedTuple):
    """A value for each sample, less the first `BEHIND` and the last `AHEAD`."""

    response: Array
    """The log-odds of a response's mark."""
    disturbed: Array
    """The log-odds that contact or noise moves the signal."""
    sweat_step: Array
    """The relative step that sweat alone made."""
    lost: Array
    """The log-odds that contact leaves nothing of the sweat to recover."""


def initial(rng: np.random.Generator) -> list[Layer]:
    widths = [STRIDE * FEATURES, *[CHANNELS] * (len(TAPS) - 1), STRIDE * OUTPUTS]
    layers = []
    for taps, inputs, outputs in zip(TAPS, widths, widths[1:], strict=False):
        weights = rng.normal(0, 0.7 / np.sqrt(len(taps) * inputs), (len(taps) * inputs, outputs))
        layers.append((jnp.asarray(weights, jnp.float32), jnp.zeros(outputs)))
    return layers


def relative_steps(values: Array, lag: int = 1) -> Array:
    """Each change over the mean of its two ends; zero beside a gap."""
    before = _delayed(values, lag)
    return jnp.nan_to_num(2 * (values - before) / (values + before))


def features(recorded: Array) -> Array:
    steps = relative_steps(recorded)
    level = jnp.nan_to_num(recorded)
    columns = [
        300 * steps,
        20 * steps,
        300 * (steps - jnp.nan_to_num(_delayed(steps, 1))),
        100 * steps * level,
        40 * relative_steps(recorded, LAG),
        jnp.nan_to_num(1 / jnp.sqrt(0.2 + recorded)),
    ]
    return _compressed(jnp.stack(columns, axis=-1))


def apply(layers: list[Layer], recorded: Array) -> Outputs:
    ticks = features(recorded).reshape(len(recorded), -1, STRIDE * FEATURES)
    for index, (taps, (weights, biases)) in enumerate(zip(TAPS, layers, strict=True)):
        kernel = weights.reshape(len(taps), -1, len(biases))
        spacing = [taps[1] - taps[0] if len(taps) > 1 else 1]
        active = ticks if index == 0 else jax.nn.relu(ticks)
        sums = biases + jax.lax.conv_general_dilated(
            active, kernel, [1], "VALID", None, spacing, ("NWC", "WIO", "NWC")
        )
        is_residual = sums.shape[-1] == ticks.shape[-1]
        ticks = sums + ticks[:, -taps[0] :][:, : sums.shape[1]] if is_residual else sums
    response, disturbed, doubt, guess, lost = jnp.moveaxis(
        ticks.reshape(len(recorded), -1, OUTPUTS), -1, 0
    )
    steps = relative_steps(recorded)[:, BEHIND:-AHEAD]
    guess = 0.003 * guess * (1 + jnp.abs(guess))
    sweat_step = steps + jax.nn.sigmoid(doubt) * (guess - steps)
    return Outputs(response - 3, disturbed, sweat_step, lost - 3)


def _delayed(values: Array, lag: int) -> Array:
    return jnp.pad(values, ((0, 0), (lag, 0)), constant_values=jnp.nan)[:, :-lag]


def _compressed(values: Array) -> Array:
    """Near the identity for small values, and a fourth root for large ones."""
    root = jnp.sqrt(1 + jnp.abs(values))
    return values / (root * jnp.sqrt(root))
