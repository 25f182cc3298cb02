"""The photos and clips on which faces are learnt and measured."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutscore.analysis.footage.picture import PICTURE_AREA
from cutscore.core import CutscoreError, Pixels
from cutscore.lab.training.index_files import DATA_HINT, read_index
from cutscore.media.photos import is_photo, photo_facts, photo_pixels
from cutscore.media.pictures import size_with_area
from cutscore.media.skim import skim
from cutscore.media.video import opened_video

_CLIP_FOLDERS = ("music_videos", "footage")


class Source(NamedTuple):
    path: Path
    group: str
    category: str
    """What a photo shows: "person", "animal", "object" or "scenery". Empty for a clip."""


def sources_in(data: Path, *splits: str) -> list[Source]:
    """The files of `splits` in `image_moods`, and in whichever folders of clips the data folder has."""
    folders = [data / "image_moods", *(data / name for name in _CLIP_FOLDERS if (data / name).exists())]
    sources = [
        Source(folder / row["file"], row["group"], row.get("category", ""))
        for folder in folders
        for row in read_index(folder, "file", "group", "split")
        if row["split"] in splits
    ]
    if not sources:
        raise CutscoreError(f"{data}: no photo or clip is in the split {splits[0]}; {DATA_HINT}")
    return sources


def pictures_of(path: Path, seconds_apart: float) -> list[Pixels]:
    """A photo, or frames of a clip, at the size at which footage is analysed."""
    if is_photo(path):
        return [photo_pixels(path, size_with_area(photo_facts(path).size, PICTURE_AREA))]
    with opened_video(path) as video:
        duration = float(video.duration())
        edges = [*np.arange(0, duration, seconds_apart).tolist(), duration]
        return [pair.first for pair in skim(video, edges, area=PICTURE_AREA).frame_pairs]
