import json
import shutil
import subprocess

import pytest
from selectolax.lexbor import LexborHTMLParser

from gm import variants
from gm.judge.view import view_of
from gm.zine import map as maps
from gm.zine.archive import write_archive
from gm.zine.report import Issue, Press, Reply, render
from gm.zine.words import Words
from tests.selfplay import play
from tests.zine.scenes import WORDS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PRESS = Press("<script>document.body.remove()</script> " + "W" * 150, "Rome " * 30)

# Opens each page in a frame of each width, and writes down what the browser made of it.
PROBE = """<!DOCTYPE html><pre></pre>%s<script>
const windows = [...document.querySelectorAll("iframe")];
onload = () => document.querySelector("pre").textContent = JSON.stringify(windows.map(frame => {
  const page = frame.contentDocument, paper = frame.contentWindow.getComputedStyle(page.querySelector(".paper"));
  return {
    name: frame.getAttribute("src"),
    spill: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    maps: [...page.images].map(image => image.naturalWidth),
    paper: paper.backgroundColor,
    text: page.body.innerText,
  };
}));
</script>"""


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


def test_the_front_page_charts_the_centres_of_each_year(site):
    front = LexborHTMLParser((site / "index.html").read_text())
    rows = [[cell.text() for cell in row.css("td")] for row in front.css(".years tr")[1:]]
    assert rows[0] == ["Start", "3", "3", "3", "3", "3", "4", "3"]
    assert [row[0] for row in rows[1:]] == ["1901", "1902"]
    assert {len(line.attributes["points"].split()) for line in front.css(".graph polyline")} == {3}


def test_writing_it_again_takes_away_only_its_own_stale_pages(game, tmp_path):
    rules, issues = game
    (tmp_path / "about.html").write_text("The GM's own page")
    write_archive(WORDS, rules, issues[:3], tmp_path)
    write_archive(WORDS, rules, issues[:2], tmp_path)
    assert {path.stem for path in tmp_path.rglob("*.*")} == {"about", "index", "style", "start", "S1901M"}


def test_pages_are_written_without_maps_that_fail(game, tmp_path, monkeypatch):
    monkeypatch.setattr(maps, "draw", lambda *_: 1 // 0)
    rules, issues = game
    assert [fault.partition(":")[0] for fault in write_archive(Words(), rules, issues[:2], tmp_path)] == [
        "start",
        "S1901M",
    ]
    assert "<img" not in (tmp_path / "S1901M.html").read_text()


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")
@pytest.mark.parametrize(
    ("scheme", "paper"), [(1, "rgb(251, 248, 240)"), (0, "rgb(30, 28, 25)")], ids=["light", "dark"]
)
def test_a_browser_shows_the_archive_and_the_mail_on_a_phone_and_a_desk(game, site, tmp_path, scheme, paper):
    rules, issues = game
    issue, view = issues[-1]
    mail = render(WORDS, rules, view.but(reader="RUSSIA"), issue, Reply("gm@example.org", "demo"))
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    (tmp_path / "mail.html").write_text(mail.html.replace(f"cid:{mail.pictures[0].name}", "maps/start.svg"))
    names = "index.html", "start.html", "F1902M.html", "mail.html"
    frames = "".join(f'<iframe src="{name}" width="{width}"></iframe>' for name in names for width in (360, 1200))
    (tmp_path / "probe.html").write_text(PROBE % frames)
    quiet = "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--disable-dev-shm-usage"
    settings = f"--user-data-dir={tmp_path / 'profile'}", f"--blink-settings=preferredColorScheme={scheme}"
    command = [
        CHROMIUM,
        *quiet,
        *settings,
        "--allow-file-access-from-files",
        "--dump-dom",
        (tmp_path / "probe.html").as_uri(),
    ]
    dumped = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    seen = json.loads(LexborHTMLParser(dumped).css_first("pre").text())
    assert len(seen) == 2 * len(names)
    for page in seen:
        assert (page["spill"], page["paper"]) == (0, paper), page["name"]
        assert page["maps"][0] > 0
        assert ("CENTRES BY YEAR" if page["name"] == "index.html" else "<script>") in page["text"]
