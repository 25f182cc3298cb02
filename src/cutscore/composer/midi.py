"""A score as a Standard MIDI File, with its true tempo map."""

import math
from collections.abc import Iterator
from typing import Any, get_args

import numpy as np
import symusic

from cutscore.core import Floats, Ints
from cutscore.plan import Part, Score
from cutscore.plan.score import SIXTEENTHS_PER_BEAT, Tonic

TICKS_PER_BEAT = 960
VOLUME, PAN, EXPRESSION, SUSTAIN, REVERB = 7, 10, 11, 64, 91  # controller numbers

_REVERB_OF_ROLE = {"melody": 75, "bass": 15, "harmony": 70, "pad": 105, "drums": 35}
_NOMINAL_VOLUME = 100
_SWELL_STEPS_A_BEAT = 8


def midi_bytes(score: Score) -> bytes:
    """One track a part, with the key signature and a marker for each section."""
    quarters = SIXTEENTHS_PER_BEAT[score.metre] / 4  # a beat. MIDI counts ticks and tempo by the quarter note.
    midi: Any = symusic.Score(round(TICKS_PER_BEAT / quarters))
    midi.time_signatures.append(symusic.TimeSignature(0, *map(int, score.metre.split("/"))))
    is_minor = score.key.mode == "minor"
    sharps = ((get_args(Tonic).index(score.key.tonic) + 3 * is_minor) * 7 + 5) % 12 - 5
    midi.key_signatures.append(symusic.KeySignature(0, sharps, int(is_minor)))
    for tempo in score.tempo:
        midi.tempos.append(symusic.Tempo(round(tempo.beat * TICKS_PER_BEAT), mspq=round(60e6 / tempo.bpm / quarters)))
    for section in score.sections:
        midi.markers.append(symusic.TextMeta(round(section.beat * TICKS_PER_BEAT), section.name))
    for part in score.parts:
        track = midi_track(part, played_notes(score, part), volume=volume_of(part))
        for beat, control, value in sorted(_gestures(score, part)):
            track.controls.append(symusic.ControlChange(round(beat * TICKS_PER_BEAT), control, value))
        midi.tracks.append(track)
    return midi.dumps_midi()


def volume_of(part: Part) -> int:
    """The volume controller's value for the part's level. General MIDI plays it at 40 log10 of that, in decibels."""
    return min(round(_NOMINAL_VOLUME * math.pow(10, part.level / 40)), 127)


def played_notes(score: Score, part: Part) -> Floats:
    """The part's notes, cut off where the score ends: (notes, 4) of first beat, last beat, pitch and velocity."""
    notes = np.array(part.notes, float).reshape(-1, 4)
    end = score.beats_at(float(score.duration))
    notes[:, 1] = np.minimum(notes[:, 0] + notes[:, 1], end)
    return notes[notes[:, 0] < end]


def timed_notes(score: Score, part: Part) -> Floats:
    """The same as `played_notes`, with the first two columns in seconds."""
    notes = played_notes(score, part)
    notes[:, :2] = score.seconds_at(notes[:, :2])
    return notes


def sounding_notes(score: Score, part: Part) -> Floats:
    """The same as `timed_notes`, with each held on for as long as the pedal is, or until its key is struck again."""
    notes = timed_notes(score, part)
    if part.pedal:
        down, up = score.seconds_at(_presses(part)).T
        press = down.searchsorted(notes[:, 1]) - 1
        held = np.where(press >= 0, up[press].clip(max=float(score.duration)), 0)
        again = next_of_same_pitch(notes[:, 0], notes[:, 2], np.inf)
        notes[:, 1] = np.maximum(notes[:, 1], np.minimum(held, again))
    return notes


def next_of_same_pitch(start: Floats | Ints, pitch: Floats | Ints, never: float) -> Floats:
    """For each note, when the next of its pitch starts, or else `never`."""
    order = np.lexsort((start, pitch))
    following = np.full(len(start), never, float)
    following[order[:-1]] = np.where(np.diff(pitch[order]) == 0, start[order[1:]], never)
    return following


def expression_at(part: Part, beats: Floats) -> Floats:
    """The part's expression, from 0 to 127. General MIDI plays it at 40 log10 of its share of 127, in decibels."""
    return np.interp(beats, *np.array(part.swells or [(0, 127)], float).T)


def midi_track(part: Part, notes: Floats, *, volume: int, is_dry: bool = False) -> Any:
    """A symusic track that plays `notes`, laid out as by `played_notes`, on the part's instrument."""
    track: Any = symusic.Track(part.role, part.program, part.role == "drums")
    controls = {
        VOLUME: volume,
        PAN: round(63.5 + 63.49 * part.pan),
        REVERB: 0 if is_dry else _REVERB_OF_ROLE[part.role],
    }
    for control, value in controls.items():
        track.controls.append(symusic.ControlChange(0, control, value))
    ticks = np.round(notes * (TICKS_PER_BEAT, TICKS_PER_BEAT, 1, 1)).astype(int)
    for start, end, pitch, velocity in ticks.tolist():
        # A tick short, so that a note never ends after the next one of its pitch has begun.
        track.notes.append(symusic.Note(start, max(end - start - 1, 1), pitch, velocity))
    return track


def _presses(part: Part) -> Floats:
    """(presses, 2): the beats on which the pedal goes down and comes up, at the latest as it goes down again."""
    presses = np.array(part.pedal, float).reshape(-1, 2).cumsum(axis=1)
    presses[:-1, 1] = np.minimum(presses[:-1, 1], presses[1:, 0])
    return presses


def _gestures(score: Score, part: Part) -> Iterator[tuple[float, int, int]]:
    """The beat, controller and value of each move of the pedal and each step of a swell."""
    end = float(score.beats_at(float(score.duration)))
    for down, up in _presses(part).tolist():
        if down < end:
            yield from ((down, SUSTAIN, 127), (min(up, end), SUSTAIN, 0))
    if part.swells:
        beats = np.arange(0, end, 1 / _SWELL_STEPS_A_BEAT)
        values = expression_at(part, beats).round().astype(int)
        for step in np.flatnonzero(np.diff(values, prepend=-1)):
            yield float(beats[step]), EXPRESSION, int(values[step])
