"""The tables of press that has been passed on: what was said, and who has it."""

from datetime import datetime
from typing import Literal

from sqlalchemy import JSON, ForeignKey, String
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gm.model.phases import Phase
from gm.store.database import Base
from gm.store.games import Member

Reach = Literal["powers", "all_but", "everyone", "writer", "readers"]
"""How press was addressed. The last two are those of a reply: the writer of what it answers, or all who had that."""


class PressItem(Base):
    """One message, kept once however many got it."""

    __tablename__ = "press"

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"))
    first_id: Mapped[int | None] = mapped_column(ForeignKey("press.id"), index=True)  # of its thread, if it is a reply
    member_id: Mapped[int | None] = mapped_column(ForeignKey("members.id"))  # its writer; none for a GM at the shell
    writer: Mapped[str]  # a power, MASTER or PUBLIC
    signed: Mapped[bool]
    reach: Mapped[Reach] = mapped_column(String)
    powers: Mapped[list[str]] = mapped_column(JSON)  # that it names as readers or, for all_but, leaves out
    phase: Mapped[Phase | None]
    at: Mapped[datetime]
    run: Mapped[int] = mapped_column(default=0)  # how many quick replies in a row end with this one
    text: Mapped[str]  # erased with the other mail of its age

    member: Mapped[Member | None] = relationship()
    first: Mapped["PressItem | None"] = relationship(remote_side=[id], viewonly=True)
    copies: Mapped[list["PressCopy"]] = relationship(back_populates="item", order_by="PressCopy.id")

    @property
    def thread_id(self) -> int:
        return self.first_id or self.id


class PressCopy(Base):
    """A message as one person has it: as a letter from gm or, for its writer, as the mail that they sent."""

    __tablename__ = "press_copies"

    id: Mapped[int] = mapped_column(primary_key=True)
    item_id: Mapped[int] = mapped_column(ForeignKey("press.id"), index=True)
    member_id: Mapped[int] = mapped_column(ForeignKey("members.id"), index=True)
    token: Mapped[str | None] = mapped_column(index=True)  # the key in the letter's subject; the writer's has none
    message_id: Mapped[str | None] = mapped_column(index=True)

    item: Mapped[PressItem] = relationship(back_populates="copies")
    member: Mapped[Member] = relationship()
