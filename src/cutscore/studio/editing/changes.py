"""Every change that the page can ask for, told apart by its `do`."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from cutscore.studio.editing.cut_changes import Recut, Release, Set, Start, Unban, UseSong
from cutscore.studio.editing.file_changes import Add, Clear, Remove, Samples, Use
from cutscore.studio.editing.shot_changes import (
    Ban,
    Correct,
    Crop,
    Delete,
    Insert,
    Move,
    Pin,
    Reorder,
    Slip,
    Sound,
    Speed,
    Swap,
    Trim,
)
from cutscore.studio.editing.taste_changes import Forget, Like, Refuse

_OfFiles = Add | Use | Remove | Samples | Clear
_OfTheCut = Recut | Set | UseSong | Start | Unban | Release
_OfAShot = Swap | Insert | Reorder | Slip | Trim | Move | Pin | Crop | Speed | Sound | Correct | Ban | Delete
_OfASong = Like | Refuse | Forget
AnyChange = _OfFiles | _OfTheCut | _OfAShot | _OfASong

CHANGE: TypeAdapter[AnyChange] = TypeAdapter(Annotated[AnyChange, Field(discriminator="do")])
