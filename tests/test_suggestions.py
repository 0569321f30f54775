"""Every line that a mail suggests is accepted. tests/bench/suggestions.py does the same for every power and phase."""

from collections import Counter

import pytest

from gm.cases import board_given
from gm.judge.duties import duties
from gm.judge.year import start
from gm.variants import rules_for
from gm.zine import primer
from tests.mixes import MIXES
from tests.selfplay import play
from tests.skerries import FOUR, skerries
from tests.suggestions import WORDS, Reader

MOMENTS = "S1902M", "R", "W1901A", "Q", "F1902M", "Q", "W1902A"  # a phase, or the first of a kind


def visit(rules, moment, number, counts):
    """Checks all that is suggested to one of the powers that have something to order then."""
    powers = rules.board.powers
    for result in play(rules, years=5):
        state = result.state
        is_then = moment in (str(state.phase), state.phase.kind)
        if is_then and (busy := [one for one in powers if duties(rules, state, one, ())]):
            return Reader(rules, result, busy[number % len(busy)], number % 2, counts).check_all()
    raise AssertionError(f"nobody had orders to give in {moment}")


@pytest.mark.parametrize(("number", "mix"), list(enumerate(MIXES)), ids=["+".join(mix) for mix in MIXES])
def test_every_suggested_line_is_accepted(number, mix):
    rules, counts = rules_for(mix, seed="suggestions", mailed=True), Counter()
    newcomer = Reader(rules, start(rules), rules.board.powers[number % 7], number // 2 % 2, counts)
    newcomer.check_together(newcomer.check_letter(newcomer.welcome()))
    moment = MOMENTS[number % len(MOMENTS)]
    visit(rules, "F1901M" if moment == "Q" and "seismic" not in mix else moment, number, counts)
    assert all(counts[source] for source in ("examples", "form lines", "links", "HELP", "mails of several"))
    assert counts["MOVES"] and bool(counts["QUAKES"]) == ("seismic" in mix)


def test_on_another_board():
    rules = rules_for(FOUR, seed="suggestions", mailed=True, board=board_given(skerries()))
    Reader(rules, start(rules), "NORTH", True, Counter()).check_all(is_welcomed=True)
    visit(rules, "F0001M", 1, Counter())


def test_an_onlookers_illustrations_take_the_boards_names_once():
    rules = rules_for(board=board_given(skerries()))
    text = primer.primer(WORDS.on(rules.board), rules, [], is_player=False)
    assert "  F And C A Cap - Isl " in text and "<" not in text and "Par" not in text
