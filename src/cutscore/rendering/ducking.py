"""How loud to play the footage's own sound, and how far to lower the music under it."""

import numpy as np

from cutscore.analysis.series import moving_mean
from cutscore.core import Flags, Floats
from cutscore.rendering.foreground import STEPS_A_SECOND, Foreground, decibels

_VOICE_DB = -17  # The level to which speech is brought.
_MOST_BOOST_DB, _LOUDEST_NOISE_DB = 20, -34  # A boost is at most the first, and lifts noise no higher than the second.
_OVER_NOISE_DB, _FAINTEST_DB = 8, -52  # A sound stands out if it is this far over the noise, and at least this loud.
_MARGIN_DB = 16  # How far the music is kept under speech.
_LEAST_DIP_DB, _MOST_DIP_DB = 6, 32
_TELLING_MARGIN_DB, _MOST_TELLING_DIP_DB = 8, 14  # A bark or a splash needs less room than words do.
_UNDER_SCORE_DB = 9  # How far the background is kept under a score, which then has eight ninths of the power.
_BACKGROUND_REACH = STEPS_A_SECOND
_NO_MUSIC_SHARE = 1e-4  # Of its mean power: the score has paused, and the background is left as it is.
_ENOUGH_PERCENTILE = 95  # A passage's one dip is deep enough for this much of its speech.
# In seconds. The music is down before the first word, and stays down for a while after the last.
_FALL, _BEFORE, _AFTER, _RISE = 0.5, 0.1, 0.2, 1.0
_LONGEST_PAUSE = 2.2  # In less, the music would hardly be back before it had to go again.
_MUSIC_REACH = STEPS_A_SECOND // 4  # The music's level is its mean over a beat or so.


def balance(own: Floats, music: Floats) -> tuple[float, Floats]:
    """One gain for the own sound and a song's gains (steps,), from the power (steps,) of each at STEPS_A_SECOND.

    What stands out from the own sound's background, as speech does, is brought to a good level and clear of the
    music. Steady noise is never raised far, and dips the music only a little.
    """
    if not own.any():
        return 1, np.ones(len(music))
    level = decibels(own)
    stands_out = level > max(_noise_of(own) + _OVER_NOISE_DB, _FAINTEST_DB)
    boost = _boost(own, stands_out)
    under_noise = _dips(level > _LOUDEST_NOISE_DB, np.full(len(own), _LEAST_DIP_DB, float))
    dips = np.maximum(_dips_under(stands_out, own, music, boost - _MARGIN_DB, _MOST_DIP_DB), under_noise)
    return 10 ** (boost / 20), 10 ** (-dips / 20)


def balance_score(own: Floats, music: Floats, foreground: Foreground) -> tuple[Floats, Floats]:
    """The gains (steps,) of the own sound and of a score, from the power (steps,) of each at STEPS_A_SECOND.

    The score dips only for the foreground. Everywhere else, the own sound is kept under the score.
    """
    if not (own.any() and music.any()):
        return np.ones(len(own)), np.ones(len(music))
    speech, telling = foreground
    boost = _boost(own, speech if speech.any() else telling)
    dips = np.maximum(
        _dips_under(speech, own, music, boost - _MARGIN_DB, _MOST_DIP_DB),
        _dips_under(telling, own, music, boost - _TELLING_MARGIN_DB, _MOST_TELLING_DIP_DB),
    )
    background = decibels(_mean_of(own, ~(speech | telling) & (own > 0), _BACKGROUND_REACH)) + boost
    is_scored = moving_mean(music, _BACKGROUND_REACH) > music.mean() * _NO_MUSIC_SHARE
    excess = (background - decibels(music[is_scored].mean()) + _UNDER_SCORE_DB).clip(0) * is_scored
    cuts = moving_mean(excess, _MUSIC_REACH) * (1 - _dips(speech | telling, np.ones(len(own))))
    return 10 ** ((boost - cuts) / 20), 10 ** (-dips / 20)


def _noise_of(own: Floats) -> float:
    return float(decibels(np.percentile(own[own > 0], 10)))


def _boost(own: Floats, stands_out: Flags) -> float:
    """The decibels that bring what stands out to a good level. Noise alone is never raised."""
    if not stands_out.any():
        return min(_VOICE_DB - float(decibels(own[own > 0].mean())), 0)
    most = float(np.clip(_LOUDEST_NOISE_DB - _noise_of(own), 0, _MOST_BOOST_DB))
    return min(_VOICE_DB - float(decibels(own[stands_out].mean())), most)


def _dips_under(is_heard: Flags, own: Floats, music: Floats, offset_db: float, most_db: float) -> Floats:
    """Decibels (steps,) that bring the music to `offset_db` from the own sound's level, wherever that `is_heard`."""
    voice = decibels(_mean_of(own, is_heard, STEPS_A_SECOND // 2))
    needed = decibels(moving_mean(music, _MUSIC_REACH)) - voice - offset_db
    return _dips(is_heard, needed.clip(_LEAST_DIP_DB, most_db))


def _mean_of(power: Floats, is_counted: Flags, reach: int) -> Floats:
    nearby = moving_mean(np.column_stack([power * is_counted, is_counted]), reach)
    return nearby[:, 0] / nearby[:, 1].clip(1e-6)


def _dips(is_heard: Flags, needed: Floats) -> Floats:
    """Decibels (steps,) by which to lower the music: one depth through each passage of sound, with eased ends."""
    dips, heard, pause = np.zeros(len(needed)), np.flatnonzero(is_heard), round(_LONGEST_PAUSE * STEPS_A_SECOND)
    for passage in np.split(heard, np.flatnonzero(np.diff(heard) > pause) + 1) if len(heard) else ():
        # Nor does the music come up for a mere moment at either end of the result.
        first = passage[0] if passage[0] > pause // 2 else 0
        last = passage[-1] if len(dips) - passage[-1] > 2 * pause // 3 else len(dips) - 1
        near = np.arange(max(first - pause, 0), min(last + pause, len(dips)))
        falling = ((first - near) / STEPS_A_SECOND - _BEFORE) / _FALL
        rising = ((near - last) / STEPS_A_SECOND - _AFTER) / _RISE
        openness = np.maximum(falling, rising).clip(0, 1)
        depth = np.percentile(needed[passage], _ENOUGH_PERCENTILE)
        dips[near] = np.maximum(dips[near], depth * np.cos(openness * np.pi / 2) ** 2)
    return dips
