"""Rendering a saved, perhaps edited, plan."""

from cutscore.errors import PlanError
from cutscore.jobs.inputs import PathLike, as_path
from cutscore.media.writer import VIDEO_FORMATS
from cutscore.outputs import check_suffix, check_writable, written_whole
from cutscore.plan.model import Plan
from cutscore.plan.storage import load_plan
from cutscore.progress import Progress, quiet
from cutscore.rendering.video import check_shots, write_video


def render(plan: Plan | PathLike, *, output: PathLike, overwrite: bool = False, progress: Progress = quiet) -> Plan:
    """Write the video that `plan`, a `Plan` or its file, describes."""
    target = as_path(output)
    check_suffix(target, VIDEO_FORMATS)
    name, plan = ("the plan", plan) if isinstance(plan, Plan) else (plan, load_plan(as_path(plan)))
    check_writable(target, inputs=plan.sources, overwrite=overwrite)
    try:
        check_shots(plan)
        with written_whole(target) as draft:
            write_video(plan, draft, target.suffix, progress)
    except PlanError as error:
        raise PlanError(f"{name}: {error}") from error
    return plan
