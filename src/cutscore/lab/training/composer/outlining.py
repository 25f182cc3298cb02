"""Collects the outlines of the training pieces."""

from itertools import pairwise

import numpy as np

from cutscore.composer.form import THEME_BARS
from cutscore.composer.manners import CHORD_TRAITS, PART_TRAITS
from cutscore.composer.outlines import GIVEN, PASSAGE, Outlines
from cutscore.composer.parts import BASS, HARMONY, MELODY
from cutscore.composer.sheet import MOST_AIM, REGISTER_WIDTH, TWO_HANDED_PIANO, Sheet
from cutscore.lab.training.composer.corpus import pieces_in
from cutscore.lab.training.composer.description import passage_starts
from cutscore.lab.training.composer.transcription import MIDDLE_PITCH

_OUTLINES_A_PIECE, _OUTLINES_A_PIANO_PIECE = 2, 4
_LEAST_MELODY_BARS, _LEAST_PITCHES, _LEAST_CHORDS, _LEAST_CHANGES = 5, 4, 3, 4
_FEW_OUTLINES = 10
_LEAST_MELODY_NOTES = 20
_MOST_REPEATED = 0.45  # share of its notes: a singer has words to make more of them interesting, but a player has not
_MOST_OUT_OF_KEY, _MOST_FOREIGN_CHORDS, _LEAST_CHORD_TONES = 4, 4, 3  # classes
_OUT_OF_KEY, _CHORD_TONES = PART_TRAITS.index("out_of_key"), PART_TRAITS.index("chord_tones")
_FOREIGN_CHORDS = CHORD_TRAITS.index("foreign_chords")


def outlines_of(corpus: Sheet) -> Outlines:
    """Pairs of neighbouring passages that could carry a theme. Where those are few, every piece gives one."""
    rng, pieces = np.random.default_rng(0), [piece for piece in pieces_in(corpus) if not piece["signature"][0]]
    outlines = []
    for piece in pieces:
        passages = [each for each in np.split(piece, passage_starts(piece)[1:]) if _carries_a_theme(each)]
        pairs = [pair for pair in pairwise(passages) if _contrast(*pair)]
        is_piano = piece["instrument"][0, HARMONY] == TWO_HANDED_PIANO
        chosen = rng.permutation(len(pairs))[: _OUTLINES_A_PIANO_PIECE if is_piano else _OUTLINES_A_PIECE]
        outlines += [pairs[index] for index in chosen]
    if len(outlines) < _FEW_OUTLINES:
        outlines += [(_fullest_passage(piece),) * 2 for piece in pieces]
    return np.array([[_passage(each) for each in pair] for pair in outlines], PASSAGE)


def _fullest_passage(piece: Sheet) -> Sheet:
    """A theme's length of the piece, from the first bar after which the melody, and then the rest, play most."""
    fullness = np.convolve(
        piece["playing"].sum(axis=1) + 10 * piece["playing"][:, MELODY], np.ones(THEME_BARS), "valid"
    )
    return piece[fullness.argmax() :][:THEME_BARS]


def _carries_a_theme(bars: Sheet) -> bool:
    """Whether a tune that moves opens the passage and fills most of it, over chords that change, all near the key."""
    playing, first = bars["playing"], bars[0]
    tune = bars["pitch"][:, MELODY][bars["pitch"][:, MELODY] > 0]
    return bool(
        len(bars) == THEME_BARS
        and playing[0, MELODY]
        and playing[:, MELODY].sum() >= _LEAST_MELODY_BARS
        and len(tune) >= _LEAST_MELODY_NOTES
        and np.unique(tune).size >= _LEAST_PITCHES
        and np.mean(np.diff(tune) == 0) <= _MOST_REPEATED
        and np.unique(bars["chord"]).size >= _LEAST_CHORDS
        and np.count_nonzero(np.diff(bars["chord"].ravel())) >= _LEAST_CHANGES
        and playing[:, [BASS, HARMONY]].any(axis=1).all()
        and first["manner"][: HARMONY + 1, _OUT_OF_KEY].max() <= _MOST_OUT_OF_KEY
        and (first["manner"][HARMONY, _CHORD_TONES] >= _LEAST_CHORD_TONES or not playing[:, HARMONY].any())
        and first["chord_manner"][_FOREIGN_CHORDS] <= _MOST_FOREIGN_CHORDS
    )


def _contrast(first: Sheet, second: Sheet) -> bool:
    """Whether the second is another tune in the same mode."""
    has_same_rhythm = (first["strength"][:, MELODY] == second["strength"][:, MELODY]).all(axis=1)
    return bool(first["minor"][0] == second["minor"][0] and has_same_rhythm.mean() < 0.5)


def _passage(bars: Sheet) -> tuple[object, ...]:
    notes = bars["strength"].sum(axis=2).clip(max=MOST_AIM)
    grooves = (bars["strength"][:, None] == bars["strength"]).all(axis=3).argmax(axis=1)
    chord_form = (bars["chord"][..., None] == bars["chord"].ravel()).argmax(axis=2)
    first = bars[:1].copy()
    # A part that the piece lacks is still asked for at the cadence.
    for role, pitch in MIDDLE_PITCH.items():
        first["register"][:, role] = first["register"][0, role] or pitch // REGISTER_WIDTH
    return (*(first[name][0] for name in ("minor", "tempo", *GIVEN)), notes, bars["density"], grooves, chord_form)
