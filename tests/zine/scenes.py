"""Small positions, judged, for the zine to report."""

from gm import variants
from gm.cases import play
from gm.judge.view import view_of
from gm.zine.report import render_text
from gm.zine.words import Words

WORDS = Words()
MIXES = sorted({(), *((name,) for name in variants.names()), tuple(variants.names())})


def judged(units, *steps, phase="S1901M", reader="PUBLIC", **case):
    """The rules and the last step's view. Units and orders are written as "France: A PAR, A MAR | Germany: A MUN"."""
    case |= {"id": "scene", "phase": phase, "units": by_power(units), "steps": [{"orders": by_power(s)} for s in steps]}
    *_, (rules, result) = play(case)
    return rules, view_of(rules, result, reader)


def by_power(text):
    parts = (part.partition(":") for part in text.split("|") if part.strip())
    return {power.strip().upper(): [item.strip() for item in items.split(",")] for power, _, items in parts}


def report(units, *steps, issue=None, **case):
    return render_text(WORDS, *judged(units, *steps, **case), issue)


def flat(text):
    return " ".join(text.split())
