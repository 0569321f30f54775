"""Where templates are found, and how they are compiled."""

import re
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, FileSystemBytecodeCache, StrictUndefined, TemplateNotFound
from jinja2.bccache import Bucket

from gm import resources
from gm.errors import GmError
from gm.judge.variant import Variant
from gm.model.definition import BoardDefinition
from gm.zine.board_filters import BoardFilters
from gm.zine.filters import FILTERS, WIDTH
from gm.zine.lines import CALLS

STOCK = "stock/"
"""Before a template's name, it means the one that came with gm, whatever the GM's folder holds."""

COMMAND_FORMS: dict[str, tuple[str, str, str]] = {}
"""For mail/forms.j2. Each mail command enters its own when it is declared."""

_PROSE = re.compile(rf"({STOCK})?(words|variants|report|queries)/.*\.j2")
_MACRO = re.compile(r"\{%[-+]?\s*macro\s+(\w+)")


class TemplateLoader(BaseLoader):
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.stock = resources.folder("templates")
        self._macros: dict[str, frozenset[str]] = {}

    def path(self, name: str) -> Path | None:
        plain = name.removeprefix(STOCK)
        own = self.folder / name if self.folder and name == plain else None
        places = own, self.stock / plain, _outside_templates().get(plain)
        return next((path for path in places if path and path.is_file()), None)

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool] | None]:
        if not (path := self.path(template)):
            raise TemplateNotFound(template)
        source = _read(path)
        if _PROSE.fullmatch(template):
            source = source.replace("%}\n", "%} \n")  # in prose a line's end parts two words, even after a tag
        return source, str(path), None

    def macros(self, name: str) -> frozenset[str]:
        """The macros that a template defines, found without compiling it."""
        if name not in self._macros:
            path = self.path(name)
            self._macros[name] = frozenset(_MACRO.findall(_read(path)) if path else ())
        return self._macros[name]

    def wording_templates(self) -> list[str]:
        """The templates that hold the macros for `say`, the GM's first."""
        own = _wording_templates(self.folder) if self.folder else []
        return [*own, *(self.stock_name(name) for name in (*_wording_templates(self.stock), *_outside_templates()))]

    def stock_name(self, name: str) -> str:
        return STOCK + name if self.folder else name

    def environment(self, definition: BoardDefinition) -> Environment:
        environment = _Environment(
            loader=self,
            autoescape=lambda name: bool(name and name.endswith((".html", ".svg", ".xml"))),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            cache_size=-1,
            extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
        )
        with suppress(OSError, RuntimeError):
            environment.bytecode_cache = _BytecodeCache(pattern="gm-%s.cache")
        environment.filters.update(FILTERS | BoardFilters(definition).by_name())
        environment.globals.update(CALLS, WIDTH=WIDTH, BOARD=definition, command_forms=COMMAND_FORMS)
        return environment


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """They are copied for each rendering, which is slow from the usual ChainMap. Ours never change."""
        return {**self.globals, **(d or {})}


class _BytecodeCache(FileSystemBytecodeCache):
    """Keeps compiled templates between runs, in the user's temporary folder. A failure to use it is ignored."""

    def get_source_checksum(self, source: str) -> str:
        files = (Path(__file__).with_name(name) for name in ("loader.py", "filters.py", "board_filters.py"))
        settings = (file.stat().st_mtime_ns for file in files)
        return super().get_source_checksum(f"{max(settings)}{source}")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise GmError(f"the template {path} cannot be read as UTF-8 text: {error}") from error


def _wording_templates(root: Path) -> list[str]:
    return [f"{part}/{path.name}" for part in ("words", "variants") for path in sorted(root.glob(f"{part}/*.j2"))]


def _outside_templates() -> dict[str, Path]:
    """The templates of variants from outside the package."""
    return {f"variants/{kind.name}.j2": kind.folder / f"{kind.name}.j2" for kind in _subclasses(Variant) if kind.folder}


def _subclasses(base: type[Variant]) -> Iterator[type[Variant]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _subclasses(kind)
