"""Turns a sheet into a score: it gets a key, and each role is shaped and handed to its players."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, get_args

import numpy as np

from cutscore.composer.arrangement import Brief
from cutscore.composer.chords import MINOR
from cutscore.composer.ensemble import Feel, Player
from cutscore.composer.instruments import KEYBOARDS, RINGING, SUSTAINING
from cutscore.composer.midi import next_of_same_pitch
from cutscore.composer.parts import BASS, DRUMS, HARMONY, MELODY, PAD
from cutscore.composer.playing.articulation import pedalling, tied, touch, without_clashes
from cutscore.composer.playing.climax import with_hit
from cutscore.composer.playing.drumming import drummed
from cutscore.composer.playing.dynamics import swells, velocities
from cutscore.composer.playing.figures import figured
from cutscore.composer.playing.line import Chart, Line, chart_of, following, written_line
from cutscore.composer.playing.timing import beats_at, delays, drift_of
from cutscore.composer.sheet import LEAD_IN, Sheet
from cutscore.composer.styles import SETTINGS
from cutscore.core import Floats, Ints
from cutscore.plan import Mood, Part, Score
from cutscore.plan.score import Key, Note, Role, Section, Tempo, Tonic
from cutscore.request import Style

_ROLE_NAMES: tuple[Role, ...] = get_args(Role)
_TONICS: tuple[Tonic, ...] = get_args(Tonic)
_HOME_KEYS = (-4, -3, -2, -1, 0, 1, 2, 3)  # semitones from the sheet, so that every part stays in its register
_LOW_CUTS = {MELODY: 150, HARMONY: 110, PAD: 160}  # hertz, which leave the low end to the bass
_SHORTEST_STEPS = 0.1
_DECIMALS = 3  # of a beat: about one tick of the MIDI file


class _Stage(NamedTuple):
    """What all the players of one performance share."""

    brief: Brief
    chart: Chart
    feel: Feel
    drift: Floats  # (steps,)
    shifts: Ints  # (steps,): semitones from the sheet


def perform(sheet: Sheet, brief: Brief, duration: Fraction, mood: Mood, style: Style) -> Score:
    """The finished sheet as it is played, in a random key."""
    pulse, tonic = brief.form.pulse, brief.character.tonality.tonic
    setting, chart, shift = SETTINGS[style](mood), chart_of(sheet, brief), int(brief.rng.choice(_HOME_KEYS))
    # The third and fourth of every four themes move a fourth away, so that a long piece has more than one key.
    is_away = brief.theme[LEAD_IN:].clip(0).repeat(pulse.metre.bar_steps)[: chart.length] % 4 >= 2
    stage = _Stage(brief, chart, setting.feel, drift_of(chart, brief.rng), shift + is_away * (5 if shift < 0 else -5))
    shares = (share for role, line in _lines(sheet, brief, chart).items() for share in _shares(role, line, stage))
    tempi = 60 * np.diff(pulse.knot_beats) / np.diff(pulse.knot_seconds)
    return Score(
        duration=duration,
        mood=mood,
        style=style,
        key=Key(tonic=_TONICS[(tonic + shift) % 12], mode="minor" if tonic >= MINOR else "major"),
        metre=pulse.metre.signature,
        mix=setting.mix,
        tempo=tuple(Tempo(beat=beat, bpm=round(bpm, 5)) for beat, bpm in zip(pulse.knot_beats, tempi, strict=False)),
        sections=tuple(Section(beat=each.start * pulse.metre.beats, name=each.name) for each in brief.form.passages),
        parts=tuple(_part(role, player, line, stage) for role, player, line in shares if len(line)),
    )


def _lines(sheet: Sheet, brief: Brief, chart: Chart) -> dict[int, Line]:
    """The notes of each role, still on the grid."""
    ensemble, form, is_legato = brief.ensemble, brief.form, brief.character.is_legato
    lines = {role: written_line(sheet, role, chart.metre) for role in ensemble.players}
    lines = {role: line[line["step"] < chart.length] for role, line in lines.items()}
    if ensemble.figure:
        lines[HARMONY] = figured(lines[HARMONY], ensemble.figure, chart, form.energy)
    if DRUMS in lines:
        lines[DRUMS] = drummed(lines[DRUMS], ensemble.kit, chart, form)
    if form.peak is not None:
        lines = with_hit(lines, ensemble, chart, form.peak, is_gentle=is_legato)
    for role in lines.keys() - {DRUMS}:
        lines[role] = without_clashes(lines[role], role, chart, is_legato=is_legato)
    if PAD in lines:
        lines[PAD] = tied(lines[PAD], chart)
    return lines


def _shares(role: int, line: Line, stage: _Stage) -> Iterator[tuple[int, Player, Line]]:
    """Who plays which of a role's notes. Two may take turns with the melody, and another may double a line."""
    ensemble, chart = stage.brief.ensemble, stage.chart
    if role == MELODY and ensemble.second_lead:
        is_second = stage.brief.theme[LEAD_IN + line["step"] // chart.metre.bar_steps].clip(0) % 2 == 1
        yield from ((role, ensemble.players[role], line[~is_second]), (role, ensemble.second_lead, line[is_second]))
    elif player := ensemble.players.get(role, ensemble.percussion):
        yield role, player, line
    if double := ensemble.doubles.get(role):
        yield role, double, line[chart.energy[line["step"]] >= np.median(chart.energy)]


def _part(role: int, player: Player, line: Line, stage: _Stage) -> Part:
    brief, chart = stage.brief, stage.chart
    is_legato, is_solo = brief.character.is_legato, brief.ensemble.is_solo
    can_swell = role != DRUMS and player.program in SUSTAINING
    has_pedal = (role == HARMONY and player.program in RINGING) or (
        role == MELODY and player.program in KEYBOARDS and (is_legato or is_solo)
    )
    is_slurred = role == PAD or (role == MELODY and (can_swell or is_legato)) or (role == BASS and can_swell)
    start = line["step"] + delays(line, role, player.program, chart, stage.feel, stage.drift, brief.rng)
    steps = line["steps"] if role == DRUMS else touch(line, is_slurred=is_slurred)
    # Nothing rings on into another key, or past the end. What is written to last until then does so exactly.
    stop = following(np.append(np.flatnonzero(np.diff(stage.shifts)) + 1, chart.length), line["step"])
    end = np.where(line["step"] + line["steps"] >= stop, stop, np.minimum(start + steps, stop))
    end = np.minimum(end, next_of_same_pitch(start, line["pitch"], chart.length)).clip(start + _SHORTEST_STEPS)
    first, last = (np.round(beats_at(each, chart), _DECIMALS) for each in (start, end))
    pitch = line["pitch"] + (role != DRUMS) * (stage.shifts[line["step"]] + 12 * player.octave)
    velocity = velocities(line, role, chart, brief, can_swell=can_swell)
    columns = first, np.round(last - first, _DECIMALS), pitch, velocity
    return Part(
        role=_ROLE_NAMES[role],
        low_cut=0 if is_solo else _LOW_CUTS.get(role, 0),
        notes=tuple(sorted(map(Note, *(column.tolist() for column in columns), strict=True))),
        pedal=pedalling(line, chart, is_legato=is_legato) if has_pedal else (),
        swells=swells(line, chart, brief.form.peak) if can_swell else (),
        **{name: value for name, value in player._asdict().items() if name in Part.model_fields},
    )
