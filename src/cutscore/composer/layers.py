"""The notes that are made at mixing: those of the layers that double a part, and strokes in time with the drums."""

from collections.abc import Iterator

import numpy as np

from cutscore.composer.midi import played_notes
from cutscore.core import CutscoreError, Floats
from cutscore.plan import Part, Score
from cutscore.plan.score import Channel, Layer, Note

_MOST_NOTES = 1_000_000  # As for a part. Two hours of a strummed guitar have a fifth as many.
_TOGETHER_BEATS = 0.11  # Notes nearer than this were meant to be together.
_HELD_SHARE = 0.65  # of the time until the next stroke
_STRESS = 0.5  # The share of the drummer's accents that a stroke takes on.


def with_layers(score: Score, part: Part) -> Iterator[Part]:
    """The part as it sounds, and each of its layers as a part of its own. Those with no notes are left out."""
    for channel in part, *part.layers:
        heard = part.but(**{name: getattr(channel, name) for name in Channel.model_fields}, layers=())
        if channel.with_drums or channel is not part:
            heard = heard.but(notes=_notes(score, part, channel), pedal=() if channel.with_drums else part.pedal)
        if heard.notes:
            yield heard


def _notes(score: Score, part: Part, channel: Channel) -> tuple[Note, ...]:
    notes = played_notes(score, part)
    if channel.with_drums:
        notes = _struck_again(notes, *_strokes(score))
    if isinstance(channel, Layer):
        notes = _doubled(notes, channel)
    notes[:, 3] = notes[:, 3].round().clip(1, 127)
    return tuple(Note(start, end - start, int(pitch), int(velocity)) for start, end, pitch, velocity in notes.tolist())


def _doubled(notes: Floats, layer: Layer) -> Floats:
    """What a layer plays for `notes`. Both are laid out as by `played_notes`."""
    if layer.stand_ins:
        written, played, stress = np.array(layer.stand_ins).T
        matches = notes[:, 2, None] == written
        _check_count(np.count_nonzero(matches))
        note, stand_in = matches.nonzero()
        notes = np.column_stack([notes[note, :2], played[stand_in], notes[note, 3] + stress[stand_in]])
    notes[:, 2] += 12 * layer.octave
    return notes[(notes[:, 2] >= 0) & (notes[:, 2] <= 127)]


def _strokes(score: Score) -> tuple[Floats, Floats]:
    """The beats on which any drum is struck, in order and then infinity, and their velocities over the mean."""
    kits = (played_notes(score, part) for part in score.parts if part.role == "drums")
    hits = np.vstack([np.empty((0, 4)), *kits])
    hits = hits[hits[:, 0].argsort()]
    firsts = np.flatnonzero(np.diff(hits[:, 0], prepend=-np.inf) > _TOGETHER_BEATS)
    velocities = np.maximum.reduceat(hits[:, 3], firsts)
    return np.append(hits[firsts, 0], np.inf), velocities - velocities.sum() / max(len(firsts), 1)


def _struck_again(notes: Floats, beats: Floats, stresses: Floats) -> Floats:
    """The `notes`, each with a repeat on all the `beats` that it is held through, and each stopped before the next."""
    first = beats.searchsorted(notes[:, 0] + _TOGETHER_BEATS)
    repeats = (beats.searchsorted(notes[:, 1] - _TOGETHER_BEATS) - first).clip(0)
    _check_count(len(notes) + repeats.sum())
    note = np.arange(len(notes)).repeat(repeats)
    stroke = first[note] + np.arange(len(note)) - (repeats.cumsum() - repeats)[note]
    # A repeat misses the drum by as much as its note did, so that a strum stays a strum.
    miss = notes[:, 0] - beats[first - 1]
    again = notes[note]
    again[:, 0] = beats[stroke] + np.where(abs(miss) < _TOGETHER_BEATS, miss, 0)[note]
    again[:, 3] += _STRESS * stresses[stroke]
    struck, following = np.vstack([notes, again]), beats[np.append(first, stroke + 1)]
    struck[:, 1] = np.minimum(struck[:, 1], struck[:, 0] + _HELD_SHARE * (following - struck[:, 0]))
    return struck


def _check_count(notes: int) -> None:
    if notes > _MOST_NOTES:
        raise CutscoreError(f"a part or a layer would play {notes:,} notes, and the most is {_MOST_NOTES:,}")
