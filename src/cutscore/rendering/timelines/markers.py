"""Where the beats, bars and sections of a plan's music fall in its picture."""

from cutscore.analysis.cache.analysers import SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_one
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats, Progress, nearest_frame
from cutscore.media.cue_sheets import CueSheets
from cutscore.media.discovery import Found
from cutscore.plan import Plan, Song
from cutscore.rendering.timelines.layout import Marker, as_text
from cutscore.songs.albums import analyse_songs

_EARLY_SECONDS = 0.02  # An excerpt starts on a beat only to within this.
_SHORTEST_SECTION_SECONDS = 1


def markers_of(plan: Plan, progress: Progress) -> list[Marker]:
    """The markers in order, at most one to a frame: a section's replaces a bar's, and a bar's replaces a beat's."""
    music = plan.music
    if music.kind == "song":
        song, start = _analysis_of(music, progress)
        beats, bars, openings = (_heard(music, times, start) for times in (song.beats, song.downbeats, song.sections))
        openings = [0, *(time for time in openings if time > _SHORTEST_SECTION_SECONDS)]
        sections = [(time, f"Section {number}") for number, time in enumerate(openings, 1)]
    else:
        beats = music.beat_times().tolist()
        bars = music.bar_times().tolist()
        sections = [(float(music.seconds_at(each.beat)), _titled(each.name)) for each in music.sections]

    def frame(time: float) -> int:
        return max(nearest_frame(time, plan.picture.rate), 0)

    markers = [
        *(Marker(frame(time), "beat", "Beat") for time in beats),
        *(Marker(frame(time), "bar", f"Bar {number}") for number, time in enumerate(bars, 1)),
        *(Marker(frame(time), "section", name) for time, name in sections),
    ]
    by_frame, frames = {marker.frame: marker for marker in markers}, plan.cut_frames[-1]
    return [by_frame[at] for at in sorted(by_frame) if at < frames]


def _analysis_of(song: Song, progress: Progress) -> tuple[SongAnalysis, float]:
    """The analysis of the album's track that holds every excerpt, or else of the whole file, and where that starts."""
    starts = [excerpt.source_start for excerpt in song.excerpts]
    for track in CueSheets().tracks_of(song.source):
        if track.start <= min(starts) and (track.end is None or max(starts) < track.end):
            return analyse_songs([Found(song.source, named=True, track=track.number)], progress)[track], float(
                track.start
            )
    return analyse_one(song.source, SONG_ANALYSER, progress), 0


def _titled(name: str) -> str:
    """A score's sections are lettered, or named with a word such as "ending"."""
    return as_text(name.capitalize() if len(name) > 2 else f"Section {name}")


def _heard(song: Song, times: Floats, start: float) -> list[float]:
    """When in the result each of the song's `times` is heard, if it is. They are seconds from `start` in its file."""
    return sorted(
        float(excerpt.start) + offset
        for excerpt in song.excerpts
        for offset in (times - (float(excerpt.source_start) - start)).tolist()
        if -_EARLY_SECONDS <= offset < float(excerpt.duration)
    )
