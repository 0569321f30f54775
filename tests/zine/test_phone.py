"""The mails that call for orders, as a phone shows them."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from selectolax.lexbor import LexborHTMLParser

from gm.judge.view import view_of
from gm.variants import rules_for
from gm.zine.report import Issue, Press, Reply, render
from tests.club import Club
from tests.mixes import VARIANTS
from tests.selfplay import play
from tests.zine.browser import CHROMIUM, measure
from tests.zine.scenes import WORDS, judged

SCREEN = 360, 640
UNDER_THE_HEADER = 520  # what a mail app leaves of that screen

# By caniemail.com's data of September 2025, Gmail, Outlook and Apple Mail support these as they are used here.
SUPPORTED = {
    *("background", "border", "border-collapse", "color", "display", "font", "height", "letter-spacing"),
    *("line-height", "margin", "padding", "text-align", "text-decoration", "text-transform", "vertical-align", "width"),
}
# Some of them ignore these, which leaves the mail plainer but whole.
OPTIONAL = {
    *("box-sizing", "font-variant-numeric", "max-width", "overflow-wrap", "table-layout", "text-indent", "text-wrap"),
    *("white-space", "word-break", "-webkit-text-size-adjust", "mso-padding-alt"),
}


@pytest.fixture
def calls(install):
    """The HTML of a welcome, a reminder, notices, a standby's report, and the longest report of each kind of phase."""
    club = Club(install("maps = false\n"), game="a-long-name-of-game")
    found = {"welcome": club.start(*VARIANTS, rules={"two_season": "yes"}).to("russia")[0].html}
    club.app.fixed_now = club.deadline - timedelta(hours=2)
    found["reminder"] = club.tick().to("russia")[0].html
    found["call"] = club.mail("france", "CALL DISARMAMENT").to("russia")[0].html
    club.mail("sam", f"JOIN {club.game}", "hello")
    found["standby"] = club.pass_deadline().to("sam")[0].html
    club.admin("ROLLBACK S1901M")
    found["notice"] = club.tick().to("russia")[0].html
    rules = rules_for(VARIANTS, seed="phone", mailed=True)
    issue = Issue("demo", 12, deadline=datetime(2027, 9, 22, 18, tzinfo=UTC), has_map=False, press=(Press("a\nb"),))
    scenes = [(rules, view_of(rules, one, power)) for one in play(rules, years=1) for power in ("RUSSIA", "GERMANY")]
    beaten = "France: A BUR, A PIC, A PAR, F BRE, A MAR, A GAS, A SPA, F POR | Germany: A MUN, A RUH, A BEL, F ENG"
    rout = "Germany: A MUN - BUR, A RUH S A MUN - BUR, A BEL - PIC, F ENG S A BEL - PIC | France: A GAS - SPA"
    scenes.append(judged(beaten, rout, phase="F1901M", reader="FRANCE"))
    for number, (rules, view) in enumerate(scenes):
        if "mailto:" in (html := render(WORDS, rules, view, issue, Reply("gm@example.org", "demo")).html):
            found[f"{view.state.phase}-{number}"] = html
    assert {name[5] for name in found if name[1].isdigit()} == set("MRAQ")
    return found


def test_the_button_is_on_the_first_screen_even_without_optional_css(calls, tmp_path):
    assert_small_and_supported(calls)
    if not CHROMIUM:
        pytest.skip("chromium is not installed")
    for name, html in calls.items():
        plain = re.sub(rf"(?<![\w-])({'|'.join(OPTIONAL)}):[^;\"]*;?|<style.*?</style>", "", html, flags=re.DOTALL)
        (tmp_path / f"{name}.html").write_text(html)
        (tmp_path / f"{name}-plain.html").write_text(plain)
    frames = [(file.name, *SCREEN) for file in sorted(tmp_path.glob("*.html"))]
    for page in measure(tmp_path, frames, "{button: box(page, '.button')[0], typed: box(page, '.typed')}"):
        assert page["spill"] == 0, page["name"]
        assert page["button"]["bottom"] <= UNDER_THE_HEADER, page["name"]
        assert page["button"]["height"] >= 44 and page["button"]["width"] > 280
        if page["name"].startswith("welcome"):
            assert page["typed"][len(VARIANTS) - 1]["bottom"] <= SCREEN[1]


def assert_small_and_supported(calls):
    for html in calls.values():
        page = LexborHTMLParser(html)
        assert len(html.encode()) < 100_000
        assert not page.css("script, link, svg, form, button")
        for element in page.css("[style]"):
            for name in re.findall(r"(?:^|;) *([a-z-]+):", element.attributes["style"]):
                assert name in OPTIONAL or name in SUPPORTED or name.partition("-")[0] in SUPPORTED, name
            assert not re.search(r"(calc|var|clamp|url)\(|flex|grid|\dv[wh]|\drem", element.attributes["style"])
        assert all(text.css("br") for text in page.css(".press")), "Outlook ignores white-space"
