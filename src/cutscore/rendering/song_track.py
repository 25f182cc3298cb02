"""A song's excerpts, faded and placed on the result's timeline."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from cutscore.arrays import Floats
from cutscore.errors import PlanError
from cutscore.media.audio import song_samples, window
from cutscore.media.writer import SAMPLE_RATE
from cutscore.plan.model import Excerpt, Song
from cutscore.rendering.track import Track, samples_in

_CLICK_SAMPLES = SAMPLE_RATE // 200  # Even a hard edge gets 5 ms of fade, or it would click.
_TOLERATED_SHORTFALL = SAMPLE_RATE // 10


def add_song(track: Track, song: Song) -> None:
    for number, excerpt in enumerate(song.excerpts, 1):
        start = samples_in(excerpt.start)
        count = min(samples_in(excerpt.duration), track.length - start)
        if count > 0 and count - track.add(_faded(song, excerpt, count), start) > _TOLERATED_SHORTFALL:
            end = excerpt.source_start + Fraction(count, SAMPLE_RATE)
            raise PlanError(
                f"music, excerpt {number}, duration: runs to {float(end):g} s, past the end of {song.source}"
            )


def _faded(song: Song, excerpt: Excerpt, count: int) -> Iterator[Floats]:
    fade_in, fade_out = (max(samples_in(fade), _CLICK_SAMPLES) for fade in (excerpt.fade_in, excerpt.fade_out))
    whole = song_samples(song.source, rate=SAMPLE_RATE, channels=2)
    position = 0
    for block in window(whole, samples_in(excerpt.source_start), count):
        places = position + np.arange(len(block))
        openness = np.minimum(np.minimum(places / fade_in, (count - 1 - places) / fade_out), 1)
        yield block * np.sin(openness * np.pi / 2, dtype=np.float32)[:, None]  # Equal power through a splice.
        position += len(block)
