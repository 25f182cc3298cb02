"""Training the music tagger, from a data folder to `tagger.onnx` and `tags.safetensors`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy

from cutscore.analysis.models.runtime import Network
from cutscore.core import Floats, Progress
from cutscore.core.outputs import check_targets, make_folder, written_whole
from cutscore.lab.training.beats.instruments import installed_soundfonts
from cutscore.lab.training.beats.rendering import rendered_music
from cutscore.lab.training.matcher.linear import ridge
from cutscore.lab.training.tagger.examples import Example, example_of, passages_of, training_recordings
from cutscore.lab.training.tagger.fit import fit, targets_for
from cutscore.lab.training.tagger.network import graph_of
from cutscore.lab.training.tagger.teacher import Teacher, load_teachers
from cutscore.request.jobs import TrainRequest


def train_tagger(request: TrainRequest, progress: Progress, steps: int = 3000, pieces: int = 160) -> list[Path]:
    """Trains on what the teachers hear in the folder's recordings, and in some `pieces` of any MIDI."""
    files = [request.output / name for name in ("tagger.onnx", "tags.safetensors")]
    teachers, recordings = load_teachers(request.data), training_recordings(request.data)
    make_folder(request.output)
    check_targets(files, inputs=[], overwrite=request.overwrite)
    examples: list[Example] = []
    for done, path in enumerate(recordings, 1):
        examples += (example_of(samples, teachers) for samples in passages_of(path))
        progress("Labelling music", done, len(recordings))
    if (midi := request.data / "midi").is_dir():
        played = rendered_music(midi, installed_soundfonts()[:2][-1], pieces, seed=request.seed)
        examples += (example_of(samples, teachers) for samples in played)

    graph = graph_of(fit(examples, targets_for(examples), steps, request.seed, progress))
    tags = safetensors.numpy.save(tags_for(Network(graph), examples, teachers))
    for file, contents in zip(files, (graph, tags), strict=True):
        with written_whole(file) as draft:
            draft.write_bytes(contents)
    return files


def tags_for(tagger: Network, examples: Sequence[Example], teachers: Sequence[Teacher]) -> dict[str, Floats]:
    """For each tag, the weights and the constant that give its teacher's log odds from an example's mean traits."""
    traits = np.array([tagger(each.decibels[None])[0].mean(axis=0) for each in examples])
    gists = np.hsplit(np.array([each.gist.mean(axis=0, dtype=np.float32) for each in examples]), len(teachers))
    tags: dict[str, Floats] = {}
    for teacher, gist in zip(teachers, gists, strict=True):
        reading = ridge(traits, teacher.tag_odds(gist), 1)
        rows = np.vstack([reading.weight, reading.bias]).T.astype(np.float32, order="C")
        tags = dict(zip(teacher.tags, rows, strict=True)) | tags  # Of a tag that both know, the first's stands.
    return tags
