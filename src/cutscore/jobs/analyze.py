"""What cutscore hears in a song or sees in a clip."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from cutscore.analysis.cache.analysers import CLIP_ANALYSER, CUTS_ANALYSER, SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_one
from cutscore.analysis.cache.embeddings import clip_embeddings
from cutscore.analysis.cache.speech import sentences_of, words_of
from cutscore.analysis.cache.subjects import subjects_of
from cutscore.analysis.footage.appraisal import appraise
from cutscore.analysis.footage.clip import MEASURES
from cutscore.analysis.footage.embeddings import ClipEmbeddings
from cutscore.analysis.footage.story import Story
from cutscore.analysis.models.vocabulary import things_shown
from cutscore.analysis.sound.features import SOUND_FEATURES
from cutscore.analysis.subjects.tracking import Track
from cutscore.core import Floats, Progress, quiet
from cutscore.core.outputs import check_suffix, check_writable, written_whole
from cutscore.core.paths import PathLike, as_file, as_path
from cutscore.jobs.reports import ClipReport, Scene, Sentence, SongReport, Subject, Word, lanes_of
from cutscore.media.discovery import Found
from cutscore.media.facts import has_moving_picture
from cutscore.media.photos import is_photo
from cutscore.rendering.formats import write_png
from cutscore.rendering.plots.chart import draw_chart
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.mood import song_emotion
from cutscore.songs.matching.ranking import Ranker

_THINGS_A_SCENE = 3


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
            write_png(draw_chart(title, report.duration, lanes_of(report)), draft)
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
    appraisal, ranker = appraise(story), Ranker(load_matcher(), story)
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
        scenes=list(_scenes(clip_embeddings([Found(path, named=True)], progress)[path])),
        subjects=list(map(_subject, subjects_of(path, clip, progress))),
        sentences=list(_sentences(path, progress)),
        **ranker.emotion(ranker.views(progress))._asdict(),
    )


def _scenes(clip: ClipEmbeddings) -> Iterator[Scene]:
    """A scene goes on for as long as the thing that it opened on is among those most seen, up to a cut."""
    views, sampling = clip.embeddings.astype(np.float32)[clip.facts.views], clip.sampling
    seen, takes, firsts = [list(things_shown(view[None], _THINGS_A_SCENE)) for view in views], sampling.takes, [0]
    for segment in range(1, len(views)):
        if takes[segment] != takes[segment - 1] or seen[firsts[-1]][0] not in seen[segment]:
            firsts.append(segment)
    edges = np.array([*(sampling.opening(first) for first in firsts), float(sampling.duration)])
    for (start, end), own in zip(pairwise(_listed(edges)), np.split(views, firsts[1:]), strict=True):
        yield Scene(start=start, end=end, things=list(things_shown(own, _THINGS_A_SCENE)))


def _subject(track: Track) -> Subject:
    times = _listed(track.times)
    return Subject(
        kind=track.kind, name=track.name, start=times[0], end=times[-1], times=times, boxes=_listed(track.boxes)
    )


def _sentences(path: Path, progress: Progress) -> Iterator[Sentence]:
    for sentence, heard in words_of(sentences_of([path], progress)[path], progress).items():
        words = [Word(start=round(word.start, 3), end=round(word.end, 3), text=word.text) for word in heard]
        text = " ".join(word.text for word in words)
        yield Sentence(start=float(sentence.start), end=float(sentence.end), text=text, words=words)


def _listed(values: Floats) -> list[Any]:
    return np.round(values.astype(float), 3).tolist()
