"""A score around speech and other sounds."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

import cutscore
from cutscore.composer.dialogue import fitted_to
from cutscore.core import TimeRange
from cutscore.lab.evaluation.composer.dialogue import NOISES, melody_counts, noise_of, share_of
from cutscore.media.track import silent_track
from cutscore.plan import Part
from cutscore.rendering.ducking import balance_score
from cutscore.rendering.foreground import STEPS_A_SECOND, foreground_of
from support.making import SOUND_RATE, scenery, write_clip
from support.scores import score_of
from support.speaking import talking

TUNE = [(beat + 0.02, 0.9, 72, 80) for beat in range(20)]
CHORDS = Part(role="harmony", program=0, notes=[(bar, 4, 48, 60) for bar in range(0, 20, 4)])


def gains_for(sound):
    """The gains in decibels of a mono sound and of an even score, and the sound's power."""
    with silent_track(len(sound) // SOUND_RATE) as own:
        own.add([np.column_stack([sound, sound])])
        power = own.powers(STEPS_A_SECOND)
        gains = balance_score(power, np.full(len(power), 0.02), foreground_of(own, power))
    return *(20 * np.log10(each) for each in gains), power


@given(st.lists(st.tuples(st.floats(0, 20), st.floats(0.3, 8)), max_size=5), st.sets(st.integers(1, 19)))
def test_the_melody_is_silent_in_speech_and_every_cut_keeps_an_exact_note(spoken, cuts):
    speech = [(start, start + seconds) for start, seconds in spoken]
    score = fitted_to(score_of(20, TUNE, others=[CHORDS]), sorted(cuts), speech)
    tune = [note for part in score.parts if part.role == "melody" for note in part.notes]
    assert not any(note.beat < end and note.beat + note.beats > start for note in tune for start, end in speech)
    assert cuts <= {note.beat for part in score.parts for note in part.notes}
    far = [beat for beat in range(20) if all(beat < start - 2 or beat > end + 2 for start, end in speech)]
    assert set(far) <= {round(note.beat) for note in tune}
    type(score).model_validate(score.model_dump())


@pytest.mark.parametrize("name", NOISES)
def test_loud_noise_is_kept_under_a_score_that_never_dips(name):
    own, music, power = gains_for(noise_of(name, 6, 0))
    assert not music.any()
    assert -12 < 10 * np.log10(np.mean(power * 10 ** (own / 10)) / 0.02) < -7


def test_a_score_dips_for_a_splash_but_not_for_a_shot_with_a_louder_background():
    time, hiss = np.arange(12 * SOUND_RATE) / SOUND_RATE, np.random.default_rng(0).normal(size=12 * SOUND_RATE)
    levels = 0.003 + 0.2 * (time > 2.5) * np.exp(-8 * abs(time - 2.5)) + 0.1 * ((time > 7) & (time < 9))
    own, music, _ = gains_for(levels * hiss)
    assert music[round(2.6 * STEPS_A_SECOND)] <= -6 < own[round(2.6 * STEPS_A_SECOND)]
    assert not music[5 * STEPS_A_SECOND :].any()


@pytest.mark.parametrize(("job", "options"), [(cutscore.compose, {"takes": 1}), (cutscore.make, {"keep_sound": True})])
def test_the_melody_rests_for_a_sentence(tmp_path, without_recognition, job, options):
    sound, [said] = talking({4.5: "The boats were already coming into the harbour."}, 10)
    clip = write_clip(tmp_path / "talk.mp4", 10, paint=scenery(1, (160, 90)), sound=sound)
    output = tmp_path / ("out.mid" if job is cutscore.compose else "out.json")
    plan = job(clip, output=output, mood="calm", style="piano", **options)
    (during, heard), (outside, _) = melody_counts(plan, [TimeRange(*said, clip)])
    assert (during, heard > 2, outside > 2) == (0, True, True)


def test_wind_leaves_the_music_four_fifths_of_the_result(tmp_path):
    clip = write_clip(tmp_path / "wind.mp4", 5, paint=scenery(1, (160, 90)), sound=noise_of("wind", 5, 0))
    plan = cutscore.compose(clip, output=tmp_path / "out.mp4", takes=1, mood="calm", style="piano")
    cutscore.render(plan, output=tmp_path / "music.wav")
    assert 0.8 <= share_of(tmp_path / "music.wav", tmp_path / "out.mp4") < 0.97
