"""Times each feature beside its baseline, for docs/speed.md. Needs FFmpeg, FluidSynth and PySceneDetect."""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import whole
from inputs import converted, copies, joined
from timing import COMMAND, PEERS, Timing, ffmpeg, job, report, timed

from cutscore.composer.synthesis import default_soundfont

DECODING = "FFmpeg decoding it"
WAYS = (False, ""), (True, ", from Python")


class Bench:
    """Each public method is one group of rows."""

    def __init__(self, data: Path, phone: Path, roll: Path, work: Path, scratch: Path) -> None:
        self._roll = roll
        self._data, self._phone, self._work, self._scratch = data, phone, work, scratch
        self._clips = sorted(phone.glob("*.mp4"))
        self._tens = [clip for clip in self._clips if clip.stat().st_size > 19e6][::-1]
        self._songs = sorted((data / "songs").glob("*.opus"))

    def start(self) -> None:
        commands = (COMMAND, "--help"), (sys.executable, "-c", "import numpy")
        ours, numpy = np.median([[timed(*command).seconds for command in commands] for _ in range(9)], axis=0)
        report("`cutscore --help`", Timing(ours), "importing NumPy", numpy)

    def phone(self) -> None:
        baseline = DECODING, self._phone_decoding
        for python, how in WAYS:
            make = partial(self._make, self._phone, self._empty_cache(), python=python)
            report(f"`make`, 1080p H.264, empty cache{how}", make(), *baseline)
            report(f"The same, warm, another seed{how}", make(seed=1), *baseline)
        ours = job("suggest", self._phone, cache=self._empty_cache(), music=self._song)
        report("Analysis alone, by `suggest`", ours, *baseline)

    def roll_phone(self) -> None:
        self._titled(self._phone)

    def roll_hdr(self) -> None:
        self._titled(self._roll / "hdr")

    def roll_upright(self) -> None:
        self._titled(self._roll / "upright")

    def swap(self) -> None:
        for folder in self._phone, self._roll / "hdr", self._roll / "upright":
            plan = self._scratch / "plan.json"
            self._make(folder, cache := self._empty_cache(), title="A day out", seed=1, output=plan)
            self._swap(plan, cache)

    def upright(self) -> None:
        self._whole("`--aspect 9:16`", self._phone, upright=True)

    def mixed(self) -> None:
        plan, baseline = self._whole("`mixed`, `--codec h264`", self._roll / "mixed", upright=False, codec="h264")
        self._swap(plan, self._empty_cache(), "`mixed`, kept in HDR", baseline)

    def hour(self) -> None:
        """Six different clips, 62 times each, so FFmpeg's time is taken on the six and multiplied."""
        kinds = ["HEVC", "HEVC, HDR", "HEVC", "HEVC, portrait", "HEVC", "HEVC, HDR"]
        clips = [converted(clip, kind, self._work) for clip, kind in zip(self._tens, kinds, strict=False)]
        ours = self._make(copies(clips, 62, self._work / "hour"), self._empty_cache())
        baseline = 62 / 3 * self._decoding([joined([clip] * 3, self._scratch / clip.name) for clip in clips])
        report("`make`, an hour of HEVC, a third HDR, a sixth portrait", ours, DECODING, baseline)

    def kinds(self) -> None:
        samples = {
            "1080p, a keyframe every 8 s": copies(
                [converted(clip, "sparse", self._work) for clip in self._tens[:4]], 4, self._work / "few keyframes"
            ),
            "1080p, one long file": joined(self._clips, self._work / "one file" / "long.mp4").parent,
        }
        for name, folder in samples.items():
            self._suggest(name, folder)

    def large(self) -> None:
        clips = [converted(clip, "4K", self._work) for clip in self._tens[:2]]
        self._suggest("4K H.264", copies(clips, 2, self._work / "4K"))

    def scale(self) -> None:
        folders = (copies(self._clips, count, self._work / f"times {count}") for count in (1, 10))
        small, large = (self._make(folder, self._empty_cache()) for folder in folders)
        report("`make`, ten times the footage", large, "ten times the time for one", 10 * small.seconds)

    def planning(self) -> None:
        song = joined(self._songs[:4], self._scratch / "long.opus")
        job("suggest", self._data / "footage", cache=(cache := self._empty_cache()), music=song)
        ours = timed(*PEERS, "ten_hours", self._data / "footage", song, cache=cache)
        report(f"Planning {int(ours.output)} shots from 10 hours, analysed", ours, "the song's length", 300)

    def seeing(self) -> None:
        baseline = DECODING, self._phone_decoding
        report("`make` with no song, empty cache", self._make(self._phone, self._empty_cache(), music=None), *baseline)
        plan, cache = self._scratch / "plan.json", self._empty_cache()
        upright = partial(self._make, self._phone, cache, aspect="9:16", output=plan)
        report("Planning `--aspect 9:16`, empty cache", upright(), *baseline)
        report("The same, warm, another seed", upright(seed=1), *baseline)
        report(
            "`make --show animals`, empty cache",
            self._make(self._phone, self._empty_cache(), show="animals", length=20),
            *baseline,
        )

    def finding(self) -> None:
        find = partial(job, "find", cache=(cache := self._empty_cache()))
        minutes = copies([*self._clips, *self._clips[:26]], 1, self._work / "ten minutes")
        first = find("a dog", minutes)
        report("`find` in ten minutes, empty cache", first, DECODING, self._decoding(sorted(minutes.iterdir())))
        timed(*PEERS, "stand_ins", minutes, hours := self._scratch / "ten hours", cache=cache)
        for python, how in WAYS:
            ours = find("a cyclist", hours, python=python)
            report(f"`find` in ten hours, analysed{how}", ours, "the first `find` in ten minutes", first.seconds)

    def compose(self) -> None:
        video = joined([converted(clip, "360p", self._work) for clip in self._tens[:3]], self._work / "360p.mp4")
        large = joined(self._clips[:12], self._work / "long" / "long.mp4")
        for name, source, ways in ("30 s of 360p", video, WAYS), ("140 s of 1080p", large, WAYS[:1]):
            for python, how in ways:
                options = {"output": self._scratch / "scored.mp4", "overwrite": True, "python": python}
                ours = job("compose", source, cache=self._empty_cache(), **options)
                report(f"`compose`, {name}{how}", ours, "FFmpeg and FluidSynth", self._scoring(source))

    def stepping(self) -> None:
        stepped, eager = map(float, timed(*PEERS, "stepping", 2000).output.split())
        report("Stepping 2,000 tokens", Timing(stepped), "eager torch", eager)

    def cuts(self) -> None:
        from cutscore.lab.evaluation.beats import f_measure
        from cutscore.lab.evaluation.montage import clips_in, cuts_of, montage, random_pieces

        pieces = random_pieces(clips_in(self._data), 240, np.random.default_rng(7))
        video = montage(pieces, size=(640, 360))
        ours, theirs = (timed(*PEERS, name, video) for name in ("our_cuts", "pyscenedetect"))
        found, peer = (f_measure(np.array(json.loads(each.output)), cuts_of(pieces), 0.05) for each in (ours, theirs))
        report(
            f"Finding cuts in 4 min of 360p, F = {found:.3f}", ours, f"PySceneDetect, F = {peer:.3f}", theirs.seconds
        )

    def index(self) -> None:
        folder = copies([*self._songs, *self._songs[:5]], 1, self._work / "songs")
        timed(*PEERS, "librosa_index", copies(self._songs[:1], 1, self._work / "song"))  # It compiles on first use.
        baseline = timed(*PEERS, "librosa_index", folder).seconds
        for python, how in WAYS:
            ours = job("index", folder, cache=self._empty_cache(), python=python)
            report(f"`index`, an hour of songs{how}", ours, "librosa", baseline)

    @cached_property
    def _song(self) -> Path:
        ffmpeg("-t", 60.5, "-i", self._songs[-1], song := self._scratch / "song.m4a")
        return song

    @cached_property
    def _phone_decoding(self) -> float:
        return self._decoding(self._clips)

    def _decoding(self, clips: Sequence[Path], step: int = 1) -> float:
        """With a `step`, only one clip in so many is decoded, and the time is scaled by the clips' bytes."""
        whole, part = (sum(clip.stat().st_size for clip in each) for each in (clips, clips[::step]))
        return whole / part * sum(ffmpeg("-i", clip, "-f", "null", "-").seconds for clip in clips[::step])

    def _titled(self, folder: Path) -> None:
        baseline = DECODING, self._decoding(sorted(folder.iterdir()), step=5)
        make = partial(self._make, folder, self._empty_cache())
        report(f"`make --title`, `{folder.name}`, empty cache", make(title="Our summer"), *baseline)
        report("The same, another seed and title", make(title="A day out", seed=1), *baseline)

    def _scoring(self, video: Path) -> float:
        """All of `compose` but composing: measuring how the picture changes, playing the finished notes, and muxing."""
        notes, sound = self._scratch / "scored.mid", self._scratch / "played.wav"
        job("render", self._scratch / "scored.cutscore.json", cache=self._scratch, output=notes, overwrite=True)
        playing = "fluidsynth", "-qni", "-r", 48000, "-F", sound, default_soundfont(), notes
        muxing = "-i", video, "-i", sound, "-map", "0:v", "-map", "1:a", "-c:v", "copy", "-shortest"
        return (
            ffmpeg("-i", video, "-vf", "scdet", "-an", "-f", "null", "-").seconds
            + timed(*playing).seconds
            + ffmpeg(*muxing, "-aac_coder", "fast", "-b:a", "256k", self._scratch / "peer.mp4").seconds
        )

    def _suggest(self, name: str, folder: Path) -> None:
        ours = job("suggest", folder, cache=self._empty_cache(), music=self._song)
        report(f"`suggest`, {name}", ours, DECODING, self._decoding(sorted(folder.glob("*.m*"))))

    def _whole(self, name: str, footage: Path, *, upright: bool, **options: object) -> tuple[Path, float]:
        plan, peer, ours = (self._scratch / file for file in ("plan.json", "peer.mp4", "first.mp4"))
        self._make(footage, cache := self._empty_cache(), title="Our summer", output=plan)
        whole.plain(plan, upright=upright)
        baseline = whole.peer_seconds(plan, peer)
        self._swap(plan, cache, name, baseline, **options)
        ssims, size = whole.ssims(plan, ours, peer), ours.stat().st_size / peer.stat().st_size
        print(f"SSIM {ssims[0]:.4f} to FFmpeg's {ssims[1]:.4f}, at {size:.2f} times its size", flush=True)
        return plan, baseline

    def _swap(self, plan: Path, cache: Path, name: str = "", baseline: float = 0, **options: object) -> None:
        """Render a plan, and then with its middle shot moved in its clip, once in each of the two ways."""
        render = partial(job, "render", cache=cache, overwrite=True, **options)
        first, stored = render(plan, output=self._scratch / "first.mp4"), json.loads(plan.read_text())
        if name:
            report(f"`render`, {name}", first, "one FFmpeg command", baseline)
        for (python, how), start in zip(WAYS, (0.5, 0.6), strict=True):
            stored["shots"][len(stored["shots"]) // 2]["source_start"] = start
            (swapped := self._scratch / "swapped.json").write_text(json.dumps(stored))
            again = render(swapped, output=self._scratch / "again.mp4", python=python)
            report(f"`render` with one shot swapped{how}", again, "its first render", first.seconds)

    def _empty_cache(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def _make(self, footage: Path, cache: Path, **options: object) -> Timing:
        usual = {"music": self._song, "length": 60, "output": self._scratch / "out.mp4", "overwrite": True}
        return job("make", footage, cache=cache, **{name: value for name, value in (usual | options).items() if value})


def main() -> None:
    groups: dict[str, Callable[[Bench], None]] = {name: run for name, run in vars(Bench).items() if name[0] != "_"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, with footage/ and songs/")
    parser.add_argument("phone", type=Path, help="a folder of 1080p30 H.264 clips, as a phone writes them")
    parser.add_argument("roll", type=Path, help="a folder with hdr/, upright/ and mixed/, as phones write them")
    parser.add_argument("work", type=Path, help="a folder to keep about 12 GB of derived footage in")
    parser.add_argument("--only", nargs="+", choices=groups, default=groups)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = (each.resolve() for each in (arguments.data, arguments.phone, arguments.roll, arguments.work))
        bench = Bench(*folders, Path(scratch))
        for name in arguments.only:
            groups[name](bench)


if __name__ == "__main__":
    main()
