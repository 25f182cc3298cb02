"""Measures upright crops against outlines of the subject, beside a centred crop and a detector on every frame."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path

import numpy as np

from cutscore.analysis.models.detector import DETECTOR_AREA, things_in
from cutscore.analysis.subjects.boxes import areas, centres
from cutscore.analysis.subjects.observing import CONFIDENCE
from cutscore.core import Floats, Progress
from cutscore.core.scratch import scratch_folder
from cutscore.jobs.make import make
from cutscore.jobs.render import render
from cutscore.lab.evaluation.figures import Figure, pooled, with_interval
from cutscore.lab.training.index_files import read_index
from cutscore.media.discovery import SONGS, find
from cutscore.media.pictures import pixels_from
from cutscore.media.shots import shot_frames, shot_thumbnails, shown_size
from cutscore.plan import Plan, Shot, View
from cutscore.plan.shot import STABILISING_ZOOM
from cutscore.request.jobs import EvaluateRequest

_ASPECT = Fraction(9, 16)
_ENOUGH = 0.8  # Of the most of the subject that a full-height crop could hold.
_WHITE = 128
_CONFIDENT = 0.7
_STILL = 0.01  # Crop widths a second.

type _Sums = dict[str, tuple[float, int]]


def evaluate_crops(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    """Figures for the folder `subjects`, each of whose clips is cut to the first song of the folder `songs`."""
    folder, song = request.data / "subjects", find([request.data / "songs"], SONGS)[0].path
    rows, values = read_index(folder, "file", "mask", "group"), defaultdict(list)
    with scratch_folder() as scratch:
        for done, row in enumerate(rows, 1):
            plan = make(folder / row["file"], music=song, aspect="9:16", output=scratch / f"{done}.json")
            for way, each in _with_baselines(plan).items():
                for name, value in crop_measures(each, folder / row["mask"], scratch / "masks.mp4").items():
                    values[name + way].append(value)
            progress("Cropping", done, len(rows))
    groups = [row["group"] for row in rows]
    return [with_interval(name, np.array(sums), groups, pooled) for name, sums in values.items()]


def crop_measures(plan: Plan, mask: Path, output: Path) -> _Sums:
    """Each measure of a plan of one clip, as a sum and a count. It is rendered to `output` with `mask` for the clip."""
    render(plan.but(shots=tuple(shot.but(source=mask) for shot in plan.shots)), output=output, overwrite=True)
    held = np.array([(shown, best) for shown, best in _held_areas(plan, mask, output) if best])
    size, rate = shown_size(mask), float(plan.picture.rate)
    paths = [
        _path(shot, np.arange(count) / rate, _ASPECT * size[1] / size[0]) for shot, _, count, _ in plan.visible_shots
    ]
    speed, acceleration, jerk = (
        abs(np.concatenate([np.diff(path, order) for path in paths])) * rate**order for order in (1, 2, 3)
    )
    series = {
        "frames that hold the subject": held[:, 0] >= _ENOUGH * held[:, 1],
        "frames in a wider view": np.concatenate(
            [[each.shot.crop_zoom < 1] * each.frames for each in plan.visible_shots]
        ),
        "frames in which the crop is still": speed < _STILL,
        "travel in crop widths a second": speed,
        "acceleration in crop widths a second squared": acceleration,
        "jerk in crop widths a second cubed": jerk,
    }
    return {name: (float(values.sum()), len(values)) for name, values in series.items()}


def _with_baselines(plan: Plan) -> dict[str, Plan]:
    centred = tuple(shot.but(views=()) for shot in plan.shots)
    detected = tuple(_detected(shot, count, plan.picture.rate) for shot, _, count, _ in plan.visible_shots)
    return {"": plan, ", centred": plan.but(shots=centred), ", a detector on every frame": plan.but(shots=detected)}


def _detected(shot: Shot, count: int, rate: Fraction) -> Shot:
    """Aimed at the largest confident thing of each frame. With none, it stays where it was."""
    views, x = [], 0.5
    pictures = shot_thumbnails(shot.source, shot.source_start, count=count, rate=rate, area=DETECTOR_AREA)
    for frame, things in enumerate(map(things_in, pictures)):
        if len(sure := things[things[:, CONFIDENCE] >= _CONFIDENT]):
            x = float(centres(sure)[areas(sure).argmax(), 0])
        views.append(View(time=float(frame / rate), x=x))
    return shot.but(views=tuple(views))


def _held_areas(plan: Plan, mask: Path, rendered: Path) -> Iterator[tuple[float, float]]:
    """For each frame, the mask's white pixels that the result shows, and the most that a full-height crop could."""
    size, canvas, rate = shown_size(mask), (plan.picture.width, plan.picture.height), plan.picture.rate
    results = shot_frames(rendered, Fraction(0), count=plan.cut_frames[-1], rate=rate, canvas=canvas)
    window = np.ones(round(size[1] * _ASPECT))
    for shot, _, count, _ in plan.visible_shots:
        enlargement = canvas[1] / size[1] * shot.crop_zoom * (STABILISING_ZOOM if shot.steady else 1)
        fill = round(canvas[1] * (1 - shot.crop_zoom) / 2)  # The blurred fill does not count.
        masks = shot_frames(mask, shot.source_start, count=count, rate=shot.source_rate(rate), canvas=size)
        for whole, result in zip(masks, islice(results, count), strict=True):
            columns = (pixels_from(whole)[..., 1] > _WHITE).sum(axis=0)
            shown = (pixels_from(result)[fill : canvas[1] - fill, :, 1] > _WHITE).sum()
            yield shown / enlargement**2, np.convolve(columns, window, "valid").max()


def _path(shot: Shot, times: Floats, width: Fraction) -> Floats:
    """The crop's middle, in widths of a full-height crop, which is the share `width` of the picture."""
    views, half = shot.views or (View(),), min(float(width) / shot.crop_zoom, 1) / 2
    middles = np.interp(times, [view.time for view in views], [view.x for view in views])
    return middles.clip(half, 1 - half) / float(width)
