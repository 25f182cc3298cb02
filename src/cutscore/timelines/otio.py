"""OpenTimelineIO's own JSON."""

from fractions import Fraction
from typing import Any

from opentimelineio import opentime, schema

from cutscore.timelines.layout import Clip, Timeline


def write(timeline: Timeline) -> str:
    rate = timeline.rate
    metadata = {"cutscore": {"width": timeline.size[0], "height": timeline.size[1]}}
    document = schema.Timeline(timeline.name, global_start_time=_time(0, rate), metadata=metadata)
    document.tracks.append(_track("Picture", schema.TrackKind.Video, timeline.pictures, rate))
    document.tracks.extend(_track(name, schema.TrackKind.Audio, clips, rate) for name, clips in timeline.sound_tracks)
    document.tracks.markers.extend(
        schema.Marker(marker.name, opentime.TimeRange(_time(marker.frame, rate), _time(0, rate)), marker.colour)
        for marker in timeline.markers
    )
    return document.to_json_string() + "\n"


def _track(name: str, kind: str, clips: list[Clip], rate: Fraction) -> Any:
    track, end = schema.Track(name, kind=kind), 0
    for clip in clips:
        if clip.start > end:
            track.append(schema.Gap(duration=_time(clip.start - end, rate)))
        if clip.dissolve:
            dissolve = schema.TransitionTypes.SMPTE_Dissolve
            track.append(schema.Transition("Dissolve", dissolve, _time(0, rate), _time(clip.dissolve, rate)))
        track.append(_clip(clip, rate))
        end = clip.end
    return track


def _clip(clip: Clip, rate: Fraction) -> Any:
    """It starts on a frame of its own rate, and lasts whole frames of the timeline's."""
    reel, first = clip.reel, clip.reel.timecode.frame
    whole = None
    if reel.duration is not None:
        whole = opentime.TimeRange(_time(first, reel.rate), _time(reel.duration * reel.rate, reel.rate))
    used = opentime.TimeRange(_time(first + clip.source_start * reel.rate, reel.rate), _time(clip.frames, rate))
    metadata = {"cutscore": {"why": clip.note}} if clip.note else {}
    return schema.Clip(clip.name, schema.ExternalReference(clip.url, whole), used, metadata)


def _time(frames: Fraction | int, rate: Fraction) -> Any:
    return opentime.RationalTime(float(frames), float(rate))
