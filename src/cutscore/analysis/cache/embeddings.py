"""The image-text model's embeddings of frames, of whole clips and of stories. No frame is embedded twice."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from cutscore.analysis.cache.analyser import Analyser, Archive, as_one_task
from cutscore.analysis.cache.analysers import CLIP_ANALYSER
from cutscore.analysis.cache.analysing import Tally, analyses_of, file_digests
from cutscore.analysis.cache.ranges import analyse_ranges
from cutscore.analysis.cache.store import Store, opened_store, putting
from cutscore.analysis.footage.embeddings import (
    ClipEmbeddings,
    FrameEmbedding,
    ViewFacts,
    Views,
    embed_frame,
    first_of_view,
    instant,
)
from cutscore.analysis.footage.story import Story
from cutscore.analysis.models.siglip import prepare_for_pictures
from cutscore.core import Floats, Progress, TimeRange
from cutscore.core.digests import digests_of
from cutscore.core.workers.local import LOCAL
from cutscore.core.workers.pool import Pool
from cutscore.media.discovery import Found

FRAME_ANALYSER = Analyser(
    "embedding", 1, "Recognising what is shown", FrameEmbedding, as_one_task(embed_frame), prepare_for_pictures
)

_CLIP_ARCHIVE = Archive(ClipEmbeddings)
CLIP_KEY = "embeddings", 1000 * CLIP_ANALYSER.version + FRAME_ANALYSER.version  # It is made from both.
_TYPICAL_VIEWS = 10  # Their mean is then within about a third of the views' spread.


def frame_embeddings(frames: Sequence[TimeRange[Path]], progress: Progress, pool: Pool = LOCAL) -> Floats:
    """(frames, 768): the embedding at each `instant`."""
    embedded = analyse_ranges(frames, FRAME_ANALYSER, progress, pool)
    return np.array([embedded[frame].embedding for frame in frames], np.float32)


def typical_views(story: Story, weights: Floats, progress: Progress, pool: Pool = LOCAL) -> Views:
    """Ten views spread evenly over the `weights` of a story's segments, for judging it as a whole at a fixed cost."""
    segments = np.searchsorted(np.cumsum(weights) / weights.sum(), (np.arange(_TYPICAL_VIEWS) + 0.5) / _TYPICAL_VIEWS)
    firsts, frames = cache(lambda clip: first_of_view(story.clips[clip])), []
    for segment in segments.tolist():
        clip = int(story.clip_of[segment])
        first = firsts(clip)[segment - story.first_segments[clip]]
        frames.append(instant(story.paths[clip], float(story.clips[clip].times[first])))
    return Views(segments, frame_embeddings(frames, progress, pool))


def clip_embeddings(files: Sequence[Found], progress: Progress) -> dict[Path, ClipEmbeddings]:
    """The embeddings of each file, in their order. A faulty one is skipped as `analyse_all` skips it."""
    with opened_store() as store:
        digests = file_digests(files, tally := Tally(), progress, LOCAL)
        clips = {file.path: _CLIP_ARCHIVE.unpack(store.get(*CLIP_KEY, digest)) for file, digest in digests.items()}
        if missing := {file: digest for file, digest in digests.items() if not clips[file.path]}:
            clips |= _gathered(missing, store, tally, progress)
    usable = {path: clip for path, clip in clips.items() if clip}
    tally.report(any_usable=bool(usable))
    return usable


def _gathered(digests: dict[Found, str], store: Store, tally: Tally, progress: Progress) -> dict[Path, ClipEmbeddings]:
    """Embed each distinct view, and store each clip's as one entry, which a search reads far faster than many."""
    facts, frames = {}, {}
    for path, clip in analyses_of(list(digests), CLIP_ANALYSER, store, tally, progress, LOCAL):
        firsts, views = np.unique(first_of_view(clip), return_inverse=True)
        facts[path] = ViewFacts(clip.times.tolist(), clip.cuts.tolist(), clip.facts.duration, views.tolist())
        frames[path] = [instant(path, time) for time in clip.times[firsts].tolist()]
    embedded = analyse_ranges((frame for own in frames.values() for frame in own), FRAME_ANALYSER, progress)
    clips = {
        path: ClipEmbeddings(facts[path], np.array([embedded[frame].embedding for frame in own]))
        for path, own in frames.items()
    }
    current = digests_of(clips)
    store.run_together(
        putting(*CLIP_KEY, digest, file.path, _CLIP_ARCHIVE.pack(clips[file.path]))
        for file, digest in digests.items()
        if current.get(file.path) == digest
    )
    return clips
