"""The board of 1901, and how values are stored."""

import pytest

from gm.errors import GmError
from gm.model import codec
from gm.model.board import Board
from gm.model.value import Value
from gm.variants import names, rules_for


def test_the_board_has_its_provinces_centres_and_coasts():
    board = Board()
    assert (len(board.passable), len(board.centres)) == (75, 34)
    assert all(one in board.neighbours[other] for one, others in board.neighbours.items() for other in others)
    named = {name: sorted(coast.name for coast in board.coasts[name]) for name in board.passable}
    assert {name: coasts for name, coasts in named.items() if len(coasts) > 1} == {
        "BUL": ["EC", "SC"],
        "SPA": ["NC", "SC"],
        "STP": ["NC", "SC"],
    }


def test_no_two_stored_classes_share_a_name():
    rules_for(names())
    kinds = [Value]
    for kind in kinds:
        kinds.extend(kind.__subclasses__())
    stored = sorted(kind.__name__ for kind in set(kinds) if kind.__module__.startswith("gm."))
    assert not [name for at, name in enumerate(stored) if name in stored[:at]]


@pytest.mark.parametrize(("text", "said"), [('{"format": 99, "value": 1}', "newer release"), ('{"form', "damaged")])
def test_what_cannot_be_opened_says_why(text, said):
    with pytest.raises(GmError, match=said):
        codec.loads(text)
