"""How hard each note is played, and how held notes swell."""

import numpy as np

from cutscore.composer.arrangement import Brief
from cutscore.composer.form import HEAVY_ACCENT
from cutscore.composer.parts import BASS, DRUMS, MELODY, PAD
from cutscore.composer.playing.climax import build_at
from cutscore.composer.playing.line import Chart, Line
from cutscore.core import Floats, Ints
from cutscore.plan.score import Swell

_CONTRAST = 0.5  # between passages, of the mood's range of velocity: more notes are louder already
# In MIDI velocity.
_ACCENT, _MELODY_LIFT, _DRUM_LIFT, _UNEVENNESS, _SOFTEST = 8, 16, 8, 1.5, 26
_PHRASE_DEPTH, _BUILD_DEPTH = 6, 9
_CREST = 0.6  # the share of a phrase after which it is strongest
# In MIDI expression.
_USUAL_EXPRESSION, _PHRASE_SWELL, _BUILD_SWELL, _NOTE_SWELL = 100, 20, 16, 18
_SWELLING_STEPS = 6  # the length from which a note swells and fades by itself


def velocities(line: Line, role: int, chart: Chart, brief: Brief, *, can_swell: bool) -> Ints:
    """A level for each passage from the picture's energy, shaped by phrase, build, accents and each note's stress.

    The bass and the drums hold steady through a phrase, and an instrument that can swell shapes it that way.
    """
    step = line["step"]
    energy = chart.energy[step] + (1 - _CONTRAST) * (brief.form.energy.mean() - chart.energy[step])
    velocity = (
        np.interp(energy, (0, 1), brief.character.velocity)
        + line["stress"]
        + _PHRASE_DEPTH * _arch(chart.phrase[step]) * (role not in (BASS, DRUMS) and not can_swell)
        + _BUILD_DEPTH * build_at(step, chart, brief.form.peak)
        + _ACCENT * (chart.accent[step] > HEAVY_ACCENT) * (role != PAD)
        + {MELODY: _MELODY_LIFT, DRUMS: _DRUM_LIFT}.get(role, 0)
        + brief.rng.normal(0, _UNEVENNESS, len(line))
    )
    return velocity.round().clip(_SOFTEST, 127).astype(int)


def swells(line: Line, chart: Chart, peak: int | None) -> tuple[Swell, ...]:
    """The expression on each beat that the line sounds on: it follows the phrase, the build and each long note."""
    bar, steps = chart.metre.bar_steps, np.arange(0, chart.length, chart.metre.beat_steps)
    latest = line[(line["step"].searchsorted(steps, "right") - 1).clip(0)]
    through = (steps - latest["step"]) / latest["steps"]
    expression = (
        _USUAL_EXPRESSION
        + _PHRASE_SWELL * _arch(chart.phrase[steps])
        + _BUILD_SWELL * build_at(steps, chart, peak)
        + _NOTE_SWELL * _arch(through.clip(0, 1)) * (latest["steps"] >= _SWELLING_STEPS) * (steps < chart.last_bar)
    )
    is_heard = (steps > latest["step"] - bar) & (steps < latest["step"] + latest["steps"] + bar)
    beats, values = steps[is_heard] / chart.metre.beat_steps, expression[is_heard].round().clip(max=127).astype(int)
    return tuple(map(Swell, beats.tolist(), values.tolist(), strict=True))


def _arch(place: Floats) -> Floats:
    """A rise and a fall of 1 over `place` from 0 to 1, with a mean of about 0."""
    return np.sin(np.interp(place, (0, _CREST, 1), (0, np.pi / 2, np.pi))) - 2 / np.pi
