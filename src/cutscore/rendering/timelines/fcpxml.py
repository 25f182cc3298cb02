"""FCPXML 1.10, for Final Cut Pro. Every time is an exact fraction of a second."""

from bisect import bisect_right
from fractions import Fraction
from xml.etree.ElementTree import Element

from cutscore.media.pictures import Size
from cutscore.media.timecode import Timecode
from cutscore.rendering.timelines.layout import Clip, Timeline
from cutscore.rendering.timelines.markup import add, document_of, fill

_DISSOLVE, _DISSOLVE_UID = "Cross Dissolve", "FxPlug:4731E73A-8DAC-4113-9A30-AE85B1761265"


def write(timeline: Timeline) -> str:
    root, rate, clips = Element("fcpxml", version="1.10"), timeline.rate, timeline.pictures
    resources = _Resources(add(root, "resources"))
    project = add(add(root, "event", name=timeline.name), "project", name=timeline.name)
    times = {"duration": timeline.frames / rate, "tcStart": "0s", "tcFormat": _timecode_format(timeline.timecode)}
    spine = add(add(project, "sequence", format=resources.format(timeline.size, rate), **times), "spine")
    # Final Cut centres a dissolve on its edit, so the edit lies halfway through the plan's dissolve.
    edits = [*(clip.start + clip.dissolve // 2 for clip in clips), timeline.frames]
    for clip, first, stop in zip(clips, edits, edits[1:], strict=False):
        if clip.dissolve:
            dissolve = add(spine, "transition", name=_DISSOLVE, offset=clip.start / rate, duration=clip.dissolve / rate)
            effect = resources.once(_DISSOLVE, "effect", name=_DISSOLVE, uid=_DISSOLVE_UID)
            add(dissolve, "filter-video", ref=effect, name=_DISSOLVE)
        _add_picture(spine, resources, clip, first, stop, rate)
    _add_music(spine[0], resources, timeline)
    return document_of(root)


class _Resources:
    """The formats, files and effects that clips refer to. Each method writes one if it is new, and returns its id."""

    def __init__(self, element: Element) -> None:
        self._element = element
        self._ids: dict[object, str] = {}

    def format(self, size: Size, rate: Fraction | None) -> str:
        timing: dict[str, object] = {"frameDuration": 1 / rate} if rate else {"name": "FFVideoFormatRateUndefined"}
        return self.once((size, rate), "format", **timing, width=size[0], height=size[1])

    def asset(self, clip: Clip) -> str:
        media = clip.media
        if media not in self._ids:
            facts: dict[str, object] = {"start": media.origin, "duration": media.duration or Fraction(0)}
            if media.size:
                facts |= {"hasVideo": 1, "format": self.format(media.size, media.rate if media.duration else None)}
            if media.channels:
                facts |= {"hasAudio": 1, "audioSources": 1, "audioChannels": media.channels}
                facts |= {"audioRate": media.sample_rate}
            self.once(media, "asset", name=clip.name, **facts)
            add(self._element[-1], "media-rep", kind="original-media", src=clip.url)
        return self._ids[media]

    def once(self, key: object, tag: str, /, **attributes: object) -> str:
        if key not in self._ids:
            self._ids[key] = f"r{len(self._ids) + 1}"
            add(self._element, tag, id=self._ids[key], **attributes)
        return self._ids[key]


def _add_picture(spine: Element, resources: _Resources, clip: Clip, first: int, stop: int, rate: Fraction) -> None:
    media, tag = clip.media, "asset-clip" if clip.media.duration else "video"
    times = {"offset": first / rate, "start": _clip_time(clip, first, rate), "duration": (stop - first) / rate}
    element = add(spine, tag, ref=resources.asset(clip), name=clip.name, **times)
    if media.duration:
        element.attrib.update(tcFormat=_timecode_format(media.timecode), srcEnable="all" if clip.has_sound else "video")
    fill(element, note=clip.note or None)
    if media.rate != rate:  # Or Final Cut would play 25 frames a second at 24, and slip off the beat.
        add(element, "conform-rate", scaleEnabled=0)
    if clip.is_cropped:
        add(element, "adjust-conform", type="fill")
    if clip.zoom < 1:
        add(element, "adjust-transform", scale=f"{clip.zoom:g} {clip.zoom:g}")


def _add_music(first_picture: Element, resources: _Resources, timeline: Timeline) -> None:
    """Music hangs from the first clip, and is placed by that clip's own clock. Markers ride on the music."""
    opening, rate = timeline.pictures[0], timeline.rate
    lanes = {id(clip): -lane for lane, track in enumerate(timeline.music_tracks, 1) for clip in track}
    elements = []
    for clip in timeline.music:
        names = {"ref": resources.asset(clip), "name": clip.name, "lane": lanes[id(clip)]}
        offset = _clip_time(opening, clip.start, rate)
        times = {"offset": offset, "start": _on_a_sample(clip), "duration": clip.frames / rate}
        elements.append(add(first_picture, "asset-clip", **names, **times, audioRole="music"))
        if fades := {tag: frames for tag, frames in [("fadeIn", clip.fade_in), ("fadeOut", clip.fade_out)] if frames}:
            volume = add(add(elements[-1], "adjust-volume"), "param", name="amount")
            for tag, frames in fades.items():
                add(volume, tag, duration=frames / rate)
    starts = [clip.start for clip in timeline.music]
    for marker in timeline.markers if starts else ():
        place = max(bisect_right(starts, marker.frame) - 1, 0)
        start = _on_a_sample(timeline.music[place]) + (marker.frame - starts[place]) / rate
        add(elements[place], "marker", start=start, duration=1 / rate, value=marker.name)


def _clip_time(clip: Clip, frame: int, rate: Fraction) -> Fraction:
    """Where a frame of the timeline lies on a clip's own clock, which counts seconds from timecode zero."""
    return clip.media.origin + clip.placement.source_time((frame - clip.start) / rate)


def _on_a_sample(clip: Clip) -> Fraction:
    """The clip's start in its file, rounded to a sample, since a time's denominator must fit 32 bits."""
    return Fraction(round(clip.source_start * clip.media.sample_rate), clip.media.sample_rate)


def _timecode_format(timecode: Timecode) -> str:
    return "DF" if timecode.drops else "NDF"
