import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from gm.errors import GmError
from gm.judge.rules import Rules
from gm.judge.variant import Variant
from gm.judge.view import view_of
from gm.judge.year import adjudicate, start
from gm.model.orders import Move
from gm.model.phases import Phase
from gm.model.pieces import Piece
from gm.model.value import remark
from gm.zine import filters
from gm.zine.report import Issue, render, render_text
from gm.zine.words import Words
from tests.shared import ROOT
from tests.zine.scenes import flat, judged

MANUAL = (ROOT / "docs" / "zine.md").read_text()
REWORDING, FOOTER, WEATHER = re.findall(r"```jinja\n(.*?)```", MANUAL, re.DOTALL)
FILTERS = re.findall(r"^\| `(.*\\\|.*)` \| `(.*)` \|$", MANUAL, re.MULTILINE)


def overridden(folder, **files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return Words(folder)


def scene():
    return judged("France: A PAR", "France: A PAR - BUR", reader="FRANCE")


def test_every_filter_in_the_manual_gives_what_it_says(tmp_path):
    template = "\n".join("{{ " + written.replace("\\|", "|") + " }}" for written, _ in FILTERS)
    printed = overridden(tmp_path, **{"all.txt": template}).render(
        "all.txt",
        piece=Piece(1, "FRANCE", "A", "PAR", "", 1),
        phase=Phase.parse("S1901M"),
        deadline=datetime(2027, 7, 2, 18, tzinfo=ZoneInfo("Europe/London")),
    )
    assert len(FILTERS) > 10
    assert printed.split("\n") == [gives for _, gives in FILTERS]


@pytest.mark.parametrize(
    ("zone", "named"),
    [(UTC, "UTC"), (ZoneInfo("America/New_York"), "EST (UTC-05:00)"), (ZoneInfo("Asia/Kathmandu"), "UTC+05:45")],
)
def test_a_time_always_names_its_zone(zone, named):
    assert filters.when(datetime(2027, 1, 8, 9, 5, tzinfo=zone)) == f"Friday 8 January 2027, 09:05 {named}"


def test_one_macro_can_be_reworded_and_the_rest_stay(tmp_path):
    words = overridden(
        tmp_path, **{"words/mine.j2": REWORDING, "words/events.j2": "{% macro built() %}new{% endmacro %}"}
    )
    assert [words.say(remark(code)) for code in ("no_retreat", "built", "removed")] == ["annihilated", "new", "removed"]
    assert Words().say(remark("built")) == "built"


def test_one_part_of_the_report_can_be_reworded(tmp_path):
    words = overridden(tmp_path, **{"report/parts.j2": "{% macro deadline(page) %}No hurry.{% endmacro %}"})
    text = render_text(words, *scene())
    assert "No hurry." in text
    assert "WHERE THEY STAND" in text


def test_a_template_can_extend_the_stock_one(tmp_path):
    words = overridden(tmp_path, **{"report/report.txt": FOOTER})
    assert render_text(words, *scene()) == render_text(Words(), *scene()) + "\nSubscriptions are due in May.\n"


@pytest.mark.parametrize("broken", ["fine\n{% if %}", "fine\n{{ page.no_such_thing }}", "fine\n{{ 1 // 0 }}"])
def test_the_stock_template_stands_in_for_a_broken_one(tmp_path, broken):
    words = overridden(tmp_path, **{"report/report.txt": broken})
    copy = render(words, *scene(), Issue())
    assert copy.text == render_text(Words(), *scene())
    assert [fault for fault in copy.faults if "report.txt, line 2" in fault]


def test_faults_are_found_before_they_matter(tmp_path):
    (tmp_path / "latin.txt").write_bytes(b"caf\xe9")
    first, second = overridden(tmp_path, **{"words/a.j2": "\n\n{% macro %}", "fine.txt": "{{ x }}"}).check()
    assert "latin.txt cannot be read as UTF-8" in first
    assert "a.j2, line 3" in second


def test_a_missing_macro_is_named():
    with pytest.raises(GmError, match="has the macro no_such_code"):
        Words().say(remark("no_such_code"))


def test_what_a_macro_says_is_escaped_once_in_html_and_never_in_text(tmp_path):
    files = {
        "words/a.j2": "{% macro echo(text) %}{{ text }}{% endmacro %}",
        "a.html": "{{ it|say }}",
        "a.txt": "{{ it|say }}",
    }
    words, it = overridden(tmp_path, **files), remark("echo", text="<b>{{ 7 * 7 }} & co")
    assert words.render("a.html", it=it) == "&lt;b&gt;{{ 7 * 7 }} &amp; co"
    assert words.render("a.txt", it=it) == "<b>{{ 7 * 7 }} & co"


def test_a_variant_from_outside_brings_its_own_words(tmp_path):
    class Weather(Variant):
        name, title, folder = "weather", "Wet Weather", tmp_path

    (tmp_path / "weather.j2").write_text(WEATHER)
    rules = Rules([Weather])
    state = start(rules)
    result = adjudicate(rules, state, {"FRANCE": [Move(state.occupants["PAR"][0], "BUR")]})
    copy = render(Words(), rules, view_of(rules, result, "PUBLIC"), Issue())
    assert copy.headline == "Rain stops play"
    assert "THE WEATHER" in copy.text
    assert "A PAR got wet on the way to Burgundy" in flat(copy.text)
    assert "got wet on the way to Burgundy" in copy.html
