"""Valence and arousal, from −1 to 1, of songs and of footage."""

import math
from typing import NamedTuple

import numpy as np

from cutscore.analysis.footage.story import Story
from cutscore.analysis.series import moving_mean
from cutscore.core import Floats
from cutscore.plan import Mood
from cutscore.songs.matching.matcher import Matcher

_EXCERPT_REACH = 4  # Segments either side: the head learnt from excerpts of 16 s.
# About the means over unedited footage, and one and a half standard deviations. Valence leans from sad to calm.
_PSEUDO_CENTRE, _PSEUDO_RANGE = -0.25, 1.15
_LIGHT_CENTRE, _LIGHT_RANGE = 0.42, 0.2
_IMAGE_VALENCE_CENTRE, _IMAGE_VALENCE_RANGE = 0.02, 0.28
_USUAL_SPEED, _STILLNESS, _LOG_SPEED_RANGE = 0.055, 0.1, 1.4  # Of unedited footage.


class Emotion(NamedTuple):
    valence: float
    arousal: float


def song_emotion(matcher: Matcher, sound: Floats) -> Emotion:
    """The emotion of a song or a stretch of it, from its sound features, shaped (segments, features)."""
    excerpts = moving_mean(sound, _EXCERPT_REACH)[::_EXCERPT_REACH]
    return Emotion(*np.tanh(matcher.music_mood(excerpts).mean(axis=0)).astype(float).round(3).tolist())


def footage_arousal(matcher: Matcher, story: Story, weights: Floats, pseudo: Floats) -> float:
    """The arousal of a story whose segments have those `weights`, from its `pseudo` song and its speed."""
    haste = np.average(np.log(story.column("speed") / _USUAL_SPEED + _STILLNESS), weights=weights)
    called_for = np.average(matcher.music_mood(pseudo)[:, 1], weights=weights)
    return _blend(float(called_for - _PSEUDO_CENTRE) / _PSEUDO_RANGE, float(haste) / _LOG_SPEED_RANGE)


def footage_valence(matcher: Matcher, story: Story, weights: Floats, views: Floats) -> float:
    """The valence of a story, from its light and from the embeddings of some of its `views`.

    The pseudo song has no say: most lively music videos have tense music, and lively home footage is not tense.
    """
    light = float(np.average(story.column("lightness"), weights=weights) - _LIGHT_CENTRE) / _LIGHT_RANGE
    shown = float(matcher.image_mood(views)[:, 0].mean())
    return _blend(light, (shown - _IMAGE_VALENCE_CENTRE) / _IMAGE_VALENCE_RANGE)


def _blend(first: float, second: float) -> float:
    return round(math.tanh((first + second) / 2), 3)


def mood_of(valence: float, arousal: float) -> Mood:
    """The quadrant in which a valence and an arousal lie."""
    if arousal > 0:
        return "happy" if valence >= 0 else "tense"
    return "calm" if valence >= 0 else "sad"
