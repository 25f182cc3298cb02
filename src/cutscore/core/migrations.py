"""The only code that knows what earlier releases stored. Each function brings one format up to date."""

import hashlib
import sqlite3
from fractions import Fraction
from pathlib import PurePosixPath
from typing import Any

_A_FRAME_OR_SO = 0.05  # Seconds. A shot that shared no more than this with a pin did not count as pinned.
# Format 1 stored analyses under a hash of a file's ends, which cannot be trusted, so those go. A song whose row was
# made from fewer sound features than today's loses its recipe, which marks it for analysis.
# The table is copied because SQLite can drop a column only since 3.35.
_LIBRARY_2 = """
DELETE FROM analyses WHERE identity IN (SELECT identity FROM songs WHERE identity != digest);
UPDATE songs SET recipe = '', openings = NULL, codes = NULL WHERE recipe LIKE '1 %';
ALTER TABLE songs RENAME TO old_songs;
CREATE TABLE songs (
    path BLOB NOT NULL UNIQUE, root BLOB NOT NULL, volume BLOB NOT NULL, stamp TEXT NOT NULL, digest TEXT NOT NULL,
    recipe TEXT NOT NULL, fault BLOB, title TEXT, artist TEXT, genre TEXT, duration REAL, tempo REAL, mood TEXT,
    has_lyrics INTEGER, text_key TEXT, openings BLOB, codes BLOB
);
INSERT INTO songs SELECT path, root, volume, stamp, digest, recipe, fault, title, artist, genre, duration, tempo, mood,
    has_lyrics, wording, openings, codes FROM old_songs ORDER BY rowid;
DROP TABLE old_songs;
CREATE INDEX songs_by_digest ON songs (digest);
CREATE INDEX songs_with_lyrics ON songs (has_lyrics) WHERE has_lyrics;
ALTER TABLE analyses RENAME COLUMN identity TO digest;
ALTER TABLE wordings RENAME TO texts;
CREATE INDEX songs_by_recipe ON songs (recipe);
PRAGMA user_version = 2
"""
# A song gets its gist when it is next indexed, for which its old recipe marks it.
_LIBRARY_3 = """
ALTER TABLE songs ADD COLUMN gist BLOB;
CREATE INDEX songs_to_search
    ON songs (recipe, path, title, artist, genre, duration, tempo, mood, text_key, gist) WHERE gist IS NOT NULL;
PRAGMA user_version = 3
"""


def migrate_library(connection: sqlite3.Connection) -> None:
    """Change the library in one transaction, unless another run has just done so."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for version, script in enumerate([_LIBRARY_2, _LIBRARY_3], 1):
            if connection.execute("PRAGMA user_version").fetchone() == (version,):
                for statement in script.split(";"):
                    connection.execute(statement)


def plan_version(version: object) -> object:
    """Each format only adds to the one before, and what it adds does nothing if left out, so older plans are valid."""
    return 6 if version in (1, 2, 3, 4, 5) else version


def migrate_step(step: Any) -> Any:
    """A step of a studio project. Format 4 differs from 3 only in the format of its plan."""
    if not isinstance(step, dict) or step.get("version") not in (1, 2, 3, 4):
        return step
    return _with_hands(_with_settings(step) if step["version"] < 3 else step) | {"version": 5}


def _with_settings(step: dict[str, Any]) -> dict[str, Any]:
    """Before format 3, a step's seed lay beside its settings, and its title only in its plan."""
    title = (step.get("plan") or {}).get("title") or {}
    settings = step.get("settings", {}) | {
        "seed": step.pop("seed", None),
        "title": title.get("text"),
        "font": title.get("font"),
    }
    return step | {"settings": {name: value for name, value in settings.items() if value is not None}}


def _with_hands(step: dict[str, Any]) -> dict[str, Any]:
    """Before format 5, shots had no ids, a pin was a range of a clip, and a step held a ranking of its songs.

    A pin now holds the shots that show it. One that no shot shows becomes a moment to include, which it was.
    """
    step.pop("offers", None)
    pins, hands = step.pop("pins", []), []
    unseen = list(pins)
    for shot in (step.get("plan") or {}).get("shots", []):
        start, duration, speed = (float(Fraction(shot.get(name, 1))) for name in ("source_start", "duration", "speed"))
        end, hand = start + duration * speed, {"id": hashlib.sha256(ascii(shot).encode()).hexdigest()[:10]}
        own = (pin for pin in pins if pin["source"] == shot["source"])
        shown = [pin for pin in own if min(pin["end"], end) - max(pin["start"], start) > _A_FRAME_OR_SO]
        hands.append(hand | {"held": ["shot", "place", "trim"], "moment": (start + end) / 2} if shown else hand)
        unseen = [pin for pin in unseen if pin not in shown]
    if moments := [f"{PurePosixPath(pin['source']).name}@{pin['start']:.3f}-{pin['end']:.3f}" for pin in unseen]:
        included = step["settings"].get("include", [])
        step["settings"]["include"] = [*([included] if isinstance(included, str) else included), *moments]
    return step | {"hands": hands, "is_song_picked": bool(step.get("song"))}
