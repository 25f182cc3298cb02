"""Whisper as two ONNX graphs that name its weights but hold none of them.

Unlike the published exports, the encoder takes any length up to 30 s, and the decoder also returns its attention.
"""

from onnx import TensorProto

from cutscore.analysis.models.converted import Weights
from cutscore.analysis.models.whisper import BANDS, HEADS, LAYERS, WIDTH, weights_of
from cutscore.lab.training.graph_builder import GraphBuilder, Port

_HEAD_WIDTH = WIDTH // HEADS
_FLOAT = TensorProto.FLOAT


class _Builder(GraphBuilder):
    def dense(self, x: str, name: str) -> str:
        bias = ["", f"{name}.bias"] if f"{name}.bias" in self.weights else []  # After an absent zero point.
        return self.add_runtime_operator("DynamicQuantizeMatMul", x, f"{name}.weight", f"{name}.scale", *bias)

    def normalised(self, x: str, name: str) -> str:
        return self.add("LayerNormalization", x, f"{name}.weight", f"{name}.bias")

    def feed_forward(self, x: str, layer: str) -> str:
        wide = self.dense(self.normalised(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return self.add("Add", x, self.dense(self.add_runtime_operator("Gelu", wide), f"{layer}.fc2"))

    def by_head(self, x: str, name: str) -> str:
        """A dense layer's output as (1, heads, places, 64)."""
        split = self.add("Reshape", self.dense(x, name), self.constant([1, -1, HEADS, _HEAD_WIDTH]))
        return self.add("Transpose", split, perm=[0, 2, 1, 3])

    def attend(self, x: str, keys: str, values: str, name: str) -> tuple[str, str]:
        """For one token: what the attention adds to its state, and the attention itself."""
        queries = self.by_head(x, f"{name}.q_proj")
        scores = self.add_runtime_operator("FusedMatMul", queries, keys, transB=1, alpha=_HEAD_WIDTH**-0.5)
        attention = self.add("Softmax", scores)
        joined = self.add("Reshape", self.add("MatMul", attention, values), self.constant([1, 1, WIDTH]))
        return self.dense(joined, f"{name}.out_proj"), attention


def whisper_graphs(weights: Weights) -> dict[str, bytes]:
    """Each of `GRAPHS`. Only the shapes and types of the weights are read."""
    builders = {"encoder": _encoder, "decoder": _decoder}
    return {part: build(_Builder(weights_of(part, weights))) for part, build in builders.items()}


def _encoder(net: _Builder) -> bytes:
    x = "mel"
    for stride in (1, 2):
        name = f"encoder.conv{stride}"
        x = net.add("Conv", x, f"{name}.weight", f"{name}.bias", strides=[stride], pads=[1, 1])
        x = net.add_runtime_operator("Gelu", x)
    places = net.add("Slice", "encoder.embed_positions.weight", net.constant([0]), net.add("Shape", x, start=2))
    x = net.add("Add", net.add("Transpose", x, perm=[0, 2, 1]), places)
    for layer in (f"encoder.layers.{number}" for number in range(LAYERS)):
        y = net.normalised(x, f"{layer}.self_attn_layer_norm")
        projections = [net.dense(y, f"{layer}.self_attn.{part}_proj") for part in "qkv"]
        y = net.add_runtime_operator("MultiHeadAttention", *projections, num_heads=HEADS)
        x = net.feed_forward(net.add("Add", x, net.dense(y, f"{layer}.self_attn.out_proj")), layer)
    x = net.normalised(x, "encoder.layer_norm")
    names = [f"decoder.layers.{number}.encoder_attn.{part}_proj" for number in range(LAYERS) for part in "kv"]
    heard = [_keys_or_values(net.by_head(x, name), "frames") for name in names]
    return net.finished("whisper_encoder", [("mel", _FLOAT, [1, BANDS, "hops"])], heard)


def _decoder(net: _Builder) -> bytes:
    token = net.add("Cast", net.add("Gather", "decoder.tokens", "token"), to=_FLOAT)
    x = net.add("Add", token, net.add("Gather", "decoder.embed_positions.weight", "place"))
    present, attentions = [], []
    for number in range(LAYERS):
        layer, pair = f"decoder.layers.{number}", {"k": 2 * number, "v": 2 * number + 1}
        y = net.normalised(x, f"{layer}.self_attn_layer_norm")
        for part, place in pair.items():
            present.append(net.add("Concat", f"past{place}", net.by_head(y, f"{layer}.self_attn.{part}_proj"), axis=2))
        x = net.add("Add", x, net.attend(y, present[-2], present[-1], f"{layer}.self_attn")[0])
        y = net.normalised(x, f"{layer}.encoder_attn_layer_norm")
        y, attention = net.attend(y, f"heard{pair['k']}", f"heard{pair['v']}", f"{layer}.encoder_attn")
        attentions.append(attention)
        x = net.feed_forward(net.add("Add", x, y), layer)
    logits = net.dense(net.normalised(x, "decoder.layer_norm"), "decoder.embed_tokens")
    inputs: list[Port] = [(name, TensorProto.INT64, [1, 1]) for name in ("token", "place")]
    inputs += [_keys_or_values(f"past{place}", "tokens") for place in range(2 * LAYERS)]
    inputs += [_keys_or_values(f"heard{place}", "frames") for place in range(2 * LAYERS)]
    outputs: list[Port] = [
        (logits, _FLOAT, [1, 1, "vocabulary"]),
        (net.add("Concat", *attentions, axis=0), _FLOAT, [LAYERS, HEADS, 1, "frames"]),
        *(_keys_or_values(name, "one more token") for name in present),
    ]
    return net.finished("whisper_decoder", inputs, outputs)


def _keys_or_values(name: str, length: str) -> Port:
    return name, _FLOAT, [1, HEADS, length, _HEAD_WIDTH]
