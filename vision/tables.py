"""Reads the tables of a TOML file with a clear word for each mistake, and writes them."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from vision.errors import VisionError

Colour = tuple[int, int, int]
"""Red, green and blue."""
T = TypeVar("T")


def _is_number(value: object, least: float, most: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and least <= value <= most


def _is_numbers(value: object, count: int, least: float, most: float) -> bool:
    return (
        isinstance(value, list | tuple)
        and len(value) == count
        and all(_is_number(item, least, most) for item in value)
    )


@dataclass(frozen=True)
class Table:
    values: Mapping[str, Any]
    place: str = ""
    """The dotted path to this table, for messages."""

    def error(self, key: str, expected: str) -> VisionError:
        return VisionError(f"`{self.place}{key}` must be {expected}.")

    def allow(self, *keys: str) -> None:
        if unknown := sorted(set(self.values) - set(keys)):
            raise VisionError(f"`{self.place}{unknown[0]}` is not a key of a skin.")

    def _checked(self, key: str, default: object, kind: type, expected: str) -> Any:
        value = self.values.get(key, default)
        if not isinstance(value, kind):
            raise self.error(key, expected)
        return value

    def table(self, key: str) -> Table:
        return Table(self._checked(key, {}, dict, "a table"), f"{self.place}{key}.")

    def tables(self, key: str) -> list[Table]:
        items = self._checked(key, [], list, "a list of tables")
        return [Table({key: item}, self.place).table(key) for item in items]

    def word(self, key: str, default: str | None = None) -> str:
        return str(self._checked(key, default, str, "text"))

    def words(self, key: str) -> tuple[str, ...]:
        return tuple(
            Table({key: item}, self.place).word(key) for item in self._checked(key, [], list, "a list")
        )

    def switch(self, key: str, default: bool) -> bool:
        return bool(self._checked(key, default, bool, "true or false"))

    def choice(self, key: str, choices: Mapping[str, T], default: str | None = None) -> T:
        value = self.values.get(key, default)
        if not isinstance(value, str) or value not in choices:
            raise self.error(key, "one of " + ", ".join(f'"{choice}"' for choice in choices))
        return choices[value]

    def number(self, key: str, least: float, most: float, default: float) -> float:
        value = self.values.get(key, default)
        if not _is_number(value, least, most):
            raise self.error(key, f"a number from {least} to {most}")
        return float(value)

    def numbers(
        self, key: str, count: int, least: float, most: float, default: tuple[float, ...]
    ) -> tuple[float, ...]:
        value = self.values.get(key, default)
        if not _is_numbers(value, count, least, most):
            raise self.error(key, f"{count} numbers from {least} to {most}")
        return tuple(value)

    def triples(self, key: str, least: int, most: int) -> tuple[tuple[int, int, int], ...]:
        """Three numbers, or a list of such."""
        value = self.values.get(key, [])
        items = [value] if _is_numbers(value, 3, least, most) else value
        if not isinstance(items, list) or not all(_is_numbers(item, 3, least, most) for item in items):
            raise self.error(key, f"three numbers from {least} to {most}, or a list of such")
        return tuple((int(a), int(b), int(c)) for a, b, c in items)

    def colours(self, key: str) -> tuple[Colour, ...]:
        if colours := self.triples(key, 0, 255):
            return colours
        raise self.error(key, "a colour, [red, green, blue]")


def to_toml(table: Mapping[str, Any], place: str = "") -> str:
    """Keys must be bare words. A list of dictionaries becomes an array of tables."""
    plain, nested = [], []
    for key, value in table.items():
        if isinstance(value, dict):
            nested.append(f"\n[{place}{key}]\n" + to_toml(value, f"{place}{key}."))
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            nested += [f"\n[[{place}{key}]]\n" + to_toml(item, f"{place}{key}.") for item in value]
        else:
            text = json.dumps(value, ensure_ascii=False)
            plain.append(f"{key} = {text if len(text) < 200 else json.dumps(value, indent=4)}\n")
    return "".join(plain + nested)
