"""From a letter to the bytes of a mail."""

import re
from collections.abc import Mapping
from datetime import datetime
from email.charset import QP, Charset
from email.header import Header
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import compat32
from email.utils import format_datetime, formataddr
from secrets import token_hex

from gm.mail.letter import Letter

MAX_REFERENCES = 10

# The older API of `email` is used throughout: it builds a mail five times as fast. Headers come to it folded.
_POLICY = compat32.clone(max_line_length=0)
_READABLE_UTF8 = Charset("utf-8")
_READABLE_UTF8.body_encoding = QP
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_NEEDS_ENCODING = re.compile(r"[^\t\n -~]|^.{900}", re.MULTILINE)


def compose(
    letter: Letter, sender: tuple[str, str], message_id: str, date: datetime, pngs: Mapping[str, bytes | None]
) -> bytes:
    """`sender` is a name and an address. `pngs` has the pictures by name, with None for one that could not be drawn."""
    mail = _body(letter, message_id, pngs)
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
    }
    for name, value in headers.items():
        if value:
            mail[name] = value
    return mail.as_bytes(policy=_POLICY)


def _body(letter: Letter, message_id: str, pngs: Mapping[str, bytes | None]) -> Message:
    html, shown, attached = letter.html, [], []
    for number, (name, png) in enumerate(pngs.items()):
        file_name = name.removesuffix(".png") + ".png"
        source = re.compile(rf"""(?<=src=["'])cid:{re.escape(name)}(?=["'])""")
        if png is None:
            html = html and re.sub(rf"<img\b[^<>]*{source.pattern}[^<>]*>", "", html)
        elif html and source.search(html):
            content_id = f"{number}.{message_id.strip('<>')}"  # in a thread, clients mix up pictures of one name
            html = source.sub(f"cid:{content_id}", html)
            shown.append(_file(file_name, "image/png", png, "inline"))
            shown[-1]["Content-ID"] = f"<{content_id}>"
        else:
            attached.append(_file(file_name, "image/png", png, "attachment"))
    attached += [_file(file.name, file.media_type, file.content, "attachment") for file in letter.attachments]
    body = _text(letter.text, "plain")
    if html:
        body = _together("alternative", body, _together("related", _text(html, "html"), *shown, type="text/html"))
    return _together("mixed", body, *attached)


def _together(how: str, *parts: Message, **parameters: str) -> Message:
    if len(parts) == 1:
        return parts[0]
    whole = MIMEMultipart(how, f"=_{token_hex(12)}", parts)
    for name, value in parameters.items():
        whole.set_param(name, value)
    return whole


def _text(text: str, subtype: str) -> Message:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not _NEEDS_ENCODING.search(text):
        return MIMEText(text, subtype, "us-ascii")
    return MIMEText(text, subtype, _READABLE_UTF8)  # type: ignore[arg-type]


def _file(name: str, media_type: str, content: bytes, disposition: str) -> Message:
    part = MIMEApplication(content)
    part.replace_header("Content-Type", _one_line(media_type))
    part.add_header("Content-Disposition", disposition, filename=_one_line(name))
    return part


def _header_text(text: str) -> str:
    """Text that only looks encoded is encoded too, so that it is shown as it was written."""
    text = _one_line(text)[:900]
    if text.isascii() and "=?" not in text:
        return text
    return Header(text, "utf-8", header_name="Subject").encode()


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())
