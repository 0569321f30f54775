"""The storm on the map."""

from collections.abc import Iterator

from gm.model.marks import Bolt, Link, Mark, Shade, Token
from gm.model.value import remark
from gm.model.view import View
from gm.variants.lightning.storm import Chain, Charged, EarthLink, Strike, Struck


def storm_marks(view: View) -> Iterator[Mark]:
    """Earth is shown only where lightning came down on it."""
    strikes = {event.province: event for event in view.events if isinstance(event, Struck)}
    for strike in strikes.values():
        if not strike.grounded:
            yield Shade(remark("map_lightning_struck"), strike.province, "glow")
        if strike.earth:
            yield Token(remark("map_lightning_earth"), strike.province, "earth", count=strike.earth)
    for event in view.events:
        if isinstance(event, Charged) and event.to in strikes:
            piece, grounded = event.piece, strikes[event.to].grounded
            match event.extra:
                case Strike(to):
                    yield Bolt(remark("map_lightning_bolt", grounded=grounded), piece, to, failed=grounded)
                case Chain(to):
                    yield Link(remark("map_lightning_chain"), piece, to, tone="poor")
                case EarthLink(to):
                    yield Link(remark("map_lightning_link"), piece, to, tone="good")
