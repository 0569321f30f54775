"""What a power can still order."""

from gm.model.pieces import Piece
from gm.model.value import Value


class Duty(Value, frozen=True):
    what: str  # "order", "retreat", "build", "remove" or a variant's word; the templates have a macro `duty_<what>`
    piece: Piece | None = None
    count: int = 1
    choices: tuple[str, ...] = ()
    needed: bool = True  # a power that sends nothing at all is late
