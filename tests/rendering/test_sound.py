import numpy as np
import pytest

import cutscore
from cutscore.media.loudness import integrated_loudness
from support.making import SOUND_RATE, groove, write_clip, write_song
from support.plans import plan_of
from support.reading import hear
from support.speaking import talking

pytestmark = pytest.mark.true_sound


def decibels(samples):
    return 10 * np.log10(np.mean(samples**2) + 1e-12)


def test_the_meter_reads_the_standards_reference_tone():
    tone = 10 ** (-23 / 20) * np.sin(2000 * np.pi * np.arange(5 * SOUND_RATE) / SOUND_RATE)
    assert integrated_loudness([np.column_stack([tone, tone])], SOUND_RATE) == pytest.approx(-23, abs=0.1)


@pytest.mark.parametrize("gain", [0.01, 0.03, 1, 8])
def test_any_song_comes_out_at_one_loudness_and_fades_where_it_is_cut_short(tmp_path, footage, gain):
    song = write_song(tmp_path / "song.flac", np.tanh(gain * groove(120, 20)))
    cutscore.make(footage, music=song, length=10, output=tmp_path / "out.mp4")
    samples = hear(tmp_path / "out.mp4")
    assert integrated_loudness([samples], SOUND_RATE) == pytest.approx(-14, abs=1)
    assert abs(samples).max() < 0.95
    assert decibels(samples[-SOUND_RATE // 5 :]) < decibels(samples) - 18


def test_a_spliced_song_keeps_its_beat_and_its_ending(tmp_path, footage, song):
    plan = cutscore.make(footage, music=song, length=22, output=tmp_path / "out.mp4")
    opening, close = plan.music.excerpts
    write_song(heard := tmp_path / "heard.wav", hear(tmp_path / "out.mp4").mean(axis=1))
    assert float(close.source_start + close.duration) > 38.5
    skipped = float(close.source_start - opening.source_start - opening.duration)
    assert skipped in (pytest.approx(8, abs=0.05), pytest.approx(16, abs=0.05))  # Its chords come round every 8 s.
    assert np.diff(cutscore.analyze(heard).beats) == pytest.approx(0.5, abs=0.015)


LINES = {0.3: "We walked along the river all morning, and then we all had lunch beside the old mill."}


@pytest.mark.parametrize("gain", [0.01, 0.2])
def test_kept_speech_stands_clear_of_the_music(tmp_path, footage, gain):
    """The music is one high tone, so that the two can be told apart in the mix."""
    time = np.arange(30 * SOUND_RATE) / SOUND_RATE
    song = write_song(tmp_path / "tone.flac", 0.5 * np.sin(2 * np.pi * 3500 * time))
    room = np.random.default_rng(0).normal(0, gain / 100, 6 * SOUND_RATE)
    talk = write_clip(tmp_path / "talk.mp4", 6, seed=9, sound=14 * gain * talking(LINES, 6)[0] + room)
    hiss = write_clip(tmp_path / "hiss.mp4", 6, seed=10, sound=5 * room)
    plan = cutscore.make([talk, hiss], music=song, keep_speech=True, output=tmp_path / "out.mp4")
    assert [shot.sound for shot in plan.shots] == [True, False]
    samples = hear(tmp_path / "out.mp4").mean(axis=1)

    def voice_and_music(start):
        power = abs(np.fft.rfft(samples[round(start * SOUND_RATE) :][:SOUND_RATE] * np.hanning(SOUND_RATE))) ** 2
        return 10 * np.log10([power[:3000].sum(), power[3000:].sum()])

    voice, music = voice_and_music(2.2)
    assert voice > music + 10
    assert voice_and_music(7.5)[1] > music + 6


def test_only_a_score_can_be_midi(tmp_path, footage, song):
    with pytest.raises(cutscore.UsageError, match="only a composed score"):
        cutscore.render(plan_of([(footage / "clip1.mp4", 0, 1)], song), output=tmp_path / "out.mid")
    assert list(tmp_path.iterdir()) == []
