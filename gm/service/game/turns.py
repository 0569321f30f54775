"""Opens, edits and reopens the turns of a game."""

from sqlalchemy import select

from gm.judge.duties import waiting_on
from gm.model import codec
from gm.model.phases import Phase
from gm.model.state import State
from gm.model.value import Refusal, Remark, remark
from gm.service.game import clock, sheets
from gm.service.game.table import Table, reader_of
from gm.store.games import Position, Sheet, Turn
from gm.text.edits import apply_edit


def open_turn(table: Table, state: State, issue: int) -> None:
    """If a rollback undid a turn with this very position, what was sent for it stands again."""
    undone = _last_playing(table, state.phase, undone=True)
    turn = Turn(game_id=table.game.id, phase=str(state.phase), issue=issue, opened_at=table.office.now())
    table.session.add(turn)
    table.session.flush()
    table.game.turn_id, table.turn, table.sheets = turn.id, turn, {}
    _set_position(table, state, None)
    if undone and table.read_state(positions_of(table, undone)[0].state) == state:
        for sheet in table.session.scalars(select(Sheet).filter_by(turn_id=undone.id)).all():
            table.sheet(sheet.power).orders = sheet.orders
        turn.reopened = True
    sheets.follow_plans(table)


def edit(table: Table, line: str) -> None:
    """Change the position. Those who can see the change are told, and so is a power that loses an order by it."""
    result = apply_edit(table.rules, table.state, line)
    before = {member: table.view(reader_of(member)).state for member in table.audience}
    orders = {power: table.orders(power) for power in table.seats}
    was_discreet = table.is_discreet
    table.turn.edited = True
    _set_position(table, result.state, line)
    for member, seen in before.items():
        if not (was_discreet or table.is_discreet):
            table.tell([member], remark("news_edit", line=line))
        elif (now := table.view(reader_of(member)).state).but(next_id=seen.next_id) != seen:
            table.tell([member], _difference(seen, now))
    for power, seat in table.seats.items():
        if lost := tuple(order for order in orders[power] if order not in table.orders(power)):
            table.tell([seat], remark("news_orders_void", orders=lost))
    clock.reschedule(table)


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


def roll_back(table: Table, phase: Phase) -> list[str] | None:
    """Reopen a phase as it first stood, with its orders. Gives the edits undone, or None if it stands so already."""
    target = _last_playing(table, phase, undone=False)
    if target is None:
        raise Refusal("desk_not_played", phase=phase)
    since = select(Turn).filter_by(game_id=table.game.id, undone=False).where(Turn.id >= target.id).order_by(Turn.id)
    turns = table.session.scalars(since).all()
    edits = [line for turn in turns for line in edits_of(table, turn)]
    opening = table.read_state(positions_of(table, target)[0].state)
    if target is table.turn and table.is_live:
        if not edits:
            return None
        _set_position(table, opening, None)
        clock.reschedule(table)
    else:
        _reopen(table, list(turns), opening)
    table.tell(table.audience, remark("news_rollback", phase=phase, edited=bool(edits)))
    return edits


def all_standing(table: Table) -> list[Turn]:
    """The turns that no rollback has undone, in order, the present one last."""
    return list(table.session.scalars(select(Turn).filter_by(game_id=table.game.id, undone=False).order_by(Turn.id)))


def edits_of(table: Table, turn: Turn) -> list[str]:
    """The GM's lines that are in force in a turn."""
    lines: list[str] = []
    for position in positions_of(table, turn):
        lines = [*lines, position.edit] if position.edit else []
    return lines


def _reopen(table: Table, turns: list[Turn], opening: State) -> None:
    game = table.game
    for turn in turns:
        turn.undone = True
        for seat in filter(None, map(table.seats.get, turn.missed)):
            seat.misses = max(seat.misses - 1, 0)
    if game.stage == "over":
        game.stage, game.ending, game.victors = "running", None, []
    open_turn(table, opening, turns[0].issue)
    clock.start_phase(table)


def _set_position(table: Table, state: State, line: str | None) -> None:
    table.session.add(Position(turn_id=table.turn.id, edit=line, state=codec.dumps(state)))
    table.change(state)
    table.turn.awaited = waiting_on(table.rules, state)


def _last_playing(table: Table, phase: Phase, undone: bool) -> Turn | None:
    playings = select(Turn).filter_by(game_id=table.game.id, phase=str(phase), undone=undone)
    return table.session.scalar(playings.order_by(Turn.id.desc()).limit(1))


def positions_of(table: Table, turn: Turn) -> list[Position]:
    return list(table.session.scalars(select(Position).filter_by(turn_id=turn.id).order_by(Position.id)))
