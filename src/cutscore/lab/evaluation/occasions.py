"""Whether the song suits the occasion, on the model-labelled sets in occasions_valid.toml and occasions_test.toml."""

import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from cutscore.analysis.cache.analysers import SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_all
from cutscore.analysis.models.runtime import Network
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats, Progress
from cutscore.edit.footage.material import material_of
from cutscore.edit.footage.reading import read_footage
from cutscore.lab.evaluation.figures import Figure, plain, with_interval
from cutscore.lab.training.index_files import read_index
from cutscore.lab.training.matcher.corpus import rated_songs
from cutscore.lab.training.matcher.export import graph_of, module_of
from cutscore.lab.training.matcher.moods import fit_music_mood
from cutscore.lab.training.matcher.recoding import recoding_changes
from cutscore.media.discovery import Found
from cutscore.request import EditOptions, FootageOptions, SongOptions
from cutscore.request.jobs import EvaluateRequest
from cutscore.songs.brief import Brief, brief_for
from cutscore.songs.choosing import ranking
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.profile import profile_of
from cutscore.songs.matching.ranking import Pairing, Ranker
from cutscore.songs.matching.reasons import objection

_TRIALS, _SUITABLE, _UNSUITABLE = 20, 3, 9  # As the sets lay down.
_SECONDS = 10  # Of each song: the shortest excerpt's length, so that length gives nothing away.
_LIVELY, _DARK = ("Q1", "Q2"), ("Q2", "Q3")

type Songs = Mapping[Path, SongAnalysis]


def evaluate_occasions(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    labels = tomllib.loads(Path(__file__).with_name(f"occasions_{request.split}.toml").read_text("utf-8"))
    folder = request.data / "music_moods"
    rows = [row for row in read_index(folder, "file", "quadrant", "split") if row["split"] == request.split]
    songs = analyse_all([Found(folder / row["file"], named=True) for row in rows], SONG_ANALYSER, progress)
    # The shipped mood head learnt from these songs' labels, so one is fitted that did not.
    others = [song for song in rated_songs(folder, progress) if song.split != request.split]
    head = fit_music_mood(others, recoding_changes(request.data))
    unaware = replace(load_matcher(), music_mood=Network(graph_of(*module_of(head))))
    brief_of = partial(_brief_for, request.data, partial(profile_of, matcher=unaware), progress)
    figures, rates = [], dict[bool, list[float]]({True: [], False: []})
    for case in labels["occasion"]:
        for is_seen, own in rates.items():
            brief = brief_of(case["footage"], is_seen=is_seen)
            libraries = _libraries(case, np.random.default_rng(request.seed))
            firsts = (_first(brief, {folder / name: songs[folder / name] for name in each}) for each in libraries)
            own.append(float(np.mean([first.path.name in case["suitable"] for first in firsts])))
        figures.append(plain(f"suitable first: {case['name']}", rates[True][-1], _TRIALS))
    figures.insert(0, with_interval("a suitable song comes first", np.array(rates[True])))
    figures.insert(1, with_interval("the same with --no-occasion", np.array(rates[False])))

    briefs = {name: brief_of(photos) for name, photos in labels["checks"].items()}
    quadrants = {row["file"]: row["quadrant"] for row in rows}
    return figures + [plain(f"check: {name}", passed, 1) for name, passed in _checks(briefs, songs, quadrants)]


def _brief_for(
    data: Path, profile: Callable[[Floats], Floats], progress: Progress, names: Sequence[str], *, is_seen: bool = True
) -> Brief:
    footage = read_footage([Found(data / name, named=True) for name in names], FootageOptions(), progress)
    ranker = Ranker(load_matcher(), footage.story, material_of(footage, EditOptions()).prominence)
    ranker.profile_of = profile
    return brief_for(ranker, SongOptions(occasion=is_seen, taste=False), progress)


def _libraries(case: dict[str, Any], rng: np.random.Generator) -> Iterator[list[str]]:
    for _ in range(_TRIALS):
        drawn = rng.choice(case["suitable"], _SUITABLE, False), rng.choice(case["unsuitable"], _UNSUITABLE, False)
        yield rng.permutation(np.concatenate(drawn)).tolist()


def _first(brief: Brief, songs: Songs) -> Pairing:
    return ranking(brief, songs, None, _SECONDS)[0].pairing


def _checks(briefs: dict[str, Brief], songs: Songs, quadrants: dict[str, str]) -> Iterator[tuple[str, bool]]:
    """Liveliness and darkness go by the quadrants that listeners gave the songs, which the ranking does not know."""
    firsts = {name: _first(brief, songs) for name, brief in briefs.items()}
    for one, other in combinations(firsts, 2):
        yield f"{one} and {other} photos get different songs", firsts[one].path != firsts[other].path
    joy, peace, fright = (quadrants[firsts[name].path.name] for name in ("joyful", "peaceful", "frightening"))
    yield "joy's song is livelier than peace's", joy in _LIVELY and peace not in _LIVELY
    yield "fright's song is darker than joy's", fright in _DARK and joy not in _DARK
    yield "no reason speaks against its song", not any(objection(briefs[name].wish, firsts[name]) for name in firsts)
