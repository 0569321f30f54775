"""The base of everything that is stored with a phase."""

from typing import Any, Self

import msgspec


class Value(msgspec.Struct, frozen=True, tag=True, tag_field="@", gc=False):
    """A frozen record. It holds only strings, integers, booleans, None, tuples, dicts keyed by string and other values.

    So it can be in no cycle, and the garbage collector need not look at it.

    It is stored under its class name, so that name must be unique and must never change. A field added later needs a
    default, so that what was stored before still opens.
    """

    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)


class Remark(Value, frozen=True):
    """Something to tell a player, not yet in words: `code` names a macro in the templates and `facts` fill it in."""

    code: str
    facts: dict[str, Any] = {}


def remark(code: str, /, **facts: Any) -> Remark:
    return Remark(code, facts)


class Refusal(Exception):
    """An order or an override cannot be accepted."""

    def __init__(self, code: str, /, **facts: Any) -> None:
        super().__init__(code)
        self.remark = Remark(code, facts)
