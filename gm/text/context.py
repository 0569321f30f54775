"""What the words around an order say of it: those before it, those after it, and those in a heading above it."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from gm.model.phases import ADJUSTMENTS, RETREATS
from gm.text.clauses import Clause
from gm.text.commands.entries import Condition, Fact, Join
from gm.text.commands.lines import read_condition
from gm.text.syntax import Syntax
from gm.text.vocabulary import NOTATION, SEASON, STRANGE, Term

Ground = Literal["denied", "hesitant", "talk", "reported", "doubted"]


class Objection(NamedTuple):
    """Why an order is not simply filed.

    denied: it is taken back if it is on file. hesitant, and talk, which is an order inside a sentence: it waits for
    CONFIRM. reported, and doubted, which is anything else: it is queried.
    """

    ground: Ground
    words: str


class Guard(NamedTuple):
    """A condition that an order depends on."""

    line: str
    condition: Condition | None  # None if it could not be read
    holds: bool = True  # False for the orders under ELSE
    is_block: bool = False  # written as IF ... END
    opener: str = "if"


class When(NamedTuple):
    """As much of a phase as was named."""

    words: str = ""
    season: str = ""
    year: int | None = None  # as written, so perhaps two digits
    kind: str = ""
    is_next: bool = False  # "next Spring"
    is_sure: bool = True  # no unknown word stands with it

    def then(self, later: "When") -> "When":
        """A season takes the place of all that was named before it; a kind of phase keeps the season."""
        if later.season or later.year is not None or not self.words:
            return later
        return self._replace(words=later.words, kind=later.kind) if later.kind else self


class Context(Struct, frozen=True):
    """All that governs one order."""

    objection: Objection | None = None
    unknown: str = ""  # words in its sentence or heading that were not understood
    vague: str = ""  # such words that may or may not be about it; they are pointed out only if they hold it up
    corrects: int = 0  # it is marked as a correction; a later mark has a higher number
    rank: int = 0  # its place in a list of preferences
    fallback: str = ""  # a word such as "or", which only a list of preferences can have
    otherwise: str = ""  # that word, until it is paired with its "if"
    guards: tuple[Guard, ...] = ()
    when: When = When()
    former: When = When()  # of a heading that has ended, but that its writer may think has not
    speakers: tuple[str, ...] = ()  # the powers that a label names
    verb: str = ""  # that a heading gives to the names under it
    section: int = 0  # how many lines that were not understood stand above it
    is_quoted: bool = False
    is_second: bool = False  # in a list of preferences it comes behind something, if only in an earlier mail
    is_unchanged: bool = False  # "the same" follows it
    retracts: str = ""  # words that take it back if it is on file, and otherwise make it a correction

    @property
    def doubt(self) -> int:
        """0 if all was understood, and 2 if words in its own sentence or heading were not."""
        return 2 if self.unknown else 1 if self.vague else 0

    def but(self, **changes: object) -> "Context":
        return replace(self, **changes)

    def or_plain(self) -> "Context":
        """`PLAIN` itself if it says nothing, so that `is PLAIN` holds."""
        return PLAIN if self == PLAIN else self

    def __or__(self, inner: "Context") -> "Context":
        """Both together. `inner` is the nearer to the order."""
        if inner is PLAIN or self is PLAIN:
            return self if inner is PLAIN else inner
        return Context(
            _both(self.objection, inner.objection),
            inner.unknown or self.unknown,
            inner.vague or self.vague,
            max(self.corrects, inner.corrects),
            inner.rank or self.rank,
            inner.fallback or self.fallback,
            inner.otherwise or self.otherwise,
            self.guards + inner.guards,
            self.when.then(inner.when),
            inner.former if inner.former.words else self.former,
            inner.speakers or self.speakers,
            inner.verb or self.verb,
            max(self.section, inner.section),
            self.is_quoted or inner.is_quoted,
            self.is_second or inner.is_second,
            self.is_unchanged or inner.is_unchanged,
            inner.retracts or self.retracts,
        )


PLAIN = Context()

_GROUNDS: dict[str, Ground] = {
    "withdraws": "denied",
    "negates": "denied",
    "no": "denied",
    "hesitates": "hesitant",
    "hedges": "hesitant",
    "reports": "reported",
    "earlier": "reported",
    "delays": "doubted",
    "depends": "doubted",
}
GOVERNING = frozenset(_GROUNDS)
_RANKS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
SUBJECTS = frozenset({"i", "im", "ive", "id", "ill", "we", "you"})
OWN_SUBJECT = frozenset({"place", "power", "person", "outcome"})
"""Words with one of these senses are about something other than the order beside them."""
LABELS = frozenset({"label", "season", "power", "relates", "retreats", "adjustments", "phase", "provisional"})


def _both(one: Objection | None, other: Objection | None) -> Objection | None:
    """Two that differ, as in "don't cancel" and "maybe not", leave only doubt."""
    if one is None or other is None or one == other:
        return one or other
    if "talk" in (one.ground, other.ground):
        return one if other.ground == "talk" else other
    return one if one.ground == other.ground != "denied" else Objection("doubted", one.words)


def dislodged_in(guard: Guard) -> Fact | None:
    condition = guard.condition
    return condition if isinstance(condition, Fact) and condition.kind == "dislodged" and guard.holds else None


def senses_of(terms: Sequence[Term]) -> set[str]:
    return {term.sense for term in terms}


def is_understood(terms: Sequence[Term]) -> bool:
    return STRANGE.isdisjoint(senses_of(terms))


def of_condition(clause: Clause) -> Context:
    condition = read_condition(clause.condition or "")
    if condition and clause.terms[0].sense == "unless":
        condition = Join("none_of", (condition,))
    return Context(guards=(Guard(clause.text, condition, opener=clause.terms[0].text.lower()),))


def of_lead(syntax: Syntax, clause: Clause, runs_on: bool) -> Context:
    """The words just before an order, or before the colon above it. `runs_on`: no punctuation parts them from it."""
    terms = _after_last_contrast(clause.terms)
    earlier = _unknown(clause) if not is_understood(clause.terms[: -len(terms)] if terms else clause.terms) else PLAIN
    if (_is_about_an_earlier_mail(terms) or _is_about_the_line_above(terms)) and not runs_on:
        return _about_earlier(clause, terms) | (PLAIN if is_understood(terms) else _unknown(clause))
    if runs_on:
        terms = [term for term in terms if term.text.lower() != "keep"]
        senses = senses_of(terms)
        context = _gathered(syntax, clause, terms, GOVERNING)
        if "changes" in senses and terms[-1].text.lower() == "to" and not context.objection:
            return Context(corrects=1)  # "Change my Paris order to"
        if senses & (NOTATION | {"verbs"}) and not context.objection:
            return context.but(objection=Objection("reported", ""))
        return earlier | context | (Context(Objection("talk", "")) if _is_a_sentence(terms) else PLAIN)
    if verb := _verb_in(syntax, terms):
        return _gathered(syntax, clause, [term for term in terms if term.sense not in STRANGE], GOVERNING).but(
            verb=verb
        )
    if terms and terms[0].sense == "reason":
        governing: Collection[str] = ("depends", "delays")
    else:
        governing = GOVERNING if is_understood(terms) else GOVERNING - {"no", "hedges", "earlier"}
    if terms and terms[0].text.lower() == "here" and {"is", "label"} <= senses_of(terms) and not is_understood(terms):
        governing = set(governing) - {"delays"}  # "Here are my orders before I go away next week"
    context = _gathered(syntax, clause, _without_apology(terms), governing) | _asking(terms)
    powers = tuple(term.tokens[0].power for term in terms if term.sense == "power")
    is_a_label = all(term.sense in LABELS or term.text.lower() in ("to", "of", "and", "&") for term in terms)
    if powers and is_a_label and "against" not in clause.text.lower():
        return context.but(speakers=powers, unknown="")
    return earlier | context


def of_opening(syntax: Syntax, clause: Clause, is_set_aside: bool) -> Context:
    """Words that a comma parts from the order after them. `is_set_aside`: "but" or "so" comes between."""
    terms = _without_apology(clause.terms)
    if _is_about_an_earlier_mail(terms) or _is_about_the_line_above(terms):
        return _about_earlier(clause, terms).but(retracts="")
    if is_a_greeting(terms):
        return PLAIN
    if is_understood(terms):
        said = Context(corrects=1) if terms[0].sense == "no" else PLAIN
        terms = [term for term in terms if term.sense != "no" and not (is_set_aside and term.sense in GOVERNING)]
        said |= _gathered(syntax, clause, terms, GOVERNING - {"hedges"}) | Context(verb=_verb_in(syntax, terms))
    else:
        first = next(term for term in terms if term.sense not in ("plain", "relates", "contrast"))
        governing = {"hesitates", "withdraws"} | ({first.sense} & {"delays", "depends", "reports"})
        said = _gathered(syntax, clause, terms, () if is_set_aside else governing) | _asking(terms)
    # Across a comma, "never mind" may be about anything, so it takes nothing back.
    is_denied = said.objection is not None and said.objection.ground == "denied"
    return said.but(objection=Objection("hesitant", clause.text)) if is_denied else said


def is_a_greeting(terms: Sequence[Term]) -> bool:
    return terms[0].sense == "greeting" and senses_of(terms).isdisjoint((*GOVERNING, "if", "unless"))


def of_remark(syntax: Syntax, clause: Clause, runs_on: bool) -> Context:
    """Words after an order. The more they have a subject of their own, the fewer of them are about the order."""
    head = list(takewhile(lambda term: term.sense != "reason", clause.terms))
    reason = clause.terms[len(head) :]
    if _is_about_an_earlier_mail(clause.terms):
        return _about_earlier(clause, clause.terms)
    senses = senses_of(head)
    if runs_on and head and head[0].sense == "is" and not is_understood(head) and senses.isdisjoint(GOVERNING):
        return Context(Objection("talk", ""))
    if senses & OWN_SUBJECT:
        before_it = takewhile(lambda term: term.sense not in OWN_SUBJECT, head)
        governing = {"withdraws", "hesitates"} | senses_of(list(before_it)) & {"depends"}
    elif is_understood(head) or (runs_on and head[0].sense in ("is", "hedges", "reports")):
        governing = set(GOVERNING if senses <= {"no", "courtesy"} or len(head) == 1 else GOVERNING - {"no"})
    else:
        governing = {"withdraws", "hesitates", "depends", "negates", "delays"}
    idle = {"adjustments", "phase"}  # as in "(gets me a build)"
    idle |= {"season"} if senses & {"place", "power", "person"} else set()
    idle |= set() if is_understood(head[:1]) else {"fallback"}
    idle |= set() if is_understood(head) else {"retreats"}
    head = [term._replace(sense="unknown") if term.sense in idle else term for term in head]
    context = _gathered(syntax, clause, head, governing) | _asking(head)
    if any(term.detail == "same" for term in head):
        context |= Context(is_unchanged=True)
    if "reconsiders" in senses:
        context |= _unknown(clause)
    if "provisional" in senses and "conditional" in clause.text.lower() and not context.when.words:
        context |= Context(Objection("doubted", "conditional"))
    if is_understood(reason) and senses_of(reason) & {"delays", "withdraws"}:
        return context | _gathered(syntax, clause, reason, ("delays", "withdraws"))
    if question := next((term for term in reason if term.text == "?"), None):
        context |= Context(Objection("hesitant", question.text))
    return context | (PLAIN if senses_of(reason) <= {"reason", "plain", "courtesy"} else _unknown(clause))


def _after_last_contrast(terms: Sequence[Term]) -> Sequence[Term]:
    """What follows the last "but" or "so"."""
    turns = [at for at, term in enumerate(terms) if term.sense == "contrast" or term.text.lower() == "so"]
    return terms[turns[-1] + 1 :] if turns else terms


def has_a_contrast(clause: Clause) -> bool:
    return len(_after_last_contrast(clause.terms)) < len(clause.terms)


def _without_apology(terms: Sequence[Term]) -> Sequence[Term]:
    """In "Sorry I was not in time" nothing is likely to be about an order."""
    if "courtesy" not in senses_of(terms):
        return terms
    doubtful = ("negates", "no", "hedges", "reports")
    return [term._replace(sense="plain", detail="weak") if term.sense in doubtful else term for term in terms]


def _about_earlier(clause: Clause, terms: Sequence[Term]) -> Context:
    """ "Cancel my previous order: ..." may name that order, or the one that is to replace it."""
    if "withdraws" not in senses_of(terms) or any(term.detail == "mail" for term in terms):
        return Context(corrects=1)
    return Context(corrects=1, retracts=clause.text, vague=clause.text if "earlier" in senses_of(terms) else "")


def _is_about_an_earlier_mail(terms: Sequence[Term]) -> bool:
    """ "Ignore my last mail" denies nothing in this one."""
    senses = senses_of(terms)
    return "earlier" in senses and not senses.isdisjoint(("withdraws", "corrects", "changes", "negates", "renews"))


def _is_about_the_line_above(terms: Sequence[Term]) -> bool:
    words = {token.word for term in terms for token in term.tokens}
    return "withdraws" in senses_of(terms) and not words.isdisjoint(("that", "above", "those"))


def _is_a_sentence(terms: Sequence[Term]) -> bool:
    """Whether the order is the object of words that were not understood, as in "I dread A Par - Bur"."""
    if is_understood(terms) and "power" not in senses_of(terms):
        return any(term.detail == "hopes" for term in terms)
    has_subject = any(term.sense in ("power", "person") or term.tokens[0].word in SUBJECTS for term in terms)
    is_governed = terms[0].sense == "reason" or terms[-1].sense in ("relates", "reason")
    return has_subject or is_governed or terms[-1].tokens[-1].word in ("of", "with", "on")


def _asking(terms: Sequence[Term]) -> Context:
    """ "Should Germany attack" and "after Italy leaves" are conditions too."""
    for term, following in pairwise(terms):
        if term.text.lower() in ("should", "after", "were") and following.sense in ("power", "person", "place"):
            return Context(Objection("doubted", term.text))
    return PLAIN


def _verb_in(syntax: Syntax, terms: Sequence[Term]) -> str:
    """The one word of a label such as "Removals:" or a variant's, which may be the verb of the names under it."""
    verbs = [term for term in terms if term.sense in ("verbs", "variant", "adjustments", "phase")]
    is_numbered = len(terms) == 2 and terms[1].sense == "number"  # "Build 2:"
    is_a_label = is_numbered or all(term in verbs or term.sense in (*LABELS, "plain", "below") for term in terms)
    if not is_a_label or len(verbs) != 1 or verbs[0].sense == "phase":
        return ""
    return {"bui": "Build", "rem": "Remove"}.get(verbs[0].text[:3].lower(), verbs[0].text)


def _unknown(clause: Clause) -> Context:
    return Context(unknown=clause.text.removesuffix(")") if "(" not in clause.text else clause.text)


def _gathered(syntax: Syntax, clause: Clause, terms: Sequence[Term], governing: Collection[str]) -> Context:
    """What the terms say together. A word that could govern the order, but does not here, counts as unknown."""
    if {"negates", "changes"} <= senses_of(terms):  # "do not change"
        terms = [term for term in terms if term.sense not in ("negates", "changes")]
    senses = senses_of(terms)
    is_weak = any(term.detail == "weak" for term in terms) and senses.isdisjoint(LABELS - {"relates"})
    context = Context(vague=clause.text) if is_weak else PLAIN
    is_clear = is_understood(terms) and not senses & GOVERNING - set(governing)
    for term in terms:
        if term.sense in governing:
            ground = _GROUNDS[term.sense]
            is_uncertain = ground == "denied" and term.sense != "withdraws" and not is_clear
            context |= Context(Objection("doubted" if is_uncertain else ground, term.text))
        elif term.sense in ("corrects", "reconsiders") or (term.sense in ("renews", "changes") and is_clear):
            context |= Context(corrects=1)
        elif term.sense in _RANKS:
            is_second = term.sense != "first"
            context |= Context(rank=_RANKS[term.sense], fallback=term.text * is_second, is_second=is_second)
        elif term.sense == "fallback":
            context |= Context(fallback=term.text, is_second=term.detail != "first")
        elif term.sense == "otherwise":
            context |= Context(otherwise=term.text)
    context |= _timing(syntax, terms, is_clear)
    has_stranger = "power" in senses or ("provisional" in senses and not context.when.kind)
    return context if is_clear and not (has_stranger and not context.when.words) else context | _unknown(clause)


def _timing(syntax: Syntax, terms: Sequence[Term], is_sure: bool) -> Context:
    when, kinds = When(), set()
    for term in terms:
        if term.sense == "season" and (found := SEASON.match(term.text)):
            if (found["which"] or "").lower() == "last":
                return Context(Objection("reported", term.text))
            when = when if when.season and found["year"] else _season(found)._replace(is_sure=is_sure)
        elif term.sense in ("retreats", "adjustments", "phase"):
            kind = {"retreats": RETREATS, "adjustments": ADJUSTMENTS}.get(term.sense)
            kinds.add((kind or syntax.phase_words[term.tokens[0].word], term.text))
    # "Moves and retreats" says nothing of any one order. "Retreats and builds" begins with the retreats.
    if kinds and not any(term.tokens[0].word in ("move", "moves") for term in terms):
        kind, words = min(kinds, key=lambda one: one[0] != RETREATS)
        when = when._replace(words=f"{when.words} {words}".strip(), kind=kind, is_sure=is_sure)
    return Context(when=when) if when.words else PLAIN


def _season(found: re.Match[str]) -> When:
    name = (found["name"] or found["code"] or "").lower()
    year = found["coded"] or found["before"] or found["after"] or found["year"]
    season = "F" if name.startswith("a") else name[:1].upper()
    kind = RETREATS if name.startswith("sum") else (found["kind"] or "").upper().replace("B", ADJUSTMENTS)
    is_next = (found["which"] or "").lower() in ("next", "following")
    return When(found[0], season, int(year) if year else None, kind, is_next)
