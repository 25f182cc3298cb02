"""What the catalogue's search knows ahead: what usual footage looks like, and what PDSM listens for."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import safetensors.numpy

from cutscore.arrays import Floats
from cutscore.match.matcher import Matcher
from cutscore.models.runtime import WEIGHTS

SHIPPED = WEIGHTS / "landmarks.safetensors"
AXES = 6


@dataclass(frozen=True)
class Landmarks:
    views: Floats
    """(clips, 1024): the mean picture features of each of some unedited clips."""
    centre: Floats
    encoder: Floats
    """(46, AXES): from sound features, less the centre, to codes that have a spread of 1."""
    decoder: Floats
    """(AXES, 46): back to the likeliest sound."""

    def codes_of(self, sound: Floats) -> Floats:
        return (sound - self.centre) @ self.encoder

    def sound_of(self, codes: Floats) -> Floats:
        return codes @ self.decoder + self.centre

    def usual_songs(self, matcher: Matcher) -> Floats:
        """The pseudo song of each view, each taken as a clip of its own."""
        return np.concatenate([matcher.pseudo_song(view[None]) for view in self.views])

    @cached_property
    def version(self) -> str:
        """Codes made under another version mean something else."""
        return hashlib.sha256(self.centre.tobytes() + self.encoder.tobytes()).hexdigest()[:8]


@cache
def load_landmarks() -> Landmarks:
    return Landmarks(**safetensors.numpy.load_file(SHIPPED))
