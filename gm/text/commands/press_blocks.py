"""Finds where each piece of press in a mail begins and ends."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from gm.spelling import close_to
from gm.text.commands.entries import Block, Command
from gm.text.commands.lines import PRESS_VERBS, asks_for_grey, read_line

WRAPPED = 55  # a line of prose this long may have been broken by a mail client

_WRITERS = ("game", "signon", "become")  # they say whose the lines below are
_ONE_WORD = [verb for verb in PRESS_VERBS if verb.isalpha()]


class Line(NamedTuple):
    text: str  # of press, without any first words of the message
    command: Command | None  # that it begins like
    is_press: bool = False  # the command's block has the lines that stood below


def with_press_joined(lines: Sequence[str]) -> list[Line]:
    """Each piece of press becomes one line, so that none of its own can be an order or end an IF."""
    finder, found, at = _Finder(lines), list[Line](), 0
    while at < len(lines):
        text, press = finder.lines[at], finder.opening(at)
        if press and press.block:
            block, at = finder.filled(press.block, at + 1)
            found.append(Line(text.partition(":")[0], replace(press, block=block), is_press=True))
        else:
            found.append(Line(text, finder.commands[at]))
            at += 1
    return found


def _ends_press(command: Command | None) -> bool:
    """New press or SIGNOFF ends press too, so that nobody gets what is another's."""
    if command is None:
        return False
    if command.verb in PRESS_VERBS:
        return command.is_emphatic or (command.is_well_formed and not _names_readers(command))
    return command.is_well_formed and command.verb in ("endpress", "signoff")


def _names_readers(press: Command) -> bool:
    """Or has a dateline. Any words fit there, so such a line may be chat."""
    return any(press.arguments) and press.verb != "correct_zine"


class _Finder:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = list(lines)
        self.commands = [self._command(number) for number in range(len(lines))]
        self._join_colours()
        self.ends = [number for number, command in enumerate(self.commands) if _ends_press(command)]

    def _command(self, number: int) -> Command | None:
        line = self.lines[number]
        command = read_line(line) if line.strip() else None
        before = self.lines[number - 1].rstrip() if number else ""
        ends_a_sentence = line[:1].islower() and len(before) >= WRAPPED and before[-1] not in ".!?:"
        return None if command and ends_a_sentence and not command.is_emphatic else command

    def _join_colours(self) -> None:
        """GREY on the line above a press command belongs to it. Passed over as chat, it would name the writer."""
        for above, below in pairwise(number for number, line in enumerate(self.lines) if line.strip()):
            press = self.commands[below]
            if press and press.block and press.verb in PRESS_VERBS and asks_for_grey(self.lines[above]):
                self.commands[below] = replace(press, block=replace(press.block, colour="grey"))
                self.lines[above], self.commands[above] = "", None

    def opening(self, number: int) -> Command | None:
        """The press that begins on that line. One that may be chat, or is misspelt, needs an ENDPRESS below it."""
        command, line = self.commands[number], self.lines[number].strip()
        if command:
            is_press = command.verb in PRESS_VERBS and (_ends_press(command) or self._end(number + 1)[1] == "endpress")
            return command if is_press else None
        words = line.split(None, 2)
        opens = words and (words[0].isupper() or words[1:2] == ["to"]) and self._end(number + 1)[1] == "endpress"
        verbs = close_to(words[0].lower(), _ONE_WORD) if opens else []
        return Command(line, verbs[0], is_well_formed=False, block=Block(line)) if verbs else None

    def filled(self, block: Block, start: int) -> tuple[Block, int]:
        """The block with its lines, and the number of the line after them.

        Without an ENDPRESS of its own, an END stops it but does not close it: that may be an IF's. So does a
        GAME, SIGNON or BECOME above more press, which would else reach the wrong reader.
        """
        end, verb = self._end(start)
        if verb == "endpress":
            is_closed = not any(self._is(number, *PRESS_VERBS) for number in range(start, end))
            return replace(block, lines=tuple(self.lines[start:end]), is_closed=is_closed), end + 1
        writers = _WRITERS if verb in PRESS_VERBS else ()
        stops = (n for n in range(start, end) if self._is(n, "end") or self._is(n, *writers, must_be_emphatic=True))
        end = next(stops, end)
        return replace(block, lines=tuple(self.lines[start:end]), is_closed=False), end

    def _is(self, number: int, *verbs: str, must_be_emphatic: bool = False) -> bool:
        command = self.commands[number]
        if command is None or not command.is_well_formed:
            return False
        return command.verb in verbs and (command.is_emphatic or not must_be_emphatic)

    def _end(self, start: int) -> tuple[int, str]:
        """The line before which press that begins there must stop, and its verb."""
        index = bisect_left(self.ends, start)
        command = self.commands[self.ends[index]] if index < len(self.ends) else None
        return (self.ends[index], command.verb) if command else (len(self.lines), "")
