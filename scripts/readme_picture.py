"""Make a video from painted footage, and draw it as the README's picture: python scripts/readme_picture.py FOLDER

The footage is the demo's, with one clip out of focus and one far too dark. Every frame that is drawn is decoded from
those files or from the finished video. All of them stay in FOLDER.
"""

import argparse
import shutil
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

import cutscore
from cutscore.core import Pixels, quiet
from cutscore.jobs.samples.files import CUT_SECONDS, sample_clips, sample_songs
from cutscore.jobs.samples.scenes import RATE, SCENES, SIZE, paint
from cutscore.media.audio import song_samples
from cutscore.media.pictures import fitted, frames_of_pixels
from cutscore.media.shots import shot_thumbnails
from cutscore.media.writer import created, encoded_picture, interleave
from cutscore.rendering.plots.axis import TimeAxis
from cutscore.rendering.text.font_files import family_files
from cutscore.rendering.timelines.markers import markers_of

type Box = tuple[float, float, float, float]

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "result.jpg"
TITLE = "Over the hills\nOne day in June"
FAULTS: dict[int, Callable[[Pixels], Pixels]] = {
    2: lambda picture: cv2.blur(picture, (90, 90)),
    5: lambda picture: picture // 9,
}
"""By the number of a scene: how to spoil a second take of it."""

WIDTH, HEIGHT, MARGIN, GAP = 1600, 800, 32, 6  # Pixels.
CLIPS, SHOTS, SOUND, FRAMES = (70, 156), (236, 336), (344, 424), (484, 768)  # The top and bottom of each row.
PAPER, INK, ACCENT, WAVE = (24, 24, 28), (235, 235, 238), (255, 133, 95), (80, 164, 168)


def footage_in(folder: Path) -> dict[Path, int]:
    """The clips in order, each with its seconds."""
    folder.mkdir(parents=True, exist_ok=True)
    clips: dict[Path, int] = {}
    for number, (scene, sample) in enumerate(zip(SCENES, sample_clips(quiet), strict=True)):
        if spoil := FAULTS.get(number):
            frames = frames_of_pixels(map(spoil, paint(scene, len(SCENES) + number)), Fraction(RATE))
            with created(path := folder / f"{len(clips)}.mp4", path.suffix) as file:
                interleave(file, encoded_picture(file, fitted(frames, Fraction(1), SIZE), SIZE, Fraction(RATE)))
            clips[path] = scene.seconds
        clips[shutil.copyfile(sample, folder / f"{len(clips)}.mp4")] = scene.seconds
    return clips


def paste_frame(sheet: Image.Image, video: Path, time: Fraction, box: Box) -> None:
    left, top, right, bottom = map(round, box)
    (pixels,) = shot_thumbnails(video, time, count=1, rate=Fraction(RATE), area=SIZE[0] * SIZE[1])
    sheet.paste(ImageOps.fit(Image.fromarray(pixels), (right - left, bottom - top)), (left, top))


def draw_cut(sheet: Image.Image, clips: dict[Path, int], plan: cutscore.Plan, video: Path, axis: TimeAxis) -> None:
    """The clips, the shots, and a band from each shot to the part of its clip that it shows."""
    pen, raw = ImageDraw.Draw(sheet, "RGBA"), axis._replace(duration=sum(clips.values()))
    starts = dict(zip(clips, accumulate(clips.values(), initial=0), strict=False))
    for clip, seconds in clips.items():
        left, right = raw.x(starts[clip]), raw.x(starts[clip] + seconds) - GAP
        paste_frame(sheet, clip, Fraction(seconds, 2), (left, CLIPS[0], right, CLIPS[1]))
    for shot in plan.shots:
        first, last = (raw.x(starts[shot.source] + time) for time in (shot.source_start, shot.source_range.end))
        left, right = axis.x(shot.start), axis.x(shot.end) - GAP
        last = min(last, raw.x(starts[shot.source] + clips[shot.source]) - GAP)
        pen.polygon([(first, CLIPS[1]), (last, CLIPS[1]), (right, SHOTS[0]), (left, SHOTS[0])], (*ACCENT, 60))
        pen.rectangle((first, CLIPS[1], last, CLIPS[1] + GAP), ACCENT)
        paste_frame(sheet, video, shot.start + shot.duration / 2, (left, SHOTS[0], right, SHOTS[1]))


def draw_sound(sheet: Image.Image, plan: cutscore.Plan, video: Path, axis: TimeAxis) -> None:
    """The finished video's sound, with a tick for each beat of the song and a line for each cut."""
    pen, (top, bottom) = ImageDraw.Draw(sheet), SOUND
    samples = np.concatenate(list(song_samples(video, rate=8000, channels=1)))
    levels = np.array([part.std() for part in np.array_split(samples, axis.right - axis.left)])
    middle = (top + bottom) / 2 - 8
    for x, reach in enumerate((middle - top) * levels / levels.max(), axis.left):
        pen.line((x, middle - reach, x, middle + reach), WAVE)
    for marker in markers_of(plan, quiet):
        x = axis.x(marker.frame / RATE)
        pen.line((x, bottom - 12, x, bottom), INK, 2)
    for shot in plan.shots[1:]:
        pen.line((axis.x(shot.start), top - GAP, axis.x(shot.start), bottom), ACCENT, 3)


def draw(clips: dict[Path, int], plan: cutscore.Plan, video: Path) -> Image.Image:
    sheet, axis = Image.new("RGB", (WIDTH, HEIGHT), PAPER), TimeAxis(float(plan.duration), MARGIN, WIDTH - MARGIN)
    draw_cut(sheet, clips, plan, video, axis)
    draw_sound(sheet, plan, video, axis)
    shown, thirds = (plan.shots[0], plan.shots[len(plan.shots) // 2], plan.shots[-1]), axis._replace(duration=3)
    for place, shot in enumerate(shown):
        box = thirds.x(place), FRAMES[0], thirds.x(place + 1) - GAP, FRAMES[1]
        paste_frame(sheet, video, shot.start + shot.duration / 2, box)
    font = ImageFont.truetype(next(family_files("Inter", 400)), 26)
    for top, text in (
        (CLIPS[0], f"In: {len(clips)} raw clips, one of them blurred and one too dark"),
        (FRAMES[0], f"Out: {len(plan.shots)} shots in {float(plan.duration):.0f} s, cut on the beat, with a title"),
    ):
        ImageDraw.Draw(sheet).text((MARGIN, top - 14), text, INK, font, "ls")
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    clips, video = footage_in(folder / "trip"), folder / "trip.mp4"
    options = {"length": CUT_SECONDS, "title": TITLE, "taste": False, "overwrite": True}
    plan = cutscore.make(list(clips), music=sample_songs(), output=video, **options)
    draw(clips, plan, video).save(PICTURE, quality=90, subsampling=0)


if __name__ == "__main__":
    main()
