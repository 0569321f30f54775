"""What a player has sent in this phase that still waits for CONFIRM. It is held by the keys of the receipts."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from msgspec.structs import replace
from sqlalchemy import bindparam, select

from gm.model.orders import Order
from gm.service.games import orders_on_file
from gm.service.games.live_game import LiveGame
from gm.store.games import Key, Member
from gm.text.commands.entries import Command, Entry, Text
from gm.text.orders import Verdict, orders_in

MOST_MAILS = 5  # the latest, that a reminder names
MOST_KEYS = 20  # that are looked at to find those, as some may hold another writer's lines
MOST_LINES = 200  # of one mail, for a reminder to name it
NEXT_MAIL = Command("", "next_mail")
"""Parts the lines of two mails that one key holds."""

_WITH_ORDERS = ("phase", "clear", "ready", "wait", "nowait")
_HOLDING = (
    select(Key)
    .filter_by(member_id=bindparam("member"), address=bindparam("address"))
    .where(Key.turn_id.is_not_distinct_from(bindparam("turn")), Key.held.is_not(None))
    .order_by(Key.issued_at.desc())
    .limit(MOST_KEYS)
)


@dataclass
class Unconfirmed:
    """For a reminder. Its CONFIRM is good only for orders: press, votes and settings need that of their own receipt."""

    held: list[Entry] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # what `held` would do
    others: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.lines or self.others)


def written_by(address: str) -> Command:
    """Stands first among lines that came with the member's key from an unknown address. No reminder offers those."""
    return Command("", "written_by", (address,))


def writer_of(key: Key) -> str | None:
    first = key.held[0] if key.held else None
    return first.word if isinstance(first, Command) and first.verb == "written_by" else None


def waits_from(game: LiveGame, member: Member, address: str) -> bool:
    return any(writer_of(key) == address for key in _holding(game, member))


def of(game: LiveGame, power: str) -> Unconfirmed:
    found = Unconfirmed()
    for key in _keys(game, power):
        waiting = [one for one in key.held or () if not _is_overtaken(one)]
        commands = [one for one in waiting if isinstance(one, Command) and one.verb != "phase"]
        found.others += (one.line for one in commands if one.verb not in _WITH_ORDERS and one.line)
        entries = [one for one in waiting if not isinstance(one, Command) or one.verb in _WITH_ORDERS]
        if lines := [*_effects(game, power, entries), *(one.line for one in commands if one.verb in _WITH_ORDERS)]:
            found.held += [*entries, NEXT_MAIL]
            found.lines += lines
    return found


def orders(game: LiveGame, power: str) -> list[Order]:
    """Those that wait, for the present phase."""
    held = ([one for one in key.held or () if not _is_overtaken(one)] for key in _keys(game, power))
    return [order for entries in held for order in orders_in(game.rules, game.view(power).state, power, entries)]


def overtake(game: LiveGame, power: str, settled: Sequence[Order]) -> None:
    """A reminder must not bring back what waits for a unit whose order has since been given or taken back."""
    topics = {order.topic for order in settled}
    for key in _keys(game, power) if topics else ():
        held = key.held or []
        if any(isinstance(one, Text) for one in held):
            verdicts = [one for one in orders_on_file.reader(game, power).obey(held).verdicts if one.orders]
            key.held = [replace(one, is_overtaken=True) if _gives_only(one, verdicts, topics) else one for one in held]


def _gives_only(entry: Entry, verdicts: Sequence[Verdict], topics: Collection[Hashable]) -> bool:
    given = {order.topic for verdict in verdicts if verdict.line in entry.line for order in verdict.orders}
    return isinstance(entry, Text) and bool(given) and given.issubset(topics)


def _is_overtaken(entry: Entry) -> bool:
    return isinstance(entry, Text) and entry.is_overtaken


def _keys(game: LiveGame, power: str) -> list[Key]:
    if (seat := game.people.seats.get(power)) is None:
        return []
    latest = islice((key for key in _holding(game, seat) if not writer_of(key)), MOST_MAILS)
    return [key for key in latest if key.held and len(key.held) <= MOST_LINES][::-1]


def _holding(game: LiveGame, member: Member) -> Iterable[Key]:
    """The latest first."""
    own = {"member": member.id, "turn": game.row.turn_id, "address": member.address}
    return game.work.session.scalars(_HOLDING, own).all()


def _effects(game: LiveGame, power: str, entries: Sequence[Entry]) -> list[str]:
    on_file, reading = orders_on_file.orders(game, power), orders_on_file.reader(game, power).obey(entries)
    kept = (f"{phase}: {line}" for phase, lines in reading.kept.items() for entry in lines for line in entry.lines)
    return [
        *(str(order) for order in reading.orders if order not in on_file),
        *(f"CANCEL {one}" for one in reading.withdrawn),
        *kept,
    ]
