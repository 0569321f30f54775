"""Creates a game, sets its rules and starts it. Whatever is wrong raises GmError before anything changes."""

import re
import secrets
from collections.abc import Sequence
from difflib import get_close_matches

from sqlalchemy.orm import Session

from gm.errors import GmError
from gm.judge import year
from gm.model.powers import POWERS
from gm.model.state import State
from gm.model.value import remark
from gm.service.game import clock, seats, turns
from gm.service.game.house import RULES, House, rule_named
from gm.service.game.table import Table
from gm.service.letters import notices
from gm.service.post.office import Office
from gm.store.games import Game
from gm.variants import rules_for, variant_named

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")


def found(office: Office, session: Session, name: str, variants: Sequence[str] = (), seed: str = "") -> Table:
    if not _NAME.fullmatch(name.lower()):
        raise GmError(f"{name!r} cannot be a game's name: use up to 32 letters, digits, - and _")
    if Table.find(office, session, name):
        raise GmError(f"there is already a game called {name.lower()}")
    game = Game(
        name=name.lower(),
        created_at=office.now(),
        variants=list(rules_for(_whole_titles(variants)).names),
        options={},
        house=House(office.config.zine, office.config.timezone).dumps(),
        seed=seed or secrets.token_hex(16),
    )
    session.add(game)
    session.flush()
    return Table(office, session, game)


def _whole_titles(words: Sequence[str]) -> list[str]:
    """`Shell Shock` is one variant."""
    names: list[str] = []
    for word in words:
        try:
            names[-1] = variant_named(f"{names[-1]} {word}").name
        except (GmError, IndexError):
            names.append(word)
    return [name for name in names if name.lower() not in ("and", "with", "+")]


def set_rule(table: Table, key: str, text: str) -> str:
    """Set a rule of the house or of the judge, and give its proper name."""
    game, key = table.game, key.strip().lower()
    if name := rule_named(key):
        try:
            house = table.house.with_rule(name, text)
        except ValueError:
            raise GmError(table.office.words.say(remark("desk_bad_setting", name=name, text=text))) from None
        if name == "last_year" and house.last_year and table.is_live and house.last_year < table.state.phase.year:
            raise GmError(f"the game is already in {table.state.phase.year}")
        game.house, table.house = house.dumps(), house
        return name
    if key not in table.rules.choices:
        known = [*RULES, *table.rules.choices]
        close = get_close_matches(key, known, 1)
        hint = f"did you mean {close[0]}?" if close else f"its rules are {', '.join(known)}"
        raise GmError(f"this game has no rule {key!r}; {hint}")
    setting = rules_for(game.variants, {key: text}).options[key]
    game.options = {**game.options, key: setting}
    del table.rules
    return key


def opening(table: Table) -> State:
    return table.read_state(table.game.opening) if table.game.opening else year.start(table.rules)


def powers_in_play(table: Table) -> list[str]:
    state = opening(table)
    return [power for power in POWERS if state.is_alive(power)]


def seats_left(table: Table) -> int:
    unplaced = sum(member.role == "player" and not member.power for member in table.members)
    return sum(power not in table.seats for power in powers_in_play(table)) - unplaced


def start_if_full(table: Table) -> None:
    if table.game.stage == "forming" and seats_left(table) <= 0:
        start(table)


def start(table: Table) -> None:
    game, first_deadline = table.game, table.game.deadline
    seats.draw_powers(table, powers_in_play(table))
    game.stage, game.deadline = "running", None
    turns.open_turn(table, opening(table), issue=0)
    if first_deadline and first_deadline > table.office.now():
        clock.set_deadline(table, first_deadline)
    else:
        clock.start_phase(table)
    for member in table.seats.values():
        member.first_phase = table.turn.phase
    for member in (*table.audience, *notices.masters_who_read(table)):
        notices.welcome(table, member)
