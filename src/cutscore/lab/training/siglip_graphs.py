"""SigLIP's two towers as ONNX graphs that name its quantised weights but hold none of them."""

from onnx import TensorProto

from cutscore.analysis.models.converted import Weights
from cutscore.analysis.models.siglip import LAYERS, PATCH_SIDE, SIDE, TOKENS, WIDTH
from cutscore.lab.training.graph_builder import GraphBuilder

_HEADS = 12
_FAINTEST_TOKEN = 1e-6


class _Tower(GraphBuilder):
    """Values are shaped (1, tokens, width)."""

    def dense(self, x: str, *names: str) -> list[str]:
        """Each named layer's output. Tokens are scaled to one size first, or a few huge ones would blur the rest."""
        size = self.add("ReduceMax", self.add("Abs", x), axes=[-1])
        size = self.add("Max", size, self.constant(_FAINTEST_TOKEN, "f4"))
        even = self.add("Div", x, size)
        products = (self.add_runtime_operator("DynamicQuantizeMatMul", even, f"{n}.weight", f"{n}.step") for n in names)
        return [
            self.add("Add", self.add("Mul", product, size), f"{name}.bias")
            for name, product in zip(names, products, strict=True)
        ]

    def normalised(self, x: str, name: str) -> str:
        return self.add("LayerNormalization", x, f"{name}.weight", f"{name}.bias", epsilon=1e-6)

    def attended(self, parts: list[str], name: str) -> str:
        """Attention over the queries, keys and values in `parts`."""
        mixed = self.add_runtime_operator("MultiHeadAttention", *parts, num_heads=_HEADS)
        return self.dense(mixed, f"{name}.out_proj")[0]

    def with_perceptron(self, x: str, normaliser: str, name: str) -> str:
        wide = self.add_runtime_operator("FastGelu", *self.dense(self.normalised(x, normaliser), f"{name}.fc1"))
        return self.add("Add", x, *self.dense(wide, f"{name}.fc2"))

    def encoded(self, embedded: str) -> str:
        x = self.add("Add", embedded, "embeddings.position_embedding.weight")
        for layer in (f"encoder.layers.{number}" for number in range(LAYERS)):
            names = (f"{layer}.self_attn.{part}_proj" for part in "qkv")
            parts = self.dense(self.normalised(x, f"{layer}.layer_norm1"), *names)
            x = self.add("Add", x, self.attended(parts, f"{layer}.self_attn"))
            x = self.with_perceptron(x, f"{layer}.layer_norm2", f"{layer}.mlp")
        return x

    def part(self, x: str, axis: int, start: int, stop: int) -> str:
        return self.add("Slice", x, *(self.constant([value]) for value in (start, stop, axis)))


def picture_graph(weights: Weights) -> bytes:
    """From a picture's patches to its embedding, which a learnt probe gathers from them by attention."""
    net = _Tower(weights)
    x = net.normalised(net.encoded(*net.dense("patches", "embeddings.patch_embedding")), "post_layernorm")
    probe, seen = (net.dense(each, "head.attention.in_proj")[0] for each in ("head.probe", x))
    parts = [net.part(each, 2, at * WIDTH, (at + 1) * WIDTH) for at, each in enumerate([probe, seen, seen])]
    output = net.with_perceptron(net.attended(parts, "head.attention"), "head.layernorm", "head.mlp")
    patches = "patches", TensorProto.FLOAT, [1, (SIDE // PATCH_SIDE) ** 2, 3 * PATCH_SIDE**2]
    return net.finished("siglip_picture", [patches], [(output, TensorProto.FLOAT, [1, 1, WIDTH])])


def phrase_graph(weights: Weights) -> bytes:
    """From a phrase's padded tokens to its embedding, which is read at the last of them."""
    net = _Tower(weights)
    rows, steps = (net.add("Gather", f"embeddings.token_embedding.{part}", "tokens") for part in ("weight", "step"))
    x = net.add("Mul", net.add("Cast", rows, to=TensorProto.FLOAT), net.add("Unsqueeze", steps, net.constant([2])))
    (output,) = net.dense(net.normalised(net.part(net.encoded(x), 1, TOKENS - 1, TOKENS), "final_layer_norm"), "head")
    tokens = "tokens", TensorProto.INT64, [1, TOKENS]
    return net.finished("siglip_phrase", [tokens], [(output, TensorProto.FLOAT, [1, 1, WIDTH])])
