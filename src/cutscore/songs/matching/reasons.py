"""Why a song does or does not suit the footage, in plain words."""

from bisect import bisect
from collections.abc import Iterable, Sequence

import numpy as np

from cutscore.analysis.footage.clip import MEASURES
from cutscore.analysis.segments import segment_count
from cutscore.analysis.sound.features import SOUND_FEATURES
from cutscore.analysis.sound.tags import load_tags
from cutscore.core import Floats, TimeRange
from cutscore.songs.matching.mood import Emotion
from cutscore.songs.matching.profile import KIND, MOOD
from cutscore.songs.matching.ranking import Pairing, Ranker
from cutscore.songs.matching.wish import Wish
from cutscore.songs.parts import part_in_words

GENRES = {
    "hip-hop": "hip-hop",
    "metal": "metal",
    "jazz": "jazz",
    "country": "country",
    "blues": "blues",
    "folk": "folk",
}
GENRES |= {"soul": "soul", "classical": "classical music", "electronic": "electronic music", "rock": "rock"}
"""The tags that a reason may name, with their words."""

_INSTRUMENTS = ("piano", "guitar", "strings")
_SURE_ODDS = -0.4  # Log odds. The teachers' songs were tagged sparsely, so this is nearer to certain than it looks.
_ENERGIES = ("calm", "easy-going", "energetic")
_WANTED_ENERGY_STEPS, _SONG_ENERGY_STEPS = (-0.3, 0.3), (-0.4, 0.25)
_TONES, _TONE_STEPS = ("dark", "even-tempered", "cheerful"), (-0.25, 0.25)
_PLAIN_TONE = 0.5  # A valence so far from zero rules out the opposite tone.
_NEAR_VERDICTS = {-1: "close, and a little calmer", 0: "the right energy", 1: "close, and a little livelier"}
_CLEAR_PULSE = 0.25


def reason_for(ranker: Ranker, pairing: Pairing, heard: Sequence[TimeRange]) -> str:
    """What the footage calls for, what the song is like, and which part of it is `heard`."""
    wish, song = pairing.wish or Wish(Emotion(0, ranker.arousal), {}, 0), Emotion(*pairing.profile[MOOD])
    verdict = objection(wish, pairing) or _NEAR_VERDICTS[_energy_gap(wish, song)]
    words = f" Its words suit {pairing.words.subject}." if pairing.words else ""
    liked = f" {pairing.liked}" if pairing.liked else ""
    part = f"It plays {part_in_words(pairing.song, heard)}."
    return f"{_call(ranker, wish)} This song is {_description(pairing, song)}: {verdict}.{words}{liked} {part}"


def objection(wish: Wish, pairing: Pairing) -> str | None:
    """What plainly speaks against the song, if anything does."""
    song = Emotion(*pairing.profile[MOOD])
    if (gap := _energy_gap(wish, song)) not in _NEAR_VERDICTS:
        return "much too calm" if gap < 0 else "much too lively"
    opposite = "dark" if wish.mood.valence > 0 else "cheerful"
    is_opposed = abs(wish.mood.valence) >= _PLAIN_TONE and _adjective(song.valence, _TONE_STEPS, _TONES) == opposite
    return f"too {opposite}" if is_opposed else None


def surest_tag(traits: Floats, names: Iterable[str]) -> str | None:
    """The likeliest of some tags, if it is likely enough to be named."""
    odds, name = max((float(load_tags().odds(traits, name)), name) for name in names)
    return name if odds >= _SURE_ODDS else None


def _call(ranker: Ranker, wish: Wish) -> str:
    energy = f"{_adjective(wish.mood.arousal, _WANTED_ENERGY_STEPS, _ENERGIES)} music"
    if wish.about:
        return f'You asked for "{wish.about}". With this footage, that calls for {energy}.'
    if wish.occasion:
        return f"The footage looks like {wish.occasion}, which calls for {wish.calls_for}."
    mean = dict(zip(MEASURES, np.average(ranker.story.measures, axis=0, weights=ranker.weights), strict=True))
    light = _adjective(mean["lightness"], (0.3, 0.5), ("dark", "evenly lit", "bright"))
    colour = _adjective(mean["saturation"], (0.09, 0.2), ("muted", "natural", "vivid"))
    motion = _adjective(mean["speed"], (0.02, 0.07, 0.16), ("hardly any", "gentle", "steady", "fast"))
    return f"The footage is {light}, with {colour} colours and {motion} motion, and calls for {energy}."


def _description(pairing: Pairing, song: Emotion) -> str:
    traits, tempo = pairing.profile[KIND], pairing.song.tempo
    pulse = pairing.music(segment_count(pairing.length))[:, SOUND_FEATURES.index("pulse")].mean()
    beat = f"a clear beat at {tempo:.0f} BPM" if tempo and pulse > _CLEAR_PULSE else "no strong beat"
    energy, tone = (
        _adjective(song.arousal, _SONG_ENERGY_STEPS, _ENERGIES),
        _adjective(song.valence, _TONE_STEPS, _TONES),
    )
    genre, instrument = surest_tag(traits, GENRES), surest_tag(traits, _INSTRUMENTS)
    kind = f"{energy}, {tone} {GENRES[genre]}" if genre else f"{energy} and {tone}"
    return f"{kind}, with {f'{instrument} and ' if instrument else ''}{beat}"


def _energy_gap(wish: Wish, song: Emotion) -> int:
    """How many of `_ENERGIES` the song lies above what is called for."""
    return bisect(_SONG_ENERGY_STEPS, song.arousal) - bisect(_WANTED_ENERGY_STEPS, wish.mood.arousal)


def _adjective(value: float, steps: Sequence[float], words: Sequence[str]) -> str:
    return words[bisect(steps, value)]
