"""The tree of a mail's parts, parsed within the limits."""

import binascii
import codecs
import re
from collections import Counter
from copy import copy
from email.feedparser import BytesFeedParser
from email.message import Message
from email.parser import BytesHeaderParser
from email.policy import Compat32
from typing import Any, cast

from gm.mail.reading import charsets
from gm.mail.reading.limits import MAX_BYTES, MAX_HEADERS, MAX_NESTING, MAX_PARTS, MAX_RAW_LINES, MAX_TEXT, enforce

_HEAD_BYTES = 100_000
_HEADER_CHARACTERS = 20_000
_MIME_HEADER_CHARACTERS = 1_000  # the library takes quadratic time over a header's parameters
_CHUNK = 65_536
_BASE64 = re.compile(rb"[A-Za-z0-9+/]{2,}+")
_END_OF_HEAD = re.compile(rb"\n\r?\n|\r\r")


class _Policy(Compat32):
    """Headers come unfolded, cut to a sane length and otherwise as they were sent."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        length = _MIME_HEADER_CHARACTERS if name.lower().startswith("content-") else _HEADER_CHARACTERS
        return name, value[:length].replace("\r", "").replace("\n", "").strip()

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


class Part(Message):
    """A part that counts what the parser adds to it, and so stops the parser at a limit."""

    def __init__(self, policy: Any) -> None:
        super().__init__(policy)
        self.level = 0
        self.tally: Counter[str] = Counter()

    def attach(self, payload: Any) -> None:
        payload.level, payload.tally = self.level + 1, self.tally
        self.tally["parts"] += 1
        enforce("parts", self.tally["parts"], MAX_PARTS)
        enforce("nesting", payload.level, MAX_NESTING)
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        self.tally["headers"] += 1
        enforce("headers", self.tally["headers"], MAX_HEADERS)
        super().set_raw(name, value)

    def get_param(self, param: str, failobj: Any = None, header: str = "content-type", unquote: bool = True) -> Any:
        """As the library's, but always text, and `failobj` where the library trips over RFC 2231."""
        try:
            value = super().get_param(param, failobj, header, unquote)
        except (TypeError, ValueError):
            return failobj
        if isinstance(value, tuple):
            return charsets.decode(value[2].encode("latin-1", "surrogateescape"), value[0] or "")
        return value

    def parameter(self, name: str) -> str:
        """A parameter of Content-Type, in lower case."""
        return str(self.get_param(name, "")).lower()

    @property
    def children(self) -> list["Part"]:
        return cast("list[Part]", self.get_payload()) if self.is_multipart() else []

    @property
    def data(self) -> bytes:
        """The content without its transfer encoding."""
        if not self.get("Content-Transfer-Encoding", "").lower().startswith("base64"):
            return cast("bytes | None", self.get_payload(decode=True)) or b""
        # The library stops at the first padding, and gives up on a mail that was cut short.
        encoded, data = copy(self), bytearray()
        del encoded["Content-Transfer-Encoding"]
        for run in _BASE64.finditer(encoded.data.translate(None, b" \t\r\n")):
            data += binascii.a2b_base64(run[0][: -1 if len(run[0]) % 4 == 1 else None] + b"==")
            if len(data) > MAX_TEXT and run.end() - run.start() < _CHUNK:
                break  # over the limit already, in pieces that are slow to decode
        return bytes(data)


def _mended(raw: bytes) -> bytes:
    """Undo what editors and careless conversions of line ends do to a mail kept as a file."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = raw.decode("utf-16", "replace").encode()
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    return raw.removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n").replace(b"\r\r\n", b"\r\n")


def parse_head(raw: bytes) -> Message:
    """The top headers alone. They can be had from any mail, however large or tangled."""
    head = _END_OF_HEAD.split(_mended(raw[:_HEAD_BYTES]), maxsplit=1)[0]
    return BytesHeaderParser(policy=_Policy()).parsebytes(head)


def parse(raw: bytes) -> Part:
    enforce("size", len(raw), MAX_BYTES)
    raw = _mended(raw)
    enforce("lines", raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n"), MAX_RAW_LINES)
    parser = BytesFeedParser(policy=_Policy(message_factory=Part))
    for start in range(0, len(raw), _CHUNK):
        parser.feed(raw[start : start + _CHUNK])
    return cast("Part", parser.close())
