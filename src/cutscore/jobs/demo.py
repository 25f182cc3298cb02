"""The main job on generated material."""

from cutscore.folders import cache_folder
from cutscore.jobs.inputs import PathLike
from cutscore.jobs.make import make
from cutscore.plan.model import Plan
from cutscore.progress import Progress, quiet
from cutscore.samples.files import write_samples

_SECONDS = 20


def demo(
    *, output: PathLike = "demo.mp4", seed: int | None = None, overwrite: bool = False, progress: Progress = quiet
) -> Plan:
    """Make a short video from generated clips and songs. They stay in the cache folder, so the plan renders again."""
    clips, songs = write_samples(cache_folder() / "demo", progress)
    return make(clips, music=songs, output=output, length=_SECONDS, seed=seed, overwrite=overwrite, progress=progress)
