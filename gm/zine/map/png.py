"""SVG to a PNG that is small enough to mail."""

import re
from heapq import nlargest
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

FONTS = Path(__file__).with_name("fonts")
MOST_BYTES = 220_000  # in base64, and with the text and the HTML, a mail then stays under 400 kB
PALETTES, MOST_NAMED = (256, 72, 40, 12), 128
LARGE = 2_500_000  # pixels. Only a large diagram has more. It takes the smallest palette, and then fewer pixels
SCALES = 1, 0.92, 0.84, 0.76, 0.64


def render(svg: str) -> bytes:
    """Only the packaged fonts are used, so the picture is the same on every machine."""
    import resvg
    from PIL import Image

    options = resvg.usvg.Options.default()
    options.load_fonts_dir(str(FONTS))
    full = resvg.render(resvg.usvg.Tree.from_str(svg, options), transform=(1, 0, 0, 0, 1, 0))
    picture = Image.open(BytesIO(full)).convert("RGB")
    is_large = picture.width * picture.height > LARGE
    for colours, scale in product(PALETTES[-1:], SCALES) if is_large else product(PALETTES, [1]):
        small, size = BytesIO(), (round(picture.width * scale), round(picture.height * scale))
        _reduced(picture.resize(size, Image.Resampling.HAMMING), colours, svg).save(small, "PNG")
        if small.tell() <= MOST_BYTES:
            break
    return small.getvalue()


def _reduced(picture: "Picture", colours: int, svg: str) -> "Picture":
    """A small palette has the commonest colours, and those that the SVG names, such as a power's with one unit."""
    from PIL import Image

    if colours + MOST_NAMED > 256:
        return picture.quantize(colours, Image.Quantize.FASTOCTREE)
    named = sorted(set(re.findall(r'"#([0-9a-fA-F]{6})"', svg)))[:MOST_NAMED]
    sample = picture.resize((picture.width // 3, picture.height // 3), Image.Resampling.NEAREST)
    counted = cast("list[tuple[int, tuple[int, ...]]]", sample.getcolors(sample.width * sample.height))
    palette = Image.new("P", (1, 1))
    palette.putpalette(b"".join(bytes(rgb) for _, rgb in nlargest(colours, counted)) + bytes.fromhex("".join(named)))
    return picture.quantize(palette=palette, dither=Image.Dither.NONE)
