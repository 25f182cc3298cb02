"""Loads a network into ONNX Runtime."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from cutscore.core import Floats, Ints

WEIGHTS = Path(__file__).parent / "weights"


class Network:
    """An ONNX graph, run on one thread: callers spread whole files or songs over the cores."""

    def __init__(self, graph: Path | bytes, weights: Mapping[str, NDArray[Any]] | None = None) -> None:
        onnxruntime.disable_telemetry_events()  # Windows' own event tracing, which no variable turns off.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        values = {name: onnxruntime.OrtValue.ortvalue_from_numpy(array) for name, array in (weights or {}).items()}
        if values:
            options.add_external_initializers(list(values), list(values.values()))
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._input_types = {node.name: "i8" if "int64" in node.type else "f4" for node in self._session.get_inputs()}

    @property
    def output_width(self) -> int:
        return self._session.get_outputs()[0].shape[-1]

    def __call__(self, *inputs: Floats | Ints) -> Floats:
        """The first output, for inputs in the graph's order."""
        arrays = map(np.ascontiguousarray, inputs, self._input_types.values(), strict=True)
        return self.outputs(**dict(zip(self._input_types, arrays, strict=True)))[0]

    def outputs(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """Every output, for inputs that already have the graph's types."""
        return self._session.run(None, inputs)
