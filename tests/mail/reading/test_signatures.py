import pytest

from gm.mail.reading import NewText
from tests.mail.reading.clients import ORDERS, OURS, WROTE, divs, html, marked, new_text, rows, written


@pytest.mark.parametrize("delimiter", ["-- ", "--", "--\xa0"])
def test_a_signature_is_set_aside(delimiter):
    assert new_text(rows(*ORDERS, "", delimiter, "Karl", "A Vie - Tyr")) == NewText(ORDERS, ("Karl", "A Vie - Tyr"))


def test_a_signature_ends_at_the_quote():
    assert written(rows("-- ", "Karl", "", WROTE, marked(OURS), *ORDERS)) == ORDERS


@pytest.mark.parametrize("above", [(), ("My orders:",)])
def test_two_dashes_above_the_orders_are_a_rule(above):
    assert written(rows(*above, "--", *ORDERS))[-3:] == ORDERS


@pytest.mark.parametrize(
    "advertisement",
    [
        "Sent from my iPhone",
        "Sent from Yahoo Mail on Android",
        "Sent from Mail for Windows",
        "Get Outlook for Android<https://example.com/a>",
        "Von meinem iPad gesendet",
        "Envoyé de mon iPhone",
        "Enviado desde mi Samsung Galaxy",
    ],
)
def test_orders_count_above_and_below_an_advertisement(advertisement):
    assert new_text(rows(ORDERS[0], advertisement, *ORDERS[1:])) == NewText(ORDERS, (advertisement,))


def test_a_postscript_counts():
    assert written(rows("Regards,", "Karl", "", "PS", ORDERS[0]))[-1] == ORDERS[0]


@pytest.mark.parametrize("gap", [(), ("",)])
def test_a_disclaimer_is_set_aside(gap):
    legal = (
        "This message is confidential and is for the intended recipient only. If it has",
        "reached you in error, please tell the sender and then delete every copy of it.",
    )
    assert new_text(rows(*ORDERS, *gap, *legal)) == NewText(ORDERS, legal)


@pytest.mark.parametrize("element", ['class="gmail_signature"', 'class="moz-signature"', 'id="Signature"'])
def test_a_signature_element_is_set_aside_unless_it_is_all_there_is(element):
    assert new_text(html(f"{divs(*ORDERS)}<div {element}>A Vie - Tyr</div>")) == NewText(ORDERS, ("A Vie - Tyr",))
    assert new_text(html(f"<div {element}>{divs(*ORDERS)}</div>")) == NewText(ORDERS)
