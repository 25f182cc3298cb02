"""Moves a frame along one axis: still while it can be, and at an even speed with eased ends when it must move.

Places are in lengths of the frame, so that a pan looks the same whatever the shape of the crop.
"""

import math
from itertools import pairwise

import numpy as np

from cutscore.core import Floats, Ints

STEP_SECONDS = 0.2
"""About how often the operator decides."""

_PLACE_STEP = 0.02
_MOST_PLACES = 201  # A frame that is a mere slit of its picture moves in longer steps.
_MOST_SPEED, _MOST_CHANGE = 30, 10  # Places a step, and places a step in each step: 3 frames a second, within 0.6 s.
# In the unit of `composition.py`, where a subject near the frame's edge costs about 1 a second.
_START_COST = 0.25  # For setting off, and again for stopping.
_MOVING_COST = 0.1  # A second.
_DISTANCE_COST = 0.5  # A frame.
_CHANGE_COST = 0.7  # For a change of speed by a frame a second. Being linear, it keeps a pan's speed even.
_HARSHNESS_COST = 0.08  # For a second at a frame a second squared.
_EASING_SECONDS = 0.35  # On each side of a change of speed.
_SAMPLES_A_STEP = 6
_TOLERANCE = 0.002  # How far the straight lines between keys may be from the eased path.


def places_within(room: float) -> Floats:
    """Where a frame that can travel by `room` may stand, from 0 on. One place is the very middle."""
    return np.linspace(0, room, min(2 * math.ceil(room / _PLACE_STEP / 2) + 1, _MOST_PLACES))


def operated(costs: Floats, times: Floats, places: Floats) -> tuple[Floats, Floats]:
    """The times and places of the few keys of the best path. `costs` is (times, places), for a second in each.

    `times` are evenly spaced, about `STEP_SECONDS` apart. A frame that holds still has one key.
    """
    if len(times) < 2 or len(places) < 2:
        return times[:1], places[[costs.sum(axis=0).argmin()]]
    seconds = float(times[1] - times[0])
    path = places[_cheapest_path(costs * seconds, float(places[1]), seconds)]
    if not np.ptp(path):
        return times[:1], path[:1]
    fine = np.linspace(times[0], times[-1], (len(times) - 1) * _SAMPLES_A_STEP + 1)
    eased = _eased(np.interp(fine, times, path), round(_EASING_SECONDS / seconds * _SAMPLES_A_STEP)).clip(0, places[-1])
    keys = _keys(eased)
    return fine[keys], eased[keys]


def _cheapest_path(costs: Floats, place_step: float, seconds: float) -> Ints:
    """Viterbi's algorithm over speed and place. A shot may open and close in the middle of a pan."""
    count = costs.shape[1]
    speeds = np.arange(-_MOST_SPEED, _MOST_SPEED + 1)
    changes = np.arange(-_MOST_CHANGE, _MOST_CHANGE + 1)
    earlier = (np.arange(len(speeds))[:, None] - changes).clip(0, len(speeds) - 1)  # (speeds, changes)
    change = abs(speeds[:, None] - speeds[earlier]) * place_step / seconds
    steering = _CHANGE_COST * change + _HARSHNESS_COST * change**2 / seconds
    steering += _START_COST * abs(np.sign(speeds)[:, None] - np.sign(speeds[earlier]))
    travelling = _MOVING_COST * seconds * (speeds != 0) + _DISTANCE_COST * abs(speeds) * place_step
    origins = np.arange(count) - speeds[:, None]  # (speeds, places)
    arriving = np.where((origins >= 0) & (origins < count), travelling[:, None], np.inf)
    origins = origins.clip(0, count - 1)

    totals = costs[0] + _START_COST * (speeds != 0)[:, None]
    choices = np.empty((len(costs) - 1, len(speeds), count), np.int8)
    for step, cost in enumerate(costs[1:]):
        options = totals[earlier] + steering[:, :, None]
        choices[step] = options.argmin(axis=1)
        totals = np.take_along_axis(options.min(axis=1), origins, axis=1) + arriving + cost
    speed, place = divmod(int(totals.argmin()), count)
    path = [place]
    for chosen in choices[::-1]:
        place = origins[speed, place]
        speed = earlier[speed, chosen[speed, place]]
        path.append(place)
    return np.array(path[::-1])


def _eased(path: Floats, reach: int) -> Floats:
    """Rounds each corner. A pan that runs into a cut keeps its speed."""
    window = np.hanning(2 * reach + 1)
    return np.convolve(np.pad(path, reach, "reflect", reflect_type="odd"), window / window.sum(), "valid")


def _keys(path: Floats) -> list[int]:
    """Samples between which straight lines stay near the path. Each hold keeps its two ends, so it does not creep."""
    is_still = abs(np.diff(path)) < 1e-9
    keys = [0, *(np.flatnonzero(np.diff(is_still)) + 1).tolist(), len(path) - 1]
    lines = list(pairwise(keys))
    while lines:  # Ramer, Douglas and Peucker.
        first, last = lines.pop()
        errors = abs(path[first : last + 1] - np.linspace(path[first], path[last], last - first + 1))
        if errors.max() > _TOLERANCE:
            keys.append(worst := first + int(errors.argmax()))
            lines += [(first, worst), (worst, last)]
    return sorted(keys)
