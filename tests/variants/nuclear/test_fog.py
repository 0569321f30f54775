"""What a reader sees of the dark: that it is all they should, and that nothing else in it changes a word."""

from random import Random

import pytest

from gm.cases import describe, play
from gm.judge.view import MASTER, PUBLIC, view_of
from gm.judge.year import adjudicate
from gm.model.orders import Hold, Move, Support
from gm.variants import rules_for
from gm.variants.nuclear.fallout import dark
from gm.variants.nuclear.missiles import NUKE, Missile, restocked
from gm.zine import answers
from gm.zine.map import draw
from gm.zine.report import render_text
from gm.zine.words import Words
from tests import chaos, scenario
from tests.standard import POWERS, SEAS

WORDS = Words()


def told(body, reader, step=-1):
    """A reader's report on a step of a mailed scenario, on one line."""
    case = {**scenario.parse("Variants: nuclear\n" + body.replace("\n    ", "\n"))[0], "mailed": True}
    rules, result = list(play(case))[step]
    return " ".join(render_text(WORDS, rules, view_of(rules, result, reader)).replace("\xa0", " ").split())


AMBUSH = """Dark: MUN, RUH
    France orders: A Bur H
    Germany orders: A Mun - Bur
    England orders: A Ruh S A Mun - Bur
    Italy orders: A Tyr H"""


def test_a_unit_learns_where_its_dislodger_came_from_and_never_who_helped():
    report = told(AMBUSH, "FRANCE")
    assert "dislodged by A MUN" in report
    assert "may go to BEL, GAS, MAR, PAR, PIC or RUH" in report
    assert "RUH is under the cloud and may not be free" in report
    assert "A RUH" not in report
    assert " v " not in report


def test_an_onlooker_learns_neither():
    report = told(AMBUSH, "ITALY")
    assert "A BUR out of the cloud" in report
    assert "may go to BEL, GAS, MAR, MUN, PAR, PIC or RUH" in report
    assert "A MUN" not in report


def test_the_gm_sees_all():
    assert "A RUH S A MUN - BUR" in told(AMBUSH, MASTER)


def test_the_blast_turn_is_public_but_names_nobody_as_late():
    body = """Units: Germany A KIE; Italy A ROM
    Missiles: France NUKE PAR
    Germany orders: A Kie - Mun
    France orders: Nuke Par - Ber"""
    report = told(body, PUBLIC)
    assert "A KIE - MUN" in report
    assert "NMR" not in report
    assert "unordered" not in report


def test_a_blast_is_public_but_not_its_firer_or_its_victims_in_the_dark():
    body = """Dark: KIE, SIL
    Missiles: Germany NUKE KIE
    Russia orders: A Sil H
    Germany orders: Nuke Kie - Sil"""
    assert "A nuke hit Silesia" in told(body, PUBLIC)
    assert "Germany fired" not in told(body, "RUSSIA")
    assert "Russian army" in told(body, "RUSSIA")
    assert "Russian" not in told(body, "GERMANY")


def test_a_scud_in_the_dark_is_not_named():
    body = """Dark: KIE
    Units: none
    Missiles: Germany SCUD KIE; France NUKE PAR
    France orders: Nuke Par - Hol"""
    assert "and a scud stopped it" in told(body, "FRANCE")
    assert "the German scud in Kiel stopped it" in told(body, "GERMANY")


def test_only_the_old_and_the_new_owner_know_that_a_centre_has_changed_hands():
    body = """Phase: F1901M
    Dark: MUN
    France orders: A Bur - Mun
    Then next: F1901R
    In F1901R:"""
    assert "France 4 BRE MAR PAR +MUN" in told(body, "FRANCE")
    assert "Germany 2 BER KIE -MUN" in told(body, "GERMANY")
    assert "Germany 2+ BER KIE MUN?" in told(body, "ITALY")


def test_a_trapped_unit_stays_while_onlookers_may_think_that_it_has_a_way_out():
    body = """Dark: SPA
    France orders: A Por H
    Italy orders: A Spa - Por; F MAO S A Spa - Por"""
    assert "A POR may go to SPA" in told(body, PUBLIC)
    assert "A POR must leave the board" in told(body, "FRANCE")


def test_a_vote_is_secret_and_its_number_is_published_after_winter():
    body = """Units: none
    Missiles: France NUKE PAR, NUKE PAR
    France orders: Call disarmament; Vote disarm yes 2
    Then next: F1901M
    In W1901A:"""
    assert "VOTE DISARM YES 2" in told(body, "FRANCE", step=0)
    assert "YES 2" not in told(body, "ITALY", step=0)
    assert "France gave up two nukes" in told(body, "ITALY")


def test_lightning_does_not_tell_of_a_chain_in_the_dark():
    body = """Variants: lightning, nuclear
    Dark: MUN
    France orders: A Par H
    Germany orders: A Gas LS Par; A Bur CL Gas; A Mun {}"""
    assert told(body.format("CL Bur"), "FRANCE") == told(body.format("H"), "FRANCE")


def haunted(rules, state, orders, reader, random):
    """The same game with more in the dark: strange units that hold, help or attack, missiles, and new owners."""
    orders = {power: list(own) for power, own in orders.items()}
    strangers = [power for power in POWERS if power != reader and state.is_alive(power)]
    moves = [order for own in orders.values() for order in own if isinstance(order, Move)]
    for province in dark(state):
        power = random.choice(strangers)
        if province in state.occupants or any(move.to == province for move in moves) or random.random() < 0.4:
            continue
        kind = "F" if province in SEAS else "A"
        state = state.with_new(power, kind, province)
        state = restocked(state, new=[Missile(province, power, NUKE)] * random.randrange(2))
        piece = state.pieces[-1]
        reach = state.board.reach(piece)
        choices = [Support(piece, str(move.piece), move.piece.province, move.to) for move in moves if move.to in reach]
        choices += [Move(piece, to, ways[0]) for to, ways in reach.items() if to in dark(state)]
        orders.setdefault(power, []).append(random.choice([Hold(piece), *choices]))
        if state.centres.get(province, reader) != reader:
            state = state.but(centres=state.centres | {province: power})
    return rules.tidy(state), orders


def everything(rules, view):
    whys = [answers.why(WORDS, rules, [view], province) for province in view.before.unseen[:2]]
    return render_text(WORDS, rules, view), draw(rules, view, WORDS), whys


@pytest.mark.parametrize("mix", [("nuclear",), ("lightning", "heisenberg", "nuclear", "seismic")], ids="+".join)
def test_what_leaves_no_trace_in_sight_changes_no_word_and_no_line_of_the_map(mix, seed="haunt", years=6, enough=6):
    rules, random, compared = rules_for(mix, seed=seed, mailed=True), Random(seed), 0
    for orders, result in chaos.steps(rules, years):
        if result.before.phase.kind != "M" or not dark(result.before):
            continue
        for reader in (*random.sample(POWERS, 2), PUBLIC):
            twin = adjudicate(rules, *haunted(rules, result.before, orders, reader, random))
            one, other = view_of(rules, result, reader), view_of(rules, twin, reader)
            assert one.before == other.before
            if describe(rules, one.state) == describe(rules, other.state):
                assert everything(rules, one) == everything(rules, other)
                compared += 1
        if compared >= enough and "seismic" in mix:  # its later maps are slow to draw
            break
    assert compared >= enough
