"""Words with no command above them: a reply to press is press, and a player's letter is for the GM."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from gm.mail.reading import Message, NewText
from gm.model.value import Remark, remark
from gm.service.commands import left_out
from gm.service.commands.answer import LONGEST_ECHO, MOST_SHOWN, Answer, Query, echo
from gm.service.commands.filing import without_glosses
from gm.service.commands.handlers.press import LONGEST, orders_in, without_own_name, without_secrets
from gm.service.commands.handlers.replies import QUICK, UNSENT
from gm.service.commands.meanings import with_lone_question
from gm.service.commands.registry import COMMANDS
from gm.service.commands.request import Request
from gm.service.commands.sections import Section
from gm.service.context import Work
from gm.service.games import press_log, votes
from gm.service.lengths import DAY
from gm.store.games import Key
from gm.store.press import PressCopy
from gm.text.commands import draws
from gm.text.commands.answered import with_what_is_answered
from gm.text.commands.entries import Block, Command, Entry, Text, is_command
from gm.text.commands.lines import PRESS_VERBS, REPLY_VERBS, asks_for_grey, read_line
from gm.text.commands.script import read_script
from gm.text.commands.talk import (
    asks_something,
    is_only_a_greeting,
    is_only_thanks,
    speaks_of_the_game,
)
from gm.text.orders import first_province, is_order, names_a_province

LONGEST_RUN = 20  # quick replies in a row, before a person must show that one is theirs
SENTENCE = 6  # words in a line that is prose, whatever else it looks like
VOTES = "draw", "nodraw", "concede"

_FORWARDED = re.compile(r"\s*(?:fwd?|wg|tr|rv)\s?:", re.IGNORECASE)


def answered_press(request: Request, message: Message) -> PressCopy | None:
    member = request.caller.member
    return press_log.answered(request.work, member, message.subject, message.references) if member else None


def references_by_key(work: Work, key: Key | None, message: Message) -> tuple[str, ...]:
    """For a reply whose headers do not say which letter it quotes."""
    copy = (
        press_log.answered(work, key.member, message.subject, ())
        if key and key.member and key.scope == "press"
        else None
    )
    return (copy.message_id,) if copy and copy.message_id else ()


def as_reply(request: Request, section: Section, copy: PressCopy, message: Message, text: NewText) -> Section:
    """The section, with its words as a command that answers that press. A doubtful one is left to wait for SEND."""
    if (word := _lone_answer(text.lines)) and (word == "send" or word.upper() in text.lines):
        request.answer.refuse(word.upper(), remark("talk_answer_the_query", verb=word))
        return section._replace(entries=[])
    if _is_one_message(section.entries):
        whole, ignored = _as_one_message(text.lines)
        section = section._replace(entries=whole, ignored=ignored)
        if not is_only_thanks(ignored):
            request.answer.caution("", remark("talk_outside_press"))
    answer, entries = request.answer, list[Entry]()
    for entry in section.entries:
        if not (is_command(entry, *REPLY_VERBS) and entry.is_well_formed and entry.block):
            entries.append(entry)
            continue
        block, words = entry.block, entry.block.text.split("\n")
        orders = [] if block.is_closed else orders_in(request, words)
        if text.inline and press_log.writers(request.game, copy.item) == [copy.item.member]:  # a successor never had it
            block = replace(block, lines=with_what_is_answered(block.lines, text.inline, copy.item.text))
        reply = replace(entry, block=replace(block, answers=copy.id, is_closed=True))
        doubt = remark("talk_holds_orders", lines=orders) if orders else _doubt(request, copy, block, message, text)
        if doubt is None:
            entries.append(reply)
            continue
        writer = press_log.writer_shown(request.game, copy.item, copy.member)
        answer.unsent = replace(reply, verb=UNSENT, line="", arguments=(entry.verb,))
        answer.why_unsent = doubt, remark("talk_how_to_send", writer=writer, to_all=entry.verb == "reply_all")
        entries += filter(_waits_for_confirm, read_script(words)) if orders else ()
    outside = [one.line for one in entries if isinstance(one, Text) and _is_chat(request, one)]
    is_answered = answer.unsent or any(is_command(one, *REPLY_VERBS) for one in entries)
    says_more = not is_only_thanks(outside) if is_answered else not is_only_a_greeting(outside)
    if says_more and not answer.unsent:
        answer.caution("", remark("talk_outside_press"))
    left_out.note_unsent(request, text)
    return section._replace(entries=entries)


def _lone_answer(lines: Sequence[str]) -> str:
    """The SEND or CONFIRM that is all of a reply, but for a greeting or a name. It was meant for a receipt."""
    said = [line.strip(" .!").lower() for line in lines]
    word = next((one for one in said if one in ("send", "confirm")), "")
    others = [line for line, one in zip(lines, said, strict=True) if one != word]
    is_signed = len(rest := " ".join(others).split()) <= 3 and all(map(str.istitle, rest))
    return word if word and (is_signed or is_only_thanks(others)) else ""


def _waits_for_confirm(entry: Entry) -> bool:
    """A command that anyone may give would be carried out at once, though it may be only talk."""
    return not isinstance(entry, Command) or COMMANDS[entry.verb].proof == "full"


def _is_a_marker(command: Command, above: str) -> bool:
    """Unlike the "reply all" of a sentence that has been wrapped just before it."""
    return command.is_well_formed and (command.is_emphatic or above.strip()[-1:] in ".!?" or is_only_thanks([above]))


def _is_one_message(entries: Sequence[Entry]) -> bool:
    """Whether the writer has marked out no press. A REPLY ALL at the head or the foot of the words marks out none."""
    blocks = [(at, one) for at, one in enumerate(entries) if is_command(one, *PRESS_VERBS)]
    if len(blocks) != 1:
        return not blocks
    at, opening = blocks[0]
    if opening.verb not in REPLY_VERBS or not opening.is_well_formed or not opening.block or opening.block.is_closed:
        return False
    if at and not _is_a_marker(opening, entries[at - 1].line):
        return True
    return is_only_thanks([one.line for one in entries[:at]]) or not opening.block.text.strip()


def _as_one_message(lines: Sequence[str]) -> tuple[list[Entry], list[str]]:
    """All of the lines down to any ENDPRESS or SIGNOFF, and the lines below a SIGNOFF."""
    verb, colour, words, rest, ignored = "reply", "", list[str](), list[str](), list[str]()
    markers: list[str] = []  # as they were typed, for a refusal to quote
    for at, line in enumerate(lines):
        command = read_line(line)
        if command and not (command.verb == "endpress" or _is_a_marker(command, lines[at - 1] if at else "")):
            command = None
        if command and command.is_well_formed and command.verb in ("endpress", "signoff"):
            (rest if command.verb == "endpress" else ignored).extend(lines[at + 1 :])
            break
        if asks_for_grey(line) and is_only_thanks(words) and any(map(str.strip, lines[at + 1 :])):
            colour = "grey"
            markers.append(line.strip())
        elif command and command.verb in REPLY_VERBS and command.block:
            verb, colour = command.verb, command.block.colour or colour
            markers.append(command.line)
            words += filter(None, [command.block.first_words])
        else:
            words.append(line)
    block = Block(verb.upper().replace("_", " "), lines=tuple(words), is_closed=False, colour=colour)
    return [Command(" ".join(markers), verb, block=block), *read_script(rest)], list(filter(str.strip, ignored))


def _doubt(request: Request, copy: PressCopy, block: Block, message: Message, text: NewText) -> Remark | None:
    """Why the words may be a program's, or not meant for the writer of the press."""
    if _FORWARDED.match(message.subject):
        return remark("talk_forwarded")
    if sounds_away(text):
        return remark("talk_sounds_away")
    if copy.item.run >= LONGEST_RUN and request.arrived_at - copy.item.at < QUICK:
        return remark("talk_long_run", most=LONGEST_RUN)
    words = without_secrets(request, block.text[: LONGEST + 1])
    forms = words, without_own_name(request, block, words, signed=False)[0]
    said = press_log.times_said(request.game, copy, forms, request.arrived_at - DAY)
    is_repeated = block.opening == "REPLY" and said > (len(block.text.split()) < SENTENCE)
    return remark("talk_repeated") if is_repeated else None


def needs_no_receipt(request: Request, section: Section) -> bool:
    """A reply that has simply been passed on."""
    is_only_a_reply = bool(section.entries) and all(is_command(entry, *REPLY_VERBS) for entry in section.entries)
    return is_only_a_reply and request.changes.any and not request.answer.needs_attention


def as_letter(request: Request, section: Section, answer: Answer, text: NewText) -> Command | None:
    """The command that passes the section on to the GM, if `answer` shows that it is a letter and no more."""
    member, key = request.caller.member, request.caller.key
    if member is None or member.role not in ("player", "standby") or member.game.practice or sounds_away(text):
        return None
    if request.caller.proof == "press":  # it answers press of an earlier release, and is not meant for the GM
        return None
    if request.answer.unsent or answer.done or answer.pages or answer.waiting or answer.held or answer.replaced:
        return None
    queried = (query.line for query in (*answer.problems, *answer.cautions))
    entries = with_lone_question(request, without_glosses(request, section.entries))
    if any(map(_is_terse, queried)) or not all(_is_chat(request, entry) for entry in entries):
        return None
    if key and any(is_command(entry, UNSENT) for entry in key.held or ()):
        request.say("talk_not_sent")
        return None
    lines = [line for one in section.entries for line in ("", one.line)[not getattr(one, "follows_gap", False) :]]
    return None if is_only_thanks(lines) else Command("", "letter", block=Block("", lines=tuple(lines)))


def note_unheard_question(request: Request) -> None:
    """A question beside orders or commands reaches nobody, and its writer must not wait for an answer."""
    member = request.caller.member
    has_a_gm = member is not None and member.role in ("player", "standby") and not member.game.practice
    if has_a_gm and request.caller.proof == "full" and asks_something(request.answer.unused):
        request.say("talk_not_a_letter")


def note_unread_orders(request: Request) -> None:
    """Words that were not used may have been the order of a unit that they name, if it is left without one."""
    answer, rules = request.answer, request.rules
    idle = {duty.piece.province for standing in answer.standings for duty in standing.duties if duty.piece}
    for line in answer.unused[:MOST_SHOWN] if idle else ():
        if names_a_province(rules, line) and not idle.isdisjoint(first_province(rules, line)):
            answer.unused.remove(line)
            answer.caution(line, remark("taken_for_chat"))


def note_uncast_vote(request: Request, section: Section) -> None:
    """Whoever writes "I accept the draw" must not think that it is counted."""
    if not (request.scope.power and request.game.is_live) or request.answer.unsent:
        return
    proposed = [votes.named_in(one["draw"]) for one in request.game.row.proposals]
    words = [one.line[:LONGEST_ECHO] for one in section.entries[:MOST_SHOWN] if isinstance(one, Text)]
    may_answer = bool(proposed) and not any(is_order(request.rules, one) for one in words)
    line = next((one for one in words if draws.may_mean_a_vote(one, may_answer)), None)
    if line and not any(is_command(one, *VOTES) and one.line not in request.answer.unused for one in section.entries):
        as_chat = Query(echo(line), (remark("taken_for_chat"),))
        request.answer.cautions[:] = [one for one in request.answer.cautions if one != as_chat]
        request.answer.caution(line, remark("draw_not_a_vote", proposed=proposed))


def _is_chat(request: Request, entry: Entry) -> bool:
    if isinstance(entry, Command):
        return not (entry.is_emphatic or entry.block or _is_terse(entry.line))
    return isinstance(entry, Text) and not is_order(request.rules, entry.line)


def _is_terse(line: str) -> bool:
    """It may be a faulty order or command, rather than a sentence."""
    return len(line.split()) < SENTENCE and "?" not in line


def sounds_away(text: NewText) -> bool:
    return text.sounds_away and not speaks_of_the_game(text.lines)
