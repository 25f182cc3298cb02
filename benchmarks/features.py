"""What each option adds to the planning of a minute's video, by the command, from Python and in the studio.

Every run starts from a copy of one cache, in which the footage and the songs are analysed. So a row pays for all that
its option needs, and its baseline is the same job without the option.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from timing import Timing, job, report, self_timed

WAYS = "command", "python", "studio"


class Bench:
    def __init__(self, footage: Path, songs: Path, cache: Path, scratch: Path) -> None:
        self._footage, self._songs, self._cache, self._scratch = footage, songs, cache, scratch
        self._plan("command", cache)

    def rows(self, way: str) -> None:
        song = max(self._songs.iterdir(), key=lambda file: file.stat().st_size)
        alone, plain = (self._plan(way, self._copy(), music=music) for music in (song, self._songs))
        report(f"{way}: choosing among the songs", plain, "one song", alone.seconds)
        job("taste", "pick", song, cache=(with_taste := self._copy()))
        seen = self._copy()
        for name, cache, options in [
            ("the occasion, the first time", seen, {"occasion": True}),
            ("the occasion, again", seen, {"occasion": True}),
            ("`--about`", self._copy(), {"about": "a wedding, with piano"}),
            ("taste", with_taste, {}),
            ("`--captions`, the first time", self._copy(), {"captions": True}),
        ]:
            report(f"{way}: {name}", self._plan(way, cache, **options), "without", plain.seconds)

    def _copy(self) -> Path:
        return shutil.copytree(self._cache, Path(tempfile.mkdtemp(dir=self._scratch), "cache"))

    def _plan(self, way: str, cache: Path, *, music: Path | None = None, **options: object) -> Timing:
        options, music = {"length": 60, "occasion": False} | options, music or self._songs
        if way == "studio":
            return self_timed("first_cut", self._footage, music, options, cache=cache)
        options |= {"music": music, "output": self._scratch / "plan.json", "overwrite": True}
        return job("make", self._footage, cache=cache, python=way == "python", **options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, help="a folder of clips")
    parser.add_argument("songs", type=Path, help="a folder of songs that last over a minute")
    parser.add_argument("cache", type=Path, help="a folder to keep their analyses in, for this benchmark alone")
    parser.add_argument("--only", nargs="+", choices=WAYS, default=WAYS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = (each.resolve() for each in (arguments.footage, arguments.songs, arguments.cache))
        bench = Bench(*folders, Path(scratch))
        for way in arguments.only:
            bench.rows(way)


if __name__ == "__main__":
    main()
