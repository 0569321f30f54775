"""Candidates for the examples of orders for missiles and talks."""

from collections.abc import Iterator

from gm.judge.examples import actual_units, likely_moves
from gm.judge.rules import Rules
from gm.judge.winter import build_sites
from gm.model.examples import Candidates
from gm.model.phases import ADJUSTMENTS, MOVEMENT
from gm.model.state import State
from gm.variants.nuclear.missiles import NUKE, SCUD, held, missiles
from gm.variants.nuclear.orders import BuildMissile, CallTalks, Cargo, DisarmVote, Fire, Protect, Recall, Scrap
from gm.variants.nuclear.talks import Talks, are_open


def missile_examples(rules: Rules, state: State, power: str) -> Iterator[Candidates]:
    nukes, scuds, talks = held(state, power, NUKE), held(state, power, SCUD), state.slice(Talks)
    if state.phase.kind == MOVEMENT:
        yield from _with_the_moves(state, power)
        if nukes and are_open(state):
            yield Candidates("nuclear_vote", [DisarmVote(1)], "disarm_vote")
            yield Candidates("nuclear_vote", [DisarmVote(0)], "disarm_vote")
        elif any(one.kind == NUKE for one in missiles(state)):
            yield Candidates("nuclear_call", [CallTalks()])
    elif state.phase.kind == ADJUSTMENTS:
        sites, duty = build_sites(rules, state, power), "build_scuds" if talks.agreed else "build_missiles"
        yield Candidates("nuclear_build_nuke", (BuildMissile(site, NUKE) for site in sites), duty)
        yield Candidates("nuclear_build_scud", (BuildMissile(site, SCUD) for site in sites), duty)
        yield Candidates("nuclear_scrap_scud", map(Scrap, scuds), "disband_scuds")
        yield Candidates("nuclear_disarm", map(Scrap, nukes if talks.agreed else ()))


def _with_the_moves(state: State, power: str) -> Iterator[Candidates]:
    own, board = held(state, power), state.board
    ready = [one for one in own if not one.over]
    nukes, scuds = ([one.province for one in ready if one.kind == kind] for kind in (NUKE, SCUD))
    centres = state.centres_of(power)
    rivals = sorted(
        state.centres.keys() - centres, key=lambda centre: (-state.centre_counts[state.centres[centre]], centre)
    )
    targets = rivals or sorted(board.passable.difference(centres))
    carrying = (
        move.but(extras=(Cargo(missile.kind, 1),))
        for missile in ready
        for move in likely_moves(state, [one for one in actual_units(state, power) if one.province == missile.province])
    )
    yield Candidates("nuclear_fire", (Fire(NUKE, silo, to) for to in targets for silo in nukes), "missiles")
    wards = ((base, ward) for base in scuds for ward in (*sorted(board.neighbours[base] & set(centres)), base))
    yield Candidates("nuclear_protect", (Protect(base, (ward,)) for base, ward in wards))
    yield Candidates(
        "nuclear_hover", (Fire(SCUD, base, to) for base in scuds for to in centres if to != base), "missiles"
    )
    yield Candidates("nuclear_recall", (Recall(one.province, one.over) for one in own if one.over), "missiles")
    yield Candidates("nuclear_carry", carrying)
