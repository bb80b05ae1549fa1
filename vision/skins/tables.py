"""Between the tables of a skin file and their dataclasses. msgspec checks each value against its annotation.

Where a file spells a value for people, the field's metadata has its `key`, and how to `read` and `write` it.
"""

from __future__ import annotations

from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

import msgspec

from vision.errors import VisionError


def from_table(kind: type, table: object, path: str = "") -> Any:
    """Raises VisionError, naming the first key that is wrong. `path` leads to the table."""
    known, values = _fields_by_key(kind), {}
    for key, value in msgspec.convert(table, dict).items():
        if key not in known:
            raise VisionError(f"`{path}{key}` is not a key of a skin.")
        field, hint = known[key]
        try:
            read = field.metadata.get("read")
            values[field.name] = read(value) if read else _converted(value, hint, f"{path}{key}.")
        except (ValueError, msgspec.ValidationError) as error:
            raise VisionError(f"`{path}{key}`: {error}.") from None
    for key, (field, _) in known.items():
        if field.name not in values and _default(field) is MISSING:
            raise VisionError(f"`{path}{key}` is missing.")
    return kind(**values)


def to_table(value: Any) -> Any:
    """Leaves out the keys that have their default."""
    if isinstance(value, tuple):
        return [to_table(each) for each in value]
    kind: type = type(value)
    if not is_dataclass(value):
        return msgspec.to_builtins(value)
    return {
        key: field.metadata.get("write", to_table)(getattr(value, field.name))
        for key, (field, _) in _fields_by_key(kind).items()
        if getattr(value, field.name) != _default(field)
    }


def _converted(value: object, hint: Any, path: str) -> Any:
    inner = (get_args(hint) or [hint])[0]
    if not (isinstance(inner, type) and is_dataclass(inner)):
        return msgspec.convert(value, hint, strict=False)
    if get_origin(hint) is tuple:
        return tuple(from_table(inner, table, path) for table in msgspec.convert(value, list))
    return from_table(inner, value, path)


@cache
def _fields_by_key(kind: Any) -> dict[str, tuple[Field[Any], Any]]:
    hints = get_type_hints(kind, include_extras=True)
    return {field.metadata.get("key", field.name): (field, hints[field.name]) for field in fields(kind)}


def _default(field: Field[Any]) -> Any:
    return field.default if field.default_factory is MISSING else field.default_factory()
