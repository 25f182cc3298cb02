"""Trains the composer by joint cross-entropy, on a schedule that can be extended, with checkpoints."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from cutscore.composer.model import GRAPHS, graph_path
from cutscore.composer.sheet import Sheet
from cutscore.composer.tokens import ATTRIBUTES, UNUSED
from cutscore.core import CutscoreError, Floats, Progress, UsageError
from cutscore.core.outputs import check_targets, make_folder
from cutscore.lab.training.composer.corpus import WINDOW_TOKENS, Batch, Corpus, draw_batch, load_corpus
from cutscore.lab.training.composer.export import Run, export_composer, load_run, save_checkpoint
from cutscore.lab.training.composer.network import SIZES, Composer
from cutscore.lab.training.muon import Muon
from cutscore.request.jobs import TrainRequest

logger = logging.getLogger(__name__)

WARM_UP_STEPS = 100
DECAY_SHARE = 0.45
CHECKPOINT_SECONDS = 240
VALIDATION_WINDOWS = 48
_COMPILER_OPTIONS: dict[str, Any] = {
    "cpp.enable_unsafe_math_opt_flag": True,
    "cpp.enable_floating_point_contract_flag": "fast",
}


@dataclass(frozen=True)
class Schedule:
    """Training stops after `tokens` more tokens or after `minutes`. The rate decays towards whichever is nearer."""

    tokens: int = 100_000_000
    minutes: float = float("inf")
    learning_rate: float = 2.5e-3
    window_tokens: int = WINDOW_TOKENS
    windows: int = 8  # a step


def train_composer(request: TrainRequest, progress: Progress) -> list[Path]:
    """Trains on the MIDI in the folder `data` and returns the exported weights, then their graphs.

    The folder `output` gets the transcribed corpus, `checkpoint.pt` and the export. Training continues from `resume`,
    a checkpoint or exported weights, or else from a checkpoint already in `output`; either keeps its own size.
    `compiled` is faster after a minute's start, and needs a C++ compiler.
    """
    data, output, size, resume, seed = request.data, request.output, request.size, request.resume, request.seed
    if size not in SIZES:
        raise UsageError(f"--size must be one of {', '.join(SIZES)}, not {size!r}")
    if not data.is_dir():
        raise CutscoreError(f"{data}: no such folder")
    checkpoint, weights = output / "checkpoint.pt", output / "composer.safetensors"
    make_folder(output)
    if not checkpoint.exists() or (resume and resume.resolve() != checkpoint.resolve()):  # It would start another run.
        check_targets((checkpoint, weights), inputs=[resume] if resume else [], overwrite=request.overwrite)
    torch.manual_seed(seed)
    run = load_run(resume or checkpoint) if resume or checkpoint.exists() else Run(Composer(SIZES[size]))
    corpus, schedule = load_corpus(data, output), Schedule(request.tokens)
    fit(run, corpus, schedule, checkpoint, seed=seed, compiled=request.compiled, progress=progress)
    export_composer(checkpoint, corpus["train"], weights)
    return [weights, *(graph_path(weights, graph) for graph in GRAPHS)]


def fit(
    run: Run, corpus: Corpus, schedule: Schedule, checkpoint: Path, *, seed: int, compiled: bool, progress: Progress
) -> None:
    """Trains `run` in place, writing `checkpoint` every few minutes and at the end."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = run.network.to(device).train()
    optimisers = _optimisers(network)
    for optimiser, state in zip(optimisers, run.optimiser_states or (), strict=False):
        optimiser.load_state_dict(state)
    losses = torch.compile(network.losses, options=_COMPILER_OPTIONS) if compiled else network.losses
    rng = np.random.default_rng([seed, run.tokens])
    step_tokens = schedule.windows * schedule.window_tokens
    started = saved = time.monotonic()
    step, done = 0, 0.0
    while done < 1:
        step += 1
        rate = schedule.learning_rate * min(step / WARM_UP_STEPS, 1, (1 - done) / DECAY_SHARE + 0.01)
        batch = draw_batch(corpus["train"], rng, windows=schedule.windows, length=schedule.window_tokens)
        _accumulate_gradients(losses, [torch.from_numpy(each).to(device) for each in batch])
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        network.zero_grad()

        run.tokens += step_tokens
        now = time.monotonic()
        done = max(step * step_tokens / schedule.tokens, (now - started) / 60 / schedule.minutes)
        progress("Training", min(done, 1), 1)
        if done >= 1 or now - saved > CHECKPOINT_SECONDS:
            saved = now
            run.optimiser_states = [optimiser.state_dict() for optimiser in optimisers]
            save_checkpoint(run, checkpoint)
            _report(run, corpus["valid"], speed=step * step_tokens / (now - started))


def attribute_losses(network: Composer, sheet: Sheet, windows: int) -> dict[str, float]:
    """The mean cross-entropy of each attribute in nats, over windows of `sheet` that are the same at every call."""
    batch = draw_batch(sheet, np.random.default_rng(0), windows=windows)
    losses = window_losses(network, batch).sum(axis=0) / (batch[-1] != UNUSED).sum(axis=(0, 1))
    return {attribute.name: float(loss) for attribute, loss in zip(ATTRIBUTES, losses, strict=True)}


def window_losses(network: Composer, batch: Batch) -> Floats:
    """The cross-entropy of each attribute in nats, summed over each window: (windows, ATTRIBUTES)."""
    was_training = network.training
    network.eval()
    with torch.no_grad():
        windows = zip(*(torch.split(torch.from_numpy(each).to(network.alpha.device), 1) for each in batch), strict=True)
        totals = torch.stack([network.losses(*window) for window in windows])
    network.train(was_training)
    return totals.cpu().numpy()


def _optimisers(network: Composer) -> list[torch.optim.Optimizer]:
    """Muon for the blocks' matrices and AdamW for the rest."""
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for name, parameter in network.named_parameters():
        is_matrix = ".blocks." in name and parameter.ndim == 2 and "forget" not in name
        (matrices if is_matrix else others).append(parameter)
    return [
        Muon(matrices),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.02, fused=True),
    ]


def _accumulate_gradients(losses: Callable[..., Tensor], batch: list[Tensor]) -> None:
    is_gpu = batch[0].is_cuda
    has_bfloat16 = torch.cuda.is_bf16_supported() if is_gpu else torch.cpu._is_avx512_bf16_supported()
    windows, length = batch[0].shape[:2]
    # On a CPU, one window at a time stays in the cache.
    for piece in zip(*(torch.split(each, windows if is_gpu else 1) for each in batch), strict=True):
        with torch.autocast(batch[0].device.type, torch.bfloat16, enabled=has_bfloat16):
            loss = losses(*piece).sum() / (windows * length)
        torch.autograd.backward(loss)


def _report(run: Run, valid: Sheet, *, speed: float) -> None:
    message = f"{run.tokens / 1e6:.1f} M tokens, {speed:.0f} a second"
    if len(valid):
        losses = attribute_losses(run.network, valid, VALIDATION_WINDOWS)
        message += "".join(f", {name} {loss:.3f}" for name, loss in losses.items())
    logger.info(message)
