"""Tests the claims of Yang et al. 2022 for their architecture, on variants of equal size and training."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np
import torch

from cutscore.composer.tokens import ATTRIBUTES
from cutscore.core import Floats, Progress
from cutscore.core.outputs import make_folder
from cutscore.core.paths import cache_folder
from cutscore.lab.evaluation.composer.musicality import MEASURES, musicality
from cutscore.lab.evaluation.composer.pieces import Piece, piece_of, real_excerpt, real_music
from cutscore.lab.evaluation.composer.settings import NO_VIDEO, UNSTEERED, candidates_for
from cutscore.lab.evaluation.figures import Figure, with_interval
from cutscore.lab.training.composer.corpus import WINDOW_TOKENS, draw_batch, fingerprint
from cutscore.lab.training.composer.export import Run, export_composer, load_run
from cutscore.lab.training.composer.network import SIZES, Composer
from cutscore.lab.training.composer.trainer import Schedule, fit, window_losses
from cutscore.request.jobs import EvaluateRequest

_DOUBLE = replace(SIZES["small"], rhythm_layers=2, note_layers=2)
_RESEEDED = "double, another seed"  # How much of a difference is luck.
VARIANTS = {
    "double": _DOUBLE,
    _RESEEDED: _DOUBLE,
    "single": replace(_DOUBLE, rhythm_layers=0, note_layers=4),
    "unmixed": replace(_DOUBLE, is_mixed=False),
    "small rhythm": replace(_DOUBLE, rhythm_layers=1, note_layers=3),
}
_WINDOWS_A_MINUTE = 8
_MINUTE = replace(NO_VIDEO, duration=Fraction(60))
_IS_RHYTHM = np.array([attribute.is_rhythm for attribute in ATTRIBUTES])


def evaluate_ablations(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    """Trains and measures each of the VARIANTS. Their weights are cached, so a stopped run goes on with the next."""
    tokens, minutes, seed, split = request.tokens, request.videos, request.seed, request.split
    midi, corpus, real = real_music(request.data, split)
    make_folder(folder := cache_folder() / "variants" / f"{fingerprint(midi)}-{tokens}-{seed}")
    batch = draw_batch(corpus[split], np.random.default_rng(0), windows=_WINDOWS_A_MINUTE * minutes)
    losses = {}  # (windows, ATTRIBUTES), in nats a token
    for name, size in VARIANTS.items():
        checkpoint, weights = folder / f"{name}.pt", folder / f"{name}.safetensors"
        if not weights.exists():
            torch.manual_seed(own_seed := seed + (name == _RESEEDED))
            run = Run(Composer(size))
            fit(run, corpus, Schedule(tokens), checkpoint, seed=own_seed, compiled=request.compiled, progress=progress)
            export_composer(checkpoint, corpus["train"], weights)
            checkpoint.unlink()
        losses[name] = window_losses(load_run(weights).network, batch) / WINDOW_TOKENS
    rng = np.random.default_rng(seed)
    figures = list(_musicality_figures("real music", [[real_excerpt(real, 60, rng)] for _ in range(4 * minutes)]))
    for name in VARIANTS:
        figures += _loss_figures(name, losses[name] if name == "double" else losses[name] - losses["double"])
        rng, weights = np.random.default_rng(seed), folder / f"{name}.safetensors"
        candidates = candidates_for([_MINUTE] * minutes, UNSTEERED, rng, weights, progress)
        figures += _musicality_figures(name, [list(map(piece_of, scores)) for scores in candidates])
    return figures


def _loss_figures(name: str, losses: Floats) -> Iterator[Figure]:
    what = "loss" if name == "double" else "loss less the double's"
    for part, columns in ("all", slice(None)), ("rhythm", _IS_RHYTHM), ("notes", ~_IS_RHYTHM):
        yield with_interval(f"{name}: {what}, {part}", losses[:, columns].sum(axis=1))


def _musicality_figures(name: str, groups: list[list[Piece]]) -> Iterator[Figure]:
    values = np.array([np.mean([musicality(piece) for piece in group], axis=0) for group in groups])
    return (with_interval(f"{name}: {measure}", column) for measure, column in zip(MEASURES, values.T, strict=True))
