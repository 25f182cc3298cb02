"""Fitting a matcher to a corpus: MDNN, its shift for unedited footage, PDSM and PDCC."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from cutscore.analysis.footage.clip import CUT_RATE, MEAN_SPEED, MOTION_FEATURES
from cutscore.analysis.sound.features import PAPERS_FEATURES, SOUND_FEATURES
from cutscore.core import Floats, Ints
from cutscore.lab.training.matcher.corpus import EMOTION_CLASSES, Corpus, MusicVideo, without_embeddings
from cutscore.lab.training.matcher.folds import grouped_folds
from cutscore.lab.training.matcher.linear import Affine, principal_components, ridge
from cutscore.lab.training.matcher.moods import emotions_of, features_of
from cutscore.lab.training.matcher.networks import MDNN_GAIN, Mdnn, PairMetric, Pdsm, as_tensor
from cutscore.lab.training.matcher.spaces import Spaces, Weighting, weightings
from cutscore.songs.matching.matcher import load_matcher

_MEMBERS = 6
_EMOTION_PENALTY = 30


@dataclass(frozen=True)
class Recipe:
    """How to train. With about a hundred clips to learn from, most of these are ways not to memorise them."""

    weightings: tuple[Weighting, ...] = weightings()
    pooled_segments: int = 4
    """Each of MDNN's examples averages so many of a clip, since which picture meets which bar is mostly chance."""
    learns_rhythm: bool = True
    has_prior: bool = True
    picture_noise: float = 0.13
    mdnn_steps: int = 200
    sound_components: int = 3
    pseudo_noise: float = 0.7
    music_noise: float = 0.5
    metric_steps: int = 300
    metric_members: int = 2
    batch: int = 128
    pdsm_decay: float = 10
    """Strong, so that the perceptron only corrects the metric's learnt distance."""


PAPERS_RECIPE = Recipe(weightings=(Weighting(),), pooled_segments=1, has_prior=False)


@dataclass(frozen=True)
class Fitted:
    weighting: Weighting
    mdnn: Mdnn
    raw_shift: Affine
    pdsm: Pdsm | PairMetric
    pdcc: PairMetric


class _Segments:
    """Every segment of every training clip, one a row."""

    def __init__(self, videos: Sequence[MusicVideo]) -> None:
        self.lengths = np.array([len(video.sound) for video in videos])
        self.clip = np.repeat(np.arange(len(videos)), self.lengths)
        pictures = np.concatenate([video.views for video in videos], axis=1)
        self.pictures = np.concatenate([pictures, without_embeddings(pictures[:1])])  # The editor goes without them.
        self.sound = np.concatenate([video.sound for video in videos])
        self.emotion_class = np.array([video.emotion_class for video in videos])[self.clip]
        self.group = np.unique([video.group for video in videos], return_inverse=True)[1][self.clip]

    def drawn_from(self, clips: Ints, count: int, rng: np.random.Generator) -> Ints:
        """The numbers of `count` random rows of each of `clips`, along a new last axis."""
        firsts, lengths = (np.cumsum(self.lengths) - self.lengths)[clips, None], self.lengths[clips, None]
        return firsts + rng.integers(lengths, size=(*clips.shape, count))


def fit_matcher(corpus: Corpus, *, seed: int, recipe: Recipe) -> Fitted:
    corpus.check_sources(_MEMBERS)
    torch.set_num_threads(1)  # Networks this small gain nothing from more, and results would vary with the count.
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    rows, spaces = _Segments(corpus.videos), Spaces(corpus)
    weighting = spaces.best_weighting(recipe.weightings, rng)
    mdnn, pseudo = _fit_mdnn(rows, spaces, weighting, grouped_folds(corpus.groups, _MEMBERS, rng), rng, recipe)

    music_encoder = _broad_traits(rows, corpus, recipe)
    pseudo_encoder = music_encoder.standardised(pseudo[0])
    metric = PairMetric(pseudo_encoder, music_encoder, 130, recipe.metric_members)
    pdsm = _with_prior(metric, spaces, weighting) if recipe.has_prior else metric
    _fit_pdsm(pdsm, rows, pseudo, rng, recipe)
    pdcc = PairMetric(pseudo_encoder, pseudo_encoder, 60, recipe.metric_members)
    _fit_pdcc(pdcc, rows, pseudo, rng, recipe)
    return Fitted(weighting, mdnn, _fit_raw_shift(mdnn, corpus), pdsm, pdcc)


def _fit_mdnn(
    rows: _Segments, spaces: Spaces, weighting: Weighting, fold: Ints, rng: np.random.Generator, recipe: Recipe
) -> tuple[Mdnn, Floats]:
    """The network, and each row's pseudo song (views, rows, features) from the one member that never saw its clip."""
    seeing, hearing = spaces.of_pictures(weighting), spaces.of_sounds(weighting)
    taught = [np.flatnonzero(fold != member) for member in range(_MEMBERS)]
    mdnn = Mdnn(seeing, hearing.inverse(spaces.sounds.mean(axis=0)), _MEMBERS)
    pictures, sound = mdnn.encoder(as_tensor(rows.pictures)), as_tensor(hearing(rows.sound))
    onset_rate = spaces.sounds[:, SOUND_FEATURES.index("onset_rate")]
    fast = (onset_rate > np.median(onset_rate))[rows.clip]
    labels = as_tensor(np.column_stack([*(rows.emotion_class == each for each in EMOTION_CLASSES), ~fast, fast]))
    counted = as_tensor(np.array([1, 1, 1, recipe.learns_rhythm, recipe.learns_rhythm]))

    def loss() -> Tensor:
        clips = np.stack([rng.choice(each, recipe.batch) for each in taught])
        batch = rows.drawn_from(clips, recipe.pooled_segments, rng)
        seen = pictures[rng.integers(len(pictures), size=(*clips.shape, 1)), batch].mean(dim=-2)
        song, guessed = mdnn.both_tasks(_noisy(seen, recipe.picture_noise))
        song_error = (MDNN_GAIN * (song - sound[batch].mean(dim=-2))).square().sum(-1)
        return (song_error + (guessed - labels[batch[..., 0]]).square() @ counted).mean() / 2

    _descend(mdnn, loss, recipe.mdnn_steps)
    unseen = [mdnn.both_tasks(view)[0][torch.from_numpy(fold[rows.clip]), torch.arange(len(view))] for view in pictures]
    return mdnn, mdnn.decoder(torch.stack(unseen)).numpy()


def _broad_traits(rows: _Segments, corpus: Corpus, recipe: Recipe) -> Affine:
    """The main components of a sound, and its valence and arousal: few enough for a perceptron to learn from."""
    standard = Affine.picking(slice(len(PAPERS_FEATURES)), len(rows.sound[0])).standardised(rows.sound)
    components = principal_components(standard(rows.sound), recipe.sound_components)
    sounds = features_of(corpus.songs) if corpus.songs else rows.sound
    emotions = emotions_of(corpus.songs) if corpus.songs else load_matcher().music_mood(sounds)
    emotion = ridge(standard(sounds), emotions, _EMOTION_PENALTY)
    return standard.then(Affine.side_by_side(components, emotion)).standardised(rows.sound)


def _with_prior(metric: PairMetric, spaces: Spaces, weighting: Weighting) -> Pdsm:
    pictures, hearing = spaces.of_pictures(weighting)(spaces.pictures), spaces.of_sounds(weighting)
    pseudo = ridge(pictures, hearing(spaces.sounds), weighting.ridge_penalty)(pictures)
    _, spreads, axes = np.linalg.svd(pseudo / np.sqrt(len(pseudo)), full_matrices=False)
    return Pdsm(metric, hearing, Affine.linear(weighting.hubness_penalty * axes.T * spreads))


def _fit_pdsm(
    pdsm: Pdsm | PairMetric, rows: _Segments, pseudo: Floats, rng: np.random.Generator, recipe: Recipe
) -> None:
    """Targets: 3 for a segment's own music, 2 for another song of its emotion class, 1 for any other.

    Each music segment is drawn with one picture of each kind. Drawn the other way round, songs of a common class
    would have higher targets whatever the picture, and would win for every video.
    """
    metric = pdsm.metric if isinstance(pdsm, Pdsm) else pdsm
    sound, songs = as_tensor(rows.sound), as_tensor(pseudo)
    target = as_tensor(np.repeat([3, 2, 1], recipe.batch))

    def loss() -> Tensor:
        own = rng.integers(len(rows.clip), size=recipe.batch)
        others = rng.integers(len(rows.clip), size=(recipe.batch, 64))
        alike = rows.emotion_class[others] == rows.emotion_class[own, None]
        foreign = rows.group[others] != rows.group[own, None]
        strangers = [others[np.arange(len(own)), (kind & foreign).argmax(axis=1)] for kind in (alike, ~alike)]
        views, places = rng.integers(len(songs), size=len(target)), np.concatenate([own, *strangers])
        song, music = songs[torch.from_numpy(views), torch.from_numpy(places)], sound[torch.from_numpy(np.tile(own, 3))]
        broad = _noisy(metric.first(song), recipe.pseudo_noise), _noisy(metric.second(music), recipe.music_noise)
        prior = pdsm.prior(song, music) if isinstance(pdsm, Pdsm) else 0
        return (metric.ratings(*broad, prior) - target).square().mean()

    _descend(pdsm, loss, recipe.metric_steps, recipe.pdsm_decay)


def _fit_pdcc(pdcc: PairMetric, rows: _Segments, pseudo: Floats, rng: np.random.Generator, recipe: Recipe) -> None:
    """Targets: 3 for adjacent segments, 2 with one between them, 1 with two."""
    songs = pdcc.first(as_tensor(pseudo))
    starts = np.flatnonzero(rows.clip[:-3] == rows.clip[3:])

    def loss() -> Tensor:
        view, first = rng.integers(len(songs), size=2 * recipe.batch), rng.choice(starts, 2 * recipe.batch)
        step = rng.integers(1, 4, len(first))
        return (pdcc.ratings(songs[view, first], songs[view, first + step]) - as_tensor(4 - step)).square().mean()

    _descend(pdcc, loss, recipe.metric_steps)


def _fit_raw_shift(mdnn: Mdnn, corpus: Corpus) -> Affine:
    """What makes unedited footage look to MDNN like the music videos that taught it: see `Matcher.pseudo_song`.

    It maps (1, a segment's speed, whether it has an embedding) to what is added to its picture features, and then to
    its pseudo song.
    """
    videos = [video.views[0] for video in corpus.videos]
    seen, heard = np.zeros((3, videos[0].shape[1])), np.zeros((3, len(mdnn.decoder.bias)))

    def usual(clips: Iterable[Floats]) -> Floats:
        return _clip_means(mdnn(as_tensor(clip)).numpy() for clip in clips).mean(axis=0)

    if len(corpus.footage) > 1:
        edited, raw = _clip_means(videos), _clip_means(corpus.footage)
        seen[0, MOTION_FEATURES] = (edited.mean(axis=0) - raw.mean(axis=0))[MOTION_FEATURES]
        # A clip that is faster than most counts as cut faster than most, by as many standard deviations.
        slope = edited[:, CUT_RATE].std() / np.maximum(raw[:, MEAN_SPEED].std(), 0.5)
        seen[:2, CUT_RATE] += -slope * raw[:, MEAN_SPEED].mean(), slope
        shifted = [clip + seen[0] + clip[:, [MEAN_SPEED]] * seen[1] for clip in corpus.footage]
        heard[0] = usual(map(without_embeddings, videos)) - usual(map(without_embeddings, shifted))
        heard[2] = usual(videos) - usual(shifted) - heard[0]
    return Affine.linear(np.hstack([seen, heard]))


def _clip_means(clips: Iterable[Floats]) -> Floats:
    return np.array([clip.mean(axis=0) for clip in clips])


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
