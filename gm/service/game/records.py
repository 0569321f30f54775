"""The GM's view of the games, and a game as a case."""

from typing import Any

from sqlalchemy.orm import Session

from gm.cases import describe, to_case
from gm.model import codec
from gm.model.orders import Orders
from gm.model.phases import Phase
from gm.model.powers import POWERS
from gm.service.game import founding, sheets, turns
from gm.service.game.glances import glances, overview
from gm.service.game.table import Table
from gm.service.letters.mailing import tidy
from gm.service.post.office import Office
from gm.store.games import Game
from gm.variants import rules_for


def in_words(office: Office, session: Session, table: Table | None) -> str:
    if table is None:
        return overview(office, session)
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
    played, start = turns.all_standing(table), founding.opening(table)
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
