"""How well sections, choruses and breaths are found, and how good the part that plays is, in songs of known form."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import numpy as np

from cutscore.analysis.sound.song import SongAnalysis, song_of
from cutscore.analysis.sound.spectrum import FRAME_RATE, spectrum_of
from cutscore.core import CutscoreError, Progress
from cutscore.lab.evaluation.beats import f_measure, lags
from cutscore.lab.evaluation.figures import Figure, with_interval
from cutscore.lab.evaluation.known_songs import Truth, read_chart, rendered
from cutscore.lab.training.beats.instruments import installed_soundfonts, sample_bank
from cutscore.lab.training.composer.sources import find_sources
from cutscore.lab.training.singing.voices import spoken_words
from cutscore.plan import Excerpt
from cutscore.request.jobs import EvaluateRequest
from cutscore.songs.excerpts import excerpts_of
from cutscore.songs.matching.stretches import Songs, best_stretches
from cutscore.songs.parts import phrased_start
from cutscore.songs.splicing import heard_ranges

LENGTHS = (15, 30, 60)
VOICE = "en-gb+f3"
"""One of espeak-ng's that the singing network is not trained on."""

_SECTION_TOLERANCE = 0.5  # Seconds, as is usual.
_NEAR_A_PHRASE = 2.5  # Seconds: a pickup, or a word that is held over.
_LEAST_CHORUS = 0.5  # Of a chorus, or of the result if that is shorter.
_WORD_FRAMES = 3  # A word is cut if the voice sounds for so long on both sides.

type Measures = Iterator[tuple[str, float]]


def evaluate_form(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    """Figures for the held-out half of the pieces in the folder `midi` whose authors marked their choruses."""
    folder = Path(request.data, "midi")
    charts = [chart for chart in map(read_chart, find_sources(folder)) if chart and chart.is_held_out]
    if not charts:
        raise CutscoreError(f"{folder}: holds no MIDI file whose markers name its choruses")
    bank = sample_bank(installed_soundfonts()[:2][-1], {part.program for each in charts for part in each.piece.parts})
    words, measures = spoken_words(VOICE), []
    for number, chart in enumerate(charts):
        samples, truth = rendered(chart, bank, words, rng := np.random.default_rng(number))
        measures.append(list(song_measures(song_of(spectrum_of([samples]), {}), truth, rng)))
        progress("Listening to songs", number + 1, len(charts))
    return figures_of(measures)


def figures_of(songs: Iterable[Iterable[tuple[str, float]]]) -> list[Figure]:
    """The mean of each measure over the songs that have it."""
    values = defaultdict[str, list[float]](list)
    for measures in songs:
        for name, value in measures:
            values[name].append(value)
    return [with_interval(name, np.array(each, float)) for name, each in values.items()]


def song_measures(song: SongAnalysis, truth: Truth, rng: np.random.Generator) -> Measures:
    """The footage is stood in for by a random fit, which drifts along the song."""
    yield "downbeat F", f_measure(song.downbeats, truth.downbeats)
    yield "section F", f_measure(song.sections[1:], truth.sections[truth.sections > 5], _SECTION_TOLERANCE)
    fit = 2 + 0.03 * np.cumsum(rng.normal(size=len(song.features)))
    for is_open in False, True:
        parts = defaultdict[str, list[float]](list)
        for length in LENGTHS:
            judged = float(best_stretches(Songs.of_one(song), fit, np.array([length])).seconds[0])
            heard = heard_ranges(
                song, phrased_start(song, judged, length), length, fit, 2 * length if is_open else None
            )
            duration = sum((each.duration for each in heard), Fraction(0))
            for name, value in part_measures(excerpts_of(heard, song, duration), truth):
                parts[name].append(value)
        yield from ((f"{name}, length {'open' if is_open else 'given'}", np.mean(each)) for name, each in parts.items())


def part_measures(excerpts: Sequence[Excerpt], truth: Truth) -> Measures:
    ranges = np.array([(each.source_start, each.source_start + each.duration) for each in excerpts], float)
    begins, stops = truth.choruses.T[:, :, None]
    shared = np.maximum(np.minimum(ranges[:, 1], stops) - np.maximum(ranges[:, 0], begins), 0)
    yield "holds a chorus", (shared >= _LEAST_CHORUS * np.minimum(stops - begins, np.diff(ranges).sum())).any()
    yield "spliced", len(ranges) > 1
    for name, time in ("starts", ranges[0, 0]), ("ends", ranges[-1, 1]):
        lag, frame = lags(np.array([time]), truth.phrases)[0], round(time * FRAME_RATE)
        is_over = name == "ends" and time > truth.phrases[-1] - _NEAR_A_PHRASE
        yield f"{name} on a phrase", is_over or -_NEAR_A_PHRASE < lag < _SECTION_TOLERANCE
        if truth.is_sung.any():
            around = np.arange(frame - _WORD_FRAMES, frame + _WORD_FRAMES)
            yield f"{name} inside a word", truth.is_sung.take(around, mode="clip").all()
