"""`compose`, and `make` with no music, judged by the files that they write."""

import numpy as np
import pretty_midi
import pytest

import cutscore
from cutscore.media.loudness import integrated_loudness
from support.making import SOUND_RATE, scenery, speech, write_clip
from support.reading import hear, picture_digest, run

CUTS = [2.5, 5.2, 8.0]


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    sights = [scenery(seed, (320, 180), speed) for seed, speed in enumerate([5, 90, 20, 150])]

    def paint(time):
        return sights[np.searchsorted(CUTS, float(time) + 0.001)](time)

    return write_clip(tmp_path_factory.mktemp("video") / "edit.mp4", 11, paint=paint, sound=False)


@pytest.fixture(scope="module")
def short_video(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("video") / "pan.mp4", 4, paint=scenery(1, (320, 180), 150), sound=False)


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv", ".wav", ".flac"])
@pytest.mark.true_sound
def test_every_format_is_as_long_as_the_video_and_does_not_clip(tmp_path, short_video, suffix):
    cutscore.compose(short_video, output=(output := tmp_path / f"out{suffix}"), takes=1, mood="tense")
    samples = hear(output)
    assert len(samples) / SOUND_RATE == pytest.approx(4, abs=1 / 30)
    assert abs(samples).max() < 0.95
    assert integrated_loudness([samples], SOUND_RATE) == pytest.approx(-14, abs=1)
    assert abs(samples[-SOUND_RATE // 50 :]).max() < 0.01
    if suffix.startswith(".m"):
        assert picture_digest(output) == picture_digest(short_video)


def test_midi_has_a_true_tempo_map_with_the_cuts_on_its_beats(tmp_path, video):
    result = run("compose", video, "-o", tmp_path / "out.mid", "--mood", "happy", "--seed", 2, "--takes", 2)
    assert result.returncode == 0
    midi = pretty_midi.PrettyMIDI(str(tmp_path / "out.mid"))
    starts = np.array([note.start for instrument in midi.instruments for note in instrument.notes])
    assert midi.get_end_time() == pytest.approx(11, abs=1 / 30)
    assert abs(midi.get_beats()[:, None] - CUTS).min(axis=0).max() < 0.04
    assert abs(starts[:, None] - CUTS).min(axis=0).max() < 0.04


def test_stems_add_up_to_the_mix(tmp_path, short_video):
    options = {"style": "band", "mood": "happy", "stems": True, "plot": True, "takes": 1}
    plan = cutscore.compose(short_video, output=tmp_path / "out.wav", **options)
    stems = [hear(tmp_path / f"out.{role}.wav") for role in {part.role for part in plan.music.parts}]
    assert len(stems) >= 3
    assert np.corrcoef(sum(stems).ravel(), hear(tmp_path / "out.wav").ravel())[0, 1] > 0.97
    assert (tmp_path / "out.roll.png").exists()


def test_the_videos_own_sound_stays_unless_it_is_muted(tmp_path):
    clip = write_clip(tmp_path / "talk.mp4", 4, sound=(voice := speech(4)))

    def likeness(name, **options):
        cutscore.compose(clip, output=tmp_path / name, takes=1, mood="calm", **options)
        return np.corrcoef(hear(tmp_path / name).mean(axis=1)[: len(voice)], voice)[0, 1]

    assert likeness("kept.mp4") > 0.9
    assert abs(likeness("muted.mp4", mute=True)) < 0.1


def test_a_still_video_of_two_seconds_gets_music(tmp_path):
    clip = write_clip(tmp_path / "still.mp4", 2, paint=scenery(1, (320, 180), 0), sound=False)
    cutscore.compose(clip, output=tmp_path / "out.wav")
    assert abs(hear(tmp_path / "out.wav")[:SOUND_RATE]).max() > 0.1


def test_make_with_no_music_cuts_on_the_scores_beats(tmp_path, footage):
    plan = cutscore.make(footage, length=12, mood="happy", output=tmp_path / "plan.json", encode=True)
    cuts = [float(shot.start) for shot in plan.shots[1:]]
    assert (plan.duration, plan.music.duration) == (12, 12)
    assert len(cuts) >= 4
    assert abs(plan.music.beat_times()[:, None] - cuts).min(axis=0).max() <= 0.04


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mood": "jolly"}, "--mood must be one of"),
        ({"style": "ska"}, "--style must be one of"),
        ({"soundfont": __file__}, "cannot be read as a SoundFont"),
        ({"composer": __file__}, "cannot be loaded as a composer"),
    ],
)
def test_wrong_choices_are_named(tmp_path, video, options, message):
    with pytest.raises(cutscore.CutscoreError, match=message):
        cutscore.compose(video, output=tmp_path / "out.mp4", **options)
    assert list(tmp_path.iterdir()) == []
