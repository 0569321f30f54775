"""Bytes to characters, whatever the label says."""

import codecs
import re
from contextlib import suppress

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ALIASES = {"unicode-1-1-utf-7": "utf-7", "windows-874": "cp874", "iso-8859-8-i": "iso-8859-8", "gb_2312-80": "gbk"}
# Mail labelled with the first of each pair is often written in the second, which extends it.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "big5": "cp950",
    "tis-620": "cp874",
}
# Python also has codecs that no mail uses, such as punycode and EBCDIC: they would garble plain letters.
_MAIL_CODECS = re.compile(r"iso8859|iso2022|cp(?:125\d|437|85\d|866|874|9[345]\d)|koi8|mac-|gb|big5|euc|shift|utf-7")
_WESTERN = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") for byte in range(0x80, 0x100)}
# Dashes, quotes, arrows and hard spaces in UTF-8 that something on the way read as Western text.
_GARBLED = {
    sign.encode().decode(codec): sign for sign in "–—‘’“•…→⇒\u00a0\u200b\u202f" for codec in ("cp1252", "latin-1")
}
# No mail means these control characters: they are Windows' quotes, bullets and dashes under an ISO label.
_GARBLED |= {chr(byte): _WESTERN[0xDC00 + byte] for byte in range(0x91, 0x98)}
_GARBLED_SIGN = re.compile("|".join(_GARBLED))


def decode(data: bytes, label: str = "") -> str:
    """The text of `data`. What the bytes themselves show counts for more than the label."""
    text = data.decode(wide, "replace") if (wide := _wide_codec(data)) else _decode_narrow(data, _codec(label))
    text = text.encode(errors="replace").decode()  # UTF-7 can spell half a surrogate pair, which cannot be stored
    return _GARBLED_SIGN.sub(lambda sign: _GARBLED[sign[0]], text)


def _wide_codec(data: bytes) -> str | None:
    for bom, codec in _BOMS:
        if data.startswith(bom):
            return codec
    start = data[:400]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _codec(label: str) -> str | None:
    label = label[:40].strip("\"' ").lower().removeprefix("x-")
    try:
        name = codecs.lookup(_ALIASES.get(label, label)).name
    except (LookupError, ValueError):
        return None
    name = _SUPERSETS.get(name, name)
    return name if _MAIL_CODECS.match(name) else None


def _decode_narrow(data: bytes, labelled: str | None) -> str:
    # Seven-bit text is valid UTF-8 whatever it means; other text hardly ever is by chance.
    for codec in (labelled, "utf-8") if data.isascii() else ("utf-8", labelled):
        if codec:
            with suppress(ValueError):
                return data.decode(codec)
    return data.decode("utf-8", "surrogateescape").translate(_WESTERN)
