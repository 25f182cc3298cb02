from typing import Annotated

import typer

import cutscore
from cutscore.cli.options import Json, Overwrite
from cutscore.cli.terminal import print_json, progress_bars, say

Data = Annotated[str, typer.Argument(help="The data folder, laid out as the model's page in docs/ says.")]
Folder = Annotated[str, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write the model.")]

train = typer.Typer(help="Rebuild a shipped model, on our data or yours.", no_args_is_help=True)
evaluate = typer.Typer(help="Measure a model, on our data or yours.", no_args_is_help=True)


@train.command("matcher")
def train_matcher(data: Data, output: Folder = "matcher", seed: int = 0, overwrite: Overwrite = False) -> None:
    """Train MDNN, PDSM, PDCC and the mood heads."""
    with progress_bars() as progress:
        files = cutscore.train("matcher", data, output=output, seed=seed, overwrite=overwrite, progress=progress)
    say(*(f"Wrote {file}" for file in files))


@evaluate.command("matcher")
def evaluate_matcher(
    data: Data,
    repeats: Annotated[int, typer.Option(metavar="N", help="How often to cross-validate.")] = 3,
    seed: int = 0,
    json: Json = False,
) -> None:
    """Ranking accuracy by grouped cross-validation, with controls."""
    with progress_bars() as progress:
        figures = cutscore.evaluate("matcher", data, seed=seed, repeats=repeats, progress=progress)
    if json:
        print_json(figures)
        return
    for figure in figures:
        interval = "({:.3f} to {:.3f})".format(*figure.interval) if figure.interval else ""
        say(f"{figure.name:48} {figure.value:6.3f} {interval:20} n = {figure.count}")
