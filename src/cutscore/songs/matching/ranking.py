"""Ranks songs for footage, in both of the paper's scenarios."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutscore.analysis.cache.embeddings import typical_views
from cutscore.analysis.footage.clip import rawness
from cutscore.analysis.footage.embeddings import Views
from cutscore.analysis.footage.story import Story
from cutscore.analysis.segments import SEGMENT_SECONDS, segment_count
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats, Ints, Progress
from cutscore.core.workers.local import LOCAL
from cutscore.core.workers.pool import Pool
from cutscore.media.audio import SongSource, file_of
from cutscore.songs.albums import track_of
from cutscore.songs.matching.matcher import Matcher, with_embeddings
from cutscore.songs.matching.mood import Emotion, footage_arousal, footage_valence
from cutscore.songs.matching.profile import Lift, profile_of
from cutscore.songs.matching.selection import Selection, select_segments
from cutscore.songs.matching.stretches import Songs, best_stretches, slot_middles
from cutscore.songs.matching.wish import Wish
from cutscore.songs.parts import phrased_start

_SEED_SPREAD = 0.03  # Against target costs of about 0.5: enough to swap near-equal segments, and no more.
_BEST_SHARE = 0.25  # Of the usual videos, for the hubness penalty.
_PLAIN_SIMILARITY = 2  # PDSM for the right mood. Taking it off the hubness penalty keeps ratings on PDSM's scale.
_MOST_MOMENTS = 5


class WordMatch(NamedTuple):
    """What a song's title and lyrics add to its rating, and the subject that they suit."""

    lift: float
    subject: str


@dataclass(frozen=True)
class Pairing:
    """Footage with one stretch of one song."""

    path: Path
    song: SongAnalysis
    start: float
    """Seconds into the song."""
    length: float
    profile: Floats
    """That of the whole song."""
    words: WordMatch | None = None
    wish: Wish | None = None
    """What the song was judged by, if that is more than the footage's energy."""
    liked: str | None = None
    """How the user's taste lifted it, in words."""

    @property
    def track(self) -> int | None:
        """The song's number, if its file holds a whole album."""
        return track.number if (track := track_of(self.song.facts)) else None

    @property
    def offset(self) -> float:
        """Where the song starts in its file, in seconds."""
        return float(track.start) if (track := track_of(self.song.facts)) else 0

    def music(self, slots: int) -> Floats:
        """The sound features under each of `slots` equal parts of the stretch."""
        middles = slot_middles(self.start, self.length, slots)
        return self.song.features.take((middles // SEGMENT_SECONDS).astype(int), axis=0, mode="clip")


class Ranked(NamedTuple):
    pairing: Pairing
    rating: float
    """1 / cost, on PDSM's scale of about 1 to 3, plus any lifts, less any hubness penalty."""


class Ranker:
    """Judges songs against one story, through its pseudo song: (segments, sound features) that would suit it."""

    def __init__(self, matcher: Matcher, story: Story, weights: Floats | None = None) -> None:
        """`weights` say how much each segment counts. By default that is its share of the story."""
        self.matcher, self.story = matcher, story
        self.profile_of: Callable[[Floats], Floats] = profile_of  # The lab puts in one that has not met its songs.
        self.weights = story.weights if weights is None else weights
        pictures = (clip.features for clip in story.clips)
        pseudo, rawnesses = zip(*((matcher.pseudo_song(each), rawness(each)) for each in pictures), strict=True)
        self.pseudo = np.concatenate(pseudo)
        self.rawness = float(np.average(rawnesses, weights=np.bincount(story.clip_of, self.weights)))
        """How unedited the story is, from 0 to 1."""
        # This never goes by embeddings, so that a song gives the same edit whether or not it had rivals.
        self.whole = np.average(self.pseudo, axis=0, weights=self.weights, keepdims=True).astype(np.float32)
        self.arousal = footage_arousal(matcher, story, self.weights, self.pseudo)

    def views(self, progress: Progress, pool: Pool = LOCAL) -> Views:
        """The views that stand for the story. They take the image-text model, which all else here does without."""
        return typical_views(self.story, self.weights, progress, pool)

    def seeing(self, views: Views) -> Ranker:
        """A ranker whose pseudo song also goes by what the views show, and to which a photo is not calm."""
        seen, embeddings = copy(self), np.split(views.nearest(self.story), self.story.first_segments[1:-1])
        pictures = map(with_embeddings, (clip.features_as_filmed for clip in self.story.clips), embeddings, strict=True)
        seen.pseudo = np.concatenate(list(map(self.matcher.pseudo_song, pictures)))
        is_filmed = np.array([not clip.facts.is_photo for clip in self.story.clips])[self.story.clip_of]
        if not is_filmed.all():
            filmed = self.weights * is_filmed
            arousal = footage_arousal(self.matcher, self.story, filmed, self.pseudo) if filmed.any() else 0
            seen.arousal = arousal * float(filmed.sum() / self.weights.sum())
        return seen

    def emotion(self, views: Views) -> Emotion:
        return Emotion(footage_valence(self.matcher, self.story, self.weights, views.embeddings), self.arousal)

    def rank[Source: SongSource](
        self,
        songs: Mapping[Source, SongAnalysis],
        length: float | None,
        usable: float,
        words: Mapping[Source, WordMatch] | None = None,
        usual: Floats | None = None,
        usual_join: float | None = None,
        lift: Lift | None = None,
    ) -> list[Ranked]:
        """The songs, best first. Each is judged for `length` seconds, or for as long as it and `usable` seconds last.

        With `usual`, the pseudo songs of other footage, a song pays a hubness penalty for suiting that too.
        `usual_join` is the mean cost of a join, if these songs are a shortlist whose own mean would mislead.
        """
        pairings = [
            self._pair(file_of(source), song, length or min(song.facts.seconds, usable))
            for source, song in songs.items()
        ]
        edits = [self.select(pairing, self.slots_for(pairing.length), self.weights) for pairing in pairings]
        # A join is charged for what it costs over the usual one. In full, it would only favour the longest song.
        if usual_join is None:
            joins = np.concatenate([edit.join_costs[edit.had_choice] for edit in edits])
            usual_join = float(joins.mean()) if len(joins) else 0
        ranked, lifts = [], lift(np.array([each.profile for each in pairings])).tolist() if lift else [0] * len(songs)
        for source, pairing, edit, lifted in zip(songs, pairings, edits, lifts, strict=True):
            segments, targets, joins, had_choice = edit
            cost = float(targets.mean()) + (joins[had_choice] - usual_join).sum() / len(segments)
            match = (words or {}).get(source)
            lifted += match.lift if match else 0
            rating = 1 / max(float(cost), 0.1) + lifted - self._hubness_penalty(pairing, usual)
            start = phrased_start(pairing.song, pairing.start, pairing.length)  # Last: the search cannot foresee it.
            ranked.append(Ranked(replace(pairing, start=start, words=match), rating))
        return sorted(ranked, key=lambda entry: -entry.rating)

    def slots_for(self, length: float) -> int:
        """How many segments of footage fill `length` seconds. With none to spare, all do, and there is no edit."""
        segments = len(self.pseudo)
        return segments if length >= float(self.story.duration) else min(segment_count(length), segments)

    def select(self, pairing: Pairing, slots: int, weights: Floats, seed: int | None = None) -> Selection:
        """The paper's edit to a pairing, for segments with those `weights`. A `seed` varies it a little."""
        music, count = pairing.music(slots), len(self.pseudo)
        noise = np.zeros(count) if seed is None else np.random.default_rng(seed).normal(0, _SEED_SPREAD, count)

        def target_cost(segment: Ints, slot: Ints) -> Floats:
            return self.target_cost(segment, music[slot]) + noise[segment]

        return select_segments(weights, slots, target_cost=target_cost, join_cost=self.join_cost)

    def target_cost(self, segments: Ints, music: Floats) -> Floats:
        """1 / PDSM for each segment of the story with the same row of `music`, or with its only row."""
        return 1 / self.matcher.similarity(self.pseudo[segments], music)

    def join_cost(self, earlier: Ints, later: Ints) -> Floats:
        """1 / PDCC for each cut from a segment of `earlier` to that of `later`."""
        return 1 / self.matcher.continuity(self.pseudo[earlier], self.pseudo[later])

    def fit_of(self, song: SongAnalysis) -> Floats:
        """How well each segment of a song suits the footage as a whole."""
        return self.matcher.similarity(self.whole, song.features)

    def _pair(self, path: Path, song: SongAnalysis, length: float) -> Pairing:
        start = best_stretches(Songs.of_one(song), self.fit_of(song), np.array([length]))
        return Pairing(path, song, float(start.seconds[0]), length, self.profile_of(song.features))

    def _hubness_penalty(self, pairing: Pairing, usual: Floats | None) -> float:
        if usual is None:
            return 0
        music = moments_of(pairing.music(self.slots_for(pairing.length)))
        similarities = self.matcher.similarity(np.tile(usual, (len(music), 1)), music.repeat(len(usual), axis=0))
        return float(hubness_penalty(similarities.reshape(len(music), -1)))


def moments_of(music: Floats) -> Floats:
    """The few evenly spaced rows of a stretch of a song from which its hubness penalty is taken."""
    count = min(len(music), _MOST_MOMENTS)
    return music[((np.arange(count) + 0.5) * len(music) / count).astype(int)]


def hubness_penalty(similarities: Floats) -> Floats:
    """Half of a song's mean PDSM for the videos that it suits best, so that one song does not win for every video.

    This is cross-domain similarity local scaling. `similarities` is shaped (moments, usual videos, ...).
    """
    count = max(round(_BEST_SHARE * similarities.shape[1]), 1)
    return (np.sort(similarities.mean(axis=0), axis=0)[-count:].mean(axis=0) - _PLAIN_SIMILARITY) / 2
