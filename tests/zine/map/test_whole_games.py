"""A few of the games of the `reshaping` benchmark."""

import pytest

from gm.model.board import Board
from gm.zine.map.history import follow
from tests.variants.seismic.random_quakes import random_history
from tests.zine.map.judging import assert_drawn_as, assert_things_stand_in_their_provinces, fleets_astray


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
def test_twenty_phases_of_quakes_never_need_the_overlay(seed):
    geometry = None
    for changes in random_history(seed, 20):
        geometry = follow("standard", geometry, changes)
        assert not geometry.fault
    shapes, board = geometry.usable(), Board(changes.redrawn)
    assert_drawn_as(shapes, board)
    assert_things_stand_in_their_provinces(shapes, board)
    assert not fleets_astray(shapes, board)
