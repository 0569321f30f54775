"""All the games at a glance. It needs neither the judge nor the grammars, so it is quick with a thousand games."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gm.service.game.house import House
from gm.service.post.office import Office
from gm.store.games import Game, Member, Sheet, Turn

_SEATS = (
    select(
        Member.game_id,
        func.count().label("players"),
        func.group_concat(Member.power).label("seated"),
        func.group_concat(Member.power).filter(Member.misses > 0).label("missing"),
        func.group_concat(Member.power).filter(Member.bounced_at.is_not(None)).label("bouncing"),
    )
    .where(Member.role == "player", Member.departure.is_(None))
    .group_by(Member.game_id)
    .subquery()
)
_HEARD = select(func.group_concat(Sheet.power)).where(Sheet.turn_id == Game.turn_id, Sheet.is_heard).scalar_subquery()
_GLANCES = (
    select(Game, Turn.phase, Turn.awaited, _SEATS.c.players, _HEARD, *_SEATS.c["seated", "missing", "bouncing"])
    .outerjoin_from(Game, Turn, Turn.id == Game.turn_id)
    .outerjoin(_SEATS, (_SEATS.c.game_id == Game.id) & (Game.stage != "over"))
)


@dataclass(frozen=True)
class Glance:
    """One game in a list of many. No position is read for it."""

    game: Game
    phase: str | None
    deadline: datetime | None
    players: int
    unheard: list[str]
    vacant: list[str]
    missing: list[str]  # missed the last deadline
    bouncing: list[str]
    is_overdue: bool

    @property
    def needs_attention(self) -> bool:
        troubles = self.vacant or self.missing or self.bouncing or self.is_overdue or self.game.stage == "paused"
        return bool(troubles) and self.game.stage != "over" and not self.game.practice

    def as_json(self) -> dict[str, Any]:
        return {
            "game": self.game.name,
            "stage": self.game.stage,
            "next": self.phase,
            "deadline": self.deadline and self.deadline.isoformat(),
            "late": self.unheard,
            "needs_attention": self.needs_attention,
        }


def glances(session: Session, now: datetime, *where: Any) -> list[Glance]:
    """Those that need attention come first, and finished games last."""
    found = []
    for row in session.execute(_GLANCES.where(*where)):
        game, phase, awaited, players, *lists = row
        heard, seated, missing, bouncing = map(_powers_in, lists)
        awaited = awaited if phase and game.stage != "over" else []
        glance = Glance(
            game,
            phase,
            game.deadline and game.deadline.astimezone(House.loads(game.house).clock),
            players or 0,
            [power for power in awaited if power in seated and power not in heard],
            [power for power in awaited if power not in seated],
            [power for power in awaited if power in missing],
            bouncing,
            game.stage == "running" and game.deadline is not None and game.deadline < now,
        )
        found.append(glance)
    return sorted(found, key=lambda one: (not one.needs_attention, one.game.stage == "over", one.game.name))


def _powers_in(joined: str | None) -> list[str]:
    return joined.split(",") if joined else []


def overview(office: Office, session: Session) -> str:
    return office.words.render("mail/overview.txt", glances=glances(session, office.now()))
