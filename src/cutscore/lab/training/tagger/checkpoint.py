"""Reads the arrays of a TensorFlow checkpoint, without TensorFlow."""

from io import BytesIO
from typing import Any

import numpy as np
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from cutscore.core import Floats

_TYPE, _SHAPE, _OFFSET, _SIZE = 1, 2, 4, 5  # The fields of an entry.
_FLOAT = 1


def arrays_of(index: bytes, data: bytes) -> dict[str, Floats]:
    """Each array of floats by name. The index is a LevelDB table of one block, in which a key extends the last."""
    table, key, arrays = BytesIO(index), b"", dict[str, Floats]()
    while True:
        shared, added, length = (_varint(table) for _ in range(3))
        if not length:  # The list of restart points, which ends the block, starts with zeros.
            return arrays
        key = key[:shared] + table.read(added)
        entry = dict(_fields(table.read(length)))
        if key and entry[_TYPE] == _FLOAT:
            shape = [size for _, side in _fields(entry[_SHAPE]) for _, size in _fields(side)]
            arrays[key.decode()] = np.frombuffer(data, "<f4", entry[_SIZE] // 4, entry.get(_OFFSET, 0)).reshape(shape)


def _fields(message: bytes) -> list[tuple[int, Any]]:
    return [(field.field_number, field.data) for field in UnknownFieldSet(Empty.FromString(message))]


def _varint(stream: BytesIO) -> int:
    (byte,) = stream.read(1)
    return byte if byte < 128 else byte - 128 + 128 * _varint(stream)
