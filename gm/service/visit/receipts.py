"""The answer to a visit."""

from collections.abc import Sequence

from gm.mail.letter import Letter
from gm.mail.reading import Message
from gm.service import keys
from gm.service.letters.mailing import addressed, compose, facts_of, keys_of, tidy
from gm.service.post import outbox
from gm.service.visit import passwords
from gm.service.visit.answer import Answer
from gm.service.visit.visit import Visit
from gm.text.commands.lines import Command, censored
from gm.text.commands.script import PRESS_VERBS, Entry, lines_of


def in_words(visit: Visit) -> Answer:
    """The answer with its text made, while the game is still as the visit left it."""
    text = visit.office.words.render("mail/answer.txt", answer=visit.answer)
    visit.answer.text = tidy(text)
    return visit.answer


def send(visit: Visit, preview: Answer | None, message: Message, is_idle: bool) -> None:
    caller, answer = visit.caller, in_words(visit)
    subject, text = compose(
        visit.office,
        "receipt",
        **facts_of(visit.game),
        answer=answer,
        preview=preview,
        is_held=bool(visit.held),
        is_idle=is_idle,
        doubt=caller.doubt,
        member=visit.member,
        is_master=caller.is_master,
    )
    answers = (answer, preview) if preview else (answer,)
    is_reply = caller.address == message.sender and bool(message.message_id)
    letter = Letter(
        caller.address,
        subject,
        text,
        "receipt",
        pictures=tuple(picture for each in answers for picture in each.pictures),
        attachments=tuple(file for each in answers for file in each.attachments),
        in_reply_to=message.message_id if is_reply else None,
        references=(*message.references[-9:], message.message_id) if is_reply else (),
        signed=caller.proof != "none",
    )
    outbox.queue(visit.office, visit.session, addressed(visit.office, letter, visit.game, _key(visit)))


def _key(visit: Visit) -> str | None:
    game, address = visit.game.game if visit.game else None, visit.caller.address
    member = visit.member if visit.member and visit.member.address == address and not visit.member.departure else None
    if visit.held or (visit.caller.is_master and member is None):
        held = [line for entry in visit.held for line in _to_keep(entry, visit.caller.passwords)]
        return keys.fresh_key(visit.session, held, address, game, member, visit.now)
    return keys_of(visit.table, [member])[0] if member else None


def _to_keep(entry: Entry, secrets: Sequence[str]) -> list[str]:
    """No password waits for CONFIRM in clear: one that is to be set is kept as its hash."""
    verb = entry.verb if isinstance(entry, Command) else None
    if isinstance(entry, Command) and verb == "set_password":
        is_sound = entry.well_formed and len(entry.argument) >= passwords.SHORTEST
        return [f"SET PASSWORD {passwords.hashed(entry.argument) if is_sound else ''}"]
    return [censored(line, secrets if verb in PRESS_VERBS else ()) for line in lines_of([entry])]
