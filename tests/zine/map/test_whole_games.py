"""A few of the games of the `reshaping` benchmark, and the end of another."""

import pytest

from gm.model.board import Board
from gm.zine.map.history import follow
from gm.zine.map.reshape import finishing
from gm.zine.map.reshape.places import Places
from tests.variants.seismic.random_quakes import random_history
from tests.zine.map.judging import assert_drawn_as, assert_things_stand_in_their_provinces, fleets_astray
from tests.zine.map.late_map import late_map


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
def test_twenty_phases_of_quakes_never_need_the_overlay(seed, monkeypatch):
    """Finding places for names and pieces would take a third of the time, and has no bearing on the borders."""
    geometry = follow("standard", None, None)
    for finder in "places_in", "places_outside":
        monkeypatch.setattr(finishing, finder, lambda *_: Places({}, [], [], [], {}))
    for changes in random_history(seed, 20):
        geometry = follow("standard", geometry, changes)
        assert not geometry.fault
    assert_drawn_as(geometry.usable(), Board(changes.redrawn))


def test_in_1910_names_and_pieces_stand_in_their_provinces():
    geometry, board = late_map()
    assert_drawn_as(shapes := geometry.usable(), board)
    assert_things_stand_in_their_provinces(shapes, board)
    assert not fleets_astray(shapes, board)
