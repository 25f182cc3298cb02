"""What the model is told before it draws a token.

Linear attention recalls exact notes poorly, so the notes that matter most are looked up on the sheet and handed to
it: what the part last played, what it played in the bar that it echoes, the chord and the tune above it. Training and
sampling both call these functions, which read only what comes before the token.
"""

import numpy as np

from cutscore.composer import manners, sheet as layout
from cutscore.composer.chords import NO_CHORD
from cutscore.composer.echoes import ECHO_LAGS, LAG_OF_ECHO
from cutscore.composer.parts import BASS, MELODY, ROLES, VOICES
from cutscore.composer.sheet import HALF_BAR, PHRASE_BARS, STEPS, Sheet
from cutscore.composer.tokens import ATTRIBUTES, BAR_TOKEN, KINDS, NOTE_TOKEN, PART_TOKEN, STEP_TOKEN, UNUSED, Places
from cutscore.core import Flags, Ints

_PITCHES = 128
_CHORDS = NO_CHORD + 1
_COUNTS = STEPS + 1
_TYPES = len(KINDS) * len(ROLES)
_MOST_MISS, _MOST_LEFT = 6, 24  # notes, beyond which one number stands for all

# Each group's inputs, and the number of values that each can take besides UNUSED. A product is a pair of values
# with an embedding of its own, which spares the layers from learning how the two combine. New inputs go last
# in their group, so that training can go on from earlier weights.
RHYTHM_INPUTS = {
    **{attribute.name: attribute.size for attribute in ATTRIBUTES if attribute.is_rhythm},
    "type": _TYPES,
    "tempo": len(layout.TEMPO_EDGES) + 1,
    "ensemble": 2 ** len(ROLES),
    "part_echo": len(LAG_OF_ECHO),
    "part_density": _COUNTS,
    "onsets_left": _COUNTS * _COUNTS,
    "voice": (VOICES + 1) * VOICES,
    "gap": 2 * STEPS + 1,
    "free_at": 2 * STEPS + 1,
    "echo_next": _COUNTS * _COUNTS,
    "echo_onsets_left": _COUNTS,
    "melody_next": _COUNTS,
    "bass_next": _COUNTS,
    "aim": len(ROLES) * (layout.MOST_AIM + 1),
    "aim_left": (_MOST_LEFT + 1) * _COUNTS,
    **{f"aim_over_{lag}": 2 * _MOST_MISS + 1 for lag in ECHO_LAGS},
    **dict.fromkeys(manners.RHYTHM_TRAITS, len(ROLES) * manners.CLASSES),
}
NOTE_INPUTS = {
    **{attribute.name: attribute.size for attribute in ATTRIBUTES if not attribute.is_rhythm},
    "type": _TYPES,
    "minor": 2,
    "instrument": len(ROLES) * (layout.TWO_HANDED_PIANO + 1),
    "register": _PITCHES // layout.REGISTER_WIDTH + 1,
    "chord_now": len(ROLES) * _CHORDS,
    "chord_ahead": _CHORDS,
    "chord_before": _CHORDS,
    "echo_chord": _CHORDS * (_CHORDS + 1),
    "last_degree": len(ROLES) * 12 * _CHORDS,
    "last_pitch": _PITCHES,
    "echo_pitch": _PITCHES,
    "sequence_pitch": _PITCHES,
    "tune_pitch": _PITCHES,
    "echo_duration": _COUNTS,
    "echo_velocity": layout.VELOCITY_CLASSES,
    **dict.fromkeys(manners.NOTE_TRAITS, len(ROLES) * manners.CLASSES),
    **dict.fromkeys(manners.CHORD_TRAITS, manners.CLASSES),
}
# The time-beat encoding: the same for all the notes of a step.
CLOCK_INPUTS = {
    "step": STEPS,
    "phrase": PHRASE_BARS * len(KINDS),
    "progress": layout.PROGRESS_CLASSES,
    "bars_left": layout.MOST_BARS_LEFT + 1,
    "signature": len(layout.SIGNATURES) * _COUNTS,
}
GROUPS = (RHYTHM_INPUTS, NOTE_INPUTS, CLOCK_INPUTS)
# What the heads that draw a token's details see: its lead, and what the echoed bar did after the same lead.
HINTS = {"lead": len(KINDS) * _PITCHES, "echoed": len(KINDS) * _CHORDS}

_STEP = np.arange(STEPS)
_TWO_BARS = np.arange(1, 2 * STEPS + 1)
_LAGS = np.array(ECHO_LAGS)[:, None]
_ROLE_BITS = 2 ** np.arange(len(ROLES))


def context_at(sheet: Sheet, places: Places, previous_tokens: Ints) -> Ints:
    """The inputs of every group in turn, for the tokens at `places`: (tokens, inputs).

    `previous_tokens` is (tokens, ATTRIBUTES). While sampling, a STEP token's place has the step STEPS.
    """
    kind, bar, role, step, _ = places
    last = _last_onset(sheet, bar, role, step)
    # A STEP token does not know its own step yet: it stands on the onset before it.
    now = np.where(kind == NOTE_TOKEN, step, np.maximum(last, -1))
    echo_bar = bar - np.where(kind >= STEP_TOKEN, LAG_OF_ECHO[sheet["echo"][bar, role]], PHRASE_BARS)
    values = {
        **{attribute.name: column for attribute, column in zip(ATTRIBUTES, previous_tokens.T, strict=True)},
        "type": kind * len(ROLES) + role,
        "step": now,
        "phrase": kind * PHRASE_BARS + sheet["phrase"][bar],
        **{name: sheet[name][bar] for name in ("tempo", "minor", "progress", "bars_left")},
        "ensemble": sheet["playing"][bar] @ _ROLE_BITS,
        "instrument": role * (layout.TWO_HANDED_PIANO + 1) + sheet["instrument"][bar, role],
        "register": sheet["register"][bar, role],
        "signature": sheet["signature"][bar] * _COUNTS + now + 1,
        **dict(zip(manners.PART_TRAITS, sheet["manner"][bar, role].T + role * manners.CLASSES, strict=True)),
        **dict(zip(manners.CHORD_TRAITS, sheet["chord_manner"][bar].T, strict=True)),
        **_aim_context(sheet, places, now),
        **_rhythm_context(sheet, places, now, last, echo_bar),
        **_chord_context(sheet, places, now, echo_bar),
        **_pitch_context(sheet, places, now, last, echo_bar),
    }
    return np.array([values[name] for group in GROUPS for name in group]).T


def hints_at(sheet: Sheet, places: Places, leads: Ints) -> Ints:
    """The HINTS for tokens whose `leads` have been drawn: (tokens, 2)."""
    kind, bar, role, _, _ = places
    echo = np.where(kind == PART_TOKEN, leads, sheet["echo"][bar, role])
    echo_bar = bar - LAG_OF_ECHO[echo]
    chord, density = sheet["chord"][bar - PHRASE_BARS, 1], sheet["density"][echo_bar, role]
    echoed = np.choose(kind, (chord, density, sheet["strength"][echo_bar, role, leads % STEPS], 0))
    return np.array([kind * _PITCHES + leads, kind * _CHORDS + echoed]).T


def _aim_context(sheet: Sheet, places: Places, now: Ints) -> dict[str, Ints]:
    """The part's aim, what is left of it, and by how much it passes the notes of each bar that it could echo."""
    kind, bar, role, _, _ = places
    aim = sheet["aim"][bar, role].astype(int)
    played = sheet["strength"][bar, role] * (now[:, None] >= _STEP)
    onsets_left = sheet["density"][bar, role] - np.count_nonzero(played, axis=1)
    notes_left = np.minimum(np.maximum(aim - played.sum(axis=1), 0), _MOST_LEFT)
    earlier = sheet["strength"][bar - _LAGS, role].sum(axis=2)
    misses = np.minimum(np.maximum(aim - earlier, -_MOST_MISS), _MOST_MISS) + _MOST_MISS
    misses = _known((earlier > 0) & (kind == PART_TOKEN), misses)
    return {
        "aim": _known(kind > BAR_TOKEN, role * (layout.MOST_AIM + 1) + aim),
        "aim_left": _known(kind >= STEP_TOKEN, notes_left * _COUNTS + onsets_left),
        **{f"aim_over_{lag}": miss for lag, miss in zip(ECHO_LAGS, misses, strict=True)},
    }


def _rhythm_context(sheet: Sheet, places: Places, now: Ints, last: Ints, echo_bar: Ints) -> dict[str, Ints]:
    kind, bar, role, _, voice = places
    strength = sheet["strength"]
    in_part, is_note = kind >= STEP_TOKEN, kind == NOTE_TOKEN
    ahead = now[:, None] < _STEP
    density = sheet["density"][bar, role]
    echo_ahead = (strength[echo_bar, role] > 0) & ahead
    last_duration = sheet["duration"][bar + last // STEPS, role, last % STEPS, 0]
    from_here = (now + 1) * _COUNTS
    return {
        "part_echo": _known(in_part, sheet["echo"][bar, role]),
        "part_density": np.where(in_part, density, sheet["density"][bar - 1, role]),
        "onsets_left": _known(in_part, from_here + density - ((strength[bar, role] > 0) & ~ahead).sum(axis=1)),
        "voice": _known(is_note, strength[bar, role, now] * VOICES + voice),
        "gap": _known(is_note, now - last),
        "free_at": np.maximum(last + last_duration, 0),
        "echo_next": _known(in_part, from_here + _first(echo_ahead)),
        "echo_onsets_left": echo_ahead.sum(axis=1),
        "melody_next": _known(role > MELODY, _first((strength[bar, MELODY] > 0) & ahead)),
        "bass_next": _known(role > BASS, _first((strength[bar, BASS] > 0) & ahead)),
    }


def _chord_context(sheet: Sheet, places: Places, now: Ints, echo_bar: Ints) -> dict[str, Ints]:
    kind, bar, role, _, _ = places
    chord = sheet["chord"]
    in_bar = kind > BAR_TOKEN
    half = (now >= HALF_BAR).astype(int)
    return {
        "chord_now": _known(in_bar, role * _CHORDS + chord[bar, half]),
        "chord_ahead": np.where(in_bar, chord[bar, 1], chord[bar - 2, 0]),
        "chord_before": chord[bar - 1, 1],
        "echo_chord": (_known(in_bar, chord[bar, half]).astype(int) + 1) * _CHORDS + chord[echo_bar, half],
    }


def _pitch_context(sheet: Sheet, places: Places, now: Ints, last: Ints, echo_bar: Ints) -> dict[str, Ints]:
    kind, bar, role, _, voice = places
    is_note = kind == NOTE_TOKEN
    last_pitch = _pitch_at(sheet, bar, role, last, voice)
    # Where the echoed bar has no onset on this step, its latest one stands in.
    echo_step = _last_onset(sheet, echo_bar, role, now + 1)
    echo_pitch = _pitch_at(sheet, echo_bar, role, echo_step, voice)
    before_echo = _pitch_at(sheet, echo_bar, role, _last_onset(sheet, echo_bar, role, now), voice)
    tune_pitch = _pitch_at(sheet, bar, MELODY, _last_onset(sheet, bar, MELODY, now + 1), 0)
    chord = sheet["chord"][bar, now // HALF_BAR]
    has_interval = is_note & (last_pitch > 0) & (before_echo > 0)
    return {
        "last_pitch": last_pitch,
        "last_degree": _known(is_note, (role * 12 + last_pitch % 12) * _CHORDS + chord),
        "echo_pitch": _known(is_note, echo_pitch),
        # The pitch that repeats the echoed bar's interval from wherever the part now is.
        "sequence_pitch": _known(has_interval, (last_pitch + echo_pitch - before_echo) % _PITCHES),
        "tune_pitch": _known(is_note & (role > MELODY), tune_pitch),
        "echo_duration": _known(is_note, sheet["duration"][echo_bar, role, now, voice]),
        "echo_velocity": _known(is_note, sheet["velocity"][echo_bar, role, now, voice]),
    }


def _last_onset(sheet: Sheet, bar: Ints, role: Ints | int, before: Ints) -> Ints:
    """The part's latest step before `before`, counted from the start of `bar`; at the earliest -STEPS."""
    onsets = np.concatenate([sheet["strength"][bar - 1, role], sheet["strength"][bar, role]], axis=1) > 0
    latest = ((onsets & (before[:, None] + STEPS >= _TWO_BARS)) * _TWO_BARS).max(axis=1)
    return np.maximum(latest - 1, 0) - STEPS


def _pitch_at(sheet: Sheet, bar: Ints, role: Ints | int, step: Ints, voice: Ints | int) -> Ints:
    return sheet["pitch"][bar + step // STEPS, role, step % STEPS, voice].astype(int)


def _first(steps: Flags) -> Ints:
    return np.where(steps, _STEP, STEPS).min(axis=1)


def _known(is_known: Flags, values: Ints) -> Ints:
    return np.where(is_known, values, UNUSED)
