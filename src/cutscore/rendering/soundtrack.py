"""All that is heard in a plan: its music, and the footage's own sound where that is kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np

from cutscore.composer.mixing import add_score
from cutscore.composer.synthesis import sampled_bank_for
from cutscore.core import Floats, PlanError, Progress, quiet
from cutscore.media.audio import song_samples, window
from cutscore.media.clip_sound import clip_samples
from cutscore.media.photos import is_photo
from cutscore.media.track import Track, faded, samples_in, silent_track
from cutscore.media.writer import SAMPLE_RATE
from cutscore.plan import Plan, Song
from cutscore.rendering.ducking import balance, balance_score
from cutscore.rendering.foreground import STEPS_A_SECOND, foreground_of

_TOLERATED_SHORTFALL = SAMPLE_RATE // 10
_OFF_CUT_FADE = Fraction(1, 25)  # Seconds. Away from a cut, nothing hides a room's noise switching on.
_LONGEST_CLOSING_FADE = Fraction(3, 20)  # Seconds, for the clips' own sound. More would swallow a last word.


@contextmanager
def soundtrack(plan: Plan, progress: Progress, *, music_only: bool = False) -> Iterator[Iterator[Floats]]:
    """The mastered sound as blocks shaped (samples, 2) at `SAMPLE_RATE`, exactly as long as the picture."""
    with silent_track(plan.duration) as track:
        if plan.music.kind == "song":
            _add_song(track, plan.music)
        else:
            add_score(track, plan.music, progress)
        track.fade_out(plan.fade_out)
        if not music_only and plan.own_sounds:
            _add_own_sound(track, plan)
        yield track.mastered()


def sound_recipe(plan: Plan, progress: Progress = quiet) -> tuple[object, list[Path]]:
    """All that the soundtrack depends on: some values, and some files. This may download the sampled bank."""
    heard = plan.own_sounds
    music = plan.music.source if plan.music.kind == "song" else plan.music.soundfont
    facts = plan.music.but(reason=None) if plan.music.kind == "song" else plan.music, plan.duration, plan.fade_out
    is_sampled = plan.music.kind == "score" and bool(sampled_bank_for(plan.music, progress))
    return (facts, heard, plan.picture.rate, heard and plan.cut_frames, is_sampled), [
        *filter(None, [music]),
        *(sound.source for sound in heard),
    ]


def _add_song(track: Track, song: Song) -> None:
    for number, excerpt in enumerate(song.excerpts, 1):
        start = samples_in(excerpt.start)
        count = min(samples_in(excerpt.duration), track.length - start)
        whole = song_samples(song.source, rate=SAMPLE_RATE, channels=2)
        samples = window(whole, samples_in(excerpt.source_start), count)
        if count - track.add(faded(samples, count, excerpt.fade_in, excerpt.fade_out), start) > _TOLERATED_SHORTFALL:
            end = float(excerpt.source_time(Fraction(count, SAMPLE_RATE)))
            raise PlanError(f"music, excerpt {number}, duration: runs to {end:g} s, past the end of {song.source}")


def _add_own_sound(music: Track, plan: Plan) -> None:
    with silent_track(plan.duration) as own:
        cuts = {frame / plan.picture.rate for frame in plan.cut_frames}
        for sound in plan.own_sounds:
            if not is_photo(sound.source):
                first, count = samples_in(sound.start), samples_in(sound.end) - samples_in(sound.start)
                samples = clip_samples(sound.source, sound.source_start, count, rate=SAMPLE_RATE, channels=2)
                fade_in, fade_out = (_OFF_CUT_FADE * (edge not in cuts) for edge in (sound.start, sound.end))
                own.add(faded(samples, count, fade_in, fade_out), first)
        own.fade_out(min(plan.fade_out, _LONGEST_CLOSING_FADE))
        if not (own_power := own.powers(STEPS_A_SECOND)).any():
            return
        level = 10 ** (music.gain_to_target() / 20)
        music_power = level**2 * music.powers(STEPS_A_SECOND)
        if plan.music.kind == "song":
            own_gains, music_gains = balance(own_power, music_power)
        else:
            own_gains, music_gains = balance_score(own_power, music_power, foreground_of(own, own_power))
        music.scale(level * music_gains)
        own.scale(np.atleast_1d(own_gains))
        music.add(own.blocks())
