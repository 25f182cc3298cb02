"""The base model of a plan's parts, and the types of their fields."""

import math
import re
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator

_DECIMAL_OR_FRACTION = re.compile(r"-?\d{1,400}(\.\d{1,400}|/0{0,400}[1-9]\d{0,400})?")
_LARGEST = 10**9


def read_exact(value: object) -> Fraction:
    """A time or a rate from JSON, where it is a number or a string such as "1001/30000"."""
    if (exact := _read_signed(value)) < 0:
        raise ValueError("must not be negative")
    return exact


def _read_signed(value: object) -> Fraction:
    if isinstance(value, str) and _DECIMAL_OR_FRACTION.fullmatch(spelt := value.replace(" ", "")):
        value = Fraction(spelt)
    elif isinstance(value, float) and math.isfinite(value):
        value = Fraction(repr(value))  # 0.1 means a tenth, not the nearest binary number.
    if isinstance(value, bool) or not isinstance(value, Fraction | int):
        raise ValueError('must be a number, such as 2.5, or a fraction in quotes, such as "1001/30000"')
    if not -_LARGEST < value < _LARGEST:
        raise ValueError("is too large")
    return Fraction(value)


def _write_exact(value: Fraction) -> int | float | str:
    if value.denominator == 1:
        return value.numerator
    return float(value) if Fraction(repr(float(value))) == value else str(value)


def _read_path(value: object) -> Path:
    if isinstance(value, Path) or (isinstance(value, str) and value and "\0" not in value):
        return Path(value)
    raise ValueError("must be a file's path")


def _positive(value: Fraction) -> Fraction:
    if value <= 0:
        raise ValueError("must be more than 0")
    return value


Exact = Annotated[Fraction, PlainValidator(read_exact), PlainSerializer(_write_exact)]
Signed = Annotated[Fraction, PlainValidator(_read_signed), PlainSerializer(_write_exact)]
Duration = Annotated[Exact, AfterValidator(_positive)]
Source = Annotated[Path, PlainValidator(_read_path), PlainSerializer(Path.as_posix, return_type=Any)]
Switch = Annotated[bool, Field(strict=True)]
Share = Annotated[float, Field(ge=0, le=1)]


class Value(BaseModel):
    """A frozen model that refuses unknown fields, and numbers that are not finite."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed, which is not checked."""
        return self.model_copy(update=changes)


def optional(default: Any) -> Any:
    """A field that is left out of the JSON while it has its default, so that a plain plan stays short."""
    return Field(default, exclude_if=lambda value: value == default)
