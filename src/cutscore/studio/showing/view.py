"""The work as the page needs it: names, ids and keys, and never a way to a file. Times in the cut are frames."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from cutscore.core import nearest_frame
from cutscore.edit.revising.captions import lines_of
from cutscore.edit.revising.shot_maker import Other
from cutscore.media.photos import is_photo
from cutscore.media.pictures import Size
from cutscore.plan import Picture, Plan, Shot, View
from cutscore.songs.taste.verdicts import Verdict
from cutscore.studio.editing.shot_changes import caption_id
from cutscore.studio.editing.songs import Offer
from cutscore.studio.editing.taste import refusals_of, verdict_id
from cutscore.studio.keeping.work import Chosen, Role, Work, id_of
from cutscore.studio.showing.messages import for_page
from cutscore.studio.showing.previews import Previews
from cutscore.studio.showing.survey import Survey

Json = dict[str, Any]
_UNSET = {"length": None, "pace": "normal", "aspect": None, "mood": None, "style": None}  # As the page's controls say.
_SAME_STOP_SECONDS = 0.1


def settings_view(settings: Json) -> Json:
    return _UNSET | {name: value for name, value in settings.items() if value is not None}


def work_view(work: Work, survey: Survey, previews: Previews) -> Json:
    refusals, liked = refusals_of(survey.offers, survey.verdicts), [Path(each).name for each in work.liked]
    return {
        "footage": [_source_view(source, "footage", survey) for source in work.footage],
        "music": [_source_view(source, "music", survey) for source in work.music],
        "songs": [_song_view(work, offer, refusals.get(offer.id)) for offer in survey.offers],
        "taste": [{"id": verdict_id(each), "title": each.name, "opinion": each.opinion} for each in survey.verdicts],
        "songStart": work.song_start,
        "settings": settings_view(work.settings | {"like": liked or None}) | {"compose": work.is_scored},
        "bans": [{"id": id_of(ban), **_range_view(ban.source, float(ban.start), float(ban.end))} for ban in work.bans],
        "cut": _cut_view(work, work.plan, survey, previews) if work.plan and survey.is_playable else None,
    }


def start_of(work: Work, offer: Offer) -> float:
    """Seconds into the song of the part that plays, or that would."""
    music = work.plan and work.plan.music
    if music and music.kind == "song" and work.uses(offer.source, offer.track):
        return max(float(music.excerpts[0].source_start) - offer.offset, 0)
    return offer.start


def other_view(other: Other, picture: Picture, previews: Previews) -> Json:
    return _shot_view(other.shot, picture, previews) | {"at": other.moment, "isRepeat": other.is_repeat}


def fault_view(path: Path, fault: str | None) -> str | None:
    return fault and for_page(fault.removeprefix(f"{path}: "))


def _source_view(source: Chosen, role: Role, survey: Survey) -> Json:
    path, files = source.source, survey.files.get((role, source))
    faults = [survey.faults[role, file] for file in files or () if (role, file) in survey.faults]
    usable = source.files if files is None else len(files) - len(faults)
    fault = (
        faults[0]
        if files == [path] and faults
        else "holds nothing that can be used"
        if path.exists()
        else "is not there"
    )
    return {
        "id": id_of(path),
        "name": path.name or str(path),
        "files": usable,
        "fault": None if usable else fault_view(path, fault),
    }


def _song_view(work: Work, offer: Offer, refusal: Verdict | None) -> Json:
    return {name: getattr(offer, name) for name in ("id", "title", "artist", "reason")} | {
        "seconds": offer.end,
        "start": start_of(work, offer),
        "inUse": work.uses(offer.source, offer.track) and not work.is_scored,
        "isShort": not offer.lasts(work.settings.get("length")),
        "isLiked": any(f"/{offer.source.as_posix()}".endswith(f"/{each}") for each in work.liked),
        "refusal": refusal and verdict_id(refusal),
    }


def _cut_view(work: Work, plan: Plan, survey: Survey, previews: Previews) -> Json:
    picture, sound, title = plan.picture, previews.sound(plan), plan.title

    def frames(start: Any, end: Any) -> Json:
        return {"start": nearest_frame(start, picture.rate), "end": nearest_frame(end, picture.rate)}

    captions = [
        {"id": caption_id(work, line), "text": line.words.text, "isCorrected": line.is_corrected}
        | frames(line.shown.start, line.shown.end)
        for line in lines_of(plan, work.hands)
    ]
    shots, cuts = [], plan.cut_frames
    for place, (shot, hand) in enumerate(work.shots):
        facts = survey.clips[shot.source].facts if shot.source in survey.clips else None
        shots.append(
            _shot_view(shot, picture, previews)
            | {
                "id": hand.id,
                "start": cuts[place],
                "end": cuts[place + 1],
                "held": hand.held,
                "pinned": bool(hand.held),
            }
            | {
                "clipSeconds": float(facts.duration if facts else shot.source_range.end),
                "isPhoto": is_photo(shot.source),
            }
            | {"sound": shot.sound, "dissolve": shot.dissolve_frames(picture.rate)}
            | {"crop": _crop_view(shot, facts.size if facts else (picture.width, picture.height), picture)}
            | _stops_view(survey, place, cuts[place])
        )
    return {
        "width": picture.width,
        "height": picture.height,
        "rate": float(picture.rate),
        "frames": cuts[-1],
        "music": {"kind": plan.music.kind, "name": plan.music.name},
        "sound": sound,
        "levels": previews.levels(sound),
        "markers": [asdict(marker) for marker in survey.markers],
        "pieces": [{"start": start, "key": key} for start, key in previews.pieces(plan)],
        "title": title and {"text": title.text} | frames(title.start, title.start + title.duration),
        "captions": captions,
        "shots": shots,
    }


def _range_view(clip: Path, start: float, end: float) -> Json:
    return {"clip": id_of(clip), "name": clip.name, "from": start, "to": end}


def _shot_view(shot: Shot, picture: Picture, previews: Previews) -> Json:
    facts = {"speed": float(shot.speed), "why": shot.why, "thumbnail": previews.thumbnail(shot, picture)}
    return _range_view(shot.source, float(shot.source_start), float(shot.source_range.end)) | facts


def _crop_view(shot: Shot, size: Size, picture: Picture) -> Json:
    """Where the shot's first frame looks, and how much a crop sees at a zoom of 1, as shares of the whole frame."""
    view, trim, (width, height) = next(iter(shot.views), View()), shot.trim, shot.trim.size_of(size)
    wider = width * picture.height / (height * picture.width)
    return {
        "x": trim.left + view.x * trim.kept[0],
        "y": trim.top + view.y * trim.kept[1],
        "zoom": max(view.zoom, 1),
        "width": trim.kept[0] * min(1 / wider, 1),
        "height": trim.kept[1] * min(wider, 1),
    }


def _stops_view(survey: Survey, place: int, cut: int) -> Json:
    """How far the cut that opens a shot can move, and the beats on the way."""
    if not place or survey.reviser is None:
        return {"reach": [cut, cut] if place else None, "stops": [cut] * bool(place)}
    reach, maker = survey.reviser.reach(place), survey.reviser.maker
    beats = maker.beats[(maker.beats >= reach.start) & (maker.beats < reach.stop)]
    others = beats[abs(beats - cut) > _SAME_STOP_SECONDS * maker.rate]
    return {"reach": [reach[0], reach[-1]], "stops": sorted([cut, *others.tolist()])}
