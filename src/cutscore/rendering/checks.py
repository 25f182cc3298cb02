"""Refusing a plan that its files cannot fill, before any time goes into rendering it."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from pathlib import Path

from cutscore.composer.synthesis import read_bank
from cutscore.core import CutscoreError, PlanError, TimeRange, log
from cutscore.media.audio import song_samples, song_tags, window
from cutscore.media.photos import is_photo, photo_facts
from cutscore.media.video import opened_video
from cutscore.plan import Plan, Score, Song
from cutscore.plan.shot import OwnSound
from cutscore.rendering.text.drawing import check_title
from cutscore.songs.parts import closing_silence

_COUNTING_RATE = 8000  # Samples a second, when a song is decoded only to find its length.
_SLACK_SECONDS = Fraction(1, 10)  # Decoders differ a little on where a song ends.
_AFTER_SONG_SECONDS = 1  # A splice may end the song this long before the picture.
_AFTER_NOTES_BEATS = 4  # The last chord rings out for this long.
_LEAST_SMOOTH_RATE = Fraction(24)  # Different frames a second, as in a cinema.
_UNSEEN_SHORTFALL = Fraction(99, 100)  # Of that rate. It lets 23.976 pass for 24.


def check_sources(plan: Plan) -> None:
    """Raise a `PlanError` that names the field, if a file is unreadable or too short or the music leaves a gap."""
    _check_shots(plan)
    slack = _SLACK_SECONDS + 1 / plan.picture.rate  # The picture is rounded to whole frames.
    if plan.music.kind == "song":
        _blaming("music, source", song_tags, plan.music.source)
        _check_song_covers(plan, plan.music, slack)
    else:
        _check_score_covers(plan.duration, plan.music, slack)
        if plan.music.soundfont:
            _blaming("music, soundfont", read_bank, plan.music.soundfont)
    if unseen := sum(caption.start >= plan.duration for caption in plan.captions):
        log.warning("%d of the captions start after the picture ends, at %g s.", unseen, plan.duration)
    if plan.title:
        _blaming("title", check_title, plan.title.text, plan.title.font)


def _check_shots(plan: Plan) -> None:
    frame, timing_of = 1 / plan.picture.rate, cache(_clip_timing)
    for number, shot in enumerate(plan.shots, 1):
        (available, rate), used = _blaming(f"shot {number}, source", timing_of, shot.source), shot.source_range
        slack = frame * max(shot.speed, Fraction(1))
        if available is not None and (used.start >= available or used.end > available + slack):
            field = "source_start" if used.start >= available else "duration"
            speed = f" at a speed of {float(shot.speed):g}" * (shot.speed != 1)
            fault = f"runs to {float(used.end):g} s{speed}, but {shot.source} ends at {float(available):g} s"
            raise PlanError(f"shot {number}, {field}: {fault}")
        if plan.picture.untouched and (available is None or used.end < available - frame):
            fault = f"must be all of the video {shot.source}, or the picture cannot be untouched"
            raise PlanError(f"shot 1, duration: {fault}")
        if rate * shot.speed < min(rate, plan.picture.rate, _LEAST_SMOOTH_RATE) * _UNSEEN_SHORTFALL:
            left = f"{float(rate * shot.speed):.3g} of the {float(rate):.4g} frames a second of {shot.source}"
            log.warning("Shot %d repeats frames: its speed leaves %s.", number, left)


def _check_song_covers(plan: Plan, song: Song, slack: Fraction) -> None:
    """The song must play throughout, except where the clips' own sound is heard, and just before the end."""
    picture, own_sounds = TimeRange(0, plan.duration), plan.own_sounds
    heard = [(number, each) for number, each in enumerate(song.excerpts, 1) if each.result_range.overlaps(picture)]
    if not heard:
        raise PlanError(
            f"music, excerpt 1, start: is {float(song.excerpts[0].start):g}, but the picture ends at "
            f"{float(picture.end):g} s; it counts within the result, and `source_start` within the song"
        )
    ends = {number: excerpt.source_time(excerpt.result_range.overlap(picture)) for number, excerpt in heard}
    available = _song_duration(song.source, at_most=max(ends.values()) + 1 + slack)
    covered, last = Fraction(0), heard[0][0]
    for number, excerpt in sorted(heard, key=lambda pair: pair[1].start):
        if excerpt.source_start >= available or ends[number] > available + slack:
            field = "source_start" if excerpt.source_start >= available else "duration"
            fault = f"runs to {float(ends[number]):g} s, past the end of {song.source} at {float(available):g} s"
            raise PlanError(f"music, excerpt {number}, {field}: {fault}")
        if _seconds_muted(TimeRange(covered, excerpt.start), own_sounds) > slack:
            raise PlanError(
                f"music, excerpt {number}, start: leaves silence from {float(covered):g} to {float(excerpt.start):g} "
                "s; start it earlier, add an excerpt, or give the shots there `sound`"
            )
        if excerpt.end > covered:
            covered, last = excerpt.end, number
    is_over, rest = ends[last] >= available - slack, TimeRange(covered, picture.end)
    in_a_breath = closing_silence(float(picture.end)) if song.excerpts[last - 1].fade_out else 0
    if _seconds_muted(rest, own_sounds) > slack + max(_AFTER_SONG_SECONDS * is_over, in_a_breath):
        remedy = "add an excerpt" if is_over else f"add {float(rest.duration):g} s to it, add an excerpt"
        fault = f"ends at {float(covered):g} s, but the picture runs to {float(picture.end):g} s"
        raise PlanError(f"music, excerpt {last}, duration: {fault}; {remedy}, or shorten the shots")


def _check_score_covers(duration: Fraction, score: Score, slack: Fraction) -> None:
    """The score and its notes must last as long as the picture. One with no notes at all is meant to be silent."""
    picture = f"the picture runs to {float(duration):g} s"
    if duration - score.duration > slack:
        fault = f"is {float(score.duration):g} s, but {picture}"
        raise PlanError(f"music, duration: {fault}; lengthen it and add notes, or shorten the shots")
    last_beat = max((note.beat + note.beats for part in score.parts for note in part.notes), default=0)
    if last_beat and float(score.seconds_at(last_beat + _AFTER_NOTES_BEATS)) < duration - slack:
        fault = f"the notes end at {float(score.seconds_at(last_beat)):g} s, but {picture}"
        raise PlanError(f"music, parts: {fault}; add notes, slow the tempo, or shorten the shots")


def _clip_timing(source: Path) -> tuple[Fraction | None, Fraction]:
    """A video's seconds and frames a second. A readable photo, which lasts as long as it is shown, has None and 0."""
    if is_photo(source):
        photo_facts(source)
        return None, Fraction(0)
    with opened_video(source) as video:
        return video.duration(), video.rate


def _song_duration(song: Path, *, at_most: Fraction) -> Fraction:
    """A song's seconds, found by decoding it, since headers and packets only estimate them."""
    blocks = window(song_samples(song, rate=_COUNTING_RATE, channels=1), 0, int(at_most * _COUNTING_RATE))
    return Fraction(sum(map(len, blocks)), _COUNTING_RATE)


def _seconds_muted(gap: TimeRange, own_sounds: Iterable[OwnSound]) -> Fraction:
    """How much of a gap in the music has none of the clips' own sound either."""
    return sum((piece.duration for piece in gap.without(sound.result_range for sound in own_sounds)), Fraction(0))


def _blaming[**P, Result](field: str, read: Callable[P, Result], *args: P.args, **kwargs: P.kwargs) -> Result:
    """Call `read`, and report its failure as a fault in one field of the plan."""
    try:
        return read(*args, **kwargs)
    except CutscoreError as error:
        raise PlanError(f"{field}: {error}") from error
