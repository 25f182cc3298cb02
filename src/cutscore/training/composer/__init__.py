"""Trains the composer on MIDI files and exports it."""

from pathlib import Path

import torch

from cutscore.errors import UsageError
from cutscore.training.composer.corpus import load_corpus
from cutscore.training.composer.export import Run, export_composer, load_run
from cutscore.training.composer.network import SIZES, Composer
from cutscore.training.composer.trainer import Schedule, fit

__all__ = ["SIZES", "Schedule", "export_composer", "train_composer"]


def train_composer(
    data: Path,
    output: Path,
    *,
    size: str = "small",
    schedule: Schedule | None = None,
    resume: Path | None = None,
    seed: int = 0,
    compiled: bool = False,
) -> Path:
    """Trains on the MIDI in the folder `data` and returns the exported weights.

    The folder `output` gets the transcribed corpus, `checkpoint.pt` and the export. Training continues from `resume`,
    a checkpoint or exported weights, or else from a checkpoint already in `output`; either keeps its own size.
    `compiled` is faster after a minute's start, and needs a C++ compiler.
    """
    if size not in SIZES:
        raise UsageError(f"There is no size {size!r}. Choose from {', '.join(SIZES)}.")
    if not data.is_dir():
        raise UsageError(f"{data}: is not a folder.")
    checkpoint, weights = output / "checkpoint.pt", output / "composer.safetensors"
    torch.manual_seed(seed)
    run = load_run(resume or checkpoint) if resume or checkpoint.exists() else Run(Composer(SIZES[size]))
    fit(run, load_corpus(data, output), schedule or Schedule(), checkpoint, seed=seed, compiled=compiled)
    export_composer(checkpoint, weights)
    return weights
