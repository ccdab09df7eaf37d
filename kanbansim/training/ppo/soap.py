"""The dense layers' optimiser: SOAP (Vyas and others, 2024), which is Adam along the gradients' principal axes.

A layer's units rise and fall together, so Adam, which takes each weight alone, spends most of its step on a few
directions. The features' tables are too large for this to pay.
"""

from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from kanbansim.training.ppo.optimiser import TINY, Learner, Step

_COVARIANCE_MEMORY = 0.98
_STEPS_A_BASIS = 20


def one_blas_thread() -> AbstractContextManager[Any]:
    """For the whole process, while it trains. The products are small, and the cores are busy with games."""
    return threadpool_limits(1, "blas")


class Soap:
    """For one layer. The learner's `mean_square` of it lies along the present axes, and its `mean_slope` does not."""

    def __init__(self, learner: Learner, layer: str) -> None:
        self.layer = layer
        parts = (learner.weights, learner.mean_slope, learner.mean_square)
        self._weights, self._mean, self._square = (getattr(part, layer) for part in parts)
        self._covariances = [np.zeros((size, size), np.float32) for size in self._weights.shape]
        self._bases = [np.eye(size, dtype=np.float32) for size in self._weights.shape]

    def arrays(self) -> dict[str, Any]:
        """What a checkpoint needs besides the learner."""
        kinds = {"covariance": self._covariances, "basis": self._bases}
        return {
            f"{kind}.{self.layer}.{side}": array
            for kind, arrays in kinds.items()
            for side, array in zip(("inputs", "outputs"), arrays, strict=True)
        }

    def descend(self, gradients: Any, step: Step, number: int) -> None:
        """Apply the sum of the gradients as the step of that number, from 1, and clear them in this layer."""
        slope = gradients[self.layer].sum(axis=0) + np.float32(TINY)
        gradients[self.layer] = 0
        for covariance, latest in zip(self._covariances, (slope @ slope.T, slope.T @ slope), strict=True):
            covariance += (1 - _COVARIANCE_MEMORY) * (latest - covariance)
        if number % _STEPS_A_BASIS == 1:
            self._renew_bases()
        inputs, outputs = self._bases
        self._mean += np.float32(1 - step.mean_memory) * (slope - self._mean)
        self._square += np.float32(1 - step.square_memory) * ((inputs.T @ slope @ outputs) ** 2 - self._square)
        scale = np.sqrt(self._square / np.float32(step.square_bias)) + np.float32(step.floor)
        direction = inputs @ (inputs.T @ self._mean @ outputs / scale) @ outputs.T
        self._weights -= np.float32(step.layer_rate) * (direction + np.float32(step.decay) * self._weights)

    def _renew_bases(self) -> None:
        """Each new axis takes over the mean squares of the old ones, as far as it lies along them."""
        new = [np.linalg.eigh(each.astype(float)).eigenvectors.astype(np.float32) for each in self._covariances]
        inputs, outputs = ((old.T @ basis) ** 2 for old, basis in zip(self._bases, new, strict=True))
        self._square[...], self._bases[0][...], self._bases[1][...] = inputs.T @ self._square @ outputs, *new
