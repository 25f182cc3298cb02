"""The bar network and its export. Inside it, tensors are (batch, beats, channels)."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional

from cutscore.analysis.sound.bar_network import BELS, CHROMA, LENGTH, RISE_BANDS, RISES, STEPS, TAPPED
from cutscore.lab.training.beats.bar_batches import Batch
from cutscore.lab.training.graphs import exported
from cutscore.lab.training.half_precision import halved
from cutscore.lab.training.muon import descend

_WIDTH, _CHORD_WIDTH = 80, 16
_DROPOUT = 0.2
_DILATIONS = (1, 2, 4, 1, 8, 3, 4)
_USUAL_REACH = 6  # Beats on either side, whose mean sound is taken away: what is left is alike in any recording.
_LAGS = (1, 2, 3, 4, 8)  # Beats.
_REACHES = (1, 2, 4, 8)  # Half beats.
_BASS_BANDS, _TUNE_BANDS = 8, 36  # The mel bands up to 270 Hz, and up to 2.3 kHz.
_LEVELS = _BASS_BANDS + 14
_CHORD_ROWS = 7  # The halves of three beats, and the key.
_SOUNDS = 5  # Those that `_likeness` is taken of.


class BarNetwork(nn.Module):
    """Maps (batch, beats, STEPS, 93) from `counted` to (batch, beats, 8): log chances of places, then `TAPPED` odds."""

    def __init__(self) -> None:
        super().__init__()
        self.chords = nn.Linear(_CHORD_ROWS * 12, _CHORD_WIDTH)
        likenesses = _SOUNDS * (len(_LAGS) + 2 * len(_REACHES))
        self.hearing = nn.Linear(STEPS * (_LEVELS + RISE_BANDS) + RISE_BANDS + likenesses + _CHORD_WIDTH + 1, _WIDTH)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Linear(3 * _WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH)) for _ in _DILATIONS
        )
        self.head = nn.Linear(_WIDTH, TAPPED + 1)
        keys = (torch.arange(12)[:, None] + torch.arange(12)) % 12
        self.in_each_key = nn.Buffer(functional.one_hot(keys).flatten(0, 1).T.float(), persistent=False)

    def forward(self, inputs: Tensor) -> Tensor:
        bels, rises, chroma = inputs[..., BELS], (inputs[..., RISES] + 0.02).sqrt(), (inputs[..., CHROMA] + 1e-6).sqrt()
        chroma = _unit(chroma)
        usual_rises, key = _usual(rises), _usual(chroma)
        bels, rises, notes = (bels - _usual(bels)).clamp(-2, 2), rises - usual_rises, chroma - key
        upper = torch.unflatten(bels[..., _BASS_BANDS:], 3, (-1, 4)).mean(dim=4)
        partials = bels[..., _BASS_BANDS + 1 : _TUNE_BANDS] - bels[..., _BASS_BANDS : _TUNE_BANDS - 1]
        bass = bels[..., :_BASS_BANDS]
        sounds = chroma, notes, bass - bass.mean(dim=3, keepdim=True), partials, upper
        heard = [
            2 * torch.cat([bass, upper, 2 * rises], dim=3).flatten(2),
            3 * usual_rises[:, :, 0] - 1.5,
            *map(_likeness, sounds),
            self._harmony(_halves(notes), key),
            4 * inputs[:, :, 0, LENGTH:] + 2.6,
        ]
        hidden = self.hearing(self._thinned(torch.cat(heard, dim=2)))
        for block, dilation in zip(self.blocks, _DILATIONS, strict=True):
            hidden = hidden + block(_with_neighbours(self._thinned(hidden), dilation))
        outputs = self.head(hidden)
        return torch.cat([outputs[..., :TAPPED].log_softmax(dim=2), outputs[..., TAPPED:]], dim=2)

    def _thinned(self, values: Tensor) -> Tensor:
        """In training, each example loses some channels for all of its beats, or it would be learnt by heart."""
        return values * functional.dropout(torch.ones_like(values[:, :1]), _DROPOUT) if self.training else values

    def _harmony(self, notes: Tensor, key: Tensor) -> Tensor:
        """How well each learnt change of chord fits around each beat, in whichever key it fits best."""
        around = torch.unflatten(_with_neighbours(notes.flatten(2), 1), 2, (-1, 12))
        rows = 8 * torch.cat([around, key - key.mean(dim=3, keepdim=True)], dim=2)
        # Turning the weights through the keys is cheaper than turning the notes.
        turned = torch.unflatten(self.chords.weight.view(-1, _CHORD_ROWS, 12) @ self.in_each_key, 2, (12, 12))
        fits = functional.linear(rows.flatten(2), turned.transpose(1, 2).flatten(2).flatten(0, 1))
        return torch.unflatten(fits, 2, (_CHORD_WIDTH, 12)).max(dim=3).values + self.chords.bias


def _unit(values: Tensor) -> Tensor:
    return values * (values.square().sum(dim=-1, keepdim=True) + 1e-3).rsqrt()


def _halves(steps: Tensor) -> Tensor:
    return (steps[:, :, ::2] + steps[:, :, 1::2]) / 2


def _usual(steps: Tensor) -> Tensor:
    """(batch, beats, 1, channels): the mean over the beats nearby."""
    by_beat = steps.mean(dim=2).transpose(1, 2)
    means = functional.avg_pool1d(by_beat, 2 * _USUAL_REACH + 1, 1, _USUAL_REACH, count_include_pad=False)
    return means.transpose(1, 2)[:, :, None]


def _shifted(values: Tensor, rows: int) -> Tensor:
    """The values so many rows later, or earlier if that is negative, with zeros coming in."""
    padded = functional.pad(values, (0, 0, max(rows, 0), max(-rows, 0)))
    return padded[:, :-rows] if rows > 0 else padded[:, -rows:]


def _with_neighbours(values: Tensor, away: int) -> Tensor:
    return torch.cat([_shifted(values, away), values, _shifted(values, -away)], dim=2)


def _likeness(steps: Tensor) -> Tensor:
    """How like each beat is to some earlier ones, and what follows each half beat to what came before it."""
    beats = _unit(steps.mean(dim=2))
    repeats = [(beats * _shifted(beats, lag)).sum(dim=2, keepdim=True) for lag in _LAGS]
    ahead, changes = _halves(steps).flatten(1, 2), []
    for reach in _REACHES:
        unit = _unit(ahead)
        changes.append(torch.unflatten((unit * _shifted(unit, reach)).sum(dim=2), 1, (-1, 2)))
        ahead = ahead + _shifted(ahead, -reach)
    return 2 * torch.cat(repeats + changes, dim=2)


def fit_bars(
    network: BarNetwork, batches: Iterator[Batch], *, steps: int, rate: float, report: Callable[[int, int], None]
) -> list[float]:
    """Trains one stage in place, and returns each step's loss."""

    network.train()

    def next_loss() -> Tensor:
        inputs, places, is_tapped = next(batches)
        outputs = network(inputs)
        misplaced = functional.nll_loss(outputs[..., :TAPPED].flatten(0, 1), places.flatten(), reduction="none")
        miscounted = functional.binary_cross_entropy_with_logits(
            outputs[..., TAPPED], is_tapped[:, None].expand_as(places)
        )
        return misplaced.mean() + miscounted

    return descend(network, next_loss, steps=steps, rate=rate, report=report)


def bar_graph_of(network: BarNetwork) -> bytes:
    """The network as ONNX, with its weights stored in half precision."""
    return halved(exported(network, [torch.zeros(1, 40, STEPS, LENGTH + 1)], free_axis=1)).SerializeToString()
