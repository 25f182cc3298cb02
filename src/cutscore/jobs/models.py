"""Rebuilding and measuring the shipped models. Both need the `train` extra."""

from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from cutscore.errors import CutscoreError, UsageError
from cutscore.evaluation.figures import Figure
from cutscore.jobs.inputs import PathLike, as_path, check_seed
from cutscore.progress import Progress, quiet


def train(
    model: Literal["matcher"],
    data: PathLike,
    *,
    output: PathLike,
    seed: int = 0,
    overwrite: bool = False,
    progress: Progress = quiet,
) -> list[Path]:
    """Train `model` on the folder `data`, and return the files written to the folder `output`."""
    _check(model, seed)
    from cutscore.training.matcher.run import train_matcher

    return train_matcher(as_path(data), as_path(output), seed=seed, overwrite=overwrite, progress=progress)


def evaluate(
    model: Literal["matcher"], data: PathLike, *, seed: int = 0, repeats: int = 3, progress: Progress = quiet
) -> list[Figure]:
    """Measure how well `model` learns from the folder `data`, by cross-validation done `repeats` times."""
    _check(model, seed)
    if repeats < 1:
        raise UsageError(f"--repeats must be 1 or more, not {repeats}")
    from cutscore.evaluation.matcher import evaluate_matcher
    from cutscore.training.matcher.corpus import read_corpus
    from cutscore.training.matcher.fit import Recipe

    corpus = read_corpus(as_path(data), progress)
    return evaluate_matcher(corpus, seed=seed, repeats=repeats, recipe=Recipe(), progress=progress)


def _check(model: str, seed: int) -> None:
    if model != "matcher":
        raise UsageError(f"there is no model called {model!r}")
    check_seed(seed)
    if not (find_spec("torch") and find_spec("onnx")):
        raise CutscoreError('training and measuring need PyTorch: in the checkout, run pip install ".[train]"')
