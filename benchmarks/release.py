"""Times `compose` beside that of another release, by turns, each with an empty cache."""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from timing import COMMAND, timed


def seconds_of(*command: object) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return timed(*command, "-o", Path(folder, "scored.mp4"), cache=Path(folder, "cache")).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("other", type=Path, help="the `cutscore` command of the other release's environment")
    parser.add_argument("--rounds", type=int, default=3)
    arguments, options = parser.parse_known_args()
    os.environ.pop("PYTHONPATH", None)  # Or both commands could run the same code.
    rounds = [
        [seconds_of(command, "compose", arguments.video, *options) for command in (COMMAND, arguments.other)]
        for _ in range(arguments.rounds)
    ]
    for ours, theirs in rounds:
        print(f"{ours:.1f} s against {theirs:.1f} s")
    print(f"This release takes {statistics.median(ours / theirs for ours, theirs in rounds):.2f} times as long.")


if __name__ == "__main__":
    main()
