"""What is done for the games when something outside them goes wrong."""

from sqlalchemy import select, update

from gm.model.value import remark
from gm.service.context import Work
from gm.service.games import deadlines, live_game
from gm.service.outbox import alerts
from gm.service.play.transaction import isolated
from gm.store.games import Game, Member


def report_bounce(work: Work, address: str, reason: str) -> None:
    """A letter failed for good. The masters are told once, until that player next writes."""
    places = select(Member).join(Game).where(Member.address == address, Member.departure.is_(None))
    for member in work.session.scalars(places.where(Member.bounced_at.is_(None), Game.stage != "over")).all():
        member.bounced_at = work.now()
        if member.role != "master" and not member.game.practice and (member.power or member.is_proven):
            with isolated(work, "report a bounce to the GM") as part:
                game = live_game.load(part, member.game)
                news = remark("news_bounced", address=member.address, power=member.power, reason=reason)
                game.tell_masters(news, remark("news_bounced_unnamed"))


def withdraw_bounce(work: Work, address: str) -> None:
    """The address was not at fault after all."""
    work.session.execute(update(Member).filter_by(address=address).values(bounced_at=None))


def pause_for_fault(work: Work, row: Game, fault: str) -> None:
    """Adjudication went wrong: pause the game and tell everyone."""
    with isolated(work, f"tell the players of {row.name}") as part:
        game = live_game.load(part, row)
        deadlines.pause(game, remark("news_stalled"))
        game.tell(game.people.masters, remark("news_fault", fault=fault))
    if row.stage != "paused":  # the usual notice reads the game, which is too damaged for that
        row.stage, row.paused_at, row.wake_at = "paused", work.now(), None
        alerts.tell_masters(work, "post/failing_game.txt", row.name, fault=fault)
    row.fault = fault
