"""What the journal keeps of a game after each step: its times, and enough to see whether it has come out the same."""

import zlib
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from gm.errors import GmError
from gm.service.games import orders_on_file
from gm.service.games.live_game import LiveGame
from gm.store.games import Game
from gm.store.journal import GameRecord

_TIMES = "deadline", "deadline_set_at", "planned_deadline", "held_since", "paused_at", "wake_at"


def record_of(game: LiveGame) -> GameRecord:
    record = times_of(game.row)
    with suppress(msgspec.DecodeError, GmError):  # a GM's commands must work on a damaged game too
        record.facts = facts_of(game)
    return record


def times_of(row: Game) -> GameRecord:
    times = {name: getattr(row, name) for name in _TIMES}
    return GameRecord(times | ({"opened_at": row.turn.opened_at} if row.turn else {}), {})


def set_times(row: Game, record: GameRecord) -> None:
    if row.turn and row.deadline != record.times["deadline"]:
        row.turn.reminded = False
    for name, time in record.times.items():
        setattr(row if name in _TIMES else row.turn, name, time)


def facts_of(game: LiveGame) -> dict[str, str]:
    """By what a difference would be called. Each power's name stands for what it has on file."""
    people = (f"{member.role} {member.power} {member.address}" for member in game.people.audience)
    facts = {"stage": game.row.stage, "people": _sum(people)}
    if game.has_started:
        facts["phase"] = str(game.turn.phase)
        pieces = (f"{piece.power} {piece}" for piece in game.state.all_pieces)
        facts["position"] = _sum([*pieces, *map(str, game.state.centres.items())])
        seats = game.people.seats
        for power in game.powers:
            sheet, seat = game.turn.sheets.get(power), seats.get(power)
            on_file = (*map(str, sheet.orders or ()), sheet.readiness) if sheet else ()
            if said := list(filter(None, (*on_file, seat.vote if seat else None))):
                facts[power] = _sum(said)
    plans = orders_on_file.plans_ahead(game) if game.has_started else ()
    ahead = [f"{plan.power} {plan.phase} {[entry.lines for mail in plan.mails for entry in mail]}" for plan in plans]
    return facts | ({"orders sent ahead": _sum(ahead)} if ahead else {})


def _sum(lines: Iterable[str]) -> str:
    return f"{zlib.crc32(repr(sorted(lines)).encode()):x}"
