"""MobileNetV3-Large (Howard et al. 2019) as an ONNX graph that names timm's weights but holds none of them."""

from collections.abc import Mapping

from onnx import TensorProto

from cutscore.analysis.models.backbone import CLASSES
from cutscore.core import Floats
from cutscore.lab.training.graph_builder import GraphBuilder, Port

_BLOCKS_IN_STAGE = (1, 2, 3, 4, 2, 3)
_HALVING_STAGES = (1, 2, 3, 5)
_FIRST_HARD_SWISH_STAGE = 3
_MAP_STAGES = (1, 2, 4, 5)  # The last at each stride from 4 to 32.


class _Builder(GraphBuilder):
    def convolve(self, x: str, name: str, *, stride: int = 1) -> str:
        channels, per_group, side, _ = self.weights[f"{name}.weight"].shape
        parameters = [key for key in (f"{name}.weight", f"{name}.bias") if key in self.weights]
        groups = channels if per_group == 1 else 1
        return self.add("Conv", x, *parameters, group=groups, strides=[stride] * 2, pads=[side // 2] * 4)

    def normalise(self, x: str, name: str) -> str:
        parameters = [f"{name}.{part}" for part in ("weight", "bias", "running_mean", "running_var")]
        return self.add("BatchNormalization", x, *parameters, epsilon=1e-5)

    def block(self, x: str, name: str, *, stride: int, activation: str) -> str:
        def layer(y: str, convolution: str, number: int, stride: int = 1) -> str:
            return self.normalise(self.convolve(y, f"{name}.{convolution}", stride=stride), f"{name}.bn{number}")

        if f"{name}.conv_pwl.weight" not in self.weights:  # The first block does not widen.
            return self.add("Add", x, layer(self.add(activation, layer(x, "conv_dw", 1)), "conv_pw", 2))
        y = self.add(activation, layer(self.add(activation, layer(x, "conv_pw", 1)), "conv_dw", 2, stride))
        if f"{name}.se.conv_reduce.weight" in self.weights:
            squeezed = self.add("Relu", self.convolve(self.add("GlobalAveragePool", y), f"{name}.se.conv_reduce"))
            gate = self.add("HardSigmoid", self.convolve(squeezed, f"{name}.se.conv_expand"), alpha=1 / 6)
            y = self.add("Mul", y, gate)
        y = layer(y, "conv_pwl", 3)
        same_width = self.weights[f"{name}.conv_pw.weight"].shape[1] == len(self.weights[f"{name}.conv_pwl.weight"])
        return self.add("Add", x, y) if same_width and stride == 1 else y


def backbone_graph(weights: Mapping[str, Floats]) -> bytes:
    """A graph from normalised pictures (n, 3, height, width) to logits, then the feature maps.

    Only the shapes of `weights` are read.
    """
    net, maps = _Builder(weights), []
    x = net.add("HardSwish", net.normalise(net.convolve("pictures", "conv_stem", stride=2), "bn1"))
    for stage, blocks in enumerate(_BLOCKS_IN_STAGE):
        activation = "HardSwish" if stage >= _FIRST_HARD_SWISH_STAGE else "Relu"
        for block in range(blocks):
            stride = 2 if block == 0 and stage in _HALVING_STAGES else 1
            x = net.block(x, f"blocks.{stage}.{block}", stride=stride, activation=activation)
        if stage in _MAP_STAGES:
            maps.append(x)
    x = net.add("HardSwish", net.normalise(net.convolve(x, "blocks.6.0.conv"), "blocks.6.0.bn1"))
    x = net.add("Flatten", net.add("HardSwish", net.convolve(net.add("GlobalAveragePool", x), "conv_head")))
    logits = net.add("Gemm", x, "classifier.weight", "classifier.bias", transB=1)
    pictures: Port = "pictures", TensorProto.FLOAT, ["n", 3, "height", "width"]
    outputs: list[Port] = [(name, TensorProto.FLOAT, ["n", *(f"{name} {side}" for side in "chw")]) for name in maps]
    return net.finished("mobilenetv3_large", [pictures], [(logits, TensorProto.FLOAT, ["n", CLASSES]), *outputs])
