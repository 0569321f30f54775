"""Separates new lines from quoted ones."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from gm.mail.reading.attributions import Attribution, attributions_in, is_from_client
from gm.mail.reading.lines import Line
from gm.mail.reading.sent_mail import Match, SentMail, best_match, letters, start_of_sent_mail

_OTHER_MARK = re.compile(r"\s*+(?:[|:│]|[A-Za-z]{1,12}>)(?=\s|$)")  # marks that old clients can be set to use
_UNKNOWN_ATTRIBUTION = re.compile(r"[@\d].{0,200}:\s*+$")
_MOST_BESIDE = 40  # lines
_OUR_WORDS = 30  # letters
_FORM_LINE = 12  # letters; lines that are no longer than this on average are an order form, copied to be used


class Verdict(Enum):
    NEW = auto()
    OLD = auto()
    ASIDE = auto()  # perhaps new, but not safe to act on


def classify_lines(text: list[Line], sent_mails: Sequence[SentMail]) -> list[tuple[Line, Verdict]]:
    """Only a client's attribution and our own quoted words are old. Whatever else is in a quote is set aside."""
    lines, attributions = _with_attributions(_with_indented_quotes(text, sent_mails))
    starts = {attribution.start for attribution in attributions}
    in_attribution = {at for attribution in attributions for at in range(attribution.start, attribution.stop)}
    unmarked = next((each.start for each in attributions if _opens_unmarked_quote(each, lines, starts)), len(lines))
    # Beside a proper quote, our words are there because the writer copied them to use.
    pasted = None if attributions else start_of_sent_mail(sent_mails, lines)
    if pasted is not None:
        unmarked = pasted
    quoted = [line.depth > 0 or at >= unmarked for at, line in enumerate(lines)]
    match = best_match(
        sent_mails,
        (
            (at, line, quoted[at])
            for at, line in enumerate(lines)
            if at not in in_attribution and (quoted[at] or (at > 0 and quoted[at - 1]))
        ),
    )
    # With a second attribution the quote is a thread, and what follows our mail in it may be an old reply.
    is_thread = any(start > unmarked for start in starts)
    below = len(lines) if is_thread else _below_quote(lines, unmarked, match)

    def verdict(at: int, line: Line) -> Verdict:
        if at in in_attribution:
            return Verdict.OLD if is_from_client(line.text) else Verdict.ASIDE
        if at in match.same:
            # Our words with no sign of quoting may have been pasted on purpose.
            return Verdict.OLD if pasted is None or line.depth else Verdict.ASIDE
        return Verdict.ASIDE if line.depth or unmarked <= at < below else Verdict.NEW

    return [(line, verdict(at, line)) for at, line in enumerate(lines)]


def typed_into_ours(text: list[tuple[Line, Verdict]]) -> list[str]:
    """The lines set aside between the first and the last of our own quoted words."""
    if not any(verdict is Verdict.ASIDE and not line.blank for line, verdict in text):
        return []
    ours = [at for at, (line, verdict) in enumerate(text) if verdict is Verdict.OLD and not is_from_client(line.text)]
    between = text[ours[0] : ours[-1]] if ours else []
    return [line.text for line, verdict in between if verdict is Verdict.ASIDE and any(map(str.isalnum, line.text))]


def beside_ours(text: list[tuple[Line, Verdict]], sent_mails: Sequence[SentMail]) -> tuple[list[str], list[str]]:
    """Lines set aside that no client has quoted: those that the writer marked, and those at the foot of our words.

    A few of our own words that the writer has copied are neither.
    """
    marked: list[str] = []
    at_the_foot: list[str] = []
    if not any(verdict is Verdict.ASIDE and not line.blank for line, verdict in text):
        return marked, at_the_foot
    headings = {at for one in attributions_in([line for line, _ in text]) for at in range(one.start, one.stop)}
    found: list[str] | None = marked
    for at, (line, verdict) in enumerate(text):
        if at in headings or not (key := letters(line.text)):
            found = None if at in headings else found
        elif verdict is Verdict.OLD:
            found = at_the_foot
            found.clear()
        elif verdict is Verdict.NEW:
            found = marked
        elif found is not None and len(found) < _MOST_BESIDE and not _UNKNOWN_ATTRIBUTION.search(line.text):
            found += [] if any(key in sent.index.letters for sent in sent_mails) else [line.text.strip()]
    return marked, at_the_foot


def _with_indented_quotes(text: list[Line], sent_mails: Sequence[SentMail]) -> list[Line]:
    """Indented text is a quote only under an attribution, or if much of it is our own words."""
    indented = [(at, line, True) for at, line in enumerate(text) if line.is_indented]
    if not indented:
        return text
    first = next((attribution.start for attribution in attributions_in(text)), len(text))
    match = best_match(sent_mails, indented)
    first = (
        min(first, indented[0][0]) if match.size >= _OUR_WORDS and match.size > _FORM_LINE * len(match.same) else first
    )
    return [
        replace(line, depth=line.depth + 1) if line.is_indented and at >= first else line
        for at, line in enumerate(text)
    ]


def _with_attributions(text: list[Line]) -> tuple[list[Line], list[Attribution]]:
    """The lines with each attribution on lines of its own, and with unusual quote marks after one turned into depth."""
    lines: list[Line] = []
    attributions: list[Attribution] = []
    done, mark = 0, None
    for attribution in [*attributions_in(text), Attribution(len(text), len(text))]:
        for line in text[done : attribution.start]:
            if mark is None and attributions and not line.blank:
                mark = found[0] if (found := _OTHER_MARK.match(line.text)) else ""
            marked = mark and line.text.startswith(mark)
            lines.append(Line(line.text.removeprefix(mark or ""), line.depth + 1) if marked else line)
        if attribution.before.strip():
            lines.append(replace(text[attribution.start], text=attribution.before))
        if own := text[attribution.start : attribution.stop]:
            attributions.append(Attribution(len(lines), len(lines) + len(own)))
            lines += own
        done = attribution.stop
    return lines, attributions


def _opens_unmarked_quote(attribution: Attribution, lines: list[Line], starts: set[int]) -> bool:
    if lines[attribution.start].depth:
        return False
    first = next((at for at in range(attribution.stop, len(lines)) if not lines[at].blank), None)
    return first is None or not lines[first].depth or first in starts


def _below_quote(lines: list[Line], start: int, match: Match) -> int:
    """Where new text resumes under an unmarked quote: after a gap that follows one of our mails, from end to end."""
    end = match.end
    if match.starts and end is not None and start < end < len(lines) - 1 and lines[end + 1].blank:
        return end + 1
    return len(lines)
