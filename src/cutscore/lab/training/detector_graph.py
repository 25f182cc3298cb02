"""DETR with ResNet-50 as an ONNX graph that names its weights but holds none of them.

The convolutions run on bytes. The range that each of their results may take is measured on footage, and is in the graph.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from pathlib import Path

import numpy as np
from onnx import TensorProto

from cutscore.analysis.models.converted import Weights
from cutscore.analysis.models.detector import BACKBONE, DETECTOR, DETECTOR_AREA, GRAPH, WIDTH, detector_inputs
from cutscore.analysis.models.runtime import Network
from cutscore.core import Floats, Pixels, Progress
from cutscore.core.outputs import check_writable, make_folder, written_whole
from cutscore.lab.training.graph_builder import GraphBuilder, Port
from cutscore.lab.training.index_files import read_index
from cutscore.media.shots import shot_thumbnails
from cutscore.request.jobs import TrainRequest

_BLOCKS_IN_STAGE = (3, 4, 6, 3)
_LAYERS, _HEADS, _QUERIES, _CLASSES = 6, 8, 100, 92
_IMAGENET_MEAN, _IMAGENET_SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_INPUTS: list[Port] = [
    ("picture", TensorProto.UINT8, [1, "height", "width", 3]),
    ("places", TensorProto.FLOAT, ["tokens", WIDTH]),
]
_FRAMES_A_CLIP, _FRAMES_A_SECOND = 2, Fraction(1, 4)


def train_detector(request: TrainRequest, progress: Progress) -> list[Path]:
    """Write the graph, with ranges measured on the `train` split of the folder `footage`."""
    file = request.output / GRAPH.name
    if request.output.exists():
        check_writable(file, inputs=[], overwrite=request.overwrite)
    DETECTOR.prepare(progress)
    weights = DETECTOR.load()
    backbone = {name: array for name, array in weights.items() if name.startswith(BACKBONE)}
    gauge = Network(_Detr(backbone, None).graph(), backbone)
    pictures = _pictures(request.data / "footage", progress)
    extremes = np.array([gauge.outputs(**detector_inputs(picture)) for picture in pictures])
    make_folder(request.output)
    with written_whole(file) as draft:
        # The usual picture's extremes: clipping a rare peak costs less than coarser steps for all the rest.
        draft.write_bytes(_Detr(weights, np.median(extremes, axis=0).reshape(-1, 2)).graph())
    return [file]


def _pictures(folder: Path, progress: Progress) -> Iterator[Pixels]:
    clips = [folder / row["file"] for row in read_index(folder, "file", "split") if row["split"] == "train"]
    for done, clip in enumerate(clips, 1):
        yield from shot_thumbnails(clip, Fraction(0), count=_FRAMES_A_CLIP, rate=_FRAMES_A_SECOND, area=DETECTOR_AREA)
        progress("Measuring ranges", done, len(clips))


class _Detr(GraphBuilder):
    """`ranges` has the least and the most of each result in the backbone. With none, the graph measures those."""

    def __init__(self, weights: Weights, ranges: Floats | None) -> None:
        super().__init__(weights)
        self._ranges, self._numbers = ranges, count()
        self._extremes: list[str] = []

    def graph(self) -> bytes:
        features = self._backbone()
        if self._ranges is None:
            return self.finished("ranges", _INPUTS, [(name, TensorProto.FLOAT, []) for name in self._extremes])
        found = self._decoded(self._encoded(features))
        chances = self.add("Softmax", self._dense(found, "class_labels_classifier"))
        for layer, activation in enumerate(("Relu", "Relu", "Sigmoid")):
            found = self.add(activation, self._dense(found, f"bbox_predictor.layers.{layer}"))
        outputs = [(chances, TensorProto.FLOAT, [_QUERIES, _CLASSES]), (found, TensorProto.FLOAT, [_QUERIES, 4])]
        return self.finished("detr_resnet_50", _INPUTS, outputs)

    def _backbone(self) -> str:
        x = self.add("Cast", "picture", to=TensorProto.FLOAT)
        for operator, values in ("Sub", _IMAGENET_MEAN), ("Div", _IMAGENET_SPREAD):
            x = self.add(operator, x, self.constant(255 * np.array(values), "f4"))
        x = self._rounded(self.add("Transpose", x, perm=[0, 3, 1, 2]))
        x = self._rectified(self._convolved(x, "conv1", stride=2))
        x = self._rounded(self.add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4))
        for stage, blocks in enumerate(_BLOCKS_IN_STAGE, 1):
            for block in range(blocks):
                name, stride = f"layer{stage}.{block}", 2 if stage > 1 and block == 0 else 1
                y = self._rectified(self._convolved(x, f"{name}.conv1"))
                y = self._rectified(self._convolved(y, f"{name}.conv2", stride=stride))
                y = self._rounded(self._convolved(y, f"{name}.conv3"))
                if block == 0:
                    x = self._rounded(self._convolved(x, f"{name}.downsample.0", stride=stride))
                x = self._rectified(self.add("Add", x, y))
        return x

    def _convolved(self, x: str, name: str, *, stride: int = 1) -> str:
        layer = BACKBONE + name
        kernel = self.add("DequantizeLinear", f"{layer}.weight", f"{layer}.scale", axis=0)
        pads = [self.weights[f"{layer}.weight"].shape[-1] // 2] * 4
        return self.add("Conv", x, kernel, f"{layer}.bias", strides=[stride] * 2, pads=pads)

    def _rectified(self, x: str) -> str:
        return self._rounded(self.add("Relu", x))

    def _rounded(self, x: str) -> str:
        """To bytes and back. ONNX Runtime joins the steps between two of these into one that works on bytes."""
        if self._ranges is None:
            self._extremes += [self.add(operator, x, keepdims=0) for operator in ("ReduceMin", "ReduceMax")]
            return x
        least, most = self._ranges[next(self._numbers)]
        step = (most - min(least, 0)) / 255
        scale = self.constant(step, "f4"), self.constant(round(-min(least, 0) / step), "u1")
        return self.add("DequantizeLinear", self.add("QuantizeLinear", x, *scale), *scale)

    def _encoded(self, features: str) -> str:
        x = self.add("Conv", features, "model.input_projection.weight", "model.input_projection.bias")
        x = self.add("Transpose", self.add("Reshape", x, self.constant([WIDTH, -1])))
        for layer in range(_LAYERS):
            name, placed = f"model.encoder.layers.{layer}", self.add("Add", x, "places")
            x = self._fed_forward(self._attended(x, f"{name}.self_attn", placed, placed, x), name)
        return x

    def _decoded(self, memory: str) -> str:
        queries, keys = "model.query_position_embeddings.weight", self.add("Add", memory, "places")
        x = self.add("Sub", queries, queries)
        for layer in range(_LAYERS):
            name, placed = f"model.decoder.layers.{layer}", self.add("Add", x, queries)
            x = self._attended(x, f"{name}.self_attn", placed, placed, x)
            x = self._attended(x, f"{name}.encoder_attn", self.add("Add", x, queries), keys, memory)
            x = self._fed_forward(x, name)
        return self._normalised(x, "model.decoder.layernorm")

    def _attended(self, x: str, name: str, queries: str, keys: str, values: str) -> str:
        def heads(tokens: str, part: str, order: list[int]) -> str:
            projected = self._dense(tokens, f"{name}.{part}_proj")
            split = self.add("Reshape", projected, self.constant([-1, _HEADS, WIDTH // _HEADS]))
            return self.add("Transpose", split, perm=order)

        scores = self.add("MatMul", heads(queries, "q", [1, 0, 2]), heads(keys, "k", [1, 2, 0]))
        shares = self.add("Softmax", self.add("Mul", scores, self.constant((WIDTH / _HEADS) ** -0.5, "f4")))
        mixed = self.add("Transpose", self.add("MatMul", shares, heads(values, "v", [1, 0, 2])), perm=[1, 0, 2])
        y = self._dense(self.add("Reshape", mixed, self.constant([-1, WIDTH])), f"{name}.out_proj")
        return self._normalised(self.add("Add", x, y), f"{name}_layer_norm")

    def _fed_forward(self, x: str, name: str) -> str:
        y = self._dense(self.add("Relu", self._dense(x, f"{name}.fc1")), f"{name}.fc2")
        return self._normalised(self.add("Add", x, y), f"{name}.final_layer_norm")

    def _dense(self, x: str, name: str) -> str:
        weight, scale, bias = (f"{name}.{part}" for part in ("weight", "scale", "bias"))
        if scale in self.weights:
            return self.add_runtime_operator("DynamicQuantizeMatMul", x, weight, scale, "", bias)
        return self.add("Gemm", x, weight, bias, transB=1)

    def _normalised(self, x: str, name: str) -> str:
        return self.add("LayerNormalization", x, f"{name}.weight", f"{name}.bias")
