"""From a data folder to the landmarks of the catalogue's search."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import safetensors.numpy

from cutscore.arrays import Floats
from cutscore.library.analysers import CLIP_ANALYSER, SONG_ANALYSER
from cutscore.library.indexing import analyse_all
from cutscore.match.landmarks import AXES, SHIPPED, Landmarks
from cutscore.match.matcher import Matcher, load_matcher
from cutscore.media.discovery import Found
from cutscore.outputs import check_writable, make_folder, written_whole
from cutscore.progress import Progress
from cutscore.training.index_files import read_index

_POINTS, _NUDGE = 200, 0.1


def train_landmarks(data: Path, output: Path, *, seed: int, overwrite: bool, progress: Progress) -> list[Path]:
    """From the training split of `footage` and `songs`, for the shipped matcher."""
    file = output / SHIPPED.name
    if output.exists():
        check_writable(file, inputs=[], overwrite=overwrite)
    clips = analyse_all(_training_files(data / "footage"), CLIP_ANALYSER, progress).results.values()
    songs = analyse_all(_training_files(data / "songs"), SONG_ANALYSER, progress).results.values()
    views = np.array([clip.features.mean(axis=0) for clip in clips])
    landmarks = fit_landmarks(load_matcher(), views, np.concatenate([song.features for song in songs]), seed)
    make_folder(output)
    with written_whole(file) as draft:
        draft.write_bytes(safetensors.numpy.save(asdict(landmarks)))
    return [file]


def fit_landmarks(matcher: Matcher, views: Floats, sound: Floats, seed: int) -> Landmarks:
    """The axes are those along which PDSM's score changes most: the main components of its gradients."""
    rng = np.random.default_rng(seed)
    centre, spread = sound.mean(axis=0), sound.std(axis=0) + 1e-6
    pseudo = np.concatenate([matcher.pseudo_song(view[None]) for view in rng.choice(views, _POINTS)])
    music = rng.choice(sound, _POINTS)
    nudges = np.diag(_NUDGE * spread)
    gradients = [
        matcher.similarity(pseudo, music + nudge) - matcher.similarity(pseudo, music - nudge) for nudge in nudges
    ]
    axes = np.linalg.svd(np.array(gradients), full_matrices=False)[0][:, :AXES] / spread[:, None]
    variances, turns = np.linalg.eigh(np.cov(((sound - centre) @ axes).T))
    encoder = axes @ turns / np.sqrt(variances.clip(1e-9))
    decoder = np.linalg.lstsq((sound - centre) @ encoder, sound - centre)[0]
    return Landmarks(
        views.astype(np.float16), *(np.ascontiguousarray(part, np.float32) for part in (centre, encoder, decoder))
    )


def _training_files(folder: Path) -> list[Found]:
    rows = read_index(folder, "file", "split")
    return [Found(folder.absolute() / row["file"], named=True) for row in rows if row["split"] == "train"]
