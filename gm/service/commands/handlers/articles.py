"""Text for the zine, and reading back one's own press."""

from sqlalchemy import or_, select

from gm.model.value import Refusal
from gm.model.view import PUBLIC
from gm.service.commands.handlers import press
from gm.service.commands.handlers.press import press_command
from gm.service.commands.registry import ALWAYS, STARTED, command
from gm.service.commands.request import Request
from gm.service.games import press_log, unprinted
from gm.service.games.live_game import LiveGame
from gm.store.games import UNFINISHED, Article, Column, Member
from gm.store.press import PressItem
from gm.text.commands.entries import Block, Period

LONGEST_DATELINE = 60
MOST_SEARCHED, MOST_SHOWN = 1000, 40  # messages, for MY PRESS
MOST_CHARACTERS = 60_000


@press_command("ZINE [dateline] ... ENDPRESS", "write for the next report", "member", STARTED, per_mail=10)
def zine(request: Request, dateline: str | None, block: Block) -> None:
    press.check_allowed(request)
    add_article(request, "zine", block, dateline or "")


@press_command("STATEMENT ... ENDPRESS", "write for the last report", "player", STARTED, per_mail=7)
def statement(request: Request, block: Block) -> None:
    add_article(request, "statement", block)


def add_article(request: Request, column: Column, block: Block, dateline: str = "") -> None:
    """A statement waits for the last report. After that report, any article goes straight out."""
    game = request.game
    if game.row.stage == "over":
        press.broadcast(request, block)
        return
    seat = game.people.seats.get(request.reader)
    article = Article(
        game_id=game.row.id,
        issue=None if column == "statement" else _next_issue(game),
        column=column,
        power=request.scope.power,
        member_id=seat.id if seat else None,
        signed=column == "statement" or press.is_signed(request, block.colour),
        dateline=press.without_secrets(request, dateline.strip(": "))[:LONGEST_DATELINE],
        text=press.text_of(request, block),
    )
    if column == "zine":
        article.text = press.with_name_hidden(request, block, article.text, article.signed)
    request.work.session.add(article)
    request.say("desk_article", column=column)
    if column == "zine" and request.scope.power:
        signed = article.signed if game.house.press == "mixed" else None
        request.say("talk_piece", number=len(_unprinted(request, column)), text=article.text, signed=signed)


@command(
    "CORRECT ZINE [number] ... ENDPRESS", "replace what is not yet printed", "member", UNFINISHED, help_for="player"
)
def correct_zine(request: Request, column: Column, number: str | None, block: Block) -> None:
    """It keeps its dateline, and stays signed or unsigned."""
    article = _chosen(request, column, number)
    earlier, article.text = article.text, press.text_of(request, block)
    if column == "zine":
        article.text = press.with_name_hidden(request, block, article.text, article.signed)
    request.say("talk_corrected", text=earlier)


@command("WITHDRAW ZINE [number]", "take it back", "member", UNFINISHED, follows_orders=False, help_for="player")
def withdraw_zine(request: Request, column: Column, number: str | None) -> None:
    article = _chosen(request, column, number)
    request.work.session.delete(article)
    request.say("talk_withdrawn", text=article.text)


@command(
    "MY PRESS [year] [WITH Italy]",
    "what you wrote and got",
    "member",
    ALWAYS,
    per_mail=3,
    changes=False,
    help_for="player",
)
def my_press(request: Request, when: Period | None, power: str | None) -> None:
    game, member = request.game, press.writer_of(request)
    if member is None:
        raise Refusal("desk_no_seat", power=request.scope.power)
    if not request.caller.may_quote:  # the answer may go to a third party
        raise Refusal("policy_needs_key")
    items = press_log.of(game, member, MOST_SEARCHED)
    items = [item for item in items if when is None or (item.phase and when.includes(item.phase))]
    items = _with(game, member, power, items) if power else items
    shown = items[-MOST_SHOWN:]
    while sum(len(item.text) for item in shown) > MOST_CHARACTERS:
        del shown[0]
    request.show(
        "own_press",
        items=[(item, press_log.writer_shown(game, item, member), item.member is member) for item in shown],
        left_out=len(items) - len(shown),
        is_narrowed=bool(when or power),
        articles=[
            (number, article)
            for column in ("zine", "statement", "editorial")
            for number, article in enumerate(_unprinted(request, column), 1)
        ],
    )


def _with(game: LiveGame, member: Member, power: str, items: list[PressItem]) -> list[PressItem]:
    """The threads in which the member knows that power to have written or been written to."""
    threads = {
        item.thread_id
        for item in items
        if press_log.writer_shown(game, item, member) == power
        or (item.member is member and item.reach == "powers" and power in item.powers)
    }
    return [item for item in items if item.thread_id in threads]


def _next_issue(game: LiveGame) -> int:
    return game.turn.issue + 1 if game.has_started else 1


def _unprinted(request: Request, column: str) -> list[Article]:
    """A GM can reach what a power's earlier player wrote, but its next player cannot."""
    if request.reader == PUBLIC or request.game.row.stage == "over":
        return []
    own = select(Article).filter_by(game_id=request.game.row.id, power=request.scope.power, column=column)
    waiting = own.where(or_(Article.issue.is_(None), Article.issue >= _next_issue(request.game)))
    found = request.work.session.scalars(waiting.order_by(Article.id))
    return [one for one in found if request.caller.is_master or unprinted.is_by(one, request.seat)]


def _chosen(request: Request, column: Column, number: str | None) -> Article:
    """Without a number, the latest."""
    if request.reader == PUBLIC:
        raise Refusal("desk_players_only")
    articles = _unprinted(request, column)
    if not 1 <= (place := int(number or len(articles))) <= len(articles):
        raise Refusal("talk_no_article", count=len(articles))
    return articles[place - 1]
