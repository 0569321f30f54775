"""Judges orders that a reader imagines for any power, on what that reader can see."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import takewhile

from msgspec.structs import replace

from gm.judge.ring_history import changes_in
from gm.judge.rules import Rules
from gm.judge.view import view_of
from gm.model.events import Dislodged, Event, Lost, Ordered, Silent
from gm.model.orders import Order, PieceOrder
from gm.model.phases import MOVEMENT, Phase
from gm.model.state import State
from gm.model.value import Remark, remark
from gm.model.view import View
from gm.text.commands.entries import Command, OrderLines
from gm.text.commands.script import read_script
from gm.text.conditions import LastMoves
from gm.text.context import Context
from gm.text.meaning import language_of
from gm.text.order_book import OrderBook
from gm.text.orders import OrderReader, Verdict
from gm.text.outline import Outline
from gm.text.sentences import Statement
from gm.text.verdicts import Plans
from gm.zine.event_groups import by_phase
from gm.zine.page import Page
from gm.zine.words import Words

_NOT_THEIRS = ("no_unit", "not_dislodged", "not_home", "no_builds", "no_removals", "not_there_to_retreat")


def what_if(
    words: Words,
    rules: Rules,
    view: View,
    lines: Sequence[str],
    on_file: Sequence[Order],
    last_moves: LastMoves = tuple,
    plans: Plans | None = None,
    *,
    draw: Callable[[View], bool] = lambda outcome: False,
) -> str:
    """The reader's orders `on_file` stand unless a line replaces them. Every other piece holds.

    The retreats, builds and quakes that follow are played too, as far as there are orders for them.
    `draw` is given the outcome, and says whether a map of it goes with the answer.
    """
    # The game's own seed would reveal its random draws.
    rules = Rules(map(type, rules.variants), rules.options, board=rules.board)
    book, state, entries = OrderBook(rules), view.state, read_script(lines)
    verdicts = [Verdict(one.line, errors=(remark("query_try_command"),)) for one in entries if isinstance(one, Command)]
    orders = [one for one in entries if not isinstance(one, Command)]
    book.orders = {view.reader: tuple(on_file)} if on_file else {}
    book.plans[view.reader] = {phase: list(mails) for phase, mails in (plans or {}).items()}
    for power, statements in _by_power(rules, view, orders, last_moves).items():
        reader = OrderReader(rules, state, power, book.orders.get(power, ()), last_moves, book.plans[power])
        reading = reader.file(statements)
        book.put(power, reading)
        verdicts += reading.verdicts
    result = book.judge(state)
    while (
        not result.state.winner
        and result.state.phase.kind != MOVEMENT
        and book.has_orders_before_the_moves(result.state)
    ):
        result = result.followed_by(book.judge(result.state))
    outcome = view_of(rules, result, view.reader)
    page = Page(words, rules, outcome.but(events=_worth_telling(outcome.events)))
    drawn, is_changed = draw(page.view), bool(changes_in(rules, outcome))
    return page.as_text(
        "queries/try.txt",
        faulty=[one for one in verdicts if one.errors or one.chat],
        noted={one.line: notes for one in verdicts if (notes := _notes_on(rules, one, result.state.phase))},
        on_file=bool(on_file),
        drawn=drawn,
        changed=is_changed,
    )


def _notes_on(rules: Rules, verdict: Verdict, end: Phase) -> tuple[Remark, ...]:
    """`end` is the first phase that the trial has not played."""
    if verdict.kept_for and verdict.kept_for.position(rules.year) >= end.position(rules.year):
        return (remark("query_try_too_far", phase=verdict.kept_for),)
    return () if verdict.chat else verdict.notes


def phase_of_changes(rules: Rules, outcome: View) -> Phase | None:
    """The first of a trial's phases that changes the board."""
    changing = (one for one in by_phase(outcome) if changes_in(rules, outcome.but(events=tuple(one.events))))
    return next((one.phase for one in changing), None)


def _by_power(
    rules: Rules, view: View, entries: Sequence[OrderLines], last_moves: LastMoves
) -> dict[str, list[Statement]]:
    """Gives each order to the powers that its heading names and that can give it, or else to the one that it fits best.

    An order that anyone can give is the reader's, unless it would replace one from an earlier line.
    """
    statements = Outline(language_of(rules).syntax).read(entries)
    named = {power for one in statements for power in _speakers(one)}
    by_power: dict[str, list[Statement]] = defaultdict(list)
    filled: dict[str, set[Hashable]] = defaultdict(set)

    def verdict_on(statement: Statement, power: str, state: State) -> Verdict:
        alone = replace(statement, context=Context(when=statement.context.when))
        return OrderReader(rules, state, power, (), last_moves).file([alone]).verdicts[0]

    for headed in statements:
        verdicts = {power: verdict_on(headed, power, view.state) for power in rules.board.powers}
        fits = {power: _how_badly_it_fits(verdict) for power, verdict in verdicts.items()}
        least = min(fits.values())
        best = [power for power, fit in fits.items() if fit == least]
        best.sort(key=lambda power: (power != view.reader, power in named))
        first = verdicts[best[0]]
        if first.kept_for and len(best) > 1:
            first = verdict_on(headed, best[0], view.state.but(phase=first.kept_for))
        slots = {order.slot for order in first.orders if order.slot is not None and not order.first_stands}
        free = [power for power in best if headed.context.corrects or filled[power].isdisjoint(slots)]
        # Nothing is at stake in a trial, so no order waits for CONFIRM.
        statement = replace(headed, context=headed.context.but(speakers=(), unknown="", vague="", section=0))
        givers = [power for power in best if power in _speakers(headed)]
        if not givers or any(least):  # only an order that fits is given to several
            givers = (givers or free or best)[:1]
        for power in givers:
            by_power[power].append(statement)
            filled[power] |= slots
    return by_power


def _speakers(statement: Statement) -> Sequence[str]:
    """The powers that begin its line, or else those of its heading."""
    opening = takewhile(lambda token: not token.provinces, statement.clause.tokens if statement.clause else ())
    return [token.power for token in opening if token.power] or statement.context.speakers


def _how_badly_it_fits(verdict: Verdict) -> tuple[bool, bool, bool]:
    codes = {error.code for error in verdict.errors}
    return not (verdict.orders or verdict.kept_for), "not_your_power" in codes, not codes.isdisjoint(_NOT_THEIRS)


def _worth_telling(events: Sequence[Event]) -> tuple[Event, ...]:
    """Nobody is late in a what-if, and a piece with no order is listed only if it is dislodged or lost."""
    hurt = {event.piece.id for event in events if isinstance(event, Dislodged | Lost)}

    def is_idle(event: Event) -> bool:
        if not isinstance(event, Ordered) or event.given:
            return isinstance(event, Silent)
        return isinstance(event.order, PieceOrder) and event.order.piece.id not in hurt

    return tuple(event for event in events if not is_idle(event))
