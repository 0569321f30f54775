"""Groups the lines of a mail into commands, blocks and other text.

Many keywords are everyday words, so a line counts as a command only when chat would not be written that way.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, takewhile

from msgspec.structs import replace

from gm.text.commands.entries import Command, Conditional, Entry, OrderLines, Text, texts_in
from gm.text.commands.lines import LONGEST, PRESS_VERBS, may_be_a_command
from gm.text.commands.press_blocks import with_press_joined

DEEPEST = 8  # IF blocks, one inside another
MOST_IN_TEXT = 20_000  # characters, in the lines of a mail that are no command or press; a repeated one counts once
MOST_IN_COMMANDS = 15_000  # characters, in the lines of a mail that begin with a keyword
TOO_MUCH = "too_much"
IN_A_BLOCK = "in_a_block"  # what a command resembles when it stands in an IF block, where it is not carried out

_SHOWN = 40  # characters of that line
_SCOPES = ("phase", "become")
_BOUNDS = ("else", "end", "try", "game", "signon", "signoff", "endpress")  # no block's lines run past these
_DEEPER: dict[str | None, int] = {"if": 1, "else": 0, "end": -1}
_GOES_ON = re.compile(
    r":\s*\w|,\s*+(?!(?:and|or|not|then)\b)\w", re.IGNORECASE
)  # a condition with its order on the same line


def read_script(lines: Sequence[str]) -> list[Entry]:
    """A line that passes one of the limits resembles `TOO_MUCH`, and is the last entry."""
    sizes = accumulate(min(len(line), LONGEST) if may_be_a_command(line) else 0 for line in lines)
    end = next((number for number, size in enumerate(sizes) if size > MOST_IN_COMMANDS), len(lines))
    entries, seen, size = _Reader(lines[:end]).entries(), set[str](), 0
    for number, entry in enumerate(entries):
        new = {text.line for text in texts_in([entry])} - seen
        size += sum(map(len, new))
        seen |= new
        if size > MOST_IN_TEXT:
            return [*entries[:number], Text(entry.line[:_SHOWN], TOO_MUCH)]
    return entries + [Text(line.strip()[:_SHOWN], TOO_MUCH) for line in lines[end : end + 1]]


def _shapes_the_mail(command: Command) -> bool:
    is_open_press = command.block is not None and not command.block.is_closed
    return command.is_well_formed and (command.verb in (*_BOUNDS, *_SCOPES) or is_open_press)


class _Reader:
    def __init__(self, lines: Sequence[str]) -> None:
        found = with_press_joined(lines)
        self.lines, self.commands = [one.text for one in found], [one.command for one in found]
        self.press = {n for n, one in enumerate(found) if one.is_press}
        self.at = 0
        self.is_trying = False  # inside TRY
        self.structure = [n for n, one in enumerate(self.commands) if one and _shapes_the_mail(one)]
        ifs = (n for n, one in enumerate(self.commands) if one and one.verb == "if" and not one.line.endswith(":"))
        self.nesting = sorted([*ifs, *(n for n in self.structure if self._verb(n) in _BOUNDS)])

    def _verb(self, number: int) -> str | None:
        """Of a line that is a well-formed command. Any IF counts, as it may open a block."""
        command = self.commands[number] if number < len(self.lines) else None
        return command.verb if command and (command.is_well_formed or command.verb == "if") else None

    def entries(self) -> list[Entry]:
        entries: list[Entry] = []
        while self.at < len(self.lines):
            if self.lines[self.at].strip():
                entries.append(self._entry())
            else:
                self.at += 1
        return entries

    def _entry(self) -> Entry:
        command = self.commands[self.at]
        if command is None or command.verb in ("if", "else") or not self._is_meant(command):
            return self._order(0)
        self.at += 1
        if command.block and command.verb in PRESS_VERBS:
            if not command.block.is_closed:
                self._take("end")
            return command
        if command.block and command.is_well_formed:
            lines = tuple(line for entry in self._tried() for line in entry.lines)
            return replace(command, block=replace(command.block, lines=lines, is_closed=self._take("end")))
        return command

    def _tried(self) -> tuple[OrderLines, ...]:
        """In TRY, an "otherwise" with no IF block around it is one of the lines."""
        self.is_trying = True
        entries = self._orders(0)
        while self._is_else(self.at):
            entries += (self._text(), *self._orders(0))
        self.is_trying = False
        return entries

    def _is_meant(self, command: Command) -> bool:
        if command.verb in PRESS_VERBS:
            return self.at in self.press
        if command.is_emphatic:
            return True
        if command.verb == "replace":  # "Replace A Par - Bur with A Par - Pic" is a player's
            return command.is_well_formed and "@" in command.line
        return command.is_well_formed

    def _take(self, verb: str) -> bool:
        found = self._verb(self.at) == verb
        self.at += found
        return found

    def _orders(self, depth: int) -> tuple[OrderLines, ...]:
        """The lines of a block. A command ends it, unless the block's ELSE or END is still to come."""
        entries: list[OrderLines] = []
        while self.at < len(self.lines) and not self._is_else(self.at):
            command = self.commands[self.at]
            if command and command.verb != "if" and self._is_meant(command):
                if not self._is_inside(command, is_first=not entries):
                    break
                is_a_heading = self._verb(self.at) == "phase"
                entries.append(replace(self._text(), resembles="" if is_a_heading else IN_A_BLOCK))
                if self.is_trying and command.block:  # a trial's lines are read again
                    entries.append(Text("ENDPRESS"))
            elif self.lines[self.at].strip():
                entries.append(self._order(depth))
            else:
                self.at += 1
        return tuple(entries)

    def _order(self, depth: int) -> OrderLines:
        command, text = self.commands[self.at], self._text()
        if command is None or command.verb != "if" or not self._opens_a_block(command, depth):
            return text
        if depth >= DEEPEST:
            return self._too_deep(text.line)
        then, has_else = self._orders(depth + 1), self._is_else(self.at)
        self.at += has_else
        otherwise = self._orders(depth + 1) if has_else else ()
        while has_else and self._is_else(self.at):  # nothing can be made of a second ELSE
            otherwise += (Conditional(self._text().line, None, self._orders(depth + 1), ()),)
        return Conditional(text.line, command.condition, then, otherwise, self._take("end"))

    def _text(self) -> Text:
        line, command = self.lines[self.at], self.commands[self.at]
        follows_gap = self.at > 0 and not self.lines[self.at - 1].strip()
        self.at += 1
        resembles = command.verb if command and (command.is_emphatic or command.verb not in ("if", "else")) else ""
        return Text(line.strip(), resembles, follows_gap, len(line) - len(line.lstrip()))

    def _too_deep(self, opening: str) -> Conditional:
        """All the lines up to its own END, under a condition that is not read."""
        texts, depth = [], 1
        while self.at < len(self.lines) and not ((command := self.commands[self.at]) and command.block):
            depth += _DEEPER.get(self._verb(self.at), 0)
            texts.append(self._text())
            if not depth:
                break
        return Conditional(opening, None, tuple(text for text in texts if text.line), (), not depth)

    def _is_else(self, number: int) -> bool:
        is_otherwise = number < len(self.lines) and self.lines[number].strip(" :,").lower() == "otherwise"
        return is_otherwise or self._verb(number) == "else"

    def _next_structure(self) -> str | None:
        """The first keyword from here on that opens, divides or closes a block. IF is not among them."""
        index = bisect_left(self.structure, self.at)
        return self._verb(self.structure[index]) if index < len(self.structure) else None

    def _is_inside(self, command: Command, is_first: bool) -> bool:
        """Of the open block. Past press, PHASE or BECOME, it reaches only to an END that no later IF can claim."""
        if command.verb in _BOUNDS:
            return False
        if is_first or (command.verb not in (*_SCOPES, *PRESS_VERBS) and self._next_structure() in ("else", "end")):
            return True
        start = bisect_left(self.nesting, self.at)
        verbs = takewhile(_DEEPER.__contains__, map(self._verb, self.nesting[start : start + 4 * DEEPEST]))
        return -1 in accumulate(map(_DEEPER.__getitem__, verbs))

    def _opens_a_block(self, opening: Command, depth: int) -> bool:
        """With no END to spare it is a heading like any other, unless it has the exact form of the command."""
        if _GOES_ON.search(opening.line):
            return False
        start = bisect_left(self.structure, self.at)
        verbs = takewhile(("else", "end").__contains__, map(self._verb, self.structure[start : start + 4 * DEEPEST]))
        if sum(verb == "end" for verb in verbs) > min(depth, DEEPEST) + self.is_trying:
            is_nearest = next(filter(None, map(self._verb, range(self.at, len(self.lines))))) != "if"
            return opening.is_well_formed or opening.is_emphatic or is_nearest
        return opening.is_well_formed and opening.is_emphatic and not opening.line.endswith(":")
