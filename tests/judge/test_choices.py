"""What MOVES lists. That each of its lines is accepted is in tests/test_suggestions.py."""

from gm.judge.choices import legal_choices
from gm.judge.year import start
from gm.variants import rules_for


def test_the_opening_position_has_all_the_orders_of_paris():
    rules = rules_for()
    assert [str(order) for order in legal_choices(rules, start(rules), "FRANCE", "PAR")] == [
        *("A PAR H", "A PAR - BRE", "A PAR - BUR", "A PAR - GAS", "A PAR - PIC", "A PAR S F BRE"),
        *("A PAR S F BRE - GAS", "A PAR S F BRE - PIC", "A PAR S A MAR - BUR", "A PAR S A MAR - GAS"),
        "A PAR S A MUN - BUR",
    ]
