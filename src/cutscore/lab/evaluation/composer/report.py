"""Measures the composer, by composing for montages whose cuts are known."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutscore.analysis.cache.analysers import DYNAMICS_ANALYSER
from cutscore.analysis.cache.analysing import analyse_one
from cutscore.composer.composing import MOODS
from cutscore.composer.cues import Cues
from cutscore.composer.model import SHIPPED_WEIGHTS
from cutscore.composer.reading import cues_of_video
from cutscore.core import Progress, quiet
from cutscore.core.scratch import scratch_folder
from cutscore.jobs.compose import compose
from cutscore.jobs.samples.files import sample_clips
from cutscore.lab.evaluation.composer import fit, pieces
from cutscore.lab.evaluation.composer.control import control_figures
from cutscore.lab.evaluation.composer.copying import copying_figures
from cutscore.lab.evaluation.composer.likelihood import loss_figures
from cutscore.lab.evaluation.composer.mood import mood_figures
from cutscore.lab.evaluation.composer.musicality import MEASURES, musicality
from cutscore.lab.evaluation.composer.settings import minutes_of
from cutscore.lab.evaluation.figures import Figure, plain, pooled, with_interval
from cutscore.lab.evaluation.montage import SourceClip, clips_in, cuts_of, montage, random_pieces, source_clip
from cutscore.plan import Score
from cutscore.request.jobs import EvaluateRequest

_SHORTEST_SECONDS, _LONGEST_SECONDS, _ENDURANCE_SECONDS = 10, 300, 600
_EXCERPTS_A_SCORE = 3


class Scored(NamedTuple):
    cues: Cues  # with the montage's true cuts, and not those that were found
    score: Score
    soundness: fit.Soundness


def evaluate_composer(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    """All the figures, over `videos` montages and one of ten minutes. Each split has its own music and montages.

    `data` holds `midi/` and `footage/`, or is itself a folder of MIDI: the sample clips then stand in for footage.
    """
    data, split, weights = request.data, request.split, request.composer or SHIPPED_WEIGHTS
    midi, corpus, real = pieces.real_music(data, split)
    rng = np.random.default_rng([request.seed, split == "test"])
    lengths: list[float] = [*np.geomspace(_SHORTEST_SECONDS, _LONGEST_SECONDS, request.videos), _ENDURANCE_SECONDS]
    *results, long = scored_montages(source_clips(data, progress), lengths, rng, weights, progress)
    scores, minutes = [result.score for result in results], minutes_of([result.cues for result in (*results, long)])
    return [
        *loss_figures(corpus, weights),
        *soundness_figures(results),
        *cut_figures(results),
        *motion_figures(results),
        *musicality_figures(scores, real),
        *mood_figures(scores, midi / "emopia.tar.xz", split),
        *copying_figures(scores, corpus),
        *endurance_figures(long),
        *control_figures(minutes, corpus[split], real, rng, weights, progress),
    ]


def source_clips(data: Path, progress: Progress) -> list[SourceClip]:
    """Those of `data/footage`, or else the sample clips."""
    return clips_in(data) if (data / "footage").is_dir() else list(map(source_clip, sample_clips(progress)))


def montage_of(clips: list[SourceClip], seconds: float, rng: np.random.Generator) -> tuple[Path, Cues]:
    """A random montage, and its cues, with its true cuts."""
    video = montage(shots := random_pieces(clips, seconds, rng))
    cues = cues_of_video(analyse_one(video, DYNAMICS_ANALYSER, quiet), 0)
    return video, replace(cues, cuts=tuple(cuts_of(shots).tolist()))


def scored_montages(
    clips: list[SourceClip], lengths: list[float], rng: np.random.Generator, weights: Path, progress: Progress
) -> Iterator[Scored]:
    """A montage of each length goes through `compose`, as a user's video would, with the moods asked for in turn."""
    for done, (seconds, mood) in enumerate(zip(lengths, cycle(MOODS))):
        progress("Scoring montages", done, len(lengths))
        (video, cues), seed = montage_of(clips, seconds, rng), int(rng.integers(2**31))
        with scratch_folder() as folder:
            output = folder / "scored.mp4"
            score = compose(video, output=output, mood=mood, seed=seed, composer=weights).music
            assert isinstance(score, Score)
            yield Scored(cues, score, fit.soundness(cues, score, video, output))


def soundness_figures(results: Sequence[Scored]) -> Iterator[Figure]:
    errors, endings, silences, peaks, identical = zip(*(result.soundness for result in results), strict=True)
    yield plain("worst error of length, in ms", 1000 * max(errors), len(results))
    yield plain("scores that end on the tonic", sum(endings), len(results))
    yield plain("silent bars", sum(silences), len(results))
    yield plain("highest sample, of full scale", max(peaks), len(results))
    yield plain("pictures that are bit-identical", sum(identical), len(results))


def cut_figures(results: Sequence[Scored]) -> Iterator[Figure]:
    """How many cuts fall on a played beat, of those 2 s or more apart and of all, and how far the tempo bends."""
    for name, cuts_in in ("cuts 2 s apart", fit.spaced_cuts), ("cuts", Cues.inner_cuts):
        hits = [fit.on_played_beats(result.score, cuts_in(result.cues)) for result in results]
        counts = np.array([(each.sum(), len(each)) for each in hits])
        yield with_interval(f"{name} within 40 ms of a played beat", counts, statistic=pooled)
    chances = np.array([fit.chance_on_played_beats(result.score) for result in results])
    tempi, cuts = [result.score.mean_tempo() for result in results], int(counts[:, 1].sum())
    yield plain("cuts within 40 ms of a played beat, chance", chances @ counts[:, 1] / max(cuts, 1), cuts)
    yield plain("worst bend of tempo", max(fit.tempo_bend(result.score) for result in results), len(results))
    yield plain("slowest tempo", min(tempi), len(results))
    yield plain("fastest tempo", max(tempi), len(results))


def motion_figures(results: Sequence[Scored]) -> Iterator[Figure]:
    """How closely the notes a bar follow the motion. The control pairs each score with the next video's motion."""
    for name, videos in ("motion", results), ("another video's motion", [*results[1:], results[0]]):
        pairs = zip(videos, results, strict=True)
        values = [value for video, own in pairs if (value := fit.motion_correlation(video.cues, own.score)) is not None]
        if values:
            yield with_interval(f"rank correlation of notes a bar with {name}", np.array(values))
            yield plain(f"lowest rank correlation of notes a bar with {name}", min(values), len(values))


def musicality_figures(scores: Sequence[Score], real: list[pieces.Piece]) -> Iterator[Figure]:
    """Mean H, GS and SI of the scores, of real excerpts of the same lengths, and of two controls."""
    rng = np.random.default_rng(0)
    ours = [pieces.piece_of(score) for score in scores]
    groups = {
        "scores": ours,
        "real music": [pieces.real_excerpt(real, piece.seconds, rng) for piece in ours * _EXCERPTS_A_SCORE],
        "random notes": [pieces.random_notes(piece, rng) for piece in ours],
        "a looped bar": [pieces.looped_bar(piece) for piece in ours],
    }
    values = {name: np.array([musicality(piece) for piece in group]) for name, group in groups.items()}
    gaps = values["scores"] - values["real music"].reshape(_EXCERPTS_A_SCORE, len(ours), -1).mean(axis=0)
    for column, measure in enumerate(MEASURES):
        yield from (plain(f"{measure}, {name}", rows[:, column].mean(), len(rows)) for name, rows in values.items())
        yield with_interval(f"{measure}, scores less real music", gaps[:, column])


def endurance_figures(result: Scored) -> Iterator[Figure]:
    """Compares the first minute of a long score with its last."""
    whole, cuts = pieces.piece_of(result.score), fit.spaced_cuts(result.cues)
    yield plain("ten minutes: silent bars", result.soundness.silent_bars, 1)
    yield plain("ten minutes: ends on the tonic", result.soundness.ends_on_tonic, 1)
    for name, start in ("first", 0), ("last", whole.seconds - 60):
        minute, inside = whole.between(start, start + 60), cuts[(cuts >= start) & (cuts < start + 60)]
        hits = fit.on_played_beats(result.score, inside)
        share = hits.sum() / max(len(hits), 1)
        yield plain(f"{name} of ten minutes: cuts 2 s apart on a played beat", share, len(hits))
        yield plain(f"{name} of ten minutes: notes", len(minute.start), 1)
        for measure, value in zip(MEASURES, musicality(minute), strict=True):
            yield plain(f"{name} of ten minutes: {measure}", value, 1)
