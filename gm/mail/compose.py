"""From a letter to the bytes of a mail.

The parts are joined here, with the standard library's encoders: its `email` classes take eight times as long over a
report, which is a fifth of the time that a deadline may take.
"""

import re
from base64 import encodebytes
from binascii import b2a_qp
from collections.abc import Mapping
from datetime import datetime
from email.header import Header
from email.utils import format_datetime, formataddr
from secrets import token_hex

from gm.mail.letter import Letter

MAX_REFERENCES = 10
LONGEST_LINE = 900

_PLAIN = b"\t\n" + bytes(range(32, 127))
_UNSAFE = re.compile(r"[^A-Za-z0-9._-]")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")


def compose(
    letter: Letter, sender: tuple[str, str], message_id: str, date: datetime, pngs: Mapping[str, bytes | None]
) -> bytes:
    """`sender` is a name and an address. `pngs` has the pictures by name, with None for one that could not be drawn."""
    references = [name for name in dict.fromkeys(letter.references) if _MESSAGE_ID.fullmatch(name)]
    del references[1 : 1 - MAX_REFERENCES]
    headers = {
        "From": formataddr((_one_line(sender[0]).replace("=?", "= ?")[:60], sender[1])),
        "To": _one_line(letter.to),
        "Subject": _header_text(letter.subject),
        "Date": format_datetime(date),
        "Message-ID": message_id,
        "In-Reply-To": letter.in_reply_to
        if _MESSAGE_ID.fullmatch(letter.in_reply_to or "")
        else "".join(references[-1:]),
        "References": "\n ".join(references),
        "Auto-Submitted": "auto-replied" if letter.in_reply_to else "auto-generated",
        "X-Auto-Response-Suppress": "OOF, AutoReply",
        "X-GM-Game": _header_text(letter.game or "-"),
        "X-GM-Phase": _header_text(letter.phase or "-"),
        "X-GM-Kind": letter.kind,
        "MIME-Version": "1.0",
    }
    return _head(headers) + _body(letter, message_id, pngs)


def _body(letter: Letter, message_id: str, pngs: Mapping[str, bytes | None]) -> bytes:
    html, shown, attached = letter.html, [], []
    for number, (name, png) in enumerate(pngs.items()):
        file_name = name.removesuffix(".png") + ".png"
        source = re.compile(rf"""(?<=src=["'])cid:{re.escape(name)}(?=["'])""")
        if png is None:
            html = html and re.sub(rf"<img\b[^<>]*{source.pattern}[^<>]*>", "", html)
        elif html and source.search(html):
            content_id = f"{number}.{message_id.strip('<>')}"  # in a thread, clients mix up pictures of one name
            html = source.sub(f"cid:{content_id}", html)
            shown.append(_file(file_name, "image/png", png, content_id))
        else:
            attached.append(_file(file_name, "image/png", png))
    attached += [_file(file.name, file.media_type, file.content) for file in letter.attachments]
    body = _text(letter.text, "plain")
    if html:
        body = _together(
            "alternative", body, _together("related", _text(html, "html"), *shown, parameters=' type="text/html";')
        )
    return _together("mixed", body, *attached)


def _together(how: str, *parts: bytes, parameters: str = "") -> bytes:
    if len(parts) == 1:
        return parts[0]
    boundary = f"=_{token_hex(12)}"
    head = f'Content-Type: multipart/{how};{parameters}\n boundary="{boundary}"\n'
    line = f"\n--{boundary}".encode()
    return b"".join([head.encode(), *(line + b"\n" + part for part in parts), line, b"--\n"])


def _text(text: str, subtype: str) -> bytes:
    content, encoding = text.replace("\r\n", "\n").replace("\r", "\n").encode(), "7bit"
    if content.translate(None, _PLAIN) or max(map(len, content.split(b"\n"))) > LONGEST_LINE:
        content, encoding = b2a_qp(content), "quoted-printable"
    return f"Content-Type: text/{subtype}; charset=utf-8\nContent-Transfer-Encoding: {encoding}\n\n".encode() + content


def _file(name: str, media_type: str, content: bytes, content_id: str | None = None) -> bytes:
    headers = {
        "Content-Type": _one_line(media_type),
        "Content-Transfer-Encoding": "base64",
        "Content-Disposition": f'{"inline" if content_id else "attachment"}; filename="{_UNSAFE.sub("_", name)}"',
        "Content-ID": content_id and f"<{content_id}>",
    }
    return _head(headers) + b"\n" + encodebytes(content)


def _head(headers: Mapping[str, str | None]) -> bytes:
    return "".join(f"{name}: {value}\n" for name, value in headers.items() if value).encode("ascii")


def _header_text(text: str) -> str:
    """Text that only looks encoded is encoded too, so that it is shown as it was written."""
    text = _one_line(text)[:LONGEST_LINE]
    if text.isascii() and "=?" not in text:
        return text
    return Header(text, "utf-8", header_name="Subject").encode()


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())
