"""Halving the size of a shipped graph."""

import onnx


def halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Changes the model to store its weights in half precision. The runtime widens them once, on loading."""
    for weight in model.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and weight.dims:  # A lone number is a constant: keep it exact.
            name, half = weight.name, onnx.numpy_helper.to_array(weight).astype("float16")
            weight.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    return model
