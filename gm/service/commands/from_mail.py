"""A mail from start to finish: who wrote each section, what is done, what waits for CONFIRM, and the receipt."""

import re
from dataclasses import replace
from itertools import count, groupby

from gm.mail.addresses import canonical, mailbox
from gm.mail.letter import Letter
from gm.mail.reading import Message, NewText, Unreadable
from gm.model.value import remark
from gm.service.auth import other_addresses, passwords, reply_keys
from gm.service.commands import left_out, old_form, receipt, set_aside, talk
from gm.service.commands.answer import Answer
from gm.service.commands.dispatch import Dispatcher
from gm.service.commands.identify import Origin, identify
from gm.service.commands.meanings import may_be_a_question
from gm.service.commands.registry import COMMANDS
from gm.service.commands.request import Caller, Request
from gm.service.commands.screening import Screening
from gm.service.commands.sections import Section, sections
from gm.service.context import Work
from gm.service.games import deadlines, live_game, orders_on_file, unconfirmed, votes
from gm.service.letters import addressing
from gm.service.outbox import queue, spellings
from gm.service.play.transaction import dry_run
from gm.service.policy import answers, effort, rate_limits
from gm.store.mail import Incoming
from gm.text.commands.entries import Entry, is_command
from gm.text.commands.lines import PRESS_VERBS
from gm.text.commands.masking import passwords_in
from gm.text.commands.script import read_script
from gm.text.orders import confirms

QUOTABLE = 3  # of our last letters to an address, that a reply may be quoting
MOST_SECTIONS = 5
MOST_PASSWORDS = 20

_UNSUBSCRIBE = re.compile(r"\W*(?:please\W+)?(?:unsubscribe(?: me)?|stop)(?:\W+please)?\W*", re.IGNORECASE)


def is_a_persons(work: Work, message: Message) -> bool:
    """A relay adds the headers of a list to a player's own mail. A member's key outweighs those.

    A mail program's own unsubscribing may be marked as automatic.
    """
    if not message.machine:
        return True
    if key := reply_keys.key_in(work, message.subject, message.sender):
        return message.may_be_relayed or key.scope == "leave"
    return message.may_be_relayed and other_addresses.key_in(work, message.subject, message.sender) is not None


def handle(work: Work, message: Message, stored: Incoming) -> str | None:
    """Obey and answer a person's mail. Gives a summary for the log, which holds nothing secret, or None for spam."""
    if message.unreadable:
        return refuse(work, message.unreadable, stored)
    if (screening := Screening(work, message, stored.raw)).is_spam():
        return None
    text = _new_text(work, message)
    origin = Origin(message.sender, message.subject, stored.arrived_at, text.sounds_away, message.references)
    typed = (word for line in text.lines for word in passwords_in(line) if len(word) >= passwords.SHORTEST)
    secrets = list(dict.fromkeys(typed))[:MOST_PASSWORDS]
    entries, outcomes = read_script(text.lines), []
    effort.note_text(work, text.lines, entries)
    found = sections(work, origin, entries)
    for number, section in enumerate(found[:MOST_SECTIONS], 1):
        caller = replace(identify(work, origin, section.heading, section.entries), passwords=secrets)
        if caller.member and caller.proof == "none" and other_addresses.is_unknown(work, origin.subject, origin.sender):
            caller = replace(caller, other_writer=origin.sender)
            who = f"{caller.address} {caller.game and caller.game.row.turn_id} {mailbox(origin.sender)}"
            if not rate_limits.OTHER_WRITER.allows(work, who):
                outcomes.append("not answered: too many from this address with another's key")
                continue
        if not (admission := _admit(work, caller, origin, screening)):
            outcomes += ["not answered"] if section.heading else []  # a wrong password has been counted
            continue
        spellings.seen(work, message.written_sender)
        request = Request(work, _admitted(work, caller, admission, section), stored.arrived_at)
        request.mail_id, request.sender_name = message.message_id or None, message.sender_name
        press = talk.answered_press(request, message) if found[-1].heading is None else None
        section = talk.as_reply(request, section, press, message, text) if press else section
        before = old_form.on_file_before(request, message.subject)
        unproven, sent_press = _obey(request, section)
        old_form.query(request, message.subject, before)
        if number == 1 and not press and admission.may_quote:
            set_aside.query(request, text, sent_press, may_hold=not (unproven or request.answer.held))
        if number == MOST_SECTIONS < len(found):
            request.answer.refuse("", remark("desk_too_many_parts", most=MOST_SECTIONS))
        request.finish()
        if not talk.needs_no_receipt(request, section):
            _answer(request, section, unproven, message, text, admission.last_of)
        outcomes.append(_outcome(request))
        if admission.is_spam and len(found) == 1:
            stored.raw = b""
    return "; ".join(outcomes) or None


def refuse(work: Work, unreadable: Unreadable, stored: Incoming) -> str | None:
    """Tell the sender why a mail was not read. It gives what `handle` does."""
    origin = Origin(unreadable.sender, unreadable.subject, work.now(), may_be_a_machines=True)
    caller = identify(work, origin)
    if not _admit(work, caller, origin, Screening(work, Message(origin.sender, origin.subject, "", ()), stored.raw)):
        return None
    subject, text = addressing.compose(work.words, "unreadable", reason=str(unreadable))
    letter = Letter(caller.address, subject, text, "notice", signed=caller.proof != "none")
    addressing.send(work, letter, caller.game, reply_keys.key_for(work, caller.member) if caller.member else None)
    return f"refused: {unreadable}"


def _new_text(work: Work, message: Message) -> NewText:
    key = reply_keys.key_in(work, message.subject, message.sender)
    if key and key.scope == "leave":
        return NewText(("LEAVE",))  # mail programs put words of their own in it
    reader = other_addresses.written_to(work, message.subject, message.sender)
    references = message.references or talk.references_by_key(work, key, message)
    text = message.new_text(queue.last_texts(work, reader, references, QUOTABLE))
    is_an_onlookers = key and key.scope == "seat" and key.member and key.member.role in ("watcher", "standby")
    first = next(filter(str.strip, text.lines), "")
    return NewText(("LEAVE",)) if is_an_onlookers and _UNSUBSCRIBE.fullmatch(first) else text


def _admit(work: Work, caller: Caller, origin: Origin, screening: Screening) -> answers.Admission | None:
    has_key = any(key.address == caller.address for key in reply_keys.keys_in(work, origin.subject))
    has_proof = caller.proof != "none" or caller.has_moved or has_key
    if caller.member and has_proof and not origin.may_be_a_machines:
        if not caller.member.is_proven:  # even setting what it has would cost a flush
            caller.member.is_proven = True
        if caller.member.power and caller.game and caller.game.is_live:
            votes.note_return(caller.game, caller.member.power)
    return answers.admit(work, screening.writer(caller.address, caller.member, has_proof))


def _admitted(work: Work, caller: Caller, admission: answers.Admission, section: Section) -> Caller:
    has_questions = any(is_command(one, *effort.QUESTIONS) or may_be_a_question(one) for one in section.entries)
    is_answered = not has_questions or answers.has_room(work, caller.address, caller.proof != "none")
    return replace(caller, may_quote=admission.may_quote, is_answered=is_answered)


def _obey(request: Request, section: Section) -> tuple[list[Entry], bool]:
    """Gives the entries that need more proof, and whether any press was sent."""
    caller, dispatcher, entries = request.caller, Dispatcher(request), section.entries
    if caller.member and caller.member.bounced_at and caller.proof != "none":
        caller.member.bounced_at = None
    if caller.has_moved:
        request.say("policy_moved", game=request.game.name)
        entries = [one for one in entries if not is_command(one, "confirm")]
        if request.scope.power:
            request.show_orders()
    writer = caller.key and unconfirmed.writer_of(caller.key)
    is_allowed = any(is_command(one, "set_alias") and writer in _addresses_in(one.line) for one in entries)
    if caller.key and caller.key.held and (is_allowed or confirms(request.rules, entries)):
        held, caller.key.held = caller.key.held[1 if writer else 0 :], None
        effort.note_text(request.work, [line for entry in held for line in entry.lines], held)
        for _, mail in groupby(held, key=lambda entry: entry == unconfirmed.NEXT_MAIL):
            dispatcher.run([entry for entry in mail if entry != unconfirmed.NEXT_MAIL])
            request.enter(request.scope.game, request.scope.member)  # a PHASE or BECOME does not reach the next mail
        entries = [one for one in entries if not (is_command(one, "confirm") and one.is_well_formed)]
    unproven = dispatcher.run(entries)
    for line in section.ignored:
        request.answer.pass_over(line)
    return unproven, any(dispatcher.given[verb] for verb in PRESS_VERBS)


def _addresses_in(line: str) -> list[str]:
    return [canonical(word.strip("<>.,")) for word in line.split() if "@" in word]


def _answer(
    request: Request, section: Section, unproven: list[Entry], message: Message, text: NewText, last_of: int
) -> None:
    preview = _preview(request, unproven) if unproven else None
    is_idle = section.heading is None and request.answer.is_empty and (preview is None or preview.is_empty)
    sounds_away = talk.sounds_away(text)
    if letter := talk.as_letter(request, section, preview or request.answer, text):
        preview = _preview(request, [letter]) if Dispatcher(request).run([letter]) else None
        if request.answer.is_a_letter:
            left_out.note_unsent(request, replace(text, skipped_attachments=()))
    elif not is_idle:
        talk.note_unread_orders(request)
        talk.note_unheard_question(request)
    talk.note_uncast_vote(request, section)
    if is_idle and request.scope.power and request.caller.proof == "full" and request.game.is_live:
        if not sounds_away:
            orders_on_file.sheet(request.game, request.power)  # a power that has written is not printed as NMR
        if request.scope.power in request.game.turn.unheard and not deadlines.hides_lateness(request.game):
            request.say("desk_still_due")
        request.answer.standings.append(orders_on_file.summary(request.game, request.power))
        if waiting := unconfirmed.of(request.game, request.power).lines:
            request.answer.caution("", remark("desk_still_waiting", lines=waiting))
    if is_idle and not request.caller.member and request.caller.key and request.caller.key.held:
        request.answer.caution("", remark("policy_still_waiting"))
    if last_of and not is_idle:
        request.say("policy_last_answer", most=last_of)
    if not (is_idle and sounds_away):
        receipt.send(request, preview, message, is_idle)


def _preview(request: Request, entries: list[Entry]) -> Answer:
    """What the lines would do, found by doing it and undoing it. If they would change anything, they are held."""
    with dry_run(request.work) as work:
        game = request.scope.game and live_game.load(work, request.game.row)
        caller = replace(request.caller, proof="full", game=game, member=request.scope.member, key=None)
        trial = Request(work, caller, request.arrived_at, is_preview=True)
        Dispatcher(trial).run(entries)
        trial.show_what_is_on_file()
        preview = receipt.in_words(trial)
    if trial.changes.any or preview.held:
        hashes, most = count(), COMMANDS["set_password"].per_mail  # each password that is kept must be hashed
        request.answer.held += [one for one in entries if not is_command(one, "set_password") or next(hashes) < most]
    return preview


def _outcome(request: Request) -> str:
    outcome = "held for CONFIRM" if request.answer.held else "obeyed" if request.changes.any else "nothing changed"
    return f"{request.game.name if request.scope.game else 'no game'}: {outcome}"
