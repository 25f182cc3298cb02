"""The spaces in which pictures are mapped to sound, and the choice among them by cross-validating a linear map."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields, replace
from functools import cache

import numpy as np

from cutscore.analysis.footage.clip import COLOUR_AND_MOTION, CONTENT, CUT_RATE
from cutscore.analysis.series import unit_rows
from cutscore.analysis.sound.features import HEARD_TRAITS, MEASURED, PAPERS_FEATURES
from cutscore.core import Flags, Floats
from cutscore.lab.training.matcher.corpus import Corpus
from cutscore.lab.training.matcher.folds import held_out_in_turn, ranking_accuracy
from cutscore.lab.training.matcher.linear import Affine, principal_components, standardiser, whitener
from cutscore.lab.training.matcher.moods import features_of
from cutscore.songs.matching.matcher import EMBEDDING, IS_EMBEDDED
from cutscore.songs.occasions.table import phrase_embeddings, table

_COMPONENTS = 80
_FOLDS, _REPEATS = 6, 2
_TRIED, _BEST_SHARE = 192, 0.1


@dataclass(frozen=True)
class Weighting:
    """How much each part of the picture and of the sound counts. The defaults are the paper's."""

    colour_and_motion: float = 0.7
    cut_rate: float = 0
    content: float = 1
    embedding: float = 0
    occasions: float = 0
    """How like each occasion's phrases the embedding is, which is knowledge from outside the videos."""
    added_sound: float = 0
    """Each measured feature that the paper lacks, against 1 for each that it has."""
    traits: float = 0
    """Each of the music tagger's, likewise."""
    whitening: float = 0
    """Without any, the many features that follow loudness and brightness drown the rest."""
    ridge_penalty: float = 1
    """For the linear map, which stands in for MDNN here since it is fitted in a moment."""
    hubness_penalty: float = 0
    """How much a song loses for suiting many videos well, in standard deviations of its agreement with them."""


_CHOICES = (0.35, 0.7), (0, 0.35), (0.5, 1), (0, 1), (0, 0.7), (0, 1), (0, 1), (0, 0.5, 1), (0.4, 1.5), (0, 0.6)


def weightings(**fixed: float) -> tuple[Weighting, ...]:
    """A seeded sample of the weightings to try, but for the fields that are `fixed`."""
    rng = np.random.default_rng(0)
    drawn = np.column_stack([rng.choice(values, _TRIED) for values in _CHOICES]).tolist()
    return tuple(replace(Weighting(*values), **fixed) for values in drawn)


class Spaces:
    """Maps from picture features and from sound features to spaces in which clips lie about 1 from the centre."""

    def __init__(self, corpus: Corpus) -> None:
        self.pictures = np.array([video.views.mean(axis=(0, 1)) for video in corpus.videos], float)
        self.sounds = np.array([video.sound.mean(axis=0) for video in corpus.videos], float)
        self._groups = np.array(corpus.groups)
        self._all_sounds = np.vstack([self.sounds, *features_of(corpus.songs)])
        phrases = np.array([phrase_embeddings(row, "looks").mean(axis=0) for row in table().occasions])
        parts = (
            self._part(COLOUR_AND_MOTION).standardised(self.pictures),
            self._part(slice(CUT_RATE, CUT_RATE + 1)),
            self._components(CONTENT),
            self._components(EMBEDDING),
            self._part(EMBEDDING).then(Affine.linear((phrases - phrases.mean(axis=0)).T)),
        )
        self._parts = [part.scaled(self.pictures, 1) for part in parts]  # In the order of a weighting's fields.
        self._parts[-2:] = map(_zero_if_absent, self._parts[-2:])
        self._of_sounds = cache(self._sound_space)

    def of_pictures(self, weighting: Weighting) -> Affine:
        weighted = zip(self._parts, astuple(weighting), strict=False)
        return Affine.side_by_side(*(Affine(size * part.weight, size * part.bias) for part, size in weighted if size))

    def of_sounds(self, weighting: Weighting) -> Affine:
        return self._of_sounds(weighting.added_sound, weighting.traits, weighting.whitening)

    def best_weighting(self, tried: Sequence[Weighting], rng: np.random.Generator) -> Weighting:
        """The mean of those that rank best within the training clips, so that cross-validating a recipe is nested.

        With so few clips, which one is the very best is mostly luck.
        """
        folds = list(held_out_in_turn(self._groups.tolist(), _FOLDS, _REPEATS, rng))
        products = np.array([part(self.pictures) @ part(self.pictures).T for part in self._parts])

        def accuracy(weighting: Weighting) -> float:
            kernel = np.tensordot(np.square(astuple(weighting)[: len(products)]), products, 1)
            sounds = self.of_sounds(weighting)(self.sounds)
            ratings = (ridge_ratings(kernel, sounds, held, weighting) for held in folds)
            return sum(
                ranking_accuracy(*each).sum() for each in zip(ratings, (self._groups[h] for h in folds), strict=True)
            )

        best = sorted(tried, key=accuracy, reverse=True)[: max(round(_BEST_SHARE * len(tried)), 1)]
        return Weighting(*(float(np.mean([getattr(each, field.name) for each in best])) for field in fields(Weighting)))

    def _sound_space(self, added_sound: float, traits: float, whitening: float) -> Affine:
        sizes = np.ones(self.sounds.shape[1])
        sizes[len(PAPERS_FEATURES) : MEASURED.stop] = added_sound
        spreads = self._all_sounds[:, HEARD_TRAITS].std(axis=0)
        sizes[HEARD_TRAITS] = traits * spreads / np.sqrt(np.mean(spreads**2))  # The later ones are mostly noise.
        standard = standardiser(self._all_sounds).then(Affine.linear(np.diag(sizes)[:, sizes > 0]))
        return standard.then(whitener(standard(self._all_sounds), whitening)).scaled(self.sounds, 1)

    def _part(self, columns: slice) -> Affine:
        return Affine.picking(columns, self.pictures.shape[1])

    def _components(self, columns: slice) -> Affine:
        return self._part(columns).then(principal_components(self.pictures[:, columns], _COMPONENTS))


def ridge_ratings(kernel: Floats, sounds: Floats, held: Flags, weighting: Weighting) -> Floats:
    """(held, held): how each clip's pictures suit each one's music, by ridge regression on the other clips.

    `kernel` has the dot products of all the clips' pictures.
    """
    taught, usual = kernel[:, ~held] + 1, sounds[~held].mean(axis=0)  # The 1 gives the map a constant.
    known = taught[~held] + weighting.ridge_penalty * np.eye(taught.shape[1])
    ratings = taught @ np.linalg.solve(known, (sounds[~held] - usual) @ unit_rows(sounds[held] - usual).T)
    return ratings[held] - weighting.hubness_penalty * ratings[~held].std(axis=0)


def _zero_if_absent(part: Affine) -> Affine:
    """The same map of embeddings, but a row that has none goes to the centre."""
    weight = part.weight.copy()
    weight[IS_EMBEDDED] = part.bias
    return Affine(weight, np.zeros_like(part.bias))
