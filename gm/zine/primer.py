"""The answers to HELP with a topic, and to RULES standard."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gm.judge.rules import Rules
from gm.zine.filters import tidy
from gm.zine.legal_examples import Example
from gm.zine.lines import Line
from gm.zine.words import Words

_STANDARD = "queries/topics.j2"
_IN_THE_PRIMER = ("move", "support", "convoy", "retreat", "build", "remove")
_BLANK = re.compile(r"<([a-z ]+)=([^>]+)>")  # in an illustration: what belongs there, and an instance of it


class Topic(NamedTuple):
    name: str
    other_names: tuple[str, ...]
    template: str  # it has the macro `help_<name>`

    def is_called(self, word: str) -> bool:
        return not {word, word.removesuffix("s")}.isdisjoint((self.name, *self.other_names))


class Lesson(NamedTuple):
    paragraphs: list[Line]
    examples: list[Example]  # that the reader could send now
    illustrations: list[Line]  # for when there are none


def topics(words: Words, variants: Iterable[str]) -> list[Topic]:
    return [
        Topic(line.label, tuple(line.text.split()), template)
        for template in (_STANDARD, *(f"variants/{name}.j2" for name in variants))
        for line in words.lines(template, "topics")
    ]


def explain(words: Words, rules: Rules, topic: Topic, examples: Sequence[Example], is_player: bool) -> str:
    lessons = [_lesson(words, rules, topic, examples, is_player)]
    is_played = topic.template in (_STANDARD, *(f"variants/{name}.j2" for name in rules.names))
    note = words.lines(_STANDARD, "not_played") if is_player and not is_played else []
    return tidy(words.render("queries/topic.txt", lessons=lessons, is_player=is_player, opening=[], closing=note))


def primer(words: Words, rules: Rules, examples: Sequence[Example], is_player: bool) -> str:
    known = {topic.name: topic for topic in topics(words, ())}
    standard = [example for example in examples if not example.variant]
    lessons = [_lesson(words, rules, known[name], standard, is_player) for name in _IN_THE_PRIMER if name in known]
    opening, closing = (words.lines(_STANDARD, part, rules) for part in ("primer_opening", "primer_closing"))
    return tidy(
        words.render("queries/topic.txt", lessons=lessons, is_player=is_player, opening=opening, closing=closing)
    )


def _lesson(words: Words, rules: Rules, topic: Topic, examples: Sequence[Example], is_player: bool) -> Lesson:
    """A player might send an illustration, and be refused. So for a player its blanks are left unfilled."""
    lines = words.lines(topic.template, f"help_{topic.name}", rules)
    own = [example for example in examples if any(map(topic.is_called, _keywords(example)))]
    rows = [one._replace(label=_BLANK.sub(r"<\1>" if is_player else r"\2", one.label)) for one in lines if one.label]
    return Lesson([line for line in lines if not line.label], own, rows)


def _keywords(example: Example) -> list[str]:
    return example.topic.removeprefix(f"{example.variant}_").split("_")
