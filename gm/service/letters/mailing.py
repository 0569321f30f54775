"""Addresses a letter: its subject carries the game's name and the reader's key."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gm.mail.letter import Kind, Letter, Picture
from gm.model.phases import Phase
from gm.service import keys
from gm.service.game.table import Table
from gm.service.post import outbox
from gm.service.post.office import Office
from gm.store.games import Member


def compose(office: Office, template: str, /, **values: Any) -> tuple[str, str]:
    """The subject, which is a template's first line, and the text."""
    subject, _, text = office.words.render(f"mail/{template}.txt", **values).lstrip().partition("\n")
    return subject, tidy(text)


def tidy(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"


def keyed(office: Office, subject: str, game: str | None, key: str | None) -> str:
    """The key comes early in the subject, as some mail clients cut long ones short."""
    return office.words.render("mail/subject.txt", game=game, key=key, subject=subject).strip()


def addressed(office: Office, letter: Letter, table: Table | None, key: str | None) -> Letter:
    game = table.name if table else None
    subject = keyed(office, letter.subject, game, key)
    phase = letter.phase or (table.turn.phase if table and table.has_started else None)
    return replace(letter, subject=subject, game=game, phase=phase)


def keys_of(table: Table, members: Sequence[Member], scope: keys.Scope = "seat") -> list[str]:
    return keys.keys_for(table.session, table.game, members, scope, table.office.now())


def post(table: Table, letter: Letter, key: str | None) -> None:
    outbox.queue(table.office, table.session, addressed(table.office, letter, table, key))


def write(table: Table, member: Member, kind: Kind, /, pictures: tuple[Picture, ...] = (), **values: Any) -> None:
    """Each kind of letter has a template of its name."""
    subject, text = compose(table.office, kind, **facts_of(table), member=member, **values)
    key = None if member.departure else keys_of(table, [member], "press" if kind == "press" else "seat")[0]
    post(table, Letter(member.address, subject, text, kind, pictures=pictures), key)


def facts_of(table: Table | None) -> dict[str, Any]:
    """What any letter may say of its game, whoever reads it."""
    return {
        "game": table and table.name,
        "stage": table and table.game.stage,
        "house": table and table.house,
        "deadline": table and table.deadline,
        "phase": Phase.parse(table.turn.phase) if table and table.has_started else None,
    }
