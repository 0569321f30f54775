"""What the lines of a mail are parsed into.

Entries are stored while they wait for CONFIRM or for a later phase, so a class here keeps its name and a new field
needs a default. Names stay as they were typed, since the game and its board are not known until the sender is.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any, TypeGuard, TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple

from gm.model.phases import Phase

Parsed = TypeVar("Parsed")


class _Parsed(Struct, frozen=True, tag=True, tag_field="@"):
    pass


class PowerName(_Parsed, frozen=True):
    text: str


class PowerList(_Parsed, frozen=True):
    words: tuple[str, ...]


class ProvinceName(_Parsed, frozen=True):
    """The words of a province's name. More may follow it, as in "Par - Bur"."""

    words: tuple[str, ...]


class NotAPhase(_Parsed, frozen=True):
    """What stood where a phase was expected."""

    text: str


class Period(_Parsed, frozen=True):
    """A year, a season of it, or one phase."""

    season: str
    year: int
    kind: str

    def __str__(self) -> str:
        return f"{self.season}{self.year:04}{self.kind}"

    def includes(self, phase: Phase) -> bool:
        return phase.year == self.year and self.season in ("", phase.season) and self.kind in ("", phase.kind)


class Password(_Parsed, frozen=True):
    secret: str
    is_hashed: bool = False


class Fact(_Parsed, frozen=True):
    """`Bur is empty` has a place only; `Germany owns Bel` has a power too; `two builds` has only a count."""

    kind: str
    place: ProvinceName
    power: PowerName | None = None
    count: int = 0
    or_more: bool = False


COUNTS = ("builds", "removals", "adjustments")
"""The kinds of fact that have a count."""


class Join(_Parsed, frozen=True):
    kind: str  # any_of, all_of or none_of
    parts: tuple["Fact | Join", ...]


Condition = Fact | Join
Argument = str | Phase | NotAPhase | Period | PowerName | PowerList | ProvinceName | Password | Condition | None


class Block(_Parsed, frozen=True):
    """The lines under a command such as PRESS or TRY."""

    opening: str  # the command's own line
    first_words: str = ""  # after a colon on that line
    lines: tuple[str, ...] = ()
    is_closed: bool = True
    colour: str = ""  # of press: "grey" or "white", if its writer says
    answers: int = 0  # of a reply: the id of the writer's copy of the press that it answers
    sender_name: str = ""  # of press that waits: as the From of its own mail gave it

    @property
    def text(self) -> str:
        return "\n".join([self.first_words, *self.lines]).strip("\n")


class _Entry(_Parsed, frozen=True):
    line: str

    @property
    def lines(self) -> tuple[str, ...]:
        """For showing to the writer."""
        return (self.line,)


class Command(_Entry, frozen=True):
    verb: str
    arguments: tuple[Argument, ...] = ()
    is_well_formed: bool = True
    is_emphatic: bool = True  # written in a way that chat is not, so that a fault in it is an error
    block: Block | None = None
    read_at: datetime | None = None  # of one that waits for CONFIRM: when the receipt showed what it would do

    @property
    def lines(self) -> tuple[str, ...]:
        return (self.line, *(self.block.lines if self.block else ()))

    @property
    def condition(self) -> Condition | None:
        """Of an IF, unless it could not be read."""
        return next((one for one in self.arguments if isinstance(one, Fact | Join)), None)

    @property
    def word(self) -> str:
        """Its first argument, if that is plain text."""
        return self.arguments[0] if self.arguments and isinstance(self.arguments[0], str) else ""


class Text(_Entry, frozen=True):
    """An order, a GM's edit or chat."""

    resembles: str = ""  # the verb of a command that it begins like
    follows_gap: bool = False  # a blank line stood above it
    indent: int = 0
    doubt: str = ""  # of an order kept for later: the words with it that were not understood
    corrects: int = 0  # likewise: it was marked as a correction
    is_overtaken: bool = False  # of one that waits for CONFIRM: a later mail has given its unit an order
    is_second: bool = False  # of an order kept for later: it comes behind what earlier mails have sent

    @property
    def is_unmarked(self) -> bool:
        return not (self.resembles or self.doubt or self.corrects or self.is_second)


class Conditional(_Entry, frozen=True):
    condition: Condition | None  # None if it could not be read
    then: tuple["Text | Conditional", ...]
    otherwise: tuple["Text | Conditional", ...]
    is_closed: bool = True

    @property
    def lines(self) -> tuple[str, ...]:
        then, otherwise = ([line for entry in part for line in entry.lines] for part in (self.then, self.otherwise))
        return (self.line, *then, *(("ELSE", *otherwise) if otherwise else ()), "END")


OrderLines = Text | Conditional
Entry = Command | Text | Conditional


def facts_of(condition: Condition) -> Iterator[Fact]:
    if isinstance(condition, Fact):
        yield condition
    else:
        for part in condition.parts:
            yield from facts_of(part)


def texts_in(entries: Iterable[Entry]) -> Iterator[Text]:
    for entry in entries:
        if isinstance(entry, Text):
            yield entry
        elif isinstance(entry, Conditional):
            yield from texts_in((*entry.then, *entry.otherwise))


def rewritten(parsed: Parsed, text: Callable[[str], str], hashed: Callable[[str], str]) -> Parsed:
    """A copy in which each password is replaced by its hash, and every other string is put through `text`."""

    def copy(part: Any) -> Any:
        match part:
            case Password(secret):
                return Password(hashed(secret), is_hashed=True)
            case _Parsed():
                return type(part)(*copy(astuple(part)))
            case tuple():
                return tuple(map(copy, part))
        return text(part) if isinstance(part, str) else part

    return cast(Parsed, copy(parsed))


def is_command(entry: Entry, *verbs: str) -> TypeGuard[Command]:
    return isinstance(entry, Command) and entry.verb in verbs
