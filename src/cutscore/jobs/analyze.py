"""What cutscore hears in a song or sees in a clip."""

from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from cutscore.analysis.cache.analysers import CLIP_ANALYSER, CUTS_ANALYSER, SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_one
from cutscore.analysis.footage.appraisal import appraise
from cutscore.analysis.footage.clip import MEASURES
from cutscore.analysis.footage.story import Story
from cutscore.analysis.segments import SEGMENT_SECONDS
from cutscore.analysis.sound.features import SOUND_FEATURES
from cutscore.core import Floats, Progress, quiet
from cutscore.core.outputs import check_suffix, check_writable, written_whole
from cutscore.core.paths import PathLike, as_file, as_path
from cutscore.media.facts import has_moving_picture
from cutscore.media.photos import is_photo
from cutscore.rendering.formats import write_png
from cutscore.rendering.plots.chart import Lane, draw_chart
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.mood import song_emotion
from cutscore.songs.matching.ranking import Ranker


class SongReport(BaseModel, frozen=True):
    """Times are seconds; valence and arousal run from −1 to 1."""

    kind: Literal["song"] = "song"
    path: Path
    title: str | None
    artist: str | None
    duration: float
    tempo: float | None
    valence: float
    arousal: float
    beats: list[float]
    downbeats: list[float]
    sections: list[float]
    """When each section starts."""
    levels: list[float]
    """For each 2 s, in dB against the song's fuller moments."""


class ClipReport(BaseModel, frozen=True):
    """Times are seconds; valence and arousal run from −1 to 1; the size is as shown, upright."""

    kind: Literal["clip", "photo"]
    path: Path
    duration: float
    width: int
    height: int
    rate: float
    valence: float
    arousal: float
    cuts: list[float]
    motion: list[float]
    """For each 2 s, in picture sizes a second."""
    lightness: list[float]
    """For each 2 s, from 0 to 1."""
    worth: list[float]
    """For each 2 s, what the editor thinks of it: about 0 if plain, 1 for a highlight, and below 0 if flawed."""
    merits: dict[str, list[float]]
    """For each 2 s, from 0 to 1."""
    flaws: dict[str, list[float]]
    """For each 2 s. From 1 up, the editor leaves it out."""


def analyze(
    file: PathLike, *, plot: PathLike | None = None, overwrite: bool = False, progress: Progress = quiet
) -> SongReport | ClipReport:
    """Analyse one song or clip, and draw the result to the PNG file `plot` if that is given."""
    path, picture = as_file(file, "song or clip"), None if plot is None else as_path(plot)
    if picture:
        check_suffix(picture, [".png"])
        check_writable(picture, inputs=[path], overwrite=overwrite)
    report = (
        _clip_report(path, progress) if is_photo(path) or has_moving_picture(path) else _song_report(path, progress)
    )
    if picture:
        title = f"{path.name}: valence {report.valence:+.2f}, arousal {report.arousal:+.2f}"
        with written_whole(picture, overwrite=overwrite) as draft:
            write_png(draw_chart(title, report.duration, _lanes(report)), draft)
    return report


def _song_report(path: Path, progress: Progress) -> SongReport:
    song = analyse_one(path, SONG_ANALYSER, progress)
    return SongReport(
        path=path,
        title=song.facts.title,
        artist=song.facts.artist,
        duration=round(song.facts.duration, 3),
        tempo=song.tempo and round(song.tempo, 1),
        beats=_listed(song.beats),
        downbeats=_listed(song.downbeats),
        sections=_listed(song.sections),
        levels=_listed(song.features[:, SOUND_FEATURES.index("level")]),
        **song_emotion(load_matcher(), song.features)._asdict(),
    )


def _clip_report(path: Path, progress: Progress) -> ClipReport:
    clip = analyse_one(path, CLIP_ANALYSER, progress)
    story = Story([path], [clip])
    appraisal = appraise(story)
    return ClipReport(
        kind="photo" if clip.facts.is_photo else "clip",
        path=path,
        duration=round(float(clip.facts.duration), 3),
        width=clip.facts.size[0],
        height=clip.facts.size[1],
        rate=round(float(clip.facts.rate), 3),
        cuts=[] if clip.facts.is_photo else _listed(analyse_one(path, CUTS_ANALYSER, progress).cuts),
        motion=_listed(clip.measures[:, MEASURES.index("speed")]),
        lightness=_listed(clip.measures[:, MEASURES.index("lightness")]),
        worth=_listed(appraisal.worth),
        merits={name: _listed(values) for name, values in appraisal.merits.items()},
        flaws={name: _listed(values) for name, values in appraisal.flaws.items()},
        **Ranker(load_matcher(), story).emotion(progress)._asdict(),
    )


def _lanes(report: SongReport | ClipReport) -> list[Lane]:
    if isinstance(report, SongReport):
        return [
            Lane("Level (dB) and sections", report.levels, SEGMENT_SECONDS, marks=report.sections),
            Lane("Downbeats", marks=report.downbeats),
            Lane(f"Beats ({report.tempo:.0f} BPM)" if report.tempo else "Beats", marks=report.beats),
        ]
    return [
        Lane("Motion (picture sizes a second) and cuts", report.motion, SEGMENT_SECONDS, marks=report.cuts),
        Lane("Lightness", report.lightness, SEGMENT_SECONDS),
        Lane("Worth to the editor", report.worth, SEGMENT_SECONDS),
        *(Lane(f"For: {name}", values, SEGMENT_SECONDS) for name, values in report.merits.items() if max(values) > 0.4),
        *(
            Lane(f"Against: {name}", values, SEGMENT_SECONDS)
            for name, values in report.flaws.items()
            if max(values) > 0.4
        ),
    ]


def _listed(values: Floats) -> list[float]:
    return np.round(values.astype(float), 3).tolist()
