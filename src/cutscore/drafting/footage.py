"""From the files that were found to the story that they tell."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cutscore.analysis.clip import ClipAnalysis
from cutscore.analysis.story import Story, story_of
from cutscore.arguments import SHORTEST_SECONDS
from cutscore.errors import CutscoreError
from cutscore.library.analysers import CLIP_ANALYSER
from cutscore.library.indexing import analyse_all
from cutscore.media.discovery import Found
from cutscore.media.facts import ClipFacts
from cutscore.progress import Progress, log

_SMALLEST_PHOTO = 400
_LIVE_PHOTO_SECONDS = 3.5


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
