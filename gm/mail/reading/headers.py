"""Text, addresses and ids out of headers."""

import re
from email import utils
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message

from gm.charsets import decode
from gm.mail.reading.lines import without_invisibles

_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]++@[\w-]++(?:\.[\w-]++)*+")
_ID = re.compile(r"<[^<>]{1,500}>")
_LONGEST_FROM = 500  # characters in which a name is looked for
# The strict mode of newer Pythons rejects valid headers, such as one with a comma in a comment.
_LENIENT = {"strict": False} if getattr(utils, "supports_strict_parsing", False) else {}


def text_of(value: str) -> str:
    """A header as one line of text, with its encoded words decoded."""
    data = value.encode("utf-8", "surrogateescape")
    try:
        pieces = decode_header(data.decode("latin-1"))  # in Latin-1, bytes outside encoded words come back unchanged
    except HeaderParseError:
        pieces = []
    text = "".join(decode(piece, label or "") for piece, label in pieces if isinstance(piece, bytes)) or decode(data)
    return " ".join(without_invisibles(" ".join(text.split())).split())


def sender_of(head: Message) -> str:
    """The address in From, in lower case, or "" unless there is exactly one."""
    try:
        values = [decode(value.encode("utf-8", "surrogateescape")) for value in head.get_all("From", [])]
        pairs = utils.getaddresses(values, **_LENIENT)
    except RecursionError:  # comments or groups nested hundreds deep
        return ""
    found = {address.lower() for _, address in pairs if "@" in address and "=?" not in address}
    return address if len(found) == 1 and _ADDRESS.fullmatch(address := found.pop()) else ""


def as_written(head: Message, sender: str) -> str:
    """The sender's address, with the letter case that From gives it."""
    value = decode(head.get("From", "")[-_LONGEST_FROM:].encode("utf-8", "surrogateescape"))
    written = [one for one in _ADDRESS.findall(value) if one.lower() == sender]
    return written[-1] if written else sender


def name_of(head: Message) -> str:
    """The name in From, without its quotes or a comment."""
    name, bracket, _ = text_of(head.get("From", "")[:_LONGEST_FROM]).rpartition("<")
    return name.partition("(")[0].strip("\"' ") if bracket else ""


def ids_in(*values: str) -> tuple[str, ...]:
    """Each Message-ID once, in order, without the spaces that folding may have left inside it."""
    return tuple(dict.fromkeys(each.replace(" ", "") for value in values for each in _ID.findall(text_of(value))))
