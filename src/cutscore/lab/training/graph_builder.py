"""Writes an ONNX graph that names its weights but holds none of them: `Network` binds them as it loads the graph."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

type Port = tuple[str, int, Sequence[int | str]]
"""An input or an output: its name, its `TensorProto` type, and its shape, with names for the sides that may vary."""

_RUNTIME_OPERATORS = "com.microsoft"


class GraphBuilder:
    """Values are known by their names. Of `weights`, only shapes and types are read."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self.weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        """Add a node with one output, and return that output's name."""
        output = f"t{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def add_runtime_operator(self, operator: str, *inputs: str, **attributes: Any) -> str:
        """Add a node that only ONNX Runtime knows."""
        return self.add(operator, *inputs, domain=_RUNTIME_OPERATORS, **attributes)

    def constant(self, value: Any, kind: str = "i8") -> str:
        self._constants.append(numpy_helper.from_array(np.array(value, kind), f"c{len(self._constants)}"))
        return self._constants[-1].name

    def finished(self, name: str, inputs: Sequence[Port], outputs: Sequence[Port]) -> bytes:
        placeholders = [self._placeholder(weight) for weight in sorted(self.weights)]
        ports = ([helper.make_tensor_value_info(*port) for port in side] for side in (inputs, outputs))
        graph = helper.make_graph(self._nodes, name, next(ports), next(ports), [*placeholders, *self._constants])
        versions = [helper.make_opsetid("", 17)]
        if any(node.domain for node in self._nodes):
            versions.append(helper.make_opsetid(_RUNTIME_OPERATORS, 1))
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()

    def _placeholder(self, name: str) -> TensorProto:
        array = self.weights[name]
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL)
        tensor.external_data.add(key="location", value="bound at load time")
        return tensor
