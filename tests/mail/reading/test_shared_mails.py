"""The sample mails, as far as reading goes. Which orders they hold is for the service's tests."""

import email
import json
import re

from gm.mail.reading import read
from tests.shared import SHARED, needs_shared

pytestmark = needs_shared
QUOTED_ORDER = re.compile(r"[AF] [A-Z]{3} - [A-Z]{3}")  # the samples' quotes have capitals and spaces


def samples():
    expected = json.loads((SHARED / "mail/expected.json").read_text())
    return [(name, (SHARED / "mail" / name).read_bytes(), want) for name, want in expected.items()]


def without_html(raw):
    mail = email.message_from_bytes(raw)
    for part in mail.walk():
        if part.get_content_type() == "multipart/alternative":
            part.set_payload(part.get_payload()[:1])
    return mail.as_bytes()


def test_only_machines_go_unanswered():
    assert [name for name, raw, want in samples() if bool(read(raw).machine) == want["answer"]] == []


def test_no_quoted_order_is_new_in_either_version():
    for name, raw, want in samples():
        for version in (raw, without_html(raw)) if want["answer"] else ():
            lines = read(version).new_text().lines
            assert lines and not any(map(QUOTED_ORDER.search, lines)), name
