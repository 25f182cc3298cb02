"""The first stage of a search: `Ranker.rank` imitated for thousands of songs at once, from their summaries."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cutscore.analysis.song import SongAnalysis
from cutscore.arrays import Floats
from cutscore.edit.selection import PairCost, select_for_songs, story_windows
from cutscore.match.landmarks import LISTENERS, load_landmarks, suiting
from cutscore.match.popularity import handicap, moments_of
from cutscore.match.ranking import Ranker
from cutscore.match.stretches import Songs, best_stretches, slot_middles

_WIDTH = LISTENERS + 1
_STEPS = np.array([*[4096] * LISTENERS, 256], np.float32)  # To 1 of a code, and to a decibel.
_CODE, _MILLISECOND = np.dtype("<i2"), np.dtype("<u4")
_PROBES = 200
_NEAR_TIE = 0.003  # The full metric could choose either of two stretches this close, so both are tried.
_MOST_JOINED = 320
_PAIRS_AT_ONCE = 5_000_000  # Of a song and a segment of footage. Bounds memory however long the footage is.


class Summary(NamedTuple):
    openings: bytes
    """When each section starts, in milliseconds."""
    codes: bytes
    """For each segment, how it suits each of the landmarks' listeners, then its level."""


def summary_of(song: SongAnalysis) -> Summary:
    laid_out = Songs.of_one(song)
    values = np.column_stack([load_landmarks().codes_of(song.features), laid_out.levels])
    steps = (values * _STEPS).round().clip(-(2**15), 2**15 - 1)
    return Summary((1000 * laid_out.openings).round().astype(_MILLISECOND).tobytes(), steps.astype(_CODE).tobytes())


class Estimator:
    """Before its last sigmoid, PDSM is nearly a weighted sum of the codes. Weights are fitted for each pseudo song."""

    def __init__(self, ranker: Ranker, usual: Floats | None) -> None:
        self._ranker = ranker
        self._joins_so_far = np.zeros(2)  # Their summed cost, and their number.
        landmarks = load_landmarks()
        sound = landmarks.sound_of(np.random.default_rng(0).normal(size=(_PROBES, len(landmarks.centre))))
        solver = np.linalg.pinv(np.column_stack([landmarks.codes_of(sound), np.ones(_PROBES)])).T
        solver[:, :LISTENERS] /= _STEPS[:LISTENERS]  # So that stored codes need no scaling.

        def weights(pseudo: Floats) -> Floats:
            return (suiting(ranker.matcher, pseudo, sound) @ solver).astype(np.float32)

        self._whole = weights(ranker.pseudo.mean(axis=0, keepdims=True))[0]
        self._segments = weights(ranker.pseudo)
        self._usual = None if usual is None else weights(usual)

    @property
    def usual_join(self) -> float | None:
        """The mean cost of a join over all the songs so far."""
        total, count = self._joins_so_far
        return float(total / count) if count else None

    def scores(
        self, summaries: Sequence[tuple[bytes, bytes]], durations: Floats, length: float | None, usable: float
    ) -> Floats:
        openings, blobs = zip(*summaries, strict=True)
        codes = np.frombuffer(b"".join(blobs), _CODE).reshape(-1, _WIDTH).astype(np.float32)
        songs = Songs(
            durations,
            np.array(list(map(len, blobs))) // (_WIDTH * _CODE.itemsize),
            codes[:, LISTENERS] / _STEPS[LISTENERS],
            np.array(list(map(len, openings))) // _MILLISECOND.itemsize,
            np.frombuffer(b"".join(openings), _MILLISECOND) / 1000,
        )
        codes[:, LISTENERS] = 1
        fit = np.tanh(codes @ self._whole)
        lengths = np.full_like(durations, length) if length else np.minimum(durations, usable)
        owner, starts = best_stretches(songs, fit, lengths, _NEAR_TIE)
        distinct, which = np.unique(lengths[owner], return_inverse=True)
        slot_counts = np.array([self._ranker.slots_for(each) for each in distinct.tolist()])[which]
        best = np.full(len(durations), -np.inf)
        for slots in np.unique(slot_counts).tolist():
            alike = np.flatnonzero(slot_counts == slots)
            for some in np.array_split(alike, min(len(alike) * len(self._segments) // _PAIRS_AT_ONCE + 1, len(alike))):
                middles = slot_middles(starts[some, None], lengths[owner[some], None], slots)
                music = codes.take(songs.segments_at(owner[some], middles.T), axis=0)
                np.maximum.at(best, owner[some], self._edit_scores(music.transpose(0, 2, 1)))
        return best

    def _edit_scores(self, music: Floats) -> Floats:
        """From the codes under each slot, shaped (slots, codes, songs)."""
        slots = len(music)
        if slots == len(self._segments):
            pairs = zip(self._segments, music, strict=True)
            costs = np.sum([1 / _similarity(segment, codes) for segment, codes in pairs], axis=0)
        else:
            starts, stops = story_windows(self._ranker.story.weights, slots)
            spans = zip(starts, stops, music, strict=True)
            windows = [1 / _similarity(self._segments[start:stop], codes) for start, stop, codes in spans]
            _, targets, joins, had_choice = select_for_songs(windows, starts.tolist(), self._join_cost)
            self._joins_so_far += joins.sum(), had_choice.sum()
            costs = (targets + joins).sum(axis=0) - had_choice.sum(axis=0) * (self.usual_join or 0)
        scores = slots / costs
        return scores if self._usual is None else scores - handicap(_similarity(self._usual, moments_of(music)))

    @cached_property
    def _join_cost(self) -> PairCost:
        """PDCC from a table. In long footage, each segment goes by the nearest of a few hundred."""
        codes = load_landmarks().codes_of(self._ranker.pseudo)
        count = min(len(codes), _MOST_JOINED)
        kept = np.linspace(0, len(codes) - 1, count).round().astype(int)
        nearest = (np.square(codes[kept]).sum(axis=1) - 2 * codes @ codes[kept].T).argmin(axis=1)
        table = self._ranker.join_cost(kept.repeat(count), np.tile(kept, count))
        return lambda earlier, later: table.take(count * nearest[earlier] + nearest[later])


def _similarity(weights: Floats, codes: Floats) -> Floats:
    return 2 + np.tanh(weights @ codes)
