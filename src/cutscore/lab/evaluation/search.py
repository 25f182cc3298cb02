"""`find`, `--show` and `--avoid` on the model-labelled phrases in search_set.toml. No search reads a file's name."""

import tomllib
from pathlib import Path

from cutscore.analysis.cache.embeddings import clip_embeddings
from cutscore.analysis.cache.searching import matches
from cutscore.core import Progress, TimeRange
from cutscore.edit.footage.showing import unwanted_ranges
from cutscore.lab.evaluation.figures import Figure, plain
from cutscore.lab.training.index_files import read_index
from cutscore.media.discovery import Found
from cutscore.request import FootageOptions
from cutscore.request.jobs import EvaluateRequest

SET = Path(__file__).with_name("search_set.toml")


def evaluate_search(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    labels, folder = tomllib.loads(SET.read_text("utf-8")), request.data.absolute() / "footage"
    splits = {folder / row["file"]: row["split"] for row in read_index(folder, "file", "split")}
    clips = clip_embeddings([Found(path, named=True) for path in splits], progress)
    is_first = {}
    for path in clips:
        found = matches(labels["phrases"][path.stem], clips, progress)
        is_first[path] = bool(found) and found[0].range.source == path
    unseen = [is_right for path, is_right in is_first.items() if splits[path] != "train"]
    is_empty = [not matches(phrase, clips, progress) for phrase in labels["absent"]]

    def kept(**options: str) -> set[str]:
        """The clips of which the options leave enough for a shot."""
        unwanted = unwanted_ranges(clips, FootageOptions.read(options), progress)
        wholes = (TimeRange(0, float(clip.facts.duration), path) for path, clip in clips.items())
        return {piece.source.stem for whole in wholes for piece in whole.without(unwanted) if piece.duration > 0.8}

    animals, without_cars = kept(show="animals"), kept(avoid="cars")
    return [
        plain("the right clip comes first", sum(is_first.values()), len(clips)),
        plain("the same, of clips that had no part in the calibration", sum(unseen), len(unseen)),
        plain("nothing is found of what no clip shows", sum(is_empty), len(is_empty)),
        plain("--show animals: clips kept that have none", len(animals - set(labels["animals"])), len(animals)),
        plain("--show animals: clips of animals kept", len(animals & set(labels["animals"])), len(labels["animals"])),
        plain("--avoid cars: clips of cars kept in part", len(without_cars & set(labels["cars"])), len(labels["cars"])),
        plain(
            "--avoid cars: other clips kept", len(without_cars - set(labels["cars"])), len(clips) - len(labels["cars"])
        ),
    ]
