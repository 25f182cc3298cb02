"""Drawn people that the detector takes for people, and made-up tracks."""

import cv2
import numpy as np

from cutscore.analysis.subjects.tracking import Track

SHIRT, _SKIN, _TROUSERS, _DARK = (230, 20, 20), (225, 175, 150), (30, 40, 90), (40, 28, 20)


def park(size=(320, 180)):
    """Sky over grass, with enough grain for optical flow."""
    width, height = size
    picture = np.full((height, width, 3), (150, 190, 230), np.float32)
    picture[height // 2 :] = 80, 140, 70
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 25, (height, width)), (0, 0), 1.2)
    return (picture + grain[..., None]).clip(0, 255).astype(np.uint8)


def with_people(picture, places, *, top=0.15, height=0.75):
    """The picture with someone in a red shirt at each share of its width. `top` and `height` are shares too."""
    picture, unit = picture.copy(), height * len(picture) / 100
    for place in places:

        def at(x, y, place=place):
            return round(place * picture.shape[1] + x * unit), round(top * len(picture) + y * unit)

        for side in -1, 1:
            cv2.line(picture, at(4 * side, 52), at(8 * side, 95), _TROUSERS, round(8 * unit), cv2.LINE_AA)
            cv2.line(picture, at(8 * side, 98), at(12 * side, 98), _DARK, round(4 * unit), cv2.LINE_AA)
            cv2.line(picture, at(13 * side, 34), at(16 * side, 52), _SKIN, round(4 * unit), cv2.LINE_AA)
            cv2.line(picture, at(9 * side, 21), at(13 * side, 34), SHIRT, round(6 * unit), cv2.LINE_AA)
        cv2.line(picture, at(0, 10), at(0, 20), _SKIN, round(5 * unit))
        cv2.rectangle(picture, at(-9, 18), at(9, 52), SHIRT, -1)
        cv2.circle(picture, at(0, 6), round(6.5 * unit), _DARK, -1, cv2.LINE_AA)
        cv2.ellipse(picture, at(0, 9), (round(5 * unit), round(6 * unit)), 0, 0, 360, _SKIN, -1, cv2.LINE_AA)
        for x in -2, 2:
            cv2.circle(picture, at(x, 8), round(unit), _DARK, -1, cv2.LINE_AA)
    return picture


def track(name, x, y=0.55, size=(0.12, 0.6), *, seconds=(0, 4), speed=0.0, stir=0.0, followed=0.0):
    """A thing whose middle starts at (x, y), and which crosses the picture at `speed` shares of it a second."""
    times = np.arange(10 * seconds[0], 10 * seconds[1] + 1) / 10
    middles = np.column_stack([x + speed * (times - times[0]), np.full(len(times), y)])
    boxes = np.hstack([middles - np.divide(size, 2), middles + np.divide(size, 2)]).clip(0, 1)
    motions = np.hstack([np.tile([speed, 0, max(stir, abs(speed)), followed], (len(times), 1)), middles])
    kind = {"dog": "animal", "horse": "animal", "car": "vehicle", "bicycle": "vehicle"}.get(name, name)
    return Track(kind, name, 1.0, times, boxes, motions)
