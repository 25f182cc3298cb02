"""Training and measuring, on a data folder made here."""

import wave

import numpy as np
import pytest
import symusic
import torch

import cutscore
from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.analysis.sound.bar_network import AS_TRACKED, counted
from cutscore.analysis.sound.beat_network import BEAT, shipped_network
from cutscore.analysis.sound.spectrum import FRAME_RATE, SAMPLE_RATE, spectrum_of
from cutscore.core import CutscoreError, quiet
from cutscore.lab.evaluation import beats as evaluation
from cutscore.lab.training.beats import sounds
from cutscore.lab.training.beats.bar_batches import bar_batches, bars_of
from cutscore.lab.training.beats.bar_network import BarNetwork, fit_bars
from cutscore.lab.training.beats.batches import crop
from cutscore.lab.training.beats.examples import example_of
from cutscore.lab.training.beats.instruments import installed_soundfonts, sample_bank
from cutscore.lab.training.beats.network import INPUTS, BeatNetwork, graph_of
from cutscore.lab.training.beats.pieces import read_piece
from cutscore.lab.training.beats.run import Recipe, Stage, fit, train_beats
from cutscore.lab.training.beats.timing import in_time
from cutscore.lab.training.beats.unlabelled import self_labelled
from cutscore.lab.training.composer.sources import Source
from cutscore.lab.training.singing import run as singing
from cutscore.request.jobs import TrainRequest

pytestmark = pytest.mark.usefixtures("quick_exports")

BEATS = np.arange(0.3, sounds.SECONDS, 0.5)
TINY = Recipe(
    4,
    1,
    (Stage(2, 1e-3, 1), Stage(2, 1e-3, 1, 1, 1, 1, 1)),
    installed_soundfonts()[:1],
    2,
    (Stage(2, 1e-3, 1, 1, 1, 0, 1),),
)


def midi(beats_late=0):
    """Thirty bars: a long note on each bar line, a short one on each beat, and a backbeat."""
    score, piano, drums = symusic.Score(480), symusic.Track(), symusic.Track(is_drum=True)
    for beat in range(120):
        tick = (beat + beats_late) * 480
        piano.notes.append(symusic.Note(tick, 200 if beat % 4 else 1900, 64 if beat % 4 else 48, 90))
        drums.notes.append(symusic.Note(tick, 100, 38 if beat % 2 else 36, 100))
    score.tracks.extend([piano, drums])
    return score.dumps_midi()


def train(data, folder, progress=quiet):
    return train_beats(TrainRequest(model="beats", data=data, output=data / folder, seed=1), progress, TINY)


def clicks():
    samples, time = sounds.silence(), np.arange(2000) / SAMPLE_RATE
    for number, beat in enumerate(BEATS):
        sounds.add_at(samples, np.sin(6000 * time) * np.exp(-80 * time) * (0.3 if number % 4 else 0.8), beat)
    return samples


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr("cutscore.lab.training.beats.run._BATCH", 3)
    monkeypatch.setattr("cutscore.lab.training.beats.bar_batches._BATCH", 4)


@pytest.fixture
def example():
    return example_of(spectrum_of([clicks()]), BEATS, BEATS[::4])


@pytest.fixture
def data(tmp_path):
    for folder in ("midi", "beats", "music_moods"):
        (tmp_path / folder).mkdir()
    (tmp_path / "midi/tune.mid").write_bytes(midi())
    (tmp_path / "midi/broken.mid").write_bytes(b"not MIDI")
    rows = ["file,beats_file,group,split"]
    for split in ("train", "valid", "test"):
        with wave.open(str(tmp_path / f"beats/{split}.wav"), "wb") as file:
            file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            file.writeframes((clicks() * 2**15).astype("<i2").tobytes())
        np.savetxt(tmp_path / f"beats/{split}.beats", np.column_stack([BEATS, np.arange(len(BEATS)) % 4 + 1]))
        rows.append(f"{split}.wav,{split}.beats,{split},{split}")
    (tmp_path / "beats/index.csv").write_text("\n".join(rows))
    (tmp_path / "music_moods/index.csv").write_text("file\n../beats/train.wav")
    return tmp_path


def test_training_needs_no_held_out_recording_and_resumes_to_the_same_weights(data, monkeypatch):
    graphs, bar_weights = {}, []

    def shipped_bars(network):  # Its export takes longer still.
        bar_weights.append(network.head.weight.tolist())
        return (WEIGHTS / "bars.onnx").read_bytes()

    def exported_once(network):  # Each export takes seconds.
        weights = b"".join(each.numpy().tobytes() for each in network.state_dict().values())
        return graphs.get(weights) or graphs.setdefault(weights, graph_of(network))

    monkeypatch.setattr("cutscore.lab.training.beats.run.graph_of", exported_once)
    monkeypatch.setattr("cutscore.lab.training.beats.run.bar_graph_of", shipped_bars)
    # Resuming is the same for a shallow network, and for one drum kit.
    monkeypatch.setattr("cutscore.lab.training.beats.network._DILATIONS", (2,))
    monkeypatch.setattr("cutscore.lab.training.beats.network._HARMONY_REACHES", (3,))
    monkeypatch.setattr("cutscore.lab.training.beats.instruments._KITS", (0,))
    for held_out in ("valid.wav", "valid.beats", "test.wav", "test.beats"):
        (data / "beats" / held_out).unlink()
    whole, bars = train(data, "whole")

    def interrupt(stage, done, total):
        if "stage 2" in stage:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(data, "resumed", interrupt)
    stages = set()
    resumed, _ = train(data, "resumed", lambda stage, *_: stages.add(stage))

    assert stages == {"Training beats, stage 2 of 2", "Training bars, stage 1 of 1"}
    assert resumed.read_bytes() == whole.read_bytes()
    assert bar_weights[0] != bar_weights[1] == bar_weights[-1]
    assert sorted(whole.parent.iterdir()) == [bars, whole]
    assert Network(whole)(np.zeros((1, 70, INPUTS))).shape == (1, 70, 3)
    with pytest.raises(CutscoreError, match="already exists"):
        train(data, "whole")


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("beats/index.csv", "file,group,split\ntrain.wav,a,train", "line 2: no value for `beats_file`"),
        ("beats/index.csv", "file,beats_file,group,split\na.wav,a.beats,a,test", "no recording in the split train"),
        ("beats/train.beats", "one\ttwo", "train.beats: must give seconds"),
        ("midi/tune.mid", "", "no MIDI file with a steady beat"),
    ],
)
def test_bad_data_is_named(data, file, text, message):
    (data / file).write_text(text)
    with pytest.raises(CutscoreError, match=message):
        train(data, "out")


def test_the_network_learns_and_its_graph_equals_it(example):
    torch.manual_seed(0)
    network = BeatNetwork()
    losses = fit(network, [([example], 1)], steps=15, rate=0.02, rng=np.random.default_rng(0), report=lambda *_: None)
    assert losses[-1] < losses[0] / 2

    exported = Network(graph_of(network))
    network.half().float()
    for frames in (1, 333):
        inputs = example.inputs[None, :frames].astype(np.float32)
        np.testing.assert_allclose(exported(inputs), network(torch.from_numpy(inputs)).detach(), atol=1e-3)


def test_the_bar_network_learns_where_bars_start(example, monkeypatch):
    monkeypatch.setattr("cutscore.lab.training.beats.bar_network._DILATIONS", (1,))
    torch.manual_seed(0)
    network, (bars,) = BarNetwork(), bars_of([example])
    fit_bars(network, bar_batches([([bars], 1)], np.random.default_rng(0)), steps=40, rate=0.02, report=lambda *_: None)
    first_places = network.eval()(torch.from_numpy(counted(bars.ticks, AS_TRACKED))[None])[0, :, 0]
    assert sorted(first_places.argsort()[-8:].tolist()) == list(range(0, 32, 4))


@pytest.mark.parametrize("seed", range(5))
def test_targets_stay_on_the_sound_through_augmentation(example, seed):
    rows = crop(example, np.random.default_rng(seed))
    loudness, beat = rows[:, :64].max(axis=1), rows[:, INPUTS + BEAT]
    assert max(range(-8, 9), key=lambda shift: loudness @ np.roll(beat, shift)) in (0, 1)


@pytest.mark.parametrize("seed", range(10))
def test_beats_stay_on_the_notes_through_drift_and_changes_of_metre(seed):
    excerpt = in_time(read_piece(Source("tune", "train", midi())), np.random.default_rng(seed))
    onsets = np.sort(np.concatenate([part.notes[:, 0] for part in excerpt.parts]))
    assert len(excerpt.beats) > 8
    assert abs(evaluation.lags(excerpt.beats, onsets)).max() < 0.06
    assert set(np.diff(np.searchsorted(excerpt.beats, excerpt.downbeats))) <= {3, 4}


def test_the_singing_network_learns_where_a_made_voice_sounds(example, monkeypatch):
    monkeypatch.setattr(singing, "_VOICES", ("en-us",))
    monkeypatch.setattr("cutscore.lab.training.singing.voices._WORDS", ["love"])
    monkeypatch.setattr("cutscore.lab.training.singing.network._MIXED", 4)
    monkeypatch.setattr("cutscore.lab.training.singing.network._RECORDED", 1)
    monkeypatch.setattr("cutscore.lab.training.muon._WARM_UP_STEPS", 1)
    rng, music = np.random.default_rng(0), [example.inputs]
    voices = list(singing.made_voices([read_piece(Source("tune", "train", midi()))] * 2, rng))
    torch.manual_seed(0)
    network = singing.SingingNetwork()
    singing.fit(network, singing.Tracks(voices, music, music, voices), steps=30, rng=rng, report=lambda *_: None)
    odds, is_sung = network(torch.from_numpy(voices[0]).float()[None])[0, :, 0], voices[0][::4, -1] > 0
    assert odds[is_sung].mean() > odds[~is_sung].mean() + 1


def test_a_piece_whose_bar_lines_are_misplaced_is_refused():
    assert read_piece(Source("tune", "train", midi(beats_late=1))) is None


def test_a_sampled_note_is_in_tune_and_on_time():
    (piano,) = sample_bank(installed_soundfonts()[0], {0})[0]
    note = piano.note(72)[:SAMPLE_RATE]
    assert abs(np.fft.rfft(note)).argmax() == pytest.approx(523, abs=4)
    assert (abs(note) > 0.1 * abs(note).max()).argmax() < SAMPLE_RATE / FRAME_RATE / 2


def test_only_music_with_a_sure_beat_is_self_labelled(example):
    hiss = example_of(spectrum_of([sounds.noise(np.random.default_rng(0))]), BEATS[:0], BEATS[:0])
    (labelled,) = self_labelled([hiss, example], shipped_network())
    assert labelled.beats == pytest.approx(BEATS, abs=0.015)
    assert labelled.downbeats == pytest.approx(BEATS[::4], abs=0.015)


def test_figures_come_from_held_out_recordings(data, monkeypatch):
    # librosa spends longer compiling than all of these tests take.
    monkeypatch.setattr(evaluation, "_librosa_beats", lambda path: BEATS[::2])
    np.savetxt(data / "beats/valid.beats", np.column_stack([BEATS + 0.25, np.ones(len(BEATS))]))
    figures = {figure.name: figure for figure in cutscore.evaluate("beats", data)}
    assert figures["beat F, test"].value == figures["downbeat F, test"].value == 1
    assert figures["librosa beat F, test"].value == pytest.approx(2 / 3, abs=1e-3)
    assert figures["beats within 50 ms, valid+test"].value == 0.5
    assert (figures["beat F, valid+test"].count, figures["beat F, valid+test"].interval) == (2, (0, 1))
