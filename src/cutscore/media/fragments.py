"""Short silent videos that a browser joins end to end as it plays them."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av

from cutscore.media.container import file_url
from cutscore.media.encoders import X264_DRAFT
from cutscore.media.pictures import Frame, Size
from cutscore.media.writer import encoded_picture, interleave

# The layout of MP4 that Media Source Extensions accept.
_FRAGMENTED = {"movflags": "frag_keyframe+empty_moov+default_base_moof"}


def write_fragment(path: Path, frames: Iterable[Frame], size: Size, rate: Fraction) -> None:
    with av.open(file_url(path), "w", format="mp4", container_options=_FRAGMENTED) as container:
        interleave(container, encoded_picture(container, frames, size, rate, X264_DRAFT))
