"""From a sheet to a score: a key, dynamics that follow the picture, and articulation."""

from collections.abc import Iterator
from fractions import Fraction
from typing import get_args

import numpy as np

from cutscore.arrays import Floats, Ints
from cutscore.composer import sheet as layout
from cutscore.composer.arrangement import Brief
from cutscore.composer.form import Form
from cutscore.composer.sheet import BASS, DRUMS, HARMONY, LEAD_IN, MELODY, PAD, STEPS, STEPS_PER_BEAT, Sheet
from cutscore.composer.tempo import Pulse
from cutscore.plan.score import BEATS_PER_BAR, Key, Mood, Note, Part, Role, Score, Section, Tempo, Tonic

_ROLE_NAMES: tuple[Role, ...] = get_args(Role)
_TONICS: tuple[Tonic, ...] = get_args(Tonic)
_HOME_KEYS = (-4, -3, -2, -1, 0, 1, 2, 3)  # semitones from the sheet, so that every part stays in its register
_SHADING = 6  # velocity for each of the model's classes
_ACCENT = 18
_MELODY_LIFT = 16
_UNEVENNESS = 2.5
_SOFTEST = 26
_METRE = np.array([4, -4, -2, -4, 0, -4, -2, -4, 2, -4, -2, -4, 0, -4, -2, -4])
_LONGEST_JOINED_REST = 8  # steps


def perform(
    sheet: Sheet,
    brief: Brief,
    form: Form,
    pulse: Pulse,
    rng: np.random.Generator,
    *,
    duration: Fraction,
    mood: Mood,
    style: str,
) -> Score:
    """The finished sheet as played, in a key that `rng` chooses."""
    character = brief.character
    shift = int(rng.choice(_HOME_KEYS))
    # The third and fourth of every four themes move a fourth away, so that a long piece has more than one key.
    is_away = brief.theme.clip(0) % 4 >= 2
    shifts = shift + is_away * (5 if shift < 0 else -5)
    parts = [part for role in brief.ensemble.players for part in _parts_of(role, sheet, brief, pulse, shifts, rng)]
    tempi = 60 * np.diff(pulse.anchor_beats) / np.diff(pulse.anchor_seconds)
    return Score(
        duration=duration,
        mood=mood,
        style=style,
        key=Key(tonic=_TONICS[(character.tonic_chord + shift) % 12], mode="minor" if character.is_minor else "major"),
        tempo=tuple(Tempo(beat=beat, bpm=round(bpm, 5)) for beat, bpm in zip(pulse.anchor_beats, tempi, strict=False)),
        sections=tuple(Section(beat=each.start * BEATS_PER_BAR, name=each.name) for each in form.passages),
        parts=tuple(parts),
    )


def _parts_of(
    role: int, sheet: Sheet, brief: Brief, pulse: Pulse, shifts: Ints, rng: np.random.Generator
) -> Iterator[Part]:
    """The role's notes, each bar moved by its shift in semitones. The melody may be shared between two players."""
    bar, step, voice = np.nonzero(sheet["pitch"][:, role])
    pitch, duration, shading = (
        sheet[name][bar, role, step, voice].astype(int) for name in ("pitch", "duration", "velocity")
    )
    start = (bar - LEAD_IN) * STEPS + step
    # Nothing rings on into another key, or past the end.
    stops = np.append((np.flatnonzero(np.diff(shifts)) + 1 - LEAD_IN) * STEPS, pulse.beats * STEPS_PER_BEAT)
    end = np.minimum(
        _note_ends(sheet, brief, role, start, start + duration, pitch), stops[np.searchsorted(stops, start, "right")]
    )
    velocity = _velocities(brief, role, bar, step, shading) + rng.normal(0, _UNEVENNESS, len(bar))
    columns = (
        start / STEPS_PER_BEAT,
        (end - start) / STEPS_PER_BEAT,
        pitch + shifts[bar] * (role != DRUMS),
        velocity.round().clip(_SOFTEST, 127).astype(int),
    )
    second = brief.ensemble.second_lead if role == MELODY else None
    is_second = (brief.theme[bar].clip(0) % 2 == 1) & (second is not None)
    for player, is_theirs in ((brief.ensemble.players[role], ~is_second), (second, is_second)):
        if player and is_theirs.any():
            notes = tuple(map(Note, *(column[is_theirs].tolist() for column in columns)))
            yield Part(role=_ROLE_NAMES[role], program=player.program, pan=player.pan, level=player.level, notes=notes)


def _velocities(brief: Brief, role: int, bar: Ints, step: Ints, shading: Ints) -> Floats:
    """The picture's energy, an arch over each phrase, the metre, the accents, and the model's own shading."""
    energy = np.convolve(np.pad(brief.energy[LEAD_IN:], 1, mode="edge"), (0.25, 0.6, 0.15), "valid")[bar - LEAD_IN]
    in_phrase = (brief.theme_bar[bar] % layout.PHRASE_BARS + step / STEPS) / layout.PHRASE_BARS
    swell_in = np.minimum((bar - LEAD_IN + step / STEPS) / 2 - 1, 0)
    return (
        np.interp(energy, (0, 1), brief.character.velocity)
        + 10 * (np.sin(np.pi * in_phrase) - 0.6)
        + 8 * swell_in
        + _METRE[step]
        + _ACCENT * brief.accents[bar, step]
        + _SHADING * (shading - layout.VELOCITY_CLASSES // 2)
        + _MELODY_LIFT * (role == MELODY)
    )


def _note_ends(sheet: Sheet, brief: Brief, role: int, start: Ints, end: Ints, pitch: Ints) -> Ints:
    """Joins up lines, pedals chords, and stops a note that would clash with the next chord. All in steps."""
    if role == DRUMS:
        return end
    chords = np.repeat(sheet["chord"][LEAD_IN:].ravel(), STEPS // 2)
    changes = np.append(np.flatnonzero(np.diff(chords)) + 1, len(chords))
    next_chord = changes[np.searchsorted(changes, start, side="right")]
    next_onset = np.append(start, len(chords))[np.searchsorted(start, start, side="right")]
    is_legato, player = brief.character.is_legato, brief.ensemble.players[role]
    is_chord_tone = layout.CHORD_TONES[chords[start], pitch % 12]
    if role == MELODY:
        is_joined = next_onset - end <= (_LONGEST_JOINED_REST if is_legato else 2)
        end = np.where(is_joined, next_onset, np.minimum(np.maximum(end, start + STEPS_PER_BEAT), next_onset))
        fits_next = layout.CHORD_TONES[np.append(chords, chords[-1])[next_chord], pitch % 12]
        return np.where(fits_next, end, np.minimum(end, next_chord + 2))
    if role == PAD or (role == BASS and is_legato):
        end = next_onset
    elif role == BASS:
        end = np.minimum(np.maximum(end, start + (next_onset - start + 1) // 2), next_onset)
    elif role == HARMONY and player.rings and (is_legato or player.instrument == layout.TWO_HANDED_PIANO):
        pedal = STEPS if is_legato else STEPS // 2
        end = np.where(is_chord_tone, np.maximum(end, (start // pedal + 1) * pedal), end)
    return np.minimum(np.minimum(end, next_chord), _next_of_same_pitch(start, pitch, len(chords)))


def _next_of_same_pitch(start: Ints, pitch: Ints, last: int) -> Ints:
    order = np.lexsort((start, pitch))
    following = np.full(len(start), last)
    following[order[:-1]] = np.where(np.diff(pitch[order]) == 0, start[order[1:]], last)
    return following
