"""The first stage of a search: a guess at every song's rating from one short vector, to say which are worth more."""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush

import numpy as np

from cutscore.analysis.segments import SEGMENT_SECONDS
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats, Ints
from cutscore.songs.library.anchors import STOCK_SONGS
from cutscore.songs.matching.profile import PROFILE_WIDTH
from cutscore.songs.matching.stretches import Songs

PROFILE = slice(PROFILE_WIDTH)
"""The columns of a gist that hold the song's profile."""

_STORED = np.dtype("<f2")
_USUAL_SECONDS = 30  # Of a video.
_SONGS_A_ROUND = 1000
_FEWEST_RATED = 5000  # So many cost little, and a library no larger is never guessed at.
_ROWS_AT_ONCE = 20_000
_RIDGE = 1e-3  # For each song of the sample, on columns with a spread of 1.
_TAIL = 0.02  # The share of the guesses that fall furthest short. Their errors are taken to die away exponentially.
_MISSES = 0.003  # Times the square of a place: the better songs that may be left unrated, 0.3 for the tenth.


def gist_of(song: SongAnalysis, profile: Floats, codes: Floats) -> bytes:
    """A song's profile, and then the mean and the spread of the `codes` of those segments that usually play."""
    starts = np.minimum(Songs.of_one(song).openings, song.facts.end - _USUAL_SECONDS)
    since = SEGMENT_SECONDS * np.arange(len(codes))[:, None] - starts
    heard = codes[((since > -SEGMENT_SECONDS) & (since < _USUAL_SECONDS)).any(axis=1)]
    return np.concatenate([profile, heard.mean(axis=0), heard.std(axis=0)]).astype(_STORED).tobytes()


def unpacked(gists: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(gists), _STORED).reshape(-1, PROFILE_WIDTH + 2 * STOCK_SONGS)


class BestFirst:
    """Gives out songs by their ratings, and rates no more of them than it must. A song is a row of `gists`.

    A fair sample is rated first, and a linear model of the gists is fitted to it. The others are rated in the order
    of its guesses, until its errors so far make it unlikely that an unrated song is better than the next to go out.
    `rate` gives the ratings of some songs, with their `lifts`, which are known for all.
    """

    def __init__(self, gists: Floats, lifts: Floats, rate: Callable[[Ints], Floats]) -> None:
        self.taken = 0
        """How many of the songs that went out were of use. The search is most careful of the first."""
        self._rate, self._rated = rate, list[tuple[float, int]]()
        sample = np.linspace(0, len(lifts) - 1, min(len(lifts), _SONGS_A_ROUND)).round().astype(int)
        ratings = self._rate_now(sample)
        self._guesses = lifts + _guessed(gists, sample, ratings - lifts[sample])
        self._errors = ratings - self._guesses[sample]
        others = np.delete(np.arange(len(lifts)), sample)
        self._waiting = others[np.argsort(-self._guesses[others])]

    def __iter__(self) -> Iterator[int]:
        while len(self._waiting):
            if len(self._errors) >= _FEWEST_RATED:
                level, scale = self._reach()
                while self._rated and (level + self._rated[0][0]) / scale <= np.log(_MISSES * (self.taken + 1) ** 2):
                    yield heappop(self._rated)[1]
            songs, self._waiting = np.split(self._waiting, [_SONGS_A_ROUND])
            self._errors = np.append(self._errors, self._rate_now(songs) - self._guesses[songs])
        yield from (song for _, song in sorted(self._rated))

    def _reach(self) -> tuple[float, float]:
        """A level and a scale, such that exp((level − rating) / scale) unrated songs are expected to beat a rating."""
        edge = np.quantile(self._errors, 1 - _TAIL)
        scale = max((self._errors[self._errors >= edge] - edge).mean(), 1e-6)
        guesses = self._guesses[self._waiting]
        return edge + guesses[0] + scale * np.log(_TAIL * np.exp((guesses - guesses[0]) / scale).sum()), scale

    def _rate_now(self, songs: Ints) -> Floats:
        """The heap holds ratings negated, so that the best comes out first."""
        ratings = self._rate(songs)
        for rated in zip((-ratings).tolist(), songs.tolist(), strict=True):
            heappush(self._rated, rated)
        return ratings


def _guessed(gists: Floats, sample: Ints, values: Floats) -> Floats:
    """For every gist, the value that ridge regression on those of the `sample` gives."""
    known = gists[sample].astype(float)
    centre, spread = known.mean(axis=0), known.std(axis=0) + 1e-3
    known = (known - centre) / spread
    gram = known.T @ known + _RIDGE * len(known) * np.eye(len(centre))
    weights = (np.linalg.solve(gram, known.T @ values) / spread).astype(np.float32)
    parts = np.split(gists, range(_ROWS_AT_ONCE, len(gists), _ROWS_AT_ONCE))
    return np.concatenate([part.astype(np.float32) @ weights for part in parts]) - centre @ weights + values.mean()
