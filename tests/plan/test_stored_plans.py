"""Plans that earlier commits wrote, each named for its commit. Their `saved_in` was changed to /videos."""

import json
import shutil
from pathlib import Path

import pytest

import cutscore
from support.making import groove, write_song
from support.reading import watch

EXAMPLES = Path(__file__).parent / "examples"


@pytest.mark.parametrize("commit", ["d36fef9", "5049006"])
@pytest.mark.parametrize(("kind", "frames"), [("song", 150), ("score", 180)])
def test_a_plan_of_an_earlier_commit_opens_whole_and_renders(tmp_path, footage, commit, kind, frames):
    folder = tmp_path.resolve()
    shutil.copytree(footage, folder / "footage")
    write_song(folder / "music" / "Walk.wav", groove(120, 10))
    path = Path(shutil.copy(EXAMPLES / f"{kind}-{commit}.cutscore.json", folder))
    stored = json.loads(path.read_bytes())
    del stored["saved_in"]

    plan = cutscore.load_plan(path)
    portable = plan.with_sources(lambda source: source.relative_to(folder))
    assert json.loads(json.dumps(portable.model_dump())) == stored | {"version": 6}
    assert cutscore.render(path, output=folder / "out.mp4") == plan
    assert len(watch(folder / "out.mp4").times) == frames
