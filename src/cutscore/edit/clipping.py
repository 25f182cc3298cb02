"""A chosen shot, and moving its ends to where they must fall."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from cutscore.analysis.story import Story
from cutscore.arrays import Floats
from cutscore.edit.rhythm import SHORTEST_SHOT
from cutscore.edit.takes import Span

_MOST_SLIP_SECONDS = 0.075


@dataclass(frozen=True)
class Clipping:
    take: Span
    start: float
    """Seconds into the clip."""
    frames: int
    """Of the result."""
    is_on_keyframe: bool = False


def ended_on_seams(story: Story, clippings: Sequence[Clipping], last_frame: float) -> list[Clipping] | None:
    """Each shot ended where its packets can be copied, as near as may be to its cut; None if one cannot be.

    Slips do not add up: each cut is measured from where it should be, and the last must be within one frame.
    """
    rate = float(story.rate)
    due = [*accumulate(clipping.frames for clipping in clippings[:-1]), last_frame]
    paths: dict[int, tuple[float, list[int]]] = {0: (0, [])}
    for number, (clipping, cut) in enumerate(zip(clippings, due, strict=True), 1):
        stops = np.append(story.clips[clipping.take.clip].stops, float(story.clips[clipping.take.clip].facts.duration))
        stops = stops[(stops > clipping.start + 1e-3) & (stops <= clipping.take.end + 1e-3)]
        lengths = np.round((stops - clipping.start) * rate).astype(int)
        most = 1 if number == len(due) else _MOST_SLIP_SECONDS * rate
        reached: dict[int, tuple[float, list[int]]] = {}
        for position, (cost, chosen) in paths.items():
            for length in lengths[abs(position + lengths - cut) <= most].tolist():
                path = cost + (position + length - cut) ** 2, [*chosen, length]
                reached[position + length] = min(reached.get(position + length, path), path)
        paths = reached
    if not paths:
        return None
    return [
        replace(clipping, frames=frames, is_on_keyframe=True)
        for clipping, frames in zip(clippings, min(paths.values())[1], strict=True)
    ]


def moved_to_beats(story: Story, clippings: Sequence[Clipping], beats: Floats) -> list[Clipping]:
    """Each cut moved to the nearest of `beats` (seconds) for which both of its shots have the footage."""
    rate = float(story.rate)
    moved, position = list(clippings), 0
    for number in range(len(moved) - 1):
        before, after = moved[number], moved[number + 1]
        shifts = np.round(beats * rate).astype(int) - (position + before.frames)
        possible = (before.frames + shifts <= (before.take.end - before.start) * rate + 0.02) | (shifts <= 0)
        possible &= (after.frames - shifts <= after.take.seconds * rate + 0.02) | (shifts >= 0)
        possible &= np.minimum(before.frames + shifts, after.frames - shifts) >= SHORTEST_SHOT * rate
        if possible.any() and (shift := int(shifts[possible][abs(shifts[possible]).argmin()])):
            latest_start = max(after.take.end - (after.frames - shift) / rate, after.take.start)
            moved[number] = replace(before, frames=before.frames + shift)
            moved[number + 1] = Clipping(after.take, min(after.start, latest_start), after.frames - shift)
        position += moved[number].frames
    return moved
