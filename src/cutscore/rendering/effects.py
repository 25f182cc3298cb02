"""What can be done to a frame's pixels."""

from functools import lru_cache

import cv2
import numpy as np

from cutscore.media.colour import Colour
from cutscore.media.pictures import Frame, Size
from cutscore.media.planes import Planes, frame_of, planes_of

_GAMMA, _HDR_GAMMA = 1.6, 1.9  # Stops of light for each doubling of the odds of a middle tone's level.
_KEPT_TABLES = 8  # Two for each encoder at work, since a dissolve shows two shots.


def windowed(planes: Planes, left: float, top: float, scale: float, size: Size) -> Planes:
    """A picture of `size`, each of whose pixels covers `scale` of the source's, from the corner (left, top)."""
    shift = (scale - 1) / 2  # OpenCV counts from pixels' centres.
    pictures, flags = [], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for plane, step in zip(planes, (1, 2, 2), strict=True):
        matrix = np.array([[scale, 0, left / step + shift], [0, scale, top / step + shift]])
        plane_size = size[0] // step, size[1] // step
        pictures.append(cv2.warpAffine(plane, matrix, plane_size, None, flags, cv2.BORDER_REPLICATE))
    return Planes(*pictures)


def exposed(frame: Frame, stops: float, colour: Colour) -> Frame:
    """The frame with its middle tones brighter by `stops`, while black and the peak stay where they are."""
    return frame_of(Planes(*map(cv2.LUT, planes_of(frame), _exposure_tables(stops, colour), strict=True)), colour)


def blended(under: Frame, over: Frame, share: float, colour: Colour) -> Frame:
    """A mix of two frames, of which `share` (0 to 1) is `over`."""
    pairs = zip(planes_of(under), planes_of(over), strict=True)
    return frame_of(Planes(*(cv2.addWeighted(low, 1 - share, high, share, 0) for low, high in pairs)), colour)


def darken(planes: Planes, share: float, colour: Colour) -> None:
    """Change the planes, by mixing in `share` (0 to 1) of black."""
    for plane, black in zip(planes, (colour.black, colour.grey_chroma, colour.grey_chroma), strict=True):
        cv2.addWeighted(plane, 1 - share, plane, 0, share * black, plane)


@lru_cache(_KEPT_TABLES)
def _exposure_tables(stops: float, colour: Colour) -> Planes:
    """For each plane, what each code becomes. OpenCV wants a row for every value of eight or sixteen bits."""
    kind = np.uint8 if colour.bits == 8 else np.uint16
    codes, span = np.arange(np.iinfo(kind).max + 1).clip(max=2**colour.bits - 1), colour.peak - colour.black
    level, power = ((codes - colour.black) / span).clip(0, 1), 2 ** (stops / (_HDR_GAMMA if colour.is_hdr else _GAMMA))
    luma = colour.black + span * level * power / (1 + (power - 1) * level)
    chroma = colour.grey_chroma + (codes - colour.grey_chroma) * np.sqrt(power)
    return Planes(*(table.round().clip(0, codes[-1]).astype(kind) for table in (luma, chroma, chroma)))
