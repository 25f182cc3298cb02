"""The editor of Lin et al. 2017: time warping on a 2 s grid, laid out as shots that fill the length exactly."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby, pairwise

import numpy as np

from cutscore.analysis.footage.story import Story
from cutscore.analysis.segments import SEGMENT_SECONDS
from cutscore.core import TimeRange
from cutscore.edit.editor import Edit, Editor, Music
from cutscore.edit.rhythm import LEAST_JUMP_SECONDS
from cutscore.edit.subclip import Subclip
from cutscore.songs.matching.ranking import Pairing


class PaperEditor(Editor):
    may_splice = False

    @property
    def usable_seconds(self) -> float:
        return float(self.material.story.duration)

    @property
    def most_frames(self) -> int:
        return math.ceil(self.material.story.duration * self.material.story.rate)

    def edits(self, music: Music) -> Iterator[Edit]:
        assert music.pairing, "The request was checked to have songs."
        for seed in self.seeds:
            yield Edit(self._subclips(music.pairing, int(music.rhythm.frames[-1]), seed), is_final=True)

    def _subclips(self, pairing: Pairing, total: int, seed: int | None) -> list[Subclip]:
        story, slots = self.material.story, self.ranker.slots_for(pairing.length)
        clip_frames = np.array([math.ceil(clip.facts.duration * story.rate) for clip in story.clips])
        while True:
            segments = self.ranker.select(pairing, slots, story.weights, seed).segments
            clips = story.clip_of[segments]
            if (room := clip_frames[np.unique(clips)].sum()) >= total:
                break
            slots = min(math.ceil(slots * total / room), len(story.clip_of))  # Short clips need more, shorter slots.
        places = (segments - story.first_segments[clips]).tolist()
        moments = list(
            zip(clips.tolist(), (round(each * SEGMENT_SECONDS * story.rate) for each in places), strict=True)
        )
        return list(_lay_out(story, moments, clip_frames.tolist(), total))


def _lay_out(story: Story, moments: Sequence[tuple[int, int]], clip_frames: list[int], total: int) -> Iterator[Subclip]:
    """Give each moment, a clip and a frame in it, an equal slot of `total` frames, as nearly as the clips allow.

    The moments are in story order, and their clips must hold `total` frames between them.
    """
    by_clip = [(clip, [start for _, start in run]) for clip, run in groupby(moments, lambda moment: moment[0])]
    room_later = sum(clip_frames[clip] for clip, _ in by_clip)
    position = slots = 0
    for clip, starts in by_clip:
        slots += len(starts)
        room_later -= clip_frames[clip]
        on_grid = total * slots // len(moments)
        frames = min(max(on_grid, total - room_later) - position, clip_frames[clip])
        for shown in _within_clip(starts, frames, clip_frames[clip], story.rate):
            yield Subclip(story.whole(clip), float(shown.start), int(shown.duration * story.rate))
        position += frames


def _within_clip(starts: list[int], frames: int, available: int, rate: Fraction) -> list[TimeRange]:
    """Ranges of one clip that last `frames` in all. Where a cut would skip too little, the shot runs on instead."""
    edges = [frames * slot // len(starts) for slot in range(len(starts) + 1)]
    shown: list[TimeRange] = []
    for wanted, (before, after) in zip(starts, pairwise(edges), strict=True):
        start = min(wanted, available - (frames - before)) / rate  # Leaves room for the shots to come.
        if shown and (start - shown[-1].end) * rate < round(LEAST_JUMP_SECONDS * rate):
            shown[-1] = TimeRange(shown[-1].start, shown[-1].end + (after - before) / rate)
        elif after > before:
            shown.append(TimeRange.lasting(start, (after - before) / rate))
    return shown
