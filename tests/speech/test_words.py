from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, strategies as st

from cutscore.analysis.cache.speech import words_of
from cutscore.analysis.models import whisper
from cutscore.analysis.sound.spectrum import SAMPLE_RATE
from cutscore.analysis.speech.alignment import best_starts
from cutscore.analysis.speech.transcript import _best_attempt, _word_pieces, is_looping, transcribe
from cutscore.core import CutscoreError, TimeRange, quiet
from cutscore.lab.training.speech import noises
from cutscore.lab.training.speech.whisper_graphs import whisper_graphs
from support.making import SOUND_RATE, groove, write_clip
from support.speaking import spoken, talking


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Over music: three phrases with short pauses from 3 s, and a line of German from 9 s. With each one's bounds."""
    starts, phrases = [3], ["Good morning", "everybody,", "welcome to the mountains."]
    for phrase in phrases[:-1]:
        starts.append(starts[-1] + len(spoken(phrase)) / SOUND_RATE + 0.25)
    english, bounds = talking(dict(zip(starts, phrases, strict=True)), 16)
    german, last = talking({9: "Ich habe heute keine Zeit."}, 16, "de")
    sound, path = english + german + 0.05 * groove(100, 16), tmp_path_factory.mktemp("words") / "clip.mp4"
    return write_clip(path, 16, size=(64, 48), rate=5, sound=sound), bounds + last


def test_words_are_timed_on_the_clips_clock_and_are_kept(clip):
    path, bounds = clip
    sentence, music = TimeRange(bounds[0][0], bounds[2][1], path), TimeRange(13, 15.5, path)
    found = words_of([sentence, music], quiet)
    words = found[sentence]
    assert (
        " ".join(word.text.strip(",.!").lower() for word in words) == "good morning everybody welcome to the mountains"
    )
    phrases = [(words[first].start, words[last].end) for first, last in ((0, 1), (2, 2), (3, 6))]
    assert np.array(phrases) == pytest.approx(np.array(bounds[:3]), abs=0.2)
    times = [time for word in words for time in word[1:]]
    assert all(early <= late for early, late in pairwise([float(sentence.start), *times, float(sentence.end)]))
    assert found[music] == []
    assert words_of([sentence, music], lambda stage, *_: pytest.fail(stage)) == found


def test_another_language_is_written_and_not_translated(clip):
    path, bounds = clip
    facts = transcribe(TimeRange(*bounds[3], path)).facts
    assert facts.language == "de"
    assert {"heute", "keine"} <= {word.text for word in facts.words}


def test_what_whisper_makes_up_for_noise_is_dropped():
    assert _best_attempt(noises.wind(2 * SAMPLE_RATE, np.random.default_rng(0)), 100) is None


def test_a_range_longer_than_whisper_hears_is_refused(clip):
    with pytest.raises(CutscoreError, match="more than 29 s"):
        transcribe(TimeRange(0, 40, clip[0]))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (' "Well" - it\'s unforgettable !', ['"Well"', "- it's", "unforgettable !"]),
        (" Привет, Ёжик", ["Привет,", "Ёжик"]),
        ("猫と犬。", ["猫", "と", "犬。"]),
        (" ...", []),
    ],
)
def test_tokens_are_joined_into_words(text, words):
    tokens = whisper._tokenizer().encode(text, add_special_tokens=False).ids
    assert [word for _, word in _word_pieces(tokens)] == words


def test_loops_are_told_from_what_people_repeat():
    assert not is_looping([9, *[1, 2] * 5])
    assert not is_looping([*range(8)] * 2)
    assert is_looping([9, *[1, 2] * 8])
    assert is_looping([9, *[*range(8)] * 3])


@given(st.integers(1, 4), st.integers(0, 5), st.integers(0, 1000))
def test_alignment_matches_brute_force(tokens, spare_frames, seed):
    frames = tokens + spare_frames
    scores = np.random.default_rng(seed).normal(size=(tokens, frames))

    def total(starts):
        return sum(
            row[start:stop].sum() for row, (start, stop) in zip(scores, pairwise([*starts, frames]), strict=True)
        )

    assert best_starts(scores).tolist() == max(
        ([0, *rest] for rest in combinations(range(1, frames), tokens - 1)), key=total
    )


def test_the_shipped_graphs_are_what_the_lab_writes():
    graphs = whisper_graphs(whisper.CONVERTED.load())
    assert graphs == {part: path.read_bytes() for part, path in whisper.GRAPHS.items()}
