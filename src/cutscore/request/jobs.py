"""The requests of the jobs other than `make`."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import InstanceOf, field_validator, model_validator

from cutscore.core import UsageError, limits
from cutscore.plan import Plan
from cutscore.request.base import REQUIRED, Options, argument, option, switch
from cutscore.request.make import (
    OVERWRITE,
    SEED,
    DateOptions,
    EncodeOptions,
    MakeRequest,
    ScoreOptions,
    SongFilter,
    SongOptions,
)
from cutscore.request.values import AbsolutePath, GivenPath, GivenPaths, OptionalPaths, Query, Whole

USUAL_CANDIDATES = 3

_OF_MAKE: dict[str, Any] = MakeRequest.model_fields
_SCHEDULER = option(None, "ADDRESS", "Do the work on this Dask cluster.")
_LIBRARY_PATHS = argument("Only the songs in these folders.", default=None, repeats=True)
_TRACK = option(None, "N", "Only this track of an album in one file.", ge=1)
_COMPOSER = option(None, "FILE", "Weights from `cutscore train composer`.")
_DATA = argument("The data folder, laid out as docs/training.md says.")
_COMPILED = switch("Trains faster, but needs a C++ compiler.")


class SuggestRequest(SongOptions):
    video: GivenPaths = argument("Clips, or folders of them, taken as one story.", repeats=True)
    top: Whole | None = option(None, "N", "How many to list: 5, or all with --json and in Python.", ge=1)

    @model_validator(mode="after")
    def _check_music(self) -> Self:
        if not self.has_songs:
            raise UsageError("say where the songs are, with --music PATH or --library")
        return self


class FindRequest(DateOptions):
    text: Query = argument("What to look for, in English, or a picture of it.")
    footage: GivenPaths = _OF_MAKE["footage"]
    top: Whole | None = option(None, "N", "List no more than so many.", ge=1)
    sheet: GivenPath | None = option(None, "PNG", "Also draw the moments on a contact sheet.")
    overwrite: bool = OVERWRITE


class ComposeRequest(ScoreOptions):
    video: GivenPath = argument("A finished video.")
    output: GivenPath | None = option(None, "FILE", ".mp4, .mov, .mkv, .wav, .flac or .mid. By default NAME-scored.")
    takes: Whole = option(
        USUAL_CANDIDATES, "N", "How many to compose and choose from.", ge=1, le=limits.MOST_CANDIDATES
    )
    mute: bool = switch("Leave out the video's own sound.")
    stems: bool = switch("Also write each role as a WAV file.")
    plot: bool = switch("Also draw a piano roll with the cuts and motion.")
    composer: AbsolutePath | None = _COMPOSER
    overwrite: bool = OVERWRITE


class RenderRequest(EncodeOptions):
    plan: InstanceOf[Plan] | GivenPath = argument("A .cutscore.json file.")
    output: GivenPath = option(REQUIRED, "FILE", "The file to write.")
    overwrite: bool = OVERWRITE


class DemoRequest(Options):
    output: GivenPath = option(Path("demo.mp4"), "FILE", "The video to write.")
    songs: bool = switch("Pick from generated songs, and do not compose.")
    seed: Whole | None = SEED
    overwrite: bool = OVERWRITE


class IndexRequest(Options):
    paths: GivenPaths = argument("Songs, or folders of them.", repeats=True)
    scheduler: str | None = _SCHEDULER
    words: bool = switch("Also read titles and lyrics with the text model.")


class ListRequest(SongFilter):
    paths: GivenPaths | None = _LIBRARY_PATHS
    duplicates: bool = switch("Only copies of other songs.")


class PruneRequest(Options):
    paths: GivenPaths | None = _LIBRARY_PATHS
    forget: bool = switch("Drop every song in PATHS, deleted or not.")
    dry_run: bool = switch("Only say what would be dropped.")


class VerdictRequest(Options):
    songs: GivenPaths = argument("Songs, or folders or playlists of them.", repeats=True)
    track: Whole | None = _TRACK


class ShowTasteRequest(Options):
    pass


class ClearTasteRequest(Options):
    songs: GivenPaths | None = argument("Only these songs, or those in these folders.", default=None, repeats=True)
    track: Whole | None = _TRACK

    @model_validator(mode="after")
    def _check_track(self) -> Self:
        if self.track and not self.songs:
            raise UsageError("--track needs the album that it is on")
        return self


class BatchRequest(Options):
    """The options that `make` has too hold for each row that leaves that column empty."""

    videos: GivenPath = argument("A CSV file with the columns footage and output, one video a row.")
    scheduler: str | None = _SCHEDULER
    music: GivenPaths | None = _OF_MAKE["music"]
    library: bool = _OF_MAKE["library"]
    words: bool | None = _OF_MAKE["words"]
    like: OptionalPaths = _OF_MAKE["like"]
    taste: bool = _OF_MAKE["taste"]
    draft: bool = _OF_MAKE["draft"]
    matcher: AbsolutePath | None = _OF_MAKE["matcher"]
    overwrite: bool = OVERWRITE


class StudioRequest(Options):
    footage: GivenPaths | None = argument("Clips and photos, or folders of them.", default=None, repeats=True)
    music: GivenPaths | None = _OF_MAKE["music"]
    browse: GivenPaths | None = option(None, "FOLDER", "Let the page pick files from here. It repeats.", repeats=True)
    project: GivenPath = option(Path("cutscore-studio"), "FOLDER", "Where the work is kept.")
    port: Whole = option(0, "N", "By default any that is free.", ge=0, le=2**16 - 1)
    browser: bool = switch("Open the page in your browser.", default=True)

    _may_be_empty = field_validator("footage", "music", "browse", mode="before")(lambda paths: paths or None)


class TrainRequest(Options):
    model: Literal[
        "matcher",
        "beats",
        "composer",
        "landmarks",
        "search",
        "faces",
        "detector",
        "speech",
        "tagger",
        "singing",
        "occasions",
    ] = argument("What to train.")
    data: GivenPath = _DATA
    output: GivenPath = option(REQUIRED, "FOLDER", "Where to write the model.")
    size: str = option("small", "NAME", "tiny, small, medium or paper.")
    tokens: Whole = option(100_000_000, "N", "How many more to train on.", ge=1)
    resume: AbsolutePath | None = option(None, "FILE", "A checkpoint or weights to go on from.")
    compiled: bool = _COMPILED
    seed: Whole = option(0, "N", "Each number gives another model.", ge=0)
    overwrite: bool = OVERWRITE


class EvaluateRequest(Options):
    subject: Literal[
        "matcher",
        "matcher-variants",
        "backbones",
        "raw-footage",
        "beats",
        "composer",
        "composer-sound",
        "composer-variants",
        "editor",
        "moments",
        "words",
        "occasions",
        "tagger",
        "form",
        "search",
        "image-text",
        "faces",
        "crops",
        "speech",
        "taste",
    ] = argument("What to measure.")
    data: AbsolutePath = _DATA
    repeats: Whole = option(3, "N", "How often to cross-validate.", ge=1)
    videos: Whole = option(32, "N", "How many montages to score, or minutes for each variant to compose.", ge=1)
    split: Literal["valid", "test"] = option("test", "NAME", "valid, to choose between ideas, or test.")
    composer: AbsolutePath | None = _COMPOSER
    tokens: Whole = option(10_000_000, "N", "How many to train each variant on.", ge=1)
    compiled: bool = _COMPILED
    seed: Whole = option(0, "N", "Each number gives other samples.", ge=0)
