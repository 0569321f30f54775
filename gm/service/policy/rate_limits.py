"""How often people may guess at a secret, or do things that cost others something."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete

from gm.mail.addresses import mailbox
from gm.model.value import Refusal
from gm.service.context import Work
from gm.service.lengths import DAY, HOUR
from gm.service.policy import ranks
from gm.store.games import Member, RateCounter
from gm.store.mail import Rank


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    period: timedelta

    def is_reached(self, work: Work, who: object) -> bool:
        counter = self._counter(work, who)
        return counter is not None and counter.count >= self.most

    def count(self, work: Work, who: object) -> None:
        if counter := self._counter(work, who):
            counter.count += 1
        else:
            work.session.execute(delete(RateCounter).where(RateCounter.until <= work.now()))
            work.session.merge(RateCounter(name=f"{self.name} {who}", count=1, until=work.now() + self.period))

    def allows(self, work: Work, who: object) -> bool:
        """Count one more try, if there is room for it."""
        if self.is_reached(work, who):
            return False
        self.count(work, who)
        return True

    def _counter(self, work: Work, who: object) -> RateCounter | None:
        counter = work.session.get(RateCounter, f"{self.name} {who}")
        work.session.info[self.name] = counter  # each spam asks again, and the session forgets what nobody holds
        # One that lasts much longer than its period was begun by a clock that has since gone back.
        return counter if counter and work.now() < counter.until <= work.now() + 2 * self.period else None


def check(work: Work, *limits: tuple[Limit, object]) -> None:
    """Each limit comes with whom it is for. Raises a `Refusal` that names the first to be reached."""
    for limit, who in limits:
        if limit.is_reached(work, who):
            raise Refusal("policy_limit", limit=limit)


def spend(work: Work, *limits: tuple[Limit, object]) -> None:
    """Check the limits, and count one more against each."""
    check(work, *limits)
    for limit, who in limits:
        limit.count(work, who)


WRONG_PASSWORDS = Limit("password", 5, HOUR)  # for one seat
IDLE_STRANGER = Limit("stranger", 3, DAY)  # answers to one unknown address whose mail asks nothing
OTHER_WRITER = Limit("other-writer", 3, 90 * DAY)  # mails with a member's key, from one unknown address in one phase
PRESS = Limit("press", 100, DAY)  # from one seat
LETTERS = Limit("letter", 10, DAY)  # from one member to the GM, without PRESS TO GM
ONLOOKERS_PRESS = Limit("onlooker-press", 5, DAY)  # from one mailbox, however often it leaves and signs up
ALL_ONLOOKERS_PRESS = Limit("all-onlooker-press", 20, DAY)
UNASKED_PRESS = Limit("unasked-press", 20, DAY)  # to one mailbox that was signed up without proof and has not replied
SIGN_UPS = Limit("sign-up", 20, DAY)  # by one mailbox
MOVES_OF_ADDRESS = Limit("address", 5, DAY)  # by one seat
INVITATIONS = Limit("invitation", 2, DAY)  # to one new address
PRACTICE_GAMES = Limit("practice", 3, DAY)  # started by one mailbox
ALL_PRACTICE_GAMES = Limit("all-practice", 50, DAY)

FEWEST_FRUITLESS = 20
MOST_IDLE = 10
CAP_FOR_ONE_IDLE = 45
MOST_ONLOOKERS = 100  # watchers and standbys in one game
FEWEST_FOR_STRANGERS = 200  # answers a day that may wait their turn, however low the daily cap is


def keyless_answers(work: Work) -> Limit:
    """To one mailbox that is no player's or GM's."""
    return Limit("keyless", max(work.config.limits.unsigned_answers_per_hour // 3, 1), DAY)


def fruitless_mails(work: Work) -> Limit:
    """Answers that quote one member's mail which changes nothing, in one day of one phase."""
    return Limit("idle", max(work.config.limits.answers_per_hour // 10, FEWEST_FRUITLESS), DAY)


def idle_strangers(work: Work) -> Limit:
    """Answers to all mail that asks nothing. Under a low cap, they leave most of the strangers' room to the others."""
    cap = work.config.outbox.daily_cap
    return Limit("all-strangers", min(MOST_IDLE, cap // CAP_FOR_ONE_IDLE or 1) if cap else MOST_IDLE, DAY)


def strangers_answers(work: Work) -> Limit | None:
    """To all strangers who ask something. More could never be sent."""
    cap = work.config.outbox.daily_cap
    return Limit("all-keyless", max(cap, FEWEST_FOR_STRANGERS), DAY) if cap else None


def spend_press(work: Work, member: Member) -> None:
    """For each message that gm passes on, to whomever."""
    if ranks.of_member(member) <= Rank.MASTER:
        spend(work, (PRESS, member.id))
    else:
        spend(work, (ONLOOKERS_PRESS, mailbox(member.address)), (ALL_ONLOOKERS_PRESS, ""))
