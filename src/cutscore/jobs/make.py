"""The main job: footage in, a music video out."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cutscore.errors import UsageError
from cutscore.jobs.delivery import Writer, check_targets, deliver, plan_writer
from cutscore.jobs.drafting import plans_to_score, plans_to_song
from cutscore.jobs.inputs import PathLike, Paths, as_optional_path, as_path, as_paths, read_story
from cutscore.jobs.material import material_of
from cutscore.jobs.options import EditOptions, Editor, Moment, read_aspect, read_moments, read_pace
from cutscore.jobs.scoring import Scoring
from cutscore.library.analysers import SONG_ANALYSER
from cutscore.library.indexing import analyse_all
from cutscore.match.matcher import load_matcher
from cutscore.match.ranking import Ranker
from cutscore.media.discovery import FOOTAGE, SONGS, Found, find, is_own_output
from cutscore.media.encoders import hardware_encoder
from cutscore.media.writer import VIDEO_FORMATS
from cutscore.outputs import check_suffix
from cutscore.plan.model import Plan
from cutscore.plan.score import Mood
from cutscore.plan.storage import plan_path_for
from cutscore.progress import Progress, quiet
from cutscore.rendering.formats import write_rendering
from cutscore.rendering.video import Encoding


def make(
    footage: Paths,
    *,
    music: Paths | None = None,
    output: PathLike = "out.mp4",
    length: float | None = None,
    seed: int | None = None,
    pace: str | float = 1,
    aspect: str | None = None,
    include: Sequence[PathLike | Moment] = (),
    exclude: Sequence[PathLike | Moment] = (),
    any_order: bool = False,
    dissolve: float = 0,
    title: str | None = None,
    font: PathLike | None = None,
    keep_speech: bool = False,
    keep_sound: bool = False,
    splice: bool = True,
    editor: Editor = "beat",
    variants: int = 1,
    storyboard: bool = False,
    mood: Mood | None = None,
    style: str | None = None,
    soundfont: PathLike | None = None,
    draft: bool = False,
    hardware: bool = False,
    encode: bool = False,
    matcher: PathLike | None = None,
    overwrite: bool = False,
    progress: Progress = quiet,
) -> Plan:
    """Cut the footage to the best of the songs in `music` or, with none, to a score composed for it.

    `footage` and `music` are files or folders. The video is written with its plan beside it, or the plan alone if
    `output` ends in `.json`. Further `variants` go to NAME-2, NAME-3 and so on, and the first's plan is returned.
    docs/editing.md describes every option.
    """
    check_suffix(as_path(output), [*VIDEO_FORMATS, ".json"])
    options = EditOptions(
        length=length,
        seed=seed,
        pace=read_pace(pace),
        aspect=read_aspect(aspect),
        include=read_moments(include),
        exclude=read_moments(exclude),
        any_order=any_order,
        dissolve=dissolve,
        title=title,
        font=as_optional_path(font),
        keep_speech=keep_speech,
        keep_sound=keep_sound,
        splice=splice,
        editor=editor,
        variants=variants,
        may_copy=not encode,
    )
    scoring = Scoring(mood, style, soundfont=as_optional_path(soundfont))
    if music is not None and scoring != Scoring():
        raise UsageError("--mood, --style and --soundfont are for a composed score; leave out --music to get one")
    if music is None and editor == "paper":
        raise UsageError("--editor paper needs --music")
    if hardware:
        hardware_encoder()
    clips = find(as_paths(footage, "footage"), FOOTAGE)
    songs = [] if music is None else find(as_paths(music, "music"), SONGS)
    targets = [_targets(as_path(output), variant, storyboard=storyboard) for variant in range(1, variants + 1)]
    written = [path for plan_path, renderings in targets for path in (*renderings, plan_path)]
    clips = _without_earlier_results(clips, written)
    check_targets(written, inputs=(file.path for file in clips + songs), overwrite=overwrite)

    plans = draft_plans(clips, songs, options, scoring, as_optional_path(matcher), progress)
    render = partial(write_rendering, encoding=Encoding(draft, hardware, encode), progress=progress)
    writers: dict[Path, Writer] = {}
    for plan, (plan_path, renderings) in zip(plans, targets, strict=True):
        writers |= {path: partial(render, plan, suffix=path.suffix) for path in renderings}
        writers |= plan_writer(plan, plan_path)
    deliver(writers)
    return plans[0]


def draft_plans(
    clips: Sequence[Found],
    songs: Sequence[Found],
    options: EditOptions,
    scoring: Scoring,
    matcher: Path | None,
    progress: Progress,
) -> list[Plan]:
    """All of `make` but the writing."""
    networks = load_matcher(matcher)
    material = material_of(read_story(clips, progress), options)
    ranker = Ranker(networks, material.story)
    if not songs:
        return list(plans_to_score(material, ranker, options, scoring, progress))
    return list(plans_to_song(material, ranker, analyse_all(songs, SONG_ANALYSER, progress).results, options))


def variant_name(output: Path, variant: int) -> Path:
    suffix = output.name[-len(".cutscore.json") :] if output.name.endswith(".cutscore.json") else output.suffix
    return output if variant == 1 else output.with_name(f"{output.name.removesuffix(suffix)}-{variant}{suffix}")


def _targets(output: Path, variant: int, *, storyboard: bool) -> tuple[Path, list[Path]]:
    """Where one variant's plan goes, and all that is rendered from it."""
    path = variant_name(output, variant)
    pictures = [path.with_suffix(".storyboard.png")] * storyboard
    return (path, pictures) if path.suffix.lower() == ".json" else (plan_path_for(path), [path, *pictures])


def _without_earlier_results(clips: list[Found], outputs: Sequence[Path]) -> list[Found]:
    """Less the outputs themselves, if they are our own earlier results and lie in the footage's folder."""
    targets = {output.resolve() for output in outputs}
    return [
        clip for clip in clips if clip.named or clip.path.resolve() not in targets or not is_own_output(clip.path)
    ] or clips
