"""Saves and loads checkpoints, and exports them as float16 weights with two ONNX graphs that hold none."""

import json
import pickle
from dataclasses import asdict, dataclass
from operator import methodcaller
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn

from cutscore.composer.context import GROUPS, HINTS
from cutscore.composer.model import LEAD_VALUES, OUTLINES, graph_path
from cutscore.composer.sheet import Sheet
from cutscore.core import CutscoreError
from cutscore.core.outputs import deliver, make_folder, written_whole
from cutscore.lab.training.composer.network import Composer, Size
from cutscore.lab.training.composer.outlining import outlines_of
from cutscore.lab.training.graphs import exported


@dataclass
class Run:
    """A network and how far it has been trained."""

    network: Composer
    tokens: int = 0  # stored as "words"
    optimiser_states: list[dict[str, object]] | None = None


def _summary(run: Run) -> dict[str, object]:
    return {"size": asdict(run.network.size), "words": run.tokens}


def save_checkpoint(run: Run, checkpoint: Path) -> None:
    contents = _summary(run) | {"weights": run.network.state_dict(), "optimisers": run.optimiser_states}
    with written_whole(checkpoint) as draft, draft.open("wb") as file:
        torch.save(contents, file)


def load_run(path: Path) -> Run:
    """A checkpoint, or exported weights (`.safetensors`), which carry everything but the optimisers' state."""
    try:
        if path.suffix == ".safetensors":
            with safe_open(path, "pt") as file:
                contents = json.loads(file.metadata()["run"]) | {"weights": load_file(path), "optimisers": None}
        else:
            contents = torch.load(path, map_location="cpu", weights_only=True)
        network = Composer(Size(**contents["size"]))
        network.load_state_dict(_with_new_inputs(contents, network))
        return Run(network, contents["words"], contents["optimisers"])
    except (OSError, EOFError, RuntimeError, KeyError, TypeError, SafetensorError, pickle.UnpicklingError) as error:
        raise CutscoreError(f"{path}: is not a composer's checkpoint or weights ({error}).") from error


def _with_new_inputs(contents: dict[str, Any], network: Composer) -> dict[str, Tensor]:
    """The stored weights, with zeros for inputs that the network has gained since. Its optimisers then start afresh."""
    weights: dict[str, Tensor] = contents["weights"]
    weights.pop(OUTLINES, None)
    for name, table in network.embeddings.state_dict(prefix="embeddings.").items():
        if missing := len(table) - len(weights[name]):
            weights[name], contents["optimisers"] = nn.functional.pad(weights[name], (0, 0, 0, missing)), None
    return weights


def export_composer(checkpoint: Path, corpus: Sheet, weights: Path) -> None:
    """Writes `weights` (a `.safetensors` file), with the outlines of `corpus`, and beside it the graphs to run."""
    run = load_run(checkpoint)
    network = run.network.half().float().eval()
    step = Step(network)
    state = torch.zeros(2, sum(step.sizes))
    metadata = {"run": json.dumps(_summary(run)), "state_size": str(state.shape[1])}
    files = {}
    for name, module, inputs in (("step", step, sum(map(len, GROUPS))), ("details", Details(network), len(HINTS))):
        graph, bound = _weightless_graph(module, (torch.zeros(2, inputs), state), network)
        files[graph_path(weights, name)] = graph
        metadata[name] = " ".join(bound)
    tensors = {name: tensor.half() for name, tensor in network.state_dict().items()}
    files[weights] = save(tensors | {OUTLINES: torch.from_numpy(outlines_of(corpus).view(np.int8))}, metadata)
    make_folder(weights.parent)
    deliver({path: methodcaller("write_bytes", content) for path, content in files.items()})


class Step(nn.Module):
    """The recurrent form. Its state is one row: lead logits, both Transformers' outputs, and every block's state."""

    def __init__(self, network: Composer) -> None:
        super().__init__()
        self.network = network
        size = network.size
        block_state = [size.width**2 // size.heads, size.width]
        self.sizes = [LEAD_VALUES + 2 * size.width, *block_state * (size.rhythm_layers + size.note_layers)]

    def forward(self, context: Tensor, state: Tensor) -> Tensor:
        carried = iter(torch.split(state, self.sizes, 1)[1:])
        rhythm, note = self.network.embed(context.long())
        rhythm, rhythm_states = self.network.rhythm.step(rhythm, carried)
        note, note_states = self.network.note.step(note, carried)
        rhythm = rhythm if rhythm_states else note
        leads = self.network.rhythm.leads(rhythm), self.network.note.leads(note)
        return torch.cat([*leads, rhythm, note, *rhythm_states, *note_states], 1)


class Details(nn.Module):
    """The logits of a token's details, from its hints and the state that `Step` returned."""

    def __init__(self, network: Composer) -> None:
        super().__init__()
        self.network = network

    def forward(self, hints: Tensor, state: Tensor) -> Tensor:
        rhythm, note = state[:, LEAD_VALUES : LEAD_VALUES + 2 * self.network.size.width].chunk(2, 1)
        hints = hints.long()
        logits = self.network.rhythm.detail_logits(rhythm, hints), self.network.note.detail_logits(note, hints)
        return torch.cat(logits, 1)


def _weightless_graph(module: nn.Module, example: tuple[Tensor, Tensor], network: Composer) -> tuple[bytes, list[str]]:
    """The module as ONNX, and the names of the weights that were taken out of it."""
    model = exported(module, example)
    graph = model.graph
    # ONNX Runtime cannot bind a weight of one value, so α and β stay in the graph.
    names = {f"network.{name}": name for name, tensor in network.state_dict().items() if tensor.numel() > 1}
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]
    bound = [tensor for tensor in graph.initializer if tensor.name in names]
    for tensor in bound:
        tensor.name = names[tensor.name]
        onnx.external_data_helper.set_external_data(tensor, location="weights")
        tensor.ClearField("raw_data")
    return model.SerializeToString(), [tensor.name for tensor in bound]
