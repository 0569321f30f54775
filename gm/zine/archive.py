"""The back issues as a static site."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gm.judge.rules import Rules
from gm.model.phases import Phase
from gm.model.view import View
from gm.zine.centre_history import centres_by_year
from gm.zine.graph import Graph
from gm.zine.issue import Issue
from gm.zine.map.png import FONTS
from gm.zine.map.shapes import Shapes
from gm.zine.page import Page
from gm.zine.pictures import NoMap, is_overlaid, map_of
from gm.zine.words import Words

_OURS = re.compile("[SFW][0-9]{4}[A-Z]|end|press")


class ArchivePage(NamedTuple):
    """One page of the site."""

    name: str  # of its files
    page: Page


class GameEntry(NamedTuple):
    """One game in the index of all."""

    name: str
    variants: list[str]
    phase: Phase
    is_over: bool
    victors: list[str]


def write_archive(
    words: Words,
    rules: Rules,
    issues: Sequence[tuple[Issue, View]],
    folder: Path,
    shapes: Sequence[Shapes | None] = (),
    is_one_of_many: bool = False,
) -> list[str]:
    """Writes the index, the press, and a page and a map for each view. Returns what had to be left out, and why.

    `shapes` has those of each issue's map, or None for the printed ones.
    """
    shapes = shapes or [None] * len(issues)
    issues = [
        (replace(issue, overlaid=not own and is_overlaid(rules, view)), view)
        for (issue, view), own in zip(issues, shapes, strict=True)
    ]
    words = words.on(rules.board)
    pages = list(_pages(words, rules, issues))
    faces = {path.stem: b64encode(path.read_bytes()).decode() for path in sorted(FONTS.glob("*.ttf"))}
    fonts = words.render("archive/fonts.svg", fonts=faces)
    faults = []
    (folder / "maps").mkdir(parents=True, exist_ok=True)
    _clear(folder)
    for index, (name, page) in enumerate(pages):
        drawn = f"maps/{name}.svg"
        try:
            svg = map_of(words, rules, page.view, shapes=shapes[index]).svg
            _write(folder / drawn, svg.replace("<defs>", f"{fonts}<defs>", 1))
        except NoMap as error:
            faults.append(f"{name}: {error}")
            drawn = ""
        around = {"earlier": pages[index - 1 : index], "later": pages[index + 1 : index + 2]}
        _write(folder / f"{name}.html", words.render("archive/issue.html", page=page, map=drawn, mailto="", **around))
    if with_press := [leaf for leaf in pages if leaf.page.issue.press]:
        _write(folder / "press.html", words.render("archive/press.html", leaves=with_press, latest=pages[-1]))
    years = centres_by_year(rules, [view for _, view in issues])
    graph = Graph(years, issues[-1][1].state.to_win)
    front = words.render(
        "archive/index.html",
        leaves=pages,
        counted_in=_counted_in(pages),
        has_press=bool(with_press),
        years=years,
        graph=graph,
        map=drawn,
        is_one_of_many=is_one_of_many,
    )
    _write(folder / "index.html", front)
    _write(folder / "style.css", words.render("archive/style.css"))
    return faults


def write_index(words: Words, zine: str, games: Sequence[GameEntry], standings: Sequence[object], folder: Path) -> None:
    """The page above the games' own sites, each of which is in the folder of its name."""
    folder.mkdir(parents=True, exist_ok=True)
    _write(folder / "index.html", words.render("archive/games.html", zine=zine, games=games, standings=standings))
    _write(folder / "style.css", words.render("archive/style.css"))


def _pages(words: Words, rules: Rules, issues: Sequence[tuple[Issue, View]]) -> Iterator[ArchivePage]:
    for index, (issue, view) in enumerate(issues):
        name = str(view.before.phase) if view.events else "end" if index else "start"
        yield ArchivePage(name, Page(words, rules, view, replace(issue, is_archived=True)))


def _counted_in(pages: list[ArchivePage]) -> dict[int | None, str]:
    """For each year, the name of the issue in which its centres were counted."""
    falls = ((phase.year, name) for name, page in pages for phase in page.phases if phase.step == "FR")
    return {None: pages[0].name, **dict(falls)}


def _clear(folder: Path) -> None:
    """A phase that has been rolled back since the last time must not stay on the site."""
    for path in (*folder.glob("*.html"), *folder.glob("maps/*.svg")):
        if _OURS.fullmatch(path.stem):
            path.unlink()


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="replace")
