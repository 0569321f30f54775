"""Signatures, clients' advertisements and disclaimers among the new lines."""

import re
from itertools import groupby

from gm.mail.reading.lines import Line, Role

_CLIENT = (
    r"(?:iphone|ipad|android|galaxy|samsung|huawei|xiaomi|xperia|pixel|blackberry|smartphone|mobile|phone|tablet"
    r"|outlook|gmail|mail|thunderbird)"
)
_ADVERTISEMENT = re.compile(
    r"\s*+(?:get outlook for \w+|von meinem [\w ./-]{1,40} gesendet"
    r"|(?:sent (?:from|with|via|using)|gesendet (?:von|mit)"
    r"|envoyé (?:de|depuis|avec)|enviado (?:desde|do|de)|inviato da|verzonden (?:vanaf|met)|verstuurd vanaf"
    rf"|skickat från|sendt fra) (?:[\w!\[]+ ){{0,3}}{_CLIENT}(?: (?:for|on|für|pour) \w+)?)"
    r"(?:\]\([^()\s]*+\)| ?<[^<>\s]*+>)?(?: (?:smartphone|device|secure email))?\.?\s*+",
    re.IGNORECASE,
)
# A disclaimer has words of each kind.
_LEGAL_WORDS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"intended (?:recipient|solely|only)|addressee|adressat|empfänger|destinata|geadresseerde",
        r"in error|by mistake|confidential|confidentiel|confidencial|privileged|vertraulich|riservat|vertrouwelijk",
    )
]
_SHORTEST_DISCLAIMER = 120  # characters
_LONGEST_SIGNATURE = 8  # lines under a "--" that has lost its space


def signature_lines(lines: list[Line], trust_markup: bool) -> set[int]:
    """The numbers of the lines to leave out, in a stretch of new text between quotes.

    "Regards" and "Sent from my iPhone" do not start a signature, because people write below both.
    """
    found = {
        at
        for at, line in enumerate(lines)
        if line.role is Role.STRUCK or (line.role is Role.SIGNATURE and trust_markup) or _is_advertisement(line)
    }
    end = _delimiter(lines)
    return found.union(range(_disclaimer(lines[:end]), len(lines)))


def words_in_signature(lines: list[Line], trust_markup: bool) -> list[str]:
    """The lines of a signature that could be the writer's words."""
    end = _delimiter(lines)
    if end == len(lines) and not (trust_markup and any(line.role is Role.SIGNATURE for line in lines)):
        return []
    own = [line for at, line in enumerate(lines[: _disclaimer(lines)]) if at > end or line.role is Role.SIGNATURE]
    texts = [line.text.strip() for line in own if not _is_advertisement(line)]
    return [text for text in texts if any(map(str.isalnum, text))]


def _is_advertisement(line: Line) -> bool:
    return len(line.text) < 200 and _ADVERTISEMENT.fullmatch(line.text) is not None


def _delimiter(lines: list[Line]) -> int:
    """Where "-- " is. A bare "--" may just be a rule, so it counts only after some text and above a few last lines."""
    written = [at for at, line in enumerate(lines) if not line.blank]
    for at in written:
        if lines[at].text == "-- ":
            return at
    for place in reversed(range(max(1, len(written) - _LONGEST_SIGNATURE - 1), len(written))):
        if lines[written[place]].text.strip() == "--" and not lines[written[place - 1]].text.rstrip().endswith(":"):
            return written[place]
    return len(lines)


def _disclaimer(lines: list[Line]) -> int:
    """Where the legal paragraphs at the very end begin."""
    start = len(lines)
    for blank, group in groupby(reversed(range(len(lines))), key=lambda at: lines[at].blank):
        numbers = list(group)[::-1]
        if blank:
            continue
        # Short lines on top of the paragraph are the writer's.
        prose = next((at for at in numbers if len(lines[at].text) >= _SHORTEST_DISCLAIMER // 2), numbers[-1])
        text = " ".join(line.text for line in lines[prose : numbers[-1] + 1])
        if len(text) < _SHORTEST_DISCLAIMER or not all(words.search(text) for words in _LEGAL_WORDS):
            break
        start = prose
        if prose != numbers[0]:
            break
    return start
