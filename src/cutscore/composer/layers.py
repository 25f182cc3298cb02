"""Layers: the instruments that double a part, whose notes are made from the part's at mixing."""

from collections.abc import Iterator

import numpy as np

from cutscore.composer.midi import played_notes
from cutscore.core import Floats
from cutscore.plan import Part, Score
from cutscore.plan.score import Channel, Layer, Note

_TOGETHER_BEATS = 0.11  # Notes nearer than this were meant to be together.
_STROKE_SHARE, _LONGEST_STROKE_BEATS = 0.6, 0.4  # The share is of the time until the next stroke.
_STRESS = 0.5  # The share of the drummer's accents that a stroke takes on.


def with_layers(score: Score, part: Part) -> Iterator[Part]:
    """The part, and then each of its layers as a part of its own. Those that would have no notes are left out."""
    if part.notes:
        yield part
    for layer in part.layers:
        if notes := _notes(score, part, layer):
            settings = {name: getattr(layer, name) for name in Channel.model_fields}
            yield part.but(**settings, layers=(), notes=notes, pedal=() if layer.with_drums else part.pedal)


def _notes(score: Score, part: Part, layer: Layer) -> tuple[Note, ...]:
    notes = played_notes(score, part)
    if layer.with_drums:
        notes = _struck(notes, _strokes(score))
    if layer.stand_ins:
        notes = np.vstack(
            [notes[notes[:, 2] == old] + (0, 0, new - old, stress) for old, new, stress in layer.stand_ins]
        )
    notes[:, 2] += 12 * layer.octave
    notes[:, 3] = notes[:, 3].round().clip(1, 127)
    notes = notes[(notes[:, 2] >= 0) & (notes[:, 2] <= 127)]
    return tuple(Note(start, end - start, int(key), int(velocity)) for start, end, key, velocity in notes.tolist())


def _strokes(score: Score) -> Floats:
    """(strokes, 2): each beat on which any drum is struck, in order, and its velocity over the usual one."""
    hits = np.vstack([np.empty((0, 4)), *(played_notes(score, part) for part in score.parts if part.role == "drums")])
    if not len(hits):
        return np.empty((0, 2))
    hits = hits[hits[:, 0].argsort()]
    firsts = np.flatnonzero(np.diff(hits[:, 0], prepend=-np.inf) > _TOGETHER_BEATS)
    velocities = np.maximum.reduceat(hits[:, 3], firsts)
    return np.column_stack([hits[firsts, 0], velocities - velocities.mean()])


def _struck(notes: Floats, strokes: Floats) -> Floats:
    """Each of `notes`, laid out as by `played_notes`, once for each of the `strokes` that it is held through."""
    beats, stresses = strokes.T
    lengths = np.minimum(_STROKE_SHARE * np.diff(beats, append=np.inf), _LONGEST_STROKE_BEATS)
    first, stop = beats.searchsorted(notes[:, :2] - _TOGETHER_BEATS).T
    stroke = np.concatenate([np.empty(0, int), *map(np.arange, first, stop)])
    keys, velocities = notes[:, 2:].repeat(stop - first, axis=0).T
    return np.column_stack([beats[stroke], (beats + lengths)[stroke], keys, velocities + _STRESS * stresses[stroke]])
