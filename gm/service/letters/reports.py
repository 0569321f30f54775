"""Publishes an issue of the zine: each reader's copy is made from their own view."""

from collections.abc import Callable
from dataclasses import replace

from sqlalchemy import or_, select

from gm.judge.view import view_of
from gm.mail.letter import Letter
from gm.model.powers import POWERS
from gm.model.state import Result, State
from gm.model.value import remark
from gm.model.view import PUBLIC
from gm.service.game.table import Table, reader_of
from gm.service.letters import notices
from gm.service.letters.mailing import compose, facts_of, keyed, keys_of, post
from gm.store.games import Article, Member
from gm.zine.annals import centres_by_year
from gm.zine.hindsight import Hindsight, hindsight
from gm.zine.report import Ending, Issue, Press, Reply, render


def publish(table: Table, number: int, result: Result | None) -> None:
    office, issue = table.office, issue_of(table, number, is_latest=True)
    played = result.before.phase if result else None
    faults: set[str] = set()
    hindsight_of = _coming_out(table, result.before if result else table.state)
    readers = [*table.audience, *notices.masters_who_read(table)]
    for member, key in zip(readers, keys_of(table, readers), strict=True):
        on_file = table.orders(member.power) if member.power else ()
        own = replace(issue, notices=(*issue.notices, *table.news.pop(member, ())), on_file=on_file)
        own = replace(own, hindsight=hindsight_of(reader_of(member)))
        reply = Reply(office.config.address, keyed(office, table.turn.phase, table.name, key))
        report = render(office.words, table.rules, table.view(reader_of(member), result), own, reply)
        subject, _ = compose(office, "report", **facts_of(table), played=played, headline=report.headline)
        letter = Letter(member.address, subject, report.text, "report", html=report.html, pictures=report.pictures)
        post(table, replace(letter, phase=str(played)) if played else letter, key)
        faults.update(report.faults)
    for fault in sorted(faults):
        table.tell(table.masters, remark("news_report_fault", fault=fault))


def _coming_out(table: Table, earlier: State) -> Callable[[str], tuple[Hindsight, ...]]:
    """For any reader, the history of the provinces that were out of sight in the earlier position and are not now."""
    rules = table.rules
    unseen = view_of(rules, earlier, PUBLIC).state.unseen
    cleared = table.state.board.passable.intersection(unseen).difference(table.view(PUBLIC).state.unseen)
    past = [one for one in table.results() if rules.discreet(one.before)] if cleared else []
    past = [one for one in past if one.before.phase.position(rules.year) < earlier.phase.position(rules.year)]
    return lambda reader: hindsight(
        ((view_of(rules, one, reader, earlier), table.view(reader, one)) for one in past), cleared
    )


def issue_of(table: Table, number: int, is_latest: bool = False) -> Issue:
    """Only the latest issue has a deadline or, when the game is over, its ending."""
    game, is_last = table.game, is_latest and table.game.stage == "over"
    printed = or_(Article.issue >= number, Article.issue.is_(None)) if is_last else Article.issue == number
    articles = table.session.scalars(
        select(Article).filter_by(game_id=game.id).where(printed).order_by(Article.id)
    ).all()
    issue = Issue(
        game=game.name,
        number=number,
        zine=table.house.zine,
        has_map=table.office.config.maps,
        deadline=table.deadline if is_latest and game.stage == "running" else None,
        editorial="\n\n".join(article.text for article in articles if article.column == "editorial"),
        press=tuple(_press(table, article) for article in articles if article.column != "editorial"),
        notices=(remark("news_paused"),) if is_latest and game.stage == "paused" else (),
        players=table.names,
        seed_hash=notices.seed_hash(table) if number == 1 or is_last else "",
    )
    if not is_last:
        return issue
    return replace(
        issue,
        ending=None if game.ending == "solo" else Ending(tuple(game.victors)),
        notices=() if game.ending == "solo" else (remark("news_ended", ending=game.ending),),
        players=_who_was_who(table),
        years=centres_by_year(
            table.rules, [table.view(PUBLIC, one) for one in table.results()] or [table.view(PUBLIC)]
        ),
        seed=game.seed,
    )


def _press(table: Table, article: Article) -> Press:
    is_statement = article.column == "statement"
    dateline = table.office.words.say(remark("news_statement")) if is_statement else article.dateline
    return Press(article.text, dateline, article.power if article.signed else None)


def _who_was_who(table: Table) -> dict[str, str]:
    sat = select(Member).filter_by(game_id=table.game.id).where(Member.first_phase.is_not(None)).order_by(Member.id)
    holders = sorted(table.session.scalars(sat), key=lambda member: member.departure is None)
    return {
        power: table.office.words.say(remark("news_holders", holders=own))
        for power in POWERS
        if (own := [member for member in holders if member.power == power])
    }
