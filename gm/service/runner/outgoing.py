"""Sends what waits in the outbox. A letter is marked as sent only after the server has taken it."""

import logging
import time
from collections.abc import Callable

from sqlalchemy import update

from gm.errors import location_of
from gm.mail.transport import Mailer, MailError, Refused, Unconfirmed
from gm.service.context import App
from gm.service.outbox import alerts
from gm.service.play.transaction import transaction
from gm.service.runner import steps, undelivered
from gm.service.runner.envelopes import Envelope, envelopes
from gm.service.runner.next_letters import next_letters
from gm.store.journal import Sent
from gm.store.mail import Outgoing

log = logging.getLogger(__name__)

AT_ONCE = 20  # letters read, and recorded as sent, together: one at a time takes four times as long
REFUSALS_IN_A_ROW = 10  # of gm's own account, after which the rest wait too
LONGEST_REST_SECONDS = 300.0


class Sender:
    def __init__(self, app: App, mailer: Mailer) -> None:
        self.app = app
        self.mailer = mailer
        self._unrecorded: list[Outgoing] = []
        self._refused: set[int] = set()  # for the account's fault, and not to be offered again just yet
        self._in_a_row = 0
        self._rest = self._rest_until = 0.0

    def begin_round(self) -> None:
        """Letters that were refused for the account's fault are offered in each round, if rounds are not too close."""
        if time.monotonic() >= self._rest_until:
            self._rest = min(max(self._rest * 2, 1), LONGEST_REST_SECONDS) if self._refused else 0
            self._rest_until = time.monotonic() + self._rest
            self._refused, self._in_a_row = set(), 0

    def send(self, seconds: float, stopping: Callable[[], bool]) -> bool:
        """Send for about that long. True if more may be ready to go."""
        self._record()  # while the disk is full, nothing is sent again and again
        until = time.monotonic() + seconds
        ready = self._ready() if self._in_a_row < REFUSALS_IN_A_ROW else []
        steps.write_out(self.app)
        for start in range(0, len(ready), AT_ONCE):
            with self.app.reading() as work:
                batch = envelopes(work, ready[start : start + AT_ONCE])
            try:
                for envelope in batch:
                    self._send(envelope)
                    if stopping() or time.monotonic() > until or self._in_a_row >= REFUSALS_IN_A_ROW:
                        return True
            finally:
                self._record()
        return bool(ready)

    def _ready(self) -> list[int]:
        with self.app.reading() as work:
            choice = next_letters(work, self._refused)
            failing = alerts.outages(work)
            is_mended = "account" in failing and not undelivered.account_is_refused(work)
        if is_mended or choice.is_capped != ("cap" in failing):
            self._note_outages(choice.is_capped, is_mended)
            return choice.letters or self._ready()  # the masters may have been told
        return choice.letters

    def _note_outages(self, is_capped: bool, is_mended: bool) -> None:
        with transaction(self.app) as work:
            if is_mended:
                alerts.end_outage(work, "account")
            if is_capped:
                fault = f"the daily cap of {work.config.outbox.daily_cap} mails is holding letters back"
                log.warning("%s", fault)
                alerts.begin_outage(work, "cap", fault)
            else:
                alerts.end_outage(work, "cap")

    def _send(self, envelope: Envelope) -> None:
        number = envelope.row.id
        try:
            self.mailer.send(envelope.to, envelope.row.message_id, envelope.as_bytes(self.app.config))
        except Refused as refusal:
            with transaction(self.app) as work:
                alerts.end_outage(work, "outbox")
                is_outage = undelivered.refused(work, work.session.get_one(Outgoing, number), refusal)
            if is_outage:
                self._refused.add(number)
                self._in_a_row += 1
        except Unconfirmed as error:
            with transaction(self.app) as work:
                undelivered.put_off(work, work.session.get_one(Outgoing, number), str(error))
            raise
        except MailError:
            with transaction(self.app) as work:  # should this letter be the cause, the others go first next time
                work.session.get_one(Outgoing, number).retry_at = self.app.now()
            raise
        except Exception as error:
            fault = f"it could not be made into a mail ({location_of(error)})"
            with transaction(self.app) as work:
                undelivered.put_off(work, work.session.get_one(Outgoing, number), fault)
        else:
            self._in_a_row = 0
            self._unrecorded.append(envelope.row)
            if not self.mailer.resend_is_idempotent:
                self._record()

    def _record(self) -> None:
        if not self._unrecorded:
            return
        self.mailer.flush()
        sent = {"progress": "sent", "settled_at": self.app.now(), "fault": None}
        with transaction(self.app) as work:
            work.begin_step(Sent([row.message_id for row in self._unrecorded]))
            alerts.end_outage(work, "outbox")
            work.session.execute(update(Outgoing), [sent | {"id": row.id} for row in self._unrecorded])
        for row in self._unrecorded:
            log.info("sent %s", row)
        self._unrecorded.clear()
