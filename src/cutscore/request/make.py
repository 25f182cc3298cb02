"""The options of `make`, in the groups that other jobs share. A new option is one more line in one of them."""

from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import ValidationInfo, field_validator, model_validator

from cutscore.core import UsageError, limits
from cutscore.plan import Look, Mood, Signature
from cutscore.request.base import Options, argument, option, switch
from cutscore.request.dates import Earliest, Latest
from cutscore.request.values import (
    ANY_CASE,
    AbsolutePath,
    Aspect,
    Bounds,
    GivenPath,
    GivenPaths,
    Moments,
    OptionalPaths,
    Pace,
    Queries,
    Seconds,
    Text,
    Whole,
)

Style = Literal["piano", "band", "orchestra", "electronic", "acoustic", "lo-fi", "cinematic", "ambient"]

STYLES = get_args(Style)

MOOD = option(None, "M", "The music's mood: happy, tense, sad or calm.")
SEED = option(None, "N", "Each number gives another result, the same each time.", ge=0)
LENGTH = option(
    None,
    "TIME",
    "How long the video is to be: 75 or 1:15.",
    ge=limits.SHORTEST_SECONDS,
    le=limits.MOST_OUTPUT_HOURS * 3600,
)
OVERWRITE = switch("Replace an output that already exists.")


class SongFilter(Options):
    """Which songs may be used."""

    song_length: Bounds | None = option(None, "A-B", "Only songs this long: 60-180, 2:30-, -90.")
    tempo: Bounds | None = option(None, "A-B", "Only songs at this many beats a minute: 90-120.")
    mood: Annotated[Mood, ANY_CASE] | None = MOOD
    artist: Text | None = option(None, "TEXT", "Only songs whose artist tag holds this.")
    genre: Text | None = option(None, "TEXT", "Only songs whose genre tag holds this.")

    @property
    def is_filtering(self) -> bool:
        return any(getattr(self, name) for name in SongFilter.model_fields)


class SongOptions(SongFilter):
    """Where to look for a song, and how to judge it."""

    music: GivenPaths | None = option(
        None, "PATH", "A song, a folder, a playlist or a cue sheet. It repeats.", repeats=True
    )
    library: bool = switch("Search the songs that `index` has added.")
    about: Text | None = option(
        None, "TEXT", "The occasion, or the kind of music, in words.", max_length=limits.MOST_ABOUT_CHARACTERS
    )
    occasion: bool = switch("Recognise the occasion, and choose or compose music that suits it.", default=True)
    words: bool | None = switch("Match titles and lyrics. By default, if a song has lyrics.", default=None)
    like: OptionalPaths = option((), "SONG", "Favour songs of this one's kind. It repeats.", repeats=True)
    taste: bool = switch("Go by the songs that you have picked and refused.", default=True)
    length: Seconds | None = LENGTH
    matcher: AbsolutePath | None = option(None, "FOLDER", "Use a matcher from `cutscore train matcher`.")

    @property
    def has_songs(self) -> bool:
        return bool(self.music or self.library)

    @model_validator(mode="after")
    def _check_songs(self) -> Self:
        if self.about and self.words is False:
            raise UsageError("--about cannot go with --no-words")
        if self.library and self.music:
            raise UsageError("give either --music or --library, not both")
        return self


class ScoreOptions(Options):
    """What kind of score to compose."""

    mood: Annotated[Mood, ANY_CASE] | None = MOOD
    style: Annotated[Style, ANY_CASE] | None = option(
        None, "S", f"For a score: {', '.join(STYLES[:-1])} or {STYLES[-1]}."
    )
    metre: Signature | None = option(None, "N/N", "For a score: 4/4, 3/4 or 6/8. By default 4/4.")
    swing: bool = switch("Play a score's eighths long and short, as in jazz.")
    soundfont: AbsolutePath | None = option(None, "SF2", "A General MIDI bank to play a score on.")
    seed: Whole | None = SEED

    @model_validator(mode="after")
    def _check_swing(self) -> Self:
        if self.swing and self.metre == "6/8":
            raise UsageError("--swing is for 4/4 and 3/4, since 6/8 already has three eighths to a beat")
        return self


class EncodeOptions(Options):
    """How to write the picture."""

    codec: Annotated[Literal["h264"], ANY_CASE] | None = option(
        None, "NAME", "h264 for standard range that plays anywhere. By default, the footage's own format."
    )
    draft: bool = switch("If most of it must be encoded, do so small and rough.")
    hardware: bool | None = switch("Encode with the graphics chip. By default, if it passes a trial.", default=None)
    encode: bool = switch("Encode even where packets could be copied.")


class DateOptions(Options):
    """When the footage must have been shot, in the local time of its shooting."""

    from_: Earliest | None = option(None, "DATE", "Only footage shot from then on: 2026-05-02, or '2026-05-02 14:30'.")
    to: Latest | None = option(None, "DATE", "Only footage shot until then, with all of that day or minute.")

    @property
    def has_dates(self) -> bool:
        return bool(self.from_ or self.to)

    @model_validator(mode="after")
    def _check_dates(self) -> Self:
        if self.from_ and self.to and self.from_ > self.to:
            raise UsageError("--from must not be later than --to")
        return self


class FootageOptions(DateOptions):
    """Which footage to use."""

    include: Moments = option((), "FILE[@T[-T]]", "A moment that must be shown. It repeats.", repeats=True)
    exclude: Moments = option((), "FILE[@T[-T]]", "A moment to leave out. It repeats.", repeats=True)
    show: Queries = option(
        (), "TEXT", "Only moments that show this, or are like this picture. It repeats.", repeats=True
    )
    avoid: Queries = option(
        (), "TEXT", "No moments that show this, or are like this picture. It repeats.", repeats=True
    )


class EditOptions(EncodeOptions, FootageOptions):
    """How to cut the footage."""

    length: Seconds | None = LENGTH
    seed: Whole | None = SEED
    pace: Pace = option(1, "P", "slow, normal, fast, or a factor such as 1.3.")
    aspect: Aspect | None = option(None, "W:H", "Crop to a shape: 9:16, 1:1, 16:9.")
    any_order: bool = switch("Follow the music's energy, not the shooting order.")
    dissolve: Seconds = option(0, "TIME", "Dissolve from shot to shot.", ge=0, le=3)
    title: Text | None = option(None, "TEXT", "Words over the first seconds.", max_length=limits.MOST_TITLE_CHARACTERS)
    font: AbsolutePath | None = option(None, "FILE", "A font for the title.")
    look: Annotated[Look, ANY_CASE] | None = option(None, "NAME", "For text: bold, elegant, label or clean.")
    captions: bool = switch("Keep speech, draw its words, and write them to an .srt too.")
    keep_speech: bool = option(False, None, "Keep the sound of shots in which someone talks.", validate_default=True)
    keep_sound: bool = switch("Keep the sound of every shot.")
    splice: bool = switch("Shorten a song by a hidden join, to keep its ending.", default=True)
    editor: Annotated[Literal["beat", "paper"], ANY_CASE] = option("beat", "NAME", "beat, or paper for Lin et al.'s.")
    variants: Whole = option(1, "N", "How many distinct edits to write.", ge=1, le=limits.MOST_VARIANTS)

    @field_validator("keep_speech")
    @classmethod
    def _kept_for_captions(cls, keep_speech: bool, info: ValidationInfo) -> bool:
        return keep_speech or bool(info.data.get("captions"))

    @model_validator(mode="after")
    def _check_edit(self) -> Self:
        is_picky = self.include or self.exclude or self.show or self.avoid
        if self.editor == "paper" and (is_picky or self.any_order or self.pace != 1):
            raise UsageError("--editor paper takes no --include, --exclude, --show, --avoid, --any-order or --pace")
        if self.font and self.title is None:
            raise UsageError("--font is for a --title")
        return self


class MakeRequest(EditOptions, ScoreOptions, SongOptions):
    """All that can be asked of one video."""

    footage: GivenPaths = argument("Clips and photos, or folders of them.", repeats=True)
    output: GivenPath = option(Path("out.mp4"), "FILE", "The video to write, or .json for its plan.")
    storyboard: bool = switch("Also draw what was chosen, and why.")
    overwrite: bool = OVERWRITE

    @model_validator(mode="after")
    def _check_music(self) -> Self:
        if self.has_songs and (self.style or self.metre or self.swing or self.soundfont):
            names = "--style, --metre, --swing and --soundfont"
            raise UsageError(f"{names} are for a composed score; leave out --music and --library")
        if not self.has_songs and (self.but(mood=None).is_filtering or self.about or self.words or self.like):
            raise UsageError("--about, --like, --words and the filters choose among songs; add --music or --library")
        if not self.has_songs and self.editor == "paper":
            raise UsageError("--editor paper needs --music or --library")
        return self
