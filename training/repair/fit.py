"""What the network is scored on, and the descent."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

from training.repair import network
from training.repair.examples import Examples
from training.repair.network import AHEAD, BEHIND, Layer

BATCH = 16
LEARNING_RATE = 0.01
DISTURBED_SHARE, DISTURBED_US = 0.004, 0.012
"""A signal is disturbed where, within 2 s, it moves against its sweat by more than both."""
LOST_SHARE, LOST_US = 0.05, 0.03
"""It is lost where, for 5 s on end, its mean step against the sweat is more than both."""
LOST_FACTOR = 4
"""It is also lost where it reads this many times too low or too high."""


def fit(
    examples: Examples, steps: int, rng: np.random.Generator, report: Callable[[int, Array], None]
) -> list[Layer]:
    rate = optax.warmup_cosine_decay_schedule(0, LEARNING_RATE, steps // 30, steps)
    optimiser = optax.chain(
        optax.clip_by_global_norm(1), optax.contrib.muon(rate, weight_decay=0.02)
    )

    @jax.jit
    def step(
        layers: list[Layer], state: optax.OptState, batch: list[Array]
    ) -> tuple[list[Layer], optax.OptState, Array]:
        gradients, losses = jax.grad(_loss, has_aux=True)(layers, *batch)
        updates, state = optimiser.update(gradients, state, layers)
        return optax.apply_updates(layers, updates), state, losses

    layers = network.initial(rng)
    state, recent = optimiser.init(layers), []
    for done in range(1, steps + 1):
        rows = rng.integers(len(examples.sweat), size=BATCH)
        layers, state, losses = step(layers, state, [part[rows] for part in examples])
        recent.append(np.asarray(losses))
        if done % max(steps // 10, 1) == 0:
            report(done, np.mean(recent, axis=0))
            recent.clear()
    return layers


def _loss(layers: list[Layer], recorded: Array, sweat: Array, marks: Array) -> tuple[Array, Array]:
    outputs = network.apply(layers, recorded)
    present = ~jnp.isnan(recorded)

    def scored(values: Array) -> Array:
        return values[:, BEHIND:-AHEAD]

    def mean(losses: Array) -> Array:
        return jnp.mean(losses * scored(present))

    true_steps = network.relative_steps(jnp.where(present, sweat, jnp.nan))
    contact_steps = network.relative_steps(recorded) - true_steps
    errors = (outputs.sweat_step - scored(true_steps)) * scored(present)
    repair = jnp.zeros(())
    for width in 1, 5, 21:
        # Against the size of what happens in the example, so that quiet ones count too.
        happening = jnp.abs(_sums(true_steps, width)) + 0.3 * jnp.abs(_sums(contact_steps, width))
        scale = happening.mean(axis=1, keepdims=True) + 0.0005 * width**0.5
        missed = jnp.abs(_sums(errors, width)) / scale
        # The absolute error alone would flatten every response that is in any doubt.
        repair += mean(0.5 * missed + 0.5 * optax.huber_loss(missed, delta=2)) / 3

    contact = jnp.cumsum(contact_steps, axis=1)
    swing = _maxima(contact, 7) + _maxima(-contact, 7)
    disturbed = (swing > DISTURBED_SHARE) & (swing * sweat > DISTURBED_US)
    jitter = _sums(jnp.abs(contact_steps).clip(max=2 * LOST_SHARE), 21) / 21
    apart = jnp.abs(jnp.log(recorded / sweat)) > jnp.log(LOST_FACTOR)
    lost = ((jitter > LOST_SHARE) & (jitter * sweat > LOST_US)) | apart
    losses = jnp.stack(
        [
            10 * mean(optax.sigmoid_binary_cross_entropy(outputs.response, scored(marks))),
            repair,
            0.3 * mean(optax.sigmoid_binary_cross_entropy(outputs.disturbed, scored(disturbed))),
            0.5 * mean(optax.sigmoid_binary_cross_entropy(outputs.lost, scored(lost))),
        ]
    )
    return losses.sum(), losses


def _sums(values: Array, width: int) -> Array:
    return jnp.asarray(jax.lax.reduce_window(values, 0.0, jax.lax.add, (1, width), (1, 1), "SAME"))


def _maxima(values: Array, width: int) -> Array:
    pooled = jax.lax.reduce_window(values, -jnp.inf, jax.lax.max, (1, width), (1, 1), "SAME")
    return jnp.asarray(pooled)
