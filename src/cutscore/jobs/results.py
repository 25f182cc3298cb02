"""The files that `make` writes for each variant: a video, its plan and perhaps a storyboard and subtitles."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from cutscore.core import Progress
from cutscore.core.outputs import Writer, check_targets, deliver
from cutscore.media.discovery import Found, is_own_output
from cutscore.media.writer import VIDEO_FORMATS
from cutscore.plan import Plan
from cutscore.plan.storage import plan_path_for, plan_writer
from cutscore.rendering.formats import write_rendering
from cutscore.request import MakeRequest

OUTPUT_SUFFIXES = (*VIDEO_FORMATS, ".json")


def result_files(request: MakeRequest) -> list[Path]:
    return [path for plan_path, renderings in _targets(request) for path in (*renderings, plan_path)]


def check_results_against(request: MakeRequest, clips: list[Found], songs: Sequence[Found]) -> list[Found]:
    """Check that the results can be written, and return the clips less any earlier results that these will replace."""
    targets = {file.resolve() for file in result_files(request) if os.path.exists(file)}
    replaced = {clip.path for clip in clips if targets and clip.path.resolve() in targets and is_own_output(clip.path)}
    kept = [clip for clip in clips if clip.named or clip.path not in replaced]
    inputs = [*(file.path for file in (*(kept or clips), *songs)), *request.like]
    check_targets(result_files(request), inputs=inputs, overwrite=request.overwrite)
    return kept or clips


def write_results(
    request: MakeRequest, plans: Sequence[Plan], progress: Progress, digests: Mapping[Path, str] | None = None
) -> None:
    """Write all the files, or none. `digests` are those of the plans' sources, if they are known already."""
    if (music := plans[0].music).kind == "song":  # One from the library was not known before.
        check_targets(result_files(request), inputs=[music.source], overwrite=True)
    render = partial(write_rendering, encoding=request, progress=progress)
    writers: dict[Path, Writer] = {}
    for plan, (plan_path, renderings) in zip(plans, _targets(request), strict=True):
        writers |= {path: partial(render, plan, suffix=path.suffix) for path in renderings}
        writers |= plan_writer(plan, plan_path, digests)
    deliver(writers, overwrite=request.overwrite)


def variant_name(output: Path, variant: int) -> Path:
    """NAME for the first variant, then NAME-2, NAME-3 and so on."""
    suffix = ".cutscore.json" if output.name.endswith(".cutscore.json") else output.suffix
    return output if variant == 1 else output.with_name(f"{output.name.removesuffix(suffix)}-{variant}{suffix}")


def _targets(request: MakeRequest) -> Iterator[tuple[Path, list[Path]]]:
    """For each variant, where its plan goes, and all that is rendered from it."""
    for path in (variant_name(request.output, variant) for variant in range(1, request.variants + 1)):
        pictures = [path.with_suffix(".storyboard.png")] * request.storyboard
        if path.suffix.lower() == ".json":
            yield path, pictures
        else:
            yield plan_path_for(path), [path, *pictures, *[path.with_suffix(".srt")] * request.captions]
