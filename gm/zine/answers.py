"""The answers to a reader's questions, each made from that reader's views."""

from collections.abc import Sequence
from itertools import islice

from gm.judge.choices import legal_choices
from gm.judge.rules import Rules
from gm.model.orders import Order
from gm.model.phases import ADJUSTMENTS, MOVEMENT, RETREATS, Phase
from gm.model.view import View
from gm.zine.centre_history import centres_by_year
from gm.zine.filters import tidy
from gm.zine.issue import Issue
from gm.zine.lines import Line
from gm.zine.page import Page
from gm.zine.why import inquire
from gm.zine.words import Words

MOST_CHOICES = 150

_WHY = "queries/why.j2"


def why(words: Words, rules: Rules, views: Sequence[View], province: str) -> str:
    """What happened in a province in these adjudications, and by which rules."""
    words = words.on(rules.board)
    told: list[Line] = []
    reasons: list[Line] = []
    for view in views:
        inquiries = inquire(view, province)
        accounts = [words.lines(_WHY, "account", inquiry, province) for inquiry in inquiries]
        if added := Page(words, rules, view).from_variants("why", province):
            accounts = accounts or [words.lines(_WHY, "opening", view.before.phase, province)]
            accounts[0] += added
        told += [line for account in accounts if account[1:] for line in account]
        reasons += [line for inquiry in inquiries for line in words.lines(_WHY, "rules", inquiry)]
    if not told:
        hidden = province in views[0].before.unseen + views[0].state.unseen
        told = words.lines(_WHY, "nothing", province, views[0].before.phase, hidden)
    if reasons := list(dict.fromkeys(reasons)):
        told += words.lines(_WHY, "rules_heading", len(reasons)) + reasons
    return tidy(words.render("queries/lines.txt", lines=told))


def position(words: Words, rules: Rules, view: View, issue: Issue, drawn: bool) -> str:
    """The words that go with a map."""
    return Page(words, rules, view, issue).as_text("queries/map.txt", drawn=drawn)


def close_up(words: Words, rules: Rules, view: View, issue: Issue, province: str, drawn: bool) -> str:
    """What is in a province, and what it borders."""
    return Page(words, rules, view, issue).as_text("queries/close_up.txt", province=province, drawn=drawn)


def choices(words: Words, rules: Rules, view: View, province: str, phase: Phase, quakes: bool = False) -> str:
    """The legal orders in that phase, if the position is then as the reader sees it now."""
    state = view.state.but(phase=phase)
    powers = sorted(filter(state.is_alive, state.board.powers), key=lambda power: power != view.reader)
    by_power: dict[str, list[Order]] = {}
    for power in powers if phase.kind in (MOVEMENT, RETREATS, ADJUSTMENTS) else powers[:1]:  # a quake is anyone's
        orders = list(islice(legal_choices(rules, state, power, province), MOST_CHOICES + 1))
        if orders and orders not in by_power.values():
            by_power[power] = orders
    facts = {"province": province, "phase": phase, "quakes": quakes, "most": MOST_CHOICES}
    return Page(words, rules, view).as_text("queries/choices.txt", by_power=by_power, **facts)


def welcome(words: Words, rules: Rules, view: View) -> str:
    """What the variants say of the position that a game begins with."""
    return Page(words, rules, view).as_text("report/welcome.txt").strip("\n")


def effects_of_edit(words: Words, rules: Rules, view: View) -> tuple[str, ...]:
    """What the variants say of a change that the GM has made to the board."""
    return tuple(line.text for line in Page(words, rules, view).from_variants("edit"))


def results(words: Words, rules: Rules, views: Sequence[View]) -> str:
    return "\n".join(Page(words, rules, view).as_text("queries/results.txt") for view in views)


def history(words: Words, rules: Rules, views: Sequence[View]) -> str:
    """Each phase's headline, and the last one's results."""
    pages = [Page(words, rules, view) for view in views]
    headlines = words.on(rules.board).render("queries/history.txt", pages=pages)
    return tidy(headlines) + "\n" + results(words, rules, views[-1:])


def summary(words: Words, rules: Rules, views: Sequence[View], present: View, issue: Issue) -> str:
    years = centres_by_year(rules, views or [present])
    return Page(words, rules, present, issue).as_text("queries/summary.txt", years=years)
