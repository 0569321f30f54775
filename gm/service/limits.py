"""How often people may try things that are guesswork, or that cost others something."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete
from sqlalchemy.orm import Session

from gm.store.games import Tally


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    period: timedelta

    def is_reached(self, session: Session, who: object, now: datetime) -> bool:
        tally = session.get(Tally, f"{self.name} {who}")
        return tally is not None and tally.until > now and tally.count >= self.most

    def count(self, session: Session, who: object, now: datetime) -> None:
        tally = session.get(Tally, f"{self.name} {who}")
        if tally is not None and tally.until > now:
            tally.count += 1
        else:
            session.execute(delete(Tally).where(Tally.until <= now))
            session.add(Tally(name=f"{self.name} {who}", count=1, until=now + self.period))

    def allows(self, session: Session, who: object, now: datetime) -> bool:
        """Count one more try, if there is room for it."""
        if self.is_reached(session, who, now):
            return False
        self.count(session, who, now)
        return True


HOUR, DAY = timedelta(hours=1), timedelta(days=1)

WRONG_PASSWORDS = Limit("password", 5, HOUR)  # for one seat
IDLE_STRANGER = Limit("stranger", 3, DAY)  # answers to an unknown address whose mail holds no command
PRESS = Limit("press", 100, DAY)  # from one seat
SIGN_UPS = Limit("sign-up", 20, DAY)  # by one address
MOVES_OF_ADDRESS = Limit("address", 5, DAY)  # by one seat
PRACTICE_GAMES = Limit("practice", 3, DAY)  # started by one address
ALL_PRACTICE_GAMES = Limit("all-practice", 50, DAY)
