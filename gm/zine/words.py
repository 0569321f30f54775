"""Puts things in words, from the templates."""

import logging
import re
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import TemplateNotFound, TemplateSyntaxError

from gm.errors import GmError
from gm.model.board import Board
from gm.model.definition import BoardDefinition
from gm.model.duties import Duty
from gm.model.events import Event
from gm.model.phases import Phase
from gm.model.value import Remark
from gm.zine.filters import prose, season, squeeze
from gm.zine.lines import Line, read_lines
from gm.zine.loader import TemplateLoader

log = logging.getLogger(__name__)

Sayable = Remark | Event | Duty | Phase
WHOLE_LETTERS = {  # a GM may empty a part of a letter, but not one of these
    *(f"report/report.{form}" for form in ("txt", "html")),
    *(f"mail/{kind}.txt" for kind in ("welcome", "reminder", "receipt", "notice", "press")),
}


class Words:
    """A template in the GM's `folder` takes the place of the stock one. If it fails, the stock one stands in."""

    def __init__(self, folder: Path | None = None, board: Board | None = None) -> None:
        self._folder, self._definition = folder, (board or Board()).definition
        self._own = _Templates(folder, self._definition) if folder else None
        self._by_board = {self._definition: self}
        self.faults: list[str] = []  # what has gone wrong in the GM's templates, each said once

    def on(self, board: Board) -> "Words":
        """The same templates, with a board's names and colours. They are set up once for each board."""
        if board.definition not in self._by_board:
            other = self._by_board[board.definition] = Words(self._folder, board)
            other._by_board, other.faults = self._by_board, self.faults
        return self._by_board[board.definition]

    def render(self, template: str, /, **context: Any) -> str:
        """Values are escaped in .html and .svg templates, and never read as templates themselves."""
        return self._using(lambda templates: templates.render(template, context))

    def say(self, thing: Sayable) -> str:
        """One line of plain text, from the macro `CODE(**facts)`, `event_CLASS_NAME(event)` or `duty_WHAT(duty)`."""
        return self._using(lambda templates: templates.say(thing))

    def lines(self, template: str, macro: str, *arguments: Any) -> list[Line]:
        """What one template's macro writes; nothing, if it has no such macro."""
        return read_lines(self._using(lambda templates: templates.call(template, macro, arguments)))

    def check(self) -> list[str]:
        """The faults that can be found in the GM's templates without using them."""
        return self._own.check() if self._own else []

    def _using(self, use: Callable[["_Templates"], str]) -> str:
        if not self._own:
            return use(_stock(self._definition))
        try:
            return use(self._own)
        except Exception as error:
            text = use(_stock(self._definition))
            if (fault := self._own.describe(error)) not in self.faults:
                self.faults.append(fault)
                log.warning("%s; the stock template was used instead", fault)
            return text


class _Templates:
    def __init__(self, folder: Path | None, definition: BoardDefinition) -> None:
        self.loader = TemplateLoader(folder)
        self.environment = self.loader.environment(definition)
        self.environment.filters.update(say=self.say, ordered_in=self.ordered_in, of_variant=self.of_variant)
        self._found: dict[str, Callable[..., str]] = {}

    def render(self, template: str, context: dict[str, Any]) -> str:
        text = self.environment.get_template(template).render(context)
        if self.loader.folder and template in WHOLE_LETTERS and not text.strip():
            raise GmError(f"the template {template} gives an empty {Path(template).stem}")
        return text

    def say(self, thing: Sayable) -> str:
        if isinstance(thing, Remark):
            return prose(self._phrase(thing.code)(**thing.facts))
        if isinstance(thing, Phase):
            return prose(f"{season(thing)} {self.ordered_in(thing)}")
        if isinstance(thing, Duty):
            return prose(self._phrase(f"duty_{thing.what}")(thing))
        return prose(self._phrase("event" + re.sub("[A-Z]", r"_\g<0>", type(thing).__name__).lower())(thing))

    def ordered_in(self, phase: Phase | str) -> str:
        """What is ordered in a phase, or in the kind of phase with that letter."""
        return prose(self._phrase(f"phase_{phase if isinstance(phase, str) else phase.kind}")())

    def call(self, template: str, macro: str, arguments: tuple[Any, ...]) -> str:
        for name in template, self.loader.stock_name(template):
            if macro in self.loader.macros(name):
                return self._macro(name, macro)(*arguments)
        return ""

    def of_variant(self, name: str, macro: str, *arguments: Any) -> str:
        return prose(self.call(f"variants/{name}.j2", macro, arguments))

    def check(self) -> list[str]:
        folder, faults = self.loader.folder, []
        assert folder
        for path in sorted(folder.rglob("*")):
            try:
                if path.suffix in (".txt", ".html", ".j2", ".svg", ".css"):
                    self.environment.get_template(path.relative_to(folder).as_posix())
            except (TemplateSyntaxError, TemplateNotFound, GmError) as error:
                faults.append(self.describe(error))
        return faults

    def describe(self, error: Exception) -> str:
        """Names the line of the GM's template at which it went wrong."""
        if isinstance(error, GmError):
            return str(error)
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if self.loader.folder in Path(frame.filename).parents]
        where = (
            f"the template {own[-1].filename}, line {own[-1].lineno}" if own else f"a template in {self.loader.folder}"
        )
        return f"{where}: {squeeze(getattr(error, 'message', None) or error)}"

    def _phrase(self, macro: str) -> Callable[..., str]:
        if macro not in self._found:
            having = (name for name in self.loader.wording_templates() if macro in self.loader.macros(name))
            template = next(having, None)
            if template is None:
                raise GmError(f"no template in words/ or variants/ has the macro {macro}")
            self._found[macro] = self._macro(template, macro)
        return self._found[macro]

    def _macro(self, template: str, name: str) -> Callable[..., str]:
        macro: Callable[..., str] = getattr(self.environment.get_template(template).module, name)
        return macro


@cache
def _stock(definition: BoardDefinition) -> _Templates:
    return _Templates(None, definition)
