"""SVG to a PNG that is small enough to mail."""

from io import BytesIO
from pathlib import Path

FONTS = Path(__file__).with_name("fonts")


def render(svg: str) -> bytes:
    """Only the packaged fonts are used, so the picture is the same on every machine."""
    import resvg_py
    from PIL import Image

    full = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_dirs=[str(FONTS)])
    small = BytesIO()
    with Image.open(BytesIO(bytes(full))) as picture:
        picture.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(small, "PNG")
    return small.getvalue()
