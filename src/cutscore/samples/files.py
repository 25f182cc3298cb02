"""The generated material as files."""

from fractions import Fraction
from pathlib import Path

from cutscore.media.pictures import fitted, frames_of_pixels
from cutscore.media.writer import created, encoded_picture, interleave, write_sound
from cutscore.outputs import make_folder, written_whole
from cutscore.progress import Progress
from cutscore.samples.scenes import RATE, SCENES, SIZE, paint
from cutscore.samples.tunes import TUNES, play


def sample_clips(folder: Path, progress: Progress) -> list[Path]:
    """Made in `folder` unless they are there already."""
    make_folder(folder)
    clips = [folder / f"{scene.name}.mp4" for scene in SCENES]
    for number, (scene, path) in enumerate(zip(SCENES, clips, strict=True)):
        if not path.exists():
            frames = fitted(frames_of_pixels(paint(scene, number), Fraction(RATE)), Fraction(1), SIZE)
            with written_whole(path) as draft, created(draft, path.suffix) as container:
                interleave(container, encoded_picture(container, frames, SIZE, Fraction(RATE)))
            progress("Painting footage", number + 1, len(SCENES))
    return clips


def sample_songs(folder: Path) -> list[Path]:
    """Made in `folder` unless they are there already."""
    make_folder(folder)
    songs = [folder / f"{tune.name}.flac" for tune in TUNES]
    for tune, path in zip(TUNES, songs, strict=True):
        if not path.exists():
            with written_whole(path) as draft:
                write_sound(draft, path.suffix, [play(tune)])
    return songs
