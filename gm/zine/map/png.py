"""SVG to a PNG that is small enough to mail."""

from io import BytesIO
from pathlib import Path

FONTS = Path(__file__).with_name("fonts")
MOST_BYTES = 220_000  # in base64, and with the text and the HTML, a mail then stays under 400 kB
PALETTES = (256, 128, 96, 64)


def render(svg: str) -> bytes:
    """Only the packaged fonts are used, so the picture is the same on every machine."""
    import resvg_py
    from PIL import Image

    full = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_dirs=[str(FONTS)])
    picture = Image.open(BytesIO(bytes(full))).convert("RGB")
    for colours in PALETTES:
        small = BytesIO()
        picture.quantize(colours, Image.Quantize.FASTOCTREE).save(small, "PNG")
        if small.tell() <= MOST_BYTES:
            break
    return small.getvalue()
