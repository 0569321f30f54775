import pytest

from gm.mail.reading import NewText
from tests.mail.reading.clients import (
    CLIENTS,
    FIELDS,
    HTML_CLIENTS,
    ORDERS,
    OURS,
    WROTE,
    divs,
    gmail,
    html,
    marked,
    new_text,
    outlook_plain,
    outlook_web,
    rows,
    written,
)

every_client = pytest.mark.parametrize("client", CLIENTS)


@every_client
def test_an_untouched_quote_of_our_mail_leaves_only_the_new_lines(client):
    assert (text := new_text(client(ORDERS, OURS))) == NewText(ORDERS)
    assert not (text.marked_as_quoted or text.below_the_end)


@every_client
def test_an_untouched_quote_alone_is_nothing(client):
    assert new_text(client((), OURS)) == NewText()


@pytest.mark.parametrize("client", HTML_CLIENTS)
def test_a_quote_of_our_html_part_is_known_too(client):
    page = "<html><body><h1>The Danube Courier</h1><table><tr><td>A VIE</td><td>H</td></tr></table></body></html>"
    assert new_text(client(ORDERS, page), ours=(OURS, page)) == NewText(ORDERS)


@every_client
def test_a_quote_that_we_do_not_know_is_set_aside(client):
    text = new_text(client(ORDERS, "England says:\n\nF LON - NTH\n"), ours=())
    assert (text.lines, text.set_aside[-1]) == (ORDERS, "F LON - NTH")


@every_client
@pytest.mark.parametrize(
    ("old", "edited"),
    [
        ("A VIE H", "A VIE - Boh"),
        ("A VIE H", "A VIE H - no, Boh"),
        ("A VIE H", "A Vie - Tyr"),
        ("F TRI - ADR", "F TRI"),
        ("F TRI - ADR", "TRI - ADR"),
        ("A BUD S A SER - RUM", "A BUD S A SER"),
        ("A BUD S A SER - RUM", "A SER - RUM"),
    ],
)
def test_a_form_edited_inside_the_quote_is_set_aside(client, old, edited):
    text = new_text(client(("Done",), OURS.replace(old, edited)))
    assert (text.lines, text.set_aside) == (("Done",), (edited,))


@every_client
def test_a_line_added_to_the_quoted_form_is_set_aside(client):
    assert new_text(client((), OURS + "A Ser - Rum\n")).set_aside == ("A Ser - Rum",)


@every_client
def test_a_form_copied_out_of_the_quote_counts(client):
    assert new_text(client(("A VIE H", "F TRI - ADR"), OURS)) == NewText(("A VIE H", "F TRI - ADR"))


@pytest.mark.parametrize("outer", [gmail, outlook_web, outlook_plain])
@pytest.mark.parametrize("attribution", [(WROTE,), FIELDS])
def test_the_players_own_earlier_reply_does_not_count(outer, attribution):
    earlier = rows("A Vie - Boh", "", *attribution, "", OURS, "F Tri - Ven")
    assert written(outer(ORDERS, earlier)) == ORDERS


def test_replies_between_quotes():
    text = rows(WROTE, "> A VIE H", ORDERS[0], "> F TRI - ADR", "", ORDERS[1], ">> A BUD H", ORDERS[2], ">")
    assert written(text) == ORDERS


def test_replies_between_blockquotes():
    quote = '<blockquote class="gmail_quote">A VIE H</blockquote>'
    assert (
        written(html(f'<div class="gmail_quote">{divs(WROTE)}{quote}{quote.join(map(divs, ORDERS))}</div>')) == ORDERS
    )


def test_a_reply_under_an_unmarked_quote_of_our_whole_mail_counts():
    assert new_text(rows(*FIELDS, "", OURS, *ORDERS)) == NewText(ORDERS)


def test_a_reply_under_an_unmarked_quote_of_unknown_end_is_set_aside():
    text = new_text(rows(*FIELDS, "", "F LON - NTH", "", *ORDERS))
    assert text == NewText((), ("F LON - NTH", *ORDERS))


def test_orders_typed_into_the_attribution_are_set_aside():
    assert new_text(rows(FIELDS[0], ORDERS[0], *FIELDS[1:], "Orders: F Tri H", "", OURS)).set_aside == (
        ORDERS[0],
        "Orders: F Tri H",
    )


def test_an_order_between_an_address_and_a_bare_attribution_counts():
    assert ORDERS[0] in written(rows("Write to me at k@example.org", ORDERS[0], "Gamesmaster wrote:", marked(OURS)))


def test_our_mail_pasted_with_no_sign_of_quoting_is_set_aside():
    text = new_text(rows(ORDERS[0], "", OURS + "> A Vie - Moon\n", ORDERS[1]), ours=(OURS + "> A Vie - Moon\n",))
    assert tuple(filter(None, text.lines)) == ORDERS[:2]
    assert "A VIE H" in text.set_aside


@pytest.mark.parametrize("quote", [rows(WROTE, marked(OURS)), rows(*FIELDS, "", OURS), marked(OURS)])
def test_our_whole_mail_copied_above_its_quote_counts(quote):
    assert written(OURS.replace("A VIE H", ORDERS[0]) + "\n" + quote)[-3] == ORDERS[0]


@pytest.mark.parametrize("mark", [">", "> ", " > ", ">> ", "> > ", "| ", ": ", "GM> "])
def test_quote_marks(mark):
    assert written(rows(WROTE, marked("A VIE H\nF TRI H", mark), "", *ORDERS), ours=()) == ORDERS


def test_orders_with_quote_marks_for_bullets_are_set_aside():
    assert new_text(marked(rows(*ORDERS)), ours=()) == NewText((), ORDERS)


ATTRIBUTIONS = """\
On Apr 9, 2026, at 7:31\u202fAM, GM <gm@example.org> wrote:
On Thu, Apr 9, 2026 at 7:31 AM The Gamesmaster of the Danube <|gm@example.org> wrote:
On Thu, 9 Apr 2026 07:31:02 +0200|GM <gm@example.org> wrote:
On Thursday, the ninth day, Gamesmaster <gm@example.org> wrote:
On 4/9/26 7:31 AM, GM wrote:
---- On Thu, 09 Apr 2026 07:31:02 +0200 GM <gm@example.org> wrote ---
In a message dated 4/9/2026 7:31:02 AM, gm@example.org writes:
GM <gm@example.org> wrote on 09/04/2026 07:31:02:
>>> GM <gm@example.org> 04/09/26 7:31 AM >>>
Apr 9, 2026, 07:31 by gm@example.org:
2026-04-09 7:31 GMT+02:00 GM <gm@example.org>:
Quoting GM <gm@example.org>:
Am Donnerstag, 9. April 2026 um 07:31:02 MESZ hat GM <gm@example.org> Folgendes geschrieben:
GM <gm@example.org> schrieb am Do., 9. Apr. 2026,|07:31:
Le jeu. 9 avr. 2026 à 07:31, GM <gm@example.org> a|écrit\xa0:
El jue, 9 abr 2026 a las 7:31, GM (<gm@example.org>) escribió:
Il giorno gio 9 apr 2026 alle ore 07:31 GM <gm@example.org> ha|scritto:
Em qui., 9 de abr. de 2026 às 07:31, GM <gm@example.org> escreveu:
Op 09-04-2026 om 07:31 schreef GM:
Den tors 9 apr. 2026 kl 07:31 skrev GM <gm@example.org>:
to 9. huhtik. 2026 klo 7.31 GM <gm@example.org> kirjoitti:
W dniu 9.04.2026 o 07:31, GM pisze:
GM <gm@example.org> ezt írta (időpont: 2026. ápr. 9., Cs, 7:31):
чт, 9 апр. 2026 г. в 07:31, GM <gm@example.org>:
2026年4月9日(木) 7:31 GM <gm@example.org>:
GM <gm@example.org> 于2026年4月9日周四 07:31写道：
2026년 4월 9일 (목) 오전 7:31, GM <gm@example.org>님이 작성:
-----Original Message-----
----- Ursprüngliche Nachricht -----|Von: GM
-------- Message d'origine --------|De : GM <gm@example.org>
------- Original Message -------|On Thursday, April 9th, 2026 at 07:31, GM <gm@example.org> wrote:
---------- Forwarded message ---------|From: <england@example.org>|Date: Thu, 9 Apr 2026|Subject: Plans
Begin forwarded message:||From: England <england@example.org>|Subject: Plans|Date: 9 April 2026
-------- Forwarded Message --------|Subject: \tPlans|Date: \tThu, 9 Apr 2026|From: \tEngland <england@example.org>
________________________________|From: GM|Sent: 09 April 2026 07:31|To: Austria|Subject: danube
*From:* GM <gm@example.org>|*Sent:* Thursday, April 9, 2026|*To:* Austria|*Subject:* danube
From: GM <gm@example.org>||Sent: Thursday, April 9, 2026||To: Austria||Subject: danube
De : GM <gm@example.org>|Envoyé : jeudi 9 avril 2026 07:31|À : Austria|Objet : danube
De: GM <gm@example.org>|Enviado el: jueves, 9 de abril de 2026 7:31|Para: Austria|Asunto: danube
Da: GM <gm@example.org>|Inviato: giovedì 9 aprile 2026 07:31|A: Austria|Oggetto: danube
Van: GM <gm@example.org>|Verzonden: donderdag 9 april 2026 07:31|Aan: Austria|Onderwerp: danube
Från: GM <gm@example.org>|Skickat: den 9 april 2026 07:31|Till: Austria|Ämne: danube
От: GM <gm@example.org>|Отправлено: 9 апреля 2026 г. 7:31|Кому: Austria|Тема: danube
发件人: GM <gm@example.org>|发送时间: 2026年4月9日 7:31|收件人: Austria|主题: danube
Saatja: GM <gm@example.org>|Saadetud: 9. aprill 2026 07:31|Adressaat: Austria|Teema: danube
"""


@pytest.mark.parametrize("attribution", ATTRIBUTIONS.splitlines())
def test_an_attribution_opens_a_quote_that_has_no_marks(attribution):
    assert written(rows(*ORDERS, "", *attribution.split("|"), "", "A VIE H"), ours=()) == ORDERS


@pytest.mark.parametrize(
    "words",
    [
        "On Monday England wrote:",
        "Here are my orders for 9 April 2026:",
        "On 9 April 2026 I am away, so here they are early:",
        "From austria@example.org:",
        "From: Austria|To: the GM|Subject: Fall 1903",
        "Game: danube|Power: Austria|Date: 9 April 2026",
        "--------------------",
        "From Vienna with love",
    ],
)
def test_a_persons_own_attribution_opens_no_quote(words):
    assert written(rows(*words.split("|"), *ORDERS)) == (*words.split("|"), *ORDERS)


def test_a_forward_is_known_by_its_shape_in_any_language():
    header = "--- İletilen ileti ---\nKonu: Plan\nTarih: 2 Mar 2026 19:12\nGönderen: uwe@example.org\n"
    text = new_text(f"A Vie - Gal\n\n{header}\nA Vie - Tyr")
    assert text.lines == ("A Vie - Gal",) and "A Vie - Tyr" in text.set_aside


def test_indented_text_is_a_quote_only_under_an_attribution_or_if_it_is_ours():
    for above, inside in (f"<p>{WROTE}</p>", "A Vie - Tyr"), ("", OURS.replace("\n", "<br>")):
        assert new_text(html(f"<p>A Vie - Gal</p>{above}<blockquote>{inside}</blockquote>")).lines == ("A Vie - Gal",)
