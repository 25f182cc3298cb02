"""The sound features of each segment. None depends on level or key.

The paper's 46 come first: dynamic, spectral, timbre and tonal. Then come fluctuations, the beat tracker's view, and the
music tagger's traits.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cutscore.analysis.segments import segment_edges
from cutscore.analysis.series import is_peak, moving_mean, span_means, span_spreads, unit_rows
from cutscore.analysis.sound import pulse
from cutscore.analysis.sound.beat_network import BEAT, DOWNBEAT, PULSE
from cutscore.analysis.sound.beats import Tracked
from cutscore.analysis.sound.spectrum import FRAME_RATE, MEL_BANDS, MEL_CENTRES, Spectrum
from cutscore.analysis.sound.tags import TRAITS, shipped_tagger, traits_of
from cutscore.core import Floats, Ints

PAPERS_FEATURES = (
    *("level", "level_spread", "low_energy", "onset_strength", "onset_contrast", "onset_rate", "pulse", "fast_pulse"),
    *("centroid", "centroid_spread", "bandwidth", "skewness", "rolloff", "flatness", "entropy", "brightness", "bass"),
    *("low_flux", "middle_flux", "high_flux", "low_contrast", "high_contrast"),
    *(f"mfcc_{number}" for number in range(1, 14)),
    *(f"interval_{number}" for number in range(1, 7)),
    *("key_clarity", "mode", "harmonic_change", "chroma_entropy", "steadiness"),
)
_WIDE_BANDS = 8
_FLUCTUATIONS = (
    *(f"{measure}_{band}" for measure in ("rise", "burst") for band in range(_WIDE_BANDS)),
    *(f"modulation_{ripple}_{rate}" for ripple in pulse.RIPPLES for rate in pulse.RATES),
)
_METRICAL = ("beat_length", "beat_unevenness", "beat_chance", "beat_spread", "beat_odds", "pulse_odds", "bar_clarity")
_TRAITS = tuple(f"trait_{number}" for number in range(1, TRAITS + 1))
SOUND_FEATURES = (*PAPERS_FEATURES, *_FLUCTUATIONS, *_METRICAL, *_TRAITS)
MEASURED, HEARD_TRAITS = slice(-TRAITS), slice(-TRAITS, None)

# Krumhansl and Kessler's key profiles, from the tonic up.
_MAJOR = [6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88]
_MINOR = [6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17]
_PULSE_FRAMES = 8 * FRAME_RATE  # A pulse cannot be heard in 2 s, so it is taken from the 8 s around.
_CLEAR_ONSET_DB, _FAINTEST_RISE_DB = 0.6, 0.05
_BEAT_REACH_SECONDS = 5
_NO_BEAT = np.array([0.6, 0.75, 0.9])  # Where none is tracked, the gaps between beats count as slow and uneven.
_MOST_ODDS = 12  # Silence has minus infinity.

Averager = Callable[[Floats], Floats]
"""Turns a value for each frame into its mean, or its standard deviation, in each segment."""


def sound_features(spectrum: Spectrum, tracked: Tracked) -> Floats:
    """(segments, features): the features of each 2 s segment, in the order of `SOUND_FEATURES`."""
    edges = spectrum.frames_at(np.array(segment_edges(spectrum.duration)))
    mean, spread = (partial(each, starts=edges[:-1], stops=edges[1:]) for each in (span_means, span_spreads))
    middles, decibels = (edges[:-1] + edges[1:]) // 2, spectrum.decibels()
    power, risen = 10 ** (decibels / 10), pulse.rises(decibels)
    features = _dynamic(power, risen.mean(axis=1), mean, spread, middles) | _tonal(spectrum.chroma, mean)
    features |= _spectral(power, decibels, risen, mean, spread) | _metrical(tracked, mean, spread, edges)
    cepstrum = mean(decibels) @ pulse.mel_cosines(14) * np.sqrt(2 / MEL_BANDS)
    features |= {f"mfcc_{number}": cepstrum[:, number] for number in range(1, 14)}
    # A band bursts if its rises are sudden, so that their spread is large beside their mean.
    by_band = risen.reshape(len(risen), _WIDE_BANDS, -1).mean(axis=2)
    rise, rise_spread = (np.log(statistic(by_band) + _FAINTEST_RISE_DB) for statistic in (mean, spread))
    fluctuations = np.hstack([rise, rise_spread - rise, pulse.modulations(decibels, middles)])
    features |= dict(zip(_FLUCTUATIONS, fluctuations.T, strict=True))
    features |= dict(zip(_TRAITS, traits_of(decibels, edges, shipped_tagger()).T, strict=True))
    return np.column_stack([features[name] for name in SOUND_FEATURES]).astype(np.float32)


def _entropy(shares: Floats) -> Floats:
    return -(shares * np.log(shares + 1e-9)).sum(axis=1) / np.log(shares.shape[1])


def _dynamic(power: Floats, onsets: Floats, mean: Averager, spread: Averager, middles: Ints) -> dict[str, Floats]:
    total = power.sum(axis=1)
    level = 10 * np.log10(total)
    accents = onsets - moving_mean(onsets, FRAME_RATE // 2)
    around = sliding_window_view(np.pad(accents, _PULSE_FRAMES // 2), _PULSE_FRAMES)[middles]
    regularity = pulse.self_similarity(around)
    return {
        "level": mean(level),
        "level_spread": np.log1p(spread(level)),
        "low_energy": mean((total < moving_mean(total, FRAME_RATE) / 2).astype(np.float32)),
        "onset_strength": mean(onsets),
        "onset_contrast": np.log(spread(onsets) + 0.1),
        "onset_rate": mean((is_peak(onsets, 3) & (accents > _CLEAR_ONSET_DB)).astype(np.float32)) * FRAME_RATE,
        "pulse": regularity[:, pulse.SHORTEST_BEAT : pulse.LONGEST_BEAT + 1].max(axis=1),
        "fast_pulse": regularity[:, pulse.SHORTEST_BEAT // 3 : pulse.SHORTEST_BEAT + 1].max(axis=1),
    }


def _spectral(power: Floats, decibels: Floats, risen: Floats, mean: Averager, spread: Averager) -> dict[str, Floats]:
    octaves = np.log2(MEL_CENTRES / 1000).astype(np.float32)
    magnitude = np.sqrt(power)
    shares = magnitude / magnitude.sum(axis=1, keepdims=True)
    centroid, second, third = (shares @ octaves**order for order in (1, 2, 3))
    bandwidth = np.sqrt(np.maximum(second - centroid**2, 1e-4))
    low, high = np.searchsorted(MEL_CENTRES, [250, 2000])
    ripple = abs(np.diff(decibels, axis=1))
    by_frame = {
        "centroid": centroid,
        "bandwidth": bandwidth,
        "skewness": np.arcsinh((third - 3 * centroid * bandwidth**2 - centroid**3) / bandwidth**3),
        "rolloff": octaves[(shares.cumsum(axis=1) >= 0.85).argmax(axis=1)],
        "flatness": decibels.mean(axis=1) - 10 * np.log10(power.mean(axis=1)),
        "entropy": _entropy(shares),
        "brightness": shares[:, high:].sum(axis=1),
        "bass": shares[:, :low].sum(axis=1),
        "low_flux": risen[:, :low].mean(axis=1),
        "middle_flux": risen[:, low:high].mean(axis=1),
        "high_flux": risen[:, high:].mean(axis=1),
        "low_contrast": ripple[:, low:high].mean(axis=1),
        "high_contrast": ripple[:, high:].mean(axis=1),
    }
    return {name: mean(values) for name, values in by_frame.items()} | {"centroid_spread": spread(centroid)}


def _tonal(chroma: Floats, mean: Averager) -> dict[str, Floats]:
    direction = unit_rows(chroma)
    held = moving_mean(direction, FRAME_RATE // 5)
    shares = (held + 1e-6) / (held + 1e-6).sum(axis=1, keepdims=True)
    # The magnitudes of the pitch classes' Fourier transform say which intervals sound, in any key.
    intervals = mean(abs(np.fft.rfft(shares))[:, 1:])
    heard = mean(moving_mean(shares, FRAME_RATE))
    major, minor = (_best_key_fit(heard, profile) for profile in (_MAJOR, _MINOR))
    return {f"interval_{n}": intervals[:, n - 1] for n in range(1, 7)} | {
        "key_clarity": np.maximum(major, minor),
        "mode": major - minor,
        "harmonic_change": mean(abs(shares - np.roll(shares, FRAME_RATE // 2, axis=0)).sum(axis=1)),
        "chroma_entropy": mean(_entropy(shares)),
        "steadiness": mean((direction * np.roll(direction, 3, axis=0)).sum(axis=1)),
    }


def _metrical(tracked: Tracked, mean: Averager, spread: Averager, edges: Ints) -> dict[str, Floats]:
    middles = (edges[:-1] + edges[1:]) / 2 / FRAME_RATE
    spans = np.searchsorted(tracked.beats, [middles - _BEAT_REACH_SECONDS, middles + _BEAT_REACH_SECONDS]).T
    gaps = [np.diff(tracked.beats[first:stop]) if stop - first > len(_NO_BEAT) else _NO_BEAT for first, stop in spans]
    length, unevenness = np.array([(np.median(each), np.median(abs(np.diff(each)))) for each in gaps]).T
    odds = tracked.odds.clip(-_MOST_ODDS, _MOST_ODDS)
    chance = 1 / (1 + np.exp(-odds))
    return {
        "beat_length": np.log(length),
        "beat_unevenness": np.log(unevenness / length + 0.005),
        "beat_chance": mean(chance[:, BEAT]),
        "beat_spread": spread(chance[:, BEAT]),
        "beat_odds": mean(odds[:, BEAT]),
        "pulse_odds": mean(odds[:, PULSE]),
        "bar_clarity": mean(chance[:, BEAT] * abs(2 * chance[:, DOWNBEAT] - 1)) / (mean(chance[:, BEAT]) + 1e-3),
    }


def _best_key_fit(shares: Floats, profile: list[float]) -> Floats:
    keys = unit_rows(np.array([np.roll(profile, tonic) for tonic in range(12)]) - np.mean(profile))
    return (unit_rows(shares - 1 / 12) @ keys.T).max(axis=1)
