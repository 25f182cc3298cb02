"""Composes candidate scores for a video: its tempo and form, then a brief, a sheet and a performance for each."""

from fractions import Fraction
from pathlib import Path

import numpy as np

from cutscore.composer.arrangement import arrange
from cutscore.composer.cues import Cues
from cutscore.composer.form import lay_out
from cutscore.composer.metres import COMMON_TIME, Metre
from cutscore.composer.model import SHIPPED_WEIGHTS, Recurrence
from cutscore.composer.moods import CHARACTERS
from cutscore.composer.playing.performance import perform
from cutscore.composer.sampler import STEERING, Rules, sample_sheets
from cutscore.composer.styles import SETTINGS, default_style
from cutscore.composer.tempo import fit_pulse
from cutscore.core import CutscoreError, Progress, quiet
from cutscore.plan import Mood, Score
from cutscore.request import Style

MOODS = tuple(CHARACTERS)
LEAST_SECONDS = 1.5
MOST_MINUTES = 120


def compose_candidates(
    cues: Cues,
    *,
    mood: Mood = "calm",
    style: Style | None = None,
    metre: Metre = COMMON_TIME,
    seed: int = 0,
    count: int = 1,
    weights: Path | None = None,
    rules: Rules = STEERING,
    progress: Progress = quiet,
) -> list[Score]:
    """`count` scores for one video, which share their tempo map and form and differ in key, register and notes.

    The style is by default the one that suits the mood. The same arguments give the same scores.
    """
    check_duration(cues.duration, "the video")
    style = style or default_style(mood)
    character, ensemble, _, _ = SETTINGS[style](mood)
    form = lay_out(cues, fit_pulse(cues, character.tempo, metre))
    model = Recurrence(count, weights or SHIPPED_WEIGHTS)
    rngs = np.random.default_rng(seed).spawn(count)
    briefs = [arrange(form, character, ensemble, model.outlines, rng) for rng in rngs]
    sheets = sample_sheets(model, briefs, rules, progress)
    return [perform(sheet, brief, cues.duration, mood, style) for sheet, brief in zip(sheets, briefs, strict=True)]


def check_duration(duration: Fraction, subject: str) -> None:
    if not LEAST_SECONDS <= duration <= MOST_MINUTES * 60:
        fault = "too little footage for a score" if duration < LEAST_SECONDS else "too long for a score"
        allowed = f"one can last from {LEAST_SECONDS} s to {MOST_MINUTES} minutes"
        raise CutscoreError(f"{subject}: {fault}, at {float(duration):.2f} s; {allowed}")


def usual_tempo(mood: Mood, style: Style | None, metre: Metre, arousal: float) -> float:
    """Roughly the beats a minute that a score would have."""
    tempi = SETTINGS[style or default_style(mood)](mood).character.tempo
    return metre.pace * float(np.interp(arousal, (-2, 2), tempi))
