"""Training the voice activity network, from a data folder to `speech.onnx`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from cutscore.analysis.sound.spectrum import MEL_BANDS
from cutscore.core import Floats, Progress
from cutscore.core.outputs import check_writable, make_folder, written_whole
from cutscore.lab.training.graphs import exported
from cutscore.lab.training.half_precision import halved
from cutscore.lab.training.speech.network import SpeechNetwork, fit
from cutscore.lab.training.speech.recordings import training_sounds
from cutscore.lab.training.speech.tracks import Sounds, other_track, talk_track
from cutscore.request.jobs import TrainRequest


@dataclass(frozen=True)
class Recipe:
    """How many tracks to make, and how long to train on mixtures of them. The defaults made the shipped weights."""

    talk_tracks: int = 2500
    other_tracks: int = 3500
    steps: int = 5000
    batch: int = 12


def train_speech(request: TrainRequest, progress: Progress, recipe: Recipe | None = None) -> list[Path]:
    """Trains on the `train` splits of `data/speech` and, if it is there, `data/music_moods`. It uses any GPU."""
    recipe, weights = recipe or Recipe(), request.output / "speech.onnx"
    if request.output.exists():
        check_writable(weights, inputs=[], overwrite=request.overwrite)
    sounds = training_sounds(request.data, progress)
    make_folder(request.output)

    def tracks(make: Callable[[Sounds, Generator], Floats], count: int, stage: str) -> Tensor:
        made = []
        for number in range(count):
            made.append(torch.from_numpy(make(sounds, np.random.default_rng([request.seed, number]))).bfloat16())
            progress(stage, number + 1, count)
        return torch.stack(made).to("cuda" if torch.cuda.is_available() else "cpu")

    talk = tracks(talk_track, recipe.talk_tracks, "Making talk")
    others = tracks(other_track, recipe.other_tracks, "Making other sounds")
    torch.manual_seed(request.seed)
    network = fit(talk, others, steps=recipe.steps, batch=recipe.batch, report=partial(progress, "Training"))
    with written_whole(weights) as draft:
        draft.write_bytes(graph_of(network))
    return [weights]


def graph_of(network: SpeechNetwork) -> bytes:
    return halved(exported(network, [torch.ones(1, 100, MEL_BANDS)], free_axis=1)).SerializeToString()
