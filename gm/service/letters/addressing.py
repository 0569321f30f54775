"""Addresses a letter: its subject carries the game's name and the reader's key."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from gm.errors import GmError
from gm.mail.letter import Kind, Letter, Picture
from gm.model.orders import Order
from gm.service.auth.reply_keys import key_for, lasting_key
from gm.service.context import Work
from gm.service.games import order_forms, orders_on_file
from gm.service.games.live_game import LiveGame
from gm.service.outbox import queue
from gm.store.games import Member
from gm.zine.button import Reply
from gm.zine.filters import tidy
from gm.zine.issue import Issue
from gm.zine.letter_html import letter_html
from gm.zine.page import Page
from gm.zine.words import Words


def compose(words: Words, template: str, /, **values: Any) -> tuple[str, str]:
    """The subject, which is a template's first line, and the text."""
    subject, _, text = words.render(f"mail/{template}.txt", **values).lstrip().partition("\n")
    return subject, tidy(text)


def keyed(work: Work, subject: str, game: str | None, key: str | None) -> str:
    """The key comes early in the subject, as some mail clients cut long ones short."""
    return work.words.render("mail/subject.txt", game=game, key=key, subject=subject).strip()


def send(work: Work, letter: Letter, game: LiveGame | None, key: str | None) -> None:
    name = game.name if game else None
    phase = letter.phase or (str(game.turn.phase) if game and game.has_started else None)
    letter = replace(letter, subject=keyed(work, letter.subject, name, key), game=name, phase=phase)
    member = game.people.place_of(letter.to) if game else None
    if member and member.role in ("watcher", "standby") and not member.departure:
        letter = _with_a_way_to_leave(work, letter, member)
    if letter.kind == "receipt":
        work.receipts.append((letter, member))
    else:
        queue.add(work, letter, game.turn.id if game and _calls_for_orders(game, letter) else None, member)


def _with_a_way_to_leave(work: Work, letter: Letter, member: Member) -> Letter:
    subject = keyed(work, "LEAVE", letter.game, lasting_key(work, member, "leave"))
    link = f"mailto:{quote(work.config.address, safe='@')}?subject={quote(subject)}&body=LEAVE"
    text = f"{letter.text}\n{work.words.render('mail/leaving.txt', game=letter.game).strip()}\n"
    footer = work.words.render("mail/leaving.html", game=letter.game, link=link) if letter.html else ""
    html = letter.html and letter.html.replace("</body>", f"{footer}</body>")
    return replace(letter, text=text, html=html, unsubscribe=link)


def _calls_for_orders(game: LiveGame, letter: Letter) -> bool:
    """Whether it is the letter from which a player learns that there are orders to send."""
    is_call = letter.kind == "welcome" or (game.is_calling and letter.kind != "press")
    return is_call and game.is_live and any(seat.address == letter.to for seat in game.people.seats.values())


def write(
    game: LiveGame,
    member: Member,
    kind: Kind,
    /,
    pictures: tuple[Picture, ...] = (),
    key: str | None = None,
    **values: Any,
) -> None:
    """Each kind of letter has a template of its name. Without a `key` it gets the member's usual one."""
    subject, text = compose(game.words, kind, **facts_of(game), member=member, **values)
    key = None if member.departure else key or key_for(game.work, member)
    html = None
    if key and member.power and game.is_live and kind in ("welcome", "reminder", "notice"):
        with suppress(GmError) if game.row.stage == "paused" else nullcontext():  # it may be paused as damaged
            page = page_for(game, member.power)
            if kind != "notice" or game.is_calling or page.takes_orders:
                html = letter_html(page, button_for(game, key, page.issue.on_file), subject, text, pictures)
    send(game.work, Letter(member.address, subject, text, kind, html=html, pictures=pictures), game, key)


def page_for(game: LiveGame, power: str) -> Page:
    """The present position as the power sees it, with what it has to order."""
    issue = Issue(on_file=orders_on_file.orders(game, power), riders=orders_on_file.riders(game))
    return Page(game.words, game.rules, game.view(power), issue)


def button_for(game: LiveGame, key: str, on_file: Sequence[Order]) -> Reply:
    subject = f"{game.turn.phase} {order_forms.stamp(on_file)}"
    return Reply(game.work.config.address, keyed(game.work, subject, game.name, key))


def facts_of(game: LiveGame | None) -> dict[str, Any]:
    """What any letter may say of its game, whoever reads it."""
    return {
        "game": game and game.name,
        "stage": game and game.row.stage,
        "waits_for": game and game.row.waits_for,
        "house": game and game.house,
        "deadline": game and game.deadline,
        "phase": game.turn.phase if game and game.has_started else None,
    }
