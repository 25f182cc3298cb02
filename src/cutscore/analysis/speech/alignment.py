"""When each token of a transcript is said, from where Whisper's decoder looks as it writes the token."""

import numpy as np

from cutscore.analysis.speech.sentences import bridged, runs_of
from cutscore.core import Flags, Floats, Ints

_FAINT_ODDS = -1.5  # Log odds of a voice, above which a frame may belong to a word.
_LONGEST_BLIP = 5  # In frames. In a pause, so short a sound is a knock or a drum.
_SHORTEST_PAUSE = 7  # In frames. A shorter silence may be a "p" or a "t".
_PAUSE_PULL = 10  # In frames of voice: how far from a pause a word may be thought to start.


def voiced_frames(sounding_odds: Floats) -> Ints:
    """The frames that may belong to words."""
    is_voiced = sounding_odds > _FAINT_ODDS
    for start, stop in runs_of(bridged(~is_voiced, _LONGEST_BLIP)):
        is_voiced[start:stop] &= stop - start <= _SHORTEST_PAUSE
    return np.flatnonzero(is_voiced)


def token_starts(attention: Floats, is_spoken: Flags) -> Ints:
    """The first frame of each token, for attention shaped (heads, tokens, frames) with no more tokens than frames."""
    shares = attention / (attention.sum(axis=2, keepdims=True) + 1e-9)
    scores = (shares - shares.mean(axis=1, keepdims=True)) / (shares.std(axis=1, keepdims=True) + 1e-9)
    return best_starts(scores.mean(axis=0) - 10 * ~is_spoken[:, None])


def best_starts(scores: Floats) -> Ints:
    """Shares the frames among the tokens, in order and at least one each, for the highest sum of (tokens, frames)."""
    sums = np.pad(scores.astype(float).cumsum(axis=1), [(0, 0), (1, 0)])
    best = np.array([0] + [-np.inf] * scores.shape[1])  # For the tokens so far, by how many frames they fill.
    gains = []
    for row in sums:
        gains.append(best - row)
        best = row + np.concatenate([[-np.inf], np.maximum.accumulate(gains[-1][:-1])])
    starts = [scores.shape[1]]
    for gain in reversed(gains):
        starts.append(int(gain[: starts[-1]].argmax()))
    return np.array(starts[:0:-1])


def moved_to_pauses(starts: Ints, frames: Ints) -> Ints:
    """The words' `starts`, which are places in the `frames` that have a voice, with one moved to each pause near it."""
    moved = starts.copy()
    for resumed in np.flatnonzero(np.diff(frames) > _SHORTEST_PAUSE) + 1:
        nearest = abs(moved - resumed).argmin()
        if nearest > 0 and abs(moved[nearest] - resumed) <= _PAUSE_PULL:
            moved[nearest] = resumed
    return moved
