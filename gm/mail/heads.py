"""What the headers of a mail say, without reading the rest of it."""

import re

from gm.mail.reading import headers, mime
from gm.mail.transport import HEAD_BYTES


def subject_of(raw: bytes) -> str:
    return headers.text_of(mime.parse_head(raw).get("Subject", ""))


def sender_of(raw: bytes) -> str:
    return headers.sender_of(mime.parse_head(raw))


def failed_dmarc(raw: bytes) -> bool:
    """Whether the last server to test it found that From is forged. Each server adds its results at the top."""
    if b"dmarc" not in raw[:HEAD_BYTES].lower():
        return False
    results = " ".join(mime.parse_head(raw).get_all("Authentication-Results", []))
    found = re.search(r"(?:^|;)\s*+dmarc\s*+=\s*+(\w+)", re.sub(r"\([^()]*+\)", " ", results), re.IGNORECASE)
    return found is not None and found[1].lower() == "fail"
