"""The face detector: a feature pyramid (Lin et al. 2017) over the backbone's maps, with a box for each cell."""

from typing import Any

import torch
from onnx import TensorProto
from torch import Tensor, fx, nn
from torch.fx.experimental.optimization import fuse
from torch.nn import functional

from cutscore.lab.training.graph_builder import GraphBuilder, Port

_MAP_CHANNELS = (24, 40, 112, 160)  # At strides 4, 8, 16 and 32.
_WIDTH = 64
_PRIOR_LOG_ODDS = -4.0  # Few cells hold a face.


def _layer(inputs: int, outputs: int, side: int = 1, *, stride: int = 1, groups: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, side, stride, side // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class _Block(nn.Module):
    """An inverted residual block, as in MobileNetV2."""

    def __init__(self, wide: int) -> None:
        super().__init__()
        spatial = _layer(wide, wide, 5, groups=wide)
        self.layers = nn.Sequential(_layer(_WIDTH, wide), nn.ReLU(), spatial, nn.ReLU(), _layer(wide, _WIDTH))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.layers(x)


class FaceNetwork(nn.Module):
    """From the four feature maps to cells (n, 5, rows, columns), as `boxes_of` reads them but with log odds first."""

    def __init__(self) -> None:
        super().__init__()
        self.detail = _layer(_MAP_CHANNELS[0], _WIDTH, 3, stride=2)
        self.laterals = nn.ModuleList(_layer(channels, _WIDTH) for channels in _MAP_CHANNELS[1:])
        self.fine = nn.Sequential(_Block(128), _Block(128))
        self.middle = nn.Sequential(_Block(192), _Block(192))
        self.coarse = nn.Sequential(_Block(192), _Block(192))
        self.head = nn.Sequential(_Block(128), _Block(128), nn.ReLU(), last := nn.Conv2d(_WIDTH, 5, 3, padding=1))
        assert last.bias is not None
        last.bias.data = torch.tensor([_PRIOR_LOG_ODDS, 0, 0, 1, 1])

    def forward(self, detail: Tensor, fine: Tensor, middle: Tensor, coarse: Tensor) -> Tensor:
        fine = self.fine(self.laterals[0](fine) + self.detail(detail))
        middle = self.laterals[1](middle) + _halved(fine)
        middle = self.middle(middle + _enlarged(self.coarse(self.laterals[2](coarse)), middle))
        return self.head(fine + _enlarged(middle, fine))


@fx.wrap
def _halved(x: Tensor) -> Tensor:
    return functional.max_pool2d(x, 3, 2, 1)


@fx.wrap
def _enlarged(x: Tensor, like: Tensor) -> Tensor:
    return functional.interpolate(x, like.shape[2:])


def graph_of(network: FaceNetwork) -> bytes:
    """The network in ONNX, for maps of any height and width, with confidences in place of log odds."""
    traced: Any = fuse(network.cpu().eval())
    graph = GraphBuilder({})
    names: dict[Any, str] = {}
    for node in traced.graph.nodes:
        inputs = [names[argument] for argument in node.args]
        if node.op == "placeholder":
            names[node] = node.name
        elif node.op == "output":
            odds, box = (graph.add("Gather", inputs[0], graph.constant(rows), axis=1) for rows in ([0], [1, 2, 3, 4]))
            cells = graph.add("Concat", graph.add("Sigmoid", odds), box, axis=1)
        else:
            step = traced.get_submodule(node.target) if node.op == "call_module" else node.target
            names[node] = _translated(graph, step, inputs)
    ports: list[Port] = [
        (name, TensorProto.FLOAT, [1, channels, f"{name} rows", f"{name} columns"])
        for name, channels in zip(names.values(), _MAP_CHANNELS, strict=False)
    ]
    return graph.finished("faces", ports, [(cells, TensorProto.FLOAT, [1, 5, "rows", "columns"])])


def _translated(graph: GraphBuilder, step: Any, inputs: list[str]) -> str:
    if isinstance(step, nn.Conv2d):
        weights = (graph.constant(each.detach().numpy(), "f4") for each in step.parameters())
        return graph.add("Conv", *inputs, *weights, group=step.groups, strides=step.stride, pads=step.padding * 2)
    if step is _halved:
        return graph.add("MaxPool", *inputs, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    if step is _enlarged:
        as_torch = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
        return graph.add("Resize", inputs[0], "", "", graph.add("Shape", inputs[1]), **as_torch)
    return graph.add("Relu" if isinstance(step, nn.ReLU) else "Add", *inputs)
