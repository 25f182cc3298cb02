"""Fitting MDNN, PDSM and PDCC to a corpus."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from cutscore.analysis.clip import LOW_LEVEL, MOTION_FEATURES
from cutscore.analysis.sound import SOUND_FEATURES
from cutscore.arrays import Floats, Ints
from cutscore.errors import CutscoreError
from cutscore.training.matcher.corpus import CALM, HAPPY, TENSE, Corpus
from cutscore.training.matcher.folds import grouped_folds
from cutscore.training.matcher.linear import Affine, principal_components, standardiser
from cutscore.training.matcher.moods import fit_image_mood, fit_music_mood
from cutscore.training.matcher.networks import Mdnn, PairMetric

_FOLDS = 6
_LEAST_SEGMENTS = 4  # PDCC's furthest pairs are three segments apart.


@dataclass(frozen=True)
class Recipe:
    """With about a hundred clips to learn from, most of these are ways not to memorise them."""

    content_components: int = 24
    picture_noise: float = 0.8
    mdnn_steps: int = 300
    sound_components: int = 3
    pseudo_noise: float = 0.7
    music_noise: float = 0.5
    metric_steps: int = 300
    metric_members: int = 2
    batch: int = 128
    pdsm_decay: float = 10
    """Strong, so that the perceptron only corrects the metric's learnt distance."""


@dataclass(frozen=True)
class Fitted:
    mdnn: Mdnn
    raw_shift: Affine
    pdsm: PairMetric
    pdcc: PairMetric
    music_mood: Affine
    image_mood: Affine


@dataclass(frozen=True)
class _Segments:
    """Every segment of every training clip, one a row."""

    clip: Ints
    pictures: Floats
    """(views, rows, 1024)"""
    sound: Floats
    emotion: Ints
    group: Ints


def fit_matcher(corpus: Corpus, *, seed: int, recipe: Recipe) -> Fitted:
    videos = [video for video in corpus.videos if len(video.sound) >= _LEAST_SEGMENTS]
    groups = [video.group for video in videos]
    if len(set(groups)) < _FOLDS or len({video.emotion for video in videos}) < 2:
        raise CutscoreError(f"training needs music videos of 8 s or more from {_FOLDS} sources, in two emotion classes")
    torch.set_num_threads(1)  # Networks this small gain nothing from more, and results would vary with the count.
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    clip = np.repeat(np.arange(len(videos)), [len(video.sound) for video in videos])
    rows = _Segments(
        clip,
        np.concatenate([video.views for video in videos], axis=1),
        np.concatenate([video.sound for video in videos]),
        np.array([video.emotion for video in videos])[clip],
        np.unique(groups, return_inverse=True)[1][clip],
    )
    music_mood, image_mood = fit_music_mood(corpus.songs), fit_image_mood(corpus.images)
    standard = standardiser(rows.sound)
    encoder = _picture_encoder(rows, corpus, image_mood, recipe)
    mdnn, pseudo = _fit_mdnn(rows, encoder, standard, grouped_folds(groups, _FOLDS, rng)[clip], rng, recipe)

    components = principal_components(standard(rows.sound), recipe.sound_components)
    music_encoder = Affine.side_by_side(standard.then(components), music_mood).standardised(rows.sound)
    pseudo_encoder = music_encoder.standardised(pseudo[0])
    pdsm = PairMetric(pseudo_encoder, music_encoder, 130, recipe.metric_members)
    _fit_pdsm(pdsm, rows, pseudo, rng, recipe)
    pdcc = PairMetric(pseudo_encoder, pseudo_encoder, 60, recipe.metric_members)
    _fit_pdcc(pdcc, rows, pseudo, rng, recipe)
    return Fitted(mdnn, _raw_shift(corpus), pdsm, pdcc, music_mood, image_mood)


def _picture_encoder(rows: _Segments, corpus: Corpus, image_mood: Affine, recipe: Recipe) -> Affine:
    """The 24 colour and motion values, the image's mood, and the main components of its content."""
    pictures = rows.pictures[0]
    low_level = Affine.picking(slice(LOW_LEVEL), pictures.shape[1])
    content = Affine.picking(slice(LOW_LEVEL, None), pictures.shape[1])
    seen = np.vstack([content(pictures), *(image.features for image in corpus.images)])
    return Affine.side_by_side(
        low_level.standardised(pictures),
        content.then(image_mood).standardised(pictures),
        content.then(principal_components(seen, recipe.content_components)).standardised(pictures),
    )


def _fit_mdnn(
    rows: _Segments, encoder: Affine, standard: Affine, fold: Ints, rng: np.random.Generator, recipe: Recipe
) -> tuple[Mdnn, Floats]:
    """The network, and each row's pseudo song (views, rows, 46) from the one member that never saw its clip."""
    mdnn = Mdnn(encoder, standard.inverse(), _FOLDS)
    pictures, sound = _tensor(encoder(rows.pictures)), _tensor(standard(rows.sound))
    onset_rate = np.bincount(rows.clip, rows.sound[:, SOUND_FEATURES.index("onset_rate")]) / np.bincount(rows.clip)
    fast = (onset_rate > np.median(onset_rate))[rows.clip]
    labels = _tensor(np.column_stack([*(rows.emotion == emotion for emotion in (HAPPY, TENSE, CALM)), ~fast, fast]))
    allowed = [np.flatnonzero(fold != member) for member in range(_FOLDS)]

    def loss() -> Tensor:
        batch = np.stack([rng.choice(places, recipe.batch) for places in allowed])
        seen = pictures[rng.integers(len(pictures), size=batch.shape), batch]
        song, guessed = mdnn.both_tasks(_noisy(seen, recipe.picture_noise))
        return ((song - sound[batch]).square().sum(-1) + (guessed - labels[batch]).square().sum(-1)).mean() / 2

    _descend(mdnn, loss, recipe.mdnn_steps)
    by_member = np.stack([mdnn.decoder(mdnn.both_tasks(view)[0]).numpy() for view in pictures])
    return mdnn, by_member[:, fold, np.arange(len(fold))]


def _raw_shift(corpus: Corpus) -> Affine:
    """From a clip's rawness to what brings the mean motion of raw footage to that of music videos."""
    gap = np.zeros(corpus.videos[0].views.shape[-1])
    if corpus.footage:
        edited = np.mean([video.views[0].mean(axis=0) for video in corpus.videos], axis=0)
        gap[MOTION_FEATURES] = (edited - np.mean([clip.mean(axis=0) for clip in corpus.footage], axis=0))[
            MOTION_FEATURES
        ]
    return Affine(gap[None], np.zeros_like(gap))


def _fit_pdsm(pdsm: PairMetric, rows: _Segments, pseudo: Floats, rng: np.random.Generator, recipe: Recipe) -> None:
    """Targets: 3 for a segment's own music, 2 for another song of its emotion class, 1 for any other.

    Each music segment is drawn with one picture of each kind. Drawn the other way round, songs of a common class
    would have higher targets whatever the picture, and would win for every video.
    """
    music, songs = pdsm.second(_tensor(rows.sound)), pdsm.first(_tensor(pseudo))
    target = _tensor(np.repeat([3, 2, 1], recipe.batch))

    def loss() -> Tensor:
        own = rng.integers(len(rows.clip), size=recipe.batch)
        others = rng.integers(len(rows.clip), size=(recipe.batch, 64))
        alike = rows.emotion[others] == rows.emotion[own, None]
        foreign = rows.group[others] != rows.group[own, None]
        same_class, other_class = (
            others[np.arange(len(own)), (kind & foreign).argmax(axis=1)] for kind in (alike, ~alike)
        )
        pictures = songs[rng.integers(len(songs), size=len(target)), np.concatenate([own, same_class, other_class])]
        scores = pdsm.scores(_noisy(pictures, recipe.pseudo_noise), _noisy(music[np.tile(own, 3)], recipe.music_noise))
        return (scores - target).square().mean()

    _descend(pdsm, loss, recipe.metric_steps, recipe.pdsm_decay)


def _fit_pdcc(pdcc: PairMetric, rows: _Segments, pseudo: Floats, rng: np.random.Generator, recipe: Recipe) -> None:
    """Targets: 3 for adjacent segments, 2 with one between them, 1 with two."""
    songs = pdcc.first(_tensor(pseudo))
    starts = np.flatnonzero(rows.clip[:-3] == rows.clip[3:])

    def loss() -> Tensor:
        view, first = rng.integers(len(songs), size=2 * recipe.batch), rng.choice(starts, 2 * recipe.batch)
        step = rng.integers(1, 4, len(first))
        return (pdcc.scores(songs[view, first], songs[view, first + step]) - _tensor(4 - step)).square().mean()

    _descend(pdcc, loss, recipe.metric_steps)


def _descend(network: nn.Module, loss: Callable[[], Tensor], steps: int, decay: float = 0.1) -> None:
    matrices, others = ([p for p in network.parameters() if (p.ndim > 0) == kind] for kind in (True, False))
    groups = [{"params": matrices, "weight_decay": decay}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        loss().backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    network.requires_grad_(False).eval()


def _noisy(rows: Tensor, spread: float) -> Tensor:
    return rows + spread * torch.randn_like(rows)


def _tensor(values: Floats | Ints) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)
