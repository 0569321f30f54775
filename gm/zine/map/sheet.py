"""A map while it is laid out: figures in layers, and a legend entry for each kind that is used."""

from typing import Any, Literal, NamedTuple, get_args

from gm.model.value import Remark, remark
from gm.zine.map.curves import Curve, xy
from gm.zine.map.placement import Placement
from gm.zine.map.shapes import Point, Shapes

Layer = Literal["routes", "ground", "lines", "pieces", "notes"]

SAMPLE = Curve.arc(-26, 22)


class Figure(NamedTuple):
    """A call of the macro `shape` in templates/map/figures.svg."""

    shape: str
    facts: dict[str, Any]
    at: str = ""


class Entry(NamedTuple):
    legend: Remark
    sample: tuple[Figure, ...]


class Lettering(NamedTuple):
    """Where a province's name is written, and how large."""

    province: str
    at: Point
    size: float
    is_repeat: bool = False


class Sheet:
    def __init__(self, shapes: Shapes) -> None:
        self.shapes, self.placement = shapes, Placement(shapes)
        self.layers: dict[Layer, list[Figure]] = {layer: [] for layer in get_args(Layer)}
        self.lettering: list[Lettering] = []
        self.entries: list[Entry] = []

    def add_figure(self, layer: Layer, shape: str, at: Point, legend: Remark | None = None, **facts: Any) -> None:
        self.layers[layer].append(Figure(shape, facts, xy(at)))
        if legend:
            self.add_to_legend(legend, Figure(shape, facts))

    def tether(self, at: Point, radius: float, province: str) -> None:
        """Something that found no room inside its province is tied to a dot that is."""
        if not self.shapes.plainly_holds(province, at):
            self.add_tether(at, radius, province)

    def add_tether(self, at: Point, radius: float, province: str) -> None:
        self.add_line("tether", self.placement.tether(at, radius, province), remark("map_tether"), "notes")

    def add_line(self, shape: str, curve: Curve, legend: Remark, layer: Layer = "lines", **facts: Any) -> None:
        self.layers[layer].append(Figure(shape, {"curve": curve, **facts}))
        self.add_to_legend(legend, Figure(shape, {"curve": SAMPLE, **facts}))

    def add_to_legend(self, legend: Remark, *sample: Figure) -> None:
        if all(entry.legend != legend for entry in self.entries):
            self.entries.append(Entry(legend, sample))
