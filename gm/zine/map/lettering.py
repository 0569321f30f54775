"""Writes the names of the provinces."""

from collections.abc import Iterator
from itertools import product, starmap
from typing import NamedTuple

from gm.model.events import Captured
from gm.model.view import View
from gm.zine.map.curves import xy
from gm.zine.map.shapes import name_spots
from gm.zine.map.sheet import Lettering, Sheet

NAME = 12  # how far from its middle a name's tether begins
LARGER, REPEATED, SMALLEST = (1.5, 1.38, 1.26, 1.14), (1.14, 1), 0.86  # sizes, where a printed name has 1


class Name(NamedTuple):
    province: str
    label: str
    at: str
    terrain: str
    centre: bool
    owner: str | None
    captured: bool
    size: float = 1


def draw_names(sheet: Sheet, enlarge: bool) -> None:
    """Players cannot know a redrawn map by heart, so its names can be enlarged to the room that pieces have left."""
    shapes, placement = sheet.shapes, sheet.placement
    for province, places in shapes.places.items():
        at, is_centre = places["name"], province in shapes.definition.centres
        larger = placement.place_name(province, at, 15, LARGER, is_centre) if enlarge else None
        sheet.lettering.append(Lettering(province, *larger or (at, 1)))
    for province, at in ((province, at) for province, places in shapes.repeats.items() for at in places):
        found = placement.place_name(province, at, 10, REPEATED) if enlarge else None
        found = found or placement.place_name(province, at, 40, [SMALLEST])
        if found or placement.is_free(at, 6):
            sheet.lettering.append(Lettering(province, *found or (at, SMALLEST), is_repeat=True))


def names(sheet: Sheet, view: View) -> Iterator[Name]:
    state, captured = view.state, {event.province for event in view.events if isinstance(event, Captured)}
    for code, at, size, is_repeat in sheet.lettering:
        province = sheet.shapes.definition.provinces[code]
        label = province.label or (code if province.kind == "sea" else code.title())
        terrain = "closed" if province.kind == "impassable" else province.kind
        is_centre = code in state.board.centres and not is_repeat
        yield Name(code, label, xy(at), terrain, is_centre, state.centres.get(code), code in captured, size)


def tether_names(sheet: Sheet) -> None:
    """In a close-up, all that is in sight of a province may be too narrow for its name. Only a shore may be crossed."""
    shapes, seas = sheet.shapes, sheet.shapes.definition.seas
    for province, places in shapes.places.items():
        spots = name_spots(places["name"], province in shapes.definition.centres)
        alike = (other for other in shapes.places if other != province and (other in seas) == (province in seas))
        if not shapes.contains(province, places["name"]) or any(starmap(shapes.contains, product(alike, spots))):
            sheet.add_tether(places["name"], NAME, province)
