"""Measuring and limiting the loudness of blocks of float samples, shaped (samples, channels)."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cutscore.core import Floats
from cutscore.media.audio import frames_of, resampled, samples_of
from cutscore.media.filters import Step, filtered

SILENCE_LUFS = -70.0
PEAK_STEPS_A_SECOND = 400

_OVERSAMPLING = 4  # As ITU-R BS.1770 measures true peaks.
_RELEASE_DB_A_SECOND = 300
_HOLD_STEPS = 2  # On each side of a peak, which keeps the gain still through a bass note's cycle.


def integrated_loudness(blocks: Iterable[Floats], rate: int) -> float:
    """The loudness in LUFS, by EBU R 128. Silence, and anything under 0.4 s, measures `SILENCE_LUFS`."""
    loudness = SILENCE_LUFS
    for frame in filtered(frames_of(blocks, rate), [("ebur128", {"metadata": 1})]):
        loudness = float(frame.metadata.get("lavfi.r128.I", loudness))
    return loudness


def true_peaks(blocks: Iterable[Floats], rate: int) -> Floats:
    """The highest point of the stereo wave, also between its samples, in decibels (steps,) at `PEAK_STEPS_A_SECOND`."""
    step = 2 * _OVERSAMPLING * rate // PEAK_STEPS_A_SECOND
    peaks, rest = [], np.zeros(0, np.float32)
    for block in resampled(frames_of(blocks, rate), rate=_OVERSAMPLING * rate, channels=2):
        heights = np.concatenate([rest, abs(block).ravel()])
        whole, rest = np.split(heights, [len(heights) // step * step])
        peaks.append(whole.reshape(-1, step).max(axis=1))
    peaks.append(np.array([rest.max(initial=0)]))
    return 20 * np.log10(np.concatenate(peaks) + 1e-9)


def limiting_gains(peaks: Floats, *, gain_db: float, ceiling_db: float) -> Floats:
    """Factors (steps,) that raise a sound by `gain_db`, but dip smoothly to hold its `true_peaks` under a ceiling."""
    excess = np.maximum(peaks + gain_db - ceiling_db, 0)
    eased = released(excess, _RELEASE_DB_A_SECOND / PEAK_STEPS_A_SECOND)
    held = sliding_window_view(np.pad(eased, _HOLD_STEPS, "edge"), 2 * _HOLD_STEPS + 1).max(axis=1)
    # A mean over less than the hold leaves each peak's own step, and those beside it, at the full dip.
    dips = sliding_window_view(np.pad(held, 1, "edge"), 3).mean(axis=1)
    return 10 ** ((gain_db - dips) / 20)


def released(dips: Floats, recovery: float) -> Floats:
    """Dips (steps,) in decibels, each of which eases off by no more than `recovery` a step."""
    slope = np.arange(len(dips)) * recovery
    return np.maximum.accumulate(dips + slope) - slope


def limited(blocks: Iterable[Floats], rate: int, *, gain_db: float, ceiling_db: float) -> Iterator[Floats]:
    """The samples, with no delay, raised by `gain_db` and with their peaks held under `ceiling_db`."""
    steps: list[Step] = [
        ("volume", {"volume": f"{gain_db}dB"}),
        ("alimiter", {"limit": 10 ** (ceiling_db / 20), "level": 0, "latency": 1, "attack": 5, "release": 80}),
        ("aformat", {"sample_fmts": "flt"}),
    ]
    return map(samples_of, filtered(frames_of(blocks, rate), steps))
