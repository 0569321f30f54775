"""Welcomes, reminders and news."""

import hashlib

from gm.mail.letter import Picture
from gm.model.view import View
from gm.service.game.sheets import standing
from gm.service.game.table import Table, reader_of
from gm.service.letters.mailing import write
from gm.store.games import Member
from gm.zine.pictures import NoMap, map_of
from gm.zine.report import order_form


def seed_hash(table: Table) -> str:
    return hashlib.sha256(table.game.seed.encode()).hexdigest()


def masters_who_read(table: Table) -> list[Member]:
    """A GM's copy holds every secret, so a GM who plays gets only a player's. Nobody watches over practice."""
    playing = {member.address for member in table.audience}
    return [] if table.game.practice else [master for master in table.masters if master.address not in playing]


def welcome(table: Table, member: Member) -> None:
    view, power = table.view(reader_of(member)), member.power
    table.news.pop(member, None)
    write(
        table,
        member,
        "welcome",
        pictures=_opening_map(table, view),
        rules=table.rules,
        practice=table.game.practice,
        names=table.names,
        form=order_form(table.office.words, table.rules, view) if power else "",
        standing=standing(table, power) if power else None,
        seed_hash=seed_hash(table),
    )


def _opening_map(table: Table, view: View) -> tuple[Picture, ...]:
    try:
        return (map_of(table.office.words, table.rules, view),) if table.office.config.maps else ()
    except NoMap:
        return ()


def remind(table: Table, powers: list[str]) -> None:
    for power in powers:
        write(table, table.seats[power], "reminder", standing=standing(table, power), late=table.turn.graced)


def send_news(table: Table) -> None:
    """One notice for each reader, of whatever no report has carried."""
    for member, news in table.news.items():
        told = [item for number, item in enumerate(news) if item not in news[:number]]
        told.sort(key=lambda item: item.code != "news_unseated")  # the first makes the subject
        reopened = member.power and not member.departure and any(item.code == "news_rollback" for item in news)
        on_file = standing(table, member.power) if member.power and reopened else None
        write(table, member, "notice", news=told, standing=on_file)
    table.news.clear()
