"""Measures the editor beside the paper's, by annotated beats and by flaws and highlights that are planted."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from cutscore.analysis.cache.analysers import SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_one
from cutscore.analysis.footage.dynamics import analyse_dynamics
from cutscore.core import CutscoreError, Floats, Progress, TimeRange, quiet
from cutscore.core.scratch import scratch_folder
from cutscore.jobs.make import make
from cutscore.jobs.render import render
from cutscore.lab.evaluation.beats import CUT_TOLERANCE, lags
from cutscore.lab.evaluation.figures import Figure, gathered, plain, pooled, with_interval
from cutscore.lab.evaluation.montage import FLAWS, RATE, Piece, SourceClip, clips_in, cuts_of, montage, piece_of
from cutscore.lab.training.beats.examples import annotated_recordings
from cutscore.media.audio import whole_song
from cutscore.media.discovery import SONGS, find
from cutscore.plan import Picture, Plan, Song
from cutscore.request.jobs import EvaluateRequest

_EDITORS = {"beat": "", "paper": ", the paper's editor"}
_DULL_CLIPS = 5
_LENGTH = 60
_SPOILT_SHARE = 0.28  # With the copies, a third of the footage.
_HIGHLIGHTS, _HIGHLIGHT_SECONDS, _DULL_SECONDS = 10, 3, 120
_LEAST_RANGE_DB = 4


def evaluate_editor(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    """The longest few clips of `data/footage` count as its dull ones. Each split plants flaws of its own."""
    data, split = request.data, request.split
    clips, rng = clips_in(data), np.random.default_rng([request.seed, split == "test"])
    dull = sorted(clips, key=lambda clip: -clip.seconds)[:_DULL_CLIPS]
    lively = [clip for clip in clips if clip not in dull and clip.seconds > _HIGHLIGHT_SECONDS]
    songs = _songs(data, split)
    footage = [clip.path for clip in clips]
    trials = [
        beat_figures(data, footage, split),
        flaw_figures(lively, songs, rng),
        spread_figures(footage, [clip.path for clip in dull], songs),
        highlight_figures(lively, dull, songs, rng),
        pace_figures(footage, songs),
    ]
    return gathered(trials, "Editing", progress)


def beat_figures(data: Path, footage: Sequence[Path], split: str) -> Iterator[Figure]:
    """How many cuts, found by decoding the written video, fall on an annotated beat of the recordings of `split`."""
    recordings = annotated_recordings(data, [split])
    for editor, whose in _EDITORS.items():
        counts = []
        for recording in recordings:
            plan = edit_of(footage, recording.path, editor=editor)
            with scratch_folder() as folder:
                small = plan.but(picture=Picture(width=160, height=90, rate=plan.picture.rate))
                render(small, output=(video := folder / "edit.mp4"), draft=True)
                cuts = analyse_dynamics(video, with_flow=False).cuts
            counts.append(((abs(lags(in_song(plan, cuts), recording.beats)) <= CUT_TOLERANCE).sum(), len(cuts)))
        groups = [recording.group for recording in recordings]
        yield with_interval(f"cuts within 50 ms of an annotated beat{whose}", np.array(counts), groups, pooled)


def flaw_figures(lively: Sequence[SourceClip], songs: Sequence[Path], rng: np.random.Generator) -> Iterator[Figure]:
    """How much of an edit is spoilt or copied footage. A spoilt clip's original is withheld: it is no duplicate."""
    pieces = [piece_of(lively[place], 12, rng) for place in rng.permutation(len(lively)).tolist()]
    frames = np.cumsum([piece.frames for piece in pieces])
    count = int(np.searchsorted(frames, _SPOILT_SHARE * frames[-1])) + 1
    spoilt, intact = pieces[:count], pieces[count:]
    originals = [montage([piece]) for piece in intact]
    flawed = [montage([piece], flaw) for piece, flaw in zip(spoilt, cycle(FLAWS))]
    twins = intact[: max(len(spoilt) // 3, 1)]
    copies = [montage([piece], size=(320, 180)) for piece in twins]
    planted, whole = (sum(piece.frames for piece in group + twins) for group in (spoilt, pieces))
    yield plain("share of the footage that is planted", planted / whole, len(flawed + copies))
    footage = [(originals + flawed + copies)[place] for place in rng.permutation(len(pieces + twins))]
    for editor, whose in _EDITORS.items():
        shares = [_share(plan, flawed + copies) for plan in _edits(footage, songs, editor=editor)]
        yield with_interval(f"share of the edit from planted clips{whose}", np.array(shares))


def spread_figures(footage: Sequence[Path], dull: Sequence[Path], songs: Sequence[Path]) -> Iterator[Figure]:
    """How many clips an edit draws on, and how much of it comes from the `dull` ones."""
    for editor, whose in _EDITORS.items():
        plans = _edits(footage, songs, editor=editor)
        fewest = min(len({shot.source for shot in plan.shots}) for plan in plans)
        most = max(_share(plan, dull) for plan in plans)
        yield plain(f"fewest clips in an edit{whose}", fewest, len(plans))
        yield plain(f"largest share from the dull clips{whose}", most, len(plans))


def highlight_figures(
    lively: Sequence[SourceClip], dull: Sequence[SourceClip], songs: Sequence[Path], rng: np.random.Generator
) -> Iterator[Figure]:
    """How many highlights, each planted in a file of dull footage, an edit shows for at least a second."""
    highlights = {}
    for place, background in zip(rng.permutation(len(lively))[:_HIGHLIGHTS].tolist(), cycle(dull)):
        before = rng.uniform(5, _DULL_SECONDS - 10)
        opening, close = (_repeated(background, seconds, rng) for seconds in (before, _DULL_SECONDS - before))
        pieces = [*opening, piece_of(lively[place], _HIGHLIGHT_SECONDS, rng), *close]
        highlights[montage(pieces)] = cuts_of(pieces)[len(opening) - 1 : len(opening) + 1]
    for editor, whose in _EDITORS.items():
        plans = _edits(list(highlights), songs, editor=editor)
        held = [sum(_shown(plan, file, *span) >= 1 for file, span in highlights.items()) for plan in plans]
        shots = [shot for plan in plans for shot in plan.shots]
        shown = [shot.source_range for shot in shots]
        inside = [(highlights[each.source] - float(each.start), float(each.duration)) for each in shown]
        spans = sum(((cuts > 0.02) & (cuts < seconds - 0.02)).any() for cuts, seconds in inside)
        yield with_interval(f"highlights held of {len(highlights)}, mean{whose}", np.array(held, float))
        yield plain(f"highlights held of {len(highlights)}, fewest{whose}", min(held), len(plans))
        yield plain(f"shots that span a planted cut{whose}", spans, len(shots))


def pace_figures(footage: Sequence[Path], songs: Sequence[Path]) -> Iterator[Figure]:
    """How long shots last under the loudest third of each song whose level varies, and under the quietest."""
    loud, soft = [], []
    for song in songs:
        plan = edit_of(footage, song)
        power = whole_song(song, rate=8000) ** 2
        edges = (8000 * in_song(plan, np.array([float(shot.start) for shot in plan.shots]))).astype(int)
        seconds = np.array([float(shot.duration) for shot in plan.shots])
        heard = [power[edge : edge + int(8000 * length)] for edge, length in zip(edges, seconds, strict=True)]
        levels = 10 * np.log10([part.sum() / max(len(part), 1) + 1e-10 for part in heard])
        low, high = np.quantile(levels, [1 / 3, 2 / 3], weights=seconds, method="inverted_cdf")
        if levels[levels >= high].mean() - levels[levels <= low].mean() > _LEAST_RANGE_DB:
            loud.append(seconds[levels >= high].mean())
            soft.append(seconds[levels <= low].mean())
    if loud:
        yield with_interval("seconds a shot, in loud parts", np.array(loud))
        yield with_interval("seconds a shot, in quiet parts", np.array(soft))


def edit_of(footage: Sequence[Path], song: Path, **options: Any) -> Plan:
    """The plan that `make` gives."""
    with scratch_folder() as folder:
        return make(footage, music=song, output=folder / "edit.json", **options)


def long_songs(data: Path, split: str) -> list[Path]:
    """The songs of a split that last a minute."""
    if not (songs := list(filter(_is_long, _songs(data, split)))):
        raise CutscoreError(f"{data / 'songs'}: has no song of {_LENGTH} s")
    return songs


def _songs(data: Path, split: str) -> list[Path]:
    songs = [file.path for file in find([data / "songs"], SONGS)]
    return songs[split == "test" :: 2] or songs


def _is_long(song: Path) -> bool:
    return analyse_one(song, SONG_ANALYSER, quiet).facts.duration >= _LENGTH


def _edits(footage: Sequence[Path], songs: Sequence[Path], **options: Any) -> list[Plan]:
    """One edit to each song that is long enough."""
    return [edit_of(footage, song, length=_LENGTH, **options) for song in songs if _is_long(song)]


def in_song(plan: Plan, times: Floats) -> Floats:
    """Seconds of the edit as seconds of its song."""
    assert isinstance(plan.music, Song)
    starts, shifts = np.array([(each.start, each.source_start - each.start) for each in plan.music.excerpts], float).T
    return times + shifts[np.searchsorted(starts, times, side="right") - 1]


def _share(plan: Plan, sources: Sequence[Path]) -> float:
    return float(sum(shot.duration for shot in plan.shots if shot.source in sources) / plan.duration)


def _shown(plan: Plan, source: Path, start: float, end: float) -> float:
    """How many seconds of that stretch of `source` the plan shows."""
    return float(sum(shot.source_range.overlap(TimeRange(start, end, source)) for shot in plan.shots))


def _repeated(clip: SourceClip, seconds: float, rng: np.random.Generator) -> list[Piece]:
    whole, rest = divmod(seconds, clip.seconds)
    return [Piece(clip.path, Fraction(0), int(clip.seconds * RATE))] * int(whole) + [piece_of(clip, max(rest, 1), rng)]
