"""Puts together again an order that a mail program, or its writer, has broken over two lines."""

from gm.text.clauses import Clause
from gm.text.sentences import Line, line_of
from gm.text.syntax import Syntax
from gm.text.tokens import plain

_LONGEST = 400  # characters in a line that another is joined to
_LONGEST_ABBREVIATION = 4


def rejoined(syntax: Syntax, upper_text: str, upper: Line, lower_text: str, lower: Line) -> str | None:
    """The two lines as one, if an order then runs across the join."""
    if not (upper.sentences and lower.sentences) or len(upper_text) + len(lower_text) > _LONGEST:
        return None
    end, start = upper.sentences[-1].clauses[-1], lower.sentences[0].clauses[0]
    is_finished = upper.sentences[-1].ending and (end.is_words or _ends_in_a_whole_word(end, upper_text))
    if is_finished or lower.sentences[0].ending == ":" or not _may_be_broken(end, start):
        return None
    text, join_at = f"{upper_text} {lower_text}", len(plain(upper_text))
    found = [clause for sentence in line_of(syntax, text).sentences for clause in sentence.clauses]
    for clause in found:
        if clause.tokens[0].start <= end.tokens[0].start and join_at < clause.tokens[-1].end:
            if clause.tree and end.tree and not (end.has("open_") or end.has("half_") or end.has("bare_")):
                # The upper line is a whole order, so the lower is not "- Den" or "Berlin sends its regards".
                takes_all = clause.tokens[-1].end >= join_at + start.tokens[-1].end
                return text if takes_all and not lower_text.startswith("-") else None
            if clause.tree:
                return text
            return text if clause.problem and end.has("open_") and _may_be_a_destination(lower_text, start) else None
    return None


def _ends_in_a_whole_word(end: Clause, text: str) -> bool:
    """A faulty order that ends so was not cut short, unlike "A Par S." and "A Par supp."."""
    return bool(end.problem) and text.rstrip().endswith(".") and len(end.tokens[-1].word) > _LONGEST_ABBREVIATION


def _may_be_broken(end: Clause, start: Clause) -> bool:
    if end.has("half_"):
        return start.has("half_")
    if end.is_words:
        is_a_label = end.terms[0].sense in ("adjustments", "retreats", "verbs", "phase")
        return end.condition is None and len(end.tokens) < 4 and not start.has("field") and not is_a_label
    is_a_label = bool(start.terms) and start.terms[0].sense in ("adjustments", "retreats", "verbs")
    if end.problem or end.has("bare_"):
        return not (is_a_label and len(start.terms) > 1)
    is_an_initial = len(start.text) == 1
    return (not start.tree or start.has("bare_")) and not is_a_label and not is_an_initial


def _may_be_a_destination(text: str, start: Clause) -> bool:
    is_led = text.startswith(("-", "–", "—", "→", "to ")) and len(start.tokens) <= 2
    return is_led or (len(start.tokens) == 1 and bool(start.tokens[0].provinces))
