"""Batches for the bar network: examples counted rightly or wrongly, and made to sound less clean."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cutscore.analysis.sound.bar_network import (
    AS_TRACKED,
    BELS,
    CHROMA,
    LENGTH,
    METRES,
    OTHER_COUNTS,
    PLACES,
    RISE_BANDS,
    RISES,
    TICKS,
    counted,
    tick_inputs,
)
from cutscore.analysis.sound.spectrum import FRAME_RATE, MEL_BANDS
from cutscore.core import Floats, Ints
from cutscore.lab.training.beats.examples import Example

UNKNOWN = -100
"""Stands for a place in the bar that is not known. PyTorch's losses skip it."""

_BATCH, _BATCHES_A_DRAW = 24, 6
_FEWEST_BEATS, _MOST_BEATS = 12, 40
_MOST_UNEVENNESS = 0.4  # A log ratio of two gaps between beats. More is a rest.
_BEAT_SECONDS = (0.22, 1.4)  # No count outside these is ever weighed.
_WRONG_COUNTS = (OTHER_COUNTS[0], *OTHER_COUNTS)  # Twice as fast is drawn as often as half as fast.
_WRONG_SHARE = 0.35


class Bars(NamedTuple):
    """An example, beat by beat."""

    ticks: Floats
    """As `tick_inputs` gives them, in half precision."""
    places: Ints
    """For each beat: an index of `PLACES`, or `UNKNOWN`."""


class Batch(NamedTuple):
    inputs: Tensor
    """(examples, beats, STEPS, 93)."""
    places: Tensor
    is_tapped: Tensor
    """(examples,): 1 if it is counted rightly, and otherwise 0."""


def bars_of(examples: Sequence[Example]) -> list[Bars]:
    """Those of the examples that have enough beats, with no rest among them."""
    found = []
    for example in examples:
        beats = example.beats[(example.beats >= 0) & (example.beats < len(example.inputs) / FRAME_RATE)]
        if len(beats) >= _FEWEST_BEATS and abs(np.diff(np.log(np.diff(beats)))).max() < _MOST_UNEVENNESS:
            places = _places(np.isin(example.beats, example.downbeats))[np.isin(example.beats, beats)]
            found.append(Bars(tick_inputs(example.inputs, beats).astype(np.float16), places))
    return found


def _places(is_downbeat: Ints) -> Ints:
    lines, numbers = np.flatnonzero(is_downbeat), np.arange(len(is_downbeat))
    if len(lines) < 2:
        return np.full(len(numbers), UNKNOWN)
    bar = (np.searchsorted(lines, numbers, "right") - 1).clip(0, len(lines) - 2)
    metre = np.diff(lines)[bar]
    matches = (metre[:, None] == METRES) & (((numbers - lines[bar]) % metre)[:, None] == PLACES)
    return np.where(matches.any(axis=1), matches.argmax(axis=1), UNKNOWN)


def bar_batches(mixture: Sequence[tuple[Sequence[Bars], float]], rng: np.random.Generator) -> Iterator[Batch]:
    """Endless batches from sets of examples, each drawn by its weight. A batch is as long as its shortest example."""
    pools = [(examples, weight) for examples, weight in mixture if examples]
    weights = np.array([weight for _, weight in pools])
    while True:
        chosen = rng.choice(len(pools), _BATCH * _BATCHES_A_DRAW, p=weights / weights.sum())
        drawn = [_count(pools[pool][0][rng.integers(len(pools[pool][0]))], rng) for pool in chosen]
        drawn.sort(key=lambda each: len(each[0]))
        for number in rng.permutation(_BATCHES_A_DRAW):
            inputs, places, is_tapped = zip(*drawn[number * _BATCH :][:_BATCH], strict=True)
            cut = [torch.from_numpy(np.stack([each[: len(inputs[0])] for each in rows])) for rows in (inputs, places)]
            yield Batch(_muddied(cut[0], rng), cut[1], torch.tensor(is_tapped, dtype=torch.float32))


def _count(bars: Bars, rng: np.random.Generator) -> tuple[Floats, Ints, bool]:
    count = _WRONG_COUNTS[rng.integers(len(_WRONG_COUNTS))] if rng.random() < _WRONG_SHARE else AS_TRACKED
    if not _BEAT_SECONDS[0] < np.exp(float(bars.ticks[0, LENGTH])) * count.ticks < _BEAT_SECONDS[1]:
        count = AS_TRACKED
    first = int(rng.integers(max(len(bars.places) - _MOST_BEATS * count.ticks // TICKS, 3)))
    ticks = torch.from_numpy(bars.ticks[first * TICKS :][: _MOST_BEATS * count.ticks]).float()  # NumPy's is slow.
    inputs, is_right = counted(ticks.numpy(), count), count == AS_TRACKED
    return inputs, bars.places[first:] if is_right else np.full(len(inputs), UNKNOWN), is_right


def _muddied(inputs: Tensor, rng: np.random.Generator) -> Tensor:
    """The batch at other tempos and contrasts, with some bands flattened, and with other music leaking in."""

    def each(values: Floats) -> Tensor:
        return torch.from_numpy(values.astype(np.float32)).view(len(inputs), 1, 1, -1)

    size = len(inputs)
    other = inputs.roll(1, 0).flip(1).flatten(1, 2).roll(int(rng.integers(16)), 1).view_as(inputs)
    gain = each(np.where(rng.random(size) < 0.5, rng.uniform(-1.5, -0.4, size), -5))  # Bels.
    excess = 2.3 * (other[..., BELS] + gain - inputs[..., BELS])
    bels = inputs[..., BELS] + torch.nn.functional.softplus(excess) / 2.3
    rises = inputs[..., RISES].lerp(other[..., RISES], excess[..., 1 :: MEL_BANDS // RISE_BANDS].sigmoid())
    chroma = inputs[..., CHROMA] + other[..., CHROMA] * 10 ** (gain / 2)
    chroma = chroma + chroma.mean(dim=3, keepdim=True) * each(rng.exponential(0.2, size))

    lowest, bands = rng.integers(-3, 2 * RISE_BANDS, (size, 1)), np.arange(RISE_BANDS)
    is_kept = (bands < lowest) | (bands > lowest + rng.integers(1, 6, (size, 1)))
    contrast = is_kept * rng.lognormal(0, 0.2, (size, 1)) * rng.lognormal(0, 0.15, (size, RISE_BANDS))
    bels = bels * each(contrast.repeat(MEL_BANDS // RISE_BANDS, axis=1))
    lengths = inputs[..., LENGTH:] + each(rng.normal(0, 0.06, size))
    return torch.cat([bels, chroma, rises * each(contrast), lengths], dim=3)
