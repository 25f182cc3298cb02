"""Teaching the tagger to follow its teachers."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cutscore.analysis.sound.spectrum import MEL_BANDS
from cutscore.analysis.sound.tags import FRAMES_A_STEP, TRAITS
from cutscore.core import Floats, Progress
from cutscore.lab.training.matcher.linear import Affine, standardiser
from cutscore.lab.training.muon import descend
from cutscore.lab.training.tagger.examples import Example
from cutscore.lab.training.tagger.network import DETAILS, Tagger

_BATCH, _STEPS_HEARD = 24, 32  # An excerpt lasts 5 s.
_RATE = 4e-3
_MOST_ROWS = 20_000  # Enough for principal components.
_WHITENING = 0.5  # With none, the first few components would take all of the network's effort.
_TONE_DB, _LEVEL_DB = 1.5, 2.0  # The spread of the random changes to each excerpt, which its labels are to survive.


class Targets(NamedTuple):
    """Maps from the teachers' outputs to the few values that the tagger learns."""

    traits: Affine
    details: Affine


def targets_for(examples: Sequence[Example]) -> Targets:
    gist, details = (np.concatenate([each[part][::4] for each in examples]) for part in (2, 1))
    return Targets(_components(gist, TRAITS), _components(details, DETAILS))


def fit(examples: Sequence[Example], targets: Targets, steps: int, seed: int, progress: Progress) -> Tagger:
    torch.manual_seed(seed)
    network, rng = Tagger(), np.random.default_rng(seed)
    lessons = [_lesson(each, targets) for each in examples if len(each.gist) >= _STEPS_HEARD]
    chances = np.sqrt([len(traits) for _, traits, _ in lessons])  # A long song has little more to teach.

    def next_loss() -> Tensor:
        drawn = [_excerpt(lessons[each], rng) for each in rng.choice(len(lessons), _BATCH, p=chances / chances.sum())]
        decibels, *wanted = (torch.tensor(np.array(part), dtype=torch.float32) for part in zip(*drawn, strict=True))
        return _loss(network.both_tasks(decibels), wanted)

    descend(network, next_loss, steps=steps, rate=_RATE, report=partial(progress, "Training"))
    return network.eval()


def _loss(outputs: Sequence[Tensor], wanted: Sequence[Tensor]) -> Tensor:
    traits, details = ((output - target).square().sum(dim=-1) for output, target in zip(outputs, wanted, strict=True))
    return traits[:, 4:-4].mean() + details.mean()  # At an excerpt's ends, the teachers heard more than it does.


def _components(rows: Floats, count: int) -> Affine:
    rows = rows[:: len(rows) // _MOST_ROWS + 1].astype(np.float32)
    standard = standardiser(rows)
    variances, axes = np.linalg.eigh(np.cov(standard(rows).T))
    kept = axes[:, ::-1][:, :count] * variances[::-1][:count].clip(1e-3) ** (-_WHITENING / 2)
    return standard.then(Affine.linear(kept)).scaled(rows, 5)


def _lesson(example: Example, targets: Targets) -> tuple[Floats, Floats, Floats]:
    traits, details = targets.traits(example.gist), targets.details(example.details)
    return example.decibels, traits.astype(np.float32), details.astype(np.float32)


def _excerpt(lesson: tuple[Floats, Floats, Floats], rng: np.random.Generator) -> tuple[Floats, ...]:
    decibels, traits, details = lesson
    first = int(rng.integers(len(traits) - _STEPS_HEARD + 1))
    start = np.clip(first * FRAMES_A_STEP + rng.integers(-2, 3), 0, len(decibels) - _STEPS_HEARD * FRAMES_A_STEP)
    heard = decibels[start : start + _STEPS_HEARD * FRAMES_A_STEP].astype(np.float32)
    tone = np.interp(np.arange(MEL_BANDS), np.linspace(0, MEL_BANDS, 6), rng.normal(0, _TONE_DB, 6))
    changed = heard + (tone + rng.normal(0, _LEVEL_DB)) * (heard > heard.min() + 1)
    return changed, traits[first : first + _STEPS_HEARD], details[first : first + _STEPS_HEARD]
