"""The generated material as files."""

from fractions import Fraction
from pathlib import Path

import numpy as np

from cutscore.composer.composing import compose_candidates
from cutscore.composer.cues import Cues
from cutscore.composer.mixing import add_score
from cutscore.composer.synthesis import default_soundfont
from cutscore.core import Progress
from cutscore.core.outputs import make_folder, written_whole
from cutscore.core.paths import cache_folder
from cutscore.jobs.samples.scenes import RATE, SCENES, SIZE, paint
from cutscore.media.pictures import fitted, frames_of_pixels
from cutscore.media.track import silent_track
from cutscore.media.writer import created, encoded_picture, interleave, write_sound
from cutscore.plan import Mood
from cutscore.request import Style

CUT_SECONDS = 20
"""A length at which the clips leave the editor a choice."""

_SONG_SECONDS = Fraction(30)
_SONGS: dict[str, tuple[Mood, Style, float]] = {
    "Still Water": ("calm", "piano", 0.3),
    "Open Road": ("happy", "band", 0.8),
    "Night Chase": ("tense", "electronic", 1),
}
"""The mood, style and energy in which each is composed."""


def sample_clips(progress: Progress) -> list[Path]:
    """Their files in the cache folder, which are made if they are missing."""
    make_folder(folder := cache_folder() / "demo")
    clips = [folder / f"{scene.name}.mp4" for scene in SCENES]
    for number, (scene, path) in enumerate(zip(SCENES, clips, strict=True)):
        if not path.exists():
            frames = fitted(frames_of_pixels(paint(scene, number), Fraction(RATE)), Fraction(1), SIZE)
            with written_whole(path) as draft, created(draft, path.suffix) as container:
                interleave(container, encoded_picture(container, frames, SIZE, Fraction(RATE)))
            progress("Painting footage", number + 1, len(SCENES))
    return clips


def sample_songs() -> list[Path]:
    """Their files in the cache folder, which are made if they are missing."""
    make_folder(folder := cache_folder() / "demo")
    songs = [folder / f"{name}.flac" for name in _SONGS]
    for (mood, style, motion), path in zip(_SONGS.values(), songs, strict=True):
        if not path.exists():
            cues = Cues(_SONG_SECONDS, (), motion * np.array([0.6, 0.8, 1, 0.9]), np.zeros(4), 4 / float(_SONG_SECONDS))
            with written_whole(path) as draft, silent_track(_SONG_SECONDS) as track:
                add_score(track, compose_candidates(cues, mood=mood, style=style)[0].but(soundfont=default_soundfont()))
                write_sound(draft, path.suffix, track.mastered())
    return songs
