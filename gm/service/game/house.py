"""The house rules of a game: everything that a GM may set but the judge need not know."""

import re
from collections.abc import Callable
from datetime import timedelta
from typing import Literal, Self
from zoneinfo import ZoneInfo

import msgspec

from gm.text.commands.times import Weekly, read_length, read_weekly, read_zone

Schedule = timedelta | Weekly
SHORTEST = timedelta(minutes=5)


class House(msgspec.Struct, frozen=True):
    zine: str
    zone: str
    moves: Schedule = timedelta(days=7)
    retreats: Schedule = timedelta(days=2)
    builds: Schedule = timedelta(days=2)
    early: Literal["ready", "complete", "never"] = "ready"
    reminder: timedelta | None = timedelta(days=1)
    absence: timedelta | None = timedelta(days=14)
    nmr: Literal["hold", "grace", "caretaker"] = "hold"
    grace: timedelta = timedelta(days=1)
    misses: int | None = 2
    press: Literal["white", "grey", "none"] = "white"
    anonymous: bool = False
    two_season: bool = False
    last_year: int | None = None
    listed: bool = True

    @property
    def clock(self) -> ZoneInfo:
        return ZoneInfo(self.zone)

    def dumps(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def loads(cls, text: str) -> Self:
        return msgspec.json.decode(text, type=cls)

    def with_rule(self, name: str, text: str) -> Self:
        """Raises ValueError if the rule cannot have that value. A weekly deadline that names a zone sets `zone` too."""
        text = text.strip().strip("\"'")
        changes = {name: RULES[name](text)}
        if isinstance(changes[name], Weekly) and (weekly := read_weekly(text)) and weekly[1]:
            changes["zone"] = weekly[1].key
        return msgspec.structs.replace(self, **changes)


def _length(text: str) -> timedelta:
    length = read_length(text)
    if length is None or length < SHORTEST:
        raise ValueError(text)
    return length


def _schedule(text: str) -> Schedule:
    weekly = read_weekly(text)
    return weekly[0] if weekly else _length(text)


def _zone(text: str) -> str:
    if zone := read_zone(text):
        return zone.key
    raise ValueError(text)


def _title(text: str) -> str:
    if 0 < len(text) <= 60 and text.isprintable():
        return text
    raise ValueError(text)


def _one_of(**choices: object) -> Callable[[str], object]:
    def choose(text: str) -> object:
        if text.lower() not in choices:
            raise ValueError(text)
        return choices[text.lower()]

    return choose


def _number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (re.fullmatch(r"[0-9]{1,4}", text) and least <= int(text) <= most):
            raise ValueError(text)
        return int(text)

    return read


def _or_none(read: Callable[[str], object]) -> Callable[[str], object]:
    return lambda text: None if text.lower() in ("none", "no", "never", "off") else read(text)


_yes_or_no = _one_of(yes=True, true=True, on=True, no=False, false=False, off=False)

RULES: dict[str, Callable[[str], object]] = {
    "zine": _title,
    "zone": _zone,
    "moves": _schedule,
    "retreats": _schedule,
    "builds": _schedule,
    "early": _one_of(ready="ready", complete="complete", never="never", no="never"),
    "reminder": _or_none(_length),
    "absence": _or_none(_length),
    "nmr": _one_of(hold="hold", grace="grace", caretaker="caretaker"),
    "grace": _length,
    "misses": _or_none(_number(1, 99)),
    "press": _one_of(white="white", grey="grey", gray="grey", none="none", no="none"),
    "anonymous": _yes_or_no,
    "two_season": _yes_or_no,
    "last_year": _or_none(_number(1901, 9999)),
    "listed": _yes_or_no,
}

_OTHER_NAMES = {
    **dict.fromkeys(("deadline", "deadlines", "interval", "schedule", "movement"), "moves"),
    **dict.fromkeys(("lastyear", "end_year"), "last_year"),
    "timezone": "zone",
    "gunboat": "anonymous",
    "adjustments": "builds",
    "reminders": "reminder",
}


def rule_named(text: str) -> str | None:
    name = text.lower().replace("-", "_")
    name = _OTHER_NAMES.get(name, name)
    return name if name in RULES else None
