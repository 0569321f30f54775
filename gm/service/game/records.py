"""The GM's view of the games, and a game as a case."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gm.cases import describe, to_case
from gm.model import codec
from gm.model.orders import Orders
from gm.model.phases import Phase
from gm.model.powers import POWERS
from gm.service.game import founding, sheets, turns
from gm.service.game.house import House
from gm.service.game.table import Table, is_heard
from gm.service.letters.mailing import tidy
from gm.service.post.office import Office
from gm.store.games import Game, Member, Sheet, Turn
from gm.variants import rules_for


@dataclass(frozen=True)
class Glance:
    """One game in a list of many. No position is read for it."""

    game: Game
    phase: str | None
    deadline: datetime | None
    players: int
    unheard: list[str]
    vacant: list[str]
    missing: list[str]  # missed the last deadline
    bouncing: list[str]
    is_overdue: bool

    @property
    def needs_attention(self) -> bool:
        troubles = self.vacant or self.missing or self.bouncing or self.is_overdue or self.game.stage == "paused"
        return bool(troubles) and self.game.stage != "over" and not self.game.practice

    def as_json(self) -> dict[str, Any]:
        return {
            "game": self.game.name,
            "stage": self.game.stage,
            "next": self.phase,
            "deadline": self.deadline and self.deadline.isoformat(),
            "late": self.unheard,
            "needs_attention": self.needs_attention,
        }


def glances(session: Session, now: datetime, *where: Any) -> list[Glance]:
    """Those that need attention come first, and finished games last."""
    players, heard = defaultdict(list), set()
    seated = select(Member.game_id, Member.power, Member.misses, Member.bounced_at).filter_by(
        role="player", departure=None
    )
    for member in session.execute(seated.join(Game).where(Game.stage != "over", *where)):
        players[member.game_id].append(member)
    filed = select(Sheet.turn_id, Sheet.power, Sheet.orders, Sheet.haste)  # rows load much faster than objects
    for sheet in session.execute(filed.join(Game, Game.turn_id == Sheet.turn_id).where(*where)):
        if is_heard(sheet):
            heard.add((sheet.turn_id, sheet.power))
    found = []
    for game, turn in session.execute(select(Game, Turn).outerjoin(Turn, Turn.id == Game.turn_id).where(*where)):
        seats = {member.power: member for member in players[game.id] if member.power}
        awaited = turn.awaited if turn and game.stage != "over" else []
        glance = Glance(
            game,
            turn.phase if turn else None,
            game.deadline and game.deadline.astimezone(House.loads(game.house).clock),
            len(players[game.id]),
            [power for power in awaited if power in seats and (turn.id, power) not in heard],
            [power for power in awaited if power not in seats],
            [power for power in awaited if power in seats and seats[power].misses],
            [power for power, seat in seats.items() if seat.bounced_at],
            game.stage == "running" and game.deadline is not None and game.deadline < now,
        )
        found.append(glance)
    return sorted(found, key=lambda one: (not one.needs_attention, one.game.stage == "over", one.game.name))


def in_words(office: Office, session: Session, table: Table | None) -> str:
    if table is None:
        return office.words.render("mail/overview.txt", glances=glances(session, office.now()))
    text = office.words.render(
        "mail/status.txt",
        glance=glances(session, office.now(), Game.id == table.game.id)[0],
        members=table.audience,
        seats=table.seats,
        state=table.state if table.has_started else None,
        standings=[sheets.standing(table, power) for power in POWERS] if table.is_live else [],
    )
    return tidy(text)


def status(table: Table) -> dict[str, Any]:
    game, started = table.game, table.has_started
    last = table.last_result() if started else None
    orders = {power: table.orders(power) for power in POWERS} if started else {}
    return {
        "game": game.name,
        "stage": game.stage,
        "variants": game.variants,
        **describe(table.rules, table.state if started else founding.opening(table), last.events if last else ()),
        "deadline": table.deadline.isoformat() if table.deadline else None,
        "orders": {power: [str(order) for order in own] for power, own in orders.items() if own},
        "late": table.unheard if table.is_live else [],
        "players": {power: seat.address for power, seat in table.seats.items()},
        "ending": game.ending,
        "victors": game.victors,
    }


def export(table: Table) -> tuple[dict[str, Any], bool]:
    """The case, and whether it is exact: a case has one set of rules, and the GM may have changed them on the way."""
    standing = select(Turn).filter_by(game_id=table.game.id, undone=False).order_by(Turn.id)
    played, start = table.session.scalars(standing).all(), founding.opening(table)
    steps: list[tuple[Phase, Orders | list[str]]] = []
    for turn in played:
        if edits := turns.edits_of(table, turn):
            steps.append((Phase.parse(turn.phase), edits))
        if turn.orders:
            steps.append((Phase.parse(turn.phase), codec.loads(turn.orders)))
    case, settings = to_case(table.name, table.rules, start, steps), [turn.options for turn in played if turn.judged_at]
    if origin := table.game.case:  # its steps say more of the position than the keys of a case can
        earlier = origin.get("steps") or []
        settings += [origin.get("rules") or {}] if earlier else []
        case = origin | {"id": table.name, "rules": case["rules"], "steps": [*earlier, *case["steps"]]}
    return case, all(rules_for(table.game.variants, used).options == table.rules.options for used in settings)
