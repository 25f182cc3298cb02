"""Training the face detector, from a data folder to `faces.onnx`."""

from pathlib import Path

import torch

from cutscore.analysis.models import backbone
from cutscore.core import CutscoreError, Progress
from cutscore.core.outputs import check_writable, make_folder, written_whole
from cutscore.lab.training.faces.batches import Batches
from cutscore.lab.training.faces.examples import examples_of
from cutscore.lab.training.faces.fit import fit
from cutscore.lab.training.faces.network import FaceNetwork, graph_of
from cutscore.lab.training.faces.sources import pictures_of, sources_in
from cutscore.lab.training.faces.teacher import SURE, load_teacher
from cutscore.lab.training.torch_graph import TorchGraph
from cutscore.request.jobs import TrainRequest

_SECONDS_APART = 1 / 3  # Between the frames that are taken from a clip.


def train_faces(request: TrainRequest, progress: Progress, steps: int = 4000, batch: int = 128) -> list[Path]:
    """Trains on what the teacher finds in the `train` splits, on a GPU if there is one."""
    weights, device = request.output / "faces.onnx", "cuda" if torch.cuda.is_available() else "cpu"
    teacher, sources = load_teacher(request.data, device), sources_in(request.data, "train")
    make_folder(request.output)
    check_writable(weights, inputs=[], overwrite=request.overwrite)
    backbone.fetch_backbone(progress)
    frozen = TorchGraph(backbone.GRAPH.read_bytes(), slice(1, None), device, backbone.backbone_weights())

    examples = []
    for done, source in enumerate(sources, 1):
        examples += examples_of(pictures_of(source.path, _SECONDS_APART), teacher)
        progress("Labelling faces", done, len(sources))
    if not any(confidence >= SURE for example in examples for confidence in example.faces[:, 4]):
        raise CutscoreError(f"{request.data}: the teacher finds no face in the train splits")

    torch.manual_seed(request.seed)
    fit(network := FaceNetwork(), frozen, Batches(examples, device), steps, batch, progress)
    with written_whole(weights) as draft:
        draft.write_bytes(graph_of(network))
    return [weights]
