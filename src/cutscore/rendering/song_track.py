"""A song's excerpts, faded and placed on the result's timeline."""

from fractions import Fraction

from cutscore.errors import PlanError
from cutscore.media.audio import song_samples, window
from cutscore.media.writer import SAMPLE_RATE
from cutscore.plan.model import Song
from cutscore.rendering.track import Track, faded, samples_in

_TOLERATED_SHORTFALL = SAMPLE_RATE // 10


def add_song(track: Track, song: Song) -> None:
    for number, excerpt in enumerate(song.excerpts, 1):
        start = samples_in(excerpt.start)
        count = min(samples_in(excerpt.duration), track.length - start)
        samples = window(
            song_samples(song.source, rate=SAMPLE_RATE, channels=2), samples_in(excerpt.source_start), count
        )
        if count - track.add(faded(samples, count, excerpt.fade_in, excerpt.fade_out), start) > _TOLERATED_SHORTFALL:
            end = excerpt.source_start + Fraction(count, SAMPLE_RATE)
            raise PlanError(
                f"music, excerpt {number}, duration: runs to {float(end):g} s, past the end of {song.source}"
            )
