"""Fitting the anchors by which the library is searched."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import safetensors.numpy

from cutscore.analysis.cache.analysers import CLIP_ANALYSER, SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_all
from cutscore.analysis.footage.story import Story
from cutscore.core import Floats, Progress
from cutscore.core.outputs import check_writable, make_folder, written_whole
from cutscore.lab.training.index_files import read_index
from cutscore.media.discovery import Found
from cutscore.request.jobs import TrainRequest
from cutscore.songs.library.anchors import SHIPPED, STOCK_SONGS, Anchors, pdsm_logits
from cutscore.songs.matching.matcher import Matcher, load_matcher
from cutscore.songs.matching.ranking import Ranker

_POINTS = 600
_MOST_SEGMENTS = 5  # Of one clip, so that short ones count as much.


def train_anchors(request: TrainRequest, progress: Progress) -> list[Path]:
    """Fit anchors for the shipped matcher to the training split of `footage`, `songs`, and any other music."""
    data, file = request.data, request.output / SHIPPED.name
    if request.output.exists():
        check_writable(file, inputs=[], overwrite=request.overwrite)
    footage, matcher = _training_files(data / "footage"), load_matcher()
    videos = footage + _training_files(data / "music_videos", is_needed=False)
    music = _training_files(data / "songs") + _training_files(data / "music_moods", is_needed=False)
    clips = analyse_all(videos, CLIP_ANALYSER, progress)
    songs = analyse_all(music, SONG_ANALYSER, progress).values()
    views = np.array([clips[file.path].features.mean(axis=0) for file in footage])
    rankers = [Ranker(matcher, Story([path], [clip])) for path, clip in clips.items()]
    rankers += [ranker.seeing(ranker.views(progress)) for ranker in rankers]
    pseudo = np.concatenate([ranker.pseudo[:_MOST_SEGMENTS] for ranker in rankers])
    anchors = fit_anchors(matcher, views, pseudo, np.concatenate([song.features for song in songs]), request.seed)
    make_folder(request.output)
    with written_whole(file) as draft:
        draft.write_bytes(safetensors.numpy.save(asdict(anchors)))
    return [file]


def fit_anchors(matcher: Matcher, views: Floats, pseudo: Floats, sound: Floats, seed: int) -> Anchors:
    """Anchors from clips' mean picture features `views`, and from segments' `pseudo` songs and `sound` features.

    The stock songs are the mean pseudo song, and a step from it along each main way in which PDSM's ratings vary.
    """
    rng = np.random.default_rng(seed)
    pseudo, music = rng.choice(pseudo, _POINTS), rng.choice(sound, _POINTS)
    ratings = pdsm_logits(matcher, pseudo, music)
    blends = np.linalg.svd(ratings - ratings.mean(axis=0) - ratings.mean(axis=1, keepdims=True) + ratings.mean())[0]
    steps = blends[:, : STOCK_SONGS - 1].T @ pseudo / np.sqrt(_POINTS)
    stock_songs = pseudo.mean(axis=0) + np.vstack([np.zeros(pseudo.shape[1]), steps])
    covariance = np.cov(sound.T)
    spread = np.linalg.cholesky(covariance + np.diag(1e-3 * covariance.diagonal() + 1e-9), upper=True)
    parts = (np.ascontiguousarray(part, np.float32) for part in (stock_songs, sound.mean(axis=0), spread))
    return Anchors(views.astype(np.float16), *parts)


def _training_files(folder: Path, *, is_needed: bool = True) -> list[Found]:
    rows = read_index(folder, "file", "split") if is_needed or folder.exists() else []
    return [Found(folder.absolute() / row["file"], named=True) for row in rows if row["split"] == "train"]
