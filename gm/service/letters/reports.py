"""Publishes an issue of the zine: each reader's copy is made from their own view."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from types import SimpleNamespace

from sqlalchemy import or_, select

from gm.judge.view import view_of
from gm.mail.letter import Letter
from gm.model.state import Result, State
from gm.model.value import Remark, remark
from gm.model.view import PUBLIC, View
from gm.service.auth.reply_keys import keys_for
from gm.service.games import history, layouts, orders_on_file, scoring, standbys, votes
from gm.service.games.live_game import LiveGame
from gm.service.games.roster import reader_of
from gm.service.letters import notices
from gm.service.letters.addressing import button_for, compose, facts_of, send
from gm.service.letters.maps import pending_map
from gm.store.games import Article
from gm.store.layouts import Layout
from gm.zine.centre_history import centres_by_year
from gm.zine.hindsight import Hindsight, hindsight
from gm.zine.report import Ending, Issue, Press, Reply, Report, render


def publish(game: LiveGame, number: int, result: Result | None, is_corrected: bool = False) -> None:
    work, issue = game.work, issue_of(game, number, is_latest=True)
    played = result.before.phase if result else None
    faults: set[str] = set()
    layout = layouts.layout_of(game, game.turn) if issue.has_map else None
    hindsight_of = _newly_visible(game, result.before if result else game.state)
    called = {standby: power for power, standby in standbys.called(game).items() if power in game.turn.awaited}
    for member, key in keys_for(work, game.row, game.people.readers).items():
        on_file = orders_on_file.orders(game, member.power) if member.power else ()
        if played and game.is_live and game.came_after(member, played):
            game.tell([member], remark("news_came_later", power=member.power, phase=member.first_phase))
        news = (one for one in game.news.pop(member, ()) if one not in issue.notices)
        own = replace(issue, notices=(*issue.notices, *news), on_file=on_file, standby_for=called.get(member))
        if game.row.stage == "over" and (member.power or member.role == "master"):
            own = replace(own, players=_who_was_who(game, with_addresses=True))
        own = replace(own, hindsight=hindsight_of(reader_of(member)))
        reply = button_for(game, key, on_file)
        report = _report(game, game.view(reader_of(member), result), own, reply, layout)
        facts = facts_of(game) | {"played": played, "headline": report.headline, "is_corrected": is_corrected}
        subject, _ = compose(game.words, "report", **facts)
        letter = Letter(member.address, subject, report.text, "report", html=report.html, pictures=report.pictures)
        send(work, replace(letter, phase=str(played)) if played else letter, game, key)
        faults.update(report.faults)
    for fault in sorted(faults):
        game.tell(game.people.masters, remark("news_report_fault", fault=fault))


def _report(game: LiveGame, view: View, issue: Issue, reply: Reply, layout: Layout | None) -> Report:
    """A map of moved borders carries the text that goes with the printed shapes, in case it cannot be drawn."""
    if layout is None:
        return render(game.words, game.rules, view, issue, reply)
    picture = pending_map(game, view, layout)
    if view.state.board.redrawn or layout.fault != "":
        fallback = render(game.words, game.rules, view, replace(issue, overlaid=True), reply, picture)
        picture = replace(picture, fallback_text=fallback.text, fallback_html=fallback.html)
    return render(game.words, game.rules, view, issue, reply, picture)


def _newly_visible(game: LiveGame, earlier: State) -> Callable[[str], tuple[Hindsight, ...]]:
    """For any reader, the history of the provinces that were out of sight in the earlier position and are not now."""
    rules = game.rules
    unseen = view_of(rules, earlier, PUBLIC).state.unseen
    cleared = game.state.board.passable.intersection(unseen).difference(game.view(PUBLIC).state.unseen)

    def was_hidden(one: Result) -> bool:
        return not cleared.isdisjoint(view_of(rules, one, PUBLIC, earlier).state.unseen)

    hidden = takewhile(was_hidden, history.latest_first(game, earlier.phase)) if cleared else ()
    past = [one for one in hidden if rules.discreet(one.before)][::-1]
    return lambda reader: hindsight(
        ((view_of(rules, one, reader, earlier), game.view(reader, one)) for one in past), cleared
    )


def issue_of(game: LiveGame, number: int, is_latest: bool = False) -> Issue:
    """Only the latest issue has a deadline or, when the game is over, its ending."""
    row, is_last = game.row, is_latest and game.row.stage == "over"
    printed = or_(Article.issue >= number, Article.issue.is_(None)) if is_last else Article.issue == number
    articles = game.work.session.scalars(
        select(Article).filter_by(game_id=row.id).where(printed).order_by(Article.id)
    ).all()
    issue = Issue(
        game=game.name,
        number=number,
        zine=game.house.zine,
        has_map=game.work.config.maps,
        deadline=game.deadline if is_latest and row.stage == "running" else None,
        editorial="\n\n".join(article.text for article in articles if article.column == "editorial"),
        press=tuple(_press(game, article) for article in articles if article.column != "editorial"),
        notices=_standing_notices(game) if is_latest else (),
        riders=orders_on_file.riders(game),
        players=game.player_names,
        seed_hash=notices.seed_hash(game) if number == 1 or is_last else "",
    )
    if not is_last:
        return issue
    how = remark("news_declared", powers=row.victors) if row.is_declared else remark("news_ended", ending=row.ending)
    return replace(
        issue,
        ending=None if row.ending == "solo" else Ending(tuple(row.victors)),
        notices=() if row.ending == "solo" else (how,),
        scoring=game.house.scoring,
        scores=scoring.scores_of(game),
        players=_who_was_who(game, with_addresses=False),
        years=centres_by_year(
            game.rules,
            [game.view(PUBLIC, one) for one in history.read(game, history.yearly(game))] or [game.view(PUBLIC)],
        ),
        seed=row.seed,
    )


def _standing_notices(game: LiveGame) -> tuple[Remark, ...]:
    paused = [remark("news_paused")] if game.row.stage == "paused" else []
    return (*paused, *(votes.told("news_proposal", proposal) for proposal in game.row.proposals))


def _press(game: LiveGame, article: Article) -> Press:
    is_statement = article.column == "statement"
    dateline = game.words.say(remark("news_statement")) if is_statement else article.dateline
    return Press(article.text, dateline, article.power if article.signed else None)


def _who_was_who(game: LiveGame, with_addresses: bool) -> dict[str, str]:
    """The address of a player who gave no name is for the other players and the GM, not for watchers or the archive."""
    unnamed = game.words.say(remark("policy_unnamed"))
    holders = [
        SimpleNamespace(
            power=one.power,
            name=one.name,
            address=one.address if with_addresses else unnamed,
            last_phase=one.last_phase,
        )
        for one in sorted(game.row.members, key=lambda member: member.departure is None)
        if one.first_phase
    ]
    return {
        power: game.words.say(remark("news_holders", holders=own))
        for power in game.powers
        if (own := [holder for holder in holders if holder.power == power])
    }
