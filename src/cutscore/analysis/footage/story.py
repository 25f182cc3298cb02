"""Many clips as one story: in shooting order, segment after segment."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import numpy as np

from cutscore.analysis.footage.clip import MEASURES, TRAITS, ClipAnalysis
from cutscore.analysis.footage.result_format import Vote, rate_for, size_for, vote_of
from cutscore.analysis.series import centred_rows
from cutscore.core import Floats, Ints, TimeRange
from cutscore.media.camera_cards import take_and_chapter
from cutscore.media.pictures import Size

type ClipRange = TimeRange[int]
"""A range of the clip that has this place in the story."""

_USUAL_DRIFT = 0.04
_BETWEEN_OUTINGS = timedelta(minutes=20)  # With nothing shot for longer, something else has begun.


@dataclass(frozen=True)
class Story:
    """The clips in order. Each array has a row for each of their segments, as those of `ClipAnalysis` do."""

    paths: list[Path]
    clips: list[ClipAnalysis]

    @cached_property
    def duration(self) -> Fraction:
        return sum((clip.facts.duration for clip in self.clips), Fraction(0))

    @cached_property
    def clip_of(self) -> Ints:
        """The clip of each segment."""
        return np.repeat(np.arange(len(self.clips)), [len(clip.pair_measures) for clip in self.clips])

    @cached_property
    def measures(self) -> Floats:
        return np.concatenate([clip.measures for clip in self.clips])

    @cached_property
    def times(self) -> Floats:
        """When in its clip each segment has its frame pair, in seconds."""
        return np.concatenate([clip.times for clip in self.clips])

    @cached_property
    def layouts(self) -> Floats:
        return np.concatenate([clip.layouts for clip in self.clips], dtype=np.float32)

    @cached_property
    def content(self) -> Floats:
        """Rows whose dot products say how alike two segments' subjects are."""
        return np.concatenate([centred_rows(clip.content) for clip in self.clips])

    @cached_property
    def first_segments(self) -> Ints:
        """The first segment of each clip, then the number of segments."""
        return np.searchsorted(self.clip_of, np.arange(len(self.clips) + 1))

    @cached_property
    def take_starts(self) -> Ints:
        """The segments that open a clip or follow a cut in one."""
        cuts_before = np.concatenate([clip.sampling.takes for clip in self.clips])
        return np.union1d(self.first_segments[:-1], np.flatnonzero(np.diff(cuts_before)) + 1)

    @cached_property
    def outings(self) -> Ints:
        """For each clip, how many long pauses in the shooting came before it. One with no time follows no pause."""
        is_new, last = [], None
        for clip in self.clips:
            moment = clip.facts.shot_at
            is_new.append(bool(moment and last and moment - last > _BETWEEN_OUTINGS))
            last = moment + timedelta(seconds=float(clip.facts.duration)) if moment else last
        return np.cumsum(is_new)

    @cached_property
    def compared(self) -> dict[tuple[int, int], bool]:
        """For each pair of clips that has been compared, whether the first lies within the second."""
        return {}

    def column(self, name: str) -> Floats:
        """One of `MEASURES` or `TRAITS`, for every segment."""
        return self.measures[:, MEASURES.index(name)] if name in MEASURES else self._traits[:, TRAITS.index(name)]

    def segments_in(self, span: ClipRange) -> Ints:
        """The segments sampled in a range of a clip, or else the nearest one on the same side of any cut."""
        inside = self.clips[span.source].sampling.segments_in(float(span.start), float(span.end))
        return self.first_segments[span.source] + inside

    def whole(self, clip: int) -> ClipRange:
        """The range of a clip from its first frame to its end."""
        return TimeRange(0, float(self.clips[clip].facts.duration), clip)

    def ranges_of(self, ranges: Iterable[TimeRange[Path]]) -> list[ClipRange]:
        """The same ranges by their clips' places. Ends are rounded to floats, as cuts were, to stay on them."""
        places = {path: place for place, path in enumerate(self.paths)}
        return [TimeRange(float(each.start), float(each.end), places[each.source]) for each in ranges]

    def runs_on(self, clip: int) -> bool:
        """Whether the next clip is the next chapter of the same take."""
        chapters = [take_and_chapter(path) for path in self.paths[clip : clip + 2]]
        return len(chapters) == 2 and chapters[0] is not None and chapters[1] == (chapters[0][0], chapters[0][1] + 1)

    @cached_property
    def _traits(self) -> Floats:
        return np.concatenate([clip.traits for clip in self.clips])

    @cached_property
    def novelty(self) -> Floats:
        """About 1 for a segment whose view changes as much as is usual."""
        return np.clip(self.column("drift") / _USUAL_DRIFT, 0.3, 1.5)

    @cached_property
    def weights(self) -> Floats:
        """Each segment's share of the story: less where the view does not change, and less in a long clip."""
        return self.novelty / np.sqrt(np.bincount(self.clip_of)[self.clip_of])

    @cached_property
    def size(self) -> Size:
        """That of a result, unless it is asked to have another shape."""
        return size_for(self._votes)

    @cached_property
    def rate(self) -> Fraction:
        """The frames a second of a result."""
        return rate_for(self._votes)

    @cached_property
    def _votes(self) -> list[Vote]:
        """By each clip's share of the story, and so of the result: one long dull clip does not decide."""
        return list(map(vote_of, self.clips, np.bincount(self.clip_of, self.weights).tolist(), strict=True))


def story_of(clips: Mapping[Path, ClipAnalysis]) -> Story:
    """Order clips by when they were shot, with the undated ones last. Among equals, the given order stands."""
    dates = {path: shot_at for path in _chapters_together(list(clips)) if (shot_at := clips[path].facts.shot_at)}
    paths = _chapters_together([*sorted(dates, key=dates.__getitem__), *(path for path in clips if path not in dates)])
    return Story(paths, [clips[path] for path in paths])


def _chapters_together(paths: list[Path]) -> list[Path]:
    """The same order, but with all the chapters of a take where the first of them stood."""
    places: dict[object, int] = {}

    def key(place: int) -> tuple[int, int]:
        take, chapter = take_and_chapter(paths[place]) or (place, 0)
        return places.setdefault((paths[place].parent, take), place), chapter

    return [paths[place] for place in sorted(range(len(paths)), key=key)]
