"""Pictures of things that the image-text model knows by name, for `write_clip` to paint."""

import cv2
import numpy as np

SIZE = (320, 180)


def chessboard(time):
    rows, columns = np.indices(SIZE[::-1])
    is_dark = (rows // 30 + (columns + round(6 * time)) // 30) % 2
    return np.where(is_dark[..., None], (70, 40, 20), (240, 220, 180)).astype(np.uint8)


def rainbow(time):
    picture = np.full((*SIZE[::-1], 3), (170, 215, 250), np.uint8)
    colours = [(230, 20, 20), (250, 140, 0), (250, 230, 0), (20, 170, 40), (20, 70, 230), (130, 30, 170)]
    for band, colour in enumerate(colours):
        cv2.circle(picture, (145 + round(4 * time), 165), 135 - 11 * band, colour, 12, cv2.LINE_AA)
    picture[160:] = 60, 150, 60
    return picture


def smiley(time):
    picture, x = np.full((*SIZE[::-1], 3), 245, np.uint8), 140 + round(5 * time)
    cv2.circle(picture, (x, 90), 80, (250, 210, 0), -1, cv2.LINE_AA)
    for eye in x - 28, x + 28:
        cv2.circle(picture, (eye, 65), 10, (0, 0, 0), -1, cv2.LINE_AA)
    return cv2.ellipse(picture, (x, 100), (45, 38), 0, 10, 170, (0, 0, 0), 6, cv2.LINE_AA)
