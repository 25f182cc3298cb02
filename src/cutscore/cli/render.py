from typing import Annotated

import typer

import cutscore
from cutscore.cli.options import Draft, Encode, Hardware, Json, Output, Overwrite
from cutscore.cli.summary import show_plan
from cutscore.cli.terminal import progress_bars


def render(
    plan: Annotated[str, typer.Argument(help="A .cutscore.json file.")],
    output: Output,
    draft: Draft = False,
    hardware: Hardware = False,
    encode: Encode = False,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Render a saved, perhaps edited, plan."""
    with progress_bars() as progress:
        rendered = cutscore.render(
            plan, output=output, draft=draft, hardware=hardware, encode=encode, overwrite=overwrite, progress=progress
        )
    show_plan(rendered, output, json=json)
