"""Some of one player's mail, unpacked so that it can be read without a mail program."""

from pathlib import Path

from gm.demo.players import Player, body
from gm.model.phases import MOVEMENT


def write_samples(player: Player, folder: Path) -> dict[str, Path]:
    """The welcome, and the last round of moves from orders to report. Each file goes by its name."""
    latest = {mail.kind: mail for mail in player.mails if mail.phase.endswith(MOVEMENT)}
    files = {f"{kind}.txt": body(mail.open(), "plain").encode() for kind, mail in latest.items()}
    report = latest["report"].open()
    page = body(report, "html")
    for part in report.walk():
        if part.get_content_type() == "image/png":
            files["map.png"] = part.get_content()
            page = page.replace(f"cid:{part['Content-ID'].strip('<>')}", "map.png")
    files["report.html"] = page.encode()
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return {name: folder / name for name in files}
