"""Composes a score that follows a video's cuts, motion and mood (Yang et al. 2022). See docs/composer.md."""

from pathlib import Path

import numpy as np

from cutscore.composer.arrangement import arrange
from cutscore.composer.cues import Cues
from cutscore.composer.ending import write_ending
from cutscore.composer.form import lay_out
from cutscore.composer.model import SHIPPED_WEIGHTS, Recurrence
from cutscore.composer.moods import CHARACTERS, mood_of
from cutscore.composer.performance import perform
from cutscore.composer.sampler import sample_sheets
from cutscore.composer.styles import ENSEMBLES, STYLES
from cutscore.composer.tempo import fit_pulse
from cutscore.errors import CutscoreError, UsageError
from cutscore.plan.score import Mood, Score
from cutscore.progress import Progress, quiet

__all__ = ["MOODS", "STYLES", "Cues", "Mood", "compose_takes", "mood_of"]

MOODS = tuple(CHARACTERS)
LEAST_SECONDS = 1.5
MOST_MINUTES = 120
MOST_TAKES = 32


def compose_takes(
    cues: Cues,
    *,
    mood: Mood | None = None,
    style: str | None = None,
    seed: int = 0,
    takes: int = 1,
    weights: Path = SHIPPED_WEIGHTS,
    progress: Progress = quiet,
) -> list[Score]:
    """Several scores for one video, which share their tempo map and form and differ in key and notes.

    The mood is by default the video's own, and the style the one that suits the mood. The same arguments give the
    same scores.
    """
    mood = mood or mood_of(cues)
    if mood not in MOODS:
        raise UsageError(f"There is no mood {mood!r}. Choose from {', '.join(MOODS)}.")
    character = CHARACTERS[mood]
    style = style or character.style
    if style not in STYLES:
        raise UsageError(f"There is no style {style!r}. Choose from {', '.join(STYLES)}.")
    if not 1 <= takes <= MOST_TAKES or seed < 0:
        raise UsageError(f"Ask for 1 to {MOST_TAKES} takes, with a seed of 0 or more.")
    if not LEAST_SECONDS <= cues.duration <= MOST_MINUTES * 60:
        raise CutscoreError(
            f"A score can last from {LEAST_SECONDS} seconds to {MOST_MINUTES} minutes, "
            f"and this video lasts {float(cues.duration):.2f} seconds."
        )

    pulse = fit_pulse(cues, character.tempo)
    form = lay_out(cues, pulse)
    brief, blank = arrange(form, pulse, character, ENSEMBLES[style](mood))
    rngs = np.random.default_rng(seed).spawn(takes)
    scores = []
    for sheet, rng in zip(sample_sheets(Recurrence(takes, weights), brief, blank, rngs, progress), rngs, strict=True):
        write_ending(brief, sheet)
        scores.append(perform(sheet, brief, form, pulse, rng, duration=cues.duration, mood=mood, style=style))
    return scores
