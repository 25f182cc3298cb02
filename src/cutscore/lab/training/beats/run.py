"""Training the beat and bar networks in stages, from a data folder to `beats.onnx` and `bars.onnx`."""

import shutil
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cutscore.analysis.models.runtime import Network
from cutscore.analysis.sound.beat_network import BEAT, DOWNBEAT, PULSE
from cutscore.core import Progress
from cutscore.core.outputs import check_writable, make_folder, written_whole
from cutscore.lab.training.beats.bar_batches import bar_batches, bars_of
from cutscore.lab.training.beats.bar_network import BarNetwork, bar_graph_of, fit_bars
from cutscore.lab.training.beats.batches import Mixture, draw_batch
from cutscore.lab.training.beats.examples import Example, annotated_recordings, example_of, kept_in, listen
from cutscore.lab.training.beats.instruments import installed_soundfonts
from cutscore.lab.training.beats.network import BeatNetwork, graph_of
from cutscore.lab.training.beats.rendering import read_pieces, render_drills, render_examples
from cutscore.lab.training.beats.unlabelled import listen_to_all, scrambled, self_labelled, unlabelled_recordings
from cutscore.lab.training.muon import descend
from cutscore.request.jobs import TrainRequest

_BATCH = 10


@dataclass(frozen=True)
class Stage:
    """Steps at one learning rate, and the weight by which each kind of example is drawn."""

    steps: int
    rate: float
    rendered: float
    annotated: float = 0
    self_labelled: float = 0
    scrambled: float = 0
    drills: float = 0


@dataclass(frozen=True)
class Recipe:
    """How many examples to render, and the stages to train on them. The defaults made the shipped weights."""

    excerpts: int = 4000
    drills: int = 400
    stages: Sequence[Stage] = (
        Stage(5000, 4e-3, rendered=1),
        Stage(500, 1e-3, rendered=0.55, annotated=0.4, scrambled=0.05),
        Stage(3000, 2e-3, rendered=0.44, annotated=0.1, self_labelled=0.4, scrambled=0.03, drills=0.03),
        Stage(5000, 2e-3, rendered=0.44, annotated=0.08, self_labelled=0.42, scrambled=0.03, drills=0.03),
    )
    soundfonts: Sequence[Path] = ()
    """By default, `installed_soundfonts`."""
    bar_excerpts: int = 3000
    bar_stages: Sequence[Stage] = (
        Stage(1200, 4e-3, rendered=1),
        Stage(1800, 4e-3, rendered=0.55, self_labelled=0.43, drills=0.02),
        Stage(350, 1e-3, rendered=0.47, annotated=0.12, self_labelled=0.39, drills=0.02),
    )


def train_beats(request: TrainRequest, progress: Progress, recipe: Recipe | None = None) -> list[Path]:
    """Trains on `data/midi`, the `train` split of `data/beats`, and any unlabelled music beside them.

    Examples and finished stages are kept in a work folder in `output`, so an interrupted run carries on from them.
    """
    data, output, seed = request.data, request.output, request.seed
    recipe, files = recipe or Recipe(), [output / "beats.onnx", output / "bars.onnx"]
    for file in files if output.exists() else []:
        check_writable(file, inputs=[], overwrite=request.overwrite)
    recordings, unlabelled = annotated_recordings(data, ["train"]), unlabelled_recordings(data)
    soundfonts = recipe.soundfonts or installed_soundfonts()
    run = repr((data.resolve(), seed, recipe, soundfonts))
    make_folder(work := output / f"beats-work-{zlib.crc32(run.encode()):08x}")

    def render(count: int, *, for_bars: bool) -> list[Example]:
        pieces = read_pieces(data / "midi", count, rng := np.random.default_rng(seed), by_genre=for_bars)
        return render_examples(pieces, soundfonts, count, rng, progress, only_music=for_bars)

    annotated = [example_of(listen(each.path), each.beats, each.downbeats) for each in recordings]
    rendered = kept_in(work / "rendered.npz", lambda: render(recipe.excerpts, for_bars=False))
    rendered_bars = kept_in(work / "bars.npz", lambda: render(recipe.bar_excerpts, for_bars=True))
    heard = kept_in(work / "unlabelled.npz", lambda: listen_to_all(unlabelled, progress))
    torch.manual_seed(seed)
    network, bar_network = BeatNetwork(), BarNetwork()

    def beat_stage(stage: Stage, rng: np.random.Generator, report: Callable[[int, int], None]) -> None:
        mixture = [
            (rendered, stage.rendered),
            (annotated, stage.annotated),
            (self_labelled(heard, Network(graph_of(network))) if stage.self_labelled else [], stage.self_labelled),
            (scrambled(heard, rng), stage.scrambled),
            (render_drills(recipe.drills if stage.drills else 0, rng), stage.drills),
        ]
        fit(network, mixture, steps=stage.steps, rate=stage.rate, rng=rng, report=report)

    def bar_stage(stage: Stage, rng: np.random.Generator, report: Callable[[int, int], None]) -> None:
        networks = (Network(graph), Network(bar_graph_of(bar_network))) if stage.self_labelled else None
        mixture = [
            (rendered_bars, stage.rendered),
            (annotated, stage.annotated),
            (self_labelled(heard, *networks) if networks else [], stage.self_labelled),
            (render_drills(recipe.drills if stage.drills else 0, rng), stage.drills),
        ]
        batches = bar_batches([(bars_of(examples), weight) for examples, weight in mixture], rng)
        fit_bars(bar_network, batches, steps=stage.steps, rate=stage.rate, report=report)

    def train(name: str, module: nn.Module, stages: Sequence[Stage], run_stage: Callable[..., None]) -> None:
        for number, stage in enumerate(stages):
            if not (checkpoint := work / f"{name}-{number}.pt").exists():
                report = partial(progress, f"Training {name}, stage {number + 1} of {len(stages)}")
                run_stage(stage, np.random.default_rng(seed + number), report)
                with written_whole(checkpoint) as draft, draft.open("wb") as file:
                    torch.save(module.state_dict(), file)
            module.load_state_dict(torch.load(checkpoint))

    train("beats", network, recipe.stages, beat_stage)
    graph = graph_of(network)
    train("bars", bar_network, recipe.bar_stages, bar_stage)
    for file, content in zip(files, (graph, bar_graph_of(bar_network)), strict=True):
        with written_whole(file) as draft:
            draft.write_bytes(content)
    shutil.rmtree(work)
    return files


def fit(
    network: BeatNetwork,
    mixture: Mixture,
    *,
    steps: int,
    rate: float,
    rng: np.random.Generator,
    report: Callable[[int, int], None],
) -> list[float]:
    """Trains one stage of the beat network in place, and returns each step's loss."""

    def next_loss() -> Tensor:
        inputs, targets = map(torch.from_numpy, draw_batch(mixture, _BATCH, rng))
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            odds = network(inputs)
        return _loss(odds.float(), targets)

    return descend(network, next_loss, steps=steps, rate=rate, report=report)


def _loss(odds: Tensor, targets: Tensor) -> Tensor:
    errors = functional.binary_cross_entropy_with_logits(odds, targets[..., :3], reduction="none")
    at_beats = errors[..., DOWNBEAT] * targets[..., 3]
    return 4 * errors[..., BEAT].mean() + 5 * at_beats.mean() + 0.25 * errors[..., PULSE].mean()
