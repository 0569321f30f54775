"""How seismic orders may be typed, what a refusal says, and boards in a case."""

import pytest

from gm.cases import set_up
from gm.errors import GmError
from gm.judge.year import adjudicate
from gm.model.value import Refusal
from gm.text.edits import apply_edit
from gm.text.orders import read_orders
from gm.zine.words import Words

CASE = {"variants": ["seismic"], "phase": "S1901Q", "units": {"FRANCE": ["F BRE", "F VEN", "A POR"]}}
SERBIA = "BUL & GRE SEPARATE, SER & AEG CONNECT"
WORDS = Words()


def read(text, **keys):
    rules, state = set_up(CASE | keys)
    reading = read_orders(rules, state, "FRANCE", text.split("\n"))
    errors = [WORDS.say(error) for verdict in reading.verdicts for error in verdict.errors]
    return [str(order) for order in reading.orders], " ".join(errors)


@pytest.mark.parametrize(
    "text",
    [
        "Bul & Gre separate, Ser & Aeg connect",
        "Bul and Gre Separate; Ser and AEG connect.",
        "bul&gre seperate ser&aeg connect",
        "Ser & Aeg connect, Bul & Gre separate",
        "Bulgaria and Greece separate, and Serbia and the Aegean Sea connect",
        "Separate Bul from Gre and connect Ser to Aeg",
        "- Quake: Bul/sc & Gre separate. Ser & Aeg connect!",
        "France: Bul & Gre separate, Ser & Aeg connect (to keep Turkey out)",
        "Bul & Gre separate,\nSer & Aeg connect",
        "Ser & Aeg connect,\nBul & Gre separate",
        "Ser & Aeg connect, Bul &\nGre separate",
        "France: Bul & Gre separate\nSer & Aeg connect, thanks",
        "Bulgaria & Greece separate, Serbia & Aegean\nSea connect",
        "Hi,\nthat quake was fun. Here is mine:\nBul & Gre separate, Ser & Aeg connect, thanks\nSorry for the delay",
        "Por & Spa separate, MAO & MAO connect\nBul & Gre separate, Ser & Aeg connect",
        "No quake\nBul & Gre separate, Ser & Aeg connect",
    ],
)
def test_ways_to_write_one_quake(text):
    assert read(text) == ([SERBIA], "")


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("For & Spa separate; MAO & MAO connect", ["POR & SPA SEPARATE, MAO & MAO CONNECT"]),
        ("Out & Bar separate, Nwg & StP connect", ["OUT & BAR SEPARATE, NWG & STP CONNECT"]),
        ("Ire & Iri separate, Nat & Mid connect", ["IRE & IRI SEPARATE, NAO & MAO CONNECT"]),
        ("MAO & WMS separate, Naf and Spa connect", ["MAO & WES SEPARATE, NAF & SPA CONNECT"]),
        ("Con & Aeg separate, Bul & Smy connect", ["CON & AEG SEPARATE, BUL & SMY CONNECT"]),
        ("Eng & Lon separate, Wal & Nth connect", ["ENG & LON SEPARATE, WAL & NTH CONNECT"]),
        ("Tyr & Ven separate, Tri & Pie connect", ["TYR & VEN SEPARATE, TRI & PIE CONNECT"]),
        ("No quake for me this time", ["NO QUAKE"]),
        ("PLACE Bre: Gas, ENG, MAO (after Por)", ["PLACE BRE: GAS, ENG, MAO (AFTER POR)"]),
        ("place F Brest on Gas or Eng", ["PLACE BRE: GAS, ENG"]),
        ("PLACE Bre/ENG; PLACE Ven: Tyr and Adr", ["PLACE BRE: ENG", "PLACE VEN: TYR, ADR"]),
        ("PLACE Bre: Gas\nPLACE Bre: Pic", ["PLACE BRE: PIC"]),
        ("PLACE Bre: Gas; Bul & Gre separate, Ser & Aeg connect", ["PLACE BRE: GAS", SERBIA]),
        ("Bul & Gre separate, Ser & Aeg connect, PLACE Bre: Gas\nNO QUAKE", ["PLACE BRE: GAS", "NO QUAKE"]),
    ],
)
def test_other_orders(text, orders):
    assert read(text) == (orders, "")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Bul & Gre separate, Ser & Con connect", 'That order is "BUL & GRE SEPARATE, AEG & SER CONNECT"'),
        ("Bul & Rum separate, Ser & Aeg connect", 'Or did you mean "BUL & GRE SEPARATE, AEG & SER CONNECT"?'),
        ("Bul & Mun separate, Ser & Aeg connect", 'do not touch, so they cannot separate. Did you mean "BUL & GRE'),
        ("Ser & Aeg separate, Bul & Gre connect", 'Did you mean "BUL & GRE SEPARATE, AEG & SER CONNECT"?'),
        ("Spa & MAO separate, Por & Mar connect", 'POR & GAS CONNECT" or "SPA & MAO SEPARATE, WES & POR CONNECT"'),
        ("Bul & Bul separate, Lon & Mos connect", "cannot separate from itself"),
        ("Ser & Aeg connect", 'would cut Bulgaria or Greece in two (ruling Q7). Did you mean "BUL & GRE SEPARATE'),
        ("Bul & Gre separate, Ser & Aeg conect", 'Did you mean "connect"?'),
        ("Bul & Gre separate", 'That order is "BUL & GRE SEPARATE, AEG & SER CONNECT"'),
        ("Should Bul & Gre separate, Ser & Aeg connect?", "cannot be sure"),
    ],
)
def test_a_refusal_says_what_would_be_right(text, says):
    orders, errors = read(text)
    assert not orders
    assert says in errors


def test_for_is_not_portugal_among_the_moves():
    assert read("A Por - Spa for now\nHold for now", phase="S1901M")[0] == ["A POR - SPA"]


def test_a_lot_can_fall_on_either_coast_but_is_the_same_for_one_seed():
    def coast(seed, *more):
        case = {"units": {"FRANCE": ["F SPA/SC"]}, "rules": {"seismic.placement": "random"}, "seed": seed}
        rules, state = set_up(CASE | case)
        orders = read_orders(rules, state, "FRANCE", ["MAO & WES separate, NAf & Spa connect", *more]).orders
        return adjudicate(rules, state, {"FRANCE": orders}).state.pieces[0].coast

    lots = [coast(seed) for seed in range(12)]
    assert set(lots) == {"1", "2"}
    assert lots == [coast(seed) for seed in range(12)]
    assert {coast(seed, "PLACE Spa: Por") for seed in range(12)} == {"2"}


def test_destroyed_land_can_be_named_and_stays_impassable():
    rules, state = set_up(CASE)
    state = state.but(board=state.board.but(destroyed=("GAS",)))
    orders = read_orders(rules, state, "FRANCE", ["Bre & Gas separate, Par & MAO connect"]).orders
    board = adjudicate(rules, state, {"FRANCE": orders}).state.board
    assert board.destroyed == ("GAS",)
    assert set(board.reach(state.occupants["BRE"][0])) == {"ENG", "MAO", "PAR", "PIC"}


def test_the_gm_cannot_quake_under_a_dislodged_unit():
    rules, state = set_up(CASE | {"phase": "S1901R", "dislodged": {"ITALY": ["F BRE"]}})
    with pytest.raises(Refusal, match="seismic_in_retreat"):
        apply_edit(rules, state, f"QUAKE {SERBIA}")


ISLAND = {
    "POR": [["MAO"]],
    "SPA": [["GAS", "MAR", "LYO", "WES", "MAO"]],
    "MAO": [["POR"], ["OUT", "NAO", "IRE", "IRI", "ENG", "BRE", "GAS", "SPA", "WES", "NAF"]],
}


def test_a_case_can_start_on_a_changed_board():
    assert read("Por & Bre connect", rings=ISLAND) == (["POR & BRE CONNECT"], "")


@pytest.mark.parametrize("more", [",", ", out of spite", "\nLon & Eng separate, Wal & Nth conect"])
def test_a_release_is_not_spoilt_by_what_follows(more):
    assert read(f"Por & Bre connect{more}", rings=ISLAND)[0] == ["POR & BRE CONNECT"]


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"rings": {"POR": "MAO"}}, "the key 'rings' is wrong"),
        ({"rings": {"POR": [["XYZ"]]}}, "'XYZ' is not the code"),
        ({"rings": {"POR": [[]]}}, "POR needs at least one ring"),
        ({"rings": {"POR": [["POR", "MAO"]]}}, "POR borders itself"),
        ({"rings": {"POR": [["MAO", "MAO", "SPA"]]}}, "POR has MAO and then MAO"),
        ({"rings": {"POR": [["MAO"]]}}, "MAO has SPA POR SPA, so POR must have SPA MAO SPA"),
        ({"rings": ISLAND | {"POR": [["MAO"], ["SPA"]], "SPA": [*ISLAND["SPA"], ["POR"]]}}, "one flat sheet"),
        ({"neighbours": {"POR": ["MAO"]}}, "give a changed board as 'rings'"),
    ],
)
def test_a_board_that_cannot_be_is_refused(keys, says):
    with pytest.raises(GmError, match=says):
        set_up(CASE | keys)
