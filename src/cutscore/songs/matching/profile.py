"""A song's profile: one short vector of its mood and its traits, which is all that a wish or a taste goes by."""

from collections.abc import Callable

import numpy as np

from cutscore.analysis.series import unit_rows
from cutscore.analysis.sound.features import HEARD_TRAITS, SOUND_FEATURES
from cutscore.analysis.sound.tags import TRAITS
from cutscore.core import Floats
from cutscore.songs.matching.matcher import Matcher, load_matcher
from cutscore.songs.matching.mood import song_emotion

type Lift = Callable[[Floats], Floats]
"""What each row of profiles adds to its song's rating."""

MOOD, KIND = slice(2), slice(2, None)
"""The columns of valence and arousal, and of the tagger's traits."""
PROFILE_WIDTH = 2 + TRAITS

_QUIET_DB = 10  # So far under its median, a song is only starting or ending.
_SCALES = np.repeat([2.0, 1], [2, TRAITS])  # Mood is then about a sixth of how two songs differ.


def profile_of(sound: Floats, matcher: Matcher | None = None) -> Floats:
    """The profile of a song's sound features. Every job takes its mood from the shipped matcher."""
    level = sound[:, SOUND_FEATURES.index("level")]
    traits = sound[level >= np.median(level) - _QUIET_DB, HEARD_TRAITS].mean(axis=0)
    return np.concatenate([song_emotion(matcher or load_matcher(), sound), traits], dtype=np.float32)


def likeness(profiles: Floats, others: Floats) -> Floats:
    """(profiles, others): cosines that say how far two songs are of one kind, in genre, instruments, voice and mood."""
    return unit_rows(profiles * _SCALES) @ unit_rows(others * _SCALES).T
