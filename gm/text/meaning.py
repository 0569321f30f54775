"""From a parsed clause to what it means, letting the position settle a name that fits several provinces."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice, product
from typing import Any, TypeVar

from gm.judge.rules import Rules
from gm.model.value import Refusal, Remark
from gm.text.names import POWER_WORDS
from gm.text.phrases import PHRASES
from gm.text.syntax import Leaf, Node, Syntax, syntax_of
from gm.text.tokens import PLACE, POWER, Token
from gm.text.writer import Place, Writer

Meaning = TypeVar("Meaning")

_MOST_READINGS = 128


class Language:
    """The orders of one game."""

    def __init__(self, rules: Rules, more: Mapping[str, Callable[..., Any]] | None = None) -> None:
        self.syntax: Syntax = syntax_of(tuple(map(type, rules.variants)))
        self._phrases = PHRASES | dict(more) if more else PHRASES
        for variant in rules.variants:
            self._phrases = self._phrases | dict(variant.phrases())

    def mean(
        self, writer: Writer, tree: Node, tokens: Sequence[Token], line: str, check: Callable[[Any], Meaning]
    ) -> Meaning:
        """What `check` makes of the clause. It raises `Refusal` for a reading that cannot be meant."""
        doubtful = [token for token in tokens if len(token.provinces) > 1]
        if not doubtful:
            return check(self._value(writer, tree, tokens))
        found: list[tuple[tuple[str, ...], Meaning, list[Remark]]] = []
        refusals: list[Refusal] = []
        for choice in islice(product(*(token.provinces for token in doubtful)), _MOST_READINGS):
            chosen = dict(zip(doubtful, choice, strict=True))
            settled = [token._replace(provinces=(chosen[token],)) if token in chosen else token for token in tokens]
            trial = Writer(writer.filing)
            try:
                found.append((choice, check(self._value(trial, tree, settled)), trial.notes))
            except Refusal as refusal:
                refusals.append(refusal)
        words = tuple(line[token.start : token.end] for token in doubtful)
        codes = tuple(word.upper() for word in words)
        likely = [one for one in found if not _strained(one[0], one[2])] or [one for one in found if one[0] == codes]
        likely = [one for one in likely if one[0] == words] or likely
        if len(likely) == 1:
            writer.notes += likely[0][2]
            return likely[0][1]
        if not found and (codes[0] in doubtful[0].provinces or refusals[0].remark == refusals[-1].remark):
            raise refusals[0]
        at = next((at for at in range(len(words)) if len({one[0][at] for one in likely}) > 1), 0)
        choices = tuple(dict.fromkeys(one[0][at] for one in likely)) or doubtful[at].provinces
        raise Refusal("which_province" if likely else "no_province_fits", word=words[at], choices=choices)

    def _value(self, writer: Writer, node: Node, tokens: Sequence[Token]) -> Any:
        parts: list[Any] = []
        for child in node.children:
            if child is None:
                parts.append(None)
            elif not isinstance(child, Leaf):
                parts.append(self._value(writer, child, tokens))
            elif child.terminal == PLACE:
                token = tokens[child.position]
                parts.append(Place(token.provinces[0], token.coast))
            else:
                word = tokens[child.position].word
                parts.append(POWER_WORDS[word] if child.terminal == POWER else int(word))
        return self._phrases[node.rule](writer, *parts)


def _strained(provinces: Sequence[str], notes: Sequence[Remark]) -> bool:
    """Whether reading a name as one of the provinces meant putting something right about it."""
    facts = (fact for note in notes for fact in note.facts.values())
    return any(getattr(fact, "province", fact) in provinces for fact in facts)
