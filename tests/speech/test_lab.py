import numpy as np
import pytest
import torch

from cutscore.analysis.models.runtime import Network
from cutscore.analysis.sound.spectrum import FRAME_RATE, HOP
from cutscore.analysis.speech.sentences import runs_of
from cutscore.analysis.speech.voice_activity import SENTENCE, SOUNDING
from cutscore.core import CutscoreError, quiet
from cutscore.lab.evaluation.speech.report import bound_error, evaluate_speech
from cutscore.lab.evaluation.speech.scenes import Line
from cutscore.lab.evaluation.speech.words import plain_words, word_errors
from cutscore.lab.training.speech.mixtures import draw_batch
from cutscore.lab.training.speech.network import Stage
from cutscore.lab.training.speech.recordings import training_sounds
from cutscore.lab.training.speech.run import train_speech
from cutscore.lab.training.speech.tracks import other_track, sounding, talk_track
from cutscore.request.jobs import EvaluateRequest, TrainRequest
from support.making import clicks, groove, write_song
from support.speaking import talking


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    sounds = {"voice": talking({0.2: "Mind the step."}, 1.6)[0], "noise": clicks([0.1], 1), "music": groove(120, 3)}
    for kind, samples in sounds.items():
        write_song(folder / "speech" / f"{kind}.wav", samples)
    rows = [f"{kind}.wav,{kind},{kind},{split}\n" for kind in sounds for split in ("train", "test")]
    (folder / "speech" / "index.csv").write_text("file,kind,group,split\n" + "".join(rows))
    write_song(folder / "songs" / "song.wav", groove(90, 3))
    (folder / "songs" / "index.csv").write_text("file,split\nsong.wav,test\n")
    return folder


def test_a_lines_bounds_leave_out_its_hiss_and_a_click():
    line = 1e-3 * np.random.default_rng(0).normal(size=2 * FRAME_RATE * HOP)
    line[20 * HOP : 60 * HOP] *= 300
    line[80 * HOP] = 1
    assert runs_of(sounding(line)).tolist() == [[20, 60]]


def test_targets_follow_the_talk_and_mixtures_are_valid_spectra(data):
    sounds, rng = training_sounds(data, quiet), np.random.default_rng(0)
    talk, others = (torch.tensor(np.array([make(sounds, rng) for _ in range(8)])) for make in (talk_track, other_track))
    power, targets = talk[..., :-2].sum(2), talk[..., -2:]
    assert (targets[..., SENTENCE] >= targets[..., SOUNDING]).all()
    assert power[targets[..., SOUNDING] == 1].mean() > 20 * power[targets[..., SENTENCE] == 0].mean()
    mixed, _ = draw_batch(talk, others, 32)
    assert (mixed.isfinite() & (mixed >= 0)).all()


def test_training_writes_a_small_network_for_sound_of_any_length(data, tmp_path):
    [weights] = train_speech(TrainRequest(model="speech", data=data, output=tmp_path), quiet, [Stage(2, 2, 2, 1e-3, 3)])
    assert weights.stat().st_size < 1e6
    in_silence = Network(weights)(np.zeros((1, 7, 64)))
    assert in_silence.shape == (1, 7, 2)
    assert np.isfinite(in_silence).all()


def test_training_names_the_kind_of_sound_that_is_missing(data, tmp_path):
    (tmp_path / "speech").mkdir()
    (tmp_path / "speech" / "index.csv").write_text(f"file,kind,group,split\n{data}/speech/voice.wav,voice,a,train\n")
    with pytest.raises(CutscoreError, match="`noise`"):
        training_sounds(tmp_path, quiet)


def test_evaluation_measures_every_line_in_every_setting(data):
    figures = {each.name: each for each in evaluate_speech(EvaluateRequest(subject="speech", data=data), quiet)}
    assert (figures["lines found, all"].value, figures["lines found, all"].count) == (1, 9)
    assert figures["time taken for speech, songs, test"].value == 0


def test_a_line_that_is_split_or_missed_is_wrong():
    line = Line({}, 0, 1, 3)
    assert bound_error(line, np.array([[1.1, 2.95]])) == pytest.approx(0.1)
    assert bound_error(line, np.array([[1, 2], [2.5, 3]])) == pytest.approx(1)
    assert bound_error(line, np.array([[4, 5]])) == np.inf


def test_word_errors_are_an_edit_distance():
    assert word_errors(plain_words("It's a well-kept secret."), plain_words("its the well kept, old secret")) == 2
