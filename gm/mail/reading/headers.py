"""Words, addresses and ids out of headers."""

import binascii
import re
from email.message import Message

from gm.mail.reading import charsets
from gm.mail.reading.lines import tidy

_ENCODED_WORD = re.compile(r"=\?([^?\s]*+)\?([bq])\?([^?]*+)\?=", re.IGNORECASE)
_ENCODED_RUN = re.compile(rf"{_ENCODED_WORD.pattern}(?:\s*+{_ENCODED_WORD.pattern})*+", re.IGNORECASE)
_NAME_OR_COMMENT = re.compile(rf'"(?:[^"\\]|\\.)*+"?|\((?:[^()]|\([^()]*+\))*+\)|{_ENCODED_WORD.pattern}', re.I)
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]++@[\w-]++(?:\.[\w-]++)*+")
_ID = re.compile(r"<[^<>]{1,500}>")


def _as_sent(value: str) -> bytes:
    return value.encode("utf-8", "surrogateescape")


def words(value: str) -> str:
    """A header as one line of text, be it in encoded words or in raw bytes."""
    text = _ENCODED_RUN.sub(_decode_run, charsets.decode(_as_sent(value)))
    return " ".join(tidy(" ".join(text.split())).split())


def _decode_run(run: re.Match[str]) -> str:
    """Neighbouring words are decoded together, because some clients split a character between two."""
    pieces: list[tuple[str, bytearray]] = []
    for label, encoding, text in _ENCODED_WORD.findall(run[0]):
        try:
            data = binascii.a2b_qp(text, header=True) if encoding in "qQ" else binascii.a2b_base64(text + "==")
        except ValueError:
            data = text.encode()
        if not pieces or pieces[-1][0] != label:
            pieces.append((label, bytearray()))
        pieces[-1][1].extend(data)
    return "".join(charsets.decode(bytes(data), label.partition("*")[0]) for label, data in pieces)


def sender_of(head: Message) -> str:
    """The one address in From, in lower case. A name or a comment that looks like an address is not one."""
    value = charsets.decode(_as_sent(",".join(head.get_all("From", []))))
    bare = _NAME_OR_COMMENT.sub(lambda name: '"' if name[0].startswith('"') else " ", value)
    found = {word.lower() for word in re.split(r"[\s<>,;:]+", bare) if "@" in word}
    return address if len(found) == 1 and _ADDRESS.fullmatch(address := found.pop()) else ""


def ids_in(*values: str) -> tuple[str, ...]:
    """Each Message-ID once, in order. Folding may have left spaces inside one, and some clients drop the brackets."""
    found = []
    for value in values:
        text = tidy(charsets.decode(_as_sent(value)))
        text = words(text) if "=?" in text and "<" not in text else text
        found += _ID.findall(text) or [f"<{word}>" for word in text.split() if _ADDRESS.fullmatch(word)]
    return tuple(dict.fromkeys("".join(each.split()) for each in found))
