"""What the jobs share: from the paths and options that a caller gives to analysed footage and songs."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cutscore.analysis.clip import ClipAnalysis
from cutscore.analysis.song import SongAnalysis
from cutscore.analysis.story import Story, story_of
from cutscore.errors import CutscoreError, UsageError
from cutscore.library.analysers import CLIP_ANALYSER
from cutscore.library.indexing import analyse_all
from cutscore.limits import MOST_OUTPUT_HOURS
from cutscore.media.discovery import Found
from cutscore.media.facts import ClipFacts
from cutscore.progress import Progress, log

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]

SHORTEST_SECONDS = 1
SHORTEST_FULL_SONG = 30
_SMALLEST_PHOTO = 400
_LIVE_PHOTO_SECONDS = 3.5


def as_path(path: PathLike) -> Path:
    if not os.fspath(path):
        raise UsageError("a path is empty")  # `Path` would take it for the working folder.
    return Path(os.path.expanduser(path))  # noqa: PTH111 - `Path.expanduser` fails on a file named "~draft.mp4".


def as_optional_path(path: PathLike | None) -> Path | None:
    return None if path is None else as_path(path).absolute()


def as_file(path: PathLike, what: str) -> Path:
    file = as_path(path).absolute()
    if not os.path.isfile(file):  # noqa: PTH113 - it never raises.
        raise CutscoreError(f"{file}: {f'not a file; name one {what}' if os.path.exists(file) else 'no such file'}")  # noqa: PTH110
    return file


def as_paths(paths: Paths, what: str) -> list[Path]:
    listed = [as_path(paths)] if isinstance(paths, str | os.PathLike) else [as_path(path) for path in paths]
    if not listed:
        raise UsageError(f"no {what} was given")
    return listed


def check_length(length: float | None) -> None:
    if length is not None and not (math.isfinite(length) and SHORTEST_SECONDS <= length <= MOST_OUTPUT_HOURS * 3600):
        raise UsageError(
            f"--length must be from {SHORTEST_SECONDS} to {MOST_OUTPUT_HOURS * 3600} seconds, not {length}"
        )


def check_seed(seed: int | None) -> None:
    if seed is not None and seed < 0:
        raise UsageError(f"--seed must be 0 or more, not {seed}")


def read_story(files: Sequence[Found], progress: Progress) -> Story:
    """The usable clips: not accidental presses, nor our own earlier results that lie in the footage's folder."""
    analysed = analyse_all(files, CLIP_ANALYSER, progress).results
    named = {file.path for file in files if file.named}
    clips, faults = {}, []
    for path, clip in analysed.items():
        if clip.facts.own_output and path not in named:
            faults.append(f"{path}: was made by cutscore; name the file itself to use it as footage")
        elif clip.facts.is_photo and max(clip.facts.size) < _SMALLEST_PHOTO and path not in named:
            faults.append(f"{path}: is a thumbnail or an icon, at {max(clip.facts.size)} pixels")
        elif clip.facts.duration < SHORTEST_SECONDS:
            faults.append(f"{path}: lasts only {float(clip.facts.duration):.2g} s")
        else:
            clips[path] = clip
    if not clips:
        raise CutscoreError(f"too little footage: {faults[0]}")
    for fault in faults:
        log.warning("Skipped %s", fault)
    return story_of(_without_stills_of_videos(clips, named))


def _without_stills_of_videos(clips: Mapping[Path, ClipAnalysis], named: set[Path]) -> dict[Path, ClipAnalysis]:
    """Less each photo that shares its name with a video and is its thumbnail, or the still half of a live photo."""

    def name(path: Path) -> tuple[Path, str]:
        return path.parent, path.stem.casefold()

    def is_still(path: Path, photo: ClipFacts) -> bool:
        video = videos.get(name(path)) if photo.is_photo and path not in named else None
        return video is not None and (video.duration < _LIVE_PHOTO_SECONDS or max(photo.size) <= max(video.size))

    videos = {name(path): clip.facts for path, clip in clips.items() if not clip.facts.is_photo}
    return {path: clip for path, clip in clips.items() if not is_still(path, clip.facts)}


def long_enough(
    songs: Mapping[Path, SongAnalysis], story: Story, length: float | None, usable: float
) -> dict[Path, SongAnalysis]:
    """The songs that can fill `length`. With no length, jingles and ringtones count only if there is nothing else."""
    longest = max(songs, key=lambda path: songs[path].facts.seconds)
    most = songs[longest].facts.seconds
    if length is None:
        needed = min(SHORTEST_FULL_SONG, usable, most)
    elif (needed := length - float(1 / story.rate)) > most:
        raise CutscoreError(f"--length {length:g} needs a song that long; the longest, {longest}, lasts {most:.2f} s")
    return {path: song for path, song in songs.items() if song.facts.seconds >= needed}
