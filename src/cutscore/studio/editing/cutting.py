"""From the user's choices to a cut, through the same jobs that the commands use."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, cast

from cachetools import LRUCache

from cutscore.analysis.cache.analysers import CLIP_ANALYSER
from cutscore.analysis.cache.analysing import analyse_one
from cutscore.core import CutscoreError, Progress, UsageError, log
from cutscore.core.workers.local import LOCAL
from cutscore.edit.finishing import with_finish
from cutscore.edit.footage.copies import Clips
from cutscore.edit.footage.exclusions import FileRange, copies_of
from cutscore.edit.footage.happenings import happenings_in
from cutscore.edit.footage.material import Material, material_of
from cutscore.edit.footage.reading import Footage
from cutscore.edit.plans import editor_for
from cutscore.edit.revising.captions import with_corrections
from cutscore.edit.revising.hands import Cut, Hand, Loss, loss_of, new_hands
from cutscore.edit.revising.recutting import cut_around
from cutscore.edit.revising.reviser import Reviser
from cutscore.jobs.make import Job
from cutscore.media.discovery import Found
from cutscore.plan import Plan, Shot
from cutscore.rendering.timelines.markers import markers_of
from cutscore.request import EditOptions, SongOptions
from cutscore.songs.albums import analyse_songs
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.ranking import Pairing, Ranker
from cutscore.studio.editing.questions import Terms
from cutscore.studio.editing.settings import ProjectResolver, Settings
from cutscore.studio.editing.songs import Offer, from_start, offer_of, offers_of, song_for
from cutscore.studio.editing.sources import Sources, found_in
from cutscore.studio.editing.taste import known_verdicts, project_of
from cutscore.studio.keeping.folders import Folders
from cutscore.studio.keeping.work import Work, id_of, shares_frames

_KEPT_RESULTS = 24
_REMEMBERED_SHOTS = 5000
_FOR_THE_MATERIAL = sorted(EditOptions.model_fields.keys() - {"seed", "title", "font", "look", "variants"})
_FOR_THE_OFFERS = sorted({*SongOptions.model_fields, "splice", "editor"} - {"mood"})


class Cutter:
    """Cuts the work of the project in `folder`, and keeps what it has worked out from one change to the next."""

    def __init__(self, folder: Path, progress: Progress, folders: Folders | None = None) -> None:
        self.folder, self.progress, self.folders = folder, progress, folders or Folders([])
        self.sources, self.terms = Sources(progress), Terms()
        self.losses: list[Loss] = []
        """The choices that the change under way has had to give up."""
        self.seen: LRUCache[str, tuple[Plan, Shot, Hand]] = LRUCache(_REMEMBERED_SHOTS)
        """Each shot that the page has shown, by its id."""
        self._copies: dict[tuple[str, FileRange], list[FileRange]] = {}
        self._kept: LRUCache[str, Any] = LRUCache(_KEPT_RESULTS)

    def begin(self, terms: Terms | None = None) -> None:
        """Get ready for another change."""
        self.terms, self.losses = terms or Terms(), []
        self.sources.look_again()

    def settings(self, work: Work) -> Settings:
        """A font waits while there is no title, and a song to be like while its file is away."""
        liked = [each for each in work.liked if os.path.isfile(self.folder / each)]
        waiting = {"like": liked} | ({} if "title" in work.settings else {"font": None})
        return Settings.read(work.settings | waiting, self.resolver(work))

    def resolver(self, work: Work) -> ProjectResolver:
        """Any thread may use it."""

        def clips() -> set[Path]:
            return {file.path for files in found_in(work.footage, "footage").values() for file in files} - {
                *work.removed
            }

        return ProjectResolver(self.folder, footage=cache(clips))

    def cut(self, work: Work, *, must_fill: bool = False) -> Work:
        """The work with a new cut around all that is held. Unless it `must_fill` its length, it may be shorter."""
        work = self.with_music(work)
        cut = self.cuts(work.with_settings(variants=None), must_fill=must_fill)[0]
        return self.revised(work, cut).but(originals=())

    def cuts(self, work: Work, *, must_fill: bool = False) -> list[Cut]:
        """A new cut for each variant, to the song in use or to a score."""
        song, job = None if work.settings.get("compose") else work.song, self._job(work, must_fill=must_fill)
        if job.request.editor == "paper" and (not song or work.bans):
            raise UsageError("The paper's editor needs a song, and cannot keep to bans.")
        self.progress("Choosing shots", 0, 0)
        songs: list[Pairing] = []
        if song:
            request = job.request.but(mood=None, splice=job.request.splice and work.song_start is None)
            job = replace(job, request=request.but(song_length=None, tempo=None, artist=None, genre=None))
            songs = job.best_songs([Found(song, named=True, track=work.track)], self.progress)
            offers = [offer for offer in self.offers(work) if work.uses(offer.source, offer.track)]
            songs = [replace(each, wish=offers[0].wish) for each in songs] if offers else songs  # For the same reason.
            songs = songs if work.song_start is None else [from_start(each, work.song_start) for each in songs]
        drafts, held = job.ready_for(songs, self.progress).drafts(songs, self.progress), self._held(work)
        if not held:
            return [Cut(plan, new_hands(plan.shots)) for plan in job.finished(drafts, self.progress)]
        return [self._around(job, draft, cast(Plan, work.plan), held) for draft in drafts]

    def revised(self, work: Work, cut: Cut) -> Work:
        self.losses += cut.losses
        return work.with_cut(cut)

    def reviser(self, work: Work) -> Reviser:
        """For the work's plan, some of whose clips may have left the footage."""
        if work.plan is None:
            raise CutscoreError("There is no cut yet.")
        settings = self.settings(work)
        # With no length to fill, only sound footage is on offer, and a ban cannot leave too little.
        material = self._material(work, settings.but(length=None, show=()), anew=False)
        return Reviser(work.plan, material, settings, self.progress, hands=work.hands, beats=self._beats(work.plan))

    def whole_reviser(self, work: Work) -> Reviser:
        """For a plan that has all its files."""
        work.check_originals()
        reviser = self.reviser(work)
        if lost := {shot.source for shot in reviser.plan.shots} - reviser.maker.clips.keys():
            raise CutscoreError(f"{min(lost)}: is in the cut, but not among the usable footage")
        return reviser

    def footage(self, work: Work, *, anew: bool = False) -> tuple[str, Footage]:
        """The footage with the work's bans, and a key that stands for it. A ban holds in every copy of its clip."""
        key, footage = self.sources.footage(work, self.settings(work), anew=anew)
        held = [shot.source_range for shot, _ in work.held]
        clips = dict(zip(footage.story.paths, footage.story.clips, strict=True))
        bans = [ban for ban in work.bans if ban.source in clips and ban.start < clips[ban.source].facts.duration]
        self._copies |= {(key, ban): self._copies_of(ban, clips) for ban in work.bans if (key, ban) not in self._copies}
        copies = [copy for ban in work.bans for copy in self._copies[key, ban] if not shares_frames(copy, held)]
        return key, replace(footage, bans=[*bans, *footage.bans, *copies])

    def offers(self, work: Work) -> list[Offer]:
        """Best first. Whatever the settings say, a picked song is on offer while its file is among the music."""
        settings, own = self.settings(work), self.sources.usable(work, "music")
        files = [] if settings.library else [replace(file, named=False) for file in own]
        if not (files or settings.library):
            return []
        key, footage = self.sources.footage(work, settings, anew=True)
        material = self._material(work.but(bans=()), settings.but(length=None, show=()), anew=True)
        key = id_of(key, settings.matcher, material.prominence.tolist())
        ranker = self._known(lambda: Ranker(load_matcher(settings.matcher), footage.story, material.prominence), key)
        editor = editor_for(material, ranker, settings)
        usable = editor.usable_seconds
        facts = key, usable, [getattr(settings, name) for name in _FOR_THE_OFFERS]
        self.progress("Ranking songs", 0, 0)
        offers = self._known(
            lambda: offers_of(editor, files, settings, self.progress),
            "offers",
            self.sources.key_of(files),
            facts,
            # The work's own pick is left out, or the list would change under the pointer with each song that is tried.
            [each for each in known_verdicts() if each.project != project_of(self.folder, work)],
        )
        song = work.song
        is_there = song and (song.exists() if settings.library else song in {file.path for file in own})
        if song and is_there and work.is_song_picked and not any(work.uses(each.source, each.track) for each in offers):
            analysed = analyse_songs([Found(song, named=True, track=work.track)], self.progress)
            return [*offers, offer_of(editor, ranker.rank(analysed, None, usable)[0].pairing)]
        return offers

    def offer(self, work: Work, song: str) -> Offer:
        """The offer with that id."""
        if (offer := next((each for each in self.offers(work) if each.id == song), None)) is None:
            raise CutscoreError("That song is no longer on offer.")
        return offer

    def with_music(self, work: Work) -> Work:
        """The work with the song that its next cut will use, or with none if that is to be a score."""
        work = self.terms.music(work) if self.terms.music else work
        if work.settings.get("compose"):
            return work
        offer = song_for(work, self.offers(work), self.settings(work).length)
        if offer and work.uses(offer.source, offer.track):
            return work.but(track=offer.track)
        if work.song and (work.is_song_picked or (not work.is_scored and work.plan and not work.song.exists())):
            self.losses.append(Loss("song", f"The song {work.song.name}", "it would no longer be among the music"))
        if not offer and work.music:
            log.warning("None of the songs can be used, so a score is composed.")
        return work.with_song(offer.source, offer.track) if offer else work.with_song(None)

    def has_its_music(self, work: Work) -> bool:
        """Whether a work that `with_music` gave has the plan's music."""
        song = None if work.settings.get("compose") else work.song
        return bool(work.plan) and song == getattr(work.plan and work.plan.music, "source", None)

    def _copies_of(self, ban: FileRange, clips: Clips) -> list[FileRange]:
        """The ranges of other `clips` that show what is banned, as an original does that took a proxy's place."""
        if ban.source not in clips and ban.source.is_file():
            with suppress(CutscoreError):
                clips = {**clips, ban.source: analyse_one(ban.source, CLIP_ANALYSER, self.progress)}
        is_there = ban.source in clips and ban.start < clips[ban.source].facts.duration
        return [*copies_of([ban], clips)] if is_there else []

    def _job(self, work: Work, *, must_fill: bool) -> Job:
        settings = self.settings(work)
        try:
            return Job(settings, self._material(work, settings, anew=True))
        except CutscoreError:
            if must_fill or settings.length is None:
                raise
            material = self._material(work, settings.but(length=None), anew=True)
        log.warning("The footage cannot fill %g s, so the cut is shorter.", settings.length)
        return Job(settings.but(length=max(min(material.usable_seconds, settings.length), 1)), material)

    def _material(self, work: Work, options: Settings, *, anew: bool) -> Material:
        settings, (key, footage) = self.settings(work), self.footage(work, anew=anew)
        unbanned = self.sources.footage(work, settings, anew=anew)[1]
        asked, used = ([getattr(each, name) for name in _FOR_THE_MATERIAL] for each in (settings, options))
        happenings = self._known(lambda: happenings_in(unbanned, settings, self.progress), "happenings", key, asked)
        return self._known(
            lambda: material_of(footage, options, happenings), "material", key, asked, used, footage.bans
        )

    def _held(self, work: Work) -> list[tuple[Shot, Hand]]:
        """The held shots that can still be shown. The others are lost."""
        footage, held, replaced = self.footage(work, anew=True)[1], [], work.replaced_files()
        for shot, hand in work.held:
            if shot.source not in footage.story.paths:
                self.losses.append(loss_of(shot, hand, "shot", "its clip would no longer be among the footage"))
            elif shot.source in replaced:
                self.losses.append(loss_of(shot, hand, "shot", "its file has changed"))
            elif shares_frames(shot.source_range, footage.bans):
                self.losses.append(loss_of(shot, hand, "shot", "it shows footage that would be left out"))
            else:
                held.append((shot, hand))
        return held

    def _around(self, job: Job, draft: Plan, old: Plan, held: Sequence[tuple[Shot, Hand]]) -> Cut:
        hands = new_hands(draft.shots, {hand.id for _, hand in held})
        maker = Reviser(draft, job.material, job.request, beats=self._beats(draft)).maker
        plan, hands, losses = cut_around(maker, Cut(draft, hands), old, held, self.progress, is_rough=True)
        plan = with_finish(plan, job.material.story, job.request, self.progress, LOCAL)
        return Cut(with_corrections(plan, hands), hands, losses)

    def _beats(self, plan: Plan) -> list[int]:
        with suppress(CutscoreError):  # The song may be the very file that has gone.
            return [marker.frame for marker in markers_of(plan, self.progress)]
        return []

    def _known[Result](self, make: Callable[[], Result], *facts: object) -> Result:
        """What `make` gives, which is worked out again only if one of the `facts` is new."""
        if (key := id_of(*facts)) not in self._kept:
            self._kept[key] = make()
        return cast(Result, self._kept[key])
