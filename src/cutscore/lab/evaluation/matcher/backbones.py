"""The paper's VGG-16 (Simonyan and Zisserman 2015) in place of MobileNetV3, and what SigLIP adds."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from cutscore.analysis.footage.clip import CONTENT
from cutscore.analysis.footage.picture import PICTURE_AREA, inside_bars
from cutscore.analysis.models.backbone import imagenet_planes
from cutscore.analysis.models.fetching import Published
from cutscore.analysis.segments import segment_edges
from cutscore.core import Floats, Progress
from cutscore.lab.evaluation.figures import Figure
from cutscore.lab.evaluation.matcher.validation import Fold, cross_validate, figures_of
from cutscore.lab.training.matcher.corpus import MusicVideo, read_corpus, without_embeddings
from cutscore.lab.training.matcher.fit import PAPERS_RECIPE, Recipe
from cutscore.lab.training.matcher.spaces import weightings
from cutscore.media.skim import skim
from cutscore.media.video import opened_video
from cutscore.request.jobs import EvaluateRequest

_REVISION = "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f"
_SHA256 = "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8"
_VGG = Published("VGG-16", "timm/vgg16.tv_in1k", _REVISION, "model.safetensors", 553_432_986, _SHA256)
_STAGES = ((0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28))  # The numbers of their convolutions.
_SIZE = (224, 224)
_BATCH = 16
_RECIPES = {"set 4": PAPERS_RECIPE, "ours": Recipe(weightings(embedding=0, occasions=0))}


def evaluate_backbones(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    precision = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    weights = {name: tensor.to(precision) for name, tensor in load_file(_VGG.fetch(progress)).items()}

    def logits(path: Path) -> Floats:
        batches = torch.split(_pictures(path).to(precision), _BATCH)
        return np.vstack([_logits(weights, batch) for batch in batches])

    return _compared("VGG-16", logits, request, progress)


def evaluate_image_text(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    def measure(fold: Fold) -> dict[str, Floats]:
        ours, blind = fold.matcher(Recipe()), fold.altered(_unembedded)
        return {
            "with embeddings": fold.accuracy_of(ours),
            "the same matcher given none": blind.accuracy_of(ours),
            "trained without": fold.accuracy_of(fold.matcher(_RECIPES["ours"])),
        }

    corpus = read_corpus(request.data, progress)
    return figures_of(
        cross_validate(corpus, measure, request, progress), corpus, ("with embeddings", "trained without")
    )


def _unembedded(video: MusicVideo) -> MusicVideo:
    return replace(video, views=without_embeddings(video.views))


def _compared(
    rival: str, content_of: Callable[[Path], Floats], request: EvaluateRequest, progress: Progress
) -> list[Figure]:
    """Ranking accuracy with each backbone. Both see the same frames, in one view, and meet the same folds."""
    corpus = read_corpus(request.data, progress)
    ours, theirs = [replace(video, views=video.views[:1]) for video in corpus.videos], list[MusicVideo]()
    for video in ours:
        progress(f"Looking with {rival}", len(theirs), len(ours))
        theirs.append(replace(video, views=video.views.copy()))
        theirs[-1].views[..., CONTENT] = content_of(video.path)[: len(video.sound)]
    results = {}

    def measure(fold: Fold) -> dict[str, Floats]:
        return {name: fold.accuracy_of(fold.matcher(recipe)) for name, recipe in _RECIPES.items()}

    for backbone, videos in ("MobileNetV3", ours), (rival, theirs):
        seen = replace(corpus, videos=videos, footage=[])
        for name, values in cross_validate(seen, measure, request, progress).items():
            results[f"{name} on {backbone}"] = values
    return figures_of(results, corpus, *((f"{name} on {rival}", f"{name} on MobileNetV3") for name in _RECIPES))


def _pictures(path: Path) -> Tensor:
    """(segments, 3, 224, 224): the first frame of each segment's frame pair, as VGG-16 takes it."""
    with opened_video(path) as video:
        pictures = [each.first for each in skim(video, segment_edges(video.duration()), area=PICTURE_AREA).frame_pairs]
    squares = np.array([cv2.resize(each[inside_bars(each)], _SIZE) for each in pictures], np.uint8)
    return torch.tensor(np.array([imagenet_planes(square) for square in squares]))


def _logits(weights: dict[str, Tensor], values: Tensor) -> Floats:
    values = values.contiguous(memory_format=torch.channels_last)
    for stage in _STAGES:
        for layer in stage:
            kernel, bias = weights[f"features.{layer}.weight"], weights[f"features.{layer}.bias"]
            values = functional.conv2d(values, kernel, bias, padding=1).relu_()
        values = functional.max_pool2d(values, 2)
    for name in "pre_logits.fc1", "pre_logits.fc2", "head.fc":
        weight, bias = weights[f"{name}.weight"].flatten(1), weights[f"{name}.bias"]
        values = functional.linear(values.flatten(1).relu(), weight, bias)
    return values.float().numpy()
