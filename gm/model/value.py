"""The base of everything that is stored with a phase."""

import sys
from typing import Any, ClassVar, Self

import msgspec

from gm.errors import GmError

STORED_CLASSES: dict[str, type["Value"]] = {}
_defined_by: dict[str, object] = {}  # for each of those names, the import of the module that defined it


class Value(msgspec.Struct, frozen=True, tag=True, tag_field="@", gc=False):
    """A frozen record. It holds only strings, integers, booleans, None, tuples, dicts keyed by string and other values.

    So it cannot be part of a reference cycle, and the garbage collector need not look at it.

    It is stored under its class name, so that name must be unique and must never change. A field added later needs a
    default, so that what was stored before still opens.
    """

    is_only_a_record: ClassVar[bool] = False  # of a variant's slice: it has no effect on play

    def __init_subclass__(cls) -> None:
        """Refuses a name that is taken, unless the same module is being imported again."""
        name, this_import = cls.__name__, getattr(sys.modules.get(cls.__module__), "__spec__", None)
        first = STORED_CLASSES.get(name)
        if first and (first.__module__ != cls.__module__ or _defined_by[name] is this_import):
            both = " and ".join(f"{kind.__module__}.{kind.__qualname__}" for kind in (first, cls))
            raise GmError(f"{both} would both be stored as {name}; give the newer class another name")
        STORED_CLASSES[name], _defined_by[name] = cls, this_import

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
