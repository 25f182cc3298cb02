import cutscore
from cutscore.cli.make import show_plan
from cutscore.cli.options import Json, Output, Overwrite, Seed
from cutscore.cli.terminal import progress_bars


def demo(output: Output = "demo.mp4", seed: Seed = None, overwrite: Overwrite = False, json: Json = False) -> None:
    """Run the main job on generated material."""
    with progress_bars() as progress:
        plan = cutscore.demo(output=output, seed=seed, overwrite=overwrite, progress=progress)
    show_plan(plan, output, json=json)
