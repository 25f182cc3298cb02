"""The matcher's training data, read through the same analysis that users run."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cutscore.analysis.cache.analyser import Analyser, AnyAnalysis
from cutscore.analysis.cache.analysers import CLIP_ANALYSER, SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_all
from cutscore.analysis.cache.embeddings import frame_embeddings, typical_views
from cutscore.analysis.footage.clip import ClipAnalysis
from cutscore.analysis.footage.embeddings import instant
from cutscore.analysis.footage.story import Story
from cutscore.analysis.footage.watching import analyse_clip
from cutscore.analysis.models.backbone import fetch_backbone
from cutscore.core import CutscoreError, Floats, Progress, log
from cutscore.core.workers.local import LOCAL
from cutscore.lab.training.index_files import Row, read_index
from cutscore.lab.training.matcher.recoding import recoding_changes
from cutscore.media.discovery import Found
from cutscore.songs.matching.matcher import EMBEDDING, with_embeddings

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
    """(views, segments, features): pictures with embeddings. Users get view 0; the rest sample other moments."""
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
    recodings: Sequence[Floats] = ()
    """See `recoding_changes`."""

    @property
    def groups(self) -> list[str]:
        return [video.group for video in self.videos]

    def check_sources(self, least: int) -> None:
        if len(set(self.groups)) < least or len({video.emotion_class for video in self.videos}) < 2:
            raise CutscoreError(f"this needs music videos of 8 s or more from {least} sources, in two emotion classes")


def read_corpus(folder: Path, progress: Progress) -> Corpus:
    """Read `music_videos`, and any of `music_moods`, `image_moods`, `footage` and `songs`."""
    videos = _index(folder / "music_videos", emotion=_EMOTION_OF)
    songs = _index(songs_in, quadrant=_QUADRANTS) if (songs_in := folder / "music_moods").exists() else []
    images = _index(images_in, valence=None, arousal=None) if (images_in := folder / "image_moods").exists() else []
    footage = _index(footage_in) if (footage_in := folder / "footage").exists() else []
    for place, rows in (songs_in, songs), (images_in, images):
        if rows and len({row["group"] for row in rows}) < _LEAST_RATED_GROUPS:
            raise CutscoreError(f"{place}: needs {_LEAST_RATED_GROUPS} groups; remove it to use the shipped mood head")
    fetch_backbone(progress)
    return Corpus(
        list(filter(_is_long_enough, _read_videos(videos, progress))),
        _read_songs(songs, progress),
        _read_images(images, progress),
        _read_footage([row for row in footage if row["split"] == "train"], progress),
        recoding_changes(folder) if songs else (),
    )


def without_embeddings(pictures: Floats) -> Floats:
    """Rows of picture features as MDNN gets them where the image-text model has not looked."""
    return pictures * (np.arange(pictures.shape[-1]) < EMBEDDING.start)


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


def _read_videos(rows: list[Row], progress: Progress) -> list[MusicVideo]:
    videos, songs = [], _analysed(rows, SONG_ANALYSER, progress)
    others = _read_each(rows, _other_views, "Watching music videos", progress)
    for row, clip, song, views in zip(rows, _analysed(rows, CLIP_ANALYSER, progress), songs, others, strict=True):
        path, embeddings = Path(row["file"]), _embeddings(row, clip, progress)
        views = [clip, *(replace(view, cuts=clip.cuts) for view in views)]
        pictures = np.stack([with_embeddings(view.features, embeddings) for view in views])
        video = MusicVideo(path, row["group"], row["split"], _EMOTION_OF[row["emotion"]], pictures, song.features)
        videos.append(video.shortened(min(len(embeddings), len(song.features))))
    return videos


def _other_views(row: Row) -> list[ClipAnalysis]:
    return [analyse_clip(Path(row["file"]), offset=offset, dense=False) for offset in _OTHER_VIEWS]


def _analysed[Analysis: AnyAnalysis](
    rows: list[Row], analyser: Analyser[Path, Analysis], progress: Progress
) -> list[Analysis]:
    files = [Found(Path(row["file"]), named=True) for row in rows]
    analyses = analyse_all(files, analyser, progress) if files else {}
    return [analyses[file.path] for file in files]


def _embeddings(row: Row, clip: ClipAnalysis, progress: Progress) -> Floats:
    story = Story([Path(row["file"])], [clip])
    return typical_views(story, story.weights, progress).nearest(story)


def _read_footage(rows: list[Row], progress: Progress) -> list[Floats]:
    clips = zip(rows, _analysed(rows, CLIP_ANALYSER, progress), strict=True)
    return [with_embeddings(clip.features, _embeddings(row, clip, progress)) for row, clip in clips]


def rated_songs(folder: Path, progress: Progress) -> list[Rated]:
    return _read_songs(_index(folder, quadrant=_QUADRANTS), progress)


def _read_songs(rows: list[Row], progress: Progress) -> list[Rated]:
    songs = zip(rows, _analysed(rows, SONG_ANALYSER, progress), strict=True)
    return [
        Rated(row["group"], row["split"], _QUADRANTS[row["quadrant"]], song.features.mean(0)) for row, song in songs
    ]


def _read_images(rows: list[Row], progress: Progress) -> list[Rated]:
    embeddings = frame_embeddings([instant(Path(row["file"])) for row in rows], progress)
    emotions = (((float(row["valence"]) - 4) / 3, (float(row["arousal"]) - 4) / 3) for row in rows)  # Rated 1 to 7.
    return [
        Rated(row["group"], row["split"], emotion, embedding)
        for row, emotion, embedding in zip(rows, emotions, embeddings, strict=True)
    ]
