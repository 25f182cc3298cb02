"""The main job: footage and songs in, a music video out."""

from fractions import Fraction
from pathlib import Path

from cutscore.errors import CutscoreError
from cutscore.jobs.drafting import draft_with_song
from cutscore.jobs.inputs import PathLike, Paths, as_path, as_paths, check_length, check_seed, long_enough, read_story
from cutscore.library.analysers import SONG_ANALYSER
from cutscore.library.indexing import analyse_all
from cutscore.match.matcher import load_matcher
from cutscore.match.ranking import Ranker
from cutscore.media.discovery import FOOTAGE, SONGS, Found, find
from cutscore.media.facts import is_own_output
from cutscore.media.writer import VIDEO_FORMATS
from cutscore.outputs import check_suffix, check_writable, written_whole
from cutscore.plan.model import Plan
from cutscore.plan.storage import plan_bytes, plan_path_for
from cutscore.progress import Progress, quiet
from cutscore.rendering.video import write_video


def make(
    footage: Paths,
    *,
    music: Paths,
    output: PathLike = "out.mp4",
    length: float | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    matcher: PathLike | None = None,
    progress: Progress = quiet,
) -> Plan:
    """Rank the songs, cut the footage to the best, and write the video with its plan beside it.

    `footage` and `music` are files or folders. Without `length`, in seconds, the video is as long as the song or
    as the footage, whichever is shorter. Each `seed` gives another edit to the same song.
    """
    video = as_path(output)
    check_suffix(video, VIDEO_FORMATS)
    check_length(length)
    check_seed(seed)
    clips, songs = find(as_paths(footage, "footage"), FOOTAGE), find(as_paths(music, "music"), SONGS)
    clips = without_earlier_result(clips, video)
    for path in video, plan_path_for(video):
        check_writable(path, inputs=(file.path for file in clips + songs), overwrite=overwrite)
    networks = load_matcher(None if matcher is None else as_path(matcher))

    story = read_story(clips, progress)
    if length is not None and Fraction(length) > story.duration + 1 / story.rate:
        raise CutscoreError(f"--length {length:g} is more than the {float(story.duration):.2f} s of usable footage")
    candidates = long_enough(analyse_all(songs, SONG_ANALYSER, progress).results, story, length)
    ranker = Ranker(networks, story)
    plan = draft_with_song(ranker, ranker.rank(candidates, length)[0].pairing, seed)
    write_with_plan(plan, video, progress)
    return plan


def without_earlier_result(clips: list[Found], output: Path) -> list[Found]:
    """Less `output` itself, if it is our own earlier result and lies in the footage's folder: it is no input."""
    target = output.resolve()
    others = [clip for clip in clips if clip.named or clip.path.resolve() != target or not is_own_output(clip.path)]
    return others or clips


def write_with_plan(plan: Plan, output: Path, progress: Progress) -> None:
    with written_whole(plan_path_for(output)) as plan_draft, written_whole(output) as draft:
        plan_draft.write_bytes(plan_bytes(plan, output.parent))
        write_video(plan, draft, output.suffix, progress)
