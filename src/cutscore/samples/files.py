"""The generated material as files."""

from fractions import Fraction
from pathlib import Path

from cutscore.media.pictures import fitted, frames_of_pixels
from cutscore.media.writer import created, encoded_picture, encoded_sound, interleave
from cutscore.outputs import make_folder, written_whole
from cutscore.progress import Progress
from cutscore.samples.scenes import RATE, SCENES, SIZE, paint
from cutscore.samples.tunes import TUNES, play


def write_samples(folder: Path, progress: Progress) -> tuple[list[Path], list[Path]]:
    """The clips and the songs, made in `folder` unless they are there already."""
    make_folder(folder)
    clips = [folder / f"{scene.name}.mp4" for scene in SCENES]
    songs = [folder / f"{tune.name}.flac" for tune in TUNES]
    for number, (scene, path) in enumerate(zip(SCENES, clips, strict=True)):
        if not path.exists():
            frames = fitted(frames_of_pixels(paint(scene, number), Fraction(RATE)), Fraction(1), SIZE)
            with written_whole(path) as draft, created(draft, path.suffix) as container:
                interleave(container, encoded_picture(container, frames, SIZE, Fraction(RATE)))
            progress("Painting footage", number + 1, len(SCENES))
    for tune, path in zip(TUNES, songs, strict=True):
        if not path.exists():
            with written_whole(path) as draft, created(draft, path.suffix) as container:
                interleave(container, encoded_sound(container, [play(tune)]))
    return clips, songs
