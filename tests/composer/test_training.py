"""Training on a folder of MIDI made here, and the agreement of the network's two forms."""

from dataclasses import replace

import numpy as np
import pytest
import symusic
import torch
from safetensors import safe_open
from safetensors.torch import save_file

import cutscore
from cutscore.composer.manners import PART_TRAITS
from cutscore.composer.model import SHIPPED_WEIGHTS, Recurrence
from cutscore.composer.parts import HARMONY, MELODY
from cutscore.composer.sheet import LEAD_IN, REGISTER_WIDTH, SIGNATURES
from cutscore.composer.tokens import ATTRIBUTES
from cutscore.core import quiet
from cutscore.lab.evaluation.composer.ablations import VARIANTS
from cutscore.lab.evaluation.composer.likelihood import recurrence_error
from cutscore.lab.training.composer.corpus import draw_batch, load_corpus, pieces_in
from cutscore.lab.training.composer.export import Run, export_composer, load_run
from cutscore.lab.training.composer.network import SIZES, Composer
from cutscore.lab.training.composer.outlining import outlines_of
from cutscore.lab.training.composer.trainer import Schedule, attribute_losses, fit
from cutscore.lab.training.composer.transcription import in_signature
from support.making import write_clip

pytestmark = pytest.mark.usefixtures("quick_exports")


@pytest.fixture(scope="module")
def midi(tmp_path_factory):
    """Twelve pieces of a tune over four chords, in several keys."""
    folder, rng = tmp_path_factory.mktemp("midi"), np.random.default_rng(0)
    for number in range(12):
        score, (tune, chords) = symusic.Score(480), (symusic.Track(program=73), symusic.Track())
        for bar in range(32):
            triad = np.array([[0, 4, 7], [5, 9, 12], [7, 11, 14], [0, 4, 7]][bar % 4]) + number % 5
            chords.notes.extend([symusic.Note(1920 * bar, 1900, 48 + pitch, 70) for pitch in triad.tolist()])
            tune.notes.extend(
                [symusic.Note(1920 * bar + 480 * beat, 460, 72 + int(rng.choice(triad)), 90) for beat in range(4)]
            )
        score.tracks.extend([tune, chords])
        score.dump_midi(folder / f"{number}.mid")
    (folder / "broken.mid").write_text("not MIDI")
    return folder


@pytest.fixture(scope="module")
def sheet(midi, tmp_path_factory):
    return load_corpus(midi, tmp_path_factory.mktemp("corpus"))["train"]


def test_training_learns_resumes_and_composes(tmp_path, midi, sheet, monkeypatch):
    def pitch_loss(weights):
        return attribute_losses(load_run(weights).network, sheet, 4)["pitch"]

    monkeypatch.setattr("cutscore.lab.training.composer.trainer.VALIDATION_WINDOWS", 2)
    with monkeypatch.context() as unused:  # Only the first run's weights are read, and graphs take seconds to export.
        unused.setattr("cutscore.lab.training.composer.export._weightless_graph", lambda *_: (b"", []))
        first, *_ = cutscore.train("composer", midi, output=tmp_path / "first", size="tiny", tokens=8192)
    monkeypatch.setattr("cutscore.lab.training.composer.trainer.WARM_UP_STEPS", 1)
    second, *_ = cutscore.train("composer", midi, output=tmp_path / "second", resume=first, tokens=6 * 8192)
    assert load_run(second).tokens == 7 * 8192
    assert pitch_loss(second) < pitch_loss(first) - 0.1
    assert recurrence_error(second, sheet, length=128) < 1e-3
    clip = write_clip(tmp_path / "clip.mp4", 2)
    plan = cutscore.compose(clip, output=tmp_path / "out.mid", composer=second, takes=1, mood="calm")
    assert plan.music.duration == 2
    with pytest.raises(cutscore.CutscoreError, match="already exists"):
        cutscore.train("composer", midi, output=tmp_path / "second", resume=first, tokens=1)


@pytest.mark.parametrize("name", ["single", "unmixed"])
def test_a_variant_is_as_large_as_the_double_and_samples_as_it_trains(tmp_path, sheet, name):
    double, variant = (sum(each.numel() for each in Composer(VARIANTS[key]).parameters()) for key in ("double", name))
    layers = {kind: min(getattr(VARIANTS[name], kind), 1) for kind in ("rhythm_layers", "note_layers")}
    run = Run(Composer(replace(VARIANTS[name], width=32, feed_forward=64, **layers)))
    schedule = Schedule(tokens=1024, window_tokens=128, learning_rate=0.5)
    corpus = {"train": sheet, "valid": sheet[:0]}
    fit(run, corpus, schedule, tmp_path / "run.pt", seed=0, compiled=False, progress=quiet)
    export_composer(tmp_path / "run.pt", sheet, tmp_path / "run.safetensors")
    assert variant == double
    assert (run.network.alpha.item() == 0) == (name == "unmixed")
    assert recurrence_error(tmp_path / "run.safetensors", sheet, length=64) < 1e-3


def test_the_shipped_weights_are_trained_and_their_two_forms_agree(sheet):
    losses = attribute_losses(load_run(SHIPPED_WEIGHTS).network, sheet, 2)
    assert all(
        losses[each.name] < np.log(each.size) / 2 for each in ATTRIBUTES if each.name in ("pitch", "beat", "duration")
    )
    assert recurrence_error(SHIPPED_WEIGHTS, sheet, length=256) < 1e-3


def test_weights_from_before_the_outlines_are_refused_with_the_remedy_and_can_be_trained_on(tmp_path):
    with safe_open(SHIPPED_WEIGHTS, "pt") as file:
        metadata, tensors = file.metadata(), {name: file.get_tensor(name) for name in {*file.keys()} - {"outlines"}}
    tensors["embeddings.0.table"] = (rows := tensors["embeddings.0.table"][:1000].clone())
    save_file(tensors, old := tmp_path / "old.safetensors", metadata)
    with pytest.raises(cutscore.CutscoreError, match=r"--resume \S+old\.safetensors --tokens"):
        Recurrence(1, old)
    table = load_run(old).network.embeddings[0].table
    assert torch.equal(table[:1000], rows.float())
    assert not table[1000:].any()


def test_a_piece_is_described_by_what_it_plays(sheet):
    bars = pieces_in(sheet)[0]
    manner = dict(zip(PART_TRAITS, bars["manner"][8, HARMONY], strict=True))
    assert [manner[name] for name in ("fullness", "off_beat", "length", "chord_tones")] == [6, 0, 7, 7]
    assert np.median(bars["aim"][:, [MELODY, HARMONY]], axis=0).tolist() == [4, 3]
    waltz = in_signature(np.concatenate([sheet[:LEAD_IN], bars]), SIGNATURES.index("3/4"))[LEAD_IN:]
    assert set(waltz["density"][:, MELODY]) == {3}


def test_a_few_odd_pieces_still_give_outlines_with_a_tune_in_its_register(sheet):
    late, tuneless = (np.concatenate([sheet[:LEAD_IN], piece]) for piece in pieces_in(sheet)[:2])
    for field in "playing", "strength", "density", "pitch":
        late[field][: LEAD_IN + 20, MELODY] = tuneless[field][:, MELODY] = 0
    tuneless["register"][:, MELODY] = 0
    outlines = outlines_of(np.concatenate([late, tuneless]))
    assert outlines["notes"][-2, 0, :, MELODY].all()
    assert (outlines["register"][..., MELODY] * REGISTER_WIDTH > 60).all()


def test_no_token_sees_a_later_one(sheet):
    context, hints, _ = map(torch.from_numpy, draw_batch(sheet, np.random.default_rng(0), windows=2, length=192))
    context[1, :150], hints[1, :150] = context[0, :150], hints[0, :150]
    with torch.no_grad():
        logits = load_run(SHIPPED_WEIGHTS).network.eval()(context, hints)
    assert torch.allclose(logits[0, :150], logits[1, :150], atol=1e-4)
    assert not torch.allclose(logits[0, 150:], logits[1, 150:], atol=0.1)


def test_the_papers_size_is_a_preset():
    with torch.device("meta"):
        network = Composer(SIZES["paper"])
    assert (len(network.rhythm.blocks), len(network.note.blocks), network.size.width) == (12, 12, 512)


def test_a_folder_with_no_midi_is_refused(tmp_path):
    with pytest.raises(cutscore.CutscoreError, match="no MIDI file to train on"):
        cutscore.train("composer", tmp_path, output=tmp_path / "model")
