"""The GM's commands."""

from functools import partial

from sqlalchemy import select

from gm.judge.view import MASTER, view_of
from gm.model.phases import MOVEMENT, Phase
from gm.model.value import Refusal, remark
from gm.service.commands import setting_up
from gm.service.commands.handlers.articles import add_article
from gm.service.commands.handlers.settings import read_address
from gm.service.commands.registry import ALWAYS, STARTED, command
from gm.service.commands.request import Request, Scope, refusing
from gm.service.games import corrections, deadlines, history, house_rules, turns, votes
from gm.service.letters.reports import issue_of
from gm.service.play import adjudicate, create, seats
from gm.store.games import LIVE, UNFINISHED, AuditEntry, Member
from gm.text.commands.dates import read_moment
from gm.text.commands.entries import Block
from gm.text.commands.times import is_repeated, read_length
from gm.zine.report import Issue, render_text

AUDITED = 200  # lines in the answer to AUDIT


@command("CREATE game [variants] [board]", "open a game for sign-up", "master", own_game=True)
def create_(request: Request, name: str, *variants: str) -> None:
    with refusing():
        game = create.create_game(request.work, name, variants)
    request.enter(game, game.people.master(request.caller.address) if request.caller.address else None)
    request.say("desk_created", game=game.name, variants=game.rules.variants)


@command("SET rule value", "a house rule, as in SET moves Fridays 18:00, Europe/London", "master", UNFINISHED)
def set_(request: Request, key: str, text: str) -> None:
    with refusing():
        name = house_rules.set_rule(request.game, key, text)
    request.game.announce(remark("news_rule", name=name, text=text))
    request.say("desk_rule_set", name=name, text=text)


@command("START", "begin: without a full table, or from the position that you sent", "master", ("forming",))
def start(request: Request) -> None:
    game = request.game
    if game.row.waits_for == "position":
        raise Refusal("desk_no_position")
    if not game.people.with_role("player"):
        raise Refusal("desk_no_players")
    create.start(game)
    request.answer.done[:] = [said for said in request.answer.done if said.code != "desk_position_set"]
    request.say("desk_started", vacant=seats.vacancies(game), nmr=game.house.nmr)


@command("WITHDRAW POSITION", "go back to the board's usual start", "master", ("forming",))
def withdraw_position(request: Request) -> None:
    setting_up.withdraw(request)


@command("SET DEADLINE 2030-01-31 18:00", "move this deadline", "master", UNFINISHED)
def set_deadline(request: Request, text: str) -> None:
    """A time in every week becomes the rule for moves too."""
    game, now = request.game, request.work.now()
    if is_repeated(text):
        set_(request, "moves", text)
        if not (game.is_live and game.turn.phase.kind == MOVEMENT):
            return
        deadlines.start_phase(game)
    else:
        deadline = read_moment(text, request.read_at, game.house.clock, game.deadline.time() if game.deadline else None)
        if deadline is None:
            raise Refusal("desk_form", verb="set_deadline")
        if deadline <= now:
            raise Refusal("desk_time_past", time=deadline.astimezone(game.house.clock))
        game.row.paused_at, game.row.held_since = game.row.paused_at and now, game.row.held_since and now
        deadlines.set_deadline(game, deadline)
    game.announce(remark("news_deadline"))
    request.say("desk_deadline", deadline=game.deadline)


@command("EXTEND 2 days", "put it back", "master", LIVE)
def extend(request: Request, text: str) -> None:
    game, length = request.game, read_length(text)
    if length is None or game.row.deadline is None:
        raise Refusal("desk_form", verb="extend")
    deadlines.extend(game, length)
    request.say("desk_deadline", deadline=game.deadline)


@command("PAUSE", "stop the clock", "master", LIVE)
def pause(request: Request) -> None:
    if request.game.row.stage == "running":
        deadlines.pause(request.game, remark("news_paused"))
    request.game.row.paused_with_all = False
    request.say("news_paused")


@command("RESUME", "start it again", "master", LIVE)
def resume(request: Request) -> None:
    if request.game.row.stage == "paused":
        deadlines.resume(request.game)
    request.say("desk_resumed", deadline=request.game.deadline)


@command("PROCESS S1901M", "judge that phase now", "master", STARTED, per_mail=20)
def process(request: Request, phase: Phase) -> None:
    game = request.game
    present, year = game.turn.phase, game.rules.year
    if phase.position(year) < present.position(year):
        request.say("desk_already_processed", phase=phase)
        return
    if not game.is_live:
        raise Refusal("desk_wrong_stage", stage=game.row.stage)
    if phase != present:
        raise Refusal("desk_not_yet", phase=phase, present=present)
    game.announce(remark("news_processed"))
    adjudicate.judge(game, request.open_correction)
    request.shown.clear()
    request.scope.phase = None
    request.say("desk_processed", phase=phase)


@command("PREDICT", "what the orders on file would lead to", "master", LIVE, per_mail=5)
def predict(request: Request) -> None:
    game = request.game
    view = view_of(game.rules, adjudicate.forecast(game), MASTER)
    coming = issue_of(game, game.turn.issue + 1)
    issue = Issue(game.name, zine=game.house.zine, editorial=coming.editorial, press=coming.press)
    report = render_text(game.words, game.rules, view, issue)
    request.show("prediction", report=report)


@command(
    "ROLLBACK S1901M",
    "reopen that phase as it first stood, and let the players order again",
    "master",
    STARTED,
    per_mail=5,
)
def rollback(request: Request, phase: Phase) -> None:
    game, present = request.game, request.game.turn
    was_judged = bool((turn := history.last_playing(game, phase, undone=False)) and turn.judged_at)
    edits = turns.roll_back(game, phase)
    request.scope.phase = None
    if edits is not None:
        game.announce_first(remark("news_rollback", phase=phase, edited=bool(edits)))
        for proposal in votes.restore(game, present):
            game.tell(game.people.readers, votes.told("news_proposal", proposal))
    request.say("desk_already_open" if edits is None else "desk_rolled_back", phase=phase, edits=edits)
    if was_judged:
        request.say("desk_rollback_warning", phase=phase)


@command("REJUDGE S1901M", "judge that phase again, as the lines under this correct it", "master", STARTED, per_mail=1)
def rejudge(request: Request, phase: Phase) -> None:
    """The phase is open only within this request, so no player can order again."""
    game, played = request.game, history.last_playing(request.game, phase, undone=False)
    if played is None or not played.judged_at:
        raise Refusal("desk_not_judged" if played else "desk_not_played", phase=phase)
    later = [turn.phase for turn in history.turns(game) if turn.judged_at and turn.issue > played.issue]
    request.correction = correction = corrections.begin(game, played)
    request.scope.phase = None
    request.shown.clear()
    game.tell(game.people.readers, remark("news_rejudged", phase=phase))
    request.changes.defer(partial(adjudicate.rejudge, correction=correction), game, is_first=True)
    request.say("desk_rejudged", phase=phase, edits=correction.edits, later=later)


@command("BECOME France", "the lines after it are that power's", "master", STARTED, per_mail=200, changes=False)
def become(request: Request, power: str | None = None) -> None:
    """With no power it is BECOME GM."""
    request.scope = Scope(request.game, request.scope.member, power)


@command("REPLACE France new@example.org", "give a seat to someone", "master", UNFINISHED)
def replace(request: Request, power: str, text: str) -> None:
    game, address = request.game, read_address(request, text)
    request.check_seats_may_change()
    holder = game.people.seats.get(power)
    if holder is None or holder.address != address:
        if holder:
            seats.dismiss(game, holder, "replaced")
        waiting = next((member for member in game.people.at(address) if not member.power), None)
        seats.seat(game, waiting or game.people.admit(Member(role="player", address=address)), power)
    request.changes.defer(create.start_if_full, game)
    request.say("desk_replaced", power=power, address=address)


@command("EJECT France", "free a seat for a standby", "master", UNFINISHED)
def eject(request: Request, who: str) -> None:
    """`who` is a power, or the address of someone who has none: a watcher, a standby, or a player before the draw."""
    game = request.game
    if "@" in who:
        address = read_address(request, who)
        member = next((one for one in game.people.at(address) if not one.power), None)
        if member is None:
            raise Refusal("desk_no_onlooker", address=address)
        seats.dismiss(game, member, "ejected")
        request.say("desk_shown_out", address=address)
        return
    if who not in game.people.seats:
        raise Refusal("desk_no_seat", power=who)
    request.check_seats_may_change()
    seats.vacate(game, who, "ejected")
    request.changes.defer(partial(seats.note_vacancy, power=who), game)
    successor = game.people.seats.get(who)
    request.say("desk_ejected", power=who, successor=successor and successor.address)


@command("PLACE France A Bur", "change the position", "master", UNFINISHED, per_mail=200, help_for="nobody")
def edit(request: Request, line: str) -> None:
    """PLACE, REMOVE, OWNER and those that variants add. The game's own grammar reads them, and HELP lists its forms."""
    if request.game.has_started:
        turns.edit(request.game, line)
        request.say("desk_edited", line=line)
    else:
        setting_up.edit(request, line)


@command("EDITORIAL ... ENDPRESS", "write for the next report", "master", UNFINISHED, per_mail=10)
def editorial(request: Request, block: Block) -> None:
    add_article(request, "editorial", block)


@command("AUDIT", "what the GMs have changed", "master", ALWAYS, per_mail=1, changes=False)
def audit(request: Request) -> None:
    latest = select(AuditEntry).filter_by(game_id=request.game.row.id).order_by(AuditEntry.id.desc()).limit(AUDITED)
    entries = reversed(request.work.session.scalars(latest).all())
    request.show("audit", deeds=[(entry.at.astimezone(request.game.house.clock), entry) for entry in entries])
