"""Training the singing network, from a data folder to `singing.onnx`."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from cutscore.analysis.sound.beat_network import beat_inputs
from cutscore.analysis.sound.spectrum import FRAME_RATE, MEL_BANDS, spectrum_of
from cutscore.analysis.sound.tags import load_tags, shipped_tagger, traits_of
from cutscore.core import CutscoreError, Floats, Progress
from cutscore.core.outputs import check_writable, make_folder, written_whole
from cutscore.lab.training.beats import sounds
from cutscore.lab.training.beats.instruments import Bank, installed_soundfonts, sample_bank
from cutscore.lab.training.beats.network import graph_of
from cutscore.lab.training.beats.pieces import DRUMS, Piece
from cutscore.lab.training.beats.rendering import mastered, mixed, read_pieces
from cutscore.lab.training.beats.timing import SECONDS, in_time
from cutscore.lab.training.beats.unlabelled import listen_to_all, unlabelled_recordings
from cutscore.lab.training.index_files import DATA_HINT
from cutscore.lab.training.singing.mixtures import Tracks
from cutscore.lab.training.singing.network import SingingNetwork, fit
from cutscore.lab.training.singing.voices import is_sounding, spoken_words, sung
from cutscore.request.jobs import TrainRequest

_VOICES = ("en-us", "en-us+f2", "en-gb+m3", "en-gb+f4", "en-us+m7")
_LEAST_SUNG_LEAD, _MOST_INSTRUMENTAL_LEAD = 2.0, 0.0  # Of the log odds of the tag "vocal" over "instrumental".
_SHORTEST_RECORDING = 8 * FRAME_RATE


def train_singing(request: TrainRequest, progress: Progress, *, excerpts: int = 300, steps: int = 1200) -> list[Path]:
    """Trains on `data/midi`, and on the unlabelled music beside it."""
    weights, rng = request.output / "singing.onnx", np.random.default_rng(request.seed)
    if request.output.exists():
        check_writable(weights, inputs=[], overwrite=request.overwrite)
    recordings = [each.inputs for each in listen_to_all(unlabelled_recordings(request.data), progress)]
    instrumental, with_voice = sorted_by_voice(recordings)
    if not (instrumental and with_voice):
        raise CutscoreError(f"{request.data}: needs both sung and instrumental recordings; {DATA_HINT}")
    pieces = read_pieces(request.data / "midi", excerpts, rng)
    bank = sample_bank(installed_soundfonts()[:2][-1], {part.program for piece in pieces for part in piece.parts})
    tracks = Tracks(list(made_voices(pieces, rng)), list(backings(pieces, bank, rng)), instrumental, with_voice)
    make_folder(request.output)
    torch.manual_seed(request.seed)
    fit(network := SingingNetwork(), tracks, steps=steps, rng=rng, report=partial(progress, "Training"))
    with written_whole(weights) as draft:
        draft.write_bytes(graph_of(network))
    return [weights]


def sorted_by_voice(recordings: Sequence[Floats]) -> tuple[list[Floats], list[Floats]]:
    """Of some `beat_inputs`, those in which the tagger is sure that nobody sings, and sure that someone does."""
    instrumental, with_voice = [], []
    for inputs in (each for each in recordings if len(each) > _SHORTEST_RECORDING):
        decibels = 10 * np.log10(10 ** inputs[:, :MEL_BANDS].astype(np.float32) + 10**-5.5)
        traits = traits_of(decibels, np.array([0, len(inputs)]), shipped_tagger())
        lead = (load_tags().odds(traits, "vocal") - load_tags().odds(traits, "instrumental"))[0]
        if lead < _MOST_INSTRUMENTAL_LEAD:
            instrumental.append(inputs)
        elif lead > _LEAST_SUNG_LEAD:
            with_voice.append(inputs)
    return instrumental, with_voice


def backings(pieces: Sequence[Piece], bank: Bank, rng: np.random.Generator) -> Iterator[Floats]:
    """An excerpt of each piece on instruments alone, as `beat_inputs`."""
    for piece in pieces:
        samples = mastered(mixed(in_time(piece, rng), bank, rng, voices=False), rng)
        yield beat_inputs(spectrum_of([samples])).astype(np.float16)


def made_voices(pieces: Sequence[Piece], rng: np.random.Generator) -> Iterator[Floats]:
    """For each piece, a voice alone in a room, as `Tracks.voices` holds them. It mostly sings a tune of the piece."""
    singers = [spoken_words(voice) for voice in _VOICES]
    for piece in pieces:
        tunes = [part.notes for part in in_time(piece, rng).parts if part.program != DRUMS and len(part.notes) > 8]
        if not tunes or (kind := rng.random()) < 0.12:
            voice = sounds.speech(rng)
        else:
            notes = _with_breaths(max(tunes, key=lambda notes: np.median(notes[:, 2]) + rng.normal(0, 6)), rng)
            words = singers[rng.integers(len(singers))]
            voice = sounds.singing(notes, rng) if kind < 0.45 else sung(notes, words, SECONDS, rng)
        flags = is_sounding(voice)
        bels = beat_inputs(spectrum_of([mastered(voice, rng)]))[: len(flags), :MEL_BANDS]
        yield np.column_stack([bels, flags]).astype(np.float16)


def _with_breaths(notes: Floats, rng: np.random.Generator) -> Floats:
    """The notes in order, less those that would sound during a rest at the end of each line."""
    edges = np.cumsum(rng.uniform([1.5, 0.2], [4, 1.3], (SECONDS, 2))) - rng.uniform(0, 3)
    notes = notes[np.argsort(notes[:, 0])]
    line = np.searchsorted(edges, notes[:, 0])
    notes[:, 1] = np.minimum(notes[:, 1], edges[line])
    return notes[line % 2 == 0]
