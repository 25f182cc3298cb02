"""The types of options, each of which reads its value as people write it."""

import math
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainValidator, ValidationInfo

from cutscore.core import UsageError, limits
from cutscore.core.time import CLOCK, read_clock
from cutscore.request.base import PathResolver

_PACES = {"slow": 0.6, "normal": 1.0, "fast": 1.7}
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?!\d))")  # 1,200 could be two things, and stays unread.
# A spreadsheet takes 16:9 for a time, and saves 16:09:00.
_ASPECT = re.compile(r"\s*0?([1-9]\d{0,4}(?:\.\d{1,4})?)\s*[:x×/]\s*0?([1-9]\d{0,4})(?::00)?\s*")
_BOUNDS = re.compile(rf"({CLOCK})?\s*(?:[-–]|\.\.)\s*({CLOCK})?|({CLOCK})")
_NEAR = 0.05  # One number stands for all within this share of it.
_OTHER_MEDIA_NAME = re.compile(r"(?si).*\.(webp|avif|gif|bmp|tiff?|dng|svg|mp4|m4v|mov|mkv|webm|avi)")
_PICTURE_NAME = re.compile(r"(?si).*\.(jpe?g|png|hei[cf]|hif)")
_TIMED_CLIP = re.compile(rf"(?s)(.+)@\s*({CLOCK})(?:\s*[-–]\s*({CLOCK}))?\s*")


@dataclass(frozen=True)
class Moment:
    """What a user includes or excludes: a whole file, an instant in it (`start` alone), or a stretch, in seconds."""

    path: Path
    start: float | None = None
    end: float | None = None
    folder: Path = field(default=Path(), kw_only=True, repr=False)
    """Where `path` is sought on disk. It may also be a name or a pattern, which is sought among the footage."""


def _number(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = _DECIMAL_COMMA.sub(".", value)
    return float(text) if re.fullmatch(r"\+?[\d.]+[eE][-+]?\d\d?", text) else text


def _seconds(time: Any) -> Any:
    if not isinstance(time, str):
        return time
    try:
        return read_clock(time) if re.fullmatch(CLOCK, time.strip()) else float(_number(time))
    except ValueError:
        raise ValueError("must be a time such as 75, 1:15 or 0:01:15.5") from None


def _pace(pace: Any) -> float:
    try:
        factor = _PACES.get(str(pace).lower()) or float(_number(pace))
    except ValueError, TypeError, OverflowError:
        factor = math.nan
    if not 0.25 <= factor <= 4:
        raise ValueError("must be slow, normal, fast, or a number from 0.25 to 4")
    return factor


def _aspect(aspect: Any) -> Fraction:
    sides = _ASPECT.fullmatch(str(aspect))
    if not sides or not 1 / 4 <= (shape := Fraction(sides[1]) / Fraction(sides[2])) <= 4:
        raise ValueError("must be a shape such as 9:16, 1:1 or 16:9")
    return shape


def _bounds(given: Any) -> tuple[float, float]:
    low = high = math.nan
    if isinstance(given, tuple | list):
        with suppress(TypeError, ValueError, OverflowError):
            low, high = (float(_seconds(limit)) for limit in given)
    elif (parts := _BOUNDS.fullmatch(str(given).strip())) and any(parts.groups()):
        first, last, only = parts.groups()
        low, high = read_clock(first or "0"), read_clock(last) if last else math.inf
        if only:
            low, high = read_clock(only) * (1 - _NEAR), read_clock(only) * (1 + _NEAR)
    if not 0 <= low <= high:
        raise ValueError("must be a range such as 90-120, 140- or 1:00-2:30")
    return low, high


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must hold some text")
    return text


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes | dict) else [value]


def _text_of(path: Any) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in (text := os.fspath(path)):
        raise ValueError("must be a path")
    return text


def _path(path: Any, info: ValidationInfo) -> Path:
    return (info.context or PathResolver()).file(_text_of(path))


def _paths(paths: Any, info: ValidationInfo) -> tuple[Path, ...]:
    if not (found := tuple(_path(path, info) for path in _listed(paths))):
        raise UsageError(f"no path was given for {info.field_name}")
    return found


def _optional_paths(paths: Any, info: ValidationInfo) -> tuple[Path, ...]:
    return tuple(_path(path, info).absolute() for path in _listed(paths))


def _query(given: Any, info: ValidationInfo) -> str | Path:
    if isinstance(given, str | os.PathLike) and _PICTURE_NAME.fullmatch(os.fspath(given)):
        return _path(given, info).absolute()
    if not isinstance(given, str) or _OTHER_MEDIA_NAME.fullmatch(given):
        raise ValueError("must be words, or a JPEG, PNG or HEIF picture")
    if not any(map(str.isalnum, given)) or re.search("[\ud800-\udfff]", given):
        raise ValueError("must hold some words, as text")
    if len(given) > limits.MOST_PHRASE_CHARACTERS:
        raise ValueError(f"must have at most {limits.MOST_PHRASE_CHARACTERS} characters")
    return given.strip()


def _queries(given: Any, info: ValidationInfo) -> tuple[str | Path, ...]:
    if len(queries := _listed(given)) > limits.MOST_QUERIES:
        raise ValueError(f"may be given at most {limits.MOST_QUERIES} times")
    return tuple(_query(query, info) for query in queries)


def _moments(moments: Any, info: ValidationInfo) -> tuple[Moment, ...]:
    resolver, found = info.context or PathResolver(), []
    for given in _listed(moments):
        name, start, end = given, None, None
        if isinstance(given, Moment):
            name, start, end = given.path, _seconds(given.start), _seconds(given.end)
        elif (parts := _TIMED_CLIP.fullmatch(_text_of(given))) and not resolver.exists(given):
            name, start, end = parts[1], read_clock(parts[2]), read_clock(parts[3]) if parts[3] else None
        if not 0 <= (start or 0) < (math.inf if end is None else end):
            raise UsageError(f"{name}: a moment must start at 0 or later, and end after it starts")
        start = start if end is None else start or 0
        found += [Moment(path, start, end, folder=resolver.folder) for path in resolver.clips(name)]
    return tuple(found)


ANY_CASE = BeforeValidator(lambda name: name.lower() if isinstance(name, str) else name)
Whole = Annotated[int, BeforeValidator(_number)]
Seconds = Annotated[float, BeforeValidator(_seconds)]
Text = Annotated[str, AfterValidator(_not_blank)]
Pace = Annotated[float, PlainValidator(_pace)]
"""How many times faster than usual to cut."""
Aspect = Annotated[Fraction, PlainValidator(_aspect)]
"""Width over height."""
Bounds = Annotated[tuple[float, float], PlainValidator(_bounds)]
"""The least and the most, from "90-120", "90-", "-120", a pair, or one number."""
GivenPath = Annotated[Path, PlainValidator(_path)]
AbsolutePath = Annotated[GivenPath, AfterValidator(lambda path: path.absolute())]
GivenPaths = Annotated[tuple[Path, ...], PlainValidator(_paths)]
OptionalPaths = Annotated[tuple[Path, ...], PlainValidator(_optional_paths)]
"""They are absolute, and there may be none."""
Moments = Annotated[tuple[Moment, ...], PlainValidator(_moments)]
"""Each is a `Moment`, or is written FILE, FILE@TIME or FILE@START-END."""


Query = Annotated[str | Path, PlainValidator(_query)]
"""A phrase, or the path of a picture for "more like this"."""
Queries = Annotated[tuple[str | Path, ...], PlainValidator(_queries)]
