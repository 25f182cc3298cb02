"""What `--show` and `--avoid` leave out of the footage."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from cutscore.analysis.cache.embeddings import clip_embeddings
from cutscore.analysis.cache.searching import matches, segment_odds
from cutscore.analysis.footage.sightings import clear_ranges
from cutscore.core import CutscoreError, Progress, TimeRange
from cutscore.edit.footage.exclusions import FileRange
from cutscore.media.discovery import Found
from cutscore.request import FootageOptions


def unwanted_ranges(paths: Collection[Path], options: FootageOptions, progress: Progress) -> list[FileRange]:
    """The ranges that show none of what was asked for, or may show something that is to be avoided."""
    if not (options.show or options.avoid):
        return []
    clips = clip_embeddings([Found(path, named=True) for path in paths], progress)
    shown: dict[Path, list[FileRange]] = {path: [] for path in clips}
    for query in options.show:
        if not (found := matches(query, clips, progress)):
            raise CutscoreError(f"--show {_quoted(query)}: nothing in the footage shows that")
        for match in found:
            shown[match.range.source].append(match.range)
    avoided = [segment_odds(query, clips, progress, thorough=True) for query in options.avoid]
    unwanted = []
    for path, clip in clips.items():
        whole = TimeRange(0, float(clip.facts.duration), path)
        faulty = whole.without(shown[path]) if options.show else []
        if avoided:
            faulty += whole.without(clear_ranges(path, clip.sampling, np.max([odds[path] for odds in avoided], 0)))
        unwanted += whole.without(whole.without(faulty))  # Joined where they overlap.
    return unwanted


def wishes_of(options: FootageOptions) -> str:
    """The options as they might have been typed, for a message."""
    flagged: Sequence[tuple[str, Sequence[str | Path]]] = ("--show", options.show), ("--avoid", options.avoid)
    return " ".join(f"{flag} {_quoted(query)}" for flag, queries in flagged for query in queries)


def _quoted(query: str | Path) -> str:
    return f'"{query}"'
