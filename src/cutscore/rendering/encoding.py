"""Encoding a video's spans into the cache, on other threads."""

import math
import os
import threading
from collections.abc import Collection, Iterator
from concurrent.futures import FIRST_EXCEPTION, CancelledError, wait
from pathlib import Path

from cutscore.core import MediaError, Progress
from cutscore.core.threads import Threads
from cutscore.media.pictures import Frame, turned
from cutscore.media.stream_copy import Run, whole_run
from cutscore.media.writer import write_span
from cutscore.rendering.recipes import Recipe
from cutscore.rendering.span_cache import SpanCache, kept_or_made

_MOST_PIXELS = 3 * 1920 * 1088  # Among the encoders at work. Each has threads of its own, and takes 300 MB for 1080p.
_MOST_ENCODERS = 4
_REPORT_SECONDS = 0.1


class Encoding:
    """The spans of one video. Work on those that are not kept starts at once, and stops when this is closed."""

    def __init__(self, recipes: Collection[Recipe], cache: SpanCache) -> None:
        self._files = [cache.file_for(recipe, recipe.sources) for recipe in recipes]
        self._recipes = dict(zip(self._files, recipes, strict=True))
        self._done, self._is_over = {file: 0 for file in self._recipes if not file.exists()}, threading.Event()
        area = max((math.prod(recipe.picture.size) for recipe in recipes), default=1)
        is_hardware = any(recipe.encoder.is_hardware for recipe in recipes)  # Its trial shows only that one opens.
        most = 1 if is_hardware else min(max(_MOST_PIXELS // area, 1), _MOST_ENCODERS)
        self._encoders = Threads(min(os.process_cpu_count() or 1, most))
        # The longest first, so that all the cores finish together.
        longest_first = sorted(self._recipes, key=lambda file: -self._recipes[file].count)
        self._futures = {file: self._encoders.submit(self._run, file) for file in longest_first}

    def runs(self, progress: Progress) -> list[Run]:
        """Wait for the run of each recipe."""
        waiting = set(self._futures.values())
        while waiting:
            finished, waiting = wait(waiting, _REPORT_SECONDS, FIRST_EXCEPTION)
            for future in finished:
                future.result()
            if done := self._done.copy():
                progress("Encoding", sum(done.values()), sum(self._recipes[file].count for file in done))
        return [self._futures[file].result() for file in self._files]

    def close(self) -> None:
        self._is_over.set()
        self._encoders.shutdown(cancel_futures=True)

    def _run(self, file: Path) -> Run:
        recipe = self._recipes[file]
        turn, colour = recipe.picture.turn, recipe.picture.colour

        def read(file: Path) -> Run:
            if len(run := whole_run(file)) != recipe.count:
                raise MediaError(f"{file}: lacks some of its frames")
            return run

        def write(draft: Path) -> None:
            frames, size = turned(self._counted(file), turn.back), turn.of(recipe.picture.size)
            write_span(draft, frames, size, recipe.rate, recipe.encoder, colour)

        return kept_or_made(file, read, write)

    def _counted(self, file: Path) -> Iterator[Frame]:
        for done, frame in enumerate(self._recipes[file].frames(), 1):
            if self._is_over.is_set():
                raise CancelledError
            self._done[file] = done
            yield frame
