"""The notation in which a case lists the things in a position."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import msgspec

from gm.errors import GmError
from gm.model.atlas import NAMES
from gm.model.pieces import Kind
from gm.model.powers import NEUTRAL, POWERS

Shape = TypeVar("Shape")

_UNIT = re.compile(r"([AF]) +([A-Z]{3})(?:/(\w+))?")


def key_of(case: Mapping[str, Any], key: str, shape: type[Shape], default: Shape) -> Shape:
    """One key of a case, checked against the type that it should have."""
    try:
        return default if case.get(key) is None else msgspec.convert(case[key], shape)
    except msgspec.ValidationError as error:
        raise GmError(f"the key {key!r} is wrong: {error}") from None


def listed(case: Mapping[str, Any], key: str) -> Iterator[tuple[str, str]]:
    """Each entry, in capitals and with its power, of a key like `{"FRANCE": ["A PAR"]}`."""
    for power, entries in key_of(case, key, dict[str, list[str]], {}).items():
        if power.upper() not in (*POWERS, NEUTRAL):
            raise GmError(f"the key {key!r} names {power!r}, which is not a power")
        yield from ((power.upper(), entry.strip().upper()) for entry in entries)


def province_coded(code: str) -> str:
    if code.upper() not in NAMES:
        raise GmError(f"{code!r} is not the code of a province")
    return code.upper()


def unit_written(text: str) -> tuple[Kind, str, str]:
    """The kind, province and coast in `F SPA/NC`."""
    found = _UNIT.fullmatch(text)
    if not found:
        raise GmError(f"{text!r} is not a unit; units are written like A PAR and F SPA/NC")
    return "A" if found[1] == "A" else "F", province_coded(found[2]), found[3] or ""


def by_power(entries: Iterator[tuple[str, str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for power, entry in entries:
        found.setdefault(power, []).append(entry)
    return dict(sorted(found.items()))
