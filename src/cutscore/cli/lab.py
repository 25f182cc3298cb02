"""`train` and `evaluate`, with a subcommand for each model and subject."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from cutscore.cli.commands import Command

# For each subcommand: the options that it takes, and its help.
_MODELS = {
    "matcher": ("", "Train MDNN, PDSM, PDCC and the mood heads."),
    "landmarks": ("", "Fit the anchors that a search of the library goes by."),
    "search": ("", "Embed the vocabulary, and calibrate the scores of `find`."),
    "occasions": ("", "Embed the phrases of the table of occasions."),
    "singing": ("", "Train the network that hears when a voice sings."),
    "tagger": ("", "Train the music tagger on what its teachers hear."),
    "faces": ("", "Train the face detector on its teacher's boxes."),
    "detector": ("", "Write the subject detector's graph, with the ranges that footage gives its layers."),
    "speech": ("", "Train the voice activity network."),
    "beats": ("", "Train the beat and downbeat network."),
    "composer": ("size tokens resume compiled", "Train the double Transformer on a folder of MIDI, or go on training."),
}
_SUBJECTS = {
    "matcher": ("repeats seed", "Ranking accuracy by nested cross-validation, with controls; and the mood heads."),
    "matcher-variants": ("repeats seed", "The first paper's comparisons, and ours without each of its additions."),
    "backbones": ("repeats seed", "Ranking accuracy with the first paper's VGG-16 (553 MB), and with MobileNetV3."),
    "image-text": ("repeats seed", "Ranking accuracy with the image-text model, and with MobileNetV3."),
    "search": ("", "How often `find` puts the right clip first or rightly finds nothing; `--show` and `--avoid`."),
    "faces": ("split", "Faces found and falsely found, beside the teacher's."),
    "crops": ("", "How often an upright crop holds the subject, and how it moves, beside two baselines."),
    "speech": ("split seed", "Sentence bounds over noise, music taken for speech, and words with their times."),
    "raw-footage": ("", "Whether livelier unedited clips get livelier songs, and how many songs ever come first."),
    "beats": ("", "Beat and downbeat F-measure on recordings not trained on, beside librosa."),
    "editor": ("split seed", "Cuts on the beat, planted flaws and highlights, spread and pace, for both editors."),
    "moments": ("split seed", "Key moments and spoken lines that are kept whole, and impacts that land on a beat."),
    "occasions": ("split seed", "How often a song that suits the occasion comes first, and six plain checks."),
    "form": ("", "Sections, choruses and the part that plays, on songs of known form."),
    "tagger": ("split", "How well the music tagger finds genres, beside its teachers."),
    "words": ("split seed", "Ranking accuracy with and without words, on a model-labelled set of clips and lyrics."),
    "composer": ("videos split composer seed", "Loss, fit to the picture, likeness to real music, mood and copying."),
    "composer-sound": ("videos split seed", "Playing, styles, mood and ratings of the sound, and dialogue."),
    "taste": ("split repeats seed", "How often five picks of one genre put other songs of it in the top three."),
    "composer-variants": ("tokens videos split compiled seed", "The second paper's comparisons of architectures."),
}

logging.getLogger("cutscore.lab.training").setLevel(logging.INFO)


def train(files: list[Path], given: dict[str, Any]) -> Iterator[str]:
    """Rebuild a shipped model, on our data or yours."""
    return (f"Wrote {file}" for file in files)


def evaluate(figures: list[Any], given: dict[str, Any]) -> Iterator[str]:
    """Measure a model, on our data or yours."""
    width = max(len(figure.name) for figure in figures)
    for figure in figures:
        interval = "({:.3f} to {:.3f})".format(*figure.interval) if figure.interval else ""
        yield f"{figure.name:{width}} {figure.value:9.4g} {interval:22} n = {figure.count}"


COMMANDS = _train, _evaluate = click.Group("train", help=train.__doc__), click.Group("evaluate", help=evaluate.__doc__)
for name, (options, text) in _MODELS.items():
    only, fixed = f"data output {options} seed overwrite".split(), {"model": name, "output": name}
    _train.add_command(Command(train, "TrainRequest", name=name, text=text, only=only, fixed=fixed, has_json=False))
for name, (options, text) in _SUBJECTS.items():
    only, fixed = f"data {options}".split(), {"subject": name}
    _evaluate.add_command(Command(evaluate, "EvaluateRequest", name=name, text=text, only=only, fixed=fixed))
