"""Opens, edits and reopens the turns of a game."""

from gm.judge.duties import waiting_on
from gm.model.phases import Phase
from gm.model.state import State
from gm.model.value import Refusal, Remark, remark
from gm.service.games import deadlines, history, orders_on_file, standbys, unconfirmed, unprinted, votes
from gm.service.games.live_game import LiveGame
from gm.service.games.roster import reader_of
from gm.store.games import Position, Turn
from gm.text.edits import apply_edit
from gm.zine.answers import effects_of_edit


def open_turn(game: LiveGame, state: State, issue: int) -> None:
    """If a rollback undid a turn with this very position, what was sent for it stands again."""
    undone = history.last_playing(game, state.phase, undone=True)
    judged = game.row.turn.phase if game.row.turn and not game.row.turn.undone else None
    game.row.turn = Turn(game_id=game.row.id, phase=state.phase, issue=issue, opened_at=game.work.now(), sheets={})
    _set_position(game, state, None)
    if undone and undone.positions[0].state == state:
        for power, sheet in undone.sheets.items():
            orders_on_file.sheet(game, power).orders = (sheet.orders or ()) if sheet.is_heard else None
        for standby, sent in standbys.sheets(game, undone):
            standbys.put(game, standby, sent.power, sent.orders, standbys.plans_of(sent))
        game.turn.reopened = True
    orders_on_file.follow_plans(game)
    votes.lapse(game, judged)


def edit(game: LiveGame, line: str) -> None:
    """Change the position. Those who can see the change are told, and so is a power that loses an order by it."""
    result = apply_edit(game.rules, game.state, line)
    before = {member: game.view(reader_of(member)).state for member in game.people.audience}
    orders = {power: orders_on_file.orders(game, power) for power in game.people.seats}
    was_discreet = game.is_discreet
    game.turn.edited = True
    _set_position(game, result.state, line)
    for member, seen in before.items():
        if not (was_discreet or game.is_discreet):
            game.tell([member], remark("news_edit", line=line))
        elif (now := game.view(reader_of(member)).state).but(next_id=seen.next_id) != seen:
            game.tell([member], _difference(seen, now))
        if result.state.board != result.before.board:
            view = game.view(reader_of(member), result)
            if lines := effects_of_edit(game.words, game.rules, view):
                game.tell([member], remark("news_edit_effects", lines=lines))
    for power, seat in game.people.seats.items():
        if lost := tuple(order for order in orders[power] if order not in orders_on_file.orders(game, power)):
            game.tell([seat], remark("news_orders_void", orders=lost))


def _difference(seen: State, now: State) -> Remark:
    """An edit, told from a reader's two views, as its line might name what they cannot see."""
    old, new = ({(a, b) for a, near in state.board.neighbours.items() for b in near if a < b} for state in (seen, now))
    centres = sorted({centre for centre, _ in seen.centres.items() ^ now.centres.items()})
    return remark(
        "news_edit_seen",
        came=tuple(piece for piece in now.all_pieces if piece not in seen.all_pieces),
        gone=tuple(piece for piece in seen.all_pieces if piece not in now.all_pieces),
        joined=tuple(sorted(new - old)),
        parted=tuple(sorted(old - new)),
        owners=tuple((centre, now.centres.get(centre)) for centre in centres),
    )


def roll_back(game: LiveGame, phase: Phase) -> list[str] | None:
    """Reopen a phase as it first stood, with its orders. Gives the edits undone, or None if it stands so already."""
    target = history.last_playing(game, phase, undone=False)
    if target is None:
        raise Refusal("desk_not_played", phase=phase)
    since = [turn for turn in history.turns(game) if turn.id >= target.id]
    edits = [line for turn in since for line in turn.edits]
    if target is not game.turn or not game.is_live:
        _bring_articles_forward(game, target)
        _reopen(game, since)
    elif edits:
        _set_position(game, target.positions[0].state, None)
    else:
        return None
    return edits


def _bring_articles_forward(game: LiveGame, target: Turn) -> None:
    """What was written for the next report still is, though that now has an earlier number."""
    moved = unprinted.articles(game)
    unprinted.tell_writers(game, moved, remark("news_press_comes_sooner", phase=target.phase))
    for article in moved:
        article.issue = target.issue + 1


def _reopen(game: LiveGame, turns: list[Turn]) -> None:
    for power, holder in game.people.seats.items() if game.is_live else ():
        if waiting := unconfirmed.of(game, power):
            game.tell([holder], remark("news_waiting_dropped", lines=[*waiting.lines, *waiting.others]))
    for turn in turns:
        turn.undone = True
        for seat in filter(None, map(game.people.seats.get, turn.missed)):
            seat.misses = max(seat.misses - 1, 0)
    if game.row.stage == "over":
        game.row.stage, game.row.ending, game.row.victors = "running", None, []
    voters = [seat for seat in game.people.seats.values() if seat.vote]
    open_turn(game, turns[0].positions[0].state, turns[0].issue)
    game.tell([seat for seat in voters if not seat.vote], remark("news_vote_dropped"))
    deadlines.start_phase(game)


def _set_position(game: LiveGame, state: State, line: str | None) -> None:
    game.turn.positions.append(Position(edit=line, state=state))
    game.turn.awaited = [power for power in waiting_on(game.rules, state) if deadlines.has_a_choice(game, power)]
    game.work.session.flush()
