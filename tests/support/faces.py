"""Drawn faces."""

import cv2
import numpy as np

BACKGROUND, LIGHT_SKIN, DARK_SKIN = (70, 90, 110), (225, 175, 150), (110, 70, 50)


def portrait(skin=LIGHT_SKIN):
    """A picture of 320×180 with a face 96 pixels tall, whose middle is at (0.75, 0.5)."""

    def shaded(*colour):
        return (np.array(colour) * skin / LIGHT_SKIN).tolist()

    picture = np.full((180, 320, 3), BACKGROUND, np.uint8)
    cv2.ellipse(picture, (240, 90), (36, 48), 0, 0, 360, skin, -1)
    for x in 225, 255:
        cv2.ellipse(picture, (x, 79), (9, 5), 0, 0, 360, shaded(90, 60, 50), -1)
        cv2.line(picture, (x - 9, 70), (x + 9, 70), shaded(110, 80, 60), 2)
    cv2.ellipse(picture, (240, 100), (7, 2), 0, 0, 360, shaded(160, 110, 90), -1)
    cv2.ellipse(picture, (240, 114), (13, 3), 0, 0, 360, shaded(150, 80, 75), -1)
    return cv2.GaussianBlur(picture, (0, 0), 2)
