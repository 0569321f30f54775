"""How things stand in each game in which one address has a place."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select

from gm.service.context import Work
from gm.service.games import live_game, orders_on_file
from gm.service.letters.addressing import facts_of
from gm.store.games import UNFINISHED, Game, Member
from gm.zine.filters import tidy

MOST_PLACES = 100


def places_of(work: Work, address: str) -> Sequence[Member]:
    """The nearest deadline comes first. One more than `MOST_PLACES` shows that some are left out."""
    places = select(Member).filter_by(address=address, departure=None).join(Member.game)
    places = places.where(Member.role != "master", Game.stage.in_(UNFINISHED))
    return work.session.scalars(places.order_by(Game.deadline.nulls_last(), Member.id).limit(MOST_PLACES + 1)).all()


def in_words(work: Work, places: Sequence[Member], may_quote: bool) -> str:
    """Lines kept for later phases are their writer's own words, so they need `may_quote`."""
    pages = []
    for member in places[:MOST_PLACES]:
        game = live_game.load(work, member.game)
        standing = orders_on_file.summary(game, member.power) if member.power and game.is_live else None
        if standing and not may_quote:
            standing = replace(standing, plans_by_mail={})
        pages.append(game.words.render("mail/own_game.txt", **facts_of(game), member=member, standing=standing))
    return tidy(work.words.render("mail/own_games.txt", pages=pages, is_cut=len(places) > MOST_PLACES))
