"""A matcher trained on a data folder, and turned into the ONNX graphs that users run."""

from dataclasses import fields, replace
from pathlib import Path

import torch
from torch import nn

from cutscore.analysis.models.runtime import Network
from cutscore.core import Progress
from cutscore.core.outputs import check_targets, make_folder, written_whole
from cutscore.lab.training.graphs import exported
from cutscore.lab.training.matcher.corpus import read_corpus
from cutscore.lab.training.matcher.fit import Fitted, Recipe, fit_matcher
from cutscore.lab.training.matcher.moods import MoodHead, fit_image_mood, fit_music_mood
from cutscore.lab.training.matcher.networks import Fixed, Mood
from cutscore.request.jobs import TrainRequest
from cutscore.songs.matching.matcher import SHIPPED, Matcher, load_matcher

Exportable = tuple[nn.Module, list[int]]
"""A network, with the width of each of its inputs."""


def train_matcher(request: TrainRequest, progress: Progress) -> list[Path]:
    """Train on every split: the figures come from cross-validating the same recipe, which needs none held back.

    A mood head for which there is no data is the shipped one.
    """
    files = {field.name: request.output / f"{field.name}.onnx" for field in fields(Matcher)}
    if request.output.exists():
        check_targets(files.values(), inputs=[], overwrite=request.overwrite)
    corpus = read_corpus(request.data, progress)
    progress("Training", 0, 1)
    modules = modules_of(fit_matcher(corpus, seed=request.seed, recipe=Recipe()))
    if corpus.songs:
        modules["music_mood"] = module_of(fit_music_mood(corpus.songs, corpus.recodings))
    if corpus.images:
        modules["image_mood"] = module_of(fit_image_mood(corpus.images))
    make_folder(request.output)
    for name, file in files.items():
        with written_whole(file) as draft:
            draft.write_bytes(graph_of(*modules[name]) if name in modules else (SHIPPED / file.name).read_bytes())
    progress("Training", 1, 1)
    return list(files.values())


def modules_of(fitted: Fitted) -> dict[str, Exportable]:
    picture, sound = len(fitted.mdnn.encoder.weight), len(fitted.mdnn.decoder.bias)
    return {
        "mdnn": (fitted.mdnn, [picture]),
        "raw_shift": (Fixed(fitted.raw_shift), [3]),
        "pdsm": (fitted.pdsm, [sound, sound]),
        "pdcc": (fitted.pdcc, [sound, sound]),
    }


def module_of(head: MoodHead) -> Exportable:
    return Mood(head), [len(head.encoder.weight)]


def as_matcher(fitted: Fitted) -> Matcher:
    """The fitted networks as users would run them, with the shipped mood heads, which play no part in ranking."""
    return replace(load_matcher(), **{name: Network(graph_of(*each)) for name, each in modules_of(fitted).items()})


def graph_of(module: nn.Module, widths: list[int]) -> bytes:
    return exported(module, [torch.zeros(3, width) for width in widths]).SerializeToString()
