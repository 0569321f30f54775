import re
import shutil

import pytest
from selectolax.lexbor import LexborHTMLParser

from gm import variants
from gm.judge.view import view_of
from gm.zine import map as maps
from gm.zine.archive import write_archive
from gm.zine.report import Issue, Press, Reply, render
from gm.zine.words import Words
from tests.selfplay import play
from tests.zine.browser import measure, needs_chromium
from tests.zine.scenes import WORDS

PRESS = Press("<script>document.body.remove()</script> " + "W" * 150, "Rome " * 30)
PROBE = """page.defaultView.scrollTo(0, page.title.length * 20), {
  maps: [...page.images].map(image => image.naturalWidth),
  paper: style(page, ".paper").backgroundColor,
  graph: page.querySelector(".graph") && style(page, ".graph").backgroundColor,
  turn: box(page, ".turn > *"),
  board: box(page, ".board img"),
  text: page.body.innerText,
}"""


@pytest.fixture(scope="module")
def game():
    rules = variants.rules_for(variants.names(), seed="archive", mailed=True)
    results = list(play(rules, years=2))
    views = [view_of(rules, subject, "PUBLIC", results[-1].state) for subject in (results[0].before, *results)]
    return rules, [(Issue("demo", number, press=(PRESS,)), view) for number, view in enumerate(views, 1)]


@pytest.fixture(scope="module")
def site(game, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert write_archive(WORDS, *game, folder) == []
    return folder


def test_every_page_is_reached_and_every_link_holds(game, site):
    linked = set()
    for file in site.glob("*.html"):
        for node in LexborHTMLParser(file.read_text()).css("[href], [src]"):
            linked.add(node.attributes.get("href") or node.attributes["src"])
    assert linked == {path.relative_to(site).as_posix() for path in site.rglob("*.*")}
    assert len(list(site.glob("maps/*.svg"))) == len(game[1])
    assert not any("send map" in file.read_text().lower() for file in site.glob("*.html"))


def test_the_front_page_charts_the_centres_of_each_year(site):
    front = LexborHTMLParser((site / "index.html").read_text())
    rows = [[cell.text() for cell in row.css("td")] for row in front.css(".years tr")[1:]]
    assert rows[0] == ["Start", "3", "3", "3", "3", "3", "4", "3"]
    assert [row[0] for row in rows[1:]] == ["1901", "1902"]
    assert {len(line.attributes["points"].split()) for line in front.css(".graph polyline")} == {3}


def test_the_front_page_leads_to_the_first_issue_each_year_and_the_press(game, site):
    front = LexborHTMLParser((site / "index.html").read_text())
    assert re.match(r"\w+.* leads? with \d+ centres", front.css_first(".leader").text())
    assert [link.attributes["href"] for link in front.css(".ways a")[::2]] == ["start.html", "press.html"]
    assert [link.attributes["href"][:5] for link in front.css(".years a")] == ["start", "F1901", "F1902"]
    assert len(LexborHTMLParser((site / "press.html").read_text()).css(".press")) == len(game[1])
    labels = {cell.text() for cell in LexborHTMLParser((site / "F1902M.html").read_text()).css(".label")}
    assert {"/ LS", "PA, PF", "2 v 1"} <= labels


def test_writing_it_again_takes_away_only_its_own_stale_pages(game, tmp_path):
    rules, issues = game
    (tmp_path / "about.html").write_text("The GM's own page")
    write_archive(WORDS, rules, issues[:3], tmp_path)
    write_archive(WORDS, rules, issues[:2], tmp_path)
    assert {path.stem for path in tmp_path.rglob("*.*")} == {"about", "index", "style", "start", "S1901M", "press"}


def test_pages_are_written_without_maps_that_fail(game, tmp_path, monkeypatch):
    monkeypatch.setattr(maps, "draw", lambda *_: 1 // 0)
    rules, issues = game
    assert [fault.partition(":")[0] for fault in write_archive(Words(), rules, issues[:2], tmp_path)] == [
        "start",
        "S1901M",
    ]
    assert "<img" not in (tmp_path / "S1901M.html").read_text()


@needs_chromium
@pytest.mark.parametrize(
    ("scheme", "paper"), [(1, "rgb(251, 248, 240)"), (0, "rgb(30, 28, 25)")], ids=["light", "dark"]
)
def test_a_browser_shows_the_archive_and_the_mail_on_a_phone_and_a_desk(game, site, tmp_path, scheme, paper):
    rules, issues = game
    issue, view = issues[-1]
    mail = render(WORDS, rules, view.but(reader="RUSSIA"), issue, Reply("gm@example.org", "demo"))
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    (tmp_path / "mail.html").write_text(mail.html.replace(f"cid:{mail.pictures[0].name}", "maps/start.svg"))
    names = "index.html", "start.html", "F1902M.html", "press.html", "mail.html"
    frames = [(name, *size) for name in names for size in ((360, 640), (1366, 650))]
    seen = measure(tmp_path, frames, PROBE, dark=not scheme)
    for page in seen:
        assert (page["spill"], page["paper"]) == (0, paper), page["name"]
        assert page["name"] == "press.html" or page["maps"][0] > 0
        assert ("CENTRES BY YEAR" if page["name"] == "index.html" else "<script>") in page["text"]
        assert page["graph"] in (None, "rgba(0, 0, 0, 0)"), "it has the page's own background"
    for width in 360, 1366:
        first, later = (page for page in seen if page["turn"] and page["width"] == width)
        assert first["turn"] == later["turn"], "they stay in place, from page to page and after scrolling"
        assert all(one["height"] >= 44 and one["top"] == 0 for one in later["turn"])
    assert first["board"] == later["board"] and later["board"][0]["bottom"] <= 650 < later["board"][0]["height"] + 80
