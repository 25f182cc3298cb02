"""Many clips as one story: in shooting order, segment after segment."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from cutscore.analysis.clip import MEASURES, ClipAnalysis
from cutscore.arrays import Floats, Ints
from cutscore.media.facts import ClipFacts
from cutscore.media.pictures import Size

_STAMP_IN_NAME = re.compile(r"((?:19|20)\d\d)-?(\d\d)-?(\d\d)\D{0,4}(\d\d)[-._]?(\d\d)[-._]?(\d\d)")
_HIGHEST_USEFUL_RATE = 60
_USUAL_DRIFT = 0.04

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Story:
    paths: list[Path]
    clips: list[ClipAnalysis]

    @property
    def duration(self) -> Fraction:
        return sum((clip.facts.duration for clip in self.clips), Fraction(0))

    @cached_property
    def clip_of(self) -> Ints:
        """The clip of each segment."""
        return np.repeat(np.arange(len(self.clips)), [len(clip.glimpses) for clip in self.clips])

    @cached_property
    def place_in_clip(self) -> Ints:
        return np.concatenate([np.arange(len(clip.glimpses)) for clip in self.clips])

    @cached_property
    def measures(self) -> Floats:
        return np.concatenate([clip.measures for clip in self.clips])

    @cached_property
    def weights(self) -> Floats:
        """Each segment's share of the story: less where the view does not change, and less in a long clip."""
        novelty = np.clip(self.measures[:, MEASURES.index("drift")] / _USUAL_DRIFT, 0.3, 1.5)
        return novelty / np.sqrt(np.bincount(self.clip_of)[self.clip_of])

    @property
    def size(self) -> Size:
        """The commonest size among the clips that have the commonest shape."""

        def shape(facts: ClipFacts) -> int:
            return round(10 * np.log(facts.size[0] / facts.size[1]))

        commonest = self._commonest(shape)
        return self._commonest(lambda facts: facts.size, among=lambda facts: shape(facts) == commonest)

    @property
    def rate(self) -> Fraction:
        """The commonest frame rate. Slow-motion rates are divided down to one that every phone plays."""
        rate = max(self._commonest(lambda facts: facts.rate), Fraction(1))
        return rate / -(-rate // _HIGHEST_USEFUL_RATE)

    def _commonest(self, key: Callable[[ClipFacts], Key], among: Callable[[ClipFacts], bool] = bool) -> Key:
        """By share of the story, which is near to share of the result: one long dull clip does not decide."""
        shares: Counter[Key] = Counter()
        for clip, share in zip(self.clips, np.bincount(self.clip_of, self.weights), strict=True):
            if among(clip.facts):
                shares[key(clip.facts)] += share
        return shares.most_common(1)[0][0]


def story_of(clips: Mapping[Path, ClipAnalysis]) -> Story:
    """Order clips by when they were shot. If none says, or several say the same, the given order stands."""
    moments = {path: clip.facts.shot_at or _moment_in_name(path) for path, clip in clips.items()}
    paths = list(clips)
    if any(moments.values()):
        paths.sort(key=lambda path: moments[path] or datetime.fromtimestamp(path.stat().st_mtime, UTC))
    return Story(paths, [clips[path] for path in paths])


def _moment_in_name(path: Path) -> datetime | None:
    """Messaging apps and converters strip the tags, but often keep a name such as VID_20260614_101500."""
    if stamp := _STAMP_IN_NAME.search(path.stem):
        with suppress(ValueError):
            return datetime.strptime("".join(stamp.groups()), "%Y%m%d%H%M%S").astimezone()
    return None
