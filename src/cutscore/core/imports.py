"""Importing large packages without the cost of the garbage collector."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def slow_imports() -> Iterator[None]:
    """Spare the garbage collector from searching what the block imports, now or later: modules last to the end."""
    count = len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > count:
            gc.freeze()
        gc.enable()
