"""A kind of analysis that the library keeps, and its stored form."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import Field, dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, Protocol, get_type_hints

import numpy as np
import safetensors.numpy
import xxhash
from pydantic import TypeAdapter

from cutscore.core import Progress
from cutscore.core.workers.pool import Mapper, run_one


class AnyAnalysis(Protocol):
    """A dataclass whose first field is `facts`, and whose others are arrays."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @property
    def facts(self) -> Any: ...


@dataclass(frozen=True)
class Archive[Analysis: AnyAnalysis]:
    """Stores analyses of one type as safetensors and a checksum, with their facts as JSON."""

    result: type[Analysis]

    def pack(self, analysis: Analysis) -> bytes:
        names = [field.name for field in fields(analysis)[1:]]
        arrays = {name: np.asarray(getattr(analysis, name), order="C") for name in names}
        content = safetensors.numpy.save(
            arrays | {"facts": np.frombuffer(self._facts.dump_json(analysis.facts), np.uint8)}
        )
        return content + xxhash.xxh3_64_digest(content)

    def unpack(self, payload: bytes | None) -> Analysis | None:
        """None if nothing is stored, or if what is stored fails its checksum."""
        try:
            arrays = _arrays_in(payload or b"")
            result: Callable[..., Analysis] = self.result
            return result(self._facts.validate_json(arrays.pop("facts").tobytes()), **arrays)
        except zipfile.BadZipFile, ValueError, EOFError, KeyError, TypeError, OSError, RuntimeError:
            return None

    @cached_property
    def _facts(self) -> TypeAdapter[Any]:
        kind: type[Any] = get_type_hints(self.result)["facts"]
        return TypeAdapter(kind)


@dataclass(frozen=True)
class Analyser[Item, Analysis: AnyAnalysis]:
    """Analyses an `Item`, a file or a range of one."""

    kind: str
    version: int
    """Raise it whenever the same file would give other values: older results are then made again."""
    stage: str
    result: type[Analysis]
    run: Callable[[Item, Mapper], Analysis]
    prepare: Callable[[Progress], object] = lambda progress: None
    """Called once if there is anything to analyse, so that a fault common to all files is reported once."""

    @cached_property
    def archive(self) -> Archive[Analysis]:
        return Archive(self.result)


def _arrays_in(payload: bytes) -> dict[str, Any]:
    content, checksum = payload[:-8], payload[-8:]
    if checksum == xxhash.xxh3_64_digest(content):
        return safetensors.numpy.load(content)
    return dict(np.load(io.BytesIO(payload)))  # Releases up to 0.3.0 stored NumPy archives, which are slow to open.


def as_one_task[Item, Analysis](analyse: Callable[[Item], Analysis]) -> Callable[[Item, Mapper], Analysis]:
    """An analyser's `run` that does all its work on one worker."""
    return lambda item, mapper: run_one(mapper, analyse, item)
