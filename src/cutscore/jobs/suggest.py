"""Ranking songs for a video."""

from pathlib import Path

from pydantic import BaseModel

from cutscore.errors import UsageError
from cutscore.jobs.inputs import PathLike, Paths, as_optional_path, as_paths, check_length, long_enough, read_story
from cutscore.jobs.material import material_of
from cutscore.jobs.options import EditOptions
from cutscore.library.analysers import SONG_ANALYSER
from cutscore.library.indexing import analyse_all
from cutscore.match.matcher import load_matcher
from cutscore.match.ranking import Ranker
from cutscore.match.reasons import reason_for
from cutscore.media.discovery import FOOTAGE, SONGS, find
from cutscore.progress import Progress, quiet


class Suggestion(BaseModel, frozen=True):
    path: Path
    score: float
    """Higher is better: about 1 for music of another mood, 2 for the right mood, 3 for a perfect fit."""
    reason: str
    title: str | None
    artist: str | None
    start: float
    """Where the stretch that was judged starts in the song, in seconds."""


def suggest(
    video: Paths,
    *,
    music: Paths,
    top: int | None = None,
    length: float | None = None,
    matcher: PathLike | None = None,
    progress: Progress = quiet,
) -> list[Suggestion]:
    """The songs in `music`, best first for `video`: all, or the first `top`. `make` uses the first."""
    if top is not None and top < 1:
        raise UsageError(f"--top must be 1 or more, not {top}")
    check_length(length)
    clips, songs = find(as_paths(video, "video"), FOOTAGE), find(as_paths(music, "music"), SONGS)
    ranker = Ranker(load_matcher(as_optional_path(matcher)), read_story(clips, progress))
    usable = material_of(ranker.story, EditOptions()).usable_seconds
    candidates = long_enough(analyse_all(songs, SONG_ANALYSER, progress).results, ranker.story, length, usable)
    return [
        Suggestion(
            path=entry.pairing.path,
            score=round(entry.score, 4),
            reason=reason_for(ranker, entry.pairing),
            title=entry.pairing.song.facts.title,
            artist=entry.pairing.song.facts.artist,
            start=round(entry.pairing.start, 3),
        )
        for entry in ranker.rank(candidates, length, usable)[:top]
    ]
