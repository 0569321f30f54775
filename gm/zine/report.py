"""One reader's copy of an issue."""

from dataclasses import dataclass

from gm.judge.rules import Rules
from gm.mail.letter import Picture
from gm.model.view import View
from gm.zine.issue import Ending, Issue, Press
from gm.zine.page import Page
from gm.zine.words import Words

__all__ = ["Ending", "Issue", "Press", "Report", "order_form", "render", "render_text"]


@dataclass(frozen=True)
class Report:
    headline: str
    text: str
    html: str | None = None
    pictures: tuple[Picture, ...] = ()
    faults: tuple[str, ...] = ()  # for the GM: what had to be left out, and why


def render(words: Words, rules: Rules, view: View, issue: Issue) -> Report:
    """A power's copy begins with what it must do next and ends with its order form."""
    page = Page(words, rules, view, issue)
    return Report(page.headlines[0], page.as_text("report/report.txt"))


def render_text(words: Words, rules: Rules, view: View, issue: Issue | None = None) -> str:
    return Page(words, rules, view, issue).as_text("report/report.txt")


def order_form(words: Words, rules: Rules, view: View) -> str:
    """The end of a power's copy, by itself. Empty if the power has nothing to order."""
    return Page(words, rules, view).as_text("report/form.txt").lstrip("\n")
