"""From the files that were found to the story that they tell."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from cutscore.analysis.cache.analysers import CLIP_ANALYSER
from cutscore.analysis.cache.analysing import analyse_all
from cutscore.analysis.footage.appraisal import Appraisal, appraise
from cutscore.analysis.footage.clip import ClipAnalysis
from cutscore.analysis.footage.story import Story, story_of
from cutscore.core import CutscoreError, Progress, UsageError, limits, log
from cutscore.edit.footage.copies import LIVE_PHOTO_SECONDS, Clips
from cutscore.edit.footage.dates import pick, with_dates
from cutscore.edit.footage.exclusions import (
    FileRange,
    copies_of,
    excluded_range,
    is_whole,
    whole_files,
    without_proxies,
)
from cutscore.edit.footage.naming import files_named, folders_named, places_named
from cutscore.edit.footage.same_moments import last_stand_in, stand_ins
from cutscore.edit.footage.showing import unwanted_ranges, wishes_of
from cutscore.media.discovery import FOOTAGE, Found, files_under
from cutscore.request import FootageOptions, Moment

_SMALLEST_PHOTO = 400
_MOST_WATCHED = 50  # Of the files of other dates that one exclusion names.


@dataclass(frozen=True)
class Footage:
    """The usable clips as a story, with the ranges of them that must not be shown."""

    story: Story
    bans: Sequence[FileRange] = ()
    unwanted: Sequence[FileRange] = ()
    """What `--show` and `--avoid` leave out. Unlike a ban it gives way to a pin, since a model may be wrong."""

    @cached_property
    def appraisal(self) -> Appraisal:
        """By the skim alone."""
        return appraise(self.story)


def read_footage(
    files: Sequence[Found], options: FootageOptions, progress: Progress, pinned: Collection[Path] = ()
) -> Footage:
    """Analyse the files of the dates asked for, and leave out accidental presses, repeats and our own earlier results.

    Files that are excluded or wholly unwanted are left out too, so they have no say in the format or in the music.
    One that is `pinned` stays, however unwanted.
    """
    library, included = files, included_files(files, options)
    picking = pick(library, options, {*included, *pinned})
    picking.report()
    files = picking.picked
    paths = [file.path for file in files]
    moments = [(moment, path) for moment in options.exclude for path in _files_of(moment, library, paths)]
    excluded = [excluded_range(moment, path) for moment, path in moments]
    gone = whole_files(excluded)
    if clash := gone & included:
        raise UsageError(f"{min(clash)}: is both included and excluded")
    if gone and gone.issuperset(paths):
        raise CutscoreError("too little footage is left: every clip is excluded")
    # Excluded files are analysed too, since their copies are known by what they show.
    unpicked = {path for _, path in moments} - {*paths}
    watched = [file for file in files if file.path not in gone]
    watched += [Found(path, named=False) for path in sorted(gone | unpicked)]
    clips = with_dates(analyse_all(watched, CLIP_ANALYSER, progress), picking.shootings)
    for moment, path in moments:
        if path in clips:
            check_start(moment, path, clips[path])
    whole = [moment for moment in options.exclude if moment.start is None]
    folders = [place for moment in whole for place in (*places_named(moment), *folders_named(moment, library))]
    spreading = without_proxies(excluded, folders, clips)
    proxies = {each.source for each in excluded} - {each.source for each in spreading}
    excluded += _reported_copies(spreading, included, {path: clips[path] for path in clips if path not in proxies})

    gone = whole_files(excluded) | unpicked
    if not (kept := {path: clip for path, clip in clips.items() if path not in gone}):
        raise CutscoreError("too little footage is left: every clip is excluded")
    included_names = {moment.path.name for moment in options.include}
    named = {file.path for file in files if file.named} | {path for path in included if path.name in included_names}
    usable = _usable(kept, named)
    unwanted = unwanted_ranges(usable, options, progress)
    passed_over = {each.source for each in unwanted if each.duration >= float(usable[each.source].facts.duration)}
    passed_over.difference_update(included, pinned)
    if not (story := {path: clip for path, clip in usable.items() if path not in passed_over}):
        raise CutscoreError(f"too little footage is left: all of it is ruled out by {wishes_of(options)}")
    bans, unwanted = ([each for each in ranges if each.source in story] for ranges in (excluded, unwanted))
    return Footage(story_of(story), bans, unwanted=unwanted)


def included_files(files: Sequence[Found], options: FootageOptions) -> set[Path]:
    """The files that `--include` names, which are used whatever their dates."""
    paths = [file.path for file in files]
    return {path for moment in options.include for path in files_named(moment, paths)}


def check_start(moment: Moment, path: Path, clip: ClipAnalysis) -> None:
    """Refuse a moment that starts after the end of the clip at `path`."""
    if (moment.start or 0) >= clip.facts.duration:
        raise CutscoreError(f"{path}: ends at {float(clip.facts.duration):g} s, before {moment.start:g} s")


def _files_of(moment: Moment, files: Sequence[Found], picked: Sequence[Path]) -> list[Path]:
    """Each file that an exclusion names. One outside the footage or its dates counts too, as it may have a copy."""
    footage, folders = [file.path for file in files], set(folders_named(moment, files))
    inside = [path for path in footage if not folders.isdisjoint(path.parents)] if folders else []
    paths = list(dict.fromkeys([*files_named(moment, footage), *inside]))
    places = places_named(moment) if moment.start is None else []
    if not (paths or places):
        raise CutscoreError(f"{moment.path}: is not among the usable footage")
    # Of a folder, which may be a whole archive, only the files that could be exact copies are worth watching.
    sizes = {path.stat().st_size for path in picked}
    if places:
        known = {path.resolve() for path in footage}
        held = (file for place in places for file in files_under(place, FOOTAGE) if file.stat().st_size in sizes)
        paths += [file.absolute() for file in (*filter(Path.is_file, places), *held) if file.resolve() not in known]
    if not paths:
        log.warning("%s: holds none of the footage, so excluding it changes nothing", moment.path)
    if len(picked) < len(files) and len(paths) > _MOST_WATCHED:
        return [path for path in paths if path.stat().st_size in sizes]
    return paths


def _reported_copies(excluded: Sequence[FileRange], included: Collection[Path], clips: Clips) -> list[FileRange]:
    copies = copies_of(excluded, clips)
    for copy, source in copies.items():
        if is_whole(copy) and copy.source in included:
            raise CutscoreError(f"{copy.source}: is included, but shows the same as {source}, which is excluded")
        part = "" if is_whole(copy) else f" from {max(float(copy.start), 0):.1f} to {float(copy.end):.1f} s"
        log.warning("Left out %s%s: it shows what is excluded in %s", copy.source, part, source)
    return list(copies)


def _usable(analysed: Clips, named: Collection[Path]) -> Clips:
    """The clips that are fit for an edit. Each of the others is named in a warning, with the cause."""
    clips, faults = {}, []
    small = {path for path, clip in analysed.items() if clip.facts.is_photo and max(clip.facts.size) < _SMALLEST_PHOTO}
    for path, clip in analysed.items():
        if clip.facts.own_output and path not in named:
            faults.append(f"{path}: was made by cutscore; name the file itself to use it as footage")
        elif path in small and len(small) < len(analysed) and path not in named:
            faults.append(f"{path}: is a thumbnail or an icon, at {max(clip.facts.size)} pixels")
        elif clip.facts.duration < limits.SHORTEST_SECONDS:
            faults.append(f"{path}: lasts only {float(clip.facts.duration):.2g} s")
        else:
            clips[path] = clip
    if not clips:
        raise CutscoreError(f"too little footage: {faults[0]}")
    found = stand_ins(clips)
    for path, stand_in in found.items():
        used = last_stand_in(path, found)
        clips[used] = _with_truer_date(clips[used], analysed[path])
        if path not in named:
            del clips[path]
            faults.append(f"{path}: is {stand_in.relation} of {stand_in.path}; name the file itself to use it too")
    for fault in faults:
        log.warning("Skipped %s", fault)
    return clips


def _with_truer_date(clip: ClipAnalysis, replaced: ClipAnalysis) -> ClipAnalysis:
    """A stand-in takes the date of what it replaces, if it has none or that of its export, or is a live movie."""
    ours, theirs = clip.facts.shot_at, replaced.facts.shot_at
    is_live = replaced.facts.is_photo and clip.facts.duration < LIVE_PHOTO_SECONDS
    if theirs and (ours is None or (replaced.facts.tagged_at and (is_live or theirs < ours))):
        return replace(clip, facts=replace(clip.facts, shot_at=theirs))
    return clip
