"""Mails as clients make them."""

import base64
import quopri
import re
import textwrap
from html import escape
from zlib import crc32

from gm.mail.reading import read

ORDERS = ("A Vie - Gal", "F Tri - Alb", "A Bud S A Vie - Gal")
OURS = """\
Your orders for Fall 1903 in the game danube have arrived.

They stand until the deadline, Friday at 18:00. To change one, reply and write it again, such as
A Vie - Tyr

Your order form:

A VIE H
F TRI - ADR
A BUD S A SER - RUM
"""
WROTE = "On Thu, 9 Apr 2026 at 07:31, Gamesmaster <gm@example.org> wrote:"
FIELDS = (
    "From: Gamesmaster <gm@example.org>",
    "Sent: Thursday, April 9, 2026 7:31 AM",
    "To: Austria <austria@example.org>",
    "Subject: danube: Fall 1903",
)


def part(text, kind="text/plain", charset="utf-8", encoding="8bit", label=None, more="", name=None):
    data = text if isinstance(text, bytes) else text.encode(charset)
    data = {"base64": base64.encodebytes, "quoted-printable": quopri.encodestring}.get(encoding.lower(), bytes)(data)
    head = f'Content-Type: {kind}; charset="{label or charset}"{more}\nContent-Transfer-Encoding: {encoding}\n'
    if name is not None:
        head += f'Content-Disposition: attachment; filename="{name}"\n'
    return head.encode() + b"\n" + data


def html(markup, **options):
    return part(markup, "text/html", **options)


def multipart(kind, *parts):
    mark = b"--cut%08x" % crc32(b"".join(parts))
    head = f'Content-Type: multipart/{kind}; boundary="{mark[2:].decode()}"\n\n'.encode()
    return head + b"".join(mark + b"\n" + each + b"\n" for each in parts) + mark + b"--\n"


def mail(content, **headers):
    usual = {"From": "Austria <austria@example.org>", "To": "gm@example.org", "Subject": "Re: danube: Fall 1903"}
    given = usual | {name.replace("_", "-"): value for name, value in headers.items()}
    head = "".join(f"{name}: {value}\n" for name, value in given.items() if value is not None)
    return head.encode() + (content if isinstance(content, bytes) else part(content))


def new_text(content, ours=(OURS,)):
    return read(mail(content)).new_text(ours)


def written(content, ours=(OURS,)):
    """The new lines that are not blank."""
    return tuple(line.strip() for line in new_text(content, ours).lines if line)


def rows(*texts):
    return "\n".join(texts) + "\n"


def marked(text, mark="> "):
    return "\n".join(mark + row for row in text.splitlines())


def divs(*texts):
    return "".join(f"<div>{escape(text) or '<br>'}</div>" for text in texts)


def as_html(text):
    """A quoted mail as a client embeds it, be it HTML already or plain text."""
    if body := re.search(r"<body[^>]*>(.*)</body>", text, re.DOTALL):
        return body[1]
    return "<br>\n".join(escape(row) for row in text.splitlines())


def wrapped(text, width):
    return "\n".join(textwrap.fill(row, width, break_on_hyphens=False) for row in text.splitlines())


def gmail(new, quoted):
    return html(
        f'<div dir="ltr">{divs(*new)}</div><br><div class="gmail_quote"><div class="gmail_attr">{escape(WROTE)}<br>'
        f'</div><blockquote class="gmail_quote" style="border-left:1px solid">{as_html(quoted)}</blockquote></div>',
        encoding="quoted-printable",
    )


def apple(new, quoted):
    return html(
        f'<html><body>{divs(*new)}<div><br><blockquote type="cite">{escape(WROTE)}<br><br></blockquote></div>'
        f'<blockquote type="cite"><div>\ufeff{as_html(quoted)}</div></blockquote></body></html>'
    )


def outlook_desktop(new, quoted):
    words = "".join(f'<p class="MsoNormal">{escape(row)}<o:p></o:p></p>' for row in new)
    fields = "<br>\n".join("<b>{}:</b>{}".format(*escape(row).split(":", 1)) for row in FIELDS)
    return html(
        f'<html><body>{words}<div style="border:none;border-top:solid #E1E1E1 1.0pt"><p class="MsoNormal">{fields}</p>'
        f'</div><p class="MsoNormal">&nbsp;</p>{as_html(quoted)}</body></html>',
        encoding="base64",
    )


def outlook_web(new, quoted):
    return html(
        f'{divs(*new)}<hr><div id="divRplyFwdMsg">{"<br>".join(map(escape, FIELDS))}<div>&nbsp;</div></div>'
        f'<div class="BodyFragment"><div class="PlainText">{as_html(quoted)}</div></div>'
    )


def yahoo(new, quoted):
    return html(f'{divs(*new)}<div class="yahoo_quoted">{divs(WROTE, "")}<div>{as_html(quoted)}</div></div>')


def proton(new, quoted):
    return html(
        f'{divs(*new)}<div class="protonmail_quote">{escape(WROTE)}<br>'
        f'<blockquote class="protonmail_quote" type="cite">{as_html(quoted)}</blockquote></div>',
        encoding="base64",
    )


def samsung(new, quoted):
    heading = ("-------- Original message --------", *FIELDS)
    run_together = "".join(new) + "\n" + " ".join(heading) + quoted.replace("\n", "")
    return multipart("alternative", part(run_together), html(divs(*new, "", *heading, "") + as_html(quoted)))


def gmx(new, quoted):
    fields = ("Gesendet: Donnerstag, 9. April 2026 um 07:31", "Von: gm@example.org", "An: austria@example.org")
    return html(
        f'{divs(*new)}<div name="quote">{divs(*fields)}<div name="quoted-content">{as_html(quoted)}</div></div>'
    )


def thunderbird_below(new, quoted):
    return html(
        f'<div class="moz-cite-prefix">On 09/04/2026 07:31, Gamesmaster wrote:<br></div><blockquote type="cite">'
        f"{as_html(quoted)}</blockquote><p>{'<br>'.join(map(escape, new))}</p>"
    )


def thunderbird_flowed(new, quoted):
    flowed = "\n".join(wrapped(row.rstrip(), 60).replace("\n", " \n") for row in quoted.splitlines())
    return part(rows(WROTE, marked(flowed), "", *new), more="; format=flowed")


def plain_above(new, quoted):
    return part(rows(*new, "", WROTE, "", marked(wrapped(quoted, 50))), encoding="quoted-printable")


def mutt_below(new, quoted):
    return part(rows(WROTE, marked(quoted), "", *new))


def wrapped_after_marking(new, quoted):
    return part(rows(*new, "", WROTE, wrapped(marked(quoted), 66)))


def outlook_plain(new, quoted):
    return part(rows(*new, "", "-----Original Message-----", *FIELDS, "", wrapped(quoted, 72)))


def yahoo_plain(new, quoted):
    return part(rows(*new[:-1], f"{''.join(new[-1:])}    {WROTE}  ", " ", " " + quoted))


HTML_CLIENTS = (gmail, apple, outlook_desktop, outlook_web, yahoo, proton, samsung, gmx, thunderbird_below)
PLAIN_CLIENTS = (thunderbird_flowed, plain_above, mutt_below, wrapped_after_marking, outlook_plain, yahoo_plain)
CLIENTS = HTML_CLIENTS + PLAIN_CLIENTS
