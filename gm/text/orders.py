"""Reads one power's lines as orders. Mail, cases and the Python API all come this way."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from gm.errors import GmError
from gm.judge.filing import Filing
from gm.judge.rules import Rules
from gm.model.orders import Order, Support
from gm.model.phases import Phase
from gm.model.state import State
from gm.model.value import Refusal, Remark, remark
from gm.text.ahead import Ahead, under
from gm.text.commands.entries import COUNTS, Command, Entry, OrderLines, Text, facts_of, is_command
from gm.text.commands.script import read_script
from gm.text.conditions import Conditions, LastMoves
from gm.text.context import GOVERNING, PLAIN, Context, Guard, Objection
from gm.text.filer import Filer, Unconfirmed
from gm.text.meaning import language_of
from gm.text.mistakes import forms_for
from gm.text.outline import Outline
from gm.text.placing import Placed, Placer
from gm.text.sentences import Statement, line_of
from gm.text.syntax import Syntax
from gm.text.timing import Calendar
from gm.text.verdicts import Plans, Reading, Verdict

__all__ = ["OrderReader", "Reading", "Verdict", "entries_of", "is_order", "read_orders"]

_LONGEST_SIMPLE = 80  # characters
_LONGEST_LOOKED_AT = 500  # characters


def read_orders(rules: Rules, state: State, power: str, lines: Iterable[str], on_file: Sequence[Order] = ()) -> Reading:
    """`state` is the position as the power sees it. A bad line never spoils the others."""
    return OrderReader(rules, state, power, on_file).obey(entries_of(rules, lines))


def entries_of(rules: Rules, lines: Iterable[str]) -> list[Entry]:
    """Lines that are all simply orders need no search for commands."""
    syntax, listed = language_of(rules).syntax, list(lines)
    if all(len(line) < _LONGEST_SIMPLE and line_of(syntax, line).simple for line in listed):
        return list(map(Text, listed))
    return read_script(listed)


def orders_in(rules: Rules, state: State, power: str, entries: Sequence[Entry]) -> tuple[Order, ...]:
    return OrderReader(rules, state, power).obey(entries).orders


def is_order(rules: Rules, line: str) -> bool:
    """Whether the line holds something in the form of an order, whatever the position, that is not mere talk."""
    return _is_order(language_of(rules).syntax, line[:_LONGEST_LOOKED_AT])


@lru_cache(maxsize=1024)
def _is_order(syntax: Syntax, line: str) -> bool:
    sentences = line_of(syntax, line).sentences
    orders = (statement for sentence in sentences for statement in sentence.statements if statement.wording)
    return any(not one.context.objection and all(g.condition for g in one.context.guards) for one in orders)


def confirms(rules: Rules, entries: Sequence[Entry]) -> bool:
    """Whether they say CONFIRM, with no words that would make it less than all that waits."""
    lines = (
        line_of(language_of(rules).syntax, one.line[:_LONGEST_SIMPLE]) for one in entries if is_command(one, "confirm")
    )
    for line in lines:
        clauses = [clause for sentence in line.sentences for clause in sentence.clauses]
        senses = {term.sense for clause in clauses for term in clause.terms}
        is_narrowed = any(token.word in ("only", "except", "but") for clause in clauses for token in clause.tokens)
        if not is_narrowed and senses.isdisjoint((*GOVERNING, "if", "unless", "none")):
            return True
    return False


def names_a_province(rules: Rules, line: str) -> bool:
    lexicon = language_of(rules).syntax.lexicon
    return any(token.provinces and not lexicon.is_prose(token) for token in lexicon.tokens(line))


def first_province(rules: Rules, line: str) -> Collection[str]:
    """What the first name of a province in the line may mean."""
    return next((token.provinces for token in language_of(rules).syntax.lexicon.tokens(line) if token.provinces), ())


class OrderReader:
    """Reads one mail. `state` is the position as its writer sees it."""

    def __init__(
        self,
        rules: Rules,
        state: State,
        power: str,
        on_file: Sequence[Order] = (),
        last_moves: LastMoves = tuple,
        plans: Plans | None = None,
        unconfirmed: Unconfirmed = tuple,
    ) -> None:
        self.rules, self.state, self.power, self.present = rules, state, power, state.phase
        self._last_moves, self._plans = last_moves, plans or {}
        self.language = language_of(rules)
        self.outline = Outline(self.language.syntax)
        self._filer = Filer(self.language, Filing(rules, state, power), on_file, unconfirmed)
        self._told = 0  # how many replaced orders have been reported
        self._looks_ahead = False
        self._for_later: set[str] = set()  # the conditions that orders for a later phase hang on

    @cached_property
    def _calendar(self) -> Calendar:
        return Calendar(self.rules.year, self.present)

    @cached_property
    def _ahead(self) -> Ahead:
        self._looks_ahead = True
        return Ahead(self.language, self._filer.filing, self._calendar, self._plans)

    @cached_property
    def _conditions(self) -> Conditions:
        return Conditions(self.rules, self.state, self.power, self._last_moves)

    def read(self, entries: Sequence[OrderLines], phase: Phase | None = None) -> Reading:
        """The mail's next stretch of lines. `phase` is the one that a PHASE command has named."""
        return self.file(self.outline.read(entries), phase)

    def file(self, statements: Sequence[Statement], phase: Phase | None = None) -> Reading:
        return self._reading(self._verdicts(statements, phase or self.present))

    def glance(self, lines: Sequence[str]) -> Reading:
        """What lines that are not to be obeyed would order, if the words around each order were no obstacle."""
        self.outline.forget_season()
        statements = (one for one in self.outline.read(list(map(Text, lines))) if not one.context.objection)
        plain = (replace(one, context=Context(guards=one.context.guards, when=one.context.when)) for one in statements)
        return self.file(list(plain))

    def obey(self, entries: Sequence[Entry]) -> Reading:
        """A whole mail, where there is no service: PHASE and CLEAR are carried out, and other commands passed over."""
        verdicts: list[Verdict] = []
        stretch: list[OrderLines] = []
        phase: Phase | Remark = self.present
        for entry in (*entries, None):
            if entry is not None and not isinstance(entry, Command):
                stretch.append(entry)
                continue
            statements, stretch = self.outline.read(stretch), []
            if isinstance(phase, Phase):
                verdicts += self._verdicts(statements, phase)
            else:
                verdicts += (Verdict(one.line, errors=(phase,)) for one in statements if one.clause)
            if entry is None or entry.verb == "signoff":
                break
            phase = self._command(entry, phase, verdicts)
        return self._reading(verdicts)

    def _command(self, command: Command, phase: Phase | Remark, verdicts: list[Verdict]) -> Phase | Remark:
        """Gives the phase that the next lines are for, or why they are for none."""
        if command.verb == "phase":
            self.outline.forget_season()
            try:
                return self._calendar.checked(Phase.parse(str((*command.arguments, "")[0])))
            except (Refusal, GmError) as fault:
                reason = fault.remark if isinstance(fault, Refusal) else remark("desk_not_a_phase", text=command.line)
                verdicts.append(Verdict(command.line, errors=(reason,)))
                return remark("desk_no_phase")
        if command.verb == "clear" and command.is_well_formed and isinstance(phase, Phase):
            try:
                self.clear(self.phase_above(phase))
            except Refusal as refusal:
                verdicts.append(Verdict(command.line, errors=(refusal.remark,)))
        elif command.verb not in ("confirm", "ready"):
            verdicts.append(Verdict(command.line, chat=True))
        return phase

    def phase_above(self, named: Phase | None) -> Phase:
        """The phase that the headings read so far give to a command such as CLEAR."""
        start = named or self.present
        return self._calendar.named(self.outline.when, start) if self.outline.when.words else start

    def clear(self, phase: Phase) -> None:
        """What has been announced cannot be taken back."""
        if phase == self.present:
            announced = [order for order in self._filer.on_file if order.announced]
            self._filer, self._told = Filer(self.language, Filing(self.rules, self.state, self.power), announced), 0
        else:
            self._ahead.forget(phase)

    def _reading(self, verdicts: list[Verdict]) -> Reading:
        filer, filing = self._filer, self._filer.filing
        if chosen := filer.remove_what_is_not_kept(not any(one.errors or (one.chat and one.notes) for one in verdicts)):
            verdicts.append(chosen)
        orders = filing.with_earlier(filer.on_file)
        replaced, self._told = tuple(filing.replaced[self._told :]), len(filing.replaced)
        kept, plans, waiting = self._ahead.take() if self._looks_ahead else ({}, {}, [])
        if filer.waiting:
            waiting = [*under(self.present, [Text(str(order)) for order in filer.take_waiting()]), *waiting]
        return Reading(orders, tuple(verdicts), replaced, filing, kept, tuple(waiting), plans)

    # Each statement

    def _verdicts(self, statements: Sequence[Statement], start: Phase) -> list[Verdict]:
        verdicts: dict[int, Verdict] = {}
        simple = self._filer.file_if_simple if start == self.present else lambda statement: None
        is_in_turn = all(one.context is PLAIN and not one.is_late for one in statements)
        in_turn = enumerate(statements)
        self._for_later = set() if is_in_turn else self._guards_of_later_orders(statements, start)
        for at, statement in in_turn if is_in_turn else sorted(in_turn, key=lambda pair: _turn(pair[1])):
            verdicts[at] = simple(statement) or self._verdict(statement, start)
        return list(verdicts.values()) if is_in_turn else [verdicts[at] for at in range(len(statements))]

    def _guards_of_later_orders(self, statements: Sequence[Statement], start: Phase) -> set[str]:
        """A condition that a retreat or build hangs on is not known yet, so no move can hang on its opposite."""
        guarded = (one for one in statements if one.wording and one.context.guards and not one.context.when.season)
        later = (one for one in guarded if self._place(one, start).phase not in (None, self.present))
        return {one.context.guards[-1].line for one in later}

    def _verdict(self, statement: Statement, start: Phase) -> Verdict:
        if statement.is_suspect:
            return Verdict(statement.line, notes=(remark("taken_for_chat"),), chat=True)
        if statement.clause is None or (statement.clause.problem and statement.context.is_quoted):
            return Verdict(statement.line, chat=True)
        if (problem := statement.clause.problem) and not self._completes(statement, start):
            tokens = statement.clause.tokens
            self._filer.resolver.unread.update(statement.clause.provinces[:1])
            has_form = tokens and not problem.facts.get("choices") and problem.code != "unknown_province"
            forms = forms_for(self.language.syntax, self.rules, start, tokens) if has_form else ()
            return Verdict(statement.line, errors=(problem, *forms))
        statement, phase, doubts = self._place(statement, start)
        if unmet := self._unmet_condition(statement, phase):
            self._filer.resolver.unread.update(statement.clause.provinces[:1] if statement.clause else ())
            return unmet
        if phase is None:
            return Verdict(statement.line, errors=doubts)
        verdict = self._filer.file(statement) if phase == self.present else self._ahead.keep(statement, phase)
        if any(error.code == "nothing_to_cancel" for error in verdict.errors) and phase == self.present:
            verdict = self._ahead.cancel(statement, verdict)
        if doubts and verdict.waits:
            return replace(verdict, errors=doubts)
        return replace(verdict, notes=verdict.notes + doubts) if verdict.orders or verdict.kept_for else verdict

    def _place(self, statement: Statement, start: Phase) -> Placed:
        return Placer(self._filer, self._ahead, self._conditions).place(statement, start)

    def _completes(self, statement: Statement, start: Phase) -> bool:
        """Whether a support whose end was not understood names a move that its writer has ordered."""
        is_now = statement.wording is not None and self._place(statement, start).phase == self.present
        meant = self._ahead.any_meaning(statement, self.present) if is_now else ()
        moves = self._filer.resolver.moves
        return bool(meant) and all(isinstance(one, Support) and (one.origin, one.to) in moves for one in meant)

    def _unmet_condition(self, statement: Statement, phase: Phase | None) -> Verdict | None:
        """For a later phase a condition need only make sense."""
        for guard in statement.context.guards:
            try:
                if phase != self.present:
                    self._conditions.check(guard)
                elif guard.line in self._for_later:
                    raise Refusal("not_known_yet")
                elif not self._conditions.allow(guard):
                    left_out = remark("left_out", condition=guard.line, holds=guard.holds)
                    return Verdict(statement.line, asides=(left_out,))
            except Refusal as refusal:
                return self._under_a_faulty(guard, statement, refusal.remark)
        return None

    def _under_a_faulty(self, guard: Guard, statement: Statement, reason: Remark) -> Verdict:
        if guard.is_block and reason.code != "not_known_yet":
            return Verdict(guard.line, errors=(reason, remark("desk_block_unused")))
        word = guard.opener
        if not self._ahead.any_meaning(statement, self.present) or statement.context.objection:
            verdict = self._filer.file(statement.with_also(Context(Objection("doubted", word))))
            if verdict.chat:
                return verdict
        why = reason if reason.code == "not_known_yet" else remark("condition_not_read", words=guard.line)
        return Verdict(statement.line, errors=(remark("depends", word=word), why))


def _turn(statement: Statement) -> tuple[bool, bool, int]:
    """The order of filing: the list for this many builds, then by rank, and last what depends on the rest."""
    conditions = (guard.condition for guard in statement.context.guards if guard.condition and guard.holds)
    is_counted = any(fact.kind in COUNTS for condition in conditions for fact in facts_of(condition))
    is_late = statement.is_late and not (statement.context.corrects and not statement.context.objection)
    return is_late, not is_counted, statement.context.rank or 1
