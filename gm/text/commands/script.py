"""Groups the lines of a mail into commands, blocks and other text.

Many keywords are everyday words, so a line counts as a command only when chat would not be written that way.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gm.text.commands.conditions import Condition, read_condition
from gm.text.commands.lines import Command, read_line
from gm.text.names import close_to

PRESS_VERBS = frozenset({"press", "broadcast", "zine", "statement", "editorial"})
DEEPEST = 8  # IF blocks, one inside another
WRAPPED = 55  # a line of prose this long may have been broken by a mail client


@dataclass(frozen=True)
class Text:
    """An order, a GM's edit or chat. `resembles` is the verb of a command that it begins like."""

    line: str
    resembles: str = ""

    @property
    def lines(self) -> tuple[str, ...]:
        return (self.line,)


@dataclass(frozen=True)
class Conditional:
    condition: Condition | None  # None if it could not be read
    then: tuple["Text | Conditional", ...]
    otherwise: tuple["Text | Conditional", ...]
    line: str
    closed: bool

    @property
    def lines(self) -> tuple[str, ...]:
        then, otherwise = (tuple(line for e in entries for line in e.lines) for entries in (self.then, self.otherwise))
        return (self.line, *then, *(("ELSE", *otherwise) if otherwise else ()), "END")


Writing = Text | Conditional
Entry = Command | Writing


def read_script(lines: Sequence[str]) -> list[Entry]:
    return _Reader(lines).entries()


def lines_of(entries: Sequence[Entry]) -> list[str]:
    """Lines that read back as these entries."""
    lines: list[str] = []
    for entry in entries:
        lines += entry.lines
        if isinstance(entry, Command) and entry.verb == "try" and entry.well_formed:
            lines.append("END")
        elif isinstance(entry, Command) and entry.verb in PRESS_VERBS:
            lines.append("ENDPRESS" if entry.closed else "END")
    return lines


def _ends_press(command: Command | None) -> bool:
    """New press or SIGNOFF ends press too, so that nobody gets what is another's."""
    if command is None:
        return False
    if command.verb in PRESS_VERBS:
        return command.emphatic or (command.well_formed and not command.arguments)
    return command.well_formed and command.verb in ("endpress", "signoff")


class _Reader:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self.at = 0
        self.commands = [self._command(number) for number in range(len(lines))]
        self.last = {command.verb: n for n, command in enumerate(self.commands) if command and command.well_formed}
        self.press_ends = [n for n, command in enumerate(self.commands) if _ends_press(command)]

    def _command(self, number: int) -> Command | None:
        line = self.lines[number]
        command = read_line(line) if line.strip() else None
        before = self.lines[number - 1].rstrip() if number else ""
        ends_a_sentence = line[:1].islower() and len(before) >= WRAPPED and before[-1] not in ".!?:"
        return None if command and ends_a_sentence and not command.emphatic else command

    def entries(self) -> list[Entry]:
        entries: list[Entry] = []
        while self.at < len(self.lines):
            if self.lines[self.at].strip():
                entries.append(self._entry())
            else:
                self.at += 1
        return entries

    def _entry(self) -> Entry:
        command = self.commands[self.at] or self._misspelt_press()
        if command is None or command.verb == "if" or not self._is_meant(command):
            entry = self._order(0)
            stray = isinstance(entry, Text) and command and command.verb == "if" and command.emphatic
            return replace(command, well_formed=False) if stray and command else entry
        self.at += 1
        if command.verb in PRESS_VERBS:
            return self._press(command)
        if command.verb == "try" and command.well_formed:
            body = tuple(line for entry in self._orders(DEEPEST) for line in entry.lines)
            return replace(command, body=body, closed=self._take("end"))
        return command

    def _is_meant(self, command: Command) -> bool:
        if command.emphatic:
            return True
        if command.verb in PRESS_VERBS and (command.arguments or not command.well_formed):
            return self._press_end(self.at + 1)[1]
        return command.well_formed

    def _misspelt_press(self) -> Command | None:
        """With an ENDPRESS below it, what lies between is a message all the same, and must not be taken for orders."""
        line = self.lines[self.at].strip()
        first, *rest = line.split()
        opens = (first.isupper() or rest[:1] == ["to"]) and self._press_end(self.at + 1)[1]
        verbs = close_to(first.lower(), sorted(PRESS_VERBS)) if opens else []
        return Command(verbs[0], (), line, well_formed=False) if verbs else None

    def _follows(self, verb: str) -> bool:
        return self.last.get(verb, -1) > self.at

    def _take(self, verb: str) -> bool:
        command = self.commands[self.at] if self.at < len(self.lines) else None
        found = command is not None and command.verb == verb and command.well_formed
        self.at += found
        return found

    def _press(self, opening: Command) -> Command:
        """Press runs to ENDPRESS. If it has none, an END stops it, but does not close it: that may be an IF's."""
        (end, closed), body = self._press_end(self.at), []
        while self.at < end and (closed or not self._take("end")):
            body.append(self.lines[self.at])
            self.at += 1
        self.at += closed
        return replace(opening, body=tuple(body), closed=closed)

    def _press_end(self, start: int) -> tuple[int, bool]:
        """The line before which press that begins there must stop, and whether that is an ENDPRESS."""
        index = bisect_left(self.press_ends, start)
        if index == len(self.press_ends):
            return len(self.lines), False
        command = self.commands[self.press_ends[index]]
        return self.press_ends[index], command is not None and command.verb == "endpress"

    def _orders(self, depth: int) -> tuple[Text | Conditional, ...]:
        """The lines up to the next command."""
        entries = []
        while self.at < len(self.lines):
            command = self.commands[self.at]
            if command and command.verb != "if" and self._is_meant(command):
                break
            if self.lines[self.at].strip():
                entries.append(self._order(depth))
            else:
                self.at += 1
        return tuple(entries)

    def _order(self, depth: int) -> Text | Conditional:
        command, line = self.commands[self.at], self.lines[self.at].strip()
        conditional = command is not None and command.verb == "if" and depth < DEEPEST
        condition = read_condition(command.arguments[0]) if conditional and command and command.arguments else None
        meant = command is not None and (
            (condition is not None and (command.emphatic or self._follows("end")))
            or (self._follows("end") and (command.emphatic or self._block_closes()))
        )
        self.at += 1
        if not (conditional and meant):
            return Text(line, command.verb if command else "")
        then = self._orders(depth + 1)
        otherwise = self._orders(depth + 1) if self._take("else") else ()
        return Conditional(condition, then, otherwise, line, self._take("end"))

    def _block_closes(self) -> bool:
        """Whether the next keyword is one that only an IF on this line could account for."""
        for number in range(self.at + 1, len(self.lines)):
            command = self.commands[number]
            if command and command.well_formed:
                return command.verb in ("else", "end")
        return False
