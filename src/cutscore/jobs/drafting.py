"""From a ranked song to a plan."""

import math
from fractions import Fraction

import numpy as np

from cutscore.analysis.segments import SEGMENT_SECONDS
from cutscore.analysis.story import Story
from cutscore.edit.layout import Cut, lay_out
from cutscore.limits import MOST_OUTPUT_SIDE
from cutscore.match.ranking import Pairing, Ranker
from cutscore.match.reasons import reason_for
from cutscore.plan.model import FORMAT_VERSION, Excerpt, Picture, Plan, Shot, Song

_LEAST_JUMP_SECONDS = 5  # A cut that skips less of one clip looks like a fault.
_LONGEST_FADE = Fraction(3)
_FADE_IN = Fraction(1, 4)


def draft_with_song(ranker: Ranker, pairing: Pairing, seed: int | None) -> Plan:
    story = ranker.story
    cuts = _grid_cuts(ranker, pairing, seed)
    shots = shots_of(cuts, story)
    facts = pairing.song.facts
    reason = reason_for(ranker, pairing)
    excerpts = (_excerpt(pairing, shots[-1].end),)
    song = Song(source=pairing.path, title=facts.title, artist=facts.artist, reason=reason, excerpts=excerpts)
    return Plan(version=FORMAT_VERSION, picture=picture_of(story), music=song, shots=shots)


def picture_of(story: Story) -> Picture:
    zoom = min(MOST_OUTPUT_SIDE / max(story.size), 1)
    width, height = (max(int(side * zoom) // 2 * 2, 2) for side in story.size)
    return Picture(width=width, height=height, rate=story.rate)


def shots_of(cuts: list[Cut], story: Story) -> tuple[Shot, ...]:
    frame, position, shots = 1 / story.rate, 0, []
    for cut in cuts:
        times = {"source_start": cut.start * frame, "start": position * frame, "duration": cut.frames * frame}
        shots.append(Shot(source=story.paths[cut.clip], **times))
        position += cut.frames
    return tuple(shots)


def _grid_cuts(ranker: Ranker, pairing: Pairing, seed: int | None) -> list[Cut]:
    story, rate = ranker.story, ranker.story.rate
    clip_frames = np.array([math.ceil(clip.facts.duration * rate) for clip in story.clips])
    total = min(round(pairing.length * rate), int(clip_frames.sum()))
    slots = ranker.slots_for(pairing.length)
    while True:
        segments = ranker.select(pairing, slots, seed).segments
        clips = story.clip_of[segments]
        if (room := clip_frames[np.unique(clips)].sum()) >= total:
            break
        slots = min(math.ceil(slots * total / room), len(story.clip_of))  # Short clips need more, shorter slots.
    starts = [round(place * SEGMENT_SECONDS * rate) for place in story.place_in_clip[segments].tolist()]
    moments = list(zip(clips.tolist(), starts, strict=True))
    return lay_out(moments, clip_frames.tolist(), total, least_jump=round(_LEAST_JUMP_SECONDS * rate))


def _excerpt(pairing: Pairing, duration: Fraction) -> Excerpt:
    facts = pairing.song.facts
    start = Fraction(math.floor(pairing.start * 1000), 1000)
    starts_midway, cut_short = start > facts.first_sound + 0.1, start + duration < facts.duration - 0.1
    return Excerpt(
        source_start=start,
        start=Fraction(0),
        duration=duration,
        fade_in=_FADE_IN if starts_midway else Fraction(0),
        fade_out=min(_LONGEST_FADE, Fraction(math.ceil(duration), 5)) if cut_short else Fraction(0),
    )
