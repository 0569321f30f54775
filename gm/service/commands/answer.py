"""What a request has to tell its sender."""

from collections.abc import Iterator, Sized
from dataclasses import dataclass, field
from typing import NamedTuple

from gm.judge.warnings import OFTEN_MEANT
from gm.mail.letter import Attachment, Picture
from gm.model.orders import Order
from gm.model.value import Remark, remark
from gm.service.games.orders_on_file import OnFile
from gm.text.commands.entries import Command, Entry
from gm.text.commands.masking import masked

MOST_SHOWN = 40  # lines of each kind
LONGEST_ECHO = 200  # characters of a line that is quoted back


class Query(NamedTuple):
    """A line, and what must be said about it."""

    line: str
    remarks: tuple[Remark, ...]
    lines: int = 1  # that `line` stands for


@dataclass
class Answer:
    problems: list[Query] = field(default_factory=list)
    waiting: list[Query] = field(default_factory=list)  # orders that wait for CONFIRM
    cautions: list[Query] = field(default_factory=list)
    done: list[Remark] = field(default_factory=list)
    held: list[Entry] = field(default_factory=list)  # for CONFIRM
    unsent: Command | None = None  # a reply to press that waits for SEND
    why_unsent: tuple[Remark, ...] = ()
    is_a_letter: bool = False  # the unused lines have gone to the GM
    is_for_all_games: bool = False  # so it does not matter which of them was meant
    standings: list[OnFile] = field(default_factory=list)
    replaced: list[Order] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # attachments that were not read
    pictures: list[Picture] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    text: str = ""  # all of it in words

    def refuse(self, line: str, *reasons: Remark, lines: int = 1) -> None:
        self.problems.append(Query(_echo_if_shown(line, self.problems), reasons, lines))

    def hold(self, line: str, *reasons: Remark, lines: int = 1) -> None:
        self.waiting.append(Query(_echo_if_shown(line, self.waiting), reasons, lines))

    def give_up_waiting(self, why: Remark) -> None:
        self.problems += [Query(query.line, (why,)) for query in self.waiting] or [Query("", (why,))]
        self.waiting, self.held = [], []

    def caution(self, line: str, *reasons: Remark) -> None:
        self.cautions.append(Query(_echo_if_shown(line, self.cautions), reasons))

    def pass_over(self, line: str) -> None:
        self.unused.append(_echo_if_shown(line, self.unused))

    @property
    def is_empty(self) -> bool:
        """Nothing was understood, rightly or wrongly."""
        said = self.problems, self.waiting, self.cautions, self.done, self.standings, self.pages, self.unsent
        return not any(said)

    @property
    def slips(self) -> list[Remark]:
        """The warnings about orders that are seldom given on purpose."""
        return [one for standing in self.standings for one in standing.warnings if one.code not in OFTEN_MEANT]

    @property
    def needs_attention(self) -> bool:
        return bool(self.problems or self.waiting or self.cautions or self.held or self.slips or self.unsent)

    def faults(self, preview: "Answer | None") -> Iterator[Remark]:
        """For the subject of its receipt. `preview` is of the lines that lacked a key."""
        answers = (self, preview) if preview else (self,)
        refused = sum(query.lines for one in answers for query in one.problems)
        unfiled = sum(query.lines for one in answers for query in one.waiting)
        if self.unsent:
            yield remark("fault_press_unsent")
        if self.held and preview:
            if not self.unsent:
                yield remark("fault_needs_confirm", is_partly_done=bool(self.done))
        elif unfiled:
            yield remark("fault_lines_wait", count=unfiled)
        elif self.held:  # the refusals are of what is held, such as press with no end
            if not self.unsent:
                yield remark("fault_part_unused")
            return
        if refused:
            yield remark("fault_lines_refused", count=refused, follows_a_count=bool(unfiled and not preview))


def _echo_if_shown(line: str, earlier: Sized) -> str:
    return echo(line) if len(earlier) < MOST_SHOWN else ""


def echo(line: str) -> str:
    line = masked(line.strip()[: LONGEST_ECHO * 2])
    return line if len(line) <= LONGEST_ECHO else line[:LONGEST_ECHO] + "..."
