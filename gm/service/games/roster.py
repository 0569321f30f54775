"""The people in a game."""

from collections.abc import Sequence

from gm.mail.addresses import is_same_mailbox
from gm.model.view import MASTER, PUBLIC
from gm.service.context import Work
from gm.store.games import Game, Member


def is_present(work: Work, member: Member) -> bool:
    """A master is only while the configuration names them."""
    return not member.departure and (member.role != "master" or member.address in work.config.masters)


class Roster:
    def __init__(self, work: Work, game: Game, powers: Sequence[str]) -> None:
        self._work, self._game, self._powers = work, game, powers

    @property
    def present(self) -> list[Member]:
        """Those who are in the game now, in the order in which they came."""
        return [member for member in self._game.members if not member.departure]

    @property
    def seats(self) -> dict[str, Member]:
        held = {member.power: member for member in self.present}
        return {power: held[power] for power in self._powers if power in held}

    @property
    def audience(self) -> list[Member]:
        """Everyone but the masters."""
        return [member for member in self.present if member.role != "master"]

    @property
    def masters(self) -> list[Member]:
        return [self.master(address) for address in self._work.config.masters]

    @property
    def impartial_masters(self) -> list[Member]:
        """Those who may know the game's secrets: they take no part in it. Practice games have no GM."""
        playing = {member.address for member in self.audience}
        return [] if self._game.practice else [master for master in self.masters if master.address not in playing]

    @property
    def readers(self) -> list[Member]:
        """All who get the reports. A master who takes part gets them only in that part."""
        return [*self.audience, *self.impartial_masters]

    def master(self, address: str) -> Member:
        """Masters come from the configuration; each gets a row when the game first needs one."""
        found = (member for member in self.with_role("master") if member.address == address)
        return next(found, None) or self.admit(Member(role="master", address=address))

    def with_role(self, role: str) -> list[Member]:
        return [member for member in self.present if member.role == role]

    def at(self, address: str) -> list[Member]:
        """The places that an address has in the game, other than a master's."""
        return [member for member in self.audience if member.address == address]

    def is_anothers(self, address: str, member: Member) -> bool:
        """Whether the address is a master's, or that of someone in the game other than the member."""
        others = (one for other in self.audience if other is not member for one in (other.address, *other.aliases))
        taken = (*self._work.config.masters, *others)
        if is_same_mailbox(address, member.address):  # one person may hold several seats, each with its +tag
            return address != member.address and address in taken
        return any(is_same_mailbox(address, one) for one in taken)

    def place_of(self, address: str) -> Member | None:
        """The one that counts most: a present one before a past one, and a seat before any other."""
        places = (member for member in reversed(self._game.members) if member.address == address)
        return min(places, key=lambda one: (bool(one.departure), one.role != "player"), default=None)

    def admit(self, member: Member) -> Member:
        self._game.members.append(member)
        self._work.session.flush()
        return member


def reader_of(member: Member) -> str:
    return MASTER if member.role == "master" else member.power or PUBLIC
