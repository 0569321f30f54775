"""Follows a mail down the page, and gives each order the headings and conditions that stand above it."""

from collections.abc import Sequence
from itertools import count

from msgspec.structs import replace

from gm.model.phases import RETREATS
from gm.model.value import remark
from gm.text.afterthoughts import afterthought_in, may_be_meant, speaks_of
from gm.text.clauses import Clause
from gm.text.commands.entries import Conditional, OrderLines, Text
from gm.text.commands.lines import LONGEST
from gm.text.completion import completed, with_verb
from gm.text.context import PLAIN, Context, Guard, Objection, When, dislodged_in
from gm.text.headings import after_its_end, heading_in, is_a_mail_header, returns_to, says_none
from gm.text.mail_lines import OVER_THE_LIMIT, MailLines
from gm.text.sentences import Line, Sentence, Statement, line_of
from gm.text.syntax import Syntax

_MOST_SUSPECTS = 10


class Outline:
    """One mail's. `read` can be called for each stretch of it between two commands."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self._lines = MailLines(syntax)
        self._found: list[Statement] = []
        self._lasting = PLAIN  # the season, the power, the section and any IF blocks
        self._label = PLAIN  # "Retreats:", "Builds:"
        self._heading = PLAIN  # any other heading; it can stand under a label
        self._orders_under = 0  # the heading
        self._is_spaced = False  # every line since the heading has had a blank one above it
        self._indent = 0  # of the heading, if the orders under it are set further in; else -1
        self._last = slice(0, 0)  # the statements of the sentence just read
        self._unused: list[int] = []  # understood headings with no order under them yet
        self._previous: Statement | None = None  # the last order
        self._unclosed = ""  # the line of an IF that has had no END
        self._serials = count(1)
        self._is_forwarded = False  # a mail's header has come, so a correction below it may be somebody else's
        self._closing = PLAIN  # what "These are ..." has said, if no order has come below it
        self._suspects: list[Sentence] = []  # chat that may be meant to change an order

    def read(self, entries: Sequence[OrderLines]) -> list[Statement]:
        if self._lasting is PLAIN and (usual := self._lines.as_usual(entries)):
            self._previous = usual[-1]
            return usual
        self._found, self._unused, self._last = [], [], slice(0, 0)
        self._closing, self._suspects = PLAIN, []
        self._entries(entries)
        return [self._with_last_words(one) if one.wording else one for one in self._found]

    def _with_last_words(self, order: Statement) -> Statement:
        """With what the mail says of it elsewhere: in its last lines, or in a remark that names the same things."""
        assert order.clause
        about = next((one.text for one in self._suspects if speaks_of(self.syntax, one, order.clause)), "")
        closing = self._closing.but(when=When()) if order.context.when.words else self._closing
        return order.under(Context(vague=about) if about else PLAIN).with_also(closing.or_plain())

    def forget_season(self) -> None:
        self._lasting, self._label, self._heading = self._lasting.but(when=When()), PLAIN, PLAIN

    @property
    def when(self) -> When:
        return self._lasting.when.then(self._label.when)

    @property
    def doubt(self) -> str:
        """The words of a heading that would hold up an order on the next line, if there is one."""
        context = self._heading
        guard = context.guards[0].line if context.guards else self._unclosed
        return guard or context.unknown or (context.objection.words if context.objection else "")

    def qualifies(self, line: str) -> bool:
        """Whether the line casts doubt on a command just above it."""
        first = next(iter(line_of(self.syntax, line[:LONGEST]).sentences), None)
        return bool(first and not first.statements and afterthought_in(self.syntax, first, is_followed=False) != PLAIN)

    # Lines

    def _entries(self, entries: Sequence[OrderLines]) -> None:
        lines = self._lines.read(entries)
        for at, (entry, line) in enumerate(lines):
            if isinstance(entry, Conditional):
                self._block(entry)
            elif line is None:
                self._found.append(_beyond_the_limit(entry))
            else:
                self._line(entry, line, lines[at + 1] if at + 1 < len(lines) else None)

    def _block(self, block: Conditional) -> None:
        outer = self._lasting.guards
        for holds, entries in (True, block.then), (False, block.otherwise):
            self._lasting = self._lasting.but(guards=(*outer, Guard(block.line, block.condition, holds, is_block=True)))
            heading, self._last = self._heading, slice(0, 0)
            self._entries(entries)
            self._heading = heading
        self._lasting = self._lasting.but(guards=outer)
        self._unclosed = "" if block.is_closed else block.line

    def _line(self, entry: Text, line: Line, following: tuple[OrderLines, Line | None] | None) -> None:
        self._end_block_at(entry)
        if not any(one.wording for sentence in line.sentences for one in sentence.statements):
            line = with_verb(self.syntax, entry.line, self._label | self._heading, self._previous) or line
        if not line.sentences:
            self._break(entry.line)
        marks = Context(vague=entry.doubt, corrects=entry.corrects, is_second=entry.is_second)
        marks = marks.or_plain()
        below = following[1] if following else None
        has_orders_below = bool(below and below.sentences and below.sentences[0].statements)
        is_close = bool(following and isinstance(following[0], Text) and not following[0].follows_gap)
        for at, sentence in enumerate(line.sentences):
            is_last = at == len(line.sentences) - 1
            if sentence.statements:
                self._orders(sentence, marks, entry)
            else:
                is_followed = has_orders_below if is_last else bool(line.sentences[at + 1].statements)
                text = entry.line if len(line.sentences) == 1 else sentence.text
                self._words(sentence, text, entry, is_followed, is_close or not is_last, at > 0)
        if not any(sentence.statements for sentence in line.sentences) and len(line.sentences) > 1:
            self._as_one_chat(entry.line, len(line.sentences))

    def _as_one_chat(self, text: str, sentences: int) -> None:
        last = self._found[-sentences:]
        if len(last) == sentences and not any(one.clause or one.is_suspect for one in last) and not self._unused:
            self._found[-sentences:] = [Statement(text)]

    # Headings

    def _words(
        self, sentence: Sentence, text: str, entry: Text, is_followed: bool, is_close: bool, inline: bool
    ) -> None:
        if self._afterthought(sentence, is_followed, inline or not entry.follows_gap):
            return
        if sentence.ending != ":" and says_none(sentence):
            self._label = PLAIN
        heading = heading_in(self.syntax, sentence, is_close)
        if is_a_mail_header(sentence) and self._previous is not None:
            if self._is_forwarded:  # a second line of it leaves no doubt
                self._lasting = self._lasting.but(unknown=sentence.text)
            self._is_forwarded = True
        context = self._numbered(heading.context)
        if heading.is_explicit or sentence.ending == "":
            self._return(returns_to(sentence))
        if any(term.detail == "or_above" for term in sentence.terms) and sentence.ending != ":":
            self._closing = _for_the_orders_above(context)
        if heading.is_explicit:
            self._open(context, entry)
        else:
            self._heading |= context
        if heading.is_explicit and not (context.unknown or context.vague):
            self._unused.append(len(self._found))
        elif not context.corrects:
            self._next_section()
        chat = Statement(text) if is_followed else _by_itself(sentence, text)
        is_a_heading = heading.is_explicit and (sentence.ending == ":" or not sentence.clauses[1:])
        if not (is_a_heading or chat.clause or self._is_forwarded) and may_be_meant(sentence):
            chat = replace(chat, is_suspect=True)
            self._suspects += [sentence] * (len(self._suspects) < _MOST_SUSPECTS)
        self._found.append(chat)
        self._last = slice(0, 0)

    def _return(self, to: set[str]) -> None:
        if "now" in to and (self._orders_under or self._previous):
            self.forget_season()
        if "own" in to:
            self._lasting = self._lasting.but(speakers=())

    def _break(self, text: str) -> None:
        """A rule across the page, or other signs."""
        if self._orders_under or self._previous:
            self._next_section()
        self._found += [Statement(text)] if any(map(str.isalnum, text)) else []

    def _next_section(self) -> None:
        self._lasting = self._lasting.but(section=self._lasting.section + 1)
        if self._orders_under and self._heading.corrects:
            self._heading = self._heading.but(corrects=0)

    def _afterthought(self, sentence: Sentence, is_followed: bool, is_adjacent: bool) -> bool:
        """Whether the sentence is about the orders above it, and has been applied to them."""
        is_about_all = any(term.text.lower() in ("above", "those") for term in sentence.terms)
        about = slice(0, len(self._found)) if is_about_all else self._last
        if not any(one.wording for one in self._found[about]):
            return False
        context = afterthought_in(self.syntax, sentence, is_followed)
        if context is not PLAIN and not (is_adjacent or is_about_all or sentence.text[0] == "*"):
            context = (
                Context(vague=sentence.text) if (context.objection or context.guards) and not is_followed else PLAIN
            )
        self._found[about] = [one.with_also(context) if one.wording else one for one in self._found[about]]
        return context.but(vague="") != PLAIN

    def _open(self, context: Context, entry: Text) -> None:
        """A heading takes the place of the last, unless no order has come between them."""
        when, context = self._season_in(context.when), self._paired(context)
        if when.season or when.year is not None or context.speakers:
            dated = when._replace(kind="") if when.season or when.year is not None else self._lasting.when
            self._lasting = self._lasting.but(when=dated, speakers=context.speakers or self._lasting.speakers)
        rest = context.but(when=When(), speakers=(), verb="")
        is_a_label = bool(when.words or context.verb or context.speakers)
        if is_a_label or (rest == PLAIN and self._orders_under):
            label = Context(when=When(when.words, kind=when.kind) if when.kind else When(), verb=context.verb)
            self._label = label.or_plain()
        elif self._label.former.words:
            self._label = PLAIN
        is_stacked = not self._orders_under and (
            self._heading.guards or self._heading.objection or self._heading.unknown
        )
        keeps = is_stacked and not (rest.guards and self._heading.guards)
        is_inside = bool(context.verb or when.kind) and not when.season  # "Builds:" under a condition may be part of it
        above = self._heading if keeps else after_its_end(self.syntax, self._heading) if is_inside else PLAIN
        self._heading = above | rest.or_plain()
        self._orders_under, self._is_spaced, self._indent = 0, True, entry.indent

    def _season_in(self, when: When) -> When:
        """Below Fall's moves, Autumn is its retreats."""
        follows_fall = self._lasting.when.words.lower().startswith("fall") and self._previous is not None
        is_autumn = when.words.lower().startswith("aut") and when.year in (None, self._lasting.when.year)
        return when._replace(kind=when.kind or RETREATS) if follows_fall and is_autumn else when

    def _end_block_at(self, entry: Text) -> None:
        """A blank line ends a heading's orders, unless they all have one. So does a line that is set less far in."""
        if not self._orders_under:
            self._is_spaced &= entry.follows_gap
            self._indent = self._indent if entry.indent > self._indent else -1
        elif (entry.follows_gap and not self._is_spaced) or entry.indent <= self._indent:
            self._end_block()
        else:
            self._is_spaced &= entry.follows_gap

    def _end_block(self) -> None:
        self._label, self._heading = after_its_end(self.syntax, self._label), after_its_end(self.syntax, self._heading)
        self._orders_under, self._indent = 0, -1

    # Orders

    def _orders(self, sentence: Sentence, marks: Context, entry: Text) -> None:
        for at in reversed(self._unused):
            del self._found[at]
        self._unused, start, serial = [], len(self._found), self._next_correction()
        self._closing = PLAIN
        first = sentence.statements[0].context
        is_labelled = sentence.label is not None and bool(first.when.words or first.verb)
        if self._orders_under and (first.otherwise or is_labelled or (first.guards and self._heading.guards)):
            self._heading = (
                PLAIN if first.otherwise or first.guards else after_its_end(self.syntax, self._heading)
            )  # it has its own
        for statement in sentence.statements:
            own = self._paired(
                statement.context.but(corrects=serial) if statement.context.corrects else statement.context
            )
            label = PLAIN if own.when.words or own.verb else self._label
            outer = self._lasting | label | self._heading | marks
            self._found.append(completed(self.syntax, replace(statement, context=outer | own), self._previous))
            self._previous = self._found[-1] if self._found[-1].wording else self._previous
        self._last = slice(start, len(self._found))
        self._orders_under += 1
        if sentence.label:
            self._after_label(sentence.label, is_first=not any(one.wording for one in self._found[:start]))

    def _after_label(self, label: Context, is_first: bool) -> None:
        """A label on the same line as its orders may be meant for the next lines too."""
        if is_first and label.when.season:
            self._lasting = self._lasting.but(when=label.when._replace(kind=""))
        if label.when.kind or label.verb or (label.when.words and not is_first):
            self._label = after_its_end(self.syntax, Context(when=label.when, verb=label.verb))
        self._heading |= after_its_end(self.syntax, label.but(when=When(), verb=""))

    def _numbered(self, context: Context) -> Context:
        return context.but(corrects=self._next_correction()) if context.corrects else context

    def _next_correction(self) -> int:
        return 0 if self._is_forwarded else next(self._serials)

    def _paired(self, context: Context) -> Context:
        """With "otherwise" turned into the opposite of the condition before it or, failing one, a second choice."""
        if not context.otherwise:
            return context
        before = self._previous.context if self._previous else PLAIN
        guards = [guard for guard in before.guards if not guard.is_block]
        if guards and guards[-1].holds and not dislodged_in(guards[-1]):
            opposite = guards[-1]._replace(holds=False)
            return context.but(otherwise="", guards=(*guards[:-1], opposite, *context.guards))
        return context.but(otherwise="", fallback=context.otherwise, is_second=True, guards=(*guards, *context.guards))


def _by_itself(sentence: Sentence, text: str) -> Statement:
    """Chat, unless it is a condition that cannot be read and that holds an order."""
    for clause in sentence.clauses:
        if any(term.sense == "order" for term in clause.terms):
            return Statement(text, Clause(text, (), problem=remark("hedged", word=clause.terms[0].text.lower())))
    return Statement(text)


def _beyond_the_limit(entry: Text) -> Statement:
    return Statement(entry.line, Clause(entry.line, (), problem=OVER_THE_LIMIT))


def _for_the_orders_above(said: Context) -> Context:
    """What "These are for the Fall" or "Do not file these yet" does when there is no order below it."""
    conditions = (guard.line for guard in said.guards if "only" in guard.opener or guard.condition)
    objection = said.objection if said.objection and said.objection.ground != "reported" else None
    doubt = objection.words if objection else next(conditions, "")
    when = said.when._replace(is_sure=False) if said.when.season else When()
    return Context(
        Objection("hesitant", doubt) if doubt else None, said.guards[0].line if said.guards else "", when=when
    )
