"""The second stage of a search: `Ranker.rank` imitated for thousands of songs at once, from their summaries."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats, Ints
from cutscore.songs.library.anchors import STOCK_SONGS, load_anchors, pdsm_logits
from cutscore.songs.matching.ranking import Ranker, hubness_penalty, moments_of
from cutscore.songs.matching.selection import PairCost, select_for_songs, story_windows
from cutscore.songs.matching.stretches import Songs, best_stretches, slot_middles

_WIDTH = STOCK_SONGS + 1
_STEPS = np.array([*[4096] * STOCK_SONGS, 256], np.float32)  # How many stored steps make 1 of a code, and a decibel.
_CODE, _MILLISECOND = np.dtype("<i2"), np.dtype("<u4")
_PROBES = 200
_NEAR_TIE = 0.003  # The full metric could choose either of two stretches this close, so both are tried.
_LEADERS = 40
_LEAN = 0.001  # For each slot: about the error of an estimated target cost.
_MOST_JOINED = 320
_PAIRS_AT_ONCE = 5_000_000  # Of a song and a segment of footage. Bounds memory however long the footage is.


class Summary(NamedTuple):
    """What the catalogue stores of a song's sound, as packed arrays."""

    openings: bytes
    """When each section starts, in milliseconds."""
    codes: bytes
    """For each segment, how it suits each of the anchors' stock songs, then its level."""


class _Edits(NamedTuple):
    """One row for each edit that was tried. A song may have several."""

    song: Ints
    cost: Floats
    """The mean cost of a slot, for its segment and its join together."""
    joined_share: Floats
    """The share of its slots that pay for a join."""
    lift: Floats
    """Its song's lifts, less the hubness penalty."""
    joins: tuple[float, int] = 0, 0
    """The summed cost and the number of the joins in each song's plain edit."""


def summary_of(song: SongAnalysis, codes: Floats) -> Summary:
    """`codes` are those of the song's segments."""
    laid_out = Songs.of_one(song)
    values = np.column_stack([codes, laid_out.levels])
    steps = (values * _STEPS).round().clip(-(2**15), 2**15 - 1)
    return Summary((1000 * laid_out.openings).round().astype(_MILLISECOND).tobytes(), steps.astype(_CODE).tobytes())


class Estimator:
    """Before its last sigmoid, PDSM is nearly a weighted sum of the codes. Weights are fitted for each pseudo song."""

    def __init__(self, ranker: Ranker, usual: Floats | None) -> None:
        self._ranker = ranker
        self.usual_join: float | None = None
        """The mean cost of a join for the first songs that were rated, which should be a fair sample."""
        self._leaders = np.full(_LEADERS, -np.inf)  # The best ratings so far, from the lowest.
        sound, solver = _probes()

        def weights(pseudo: Floats) -> Floats:
            return (pdsm_logits(ranker.matcher, pseudo, sound) @ solver).astype(np.float32)

        self._whole = weights(ranker.whole)[0]
        self._segments = weights(ranker.pseudo)
        self._usual = None if usual is None else weights(usual)

    def ratings(
        self,
        summaries: Sequence[tuple[bytes, bytes]],
        durations: Floats,
        lifts: Floats,
        length: float | None,
        usable: float,
    ) -> Floats:
        """About the rating that `Ranker.rank` would give each song, with all its `lifts`. All times are seconds."""
        openings, blobs = zip(*summaries, strict=True)
        codes = np.frombuffer(b"".join(blobs), _CODE).reshape(-1, _WIDTH).astype(np.float32)
        songs = Songs(
            durations,
            np.array(list(map(len, blobs))) // (_WIDTH * _CODE.itemsize),
            codes[:, STOCK_SONGS] / _STEPS[STOCK_SONGS],
            np.array(list(map(len, openings))) // _MILLISECOND.itemsize,
            np.frombuffer(b"".join(openings), _MILLISECOND) / 1000,
        )
        codes[:, STOCK_SONGS] = 1
        fit = np.tanh(codes @ self._whole)
        lengths = np.full_like(durations, length) if length else np.minimum(durations, usable)
        owner, starts = best_stretches(songs, fit, lengths, _NEAR_TIE)
        distinct, which = np.unique(lengths[owner], return_inverse=True)
        slot_counts = np.array([self._ranker.slots_for(each) for each in distinct.tolist()])[which]
        parts = []
        for slots in np.unique(slot_counts).tolist():
            alike = np.flatnonzero(slot_counts == slots)
            for some in np.array_split(alike, min(len(alike) * len(self._segments) // _PAIRS_AT_ONCE + 1, len(alike))):
                middles = slot_middles(starts[some, None], lengths[owner[some], None], slots)
                music = codes.take(songs.segments_at(owner[some], middles.T), axis=0)
                parts.append((owner[some], self._edits(music.transpose(0, 2, 1), lifts[owner[some]])))
        # Joins are charged last, so that songs of every length are held to the same usual join.
        joins, count = np.sum([edits.joins for _, edits in parts], axis=0)
        if self.usual_join is None and count:
            self.usual_join = float(joins / count)
        best, usual_join = np.full(len(durations), -np.inf), self.usual_join or 0
        for owners, edits in parts:
            ratings = 1 / (edits.cost - edits.joined_share * usual_join) + edits.lift
            np.maximum.at(best, owners[edits.song], ratings)
        self._leaders = np.sort(np.append(self._leaders, best))[-_LEADERS:]
        return best

    def _edits(self, music: Floats, lifts: Floats) -> _Edits:
        """Edit the story to some songs, given the codes under each slot, shaped (slots, codes, songs)."""
        slots, songs = len(music), np.arange(music.shape[2])
        if self._usual is not None:
            lifts = lifts - hubness_penalty(_similarity(self._usual, moments_of(music)))
        if slots == len(self._segments):
            pairs = zip(self._segments, music, strict=True)
            costs = np.mean([_cost(segment, codes) for segment, codes in pairs], axis=0)
            return _Edits(songs, costs, np.zeros(len(songs)), lifts)
        starts, stops = story_windows(self._ranker.weights, slots)
        spans = zip(starts, stops, music, strict=True)
        windows = [_cost(self._segments[start:stop], codes) for start, stop, codes in spans]

        # The least error can tip the time warping into quite another edit. So a song that could join the leaders is
        # also aligned with a slight lean towards early slots, and towards late ones. A lean sums to zero over an edit.
        at_best = 1 / np.mean([window.min(axis=0) for window in windows], axis=0) + lifts
        hopeful = np.flatnonzero(at_best > self._leaders[0])
        leans = (_LEAN * (np.arange(slots) - (slots - 1) / 2)).tolist()
        windows = [
            np.hstack([window, window[:, hopeful] + lean, window[:, hopeful] - lean])
            for window, lean in zip(windows, leans, strict=True)
        ]
        _, targets, joins, had_choice = select_for_songs(windows, starts.tolist(), self._join_cost)
        tried, plain = np.concatenate([songs, hopeful, hopeful]), (joins[:, songs].sum(), had_choice[:, songs].sum())
        return _Edits(tried, (targets + joins).mean(axis=0), had_choice.mean(axis=0), lifts[tried], plain)

    @cached_property
    def _join_cost(self) -> PairCost:
        """PDCC from a table. In long footage, each segment goes by the nearest of a few hundred."""
        codes = load_anchors().codes_of(self._ranker.pseudo)
        count = min(len(codes), _MOST_JOINED)
        kept = np.linspace(0, len(codes) - 1, count).round().astype(int)
        nearest = (np.square(codes[kept]).sum(axis=1) - 2 * codes @ codes[kept].T).argmin(axis=1)
        table = self._ranker.join_cost(kept.repeat(count), np.tile(kept, count))
        return lambda earlier, later: table.take(count * nearest[earlier] + nearest[later])


@cache
def _probes() -> tuple[Floats, Floats]:
    """Some likely sounds, and the matrix that turns a pseudo song's logits for them into weights for the codes."""
    anchors = load_anchors()
    sound = anchors.sound_of(np.random.default_rng(0).normal(size=(_PROBES, len(anchors.centre))))
    solver = np.linalg.pinv(np.column_stack([anchors.codes_of(sound), np.ones(_PROBES)])).T
    solver[:, :STOCK_SONGS] /= _STEPS[:STOCK_SONGS]  # So that stored codes need no scaling.
    return sound, solver


def _similarity(weights: Floats, codes: Floats) -> Floats:
    values = weights @ codes
    return np.add(np.tanh(values, out=values), 2, out=values)


def _cost(weights: Floats, codes: Floats) -> Floats:
    values = _similarity(weights, codes)
    return np.reciprocal(values, out=values)
