"""Plans as JSON files that people read, edit and move."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from cutscore.core import PlanError, limits
from cutscore.core.digests import digests_of
from cutscore.core.outputs import Writer
from cutscore.core.paths import PathLike, as_path
from cutscore.plan.locating import key_of, locate
from cutscore.plan.loose_json import as_meant, strict_json
from cutscore.plan.model import FORMAT_VERSION, Plan
from cutscore.plan.values import read_exact

_LONGEST_NESTED_LINE = 100
_ITEM_NAMES = {
    "shots": "shot",
    "excerpts": "excerpt",
    "views": "view",
    "parts": "part",
    "notes": "note",
    "swells": "swell",
    "captions": "caption",
}


def plan_path_for(output: Path) -> Path:
    return output.with_suffix(".cutscore.json")


def plan_bytes(plan: Plan, folder: Path, digests: Mapping[Path, str] | None = None) -> bytes:
    """The JSON to store in `folder`. Paths are relative to it, so that the plan and its media can move together.

    `digests` are those of the files that it was made with, by default the files as they are now.
    """
    folder = folder.resolve()

    @cache
    def relative(source: Path) -> Path:
        source = source.parent.resolve() / source.name
        return Path(os.path.relpath(source, folder)) if source.drive == folder.drive else source

    digests = digests_of(plan.sources) if digests is None else digests
    saved = {key_of(relative(source)): digests[source] for source in plan.sources if source in digests}
    document = plan.with_sources(relative).model_dump() | {"saved_in": folder.as_posix(), "digests": saved}
    # A file name that is not Unicode comes out as JSON escapes, and reads back as it was.
    return (_laid_out(document, "") + "\n").encode(errors="backslashreplace")


def plan_writer(plan: Plan, path: Path, digests: Mapping[Path, str] | None = None) -> dict[Path, Writer]:
    """The writer of the plan's file, by its path, or no writer if the file already holds the same plan."""
    content = plan_bytes(plan, path.parent, digests)
    with suppress(OSError):
        if path.stat().st_size == len(content) and path.read_bytes() == content:
            return {}
    return {path: lambda draft: draft.write_bytes(content)}


def load_plan(path: PathLike) -> Plan:
    """Read a plan, with its paths made absolute. Another file that has the name of one of its own is refused."""
    path = as_path(path)
    document = _read_object(path)
    if "version" not in document:
        raise PlanError(f"{path}: version: is missing")
    if isinstance(version := document["version"], int) and version > FORMAT_VERSION:
        raise PlanError(f"{path}: is a plan of version {version}, from a newer cutscore; upgrade to open it")
    saved_in, digests = str(document.pop("saved_in", "")), document.pop("digests", {})
    if not isinstance(digests, dict) or not all(isinstance(digest, str) for digest in digests.values()):
        raise PlanError(f"{path}: digests: must be as cutscore wrote them, or be left out")
    return _validated(document, path).with_sources(cache(partial(locate, path, saved_in, digests)))


def checked_plan(plan: Plan, name: str) -> Plan:
    """Check a plan from Python as one from a file is checked, since `model_copy` checks nothing."""
    return _validated(_unpacked(plan), name)


def _validated(document: dict[str, Any], name: Path | str) -> Plan:
    _fill_in_starts(document)
    try:
        return Plan.model_validate(document)
    except ValidationError as error:
        # A list whose every item is faulty is also reported as too short.
        faults = [fault for fault in error.errors() if fault["type"] != "too_short"] or error.errors()
        raise PlanError(f"{name}: " + "; ".join(map(_explain, faults[:3]))) from error


def _unpacked(value: object) -> Any:
    """Models as dictionaries, at any depth. `model_dump` would drop a misspelt field, and fail on a wrong type."""
    if isinstance(value, BaseModel):
        value = vars(value)
    if isinstance(value, Mapping):
        return {name: _unpacked(item) for name, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_unpacked(item) for item in value]
    return value


def _laid_out(value: Any, indent: str) -> str:
    """JSON with a line for each shot, where `json.dumps` would give it six or none."""
    flat = json.dumps(value, ensure_ascii=False)
    items = value.values() if isinstance(value, dict) else value
    is_nested = isinstance(value, dict | list | tuple) and any(isinstance(item, dict | list | tuple) for item in items)
    if not is_nested or (indent and len(flat) < _LONGEST_NESTED_LINE):
        return flat
    keys = [f"{json.dumps(key)}: " for key in value] if isinstance(value, dict) else [""] * len(value)
    lines = (f"{indent}  {key}{_laid_out(item, indent + '  ')}" for key, item in zip(keys, items, strict=True))
    return flat[0] + "\n" + ",\n".join(lines) + f"\n{indent}{flat[-1]}"


def _read_object(path: Path) -> dict[str, Any]:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for name, written in pairs:
            value = as_meant(name, written)
            if fields.setdefault(name, value) not in [value]:  # Unlike `!=`, this holds for NaN.
                raise PlanError(f"{path}: `{name}` is given twice in one place, with different values")
        return fields

    try:
        with path.open("rb") as file:
            text = file.read(limits.MOST_PLAN_BYTES + 1)
        if len(text) > limits.MOST_PLAN_BYTES:
            raise PlanError(f"{path}: is past the limit of {limits.MOST_PLAN_BYTES // 2**20} MB for a plan")
        document = json.loads(strict_json(text), object_pairs_hook=without_repeats)
    except OSError as error:
        raise PlanError(f"{path}: cannot be read: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise PlanError(f"{path}: not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise PlanError(f"{path}: not a plan, which is JSON text in UTF-8") from error
    if not isinstance(document, dict):
        raise PlanError(f"{path}: not a plan, which is one JSON object")
    return document


def _fill_in_starts(document: dict[str, Any]) -> None:
    """A shot with no `start` follows the one before, so that shots can be dropped, moved and trimmed by hand."""
    end = Fraction(0)
    with suppress(KeyError, TypeError, ValueError, AttributeError):  # Validation says what is wrong, and where.
        for shot in document["shots"]:
            end = read_exact(shot.setdefault("start", end)) + read_exact(shot["duration"])


def _explain(error: ErrorDetails) -> str:
    place: list[str] = []
    for part in error["loc"]:
        if isinstance(part, int) and place:
            place[-1] = f"{_ITEM_NAMES.get(place[-1], place[-1])} {part + 1}"
        elif place != ["music"] or part not in ("song", "score"):
            place.append(str(part))
    known = {"missing": "is missing", "extra_forbidden": "is not a field that plans have"}
    fault = known.get(error["type"]) or error["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return f"{', '.join(place)}: {fault}" if place else fault
