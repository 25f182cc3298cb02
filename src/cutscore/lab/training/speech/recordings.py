"""Reading the clean speech, noises and music of a data folder."""

import re
from collections import defaultdict
from pathlib import Path

from cutscore.analysis.sound.spectrum import SAMPLE_RATE
from cutscore.core import CutscoreError, Floats, Progress
from cutscore.lab.training.index_files import Row, read_index
from cutscore.lab.training.speech.tracks import Sounds
from cutscore.media.audio import whole_song

_KINDS = ("voice", "noise", "music")
_SPOKEN_GENRES = re.compile(r"\b(Rap|Comedy|Spoken)\b")


def samples_in(path: Path) -> Floats:
    return whole_song(path, rate=SAMPLE_RATE)


def speech_rows(data: Path, split: str) -> list[Row]:
    """The rows of one split of `data/speech`, in which `file` is the whole path."""
    rows = read_index(data / "speech", "file", "kind", "group", "split")
    return [row | {"file": str(data / "speech" / row["file"])} for row in rows if row["split"] == split]


def sung_rows(data: Path, split: str) -> list[Row]:
    """Likewise, the popular songs in `data/music_moods`, less those that may be spoken and not sung."""
    if not (folder := data / "music_moods").exists():
        return []
    rows = [row for row in read_index(folder, "file", "split") if row["split"] == split]
    paths = [folder / row["file"] for row in rows if not _SPOKEN_GENRES.search(row.get("genres", ""))]
    return [{"file": str(path), "kind": "music", "group": "popular songs"} for path in paths]


def training_sounds(data: Path, progress: Progress) -> Sounds:
    rows = speech_rows(data, "train") + sung_rows(data, "train")
    groups: dict[str, dict[str, list[Floats]]] = defaultdict(lambda: defaultdict(list))
    for done, row in enumerate(rows, 1):
        groups[row["kind"]][row["group"]].append(samples_in(Path(row["file"])))
        progress("Reading sounds", done, len(rows))
    if missing := [kind for kind in _KINDS if kind not in groups]:
        raise CutscoreError(f"{data / 'speech'}: the train split has no file of the kind `{missing[0]}`")
    return Sounds(*(list(groups[kind].values()) for kind in _KINDS))
