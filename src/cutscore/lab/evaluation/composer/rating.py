"""Rates recordings with Audiobox Aesthetics (Tjandra et al. 2025). It only measures: nothing is tuned against it."""

from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
import torch
from safetensors.torch import load_file

from cutscore.analysis.models.fetching import Published
from cutscore.core import Floats, Progress, log
from cutscore.media.audio import frames_of, resampled
from cutscore.media.writer import SAMPLE_RATE

SCALES = {"enjoyment": ("CE", 5.06865, 1.93029), "production quality": ("PQ", 6.57505, 1.51466)}
"""Each scale's output of the model, and the mean and deviation that put it between 1 and 10."""

_WEIGHTS = Published(
    "the rating model",
    "facebook/audiobox-aesthetics",
    "9b1dd8e5df9af7216e836a98974fe3b82c56ded6",
    "model.safetensors",
    415_472_992,
    "a5a3c2412649cc2384ec525ffd5180ce6c4778f43bed6108e0a1303de04d014e",
)
_RATE, _SECONDS = 16_000, 10


def load_rater(progress: Progress) -> Callable[[Floats], Floats] | None:
    """What gives the SCALES for the middle ten seconds of a stereo sound, or None without the model's package."""
    if not find_spec("audiobox_aesthetics"):
        log.warning("No ratings: they need `uv pip install --no-deps audiobox-aesthetics`.")
        return None
    from audiobox_aesthetics.model.aes import AesMultiOutput

    model = AesMultiOutput(proj_num_layer=5, proj_ln=True).eval()
    model.load_state_dict(load_file(_WEIGHTS.fetch(progress)))

    @torch.inference_mode()
    def rate(sound: Floats) -> Floats:
        start = max(len(sound) - _SECONDS * SAMPLE_RATE, 0) // 2
        middle = sound[start : start + _SECONDS * SAMPLE_RATE].mean(axis=1, keepdims=True)
        mono = np.concatenate(list(resampled(frames_of([middle], SAMPLE_RATE), rate=_RATE, channels=1)))
        outputs = model({"wav": torch.from_numpy(mono).reshape(1, 1, -1)})
        return np.array([float(outputs[name]) * deviation + mean for name, mean, deviation in SCALES.values()])

    return rate
