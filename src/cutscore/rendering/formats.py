"""Every kind of file that a plan can be rendered to, chosen by suffix."""

from pathlib import Path

from PIL import Image, PngImagePlugin

from cutscore.composer.midi import midi_bytes
from cutscore.composer.mixing import add_score
from cutscore.core import Progress, UsageError
from cutscore.media.container import OWN_OUTPUT_TAG
from cutscore.media.loudness import limited
from cutscore.media.track import silent_track
from cutscore.media.writer import AUDIO_FORMATS, SAMPLE_RATE, VIDEO_FORMATS, write_sound
from cutscore.plan import Plan, Score
from cutscore.rendering.plots.storyboard import draw_storyboard
from cutscore.rendering.soundtrack import soundtrack
from cutscore.rendering.subtitles import srt_bytes
from cutscore.rendering.video import write_video
from cutscore.request import EncodeOptions

SUFFIXES = (*VIDEO_FORMATS, *AUDIO_FORMATS, ".mid", ".png", ".srt")

_STEM_GAIN_DB = 3


def write_rendering(
    plan: Plan, path: Path, suffix: str, progress: Progress, encoding: EncodeOptions | None = None
) -> None:
    """Write `plan` in the format of `suffix`. A sound file holds only the music, since the footage has the rest."""
    suffix = suffix.lower()
    if suffix in VIDEO_FORMATS:
        write_video(plan, path, suffix, encoding or EncodeOptions(), progress)
    elif suffix in AUDIO_FORMATS:
        with soundtrack(plan, progress, music_only=True) as blocks:
            write_sound(path, suffix, blocks)
    elif suffix == ".png":
        write_png(draw_storyboard(plan), path)
    elif suffix == ".srt":
        path.write_bytes(srt_bytes(plan))
    elif plan.music.kind == "score":
        path.write_bytes(midi_bytes(plan.music))
    else:
        raise UsageError("only a composed score can be written as MIDI, and this plan's music is a song")


def write_stem(score: Score, role: str, path: Path) -> None:
    """Write one role as WAV. All of a score's stems have the same gain, so that they sum to its mix."""
    with silent_track(score.duration) as track:
        add_score(track, score, role=role)
        write_sound(path, ".wav", limited(track.blocks(), SAMPLE_RATE, gain_db=_STEM_GAIN_DB, ceiling_db=-1))


def write_png(image: Image.Image, path: Path) -> None:
    """Write a PNG that is tagged as ours, so that it is never taken for one of the user's photos."""
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Software", OWN_OUTPUT_TAG)
    image.save(path, "PNG", pnginfo=notes)
