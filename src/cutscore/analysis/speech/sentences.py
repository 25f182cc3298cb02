"""Where each sentence of a clip starts and ends."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from cutscore.analysis.series import moving_mean
from cutscore.analysis.sound.spectrum import FRAME_RATE, SAMPLE_RATE
from cutscore.analysis.speech.voice_activity import SENTENCE, SOUNDING, shipped_network, speech_odds
from cutscore.core import Flags, Floats, Ints
from cutscore.media.audio import sound_streams
from cutscore.media.clip_sound import video_samples
from cutscore.media.photos import is_photo
from cutscore.media.video import opened_video

LONGEST_SECONDS = 10
"""Talk that runs on for longer is split at its pauses."""

_LEAST_ODDS, _SURE_ODDS = -1, 2  # Log odds: a sentence lasts while they are over the first, and reaches the second.
_LONGEST_GAP = round(0.3 * FRAME_RATE)  # Beyond the pauses that the network bridges itself.
_SHORTEST = round(0.25 * FRAME_RATE)  # A short word.
_SHORTEST_PIECE = 3 * FRAME_RATE // 2  # Of talk that is split.
_PAUSE_REACH = round(0.15 * FRAME_RATE)  # Over this much on each side, a breath outweighs the silence in a "p" or "t".


@dataclass(frozen=True)
class SpeechFacts:
    has_sound: bool


@dataclass(frozen=True)
class SpeechAnalysis:
    facts: SpeechFacts
    sentences: Floats
    """(sentences, 2): the start and end of each, in order, in seconds on the picture's clock."""


def analyse_speech(path: Path) -> SpeechAnalysis:
    if not is_photo(path):
        with opened_video(path) as video:
            if sound_streams(video.container):
                count = int(video.duration() * SAMPLE_RATE)
                samples = video_samples(video, Fraction(0), count, rate=SAMPLE_RATE, channels=1)
                bounds = sentence_bounds(speech_odds(samples, shipped_network()))
                return SpeechAnalysis(SpeechFacts(has_sound=True), bounds)
    return SpeechAnalysis(SpeechFacts(has_sound=False), np.zeros((0, 2)))


def sentence_bounds(blocks: Iterable[Floats]) -> Floats:
    """(sentences, 2): starts and ends in seconds, from the blocks of `speech_odds`, which take 1.4 MB an hour."""
    odds = np.concatenate(list(blocks))[:-1]  # The last frame reaches past the end of the sound.
    is_speech = np.zeros(len(odds), bool)
    for start, stop in runs_of(odds[:, SENTENCE] > _LEAST_ODDS):
        is_speech[start:stop] = odds[start:stop, SENTENCE].max() > _SURE_ODDS
    talks = [(start, stop) for start, stop in runs_of(bridged(is_speech, _LONGEST_GAP)) if stop - start >= _SHORTEST]
    pieces = [piece for start, stop in talks for piece in _split(odds[:, SOUNDING], start, stop)]
    return np.reshape(pieces, (-1, 2)) / FRAME_RATE


def runs_of(flags: Flags) -> Ints:
    """(runs, 2): where each unbroken run of true flags starts and stops."""
    changes = np.diff(flags, prepend=False, append=False)
    return np.flatnonzero(changes).reshape(-1, 2)


def bridged(flags: Flags, longest_gap: int) -> Flags:
    """The flags with every gap of up to `longest_gap` between two runs filled."""
    filled = flags.copy()
    for start, stop in runs_of(flags).ravel()[1:-1].reshape(-1, 2):
        filled[start:stop] = stop - start <= longest_gap
    return filled


def _split(sounding_odds: Floats, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Unbroken talk in pieces, each of which ends at the clearest pause before it would be too long."""
    while stop - start > LONGEST_SECONDS * FRAME_RATE:
        first, last = start + _SHORTEST_PIECE, min(start + LONGEST_SECONDS * FRAME_RATE, stop - _SHORTEST_PIECE)
        odds = sounding_odds[first:last]
        clearest = int(np.argmin(moving_mean(odds, _PAUSE_REACH) + odds / 4))
        pauses = [pause for pause in runs_of(odds < _LEAST_ODDS) if pause[0] <= clearest < pause[1]]
        end, following = pauses[0] if pauses else (clearest, clearest)
        yield start, first + end
        start = first + following
    yield start, stop
