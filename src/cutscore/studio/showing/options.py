"""The options of `make` as the page offers them. A new option needs no line here."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from cutscore.request import FootageOptions, MakeRequest
from cutscore.request.base import usage_of
from cutscore.studio.editing.cut_changes import CHOOSING_SONGS, EXPORTING, SCORING

_LABELS = {
    "aspect": "Shape",
    "about": "Songs about",
    "words": "Match lyrics",
    "like": "Songs like",
    "taste": "Go by my taste",
    "from_": "Shot from",
    "to": "Shot until",
    "output": "File name",
    "soundfont": "SoundFont",
    "encode": "Encode every frame",
    "hardware": "Graphics chip",
}
_HELP = {
    "library": "Offer the songs of your indexed library, in place of the project's.",
    "like": "Favour songs of the same kind as these, given by their file names.",
    "matcher": "The name of a trained matcher's folder, inside the project's folder.",
    "output": "What the exports are called.",
    "overwrite": "Replace the last export, instead of numbering them.",
    "include": "Moments that must be shown, such as beach.mp4 or beach.mp4@12-15.",
    "exclude": "Moments to leave out, such as beach.mp4 or beach.mp4@12-15.",
}
_GROUPS = {
    "text": {"title", "font", "look", "captions"},
    "footage": set(FootageOptions.model_fields),
    "score": SCORING,
    "songs": {*CHOOSING_SONGS, "splice"},
    "export": EXPORTING,
}


def label_of(name: str) -> str:
    return _LABELS.get(name) or name.replace("_", " ").replace("-", " ").capitalize()


def options_view() -> list[dict[str, Any]]:
    return [
        _option(name, field) for name, field in MakeRequest.model_fields.items() if name not in ("footage", "music")
    ]


def _option(name: str, field: FieldInfo) -> dict[str, Any]:
    usage, types = usage_of(field), list(_types_in(field.annotation))
    choices = [choice for each in types if get_origin(each) is Literal for choice in get_args(each)]
    kinds = {
        "switch": usage.metavar is None,
        "list": usage.repeats,
        "choice": bool(choices),
        "file": Path in types and name not in ("output", "matcher"),
        "number": int in types,
    }
    return {
        "name": name,
        "label": label_of(name),
        "help": _HELP.get(name) or re.sub(r" It repeats\.|`", "", field.description or ""),
        "group": next((group for group, names in _GROUPS.items() if name in names), "cut"),
        "kind": next((kind for kind, is_it in kinds.items() if is_it), "text"),
        "choices": choices or None,
        "default": field.default if isinstance(field.default, bool | int | float | str) else None,
    }


def _types_in(annotation: Any) -> Iterator[Any]:
    yield annotation
    for each in get_args(annotation):
        yield from _types_in(each)
