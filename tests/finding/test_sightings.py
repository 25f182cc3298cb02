"""From the odds at sampled frames to ranges."""

from fractions import Fraction
from pathlib import Path

import numpy as np
from hypothesis import given, strategies as st

from cutscore.analysis.footage.sampling import Sampling
from cutscore.analysis.footage.sightings import clear_ranges, matches_in

PATH = Path("clip.mp4")
ODDS = st.lists(st.floats(-9, 9), min_size=1, max_size=40).map(np.array)
CUTS = st.sets(st.integers(1, 790), max_size=6)


def sampled(odds, tenths=()):
    cuts = [tenth / 10 for tenth in sorted(tenths) if tenth < 20 * len(odds)]
    return Sampling(2.0 * np.arange(len(odds)), np.array(cuts), Fraction(2 * len(odds)))


@given(ODDS, CUTS)
def test_a_match_holds_a_likely_frame_no_unlikely_one_and_no_cut(odds, cuts):
    sampling = sampled(odds, cuts)
    for match in matches_in(PATH, sampling, odds):
        start, end = float(match.range.start), float(match.range.end)
        inside = odds[(sampling.times >= start) & (sampling.times < end)]
        assert inside.max() >= match.odds > 0
        assert inside.min() > -1.5
        assert not any(start < cut < end for cut in sampling.cuts)


@given(ODDS, CUTS)
def test_no_clear_range_comes_near_a_sighting_in_its_take(odds, cuts):
    sampling = sampled(odds, cuts)
    for clear in (each for each in clear_ranges(PATH, sampling, odds) if each.duration):
        take = np.searchsorted(sampling.cuts, float(clear.start + clear.end) / 2)
        for time in sampling.times[(odds > 0) & (sampling.takes == take)]:
            assert max(clear.start - time, time - clear.end) >= 28


def test_one_weak_frame_is_a_fluke_and_one_plain_frame_is_not():
    weak, plain = (np.array([-8, -8, odds, -8]) for odds in (0.5, 3.0))
    assert not list(matches_in(PATH, sampled(weak), weak))
    assert [(match.range.start, match.range.end) for match in matches_in(PATH, sampled(plain), plain)] == [(3.5, 4.5)]


def test_a_long_take_stays_usable_away_from_what_is_avoided():
    odds = np.where(np.arange(60) == 20, 4.0, -8)
    assert [(each.start, each.end) for each in clear_ranges(PATH, sampled(odds), odds)] == [(0, 8), (70, 120)]
