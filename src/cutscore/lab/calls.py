"""Rebuilding and measuring the shipped models. Both need the `train` extra, and load it only when called."""

from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

from cutscore.core import CutscoreError, Progress, quiet
from cutscore.core.paths import refuse_windows_path
from cutscore.jobs.calls import public_call
from cutscore.lab.evaluation.figures import Figure
from cutscore.request.jobs import EvaluateRequest, TrainRequest

# Functions of the request and the progress. They are named, and not imported, because torch takes seconds to load.
_TRAINERS = {
    "matcher": "matcher.export:train_matcher",
    "landmarks": "anchors:train_anchors",
    "search": "search:train_search",
    "occasions": "occasions:train_occasions",
    "singing": "singing.run:train_singing",
    "tagger": "tagger.run:train_tagger",
    "faces": "faces.run:train_faces",
    "detector": "detector_graph:train_detector",
    "speech": "speech.run:train_speech",
    "beats": "beats.run:train_beats",
    "composer": "composer.trainer:train_composer",
}
_MEASURES = {
    "matcher": "matcher.ranking:evaluate_matcher",
    "matcher-variants": "matcher.variants:evaluate_variants",
    "backbones": "matcher.backbones:evaluate_backbones",
    "image-text": "matcher.backbones:evaluate_image_text",
    "search": "search:evaluate_search",
    "faces": "faces:evaluate_faces",
    "crops": "crops:evaluate_crops",
    "speech": "speech.report:evaluate_speech",
    "raw-footage": "matcher.raw_footage:evaluate_raw_footage",
    "beats": "beats:evaluate_beats",
    "composer": "composer.report:evaluate_composer",
    "composer-sound": "composer.sound:evaluate_sound",
    "composer-variants": "composer.ablations:evaluate_ablations",
    "occasions": "occasions:evaluate_occasions",
    "form": "form:evaluate_form",
    "tagger": "tagger:evaluate_tagger",
    "words": "words:evaluate_words",
    "taste": "taste:evaluate_taste",
    "editor": "editor:evaluate_editor",
    "moments": "moments:evaluate_moments",
}


@public_call
def train(request: TrainRequest, *, progress: Progress = quiet) -> list[Path]:
    """Train `model` on the folder `data`, and return the files written to the folder `output`.

    `size`, `tokens`, `resume` and `compiled` are the composer's: see docs/training.md.
    """
    _check_installed()
    refuse_windows_path(request.output)
    return resolve_name(f"cutscore.lab.training.{_TRAINERS[request.model]}")(request, progress)


@public_call
def evaluate(request: EvaluateRequest, *, progress: Progress = quiet) -> list[Figure]:
    """Measure `subject` on the folder `data`. Choose between ideas on the `split` "valid".

    The matcher is cross-validated `repeats` times. The composer, or the weights `composer`, scores `videos` montages.
    Each of its variants is trained on `tokens`, and composes for `videos` minutes.
    """
    _check_installed()
    return resolve_name(f"cutscore.lab.evaluation.{_MEASURES[request.subject]}")(request, progress)


def _check_installed() -> None:
    if not all(map(find_spec, ("torch", "onnx", "sklearn"))):
        raise CutscoreError("training and measuring need PyTorch: in the checkout, run scripts/install train")
