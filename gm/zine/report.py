"""One reader's copy of an issue."""

from dataclasses import dataclass

from gm.judge.rules import Rules
from gm.mail.letter import Picture
from gm.model.view import View
from gm.zine.issue import Ending, Issue, Press
from gm.zine.words import Words

__all__ = ["Ending", "Issue", "Press", "Report", "render", "render_text"]


@dataclass(frozen=True)
class Report:
    headline: str
    text: str
    html: str | None = None
    pictures: tuple[Picture, ...] = ()
    faults: tuple[str, ...] = ()  # for the GM: what had to be left out, and why


def render(words: Words, rules: Rules, view: View, issue: Issue) -> Report:
    """A power's copy begins with what it must do next and ends with its order form."""
    return Report("", render_text(words, rules, view, issue))


def render_text(words: Words, rules: Rules, view: View, issue: Issue | None = None) -> str:
    return words.render("report/report.txt", rules=rules, view=view, issue=issue or Issue())
