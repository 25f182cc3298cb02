"""Rendering a plan as a video: its picture joined from copied and encoded spans, and its sound."""

from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from cutscore.core import Progress
from cutscore.media.joining import joined_picture
from cutscore.media.other_tracks import other_tracks
from cutscore.media.sound_copy import copied_sound, whole_sound
from cutscore.media.untouched import layout_for, untouched_picture
from cutscore.media.writer import Packets, created, encoded_sound, interleave, write_sound
from cutscore.plan import Plan
from cutscore.rendering.encoding import Encoding
from cutscore.rendering.recipes import recipes_of
from cutscore.rendering.soundtrack import sound_recipe, soundtrack
from cutscore.rendering.span_cache import SpanCache, kept_or_made, span_cache
from cutscore.rendering.spans import layout_of
from cutscore.request import EncodeOptions


def write_video(plan: Plan, path: Path, suffix: str, options: EncodeOptions, progress: Progress) -> None:
    """Write `plan` to `path`, in the container format that `suffix` names."""
    first, others = plan.shots[0], list[Packets]()
    suffix = layout_for(first.source, suffix) if plan.picture.untouched else suffix
    with created(path, suffix) as container, ExitStack() as held:
        if plan.picture.untouched:
            picture = held.enter_context(untouched_picture(container, first.source))
            sound = encoded_sound(container, held.enter_context(soundtrack(plan, progress)))
            others = [held.enter_context(other_tracks(container, first.source, with_sound=bool(first.sound)))]
        else:
            cache = held.enter_context(span_cache())
            layout = layout_of(plan, options, cache.format_of)
            recipes = recipes_of(plan, layout)
            under_way = held.enter_context(closing(Encoding(recipes.values(), cache)))
            sound_file = _sound_file(plan, cache, progress)  # It takes one core, while the spans take the rest.
            encoded = dict(zip(recipes, under_way.runs(progress), strict=True))
            runs = [span.run or encoded[span] for span in layout.spans]
            picture = joined_picture(container, runs, layout.picture, plan.picture.rate)
            sound = held.enter_context(copied_sound(container, sound_file))
        interleave(container, _reported(picture, plan, progress), sound, *others)


def _sound_file(plan: Plan, cache: SpanCache, progress: Progress) -> Path:
    def write(draft: Path) -> None:
        with soundtrack(plan, progress) as blocks:
            write_sound(draft, ".mp4", blocks)

    return kept_or_made(
        cache.file_for(*sound_recipe(plan, progress)), partial(whole_sound, seconds=plan.duration), write
    )


def _reported(packets: Packets, plan: Plan, progress: Progress) -> Packets:
    frames = plan.cut_frames[-1]
    for done, packet in enumerate(packets, 1):
        yield packet
        progress("Rendering", min(done, frames), frames)
