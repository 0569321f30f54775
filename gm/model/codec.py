"""Values to versioned JSON and back."""

from typing import Any

import msgspec

from gm.errors import GmError
from gm.model.value import Value

FORMAT = 1

_classes: dict[str, type[Value]] = {}


def dumps(value: object) -> str:
    return msgspec.json.encode({"format": FORMAT, "value": value}).decode()


def loads(text: str | bytes) -> Any:
    """Lists come back as tuples. The variants of the game must have been imported, as making its `Rules` does."""
    try:
        document = msgspec.json.decode(text)
        if document["format"] > FORMAT:
            raise GmError(f"this game was stored in format {document['format']} by a newer release of gm")
        return _revive(document["value"])
    except (msgspec.DecodeError, KeyError, TypeError) as error:
        raise GmError(f"a stored phase is damaged: {error}") from error


def _revive(data: Any) -> Any:
    if type(data) is list:
        return tuple(map(_revive, data))
    if type(data) is not dict:
        return data
    fields = {key: _revive(item) if type(item) in (list, dict) else item for key, item in data.items()}
    name = fields.pop("@", None)
    if name is None:
        return fields
    if name not in _classes:
        _register(Value)
    return _classes[name](**fields)


def _register(base: type[Value]) -> None:
    for kind in base.__subclasses__():
        _classes[kind.__name__] = kind
        _register(kind)
