"""One open project: its present work, and the steps by which that changes. Only one thread may change it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from cutscore.core import PlanError, Progress, log
from cutscore.rendering.checks import check_sources
from cutscore.studio.editing.change import Change
from cutscore.studio.editing.cut_changes import UseSong
from cutscore.studio.editing.cutting import Cutter
from cutscore.studio.editing.edited_plans import with_plan
from cutscore.studio.editing.file_changes import Add, with_files
from cutscore.studio.editing.questions import Question, Terms, question_about
from cutscore.studio.editing.taste import known_verdicts, note_choice
from cutscore.studio.editing.taste_changes import Forget, Refuse
from cutscore.studio.keeping.folders import Folders
from cutscore.studio.keeping.project import Project
from cutscore.studio.keeping.work import Chosen, Work, id_of
from cutscore.studio.showing.previews import Previews
from cutscore.studio.showing.survey import Survey, survey_of
from cutscore.studio.showing.view import Json, work_view

_REVISIONS = count(1)


@dataclass(frozen=True)
class Shown:
    """What the page shows now. It is replaced whole, so that the server's threads never see half a change."""

    work: Work
    survey: Survey
    view: Json
    revision: int = field(default_factory=_REVISIONS.__next__)


class Desk:
    """The saved cut is shown at once, before any file is read. `on_show` is called whenever `shown` is replaced."""

    def __init__(
        self, project: Project, previews: Previews, folders: Folders, progress: Progress, on_show: Callable[[], None]
    ) -> None:
        self.project, self.cutter = project, Cutter(project.folder, progress, folders)
        self._previews, self._on_show = previews, on_show
        self.shown = self._shown(project.work(), Survey())

    def open(self, footage: tuple[Chosen, ...] = (), music: tuple[Chosen, ...] = ()) -> list[Question]:
        """Take up the saved work. Footage that is new to it starts new work, from which undo goes back."""
        self.begin()
        work, given = self.shown.work, id_of(sorted(_paths(footage)), sorted(_paths(music)))
        is_undone = any(
            _paths((*footage, *music)) <= _paths((*each.footage, *each.music)) for each in self.project.undone()
        )
        is_known = is_undone or (given == self.project.memo.memo.given and bool(work.footage))
        if not (is_known or _paths(footage) <= _paths(work.footage)):
            self._keep(Work(footage=footage, music=music))
        elif not is_known:
            self._keep(
                with_files(
                    work,
                    [("music", each.source, None) for each in music if each.source.resolve() not in _paths(work.music)],
                )
            )
        if footage or music:
            with self.project.memo.changed() as memo:
                memo.given = given
        if footage and self.shown.work.plan is None and not self.project.can_redo:
            self._commit(self.cutter.cut(self.shown.work))
        else:
            self._settle(self.shown.work)
        is_added_to = work.music != self.shown.work.music and work.plan == self.shown.work.plan
        return Add(do="add").questions_after(work, self.shown.work, self.cutter) if is_added_to else []

    def change(self, change: Change, terms: Terms) -> list[Question]:
        """Make the change and return what it leads to asking or, if it would lose a choice, raise a `Question`."""
        self.begin(terms)
        change.check(before := self.shown.work, self.cutter)
        work = change.applied(before, self.cutter)
        losses = list({loss.key: loss for loss in self.cutter.losses}.values())
        if any(loss.key not in terms.given_up for loss in losses):
            raise question_about(losses)
        if isinstance(change, Add):
            self._keep_with_uploads(work)
            self._settle(self.shown.work)
        elif isinstance(change, Refuse | Forget) and work == before:
            self._settle(work)
        else:
            self._commit(work, is_choice=isinstance(change, UseSong | Refuse))
        return change.questions_after(before, self.shown.work, self.cutter)

    def go(self, steps: int) -> None:
        """Undo (-1) or redo (1)."""
        self.begin()
        if self.project.can_undo if steps < 0 else self.project.can_redo:
            self._settle(self.project.work(steps), partial(self.project.go, steps), is_choice=True)

    def begin(self, terms: Terms | None = None) -> None:
        """The plan's file is the user's to edit, so what they did to it becomes a step before it is written again."""
        self.cutter.begin(terms)
        work = self.shown.work
        try:
            if plan := self.project.plan_edited_by_hand(work):
                check_sources(plan)
                self._commit(with_plan(work, plan, self.cutter))
        except PlanError as error:
            kept = self.project.set_plan_aside()
            log.warning("The edited plan cannot be used, and is kept as %s: %s", kept, error)

    def _keep_with_uploads(self, work: Work) -> None:
        folder, arrived = self.project.folder, self.project.memo.memo.arrived
        self._keep(with_files(work, [(role, folder / role / name, folder / role) for role, name in arrived]))
        with self.project.memo.changed() as memo:
            del memo.arrived[: len(arrived)]

    def _keep(self, work: Work) -> None:
        """Save a step before its new files are read, so that cancelling that loses nothing."""
        if work != self.shown.work:
            self.project.add_step(work := work.as_stored())
            self._show(work, self.shown.survey if work.plan else Survey())

    def _commit(self, work: Work, *, is_choice: bool = False) -> None:
        if (work := work.as_stored()) != self.shown.work.as_stored():
            self._settle(work, partial(self.project.add_step, work), is_choice=is_choice)

    def _settle(self, work: Work, save: Callable[[], None] = lambda: None, *, is_choice: bool = False) -> None:
        """Make `work` the present one. All that is slow comes before `save`, so a cancelled job changes nothing.

        If it `is_choice`, another song in it tells of the user's taste.
        """
        survey = survey_of(work, self.cutter)
        self.cutter.progress("Saving", 0, 0)
        save()
        if is_choice:
            note_choice(self.project.folder, self.shown.work, work, self.shown.survey.offers)
            survey.verdicts = known_verdicts()
        self._show(work, survey)

    def _show(self, work: Work, survey: Survey) -> None:
        self.shown = self._shown(work, survey)
        self._on_show()

    def _shown(self, work: Work, survey: Survey) -> Shown:
        if work.plan:
            self.cutter.seen.update({hand.id: (work.plan, shot, hand) for shot, hand in work.shots})
        history = {"canUndo": self.project.can_undo, "canRedo": self.project.can_redo}
        return Shown(work, survey, work_view(work, survey, self._previews) | history)


def _paths(sources: Sequence[Chosen]) -> set[Path]:
    return {each.source.resolve() for each in sources}
