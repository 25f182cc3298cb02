"""Measures whether the editor keeps key moments and spoken lines whole, and puts impacts on the beat."""

import tomllib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import batched, cycle
from pathlib import Path

import numpy as np

from cutscore.core import CutscoreError, Progress, TimeRange
from cutscore.lab.evaluation.beats import lags
from cutscore.lab.evaluation.editor import edit_of, in_song, long_songs
from cutscore.lab.evaluation.figures import Figure, gathered, plain, pooled, with_interval
from cutscore.lab.evaluation.montage import RATE, Piece, clips_in, montage, source_clip
from cutscore.lab.evaluation.staged import impact_clip, talking_clip
from cutscore.lab.training.beats.examples import annotated_recordings
from cutscore.plan import Plan
from cutscore.request.jobs import EvaluateRequest

_LABELS = Path(__file__).with_name("key_moments.toml")
_LABELLED = {"valid": ["tuning"], "test": ["held out", "second held out"]}
_PACES = "slow", "normal", "fast"
_MARGIN_SECONDS, _FRAME_SECONDS, _MOST_TRIMMED_SECONDS = 0.3, 0.04, 2
_FEW_OTHERS, _LONG_SECONDS, _SHORT_SECONDS = 7, 60, 30
_IMPACTS, _IMPACT_SETS, _IMPACT_SECONDS, _ON_BEAT_SECONDS = 10, 2, 28, 0.06
_TALK_SECONDS, _WORD_EDGE_SECONDS = 40, 0.08
_VOICES = {"valid": ("en-us", "en-gb+f3"), "test": ("en-gb-scotland", "en-us+f4")}
_LINES = (
    "We finally made it to the top.",
    "Look at the size of that wave!",
    "I never thought the water would be so cold this late in the summer.",
    "Happy birthday, grandma.",
    "This is the best day of the whole trip, and it is not even noon.",
    "Say hello to everyone at home.",
)


def evaluate_moments(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    """The split "valid" has the key moments on which the editor was tuned, and "test" those that were held out."""
    data, split = request.data, request.split
    seed, songs = 2 * request.seed + (split == "test"), long_songs(data, split)
    trials = [key_moment_figures(data, labelled, songs, seed) for labelled in _LABELLED[split]]
    trials += [impact_figures(data, split, seed), line_figures(data, split, songs, seed)]
    return gathered(trials, "Editing", progress)


def key_moment_figures(data: Path, labelled: str, songs: Sequence[Path], seed: int) -> Iterator[Figure]:
    """At each pace, edits of all the footage and of a dozen clips, with the labelled ones as they are and altered."""
    rng, paths, song = np.random.default_rng(seed), [clip.path for clip in clips_in(data)], cycle(songs)
    labels = tomllib.loads(_LABELS.read_text("utf-8"))["moments"]
    moments = {
        path: TimeRange(label["start"], label["end"], path)
        for label in labels
        if label["split"] == labelled and (path := data / "footage" / label["clip"]) in paths
    }
    if not moments:
        raise CutscoreError(f"{data / 'footage'}: has none of the clips whose key moments are labelled")
    others = [path for path in paths if path not in moments]
    rows = []  # The pace, whether the clips were altered, whether one was used, and whether its moment was whole.
    for is_altered in False, True:
        versions = {path: _altered(moment, rng) if is_altered else moment for path, moment in moments.items()}
        for pace in range(len(_PACES)):
            few = {*moments, *(others[place] for place in rng.permutation(len(others))[:_FEW_OTHERS])}
            for chosen, length in (paths, _LONG_SECONDS), (few, _SHORT_SECONDS):
                footage = [versions[path].source if path in versions else path for path in paths if path in chosen]
                plan = edit_of(footage, next(song), length=length, pace=_PACES[pace])
                rows += [(pace, is_altered, *_used_and_whole(plan, moment)) for moment in versions.values()]
    paces, altered, used, whole = np.array(rows).T
    groups = {f", at {name} pace": paces == pace for pace, name in enumerate(_PACES)}
    groups |= {", as shot": altered == 0, ", mirrored and trimmed": altered == 1}
    yield plain(f"{labelled}: clips with a key moment that are used", used.mean(), len(used))
    for name, is_in in ({"": paces >= 0} | groups).items():
        count = int(used[is_in].sum())
        yield plain(f"{labelled}: moments shown whole{name}", whole[is_in].sum() / max(count, 1), count)


def impact_figures(data: Path, split: str, seed: int) -> Iterator[Figure]:
    """Edits of ten made clips, each with one impact, to the recordings of `split`, whose beats are annotated."""
    recordings = annotated_recordings(data, [split])
    sets = batched((impact_clip(number, seed) for number in range(_IMPACTS * _IMPACT_SETS)), _IMPACTS, strict=True)
    shown, landed = [], {True: list[tuple[int, int]](), False: list[tuple[int, int]]()}
    for recording, impacts in zip(recordings, cycle(sets)):
        plan = edit_of([impact.path for impact in impacts], recording.path, length=_IMPACT_SECONDS)
        seen = [
            (float(shot.start + (impact.time - shot.source_start) / shot.speed), impact.has_sound)
            for impact in impacts
            for shot in plan.shots
            if shot.source == impact.path and shot.source_start < impact.time < shot.source_range.end
        ]
        times, has_sound = np.array(seen).reshape(-1, 2).T
        is_on_beat = abs(lags(in_song(plan, times), recording.beats)) <= _ON_BEAT_SECONDS
        shown.append((len(seen), len(impacts)))
        for kind, counts in landed.items():
            counts.append((is_on_beat[has_sound == kind].sum(), (has_sound == kind).sum()))
    groups, name = [recording.group for recording in recordings], "of those, within 60 ms of an annotated beat"
    yield with_interval("impacts that are shown", np.array(shown), groups, pooled)
    yield with_interval(name, np.add(landed[True], landed[False]), groups, pooled)
    yield with_interval(f"{name}, with sound", np.array(landed[True]), groups, pooled)
    yield with_interval(f"{name}, without", np.array(landed[False]), groups, pooled)


def line_figures(data: Path, split: str, songs: Sequence[Path], seed: int) -> Iterator[Figure]:
    """Edits with `--keep-speech` of six lines, one, three or six to a clip, among six real clips that have no sound."""
    rng, paths, song = np.random.default_rng(seed), [clip.path for clip in clips_in(data)], cycle(songs)
    heard, chopped = [], 0
    for in_a_clip, voice in zip((1, 3, 6), cycle(_VOICES[split])):
        talks = [
            talking_clip(some, voice, int(rng.integers(2**31))) for some in batched(_LINES, in_a_clip, strict=True)
        ]
        footage = [*(path for path, _ in talks), *(paths[place] for place in rng.permutation(len(paths))[:6])]
        for pace in _PACES:
            mixed = [footage[place] for place in rng.permutation(len(footage))]
            plan = edit_of(mixed, next(song), length=_TALK_SECONDS, pace=pace, keep_speech=True)
            shares = [_share_heard(plan, line.padded(-_WORD_EDGE_SECONDS)) for _, lines in talks for line in lines]
            heard.append(shares.count(Fraction(1)))
            chopped += sum(0 < share < 1 for share in shares)
    yield plain(f"lines heard whole of {len(_LINES)}, mean", np.mean(heard), len(heard))
    yield plain(f"lines heard whole of {len(_LINES)}, fewest", min(heard), len(heard))
    yield plain("lines that are chopped", chopped, len(heard) * len(_LINES))


def _altered(moment: TimeRange[Path], rng: np.random.Generator) -> TimeRange[Path]:
    """The moment in a mirrored copy of its clip, at another size and rate, with up to 2 s off each end."""
    seconds = source_clip(moment.source).seconds
    spare = np.array([float(moment.start), seconds - float(moment.end)]) - _MARGIN_SECONDS
    head, tail = (rng.uniform(0.3, 1, 2) * spare.clip(0, _MOST_TRIMMED_SECONDS)).tolist()
    piece = Piece(moment.source, Fraction(head), int((seconds - head - tail) * RATE))
    return TimeRange(moment.start - head, moment.end - head, montage([piece], "mirrored", (512, 288)))


def _used_and_whole(plan: Plan, moment: TimeRange[Path]) -> tuple[bool, bool]:
    """The margins stop a frame short of the clip's ends."""
    clip = TimeRange(0, source_clip(moment.source).seconds, moment.source)
    wanted = moment.padded(_MARGIN_SECONDS).within(clip.padded(-_FRAME_SECONDS))
    shown = [shot.source_range for shot in plan.shots if shot.source == moment.source]
    return bool(shown), any(wanted.within(each) == wanted for each in shown)


def _share_heard(plan: Plan, line: TimeRange[Path]) -> Fraction:
    sounds = filter(None, (shot.own_sound(shot.result_range, TimeRange(0, plan.duration)) for shot in plan.shots))
    heard = (TimeRange.lasting(sound.source_start, sound.duration, sound.source) for sound in sounds)
    return 1 - sum((part.duration for part in line.without(heard)), Fraction(0)) / line.duration
