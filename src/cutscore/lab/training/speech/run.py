"""Training the voice activity network, from a data folder to `speech.onnx`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel

from cutscore.analysis.sound.spectrum import MEL_BANDS
from cutscore.core import Floats, Progress
from cutscore.core.outputs import check_writable, make_folder, written_whole
from cutscore.lab.training.graphs import exported
from cutscore.lab.training.half_precision import halved
from cutscore.lab.training.speech.network import SpeechNetwork, Stage, fit
from cutscore.lab.training.speech.recordings import training_sounds
from cutscore.lab.training.speech.tracks import Sounds, other_track, talk_track
from cutscore.request.jobs import TrainRequest

STAGES = (Stage(2500, 3500, steps=4500, rate=4e-3), Stage(2500, 3500, steps=1400, rate=2e-3, edge_weight=3))


def train_speech(request: TrainRequest, progress: Progress, stages: Sequence[Stage] = STAGES) -> list[Path]:
    """Trains on the `train` splits of `data/speech` and, if it is there, `data/music_moods`."""
    weights = request.output / "speech.onnx"
    if request.output.exists():
        check_writable(weights, inputs=[], overwrite=request.overwrite)
    sounds, rng = training_sounds(request.data, progress), np.random.default_rng(request.seed)
    make_folder(request.output)

    def tracks(make: Callable[[Sounds, Generator], Floats], count: int, name: str) -> Tensor:
        made = []
        for done in range(1, count + 1):
            made.append(torch.from_numpy(make(sounds, rng)).bfloat16())
            progress(f"Making {name}", done, count)
        return torch.stack(made)

    torch.manual_seed(request.seed)
    mean = AveragedModel(network := SpeechNetwork(), use_buffers=True)  # Of the stages' results, for steadiness.
    for number, stage in enumerate(stages, 1):
        talk, others = tracks(talk_track, stage.talk_tracks, "talk"), tracks(other_track, stage.other_tracks, "noises")
        fit(network, talk, others, stage, partial(progress, f"Training, stage {number} of {len(stages)}"))
        mean.update_parameters(network)
    with written_whole(weights) as draft:
        draft.write_bytes(graph_of(mean.module))
    return [weights]


def graph_of(network: nn.Module) -> bytes:
    return halved(exported(network, [torch.ones(1, 100, MEL_BANDS)], free_axis=1)).SerializeToString()
