"""A fitted matcher as the ONNX graphs that users run."""

import io
import warnings

import torch
from torch import nn

from cutscore.match.matcher import Matcher
from cutscore.models.runtime import Network
from cutscore.training.matcher.fit import Fitted
from cutscore.training.matcher.moods import Moods
from cutscore.training.matcher.networks import Fixed, Mood


def modules_of(fitted: Fitted, moods: Moods) -> dict[str, tuple[nn.Module, list[int]]]:
    """Each of `Matcher`'s networks, with the width of each of its inputs."""
    picture, sound = len(fitted.mdnn.encoder.weight), len(fitted.mdnn.decoder.bias)
    return {
        "mdnn": (fitted.mdnn, [picture]),
        "raw_shift": (Fixed(fitted.raw_shift), [1]),
        "pdsm": (fitted.pdsm, [sound, sound]),
        "pdcc": (fitted.pdcc, [sound, sound]),
        "music_mood": (Mood(moods.music), [sound]),
        "image_mood": (Mood(moods.image), [len(moods.image.encoder.weight)]),
    }


def graphs_of(fitted: Fitted, moods: Moods) -> dict[str, bytes]:
    return {name: _export(module, widths) for name, (module, widths) in modules_of(fitted, moods).items()}


def as_matcher(fitted: Fitted, moods: Moods) -> Matcher:
    return Matcher(**{name: Network(graph) for name, graph in graphs_of(fitted, moods).items()})


def _export(module: nn.Module, widths: list[int]) -> bytes:
    names = [f"input_{number}" for number in range(len(widths))]
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            module.eval(),
            tuple(torch.zeros(3, width) for width in widths),
            file,  # type: ignore[arg-type]
            input_names=names,
            output_names=["output"],
            dynamic_axes={name: {0: "rows"} for name in [*names, "output"]},
            opset_version=17,
            dynamo=False,  # The newer exporter takes seconds a graph, and writes this machine's paths into it.
        )
    return file.getvalue()
