"""The first stage of a search: each song's score, estimated from a summary of seven bytes a segment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutscore.analysis.song import SongAnalysis
from cutscore.arrays import Floats
from cutscore.match.landmarks import AXES, load_landmarks
from cutscore.match.popularity import handicap
from cutscore.match.ranking import Ranker
from cutscore.match.stretches import Songs, best_stretches

_WIDTH = AXES + 1
_STEPS_A_SPREAD, _STEPS_A_DECIBEL = 20, 4
_SECONDS = np.dtype("<u2")
_PROBES, _PROBE_SPREAD = 400, 1.3


class Summary(NamedTuple):
    openings: bytes
    """The whole second at which each section starts."""
    codes: bytes
    """For each segment, as signed bytes: its place on each of the landmarks' axes, then its level."""


def summary_of(song: SongAnalysis) -> Summary:
    laid_out = Songs.of_one(song)
    codes = load_landmarks().codes_of(song.features) * _STEPS_A_SPREAD
    steps = np.column_stack([codes, laid_out.levels * _STEPS_A_DECIBEL]).round().clip(-127, 127)
    return Summary(laid_out.openings.astype(_SECONDS).tobytes(), steps.astype(np.int8).tobytes())


class Estimator:
    """Stands in for PDSM with polynomials of the codes, fitted for this footage and for each `usual` pseudo song."""

    def __init__(self, ranker: Ranker, usual: Floats | None) -> None:
        codes = np.random.default_rng(0).normal(0, _PROBE_SPREAD, (_PROBES, AXES))
        sound = load_landmarks().sound_of(codes)
        pseudo_songs = [ranker.pseudo.mean(axis=0), *([] if usual is None else usual)]
        scores = np.column_stack([ranker.matcher.similarity(pseudo[None], sound) for pseudo in pseudo_songs])
        slopes = np.linalg.lstsq(codes - codes.mean(axis=0), scores[:, 0])[0]
        self._slopes = (np.append(slopes, 0) / _STEPS_A_SPREAD).astype(np.float32)
        # PDSM ends in a sigmoid, and is nearly quadratic before it.
        self._weights = np.linalg.lstsq(_terms(codes), np.arctanh((scores - 2).clip(-0.999, 0.999)))[0]

    def scores(self, summaries: Sequence[tuple[bytes, bytes]], durations: Floats, length: float | None, usable: float) -> Floats:
        """What `Ranker.rank` would give each song, roughly."""
        openings, codes = zip(*summaries, strict=True)
        steps = np.frombuffer(b"".join([*codes, bytes(_WIDTH)]), np.int8).reshape(-1, _WIDTH).astype(np.float32)
        songs = Songs(
            durations,
            np.array([len(each) for each in codes]) // _WIDTH,
            steps[:, AXES] / _STEPS_A_DECIBEL,
            np.array([len(each) for each in openings]) // _SECONDS.itemsize,
            np.frombuffer(b"".join(openings), _SECONDS).astype(float),
        )
        lengths = np.full_like(durations, length) if length else np.minimum(durations, usable)
        _, first, stop = best_stretches(songs, steps @ self._slopes, lengths)
        # Every second sum is of a gap between stretches. The spare last row lets a stretch end the last song.
        sums = np.add.reduceat(steps, np.column_stack([first, stop]).ravel())[::2, :AXES]
        scores = 2 + np.tanh(_terms(sums / (stop - first)[:, None] / _STEPS_A_SPREAD) @ self._weights)
        return scores[:, 0] - (handicap(scores[:, 1:]) if scores.shape[1] > 1 else 0)


def _terms(codes: Floats) -> Floats:
    """1, each code, and the product of each two."""
    padded = np.column_stack([np.ones(len(codes)), codes])
    left, right = np.triu_indices(AXES + 1)
    return padded[:, left] * padded[:, right]
