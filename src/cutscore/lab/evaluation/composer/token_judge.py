"""A second judge: a small network that reads the tokens of an excerpt. Nothing in the composer is tuned against it."""

import numpy as np
import torch
from torch import Tensor, nn

from cutscore.composer.parts import ROLES
from cutscore.composer.sheet import STEPS, Sheet
from cutscore.composer.tokens import ATTRIBUTES, KINDS, UNUSED, places_in, tokens_at
from cutscore.core import Flags, Ints
from cutscore.lab.training.composer.network import SummedEmbedding

_INPUTS = {each.name: each.size for each in ATTRIBUTES} | {"type": len(KINDS) * len(ROLES), "step": STEPS}
_WIDTH, _DILATIONS = 32, (1, 3, 9, 27)
_PASSES, _BATCH, _RATE = 10, 32, 5e-3


class _Judge(nn.Module):
    """Dilated convolutions over the tokens, and their mean over each excerpt."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = SummedEmbedding(_INPUTS, _WIDTH)
        self.layers = nn.ModuleList(nn.Conv1d(_WIDTH, _WIDTH, 3, padding=each, dilation=each) for each in _DILATIONS)
        self.verdict = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1))

    def forward(self, excerpts: list[Tensor]) -> Tensor:
        tokens = nn.utils.rnn.pad_sequence(excerpts, batch_first=True, padding_value=UNUSED)
        is_token = tokens[:, None, :, -1] != UNUSED
        hidden = self.embedding(tokens).mT * is_token
        for layer in self.layers:
            hidden = hidden + layer(hidden).relu() * is_token
        logits: Tensor = self.verdict(hidden.sum(dim=2) / is_token.sum(dim=2).clamp(min=1))
        return logits[:, 0]


def token_hits(excerpts: Sheet, labels: Ints, folds: list[tuple[Ints, Ints]]) -> Flags:
    """Whether each of `excerpts`, (excerpts, bars), is classed rightly by a network fitted to the other `folds`."""
    sequences, targets = [_tokens_of(each) for each in excerpts], torch.tensor(labels, dtype=torch.float32)
    rng, guesses = np.random.default_rng(0), np.zeros(len(labels), bool)
    torch.manual_seed(0)
    for seen, unseen in folds:
        judge = _Judge()
        batches = [batch for _ in range(_PASSES) for batch in _batches(rng.permutation(seen))]
        optimiser = torch.optim.AdamW(judge.parameters(), _RATE)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, len(batches))
        for batch in batches:
            logits = judge([sequences[each] for each in batch])
            optimiser.zero_grad()
            torch.autograd.backward(nn.functional.binary_cross_entropy_with_logits(logits, targets[batch]))
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            for batch in _batches(unseen):
                guesses[batch] = judge([sequences[each] for each in batch]).numpy() > 0
    return np.equal(guesses, labels)


def _batches(rows: Ints) -> list[Ints]:
    return np.array_split(rows, -(-len(rows) // _BATCH))


def _tokens_of(excerpt: Sheet) -> Tensor:
    places = places_in(excerpt, np.arange(len(excerpt)))
    columns = tokens_at(excerpt, places), places.kind * len(ROLES) + places.role, places.step
    return torch.from_numpy(np.column_stack(columns))
