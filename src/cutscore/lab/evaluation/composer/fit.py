"""How soundly a score is made, and how closely it follows its video."""

import hashlib
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from cutscore.composer.cues import Cues
from cutscore.composer.sheet import STEPS
from cutscore.core import Flags, Floats
from cutscore.lab.evaluation.composer.pieces import piece_of
from cutscore.lab.evaluation.figures import rank_correlation
from cutscore.media.audio import song_samples
from cutscore.media.video import opened_video
from cutscore.media.writer import SAMPLE_RATE
from cutscore.plan import Score
from cutscore.plan.score import SIXTEENTHS_PER_BEAT, Tonic

TOLERANCE_SECONDS = 0.04
SPACED_SECONDS = 2.0
LEAST_MOTION_SPREAD = 0.05
LEAST_BARS = 5


class Soundness(NamedTuple):
    length_error: float  # seconds: the worse of the sound's and the last note's, against the video
    ends_on_tonic: bool
    silent_bars: int
    peak: float  # of full scale
    is_picture_identical: bool


def soundness(cues: Cues, score: Score, video: Path, scored: Path) -> Soundness:
    """Checks a score for faults. Sound and picture are read from `scored`, the file written for `video`."""
    piece = piece_of(score)
    blocks = song_samples(scored, rate=SAMPLE_RATE, channels=2)
    sizes, peaks = np.array([(len(block), abs(block).max()) for block in blocks]).T
    pitched = piece.pitched()
    held = pitched.pitch[pitched.end >= pitched.end.max() - 1e-3]
    played = np.unique(piece.step // STEPS)
    return Soundness(
        max(abs(end - float(cues.duration)) for end in (sizes.sum() / SAMPLE_RATE, float(piece.end.max()))),
        bool(held.min() % 12 == held.max() % 12 == get_args(Tonic).index(score.key.tonic)),
        len(score.bar_times()) - len(played),
        float(peaks.max()),
        _picture_digest(video) == _picture_digest(scored),
    )


def _picture_digest(path: Path) -> bytes:
    digest = hashlib.sha256()
    with opened_video(path) as video:
        for packet in video.packets_from(Fraction(-1)):
            digest.update(bytes(packet) + str(video.time_of(packet)).encode())
    return digest.digest()


def spaced_cuts(cues: Cues) -> Floats:
    """The cuts that come at least SPACED_SECONDS after the one before."""
    cuts = cues.inner_cuts()
    return cuts[np.diff(cuts, prepend=-np.inf) >= SPACED_SECONDS]


def on_played_beats(score: Score, times: Floats) -> Flags:
    """Whether each time lies within TOLERANCE_SECONDS of a beat on which a note starts."""
    piece = piece_of(score)
    beats = np.unique(piece.start[piece.step % STEPS % SIXTEENTHS_PER_BEAT[score.metre] == 0])
    return beats.searchsorted(times - TOLERANCE_SECONDS) < beats.searchsorted(times + TOLERANCE_SECONDS, "right")


def chance_on_played_beats(score: Score) -> float:
    """The share of all moments that `on_played_beats` accepts."""
    return float(on_played_beats(score, np.arange(0, float(score.duration), 0.007)).mean())


def tempo_bend(score: Score) -> float:
    """The furthest that the tempo strays from its mean, as a share of it."""
    mean = score.mean_tempo()
    return max(abs(tempo.bpm / mean - 1) for tempo in score.tempo)


def motion_correlation(cues: Cues, score: Score) -> float | None:
    """Spearman's correlation of motion with notes, over every bar. None if the motion hardly varies or bars are few."""
    lines = np.append(score.bar_times(), float(score.duration))
    motion = cues.motion_between(lines[:-1], lines[1:])
    if len(motion) < LEAST_BARS or motion.std() < LEAST_MOTION_SPREAD:
        return None
    notes = np.bincount(piece_of(score).step // STEPS, minlength=len(motion))[: len(motion)]
    return rank_correlation(np.column_stack([motion, notes]))
