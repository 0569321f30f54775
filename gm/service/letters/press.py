"""Passes press on. Each letter has a key of its own, by which an answer to it is known."""

from collections.abc import Iterable
from dataclasses import replace

from gm.mail.addresses import mailbox
from gm.mail.letter import Letter
from gm.model.view import PUBLIC
from gm.service.auth import reply_keys
from gm.service.games import press_log
from gm.service.games.live_game import LiveGame
from gm.service.letters.addressing import compose, facts_of, send
from gm.service.outbox import queue
from gm.service.policy import rate_limits
from gm.store.games import Member
from gm.store.press import PressCopy, PressItem
from gm.text.commands.answered import QUOTED
from gm.text.commands.masking import without_links

MOST_REFERENCES = 8


def relay(
    game: LiveGame, item: PressItem, readers: Iterable[Member], mail_id: str | None, answers: PressCopy | None = None
) -> None:
    """`mail_id` is that of the writer's own mail. It would name them, so no other reader is given it."""
    work = game.work
    with work.session.no_autoflush:  # the letters refer only to earlier press, so all can be written at once after them
        letters = {one: _reply(game, item, one, answers) if answers else _first(game, item, one) for one in readers}
    work.session.add(item)
    if item.member:
        item.copies.append(PressCopy(member=item.member, message_id=mail_id))
    for member, letter in letters.items():
        message_id = queue.new_message_id(work, f"press {member.address} {game.name}")
        key = reply_keys.issue(work, member.address, member, "press")
        item.copies.append(PressCopy(member=member, token=key, message_id=message_id))
        if member.is_proven or rate_limits.UNASKED_PRESS.allows(work, mailbox(member.address)):
            send(work, replace(letter, message_id=message_id, text=letter.text + _note(game, item, member)), game, key)


def _shown(text: str, reader: Member) -> str:
    """Until the reader has replied, somebody else may have signed that address up."""
    return text if reader.is_proven else without_links(text)


def _note(game: LiveGame, item: PressItem, reader: Member) -> str:
    """To a reader from whom something is kept."""
    limit = rate_limits.UNASKED_PRESS
    if reader.is_proven or (
        _shown(item.text, reader) == item.text and not limit.is_reached(game.work, mailbox(reader.address))
    ):
        return ""
    return f"\n{game.words.render('mail/unasked_press.txt', most=limit.most).strip()}\n"


def _first(game: LiveGame, item: PressItem, reader: Member) -> Letter:
    return Letter(reader.address, *compose(game.words, "press", **_facts(game, item, reader)), "press")


def _reply(game: LiveGame, item: PressItem, reader: Member, answers: PressCopy) -> Letter:
    """It has the subject of the thread's first letter, and refers to the reader's own copies."""
    own = press_log.message_ids(game, answers.item, reader, MOST_REFERENCES)
    subject, text = compose(
        game.words,
        "press_reply",
        **_facts(game, item, reader),
        topic=_first(game, answers.item.first or answers.item, reader).subject,
        answers=_shown(_own_words(answers.item), reader) if answers.item_id in dict(own) else "",
    )
    ids = [message_id for _, message_id in own if message_id]
    shared = [answers.message_id] if item.signed and answers.message_id else []
    references = (*ids[:-1], *shared, *ids[-1:])
    return Letter(reader.address, subject, text, "press", in_reply_to="".join(ids[-1:]) or None, references=references)


def _own_words(item: PressItem) -> str:
    return "\n".join(line for line in item.text.split("\n") if not line.startswith(QUOTED))


def _facts(game: LiveGame, item: PressItem, reader: Member) -> dict[str, object]:
    is_all_but, knows_the_writer = item.reach == "all_but", reader.role == "master" or reader is item.member
    return facts_of(game) | {
        "member": reader,
        "writer": press_log.writer_shown(game, item, reader),
        "onlooker": item.member if item.writer == PUBLIC and knows_the_writer else None,
        "signed": item.signed,
        "reach": item.reach,
        "to": [power for power in game.powers if power not in item.powers] if is_all_but else item.powers,
        "powers": item.powers,
        "text": _shown(item.text, reader),
    }
