"""How a shot is framed by what the skim saw. `close_looks.py` then aims a crop better."""

from cutscore.analysis.footage.story import ClipRange
from cutscore.analysis.footage.trims import trim_for
from cutscore.edit.footage.material import Material
from cutscore.edit.framing.panoramas import is_panned, needs_pan, pan
from cutscore.edit.retouching import WORTH_STABILISING, drifting, resting_view
from cutscore.media.pictures import Size, has_shape_of
from cutscore.plan import Picture, Plan, Shot
from cutscore.plan.shot import NO_TRIM


def roughly_framed(shot: Shot, span: ClipRange, material: Material, picture: Picture, *, is_filled: bool) -> Shot:
    """The shot, which shows `span`, with its trim, crop and views. `is_filled` says that an aspect was asked for."""
    story, canvas = material.story, (picture.width, picture.height)
    clip = story.clips[span.source]
    trim = trim_for(clip, float(span.start), float(span.end))
    is_other_shape = not has_shape_of(clip.facts.size, canvas)
    if trim != NO_TRIM and not (is_filled or is_other_shape or clip.facts.is_photo or _is_shaky(material, span.source)):
        trim = NO_TRIM  # The clip is shown as its owner knows it, and can be copied.
    size = trim.size_of(clip.facts.size)
    shot = shot.but(trim=trim, crop=is_filled and (is_other_shape or not has_shape_of(size, canvas)))
    if not (shot.crop or clip.facts.is_photo):
        return shot
    view = resting_view(story, story.segments_in(span), trim)
    if not clip.facts.is_photo:
        return shot.but(views=(view,))
    if needs_pan(size, canvas):
        return shot.but(crop=True, views=pan(view, float(shot.duration), size, canvas))
    return shot.but(views=drifting(view, float(shot.duration)))


def needs_aim(shot: Shot, size: Size, canvas: Size) -> bool:
    """Whether a shot, whose trim leaves a picture of `size`, has a crop that should follow its subject."""
    return shot.crop and not is_panned(shot) and not has_shape_of(size, canvas)


def is_cropped_to_aspect(plan: Plan) -> bool:
    """Whether the plan was made for an aspect. A panorama is cropped in any plan."""
    return any(shot.crop and not is_panned(shot) for shot in plan.shots)


def _is_shaky(material: Material, clip: int) -> bool:
    """Whether any shot of the clip may be stabilised, which would make its bars sway."""
    segments = material.story.segments_in(material.story.whole(clip))
    return bool(material.appraisal.shake[segments].max() > WORTH_STABILISING)
