"""A mail as the rest of gm sees it."""

import email
import email.policy
from collections.abc import Iterable
from dataclasses import dataclass
from email.utils import parseaddr
from typing import Literal

from gm.mail.reading.limits import MAX_BYTES, enforce


@dataclass(frozen=True)
class NewText:
    lines: tuple[str, ...] = ()
    set_aside: tuple[str, ...] = ()
    skipped_attachments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Message:
    sender: str
    subject: str
    message_id: str  # with its angle brackets, like every id here; "" if there is none
    references: tuple[str, ...]
    machine: Literal["bounce", "auto", "list"] | None = None
    bounced: tuple[str, ...] = ()
    bounced_ids: tuple[str, ...] = ()
    _text: str = ""

    def new_text(self, ours: Iterable[str] = ()) -> NewText:
        return NewText(tuple(line for line in self._text.splitlines() if not line.startswith(">")))


def read(raw: bytes) -> Message:
    enforce("size", len(raw), MAX_BYTES)
    mail = email.message_from_bytes(raw, policy=email.policy.default)
    body = mail.get_body(("plain",))
    return Message(
        parseaddr(mail.get("From", ""))[1].lower(),
        str(mail.get("Subject", "")),
        str(mail.get("Message-ID", "")),
        tuple(f"{mail.get('References', '')} {mail.get('In-Reply-To', '')}".split()),
        "auto" if mail.get("Auto-Submitted", "no") != "no" else None,
        _text=body.get_content() if body else "",
    )
