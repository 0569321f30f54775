"""Commands that only ask."""

import re
from dataclasses import replace
from functools import partial

from sqlalchemy import func, select

from gm import resources, variants
from gm.judge.rules import spelt
from gm.mail.letter import Picture
from gm.model.value import Refusal, remark
from gm.model.view import MASTER
from gm.service.commands import setting_up, standing_by
from gm.service.commands.registry import ALWAYS, COMMANDS, STARTED, command
from gm.service.commands.request import Request, refusing
from gm.service.games import boards
from gm.service.letters.addressing import page_for
from gm.service.policy import effort
from gm.service.views import own_games, questions
from gm.service.views.overview import overview
from gm.service.views.status import in_words
from gm.spelling import close_to
from gm.store.games import LIVE, UNFINISHED, Game, Member
from gm.text.commands.entries import Block, Period
from gm.zine import primer
from gm.zine.legal_examples import Example

LISTED = 50  # games in the answer to LIST
_FENCE = re.compile(r"^```.*\n", re.MULTILINE)  # round an example in a rules page

public_question = partial(command, who="anyone", proof="none", changes=False, follows_orders=False)
question = partial(command, changes=False)


@public_question(
    "HELP [command or topic]", "this list, or that one thing; HELP GUIDE is the player's guide", per_mail=3
)
def help_(request: Request, topic: str | None) -> None:
    topic, scope = (topic or "").lower().rstrip("?"), request.scope
    if topic == "guide":
        request.answer.pages.append((resources.folder("docs") / "players.md").read_text(encoding="utf-8"))
        return
    role = "player" if scope.power else "master" if request.caller.is_master else scope.member and scope.member.role
    known, examples = primer.topics(request.words, variants.names()), _examples(request)
    lesson = next((one for one in known if one.is_called(topic)), None)
    if lesson:
        request.answer.pages.append(primer.explain(request.words, request.rules, lesson, examples, bool(scope.power)))
    if topic in COMMANDS or not lesson:
        names = [one.name for one in known]
        meant = close_to(topic, (*names, *COMMANDS))
        played = scope.game and scope.game.rules
        request.show("help", topic=topic, role=role, rules=played, topics=names, meant=meant, examples=examples)


def _examples(request: Request) -> list[Example]:
    """Orders of every kind that the writer could send now."""
    power = request.scope.power
    return page_for(request.game, power).examples_ahead if power and request.game.is_live else []


@public_question("RULES [variant]", "the house rules, or a variant's; RULES STANDARD is a primer", per_mail=6)
def rules(request: Request, variant: str | None) -> None:
    if variant and variant.lower() == "standard":
        is_player = bool(request.scope.power)
        request.answer.pages.append(primer.primer(request.words, request.rules, _examples(request), is_player))
        return
    if variant:
        with refusing():
            request.answer.pages.append(_FENCE.sub("", variants.rules_page(variant)))
        return
    played = request.game.rules if request.scope.game else None
    request.show(
        "rules",
        rules=played,
        options={key: spelt(value) for key, value in played.options.items()} if played else {},
        variants=[variants.variant_named(name) for name in variants.names()],
        boards=boards.names(request.work.config),
    )


@public_question("LIST", "the games that are open", per_mail=1)
def list_(request: Request) -> None:
    """Games that want players come first. An unlisted game is shown only to a GM."""
    seated = Member.game_id == Game.id, Member.role == "player", Member.departure.is_(None)
    games = select(Game, select(func.count()).where(*seated).scalar_subquery()).where(~Game.practice)
    newest = games.order_by(Game.id.desc()).limit(LISTED)
    shown = [
        (game, players)
        for stage in UNFINISHED
        for game, players in request.work.session.execute(newest.where(Game.stage == stage))
        if game.house.listed or request.caller.is_master
    ]
    named = {game.name: boards.board_of(game).definition.name for game, _ in shown[:LISTED] if game.board}
    request.show("list", games=shown[:LISTED], boards=named)


@question("STATUS", "the deadline, and what is on file", "member", ALWAYS, per_mail=8)
def status(request: Request) -> None:
    game = request.scope.game
    if game and request.scope.power and game.is_live:
        request.show_orders()
    elif game is None and not request.caller.is_master:
        _status_of_each_game(request)
    elif game is None or request.caller.is_master:
        request.answer.pages.append(in_words(game) if game else overview(request.work))
    else:
        players = len(game.people.with_role("player"))
        request.say("desk_status", game=game.name, stage=game.row.stage, member=request.scope.member, players=players)
        if power := standing_by.power_of(request):
            standing_by.show(request, power)


def _status_of_each_game(request: Request) -> None:
    """One answer for them all, as anyone can ask in this address's name."""
    if request.answer.is_for_all_games:
        return
    effort.read_games(request.work, len(places := own_games.places_of(request.work, request.caller.address)))
    request.answer.is_for_all_games = True
    request.answer.pages.append(own_games.in_words(request.work, places, request.caller.may_quote))


@question("WHO", "who plays each power", "member", ALWAYS, per_mail=3, follows_orders=False)
def who(request: Request) -> None:
    """Only a GM is shown addresses."""
    game, sees_all = request.game, request.reader == MASTER
    seats = game.people.seats if sees_all else game.known_seats
    places = [(power, seats.get(power)) for power in game.powers if power in seats or game.has_started]
    places += [("player", member) for member in game.people.with_role("player") if not member.power]
    request.show(
        "who",
        is_secret=game.house.anonymous and game.row.stage != "over" and not sees_all,
        players=[(place, one and (one.name or ""), one and sees_all and one.address) for place, one in places],
    )


@question("MAP [Bel] [F1901M]", "the position; for a province, a close-up", "member", ALWAYS, per_mail=3)
def map_(request: Request, province: str | None, when: Period | None) -> None:
    if not request.game.has_started:
        if not request.caller.is_master:
            raise Refusal("desk_wrong_stage", stage=request.game.row.stage)
        setting_up.show(request)
    elif province:
        _answer_with_pictures(request, *questions.close_up(request.game, request.reader, province, when))
    else:
        _answer_with_pictures(request, *questions.position(request.game, request.reader, when))


@question("HISTORY [phase, year or ALL]", "earlier phases", "member", STARTED, per_mail=3)
def history(request: Request, when: Period | str | None) -> None:
    if not isinstance(when, str):
        request.answer.pages.append(questions.results(request.game, request.reader, when))
    elif when.upper().rstrip("?") == "ALL":
        text, file = questions.all_results(request.game, request.reader)
        request.answer.pages.append(text)
        request.answer.attachments.append(file)
    else:
        raise Refusal("query_history_form")


@question("SUMMARY", "the centres, year by year", "member", STARTED, per_mail=3)
def summary(request: Request, game: str | None) -> None:
    if game and game.lower().rstrip("?") != request.game.name:
        raise Refusal("query_summary_form")
    request.answer.pages.append(questions.summary(request.game, request.reader))


@question("WHY Par", "why things went as they did in a province", "member", STARTED, per_mail=20, follows_orders=False)
def why(request: Request, province: str | None, when: Period | None) -> None:
    if province is None:
        raise Refusal("query_why_form")
    request.answer.pages.append(questions.why(request.game, request.reader, province, when))


@question("TRY ... END", "judge the orders between the two lines, as a trial", "member", LIVE, per_mail=5)
def try_(request: Request, block: Block) -> None:
    may_draw = not request.is_preview  # redrawing is slow, so it needs proof
    _answer_with_pictures(request, *questions.trial(request.game, request.reader, block.lines, may_draw))
    if not block.is_closed:
        request.answer.caution(block.opening, remark("desk_unclosed_try"))


def _answer_with_pictures(request: Request, text: str, pictures: tuple[Picture, ...]) -> None:
    """Two different pictures of one name, as from two trials, are told apart by a number."""
    answer = request.answer
    answer.pages.append(text)
    for picture in (picture for picture in pictures if picture not in answer.pictures):
        is_taken = any(other.name == picture.name for other in answer.pictures)
        answer.pictures.append(
            replace(picture, name=f"{picture.name}-{len(answer.pictures) + 1}") if is_taken else picture
        )
