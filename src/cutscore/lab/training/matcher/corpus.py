"""The matcher's training data, read through the same analysis that users run."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cutscore.analysis.cache.embeddings import frame_embeddings
from cutscore.analysis.footage.embeddings import instant
from cutscore.analysis.footage.watching import analyse_clip
from cutscore.analysis.models.backbone import fetch_backbone
from cutscore.analysis.sound.song import analyse_song
from cutscore.core import CutscoreError, Floats, Progress, log
from cutscore.core.workers.local import LOCAL
from cutscore.lab.training.index_files import Row, read_index

EMOTION_CLASSES = HAPPY, TENSE, CALM = range(3)
"""The paper's emotion classes: the quadrants of valence and arousal, with the two calm ones merged."""

_EMOTION_OF = {"excited": HAPPY, "fear": TENSE, "tension": TENSE, "sad": CALM, "relaxation": CALM, "neutral": CALM}
_QUADRANTS = {"Q1": (1, 1), "Q2": (-1, 1), "Q3": (-1, -1), "Q4": (1, -1)}
_OTHER_VIEWS = (0.5, 1, -0.5)  # Seconds later.
_LEAST_SEGMENTS = 4  # PDCC's furthest pairs are three segments apart.
_LEAST_RATED_GROUPS = 5


@dataclass(frozen=True)
class MusicVideo:
    """A clip with its own music. Clips of one `group` come from one source video."""

    path: Path
    group: str
    split: str
    emotion_class: int
    views: Floats
    """(views, segments, features): picture features. Users get view 0; the rest sample other moments."""
    sound: Floats
    """(segments, features): sound features."""

    def shortened(self, segments: int) -> MusicVideo:
        return replace(self, views=self.views[:, :segments], sound=self.sound[:segments])


@dataclass(frozen=True)
class Rated:
    """A song excerpt or a photograph, with the emotion that people gave it."""

    group: str
    split: str
    emotion: tuple[float, float]
    """Valence and arousal, from −1 to 1."""
    features: Floats
    """A song's mean sound features, or a photograph's embedding."""


@dataclass(frozen=True)
class Corpus:
    videos: Sequence[MusicVideo]
    songs: Sequence[Rated]
    images: Sequence[Rated]
    footage: Sequence[Floats]
    """The picture features (segments, features) of unedited clips, which need no labels."""

    @property
    def groups(self) -> list[str]:
        return [video.group for video in self.videos]

    def check_sources(self, least: int) -> None:
        if len(set(self.groups)) < least or len({video.emotion_class for video in self.videos}) < 2:
            raise CutscoreError(f"this needs music videos of 8 s or more from {least} sources, in two emotion classes")


def read_corpus(folder: Path, progress: Progress) -> Corpus:
    """Read `music_videos`, and any of `music_moods`, `image_moods` and `footage`, by each one's `index.csv`."""
    videos = _index(folder / "music_videos", emotion=_EMOTION_OF)
    songs = _index(songs_in, quadrant=_QUADRANTS) if (songs_in := folder / "music_moods").exists() else []
    images = _index(images_in, valence=None, arousal=None) if (images_in := folder / "image_moods").exists() else []
    footage = _index(footage_in) if (footage_in := folder / "footage").exists() else []
    for place, rows in (songs_in, songs), (images_in, images):
        if rows and len({row["group"] for row in rows}) < _LEAST_RATED_GROUPS:
            raise CutscoreError(f"{place}: needs {_LEAST_RATED_GROUPS} groups; remove it to use the shipped mood head")
    fetch_backbone(progress)
    return Corpus(
        list(filter(_is_long_enough, _read_each(videos, _read_video, "Watching music videos", progress))),
        _read_each(songs, _read_song, "Listening to songs", progress),
        _read_images(images, progress),
        _read_each([row for row in footage if row["split"] == "train"], _read_clip, "Watching footage", progress),
    )


def _is_long_enough(video: MusicVideo) -> bool:
    if is_short := len(video.sound) < _LEAST_SEGMENTS:
        log.warning("%s: is left out, as it lasts under 8 s", video.path)
    return not is_short


def _index(folder: Path, **columns: Collection[str] | None) -> list[Row]:
    """The index's rows, with `file` made absolute. Each of `columns` must hold one of its values, or else a number."""
    index, rows = folder / "index.csv", read_index(folder, "file", "group", "split", *columns)
    for line, row in enumerate(rows, 2):
        for column, allowed in columns.items():
            if not (row[column] in allowed if allowed else row[column].replace(".", "", 1).isdigit()):
                wanted = f"one of {', '.join(allowed)}" if allowed else "a number"
                raise CutscoreError(f"{index}, line {line}: `{column}` is {row[column]!r}, and must be {wanted}")
    return [row | {"file": str(folder.absolute() / row["file"])} for row in rows]


def _read_each[Item](rows: list[Row], read: Callable[[Row], Item], stage: str, progress: Progress) -> list[Item]:
    items = []
    with LOCAL.tasks() as tasks:
        for item in tasks.map(read, rows):
            items.append(item)
            progress(stage, len(items), len(rows))
    return items


def _read_video(row: Row) -> MusicVideo:
    path = Path(row["file"])
    clip = analyse_clip(path)
    others = (replace(analyse_clip(path, offset=offset, dense=False), cuts=clip.cuts) for offset in _OTHER_VIEWS)
    views = np.stack([each.features for each in (clip, *others)])
    sound = analyse_song(path).features
    video = MusicVideo(path, row["group"], row["split"], _EMOTION_OF[row["emotion"]], views, sound)
    return video.shortened(min(views.shape[1], len(sound)))


def _read_clip(row: Row) -> Floats:
    return analyse_clip(Path(row["file"])).features


def _read_song(row: Row) -> Rated:
    sound = analyse_song(Path(row["file"])).features.mean(axis=0)
    return Rated(row["group"], row["split"], _QUADRANTS[row["quadrant"]], sound)


def _read_images(rows: list[Row], progress: Progress) -> list[Rated]:
    embeddings = frame_embeddings([instant(Path(row["file"])) for row in rows], progress)
    emotions = (((float(row["valence"]) - 4) / 3, (float(row["arousal"]) - 4) / 3) for row in rows)  # Rated 1 to 7.
    return [
        Rated(row["group"], row["split"], emotion, embedding)
        for row, emotion, embedding in zip(rows, emotions, embeddings, strict=True)
    ]
