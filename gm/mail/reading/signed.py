"""The text inside PGP and S/MIME signatures. The signatures themselves are not checked."""

from gm.mail.reading.limits import Unreadable

_DATA = bytes.fromhex("06092a864886f70d010701")  # the object identifier "pkcs7-data"
_SIGNED_DATA = bytes.fromhex("06092a864886f70d010702")
_OCTETS, _WRAPPERS = 0x04, (0xA0, 0x24)
_MOST_CHUNKS = 50_000


def without_pgp_armour(rows: list[str]) -> list[str]:
    """The rows of a clear-signed text (RFC 4880) as they were before signing."""
    kept = []
    section = ""
    for row in rows:
        mark = row.strip()
        if mark == "-----BEGIN PGP MESSAGE-----":
            raise Unreadable("encrypted")
        if mark == "-----BEGIN PGP SIGNED MESSAGE-----":
            section = "hashes"
        elif mark in ("-----BEGIN PGP SIGNATURE-----", "-----BEGIN PGP PUBLIC KEY BLOCK-----"):
            section = "armour"
        elif section == "armour":
            section = "" if mark.startswith("-----END PGP") else section
        elif section == "hashes" and (not mark or mark.startswith(("Hash:", "Charset:"))):
            section = "hashes" if mark else "signed"
        else:
            kept.append(row.removeprefix("- ") if section else row)
    return kept


def smime_content(data: bytes) -> bytes:
    """The mail wrapped in an opaque S/MIME signature (RFC 5652), which may come in chunks."""
    start = data.find(_DATA, 0, 400)
    if _SIGNED_DATA not in data[:32] or start < 0:
        raise Unreadable("encrypted")
    at, chunks = start + len(_DATA), []
    for _ in range(_MOST_CHUNKS):
        if at + 2 > len(data) or data[at] not in (_OCTETS, *_WRAPPERS):
            break
        tag, length = data[at : at + 2]
        at += 2
        if length & 0x80:
            digits = length & 0x7F
            length, at = int.from_bytes(data[at : at + digits]), at + digits
        if tag == _OCTETS:
            chunks.append(data[at : at + length])
            at += length
        elif chunks:
            break  # the certificates
    return b"".join(chunks)
