"""An outline is how two passages of one training piece are arranged: who plays, how much, and in what manner.

It holds no pitch, rhythm or chord. A candidate takes one that suits its mood and its players, and whose notes rise and
fall much as the picture does.
"""

import numpy as np
from numpy.typing import NDArray

from cutscore.composer.chords import MINOR
from cutscore.composer.ensemble import Ensemble
from cutscore.composer.form import THEME_BARS
from cutscore.composer.manners import PART_TRAITS
from cutscore.composer.moods import Character
from cutscore.composer.parts import DRUMS, HARMONY, MELODY, PAD, ROLES
from cutscore.composer.sheet import BAR, REGISTER_WIDTH, TWO_HANDED_PIANO, tempo_class
from cutscore.composer.tempo import Pulse
from cutscore.core import Flags

type Outlines = NDArray[np.void]
"""(outlines, 2) of PASSAGE."""

GIVEN = ("instrument", "register", "manner", "chord_manner")  # the fields that go onto a sheet as they are
PASSAGE = np.dtype(
    [
        *((name, BAR[name]) for name in ("minor", "tempo", *GIVEN)),
        *((name, "i1", (THEME_BARS, len(ROLES))) for name in ("notes", "onsets")),
        ("groove", "i1", (THEME_BARS, len(ROLES))),  # the first bar in which the part has the same rhythm
        ("chord_form", "i1", (THEME_BARS, 2)),  # for each half bar, the first that has the same chord
    ]
)
_LEAST_CHOICE = 40  # outlines: a wish that would leave fewer is passed over
_TEMPO_CLASSES = 2  # of about 12 beats a minute, by which an outline may be slower or faster than the score
_HIGHEST_LEFT_HAND = 63  # mean pitch, above which a piano alone sounds thin
_MOST_BARS = 6  # of a passage
_OFF_EIGHTH = PART_TRAITS.index("off_eighth")


def suited(outlines: Outlines, character: Character, ensemble: Ensemble, pulse: Pulse) -> Outlines:
    """Those that are nearest to what the mood and the style ask for."""
    first, roles = outlines[:, 0], list(ensemble.players)
    plays = outlines["notes"].any(axis=2)
    is_two_handed = first["instrument"][:, HARMONY] == TWO_HANDED_PIANO
    sixteenths = (outlines["manner"][..., _OFF_EIGHTH] * plays)[..., roles].max(axis=(1, 2))
    # Slow music rests on its pad and quick music on its drums. The other may come and go.
    constant = [role for role in roles if role not in (MELODY, DRUMS if character.is_legato else PAD)]
    wishes: list[Flags] = [
        is_two_handed == ensemble.is_solo,
        (np.count_nonzero(outlines["notes"], axis=2)[..., constant] >= _MOST_BARS).all(axis=(1, 2)),
        first["minor"] == (character.tonality.tonic >= MINOR),
        plays.any(axis=1)[:, roles].all(axis=1) | (DRUMS in roles and not character.is_legato),
        (outlines["register"][..., HARMONY] * REGISTER_WIDTH < _HIGHEST_LEFT_HAND).all(axis=1) | (not ensemble.is_solo),
        sixteenths <= (1 if pulse.metre.is_swung else np.inf),
        abs(first["tempo"] - tempo_class(pulse.mean_tempo / pulse.metre.pace)) <= _TEMPO_CLASSES,
    ]
    kept = np.ones(len(outlines), bool)
    for wish in wishes:
        kept &= wish if np.count_nonzero(kept & wish) >= _LEAST_CHOICE else True
    notes = outlines["notes"][..., roles].sum(axis=(1, 2, 3))
    least, most = np.quantile(notes[kept], character.busyness, method="nearest")
    return outlines[kept & (least <= notes) & (notes <= most)]
