"""Runs a frozen convolutional ONNX graph in PyTorch, so that training can run it on a GPU, in batches."""

from collections.abc import Callable, Mapping, Sequence

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor
from torch.nn import functional

from cutscore.core import Floats

# Each takes a node's inputs, and its attributes by keyword.
_OPERATORS: dict[str, Callable[..., Tensor]] = {
    "Add": torch.add,
    "BatchNormalization": lambda x, scale, bias, mean, variance, *, epsilon, **_: functional.batch_norm(
        x, mean, variance, scale, bias, eps=epsilon
    ),
    "Conv": lambda x, kernel, bias=None, *, strides, pads, group, **_: torch.conv2d(
        x, kernel, bias, stride=strides, padding=pads[:2], groups=group
    ),
    "ConvTranspose": lambda x, kernel, bias=None, *, strides, **_: torch.conv_transpose2d(x, kernel, bias, strides),
    "GlobalAveragePool": lambda x: x.mean((2, 3), keepdim=True),
    "HardSigmoid": lambda x, **_: functional.hardsigmoid(x),
    "HardSwish": functional.hardswish,
    "Mul": torch.mul,
    "Relu": torch.relu,
    "Sigmoid": torch.sigmoid,
}


class TorchGraph:
    """The part of a graph that leads from its first input to its `outputs`. `weights` are those that it only names."""

    def __init__(self, model: bytes, outputs: slice, device: str, weights: Mapping[str, Floats] | None = None) -> None:
        graph = onnx.load_model_from_string(model).graph
        arrays = weights or {each.name: numpy_helper.to_array(each) for each in graph.initializer}
        self.device = device
        self._weights = {name: torch.tensor(array, device=device) for name, array in arrays.items()}
        self._input, self._outputs = graph.input[0].name, [output.name for output in graph.output[outputs]]
        last = max(place for place, node in enumerate(graph.node) if node.output[0] in self._outputs)
        self._nodes = [
            (node, {each.name: helper.get_attribute_value(each) for each in node.attribute})
            for node in graph.node[: last + 1]
        ]

    @torch.no_grad()
    def __call__(self, pictures: Tensor) -> Sequence[Tensor]:
        values = self._weights | {self._input: pictures.to(self.device)}
        for node, attributes in self._nodes:
            values[node.output[0]] = _OPERATORS[node.op_type](*(values[name] for name in node.input), **attributes)
        return [values[name] for name in self._outputs]
