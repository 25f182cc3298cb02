"""The paper's three networks. Each is an ensemble whose members train side by side in one batched product."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from cutscore.analysis.sound import SOUND_FEATURES
from cutscore.training.matcher.linear import Affine

LABELS = 5  # Three emotion classes, then slow and fast.
LOWEST_SCORE, HIGHEST_SCORE = 1, 3


class Fixed(nn.Module):
    """An affine map that was fitted in closed form and does not train."""

    weight: Tensor
    bias: Tensor

    def __init__(self, affine: Affine) -> None:
        super().__init__()
        self.register_buffer("weight", torch.tensor(affine.weight.copy(), dtype=torch.float32))
        self.register_buffer("bias", torch.tensor(affine.bias, dtype=torch.float32))

    def forward(self, rows: Tensor) -> Tensor:
        return rows @ self.weight + self.bias


class Perceptrons(nn.Module):
    """Several perceptrons of one shape: (members, rows, inputs) or (rows, inputs) to (members, rows, outputs)."""

    def __init__(self, members: int, widths: Sequence[int]) -> None:
        super().__init__()
        shapes = list(pairwise(widths))
        self.weights = nn.ParameterList(torch.randn(members, *shape) / shape[0] ** 0.5 for shape in shapes)
        self.biases = nn.ParameterList(torch.zeros(members, 1, outputs) for _, outputs in shapes)

    def forward(self, rows: Tensor) -> Tensor:
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            rows = (nn.functional.silu(rows) if depth else rows) @ weight + bias
        return rows


class Mdnn(nn.Module):
    """Picture features (rows, 1024) to the pseudo song (rows, 46)."""

    def __init__(self, encoder: Affine, decoder: Affine, members: int) -> None:
        super().__init__()
        self.encoder, self.decoder = Fixed(encoder), Fixed(decoder)
        self.members = Perceptrons(members, [len(encoder.bias), 230, 120, 30, len(SOUND_FEATURES) + LABELS])

    def both_tasks(self, encoded: Tensor) -> tuple[Tensor, Tensor]:
        """Each member's pseudo song in standard units, and its emotion and rhythm labels."""
        outputs = self.members(encoded)
        return outputs[..., :-LABELS], outputs[..., -LABELS:]

    def forward(self, pictures: Tensor) -> Tensor:
        return self.decoder(self.both_tasks(self.encoder(pictures))[0].mean(dim=0))


class PairMetric(nn.Module):
    """PDSM or PDCC: two rows of features to a score, bounded to the targets' range so that 1 / score is sound."""

    def __init__(self, first: Affine, second: Affine, last_width: int, members: int) -> None:
        super().__init__()
        self.first, self.second = Fixed(first), Fixed(second)
        self.members = Perceptrons(members, [3 * len(first.bias), 230, 120, last_width, 1])
        self.members.weights[-1].data.zero_()
        self.agreement = nn.Parameter(torch.tensor(0.3))
        self.extremity = nn.Parameter(torch.tensor(0.05))
        self.offset = nn.Parameter(torch.tensor(0.5))

    def scores(self, first: Tensor, second: Tensor) -> Tensor:
        """Each member's score for rows that are already encoded.

        The perceptron corrects a learnt distance, so that a small training set need not teach it to multiply.
        """
        products, squares = first * second, first.square() + second.square()
        closeness = self.offset + self.agreement * products.sum(dim=-1) - self.extremity * squares.sum(dim=-1)
        outputs = closeness + self.members(torch.cat([first, second, products], dim=-1))[..., 0]
        return LOWEST_SCORE + (HIGHEST_SCORE - LOWEST_SCORE) * outputs.sigmoid()

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        return self.scores(self.first(first), self.second(second)).mean(dim=0)
