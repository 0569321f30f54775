"""Commands that only ask."""

from sqlalchemy import func, select

from gm import resources, variants
from gm.judge.rules import spelt
from gm.model.value import remark
from gm.service.game import records
from gm.service.game.house import House
from gm.service.visit.visit import Visit, refusing
from gm.store.games import Deed, Game, Member
from gm.text.commands.lines import Command

LISTED = 50  # games in the answer to LIST
AUDITED = 200  # lines in the answer to AUDIT


def help_(visit: Visit, command: Command) -> None:
    topic = command.argument.lower()
    if topic == "guide":
        visit.answer.pages.append((resources.folder("docs") / "players.md").read_text(encoding="utf-8"))
        return
    role = "master" if visit.caller.is_master and not visit.power else visit.member.role if visit.member else None
    visit.show("help", topic=topic, role="player" if visit.power else role, rules=visit.game and visit.game.rules)


def rules(visit: Visit, command: Command) -> None:
    if command.argument and command.argument.lower() != "standard":
        with refusing():
            visit.answer.pages.append(variants.rules_page(command.argument))
        return
    played = visit.game.rules if visit.game else None
    visit.show(
        "rules",
        rules=played,
        options={key: spelt(value) for key, value in played.options.items()} if played else {},
        variants=[variants.variant_named(name) for name in variants.names()],
    )


def list_(visit: Visit, command: Command) -> None:
    """Games that want players come first. An unlisted game is shown only to a GM."""
    seated = Member.game_id == Game.id, Member.role == "player", Member.departure.is_(None)
    games = select(Game, select(func.count()).where(*seated).scalar_subquery()).where(~Game.practice)
    shown = [
        (game, players)
        for stage in ("forming", "running", "paused")
        for game, players in visit.session.execute(
            games.where(Game.stage == stage).order_by(Game.id.desc()).limit(LISTED)
        )
        if House.loads(game.house).listed or visit.caller.is_master
    ]
    visit.show("list", games=shown[:LISTED])


def status(visit: Visit, command: Command) -> None:
    table = visit.game
    if table and visit.power and table.is_live:
        visit.show_orders()
    elif table is None or visit.caller.is_master:
        visit.answer.pages.append(records.in_words(visit.office, visit.session, table))
    else:
        players = sum(member.role == "player" for member in table.members)
        visit.say("desk_status", game=table.name, stage=table.game.stage, member=visit.member, players=players)


def audit(visit: Visit, command: Command) -> None:
    table = visit.table
    deeds = select(Deed).filter_by(game_id=table.game.id).order_by(Deed.id.desc()).limit(AUDITED)
    visit.show("audit", deeds=[(table.local(deed.at), deed) for deed in visit.session.scalars(deeds)][::-1])


def query(visit: Visit, command: Command) -> None:
    """WHY, TRY, MAP, HISTORY and SUMMARY."""
    from gm.service import queries

    found = queries.answer(visit.table, visit.reader, command.verb, command.argument, command.body)
    visit.answer.pages.append(found.text)
    if command.verb == "try" and not command.closed:
        visit.answer.caution(command.line, remark("desk_unclosed_try"))
    visit.answer.pictures += [picture for picture in found.pictures if picture not in visit.answer.pictures]
    visit.answer.attachments += found.attachments
