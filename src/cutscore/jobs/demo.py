"""The main job on generated material."""

from cutscore.arguments import PathLike
from cutscore.folders import cache_folder
from cutscore.jobs.make import make
from cutscore.plan.model import Plan
from cutscore.progress import Progress, quiet
from cutscore.samples.files import sample_clips, sample_songs

_SECONDS = 20


def demo(
    *,
    output: PathLike = "demo.mp4",
    songs: bool = False,
    seed: int | None = None,
    overwrite: bool = False,
    progress: Progress = quiet,
) -> Plan:
    """Cut generated clips to a score composed for them or, with `songs`, to the best of three generated songs.

    The material stays in the cache folder, so the plan renders again.
    """
    folder = cache_folder() / "demo"
    clips, music = sample_clips(folder, progress), sample_songs(folder) if songs else None
    return make(clips, music=music, output=output, length=_SECONDS, seed=seed, overwrite=overwrite, progress=progress)
