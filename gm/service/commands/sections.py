"""Divides a mail at its SIGNON, GAME and SIGNOFF lines."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import select

from gm.service.commands.identify import MOST_GAMES, Origin
from gm.service.context import Work
from gm.service.games import live_game
from gm.service.games.boards import board_of
from gm.store.games import Game, Member
from gm.text.commands.entries import Command, Entry, Text, is_command
from gm.text.commands.lines import read_line
from gm.text.commands.masking import MASK
from gm.text.orders import is_order
from gm.variants import rules_for, standard_rules

HEADINGS = ("signon", "game")
IN_SUBJECT = ("help", "list", "rules", "join", "watch", "practice")


class Section(NamedTuple):
    heading: Command | None
    entries: list[Entry]
    ignored: list[str]  # a greeting above it, and the lines after its SIGNOFF


def sections(work: Work, origin: Origin, entries: list[Entry]) -> list[Section]:
    found, has_signed_off = [Section(None, [], [])], False
    for entry in _with_classic_sign_ups(_with_subject(work, origin, entries)):
        if isinstance(entry, Command) and _is_heading(work, origin, entry):
            found.append(Section(entry, [], []))
            has_signed_off = False
        elif is_command(entry, "signoff"):
            has_signed_off = True
        elif has_signed_off:
            found[-1].ignored.extend(entry.lines)
        else:
            found[-1].entries.append(Text(entry.line) if is_command(entry, *HEADINGS) else entry)
    if found[1:] and _is_chat(work, origin, found[0].entries):
        found[1].ignored.extend(entry.line for entry in found[0].entries)
        return found[1:]
    return found


def _is_heading(work: Work, origin: Origin, command: Command) -> bool:
    """Chat such as "Game on!" must not cut a player's orders off from their seat."""
    is_signon = command.verb == "signon"
    if command.verb not in HEADINGS:
        return False
    if (command.is_emphatic and is_signon) or origin.sender in work.config.masters:
        return True
    names_a_game = live_game.find(work, command.word[is_signon:]) is not None
    return command.is_well_formed and (command.line.startswith("GAME") or names_a_game)


def _with_subject(work: Work, origin: Origin, entries: list[Entry]) -> list[Entry]:
    """A newcomer may ask in the subject. It counts when the text asks for nothing."""
    command = read_line(origin.subject)
    if not (command and command.is_well_formed and command.verb in IN_SUBJECT):
        return entries
    is_meant = command.is_emphatic or not command.word or live_game.find(work, command.word) is not None
    return [command, *entries] if is_meant and _is_chat(work, origin, entries) else entries


def _with_classic_sign_ups(entries: list[Entry]) -> Iterator[Entry]:
    """`SIGNON ?demo password` is how one joins on the classic judges."""
    for entry in entries:
        if isinstance(entry, Command) and entry.verb == "signon" and entry.word.startswith("?"):
            yield Command(f"JOIN {entry.word[1:]}", "join", (entry.word[1:],))
            if password := entry.arguments[1]:
                yield Command(f"SET PASSWORD {MASK}", "set_password", (password,))
        else:
            yield entry


def _is_chat(work: Work, origin: Origin, entries: list[Entry]) -> bool:
    """No line is an order on the standard board, nor on another that the sender plays on."""
    own = select(Member.game_id).filter_by(address=origin.sender, role="player", departure=None)
    games = select(Game).where(Game.id.in_(own), Game.board.is_not(None), Game.stage != "over").limit(MOST_GAMES)
    every = [
        standard_rules(),
        *(rules_for(board=board_of(row)) for row in (work.session.scalars(games) if entries else ())),
    ]
    return all(isinstance(entry, Text) and not is_order(rules, entry.line) for entry in entries for rules in every)
