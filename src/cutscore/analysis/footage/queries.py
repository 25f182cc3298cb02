"""The log odds that a view shows what was asked for, in words or by a picture. Above 0, it probably does."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cutscore.analysis.footage.embeddings import frame_picture
from cutscore.analysis.models.detector import ANIMALS, DETECTOR_AREA, PERSON, VEHICLES, things_in
from cutscore.analysis.models.siglip import phrase_embedding
from cutscore.analysis.models.vocabulary import kinds, reference, things
from cutscore.analysis.series import unit_rows
from cutscore.core import Floats, TimeRange

_DETERMINERS = re.compile(r"^((an?|the|my|our|some|any|all)\s+)+")  # They say nothing of a picture, and lower its odds.
_SOME_PEOPLE = re.compile(r"(wo)?m[ae]n|child(ren)?|bab(y|ies)|(face|kid|boy|girl|adult|stranger|crowd|other people)s?")
_KIND_PENALTY = 0.2  # Log odds, times the log of a kind's size: of many things, one fits by chance more often.
_NAMED_WEIGHT = 0.7  # Of the things that two pictures show, against 1 for how they look.
_ALIKE, _ODDS_OF_LIKENESS = 0.42, 20  # The cosine at which odds are even, and log odds for each unit of it.
_SURE = 0.9  # The detector's confidence.
_PLAIN_AREA, _LEAST_AREA = 0.005, 1e-6  # Shares of the picture. At the first, odds are even.
_CLASSES = {name: {number} for number, name in (ANIMALS | VEHICLES).items()}
_CLASSES |= dict.fromkeys(["people", "person", "human", "someone", "somebody", "anyone"], {PERSON})  # noqa: RUF024
_CLASSES |= {
    "animal": set(ANIMALS),
    "pet": _CLASSES["dog"] | _CLASSES["cat"],
    "vehicle": set(VEHICLES),
    "car": _CLASSES["car"] | _CLASSES["truck"],
    "traffic": _CLASSES["car"] | _CLASSES["truck"] | _CLASSES["bus"],
    "bike": _CLASSES["bicycle"] | _CLASSES["motorcycle"],
    "motorbike": _CLASSES["motorcycle"],
    "plane": _CLASSES["airplane"],
}


@dataclass(frozen=True)
class FrameThings:
    facts: None
    things: Floats
    """See `detector.things_in`."""


def plain_phrase(text: str) -> str:
    """The text in lower case, without a leading "the" or "my", or a full stop."""
    return _DETERMINERS.sub("", " ".join(unicodedata.normalize("NFKC", text).lower().split())).rstrip(".!? ")


def phrase_odds(phrase: str, views: Floats) -> Floats:
    """The log odds for each row of embeddings. The word for a kind, such as "animals", also asks for each of them."""
    cosines, known = views @ phrase_embedding(phrase), reference()
    per_cosine, per_rivalry, constant = known.calibration
    if members := _looked_up(phrase, kinds()):
        best = (views @ known.things[np.isin(things(), members)].T).max(axis=1)
        cosines = np.maximum(cosines, best - _KIND_PENALTY * math.log(len(members)) / per_cosine)
    return per_cosine * cosines + per_rivalry * known.rivalry(views) + constant


def picture_odds(picture: Floats, views: Floats) -> Floats:
    """The log odds that each row of embeddings is like the embedding `picture`, in its look and in what it shows."""
    known, rows = reference(), np.vstack([picture, views])
    look = unit_rows(rows - rows @ known.commonplace.T @ known.commonplace)
    named = unit_rows(known.shares(rows) @ (known.things - known.things.mean(axis=0)))
    likeness = (look[1:] @ look[0] + _NAMED_WEIGHT**2 * (named[1:] @ named[0])) / (1 + _NAMED_WEIGHT**2)
    return _ODDS_OF_LIKENESS * (likeness - _ALIKE)


def detected_classes(phrase: str, *, thorough: bool) -> set[int]:
    """The detector's classes that are to count for the whole phrase: people for "people", and more if `thorough`.

    The detector cannot tell a man from a child, so for those it would find too much, which only avoiding can afford.
    """
    classes = _looked_up(phrase, _CLASSES) or set()
    if thorough:
        return {PERSON} if _SOME_PEOPLE.fullmatch(phrase) else classes
    return classes & {PERSON}


def detect_in_frame(frame: TimeRange[Path]) -> FrameThings:
    return FrameThings(None, things_in(frame_picture(frame, DETECTOR_AREA)).astype(np.float32))


def detected_odds(frame: FrameThings, classes: Collection[int]) -> float:
    """Log odds that grow with how much of the picture the things of those classes fill."""
    found = frame.things[(frame.things[:, 4] > _SURE) & np.isin(frame.things[:, 5], list(classes))]
    area = np.prod(found[:, 2:4] - found[:, :2], axis=1).sum()
    return math.log(max(float(area), _LEAST_AREA) / _PLAIN_AREA)


def _looked_up[Value](word: str, table: Mapping[str, Value]) -> Value | None:
    """The table's entry for a word or for its singular."""
    return table.get(word) or table.get(word.removesuffix("s")) or table.get(word.removesuffix("es"))
