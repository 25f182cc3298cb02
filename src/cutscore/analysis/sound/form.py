"""A song's form: its sections, their phrases, and its choruses."""

from typing import NamedTuple

import numpy as np

from cutscore.analysis.sound.choruses import chorus_bars
from cutscore.analysis.sound.repeats import bars_of
from cutscore.analysis.sound.sections import phrase_bars, section_bars
from cutscore.analysis.sound.spectrum import Spectrum
from cutscore.core import Floats


class Form(NamedTuple):
    """All times are seconds. Every chorus starts with a section, and every section with a phrase."""

    sections: Floats
    phrases: Floats
    choruses: Floats


def form_of(spectrum: Spectrum, downbeats: Floats, swells: Floats, singing: Floats) -> Form:
    forms = []
    for bars in bars_of(spectrum, downbeats, swells, singing):
        edges = section_bars(bars)
        forms.append([bars.lines[each] for each in (edges[:-1], phrase_bars(bars, edges), chorus_bars(bars, edges))])
    return Form(*map(np.concatenate, zip(*forms, strict=True)))
