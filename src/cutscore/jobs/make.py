"""The main job: footage in, a music video out. A batch and the studio take the same steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from cutscore.composer.scoring import with_mood
from cutscore.composer.synthesis import read_bank
from cutscore.core import Progress, quiet
from cutscore.core.outputs import check_suffix
from cutscore.core.workers.local import LOCAL, release_workers
from cutscore.core.workers.pool import Pool
from cutscore.edit.close_looks import finished
from cutscore.edit.footage.happenings import happenings_in
from cutscore.edit.footage.material import Material, material_of
from cutscore.edit.footage.reading import Footage, read_footage
from cutscore.edit.plans import editor_for, plans_to_score, plans_to_song
from cutscore.jobs.calls import public_call
from cutscore.jobs.results import OUTPUT_SUFFIXES, check_results_against, write_results
from cutscore.media.discovery import FOOTAGE, SONGS, Found, find
from cutscore.media.formats import PictureFormat
from cutscore.media.hardware import required_hardware_encoder
from cutscore.plan import Plan
from cutscore.rendering.text.drawing import check_title
from cutscore.request import MakeRequest
from cutscore.songs.choosing import ranked_songs
from cutscore.songs.library.searching import check_library
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.ranking import Pairing, Ranker
from cutscore.songs.taste.hearing import songs_named

_LARGE_AREA = 1280 * 720  # From here on the encoder needs as much memory as the workers hold.


@public_call
def make(request: MakeRequest, *, progress: Progress = quiet) -> Plan:
    """Cut the footage to the best song in `music` or the `library` or, with neither, to a score composed for it.

    The video is written with its plan beside it, or the plan alone if `output` ends in `.json`. Further `variants` go
    to NAME-2, NAME-3 and so on, and the first's plan is returned. docs/editing.md describes the options.
    """
    check_suffix(request.output, OUTPUT_SUFFIXES)
    check_resources(request)
    clips, songs = find(request.footage, FOOTAGE), find(request.music or (), SONGS)
    clips = check_results_against(request, clips, songs)
    job = Job.of(request, read_footage(clips, request, progress), progress)
    plans = job.plans(job.best_songs(songs, progress), progress)
    if plans[0].picture.width * plans[0].picture.height >= _LARGE_AREA:
        release_workers()
    write_results(request, plans, progress)
    return plans[0]


def check_resources(request: MakeRequest) -> None:
    """Refuse a font, SoundFont, library, example, matcher or encoder that cannot be used, before reading footage."""
    if request.title:
        check_title(request.title, request.font)
    if request.soundfont:
        read_bank(request.soundfont)
    if request.library:
        check_library()
    songs_named(request.like)
    if request.hardware:
        required_hardware_encoder(PictureFormat((1280, 720)), Fraction(30))
    load_matcher(request.matcher)


@dataclass(frozen=True)
class Job:
    """A request with its analysed footage. Only `drafts` does without the library, and can run on any worker."""

    request: MakeRequest
    material: Material

    @classmethod
    def of(cls, request: MakeRequest, footage: Footage, progress: Progress, pool: Pool = LOCAL) -> Job:
        """The job for footage that has been skimmed. This looks closely for its events and sentences."""
        return cls(request, material_of(footage, request, happenings_in(footage, request, progress, pool)))

    def __reduce__(self) -> tuple[object, ...]:
        """Leave out the ranker, whose networks cannot be sent to a worker."""
        return type(self), (self.request, self.material)

    def best_songs(self, files: Sequence[Found], progress: Progress, pool: Pool = LOCAL) -> list[Pairing]:
        """The best of `files` or of the library, and a spare for each further variant. Empty if there are no songs."""
        if not (files or self.request.library):
            return []
        usable = editor_for(self.material, self._ranker, self.request).usable_seconds
        ranked = ranked_songs(self._ranker, files, self.request, usable, progress, pool=pool)
        return [entry.pairing for entry in ranked[: self.request.variants]]

    def plans(self, songs: Sequence[Pairing], progress: Progress) -> list[Plan]:
        """A plan for each variant, cut to `songs` or, with none, to a score that is composed for it."""
        return self.finished(self.ready_for(songs, progress).drafts(songs, progress), progress)

    def ready_for(self, songs: Sequence[Pairing], progress: Progress) -> Job:
        """The job, with the mood of its score settled if there are no `songs`."""
        if songs:
            return self
        return replace(self, request=with_mood(self.request, self._ranker, progress, by_occasion=self.request.occasion))

    def drafts(self, songs: Sequence[Pairing], progress: Progress) -> list[Plan]:
        """The plans before any close look at their shots."""
        editor = editor_for(self.material, self._ranker, self.request)
        return list(plans_to_song(editor, songs) if songs else plans_to_score(editor, self.request, progress))

    def finished(self, drafts: Sequence[Plan], progress: Progress, pool: Pool = LOCAL) -> list[Plan]:
        story, request = self.material.story, self.request
        return [finished(draft, story, request, progress, pool) for draft in drafts]

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker(load_matcher(self.request.matcher), self.material.story, self.material.prominence)
