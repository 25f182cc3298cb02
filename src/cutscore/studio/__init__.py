"""The studio: the same jobs in a browser, on loopback. See docs/studio.md."""

import sys
from types import ModuleType

from cutscore.studio.launch import studio


class _Callable(ModuleType):
    """Importing this package binds `cutscore.studio` to it, so the package itself must answer the call."""

    __call__ = staticmethod(studio)


sys.modules[__name__].__class__ = _Callable
