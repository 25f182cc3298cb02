"""How loud a clip's own sound is in the band of the voice, where laughter and cheers make bursts."""

from collections.abc import Iterable

import numpy as np

from cutscore.analysis.series import span_means
from cutscore.analysis.sound.spectrum import FULL_SCALE_POWER, MEL_CENTRES, spectrum_of
from cutscore.core import Floats

SILENT_DB = -70.0
_IS_VOICE = (MEL_CENTRES > 200) & (MEL_CENTRES < 4000)  # Hertz: above wind and handling noise.


def voice_levels(blocks: Iterable[Floats], edges: Floats) -> Floats:
    """The level in dB between each two `edges`, which are seconds from the first sample."""
    spectrum = spectrum_of(blocks)
    voice, frames = (spectrum.mel / FULL_SCALE_POWER)[:, _IS_VOICE].sum(axis=1), spectrum.frames_at(edges)
    return 10 * np.log10(span_means(voice, frames[:-1], frames[1:]) + 10 ** (SILENT_DB / 10))
