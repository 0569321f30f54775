"""A mail from start to finish: who wrote each part, what is done, what waits for CONFIRM, and the receipt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from gm.mail.reading import Message, NewText
from gm.model.value import remark
from gm.service import limits
from gm.service.game import sheets
from gm.service.game.table import Table
from gm.service.visit import leftovers, obeying, passwords, receipts
from gm.service.visit.answer import Answer
from gm.service.visit.callers import Door
from gm.service.visit.verbs import VERBS
from gm.service.visit.visit import Visit
from gm.text.commands.lines import Command, passwords_in, read_line
from gm.text.commands.script import Entry, Text, read_script
from gm.text.orders import is_order
from gm.variants import rules_for

HEADINGS = ("signon", "game")
IN_SUBJECT = ("help", "list", "rules", "join", "watch", "practice")
MOST_PARTS = 5  # under such headings, in one mail
MOST_PASSWORDS = 20

Part = tuple[Command | None, list[Entry], list[str]]
"""A SIGNON or GAME line, the entries under it, and the lines after its SIGNOFF."""


def handle(door: Door, message: Message, text: NewText) -> list[Visit]:
    typed = (word for line in text.lines for word in passwords_in(line) if len(word) >= passwords.SHORTEST)
    secrets = list(dict.fromkeys(typed))[:MOST_PASSWORDS]
    parts, visits = _parts(door, _with_subject(door, read_script(text.lines))), []
    for number, (heading, entries, ignored) in enumerate(parts[:MOST_PARTS], 1):
        caller = replace(door.caller(heading, entries), passwords=secrets)
        visit = Visit(door.office, door.session, caller, door.arrived_at)
        visits.append(visit)
        if caller.member and caller.proof != "none":
            caller.member.bounced_at = None
        _carry_out_held(visit, entries)
        unproven = obeying.obey(visit, entries)
        for line in ignored:
            visit.answer.pass_over(line)
        if number == 1:
            leftovers.query(visit, text, may_hold=not (unproven or visit.held or visit.phase))
        if number == MOST_PARTS < len(parts):
            visit.answer.refuse("", remark("desk_too_many_parts", most=MOST_PARTS))
        obeying.finish(visit)
        preview = _rehearse(visit, unproven) if unproven else None
        is_idle = heading is None and visit.answer.is_empty and (preview is None or preview.is_empty)
        if is_idle and visit.power and caller.proof == "full" and visit.table.is_live:
            visit.answer.standings.append(sheets.standing(visit.table, visit.power))
        if not (is_idle and text.sounds_away) and (caller.member or _may_answer(visit, entries)):
            receipts.send(visit, preview, message, is_idle)
    return visits


def _with_subject(door: Door, entries: list[Entry]) -> list[Entry]:
    """A newcomer may ask in the subject. It counts when the text asks for nothing."""
    command = read_line(door.subject)
    if not (command and command.well_formed and command.verb in IN_SUBJECT):
        return entries
    is_meant = command.emphatic or not command.arguments or door.table(command.argument) is not None
    return [command, *entries] if is_meant and _is_chat(entries) else entries


def _is_chat(entries: list[Entry]) -> bool:
    return all(isinstance(entry, Text) and not is_order(rules_for(), entry.line) for entry in entries)


def _parts(door: Door, entries: list[Entry]) -> list[Part]:
    parts: list[Part] = [(None, [], [])]
    has_signed_off = False
    for entry in _classic_sign_ups(entries):
        verb = entry.verb if isinstance(entry, Command) else ""
        if isinstance(entry, Command) and verb in HEADINGS and door.is_heading(entry):
            parts.append((entry, [], []))
            has_signed_off = False
        elif verb == "signoff":
            has_signed_off = True
        elif has_signed_off:
            parts[-1][2].extend(entry.lines)
        else:
            parts[-1][1].append(Text(entry.line) if verb in HEADINGS else entry)
    greeting = parts[0][1]
    if parts[1:] and _is_chat(greeting):
        parts[1][2].extend(entry.line for entry in greeting)
        return parts[1:]
    return parts


def _classic_sign_ups(entries: list[Entry]) -> Iterator[Entry]:
    """`SIGNON ?demo password` is how one joins on the classic judges."""
    for entry in entries:
        if isinstance(entry, Command) and entry.verb == "signon" and entry.argument.startswith("?"):
            yield from read_script([f"JOIN {entry.argument[1:]}", *(f"SET PASSWORD {w}" for w in entry.arguments[1:])])
        else:
            yield entry


def _is(entry: Entry, verb: str) -> bool:
    return isinstance(entry, Command) and entry.verb == verb


def _carry_out_held(visit: Visit, entries: Sequence[Entry]) -> None:
    key = visit.caller.key
    if key and key.held and any(_is(entry, "confirm") for entry in entries):
        lines, key.held = key.held, None
        visit.uses["held"] += 1
        visit.is_confirmed = True
        obeying.obey(visit, read_script(lines))
        visit.is_confirmed = False
        visit.enter(visit.game, visit.member)  # their PHASE or BECOME does not reach into this mail


def _rehearse(visit: Visit, entries: list[Entry]) -> Answer:
    """What the lines would do, found by doing it and undoing it. If they would change anything, they are held."""
    table = visit.game and Table(visit.office, visit.session, visit.game.game)
    caller = replace(visit.caller, proof="full", table=table, member=visit.member, key=None)
    rehearsal = Visit(visit.office, visit.session, caller, visit.arrived_at)
    savepoint = visit.session.begin_nested()
    obeying.obey(rehearsal, entries)
    obeying.show_standings(rehearsal)
    preview = receipts.in_words(rehearsal)
    savepoint.rollback()
    if rehearsal.has_changed or rehearsal.held:
        hashes = count()  # each password that is kept must be hashed, so those over the limit are not
        most = VERBS["set_password"].most
        visit.held += [entry for entry in entries if not _is(entry, "set_password") or next(hashes) < most]
    return preview


def _may_answer(visit: Visit, entries: Sequence[Entry]) -> bool:
    """Most mail from strangers that asks for nothing is spam, and its sender is forged."""
    caller = visit.caller
    asks = caller.doubt or caller.is_master or any(isinstance(entry, Command) for entry in entries)
    return bool(asks) or limits.IDLE_STRANGER.allows(visit.session, caller.address, visit.now)
