"""Excerpts of equal length from scores and from real pieces, all read through the corpus's own transcription."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cutscore.composer.midi import midi_bytes
from cutscore.composer.parts import DRUMS, ROLES
from cutscore.composer.sheet import BAR, LEAD_IN, STEPS, VELOCITY_CLASSES, Sheet
from cutscore.core import Ints
from cutscore.lab.training.composer.sources import Source
from cutscore.lab.training.composer.transcription import transcribe
from cutscore.plan import Score

EXCERPT_BARS = 8


class Excerpts(NamedTuple):
    bars: Sheet  # (excerpts, EXCERPT_BARS)
    origin: Ints  # the piece or the video of each: those of one origin are not independent

    def only(self, chosen: Ints) -> Excerpts:
        return Excerpts(self.bars[chosen], self.origin[chosen])


def sheet_of(score: Score) -> Sheet:
    """The score's MIDI file, transcribed as a training piece is, less its final chord. It is empty if that fails."""
    # The transcription keeps one track a role, and two players may share the melody.
    parts = {
        part.role: part.but(notes=tuple(note for each in score.parts if each.role == part.role for note in each.notes))
        for part in reversed(score.parts)
    }
    sheet = transcribe(Source("", "", midi_bytes(score.but(parts=tuple(parts.values())))))
    return np.zeros(0, BAR) if sheet is None else sheet[LEAD_IN:-1]


def excerpts_of(sheets: Iterable[tuple[int, Sheet]], rng: np.random.Generator) -> Excerpts:
    """Cuts each sheet, given with its origin, into as many excerpts as it holds, from a random first bar."""
    bars, origins = [np.zeros((0, EXCERPT_BARS), BAR)], []
    for origin, sheet in sheets:
        count, spare = divmod(len(sheet), EXCERPT_BARS)
        first = rng.integers(spare + 1)
        bars.append(sheet[first : first + count * EXCERPT_BARS].reshape(count, EXCERPT_BARS))
        origins += [origin] * count
    return Excerpts(np.concatenate(bars), np.array(origins, int))


def matched(ours: Excerpts, real: Excerpts, rng: np.random.Generator) -> tuple[Excerpts, Excerpts]:
    """Pairs in which the same roles play, since the ensemble is the user's choice. No excerpt is used twice."""
    ours, real = (each.only(_spread_over_origins(each, rng)) for each in (ours, real))
    waiting = defaultdict(list)
    for index, ensemble in enumerate(_ensembles(real)):
        waiting[ensemble].append(index)
    pairs = [(index, waiting[ensemble].pop(0)) for index, ensemble in enumerate(_ensembles(ours)) if waiting[ensemble]]
    first, second = np.array(pairs, int).reshape(-1, 2).T
    return ours.only(first), real.only(second)


def scrambled(excerpts: Excerpts, rng: np.random.Generator) -> Excerpts:
    """A control: as many notes in each part and bar, on random steps, with random pitches, lengths and velocities."""
    bars = excerpts.bars.copy()
    steps = rng.random(bars["strength"].shape).argsort(axis=-1)[..., None]
    pitch = np.take_along_axis(bars["pitch"], steps, axis=3)
    notes = pitch > 0
    pitch[:, :, :DRUMS] += rng.integers(-6, 7, pitch[:, :, :DRUMS].shape, np.int8)
    bars["pitch"] = notes * pitch
    bars["duration"] = notes * rng.integers(1, STEPS // 2, notes.shape)
    bars["velocity"] = notes * rng.integers(VELOCITY_CLASSES, size=notes.shape)
    return Excerpts(bars, excerpts.origin)


def _ensembles(excerpts: Excerpts) -> Ints:
    return excerpts.bars["playing"].any(axis=1) @ 2 ** np.arange(len(ROLES))


def _spread_over_origins(excerpts: Excerpts, rng: np.random.Generator) -> Ints:
    """A random order in which every origin has its first turn before any has its second."""
    shuffled = rng.permutation(len(excerpts.origin))
    grouped = shuffled[np.argsort(excerpts.origin[shuffled], kind="stable")]
    origin = excerpts.origin[grouped]
    turn = np.arange(len(origin)) - np.searchsorted(origin, origin)
    return grouped[np.lexsort((rng.random(len(turn)), turn))]
