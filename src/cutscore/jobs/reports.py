"""What `analyze` reports, and the lanes in which it draws that."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from cutscore.analysis.segments import SEGMENT_SECONDS
from cutscore.rendering.plots.chart import Lane, Span

_WORTH_DRAWING = 0.4  # Of a merit or a flaw.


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


class Scene(BaseModel, frozen=True):
    """A range in which one thing is seen most."""

    start: float
    end: float
    things: list[str]
    """What it seems to show, most first."""


class Subject(BaseModel, frozen=True):
    """One thing, for as long as it is followed. Its `kind` is "other" if only its movement gave it away."""

    kind: Literal["person", "face", "animal", "vehicle", "other"]
    name: str
    start: float
    end: float
    times: list[float]
    boxes: list[tuple[float, float, float, float]]
    """For each of `times`: left, top, right and bottom, as shares of the picture."""


class Word(BaseModel, frozen=True):
    start: float
    end: float
    text: str


class Sentence(Word, frozen=True):
    words: list[Word]
    """Empty, as its text is, where someone speaks but no words can be made out."""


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
    scenes: list[Scene]
    subjects: list[Subject]
    sentences: list[Sentence]


def lanes_of(report: SongReport | ClipReport) -> list[Lane]:
    if isinstance(report, SongReport):
        return [
            Lane("Level (dB) and sections", report.levels, SEGMENT_SECONDS, marks=report.sections),
            Lane("Downbeats", marks=report.downbeats),
            Lane(f"Beats ({report.tempo:.0f} BPM)" if report.tempo else "Beats", marks=report.beats),
        ]
    spans = {
        "Shows": [Span(scene.start, scene.end, ", ".join(scene.things)) for scene in report.scenes],
        "Subjects": [Span(subject.start, subject.end, subject.name) for subject in report.subjects],
        "Speech": [Span(sentence.start, sentence.end, sentence.text) for sentence in report.sentences],
    }
    curves = {f"For: {name}": values for name, values in report.merits.items()}
    curves |= {f"Against: {name}": values for name, values in report.flaws.items()}
    return [
        *(Lane(name, spans=own) for name, own in spans.items() if own),
        Lane("Motion (picture sizes a second) and cuts", report.motion, SEGMENT_SECONDS, marks=report.cuts),
        Lane("Lightness", report.lightness, SEGMENT_SECONDS),
        Lane("Worth to the editor", report.worth, SEGMENT_SECONDS),
        *(Lane(name, values, SEGMENT_SECONDS) for name, values in curves.items() if max(values) > _WORTH_DRAWING),
    ]
