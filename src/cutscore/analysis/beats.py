"""Beats by dynamic programming over onsets (Ellis 2007), and bars by where bass and harmony change."""

import numpy as np

from cutscore.analysis.pulse import LONGEST_BEAT, SHORTEST_BEAT, above_trend, mel_decibels, rises, self_similarity
from cutscore.analysis.series import span_means, unit_rows
from cutscore.analysis.spectrum import FRAME_RATE, Spectrum
from cutscore.arrays import Floats, Ints

_USUAL_BEAT = FRAME_RATE / 2  # 120 BPM.
_TIGHTNESS = 100
_BEATS_A_BAR = 4
_BASS_BANDS = 5
_ONSET_LEAD = 0.012  # The window hears an onset this many seconds before its centre reaches it.


def track_beats(spectrum: Spectrum) -> tuple[Floats, Floats]:
    """Beats and downbeats in seconds."""
    risen = rises(mel_decibels(spectrum))
    accents = above_trend(risen.mean(axis=1))
    if len(accents) < 2 * LONGEST_BEAT or accents.std() < 1e-3:
        return np.zeros(0), np.zeros(0)
    accents /= accents.std()
    beats = _follow(accents, _beat_length(accents))
    times = beats / FRAME_RATE + _ONSET_LEAD
    return times, times[_bar_phase(beats, risen[:, :_BASS_BANDS].mean(axis=1), spectrum.chroma) :: _BEATS_A_BAR]


def _beat_length(accents: Floats) -> float:
    regularity = self_similarity(np.convolve(accents, [0.25, 0.5, 0.25], "same"))
    lengths = np.arange(SHORTEST_BEAT, LONGEST_BEAT, 0.05)
    support = sum(np.interp(lengths * beats, np.arange(len(regularity)), regularity) for beats in (1, 2, 4))
    return float(lengths[np.argmax(support * np.exp(-0.5 * np.log2(lengths / _USUAL_BEAT) ** 2))])


def _follow(accents: Floats, length: float) -> Ints:
    gaps = np.arange(round(length / 2), round(length * 2) + 1)
    strain = _TIGHTNESS * np.log(gaps / length) ** 2
    best, previous = accents.astype(np.float64), np.full(len(accents), -1)
    # No beat follows another within the shortest gap, so that many frames can be settled at once.
    for start in range(gaps[0], len(accents), gaps[0]):
        frames = np.arange(start, min(start + gaps[0], len(accents)))
        before = frames[:, None] - gaps
        gains = np.where(before >= 0, best[before.clip(0)], 0) - strain
        best[frames] += gains.max(axis=1)
        previous[frames] = frames - gaps[gains.argmax(axis=1)]
    chain = [len(best) - gaps[-1] + int(best[-gaps[-1] :].argmax())]
    while previous[chain[-1]] >= 0:
        chain.append(previous[chain[-1]])
    beats = np.array(chain[::-1])
    sounding = np.flatnonzero(accents[beats] >= min(0.2 * np.percentile(accents[beats], 75), accents[beats].max()))
    return beats[sounding[0] : sounding[-1] + 1]


def _bar_phase(beats: Ints, bass_rises: Floats, chroma: Floats) -> int:
    if len(beats) < 2 * _BEATS_A_BAR:
        return 0
    harmony = unit_rows(span_means(chroma, beats[:-1], beats[1:]))
    cues = np.array([1 - (harmony[1:] * harmony[:-1]).sum(axis=1), bass_rises[beats[1:-1]]])
    evidence = np.array([1, 0.5]) @ (cues / (cues.std(axis=1, keepdims=True) + 1e-9))
    return (1 + int(np.argmax([evidence[phase::_BEATS_A_BAR].mean() for phase in range(_BEATS_A_BAR)]))) % _BEATS_A_BAR
