"""The record of what a request has changed."""

from collections import defaultdict
from collections.abc import Callable

from gm.model.phases import Phase
from gm.model.value import remark
from gm.service.games.live_game import LiveGame
from gm.store.games import AuditEntry, Member
from gm.text.commands.masking import masked


class Changes:
    def __init__(self) -> None:
        self.any = False
        self._for_players: dict[tuple[LiveGame, Member], list[str]] = defaultdict(list)
        self._deferred: list[tuple[Callable[[LiveGame], None], LiveGame]] = []

    def audit(self, game: LiveGame, master: str, line: str, phase: Phase | None, power: str | None) -> None:
        """Log a GM's line. One given in a power's name is also told to whoever plays it at the time."""
        line = masked(line)
        if power:
            if seat := game.people.seats.get(power):
                self._for_players[game, seat].append(line)
            line = f"BECOME {game.rules.board.definition.titles[power]}: {line}"
        game.work.session.add(AuditEntry(game_id=game.row.id, at=game.work.now(), phase=phase, by=master, line=line))

    def defer(self, step: Callable[[LiveGame], None], game: LiveGame, is_first: bool = False) -> None:
        """For a step that must wait for the last line, as that may take back a vote or set a preference."""
        self._deferred.insert(0 if is_first else len(self._deferred), (step, game))

    def finish(self) -> None:
        for (game, seat), lines in self._for_players.items():
            game.tell([seat], remark("news_acted_for_you", lines=lines))
        for step, game in self._deferred:
            step(game)
