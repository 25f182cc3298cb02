"""Ranking songs for footage, in both of the paper's scenarios."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cutscore.analysis.segments import SEGMENT_SECONDS, segment_count
from cutscore.analysis.series import span_means
from cutscore.analysis.song import SongAnalysis
from cutscore.analysis.sound import SOUND_FEATURES
from cutscore.analysis.story import Story
from cutscore.arrays import Floats, Ints
from cutscore.edit.selection import Selection, select_segments
from cutscore.match.matcher import Matcher
from cutscore.match.mood import footage_feeling

_QUIETEST_EXCERPT_DB = 6  # Under the song's own median. Calm footage would otherwise be given the fade-out.
_SEED_SPREAD = 0.03  # Against target costs of about 0.5: enough to swap near-equal segments, and no more.


@dataclass(frozen=True)
class Pairing:
    """Footage with one stretch of one song."""

    path: Path
    song: SongAnalysis
    start: float
    length: float

    def music(self, slots: int) -> Floats:
        """The sound features under each of `slots` equal parts of the stretch."""
        middles = self.start + (np.arange(slots) + 0.5) * self.length / slots
        return self.song.features.take((middles // SEGMENT_SECONDS).astype(int), axis=0, mode="clip")


@dataclass(frozen=True)
class Ranked:
    pairing: Pairing
    score: float
    """1 / cost, which puts it on PDSM's scale of about 1 to 3."""


class Ranker:
    def __init__(self, matcher: Matcher, story: Story) -> None:
        self.matcher, self.story = matcher, story
        self.pseudo = np.concatenate([matcher.pseudo_song(clip.features) for clip in story.clips])
        self.feeling = footage_feeling(matcher, story.clips, story.weights)

    def rank(self, songs: Mapping[Path, SongAnalysis], length: float | None, usable: float) -> list[Ranked]:
        """Best first. Each song is judged for `length` seconds, or for as long as it and the `usable` seconds last."""
        pairings = [self._pair(path, song, length or min(song.facts.duration, usable)) for path, song in songs.items()]
        edits = [self.select(pairing, self.slots_for(pairing.length)) for pairing in pairings]
        # A join is charged for what it costs over the usual one. In full, it would only favour the longest song.
        joins = np.concatenate([edit.join_costs for edit in edits])
        usual_join = joins.mean() if len(joins) else 0
        costs = [edit.target_cost + (edit.join_costs - usual_join).sum() / len(edit.segments) for edit in edits]
        ranked = [Ranked(pairing, 1 / max(float(cost), 0.1)) for pairing, cost in zip(pairings, costs, strict=True)]
        return sorted(ranked, key=lambda entry: -entry.score)

    def slots_for(self, length: float) -> int:
        """With no footage to spare, every segment has a slot: the alignment is diagonal and there is no edit."""
        segments = len(self.pseudo)
        return segments if length >= float(self.story.duration) else min(segment_count(length), segments)

    def select(self, pairing: Pairing, slots: int, seed: int | None = None) -> Selection:
        music, pseudo = pairing.music(slots), self.pseudo
        whim = (
            np.zeros(len(pseudo)) if seed is None else np.random.default_rng(seed).normal(0, _SEED_SPREAD, len(pseudo))
        )
        return select_segments(
            self.story.weights,
            slots,
            target_cost=lambda segment, slot: self.target_cost(segment, music[slot]) + whim[segment],
            join_cost=self.join_cost,
        )

    def target_cost(self, segments: Ints, music: Floats) -> Floats:
        return 1 / self.matcher.similarity(self.pseudo[segments], music)

    def join_cost(self, earlier: Ints, later: Ints) -> Floats:
        return 1 / self.matcher.continuity(self.pseudo[earlier], self.pseudo[later])

    def fit_of(self, song: SongAnalysis) -> Floats:
        """How well each segment of a song suits the footage as a whole."""
        return self.matcher.similarity(self.pseudo.mean(axis=0, keepdims=True), song.features)

    def _pair(self, path: Path, song: SongAnalysis, length: float) -> Pairing:
        """Of the stretches that open a section or close the song, the one that suits the footage best."""
        facts = song.facts
        latest = max(facts.duration - length, 0)
        starts = np.unique(np.clip(song.sections, facts.first_sound, None).clip(max=latest))
        first = (starts // SEGMENT_SECONDS).astype(int).clip(max=len(song.features) - 1)
        stop = np.minimum(first + segment_count(length), len(song.features))
        level = song.features[:, SOUND_FEATURES.index("level")]
        quiet = span_means(level, first, stop) < np.median(level) - _QUIETEST_EXCERPT_DB
        fit = span_means(self.fit_of(song), first, stop)
        return Pairing(path, song, float(starts[np.argmax(fit - 2 * quiet)]), length)
