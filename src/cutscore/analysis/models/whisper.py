"""Whisper base (Radford et al. 2022), which writes down speech. Its graphs are shipped; its weights are fetched."""

import json
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from cutscore.analysis.models.converted import Converted, Weights
from cutscore.analysis.models.fetching import Published
from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.core import Floats, Progress

LAYERS, HEADS, WIDTH, BANDS = 6, 8, 512, 80
GRAPHS = {part: WEIGHTS / f"whisper.{part}.onnx" for part in ("encoder", "decoder")}
WINDOW_SECONDS = 30
"""How much sound it was trained to hear at once."""

_RATE, _WINDOW, _HOP = 16000, 400, 160
_INT8_LIMIT = 63  # Seven bits, or the sums of processors without VNNI would overflow.
_published = partial(Published, "the speech model", "openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb")
_MODEL = _published(
    "model.safetensors", 290_403_936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"
)
_TOKENIZER = _published("tokenizer.json", 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566")
_SETTINGS = _published(
    "generation_config.json", 3807, "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4"
)


def _quantised(published: Mapping[str, NDArray[Any]]) -> Weights:
    """Each dense layer as (inputs, outputs) in int8, with a scale for each output. The rest stays as it is."""
    weights = {}
    for key, array in published.items():
        name = key.removeprefix("model.")
        if array.ndim == 2 and "embed_positions" not in name:
            scale = abs(array).max(axis=1) / _INT8_LIMIT
            weights[name] = np.round(array.T / scale).astype(np.int8)
            weights[name.replace(".weight", ".scale")] = scale
        else:
            weights[name] = array
    # The decoder's last layer is also its table of tokens, for which seven bits are too few.
    return weights | {"decoder.tokens": published["model.decoder.embed_tokens.weight"].astype(np.float16)}


CONVERTED = Converted(_MODEL, "int8.safetensors", _quantised)


def prepare_whisper(progress: Progress) -> None:
    CONVERTED.prepare(progress)
    _TOKENIZER.fetch(progress)
    _SETTINGS.fetch(progress)


def weights_of(part: str, weights: Weights) -> Weights:
    """Those that one of the `GRAPHS` binds. The encoder's also makes the keys and values that the decoder looks at."""

    def is_encoders(name: str) -> bool:
        return name.startswith("encoder") or "encoder_attn.k_proj" in name or "encoder_attn.v_proj" in name

    return {name: array for name, array in weights.items() if is_encoders(name) == (part == "encoder")}


@cache
def settings() -> dict[str, Any]:
    """The publisher's numbers of special tokens, and the attention heads that follow the words through the sound."""
    return json.loads(_SETTINGS.fetch().read_bytes())


def text_of(tokens: list[int]) -> str:
    return _tokenizer().decode(tokens)


class Decoding:
    """The state of one transcript of mono samples at 16 kHz, which are padded with silence to `seconds`."""

    def __init__(self, samples: Floats, seconds: int) -> None:
        encoder, self._decoder = _networks()
        heard = encoder.outputs(mel=_log_mel(samples, seconds)[None])
        self._heard = {f"heard{number}": array for number, array in enumerate(heard)}
        self._past = [np.zeros((1, HEADS, 0, WIDTH // HEADS), np.float32)] * (2 * LAYERS)

    def step(self, token: int) -> tuple[Floats, Floats]:
        """Add a token. Returns the next one's logits, and the attention (heads, 50 frames a second) that gave them."""
        past = {f"past{number}": array for number, array in enumerate(self._past)}
        place = np.array([[self._past[0].shape[2]]], np.int64)
        inputs: dict[str, Any] = {"token": np.array([[token]], np.int64), "place": place, **past, **self._heard}
        logits, attention, *self._past = self._decoder.outputs(**inputs)
        layers, heads = zip(*settings()["alignment_heads"], strict=True)
        return logits[0, 0], attention[layers, heads, 0]


def _log_mel(samples: Floats, seconds: int) -> Floats:
    """(80, 100 frames a second), scaled as in Whisper's training."""
    padded = np.pad(np.pad(samples, (0, seconds * _RATE - len(samples))), _WINDOW // 2, "reflect")
    frames = sliding_window_view(padded, _WINDOW)[:-1:_HOP] * np.hanning(_WINDOW + 1)[:-1]
    power = abs(np.fft.rfft(frames)) ** 2
    bels = np.log10(np.maximum(_mel_filters() @ power.T, 1e-10))
    return (np.maximum(bels, bels.max() - 8) / 4 + 1).astype(np.float32)


@cache
def _mel_filters() -> Floats:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz, at 15 mels, and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(_RATE / 2000) / step, BANDS + 2)
    edges = 1000 * np.where(mels < 15, mels / 15, np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(_WINDOW, 1 / _RATE)
    corners = sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, each, [0, 2 / (each[2] - each[0]), 0]) for each in corners])


@cache
def _networks() -> list[Network]:
    weights = CONVERTED.load()
    return [Network(graph, weights_of(part, weights)) for part, graph in GRAPHS.items()]


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(_TOKENIZER.fetch())).compile()
