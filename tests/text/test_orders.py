"""Orders as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gm.cases import set_up
from gm.judge.year import start
from gm.model.value import Refusal
from gm.text.edits import apply_edit
from gm.text.meaning import Language
from gm.text.names import names_on
from gm.text.orders import is_order, read_orders
from gm.variants import names, rules_for
from gm.zine.words import Words

RULES = rules_for()
START = start(RULES)
WINTER = set_up({"phase": "W1901A", "units": {"FRANCE": ["A SPA"]}, "centres": {"FRANCE": ["PAR", "BRE", "MAR"]}})[1]
SHORT = set_up({"phase": "W1901A", "units": {"FRANCE": ["A SPA", "A BUR", "F MAO"]}, "centres": {"FRANCE": ["PAR"]}})[1]
THREE = ["A PAR - BUR", "F BRE - MAO", "A MAR - SPA"]


def read(text, power="FRANCE", state=START, on_file=()):
    return read_orders(RULES, state, power, text.split("\n"), on_file)


def orders(reading):
    return list(map(str, reading.orders))


def errors(reading):
    return [error for verdict in reading.verdicts for error in verdict.errors]


@pytest.mark.parametrize(
    "text",
    [
        *("A Par-Bur", "Army Paris to Burgundy", "A(Par) - Bur", "par->bur", "A PAR — BUR", "a par–bur.", "APar-Bur"),
        *(
            "A Par → Bur",
            "A Par ➡️ Bur",
            "A Par => Bur",
            "A Par à Bur",
            "A Par è Bur",
            "Ａ Ｐａｒ－Ｂｕｒ",
            "A Par,-,Bur",
        ),
        *(
            "• A Par - Bur",
            "- - A Par - Bur",
            "  2.  A Par - Bur",
            "a) A Par - Bur",
            "**A Par - Bur**",
            "A\tPar\t-\tBur",
        ),
        *("Move the army in Paris to Burgundy", "Paris moves to Burg", "A. Par. - Bur.", "A\u00a0Par ‑ B\u200bur"),
        *("A Par - Bur please", "A Par - Bur, thanks!", "A Par - Bur (to keep Germany out)", "A Par - Bur # blocks"),
        *("A Par-Bur - this keeps him out", "A Par - Bur <https://example.org/a?b>", "PS A Par - Bur", "Hi, Par - Bur"),
        *("France: A Par - Bur", "FRA A Par - Bur", "Orders for France: Par - Bur", "Actually, make that A Par - Bur"),
        *("A Par\n- Bur", "Army Paris to\nBurgundy", "Good luck, Germany\nA Par - Bur", "A Par - Pic\nA Par - Bur"),
        "A Par - Bur. Not sure about the fleet.",
    ],
)
def test_ways_to_write_one_move(text):
    reading = read(text)
    assert (orders(reading), errors(reading)) == (["A PAR - BUR"], [])


@pytest.mark.parametrize(
    "text",
    [
        "A Par-Bur, F Bre-MAO; A Mar-Spa",
        "A Par-Bur F Bre-Mid A Mar-Spa",
        "Par-Bur Bre-Mao Mar-Spa",
        "A Par-Bur / F Bre-Mao / A Mar-Spa",
        "1) A Par - Bur 2) F Bre - MAO 3) A Mar - Spa",
        "Paris to Burgundy, Brest to the Mid-Atlantic Ocean and Marseilles to Spain",
        "A Par - Bur. F Bre - Mid Atlantic. A Mar - Spa.",
        "A Par - BurF Bre - MAOA Mar - SpaSent from my phone",
    ],
)
def test_several_orders_on_a_line(text):
    reading = read(text)
    assert (orders(reading), errors(reading)) == (THREE, [])


@pytest.mark.parametrize(
    ("power", "text", "meant"),
    [
        ("RUSSIA", "F St. Petersburg (south coast) - Gulf of Bothnia", "F STP/SC - BOT"),
        ("RUSSIA", "F StP(sc)-GoB", "F STP/SC - BOT"),
        ("RUSSIA", "F stpsc - Liv", "F STP/SC - LVN"),
        ("RUSSIA", "F StP/nc - Liv", "F STP/SC - LVN"),
        ("ENGLAND", "A Liv - Yor", "A LVP - YOR"),
        ("ENGLAND", "F Lon - Nor", "F LON - NTH"),
        ("ENGLAND", "Eng F Lon - Eng", "F LON - ENG"),
        ("ITALY", "A Ven - Tyr", "A VEN - TYR"),
        ("ITALY", "F Nap - Tyr", "F NAP - TYS"),
        ("ITALY", "F Nap - Tyn", "F NAP - TYS"),
        ("TURKEY", "Con - Bul", "A CON - BUL"),
        ("TURKEY", "A Smy S Con", "A SMY S A CON"),
        ("FRANCE", "F Bre supports English F London to the English Channel", "F BRE S F LON - ENG"),
        ("FRANCE", "Fleet Brest supports Army\nParis - Picardy", "F BRE S A PAR - PIC"),
        ("FRANCE", "A Par S F Bre H", "A PAR S F BRE"),
        ("FRANCE", "Hold Paris", "A PAR H"),
        ("FRANCE", "F Par - Bur", "A PAR - BUR"),
    ],
)
def test_names_that_the_position_settles(power, text, meant):
    assert orders(read(text, power)) == [meant]


@pytest.mark.parametrize(
    ("power", "text", "said"),
    [
        ("ENGLAND", "F Edi - Nor", "could be North Sea (NTH) or Norwegian Sea (NWG)"),
        ("FRANCE", "F Bre - Liv", "not possible with either"),
        ("FRANCE", "A Par - Brugundy", "Did you mean Burgundy (BUR)?"),
        ("FRANCE", "A Prais - Bur", "Did you mean Paris (PAR)?"),
        ("FRANCE", "F Bre S A Par - Picrady", "Did you mean Picardy (PIC)?"),
        ("FRANCE", "F Bre S A Par (to Picrady)", "Did you mean Picardy (PIC)?"),
        ("FRANCE", "F Bre S A Par Pic", "put a dash"),
        ("FRANCE", "A Mar suports A Par - Bur", 'Did you mean "supports"?'),
        ("FRANCE", "A Par", "gives it no order"),
        ("FRANCE", "A Par -", "stops short"),
        ("FRANCE", "A Par - Bur - Mun", "one province at a time"),
        ("FRANCE", "A Par H - Bur", "two orders"),
        ("FRANCE", "A Par - Bur H", "again without the H"),
        ("FRANCE", "A Par - Bur or Pic", "more than one place"),
        ("FRANCE", "A Par - Bur?", "cannot be sure"),
        ("FRANCE", "If Germany attacks, A Par - Bur", 'Because of the "if"'),
        ("FRANCE", "A Par - Bur, unless Italy objects", 'Because of the "unless"'),
        ("FRANCE", "Germany suggests: A Par - Bur", "cannot be sure"),
        ("FRANCE", "Last time I ordered A Par - Bur", 'Because of the "last time"'),
        ("FRANCE", "I dread A Par - Bur", "inside this sentence"),
        ("FRANCE", "Widgets Ltd, Paris - Brest", "inside this sentence"),
        ("FRANCE", "Germany: A Par - Bur", "only for yourself"),
        ("FRANCE", "A Mun - Bur", "France has no unit in Munich"),
        ("FRANCE", "A Par - Mun", "It can move to BRE, BUR, GAS or PIC"),
        ("FRANCE", "Remove A Par", "cannot be given in Spring 1901"),
        ("FRANCE", "A Par / LS Bur", 'not "LS"'),
    ],
)
def test_nothing_is_guessed(power, text, said):
    reading = read(text, power)
    assert not reading.orders
    assert said in " ".join(map(Words().say, errors(reading)))


@pytest.mark.parametrize(
    "text",
    [
        *("Hi there,", "Paris", "France, Spring 1901", "Good luck England", "A friend of mine would like to join"),
        *(
            "I was in Paris for work all week. England keeps",
            "promising to stay out of the Channel",
            "F +44 20 7946 0124",
        ),
        *("Example Widgets Ltd, Paris - London - Rome", "Still thinking about the fleet.", "I hold you in high regard"),
    ],
)
def test_chat_is_passed_over(text):
    assert [(verdict.line, verdict.chat) for verdict in read(text).verdicts] == [(text, True)]
    assert not is_order(RULES, text)


def test_a_bad_order_does_not_spoil_its_neighbours():
    reading = read("A Par - Bur; F Bre - Xyzzy; A Mar - Spa")
    assert orders(reading) == ["A PAR - BUR", "A MAR - SPA"]
    assert [verdict.line for verdict in reading.verdicts if verdict.errors] == ["F Bre - Xyzzy"]


def test_a_later_mail_replaces_only_the_units_that_it_orders():
    reading = read("A Par - Pic\nA Mar - Moon", on_file=read("\n".join(THREE)).orders)
    assert orders(reading) == ["F BRE - MAO", "A MAR - SPA", "A PAR - PIC"]
    assert list(map(str, reading.replaced)) == ["A PAR - BUR"]


def test_all_hold_leaves_the_mails_other_orders():
    assert orders(read("A Par - Bur\nall others hold")) == ["A PAR - BUR", "F BRE H", "A MAR H"]


@pytest.mark.parametrize(
    "text", ["Build A Par, F Bre", "Builds: army Paris and fleet Brest", "A Par B\nbuild a fleet in Bre"]
)
def test_ways_to_build(text):
    assert orders(read(text, state=WINTER)) == ["BUILD A PAR", "BUILD F BRE"]


@pytest.mark.parametrize("text", ["Remove A Spa, F MAO", "Disband Spa\nF Mid disband"])
def test_ways_to_remove(text):
    assert orders(read(text, state=SHORT)) == ["REMOVE A SPA", "REMOVE F MAO"]


def test_a_later_build_pushes_out_the_oldest_when_there_is_no_room():
    reading = read("Build F Mar", state=WINTER, on_file=read("Build A Par\nBuild F Bre", state=WINTER).orders)
    assert orders(reading) == ["BUILD F BRE", "BUILD F MAR"]


def test_names_by_themselves():
    province_named, power_named = names_on(RULES.board).province, names_on(RULES.board).power
    assert [province_named(text) for text in ("GoL", "st. petersburg", "Spa/nc", "TYR")] == ["LYO", "STP", "SPA", "TYR"]
    assert [power_named(text) for text in ("f", "Turkish", "ENG")] == ["FRANCE", "TURKEY", "ENGLAND"]
    for find, text, code in ((province_named, "Nor", "which_province"), (power_named, "Frnace", "unknown_power")):
        with pytest.raises(Refusal, match=code):
            find(text)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("PLACE France A Par", "Paris is occupied"),
        ("PLACE France A NTH", "An army cannot enter"),
        ("PLACE France F Spa", "Say which coast"),
        ("PLACE Frnace A Bur", "PLACE France A Bur"),
        ("REMOVE Bur", "no unit in Burgundy"),
        ("OWNER Bur France", "not a supply centre"),
    ],
)
def test_an_override_is_checked(line, said):
    with pytest.raises(Refusal) as refusal:
        apply_edit(RULES, START, line)
    assert said in Words().say(refusal.value.remark)


EVERYTHING = rules_for(names())
WORDS = [*Language(EVERYTHING).syntax.lexicon.keywords, *["Par", "Bre", "Nor", "Tyr", "Spa/nc", "ENG", "-", "A"] * 12]
SOUP = st.lists(st.sampled_from([*WORDS, "2", "(", ")", "/", ".", "?", "\n", "France"]), max_size=14).map(" ".join)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.one_of(SOUP, st.text(max_size=40)), st.sampled_from(EVERYTHING.year))
def test_any_text_gets_an_answer(text, step):
    state = start(EVERYTHING)
    state = state.but(phase=state.phase.but(season=step[0], kind=step[1]))
    reading = read_orders(EVERYTHING, state, "FRANCE", text.split("\n"))
    remarks = [remark for verdict in reading.verdicts for remark in (*verdict.errors, *verdict.notes)]
    assert all(map(Words().say, (*remarks, *reading.warnings)))
    assert all(order in [o for verdict in reading.verdicts for o in verdict.orders] for order in reading.orders)


def test_only_a_variant_that_can_name_the_outside_suggests_it():
    def said(variants):
        rules = rules_for(variants)
        return " ".join(map(Words().say, errors(read_orders(rules, start(rules), "FRANCE", ["A Par - Outt"]))))

    assert "OUT" not in said([]) and "OUT" in said(["seismic"])


@pytest.mark.parametrize(
    ("line", "shown", "not_shown"),
    [
        ("A Par LS", "/ LS <target>", "SWAP"),
        ("Swap Par", "SWAP <province>", "NUKE"),
        ("Bul Gre separate", "<other end> CONNECT", "LS"),
    ],
)
def test_a_refusal_in_a_variant_game_shows_the_variants_form(line, shown, not_shown):
    said = " ".join(map(Words().say, errors(read_orders(EVERYTHING, start(EVERYTHING), "FRANCE", [line]))))
    assert shown in said and not_shown not in said and "put a dash" not in said
