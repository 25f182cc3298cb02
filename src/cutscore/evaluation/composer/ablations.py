"""The second paper's claims about its architecture, tried on short runs of equal size and training."""

from dataclasses import replace
from pathlib import Path

import torch

from cutscore.composer.sheet import Sheet
from cutscore.progress import Progress
from cutscore.training.composer.export import Run, export_composer
from cutscore.training.composer.network import SIZES, Composer, Size
from cutscore.training.composer.trainer import Schedule, fit

_DOUBLE = replace(SIZES["small"], rhythm_layers=2, note_layers=2)
VARIANTS = {
    "double": _DOUBLE,
    "single": replace(_DOUBLE, rhythm_layers=0, note_layers=4),
    "unmixed": replace(_DOUBLE, is_mixed=False),
    "small rhythm": replace(_DOUBLE, rhythm_layers=1, note_layers=3),
}


def trained(
    size: Size, corpus: dict[str, Sheet], weights: Path, *, tokens: int, seed: int, compiled: bool, progress: Progress
) -> Path:
    """`weights`, trained from nothing unless they are there already. Every variant sees the same batches."""
    if not weights.exists():
        weights.parent.mkdir(parents=True, exist_ok=True)
        checkpoint = weights.with_suffix(".pt")
        torch.manual_seed(seed)
        run = Run(Composer(size))
        fit(run, corpus, Schedule(words=tokens), checkpoint, seed=seed, compiled=compiled, report=progress)
        export_composer(checkpoint, weights)
        checkpoint.unlink()
    return weights
