"""The closed-form parts: standardising, principal components and ridge regression, each as one affine map."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cutscore.arrays import Floats


@dataclass(frozen=True)
class Affine:
    weight: Floats
    """(inputs, outputs)"""
    bias: Floats

    def __call__(self, rows: Floats) -> Floats:
        return rows @ self.weight + self.bias

    def then(self, other: "Affine") -> "Affine":
        return Affine(self.weight @ other.weight, other(self.bias))

    def inverse(self) -> "Affine":
        weight = np.linalg.inv(self.weight)
        return Affine(weight, -self.bias @ weight)

    def standardised(self, rows: Floats) -> "Affine":
        """The same map, shifted and scaled so that each output over `rows` has mean 0 and spread 1."""
        outputs = self(rows)
        scale = 1 / np.maximum(outputs.std(axis=0), 1e-6)
        return Affine(self.weight * scale, (self.bias - outputs.mean(axis=0)) * scale)

    @classmethod
    def picking(cls, columns: slice, width: int) -> Self:
        weight = np.eye(width)[:, columns]
        return cls(weight, np.zeros(weight.shape[1]))

    @classmethod
    def side_by_side(cls, *maps: "Affine") -> Self:
        return cls(np.hstack([part.weight for part in maps]), np.concatenate([part.bias for part in maps]))


def standardiser(rows: Floats) -> Affine:
    return Affine.picking(slice(None), rows.shape[1]).standardised(rows)


def principal_components(rows: Floats, count: int) -> Affine:
    centred = rows - rows.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count]
    return Affine(axes, -rows.mean(axis=0) @ axes)


def ridge(rows: Floats, targets: Floats, penalty: float) -> Affine:
    centred = rows - rows.mean(axis=0, dtype=np.float64)
    weight = np.linalg.solve(centred.T @ centred + penalty * np.eye(rows.shape[1]), centred.T @ targets)
    return Affine(weight, targets.mean(axis=0) - rows.mean(axis=0) @ weight)
