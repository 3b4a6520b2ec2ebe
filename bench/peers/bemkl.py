"""BEMKL by its published updates, in plain NumPy: the peer of `frisson.relevance.bemkl`."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import spatial, special

Floats = NDArray[np.float64]

NOISE_PRECISION = 100.0


def kernel(rows: Floats) -> Floats:
    distances = spatial.distance.pdist(rows)
    scaled: Floats = spatial.distance.squareform(distances) / np.median(distances)
    return np.exp(-0.5 * scaled**2)


def published_updates(kernels: Floats, signs: Floats) -> Iterator[Floats]:
    """The training rows' probabilities after each round of Gönen's (2012) updates."""
    views, rows, _ = kernels.shape
    coupling = NOISE_PRECISION * sum(each @ each for each in kernels)
    weights, variances = np.zeros(rows), np.ones(rows)
    scores = signs * (1 + np.sqrt(2 / np.pi))
    outputs = np.tile(scores, (views, 1))
    mixture, covariance = np.r_[0, np.ones(views)], np.eye(views + 1)
    while True:
        moments = np.outer(mixture, mixture) + covariance
        inverse = np.linalg.inv(np.diag(1.5 / (1 + (weights**2 + variances) / 2)) + coupling)
        weights = inverse @ np.einsum("mij,mj->i", kernels, outputs) * NOISE_PRECISION
        variances, plain = np.diag(inverse), kernels @ weights
        noise = np.linalg.inv(NOISE_PRECISION * np.eye(views) + moments[1:, 1:])
        outputs = noise @ (
            NOISE_PRECISION * plain + np.outer(mixture[1:], scores) - moments[1:, :1]
        )
        terms = np.vstack([np.ones(rows), outputs])
        precision = terms @ terms.T + np.diag(1.5 / (1 + np.diag(moments) / 2))
        precision[1:, 1:] += rows * noise
        covariance = np.linalg.inv(precision)
        mixture = covariance @ terms @ scores
        margins = signs * (mixture @ terms) - 1
        hazard = np.exp(-(margins**2) / 2 - special.log_ndtr(margins)) / np.sqrt(2 * np.pi)
        scores = mixture @ terms + signs * hazard

        terms[1:] = plain
        mean, variance = mixture @ terms, 1 + (terms * (covariance @ terms)).sum(axis=0)
        positive, negative = (special.ndtr((side - 1) / variance) for side in (mean, -mean))
        yield positive / (positive + negative)
