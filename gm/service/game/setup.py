"""A game made in one go, as `gm new` makes it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from gm import cases
from gm.errors import GmError
from gm.mail.addresses import is_address
from gm.model import codec
from gm.model.value import Refusal, remark
from gm.service.game import founding
from gm.service.game.table import Table
from gm.service.post.office import Office
from gm.store.games import Deed, Member
from gm.text.commands.times import read_moment
from gm.text.names import power_named


@dataclass(frozen=True)
class Setup:
    name: str
    variants: Sequence[str] = ()
    rules: Sequence[tuple[str, str]] = ()
    players: Sequence[tuple[str, str]] = ()  # power and address
    deadline: str | None = None
    case: str | None = None  # the text of a file with one case
    seed: str = ""


def set_up(office: Office, session: Session, setup: Setup) -> str:
    """Say what was made. After a GmError the transaction must be rolled back."""
    if setup.case is None:
        table = founding.found(office, session, setup.name, setup.variants, setup.seed)
    else:
        table = _from_case(office, session, setup, setup.case)
    for key, text in setup.rules:
        founding.set_rule(table, key, text)
    for power, address in setup.players:
        _seat(table, power, address.lower())
    if setup.deadline is not None:
        table.game.deadline = read_moment(setup.deadline, office.now(), table.house.clock)
        if table.game.deadline is None:
            raise GmError(f"{setup.deadline!r} is not a time such as 2030-01-31T18:00+00:00")
        if table.game.deadline <= office.now():
            raise GmError(f"the deadline {setup.deadline} has already passed")
    session.add(Deed(game_id=table.game.id, at=office.now(), by="", line=f"CREATE {table.name}"))
    founding.start_if_full(table)
    left = founding.seats_left(table) if not table.has_started else 0
    return office.words.say(remark("desk_set_up", game=table.name, seats_left=left, deadline=table.deadline))


def _from_case(office: Office, session: Session, setup: Setup, text: str) -> Table:
    found = cases.read_cases(text)
    if len(found) != 1:
        raise GmError(f"a game starts from one case, and that file holds {len(found)}")
    rules, _ = cases.set_up(found[0])
    table = founding.found(office, session, setup.name, [*rules.names, *setup.variants], rules.seed or setup.seed)
    case = {**found[0], "mailed": True, "variants": table.game.variants, "seed": table.game.seed}
    rules, state = cases.set_up(case)
    for _, result in cases.play(case):
        state = result.state
    if state.winner:
        raise GmError(f"the game in that case is over: {state.winner.capitalize()} has won it")
    table.game.options, table.game.case, table.game.opening = dict(rules.options), case, codec.dumps(state)
    return table


def _seat(table: Table, name: str, address: str) -> None:
    try:
        power = power_named(name)
    except Refusal as refusal:
        raise GmError(table.office.words.say(refusal.remark)) from None
    if not is_address(address) or address == table.office.config.address:
        raise GmError(f"{address!r} cannot be a player's address")
    if power in table.seats:
        raise GmError(f"{power.capitalize()} is given two players")
    table.admit(Member(role="player", power=power, address=address))
