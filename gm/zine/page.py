"""The contents of one reader's copy, already in words, for a text or an HTML template to lay out."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from gm.judge.duties import duties
from gm.judge.rules import Rules
from gm.judge.winter import farthest_first
from gm.model.duties import Duty
from gm.model.events import Lost, Ordered, Silent
from gm.model.phases import Phase
from gm.model.pieces import NEUTRAL, Kind, Piece, location
from gm.model.value import remark
from gm.model.view import View
from gm.zine.chart import Holding, chart, uncertain
from gm.zine.event_groups import PhaseEvents, PowerEvents, by_phase, by_power, phases
from gm.zine.filters import season, tidy
from gm.zine.issue import Ending, Issue, Press
from gm.zine.legal_examples import Example, legal_examples
from gm.zine.lines import Line
from gm.zine.view_key import ViewKey
from gm.zine.words import Words

HEADLINES = 3
NEWSWORTHY = 20  # the least weight of any headline but the first
SAME_KIND = 5  # of two headlines closer in weight than this, only the first is printed
ALWAYS_PRINTED = 65  # unless the second weighs at least this
IN_FULL = 2  # variants whose ideas fit a welcome's first screen at more than a sentence each

_PARTS = "report/parts.j2"


class Row(NamedTuple):
    """An order as it is printed."""

    order: str
    failed: bool
    remarks: str
    lost: bool = False  # its piece has left the board


class Listing(NamedTuple):
    """One phase's orders."""

    phase: Phase
    played: bool  # False: nobody had anything to order in it
    powers: list[tuple[PowerEvents, list[Row]]]


class Page:
    def __init__(self, words: Words, rules: Rules, view: View, issue: Issue | None = None) -> None:
        self.words, self.rules, self.view, self.issue = words.on(rules.board), rules, view, issue or Issue()
        self.over = bool(view.state.winner or self.issue.ending)
        self.power = view.reader if view.reader in rules.board.powers else None
        self.orders_for = self.power or self.issue.standby_for
        self.phases = phases(view)
        self.homes = rules.board.homes
        self._parts: dict[str, list[Line]] = {}
        self._printed: dict[Hashable, str] = {}

    @cached_property
    def common(self) -> "Page":
        """The same page for every reader who sees the same. The reader matters only under fog."""
        in_fog = self.view.before.unseen or self.view.state.unseen
        key = ViewKey.of(self.view, self.view.reader) if in_fog else ViewKey.of(self.view)
        return _common(self.words, self.rules, key, self.issue.ending, self.issue.overlaid)

    def printed(self, template: str) -> str:
        if template not in self._printed:
            self._printed[template] = self.words.render(template, page=self)
        return self._printed[template]

    def laid_out(self, macro: Callable[[list[Row]], str], rows: list[Row]) -> str:
        """One power's orders look the same in every copy that has them."""
        if (key := (macro, *rows)) not in self._printed:
            self._printed[key] = macro(rows)
        return self._printed[key]

    def as_text(self, template: str, **context: Any) -> str:
        return tidy(self.words.render(template, page=self, **context))

    def part(self, name: str, *arguments: Any) -> list[Line]:
        if arguments:
            return self.words.lines(_PARTS, name, self, *arguments)
        if name not in self._parts:
            self._parts[name] = self.words.lines(_PARTS, name, self)
        return self._parts[name]

    def from_variants(self, hook: str, *arguments: Any) -> list[Line]:
        templates = (f"variants/{name}.j2" for name in self.rules.names)
        return [line for name in templates for line in self.words.lines(name, hook, self.view, self.rules, *arguments)]

    @cached_property
    def masthead(self) -> dict[str, str]:
        return {line.label: line.text for line in self.part("masthead")}

    @cached_property
    def titles(self) -> dict[str, str]:
        return {line.label: line.text for line in self.part("titles")}

    @cached_property
    def columns(self) -> list[Line]:
        return self.from_variants("column")

    @property
    def offers_maps(self) -> bool:
        """Whether its reader can ask for other maps, and has a use for them."""
        return bool(self.issue.has_map and self.issue.number and not (self.over or self.issue.is_archived))

    @cached_property
    def caption(self) -> list[Line]:
        """What goes under the map."""
        return self.from_variants("caption") if self.offers_maps else []

    @cached_property
    def hindsight(self) -> list[tuple["Page", list[Line]]]:
        """For each phase of which more can now be told, a page with its orders, and the rest in words."""
        return [
            (_Hindsight(self.words, self.rules, one.view), self.part("hindsight", one)) for one in self.issue.hindsight
        ]

    def dateline(self, press: Press) -> str:
        return " ".join(line.text for line in self.part("dateline", press))

    @cached_property
    def headlines(self) -> list[str]:
        """The one with the greatest weight, and a few to print under it."""
        offered = [*self.words.lines("report/headlines.j2", "headlines", self), *self.from_variants("headlines")]
        offered.sort(key=lambda line: -float(line.label))
        chosen = offered[:1]
        for line in offered[1:]:
            weight = float(line.label)
            if weight >= ALWAYS_PRINTED or NEWSWORTHY <= weight <= float(chosen[-1].label) - SAME_KIND:
                chosen.append(line)
        return [line.text for line in chosen[:HEADLINES]]

    @cached_property
    def listings(self) -> list[Listing]:
        """The reader's own orders come first."""
        if not self.power:
            return self._listings
        return [
            listing._replace(powers=sorted(listing.powers, key=lambda part: part[0].power != self.power))
            for listing in self.common._listings
        ]

    @cached_property
    def _listings(self) -> list[Listing]:
        every = (
            Listing(
                in_phase.phase,
                any(isinstance(event, Ordered | Silent) for event in in_phase.events),
                [
                    (of_power, list(self._rows(in_phase, of_power)))
                    for of_power in by_power(in_phase, self.rules.board.powers)
                ],
            )
            for in_phase in by_phase(self.view)
        )
        return [listing for listing in every if listing.powers]

    def title_of(self, listing: Listing) -> str:
        return self.words.say(listing.phase) if listing.played else f"{self.titles['also']} {season(listing.phase)}"

    def _rows(self, in_phase: PhaseEvents, of_power: PowerEvents) -> Iterator[Row]:
        for entry in of_power.entries:
            marks = self.from_variants("mark", entry.order)
            marks += self.words.lines("report/marks.j2", "mark", entry, of_power, in_phase)
            failed = any(mark.style == "failed" for mark in marks)
            remarks = "; ".join(dict.fromkeys(mark.text for mark in marks))
            yield Row(str(entry.order), failed, remarks, any(isinstance(event, Lost) for event in entry.events))
        for line in self.words.lines("report/marks.j2", "unordered", of_power):
            yield Row(line.label, False, line.text)

    @cached_property
    def chart(self) -> list[Holding]:
        return chart(self.rules, self.view)

    @cached_property
    def uncertain(self) -> list[str]:
        return uncertain(self.view)

    @cached_property
    def forces(self) -> dict[str, list[list[Piece]]]:
        """Each power's families, senior piece first. A dislodged piece is left out unless it heads others."""
        state = self.view.state
        families: dict[tuple[str, int], list[Piece]] = defaultdict(list)
        standing = {piece.id for piece in state.pieces}
        for piece in sorted(state.all_pieces, key=lambda piece: (not piece.actual, piece.province, piece.id)):
            if piece.actual or piece.id in standing:
                families[piece.power, piece.family].append(piece)
        forces: dict[str, list[list[Piece]]] = {power: [] for power in (*self.rules.board.powers, NEUTRAL)}
        for (power, _), family in families.items():
            if family[-1].id in standing:
                forces[power].append(family)
        return {power: own for power, own in forces.items() if own}

    def moves_from(self, province: str) -> Iterator[tuple[Kind, str, list[str]]]:
        """For each kind of unit and coast, where it could go from a province."""
        board = self.view.state.board
        coasts = [coast.name for coast in board.coasts[province]] or [""]
        units: list[tuple[Kind, str]] = [("A", ""), *(("F", coast) for coast in coasts)]
        for kind, coast in units:
            if reach := board.reach(Piece(0, NEUTRAL, kind, province, coast, family=0)):
                yield kind, coast, [location(to, name) for to, names in reach.items() for name in names]

    def badge(self, piece: Piece) -> str:
        return ", ".join(line.text for line in self.from_variants("badge", piece))

    @cached_property
    def duties(self) -> list[Duty]:
        """What the reader's orders on file leave open."""
        if self.over or not self.orders_for:
            return []
        return duties(self.rules, self.view.state, self.orders_for, self.issue.on_file)

    @property
    def takes_orders(self) -> bool:
        return bool(self.duties or (self.issue.on_file and not self.over))

    @cached_property
    def examples(self) -> list[Example]:
        """A legal order of each kind for the phase, and for those whose orders are due with it."""
        phases = (self.view.state.phase, *self.issue.riders) if self.takes_orders else ()
        return [example for phase in phases for example in self._examples_for(phase)]

    @cached_property
    def examples_ahead(self) -> list[Example]:
        """The same for a whole year, as orders can be sent ahead."""
        phases = [self.view.state.phase]
        while len(phases) < len(self.rules.year):
            phases.append(phases[-1].following(self.rules.year))
        first_of_kind = {phase.kind: phase for phase in reversed(phases)}.values()
        return [one for phase in phases if phase in first_of_kind for one in self._examples_for(phase)]

    @cached_property
    def glosses(self) -> list[tuple[str, str]]:
        """Each of those, with the words that are printed beside it."""
        return [(one.line, self.words.say(one.meaning)) for one in self.examples_ahead]

    @cached_property
    def ideas(self) -> list[tuple[str, Example | None]]:
        """For a welcome: each variant in a sentence, with its first example. With no variant, the standard game's."""
        first = {example.variant: example for example in reversed(self.examples_ahead)}
        if not self.rules.variants:
            shown = [example for example in self.examples_ahead if example.topic in ("move", "support")]
            return [(self.words.say(remark(f"idea_{example.topic}")), example) for example in shown]
        ideas = []
        for variant in self.rules.variants:
            own = self.words.lines(f"variants/{variant.name}.j2", "idea", self.view, self.rules)
            words = ". ".join(line.text for line in (own if len(self.rules.variants) <= IN_FULL else own[:1]))
            words = words or self.words.say(remark("idea_in_rules", name=variant.name))
            ideas.append((f"{variant.title}: {words}", first.get(variant.name)))
        return ideas

    def _examples_for(self, phase: Phase) -> Iterable[Example]:
        power = self.orders_for
        return legal_examples(self.rules, self.view.state, power, phase) if power and not self.over else ()

    @cached_property
    def form(self) -> list[str]:
        """The orders on file, and a legal one for each piece that is left, to be edited."""
        return [line.text for line in (*self.part("form"), *self.from_variants("form_lines", self.duties))]

    @cached_property
    def hints(self) -> list[Line]:
        """Examples of the other orders that the reader could give."""
        hints = [*self.part("examples"), *self.from_variants("form", self.orders_for)] if self.takes_orders else []
        return [*self.part("above_examples"), *hints] if hints else []

    @cached_property
    def expendable(self) -> list[Piece]:
        """The reader's units, in the order in which civil disorder would remove them."""
        return farthest_first(self.view.state, self.orders_for or self.view.reader)


class _Hindsight(Page):
    def title_of(self, listing: Listing) -> str:
        return f"{self.titles['hindsight']} {self.words.say(listing.phase)}"


@lru_cache(maxsize=4)
def _common(words: Words, rules: Rules, key: ViewKey, ending: Ending | None, overlaid: bool) -> Page:
    return Page(words, rules, key.view, Issue(ending=ending, overlaid=overlaid))
