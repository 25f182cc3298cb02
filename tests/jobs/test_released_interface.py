"""The commands, options and Python names of release 0.2.0. Later releases may add to them, and must keep them all."""

import inspect
import math
from fractions import Fraction
from functools import reduce
from pathlib import Path

import click
import numpy as np
import pytest

import cutscore
from cutscore.cli import app

# An option that ends in "=" takes a value, "..." marks what repeats, and an argument in brackets may be left out.
COMMANDS = {
    "make": "FOOTAGE... --music=... --library --about= --words --no-words --song-length= --tempo= --artist= --genre= "
    "--output= -o= --length= --seed= --pace= --aspect= --include=... --exclude=... --any-order --dissolve= "
    "--title= --font= --keep-speech --keep-sound --splice --no-splice --editor= --variants= --storyboard "
    "--mood= --style= --soundfont= --draft --hardware --encode --matcher= --overwrite --json",
    "suggest": "VIDEO... --music=... --library --about= --words --no-words --song-length= --tempo= --artist= --genre= "
    "--mood= --top= --length= --matcher= --json",
    "compose": "VIDEO --output= -o= --mood= --style= --seed= --takes= --mute --stems --plot --soundfont= --composer= "
    "--overwrite --json",
    "analyze": "FILE --plot --output= -o= --overwrite --json",
    "index": "PATHS... --scheduler= --words --json",
    "render": "PLAN --output= -o= --draft --hardware --encode --overwrite --json",
    "demo": "--output= -o= --songs --seed= --overwrite --json",
    "batch": "VIDEOS --music=... --library --words --no-words --scheduler= --draft --matcher= --overwrite --json",
    "studio": "[FOOTAGE...] --music=... --project= --port= --browser --no-browser",
    "library list": "[PATHS...] --song-length= --tempo= --mood= --artist= --genre= --duplicates --json",
    "library prune": "[PATHS...] --forget --dry-run --json",
    "train matcher": "DATA --output= -o= --seed= --overwrite",
    "train landmarks": "DATA --output= -o= --seed= --overwrite",
    "train beats": "DATA --output= -o= --seed= --overwrite",
    "train composer": "DATA --output= -o= --size= --tokens= --resume= --compiled --seed= --overwrite",
    "evaluate matcher": "DATA --repeats= --seed= --json",
    "evaluate matcher-variants": "DATA --repeats= --seed= --json",
    "evaluate backbones": "DATA --repeats= --seed= --json",
    "evaluate raw-footage": "DATA --json",
    "evaluate beats": "DATA --json",
    "evaluate editor": "DATA --split= --seed= --json",
    "evaluate words": "DATA --split= --seed= --json",
    "evaluate composer": "DATA --videos= --split= --composer= --seed= --json",
    "evaluate composer-sound": "DATA --videos= --split= --seed= --json",
    "evaluate composer-variants": "DATA --tokens= --videos= --split= --compiled --seed= --json",
}
# Those before the star may be given by position.
CALLS = {
    "make": "footage * music=None library=False about=None words=None song_length=None tempo=None artist=None "
    "genre=None output=out.mp4 length=None seed=None pace=1 aspect=None include=() exclude=() any_order=False "
    "dissolve=0 title=None font=None keep_speech=False keep_sound=False splice=True editor=beat variants=1 "
    "storyboard=False mood=None style=None soundfont=None draft=False hardware=None encode=False "
    "matcher=None overwrite=False progress",
    "suggest": "video * music=None library=False about=None words=None song_length=None tempo=None artist=None "
    "genre=None mood=None top=None length=None matcher=None progress",
    "compose": "video * output=None mood=None style=None seed=None takes=3 mute=False stems=False plot=False "
    "soundfont=None composer=None overwrite=False progress",
    "analyze": "file * plot=None overwrite=False progress",
    "render": "plan * output draft=False hardware=None encode=False overwrite=False progress",
    "demo": "* output=demo.mp4 songs=False seed=None overwrite=False progress",
    "index": "paths * scheduler=None words=False progress",
    "list_library": "paths=None * song_length=None tempo=None mood=None artist=None genre=None duplicates=False",
    "prune_library": "paths=None * forget=False dry_run=False",
    "batch": "videos * music=None library=False words=None scheduler=None draft=False matcher=None overwrite=False "
    "progress",
    "studio": "footage=None * music=None project=cutscore-studio port=0 browser=True ready",
    "train": "model data * output seed=0 size=small tokens=100000000 resume=None compiled=False overwrite=False "
    "progress",
    "evaluate": "subject data * seed=0 repeats=3 videos=32 split=test composer=None tokens=10000000 compiled=False "
    "progress",
    "load_plan": "path",
}
FIELDS = {
    "Plan": "version picture title music shots",
    "Suggestion": "path score reason title artist start",
    "SongReport": "kind path title artist duration tempo valence arousal beats downbeats sections levels",
    "ClipReport": "kind path duration width height rate valence arousal cuts motion lightness worth merits flaws",
    "IndexReport": "added unchanged skipped changed moved duplicates missing decoded",
    "LibrarySong": "path state copy_of fault title artist genre duration tempo mood has_lyrics",
    "PruneReport": "forgotten away",
    "BatchResult": "line output state song error",
}


def spellings(parameter):
    if isinstance(parameter, click.Argument):
        name = parameter.name.upper() + "..." * (parameter.nargs == -1)
        return [name if parameter.required else f"[{name}]"]
    ending = "" if parameter.is_flag else "=..." if parameter.multiple else "="
    return [flag + ending for flag in parameter.opts + parameter.secondary_opts]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_keeps_its_arguments_and_options(name):
    command = reduce(lambda group, word: group.get_command(click.Context(group), word), name.split(), app)
    parameters = command.get_params(click.Context(command, parent=click.Context(app, **app.context_settings)))
    assert {*COMMANDS[name].split(), "-h", "--help"} <= {word for each in parameters for word in spellings(each)}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_keeps_its_keywords_and_their_defaults(name):
    parameters = inspect.signature(getattr(cutscore, name)).parameters.values()
    written = {
        each.name if each.default is each.empty or callable(each.default) else f"{each.name}={each.default}": each.kind
        for each in parameters
    }
    positional, _, keywords = CALLS[name].partition("*")
    assert [word for word, kind in written.items() if kind is kind.POSITIONAL_OR_KEYWORD] == positional.split()
    assert set(keywords.split()) <= written.keys()


@pytest.mark.parametrize("name", FIELDS)
def test_a_result_keeps_its_fields_and_is_frozen(name):
    model = getattr(cutscore, name)
    assert set(FIELDS[name].split()) <= model.model_fields.keys()
    assert model.model_config["frozen"]


def test_the_errors_and_a_moment_keep_their_shape():
    for error in cutscore.UsageError, cutscore.MediaError, cutscore.PlanError:
        assert issubclass(error, cutscore.CutscoreError)
    assert cutscore.Moment("a.mp4") == cutscore.Moment(path="a.mp4", start=None, end=None)


@pytest.mark.parametrize(
    "options",
    [
        {"music": Path("songs"), "output": Path("out.json"), "length": Fraction(9, 2), "seed": np.int64(3)},
        {"music": ("songs", Path("more")), "pace": "1.3", "aspect": "16x9", "dissolve": 0.5},
        {"music": "songs", "tempo": 120, "song_length": "2:30-"},
        {"music": "songs", "tempo": (90, math.inf), "song_length": [60, 180.5]},
        {"music": "songs", "tempo": (Fraction(181, 2), 130)},
        {"include": cutscore.Moment("a.mp4", 1), "exclude": [Path("a.mp4@70-78"), cutscore.Moment(Path("b.mp4"))]},
        {"include": "a.mp4@1:15", "exclude": [], "mood": "calm", "style": "piano", "words": False},
        dict.fromkeys(["music", "about", "words", "tempo", "length", "seed", "aspect", "title", "font", "matcher"]),
    ],
)
def test_make_keeps_the_types_of_its_values(tmp_path, monkeypatch, options):
    """Options are checked before files, so a complaint about the footage shows that they passed."""
    monkeypatch.chdir(tmp_path)
    with pytest.raises(cutscore.CutscoreError, match="nowhere") as raised:
        cutscore.make("nowhere", **options)
    assert not isinstance(raised.value, cutscore.UsageError)


def test_the_studio_starts_empty_with_empty_lists(tmp_path):
    addresses = []

    def stop(address):
        addresses.append(address)
        raise KeyboardInterrupt

    cutscore.studio([], music=[], project=tmp_path, browser=False, ready=stop)
    assert len(addresses) == 1
