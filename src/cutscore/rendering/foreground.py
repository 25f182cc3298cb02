"""Which of the footage's own sound a score should make room for: speech and telling sounds, but no steady noise."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cutscore.analysis.sound.spectrum import SAMPLE_RATE as ANALYSIS_RATE
from cutscore.analysis.speech.sentences import runs_of, sentence_bounds
from cutscore.analysis.speech.voice_activity import shipped_network, speech_odds
from cutscore.core import Flags, Floats
from cutscore.media.audio import frames_of, resampled
from cutscore.media.track import Track, silent_track, through
from cutscore.media.writer import SAMPLE_RATE

STEPS_A_SECOND = 20

_RUMBLE_HERTZ = 400  # Most of the power of wind, traffic and hum lies below this.
_MOST_RUMBLE_DB = 10  # by which a telling sound is louder with what lies there than without
_OVER_BACKGROUND_DB, _FAINTEST_DB = 10, -45
_CLEAR_DB = 14  # over all of the background, rumble included, which a horn in loud traffic is not
_BACKGROUND_STEPS = 3 * STEPS_A_SECOND + 1  # A level that holds for this long is the background.
_ATTACK_DB, _ATTACK_STEPS, _CALM_STEPS = 8, 2, 5  # A gust or a passing car takes longer to rise so far.
_STEADY_STEPS, _STEADY_DB = STEPS_A_SECOND, 2  # So long and so even a sound is one shot's own background.


class Foreground(NamedTuple):
    """Each is (steps,), at STEPS_A_SECOND."""

    speech: Flags
    telling: Flags


def foreground_of(own: Track, power: Floats) -> Foreground:
    """What is in the foreground of a sound, whose `power` (steps,) has been measured."""
    mono = resampled(frames_of(own.blocks(), SAMPLE_RATE), rate=ANALYSIS_RATE, channels=1)
    speech = np.zeros(len(power), bool)
    for start, stop in (sentence_bounds(speech_odds(mono, shipped_network())) * STEPS_A_SECOND).round().astype(int):
        speech[start:stop] = True
    with silent_track(own.duration) as bright:
        bright.replace(through(own.blocks(), [("highpass", {"f": _RUMBLE_HERTZ})]))
        return Foreground(speech, telling_steps(power, bright.powers(STEPS_A_SECOND)))


def telling_steps(power: Floats, bright_power: Floats) -> Flags:
    """Where a sound is heard that starts at once, stands out and soon passes, such as a laugh, a bark or a splash.

    `bright_power` is the `power` (steps,) less its rumble.
    """
    whole, bright = decibels(power), decibels(bright_power)
    # Where a clip's sound is not heard at all, there is nothing to rise from.
    known_whole, known_bright = np.where(power > 0, (whole, bright), np.inf)
    before = np.pad(known_bright, (_ATTACK_STEPS + _CALM_STEPS - 1, 0), constant_values=np.inf)
    calm = sliding_window_view(before, _CALM_STEPS).max(axis=1)[: len(power)]
    is_attack = (bright > calm + _ATTACK_DB) & (bright > whole - _MOST_RUMBLE_DB)
    is_clear = whole > _background(known_whole) + _CLEAR_DB
    telling = np.zeros(len(power), bool)
    for start, stop in runs_of(bright > np.maximum(_background(known_bright) + _OVER_BACKGROUND_DB, _FAINTEST_DB)):
        is_steady = stop - start > _STEADY_STEPS and bright[start + 1 : stop - 1].std() < _STEADY_DB
        telling[start:stop] = is_attack[start:stop].any() and is_clear[start:stop].any() and not is_steady
    return telling


def _background(level: Floats) -> Floats:
    """For each step, the highest level that holds all through some _BACKGROUND_STEPS around it."""
    padded = np.pad(level, _BACKGROUND_STEPS - 1, constant_values=np.inf)
    floors = sliding_window_view(padded, _BACKGROUND_STEPS).min(axis=1)
    return sliding_window_view(floors, _BACKGROUND_STEPS)[:, _CALM_STEPS:-_CALM_STEPS].max(axis=1)


def decibels(power: Floats | np.floating) -> Floats:
    return 10 * np.log10(np.maximum(power, 1e-12))
