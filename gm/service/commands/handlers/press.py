"""Press to some or to all, and what all kinds of press have in common."""

import re
from collections.abc import Sequence
from functools import partial

from gm.model.value import Refusal
from gm.model.view import MASTER
from gm.service.auth import reply_keys
from gm.service.commands import left_out
from gm.service.commands.registry import ALWAYS, command
from gm.service.commands.request import NeedsConfirming, Request
from gm.service.letters.press import relay
from gm.service.policy import rate_limits
from gm.store.games import Member
from gm.store.press import PressCopy, PressItem, Reach
from gm.text.commands import draws
from gm.text.commands.entries import Block
from gm.text.commands.lines import read_line
from gm.text.commands.masking import MASK, censored, masked, without_addresses
from gm.text.commands.own_name import without_name
from gm.text.mail_lines import OVER_THE_LIMIT
from gm.text.orders import first_province, is_order

LONGEST = 20_000  # characters in one piece of press

_ORDER_SHAPE = re.compile(r"\W*(?:(?:a|f|army|fleet)\s|\w+\s*[-–>]+\s*\w+\W*$)", re.IGNORECASE)

press_command = partial(command, proof="press", follows_orders=False, help_for="player")


@press_command(
    "PRESS TO England, Italy ... ENDPRESS",
    "write to powers, or to the GM; where press is mixed, GREY before it leaves it unsigned",
    "member",
    ALWAYS,
)
def press(request: Request, to: list[str], block: Block) -> None:
    people, powers = request.game.people, [power for power in to if power != MASTER]
    if not to:
        raise Refusal("desk_form", verb="press")
    if powers:
        check_allowed(request)
    if empty := [power for power in powers if power not in people.seats]:
        raise Refusal("desk_no_seat", power=empty[0])
    readers = [*(people.seats[power] for power in powers), *(people.masters if MASTER in to else ())]
    _send(request, readers, "powers", to, block)


@press_command("PRESS TO ALL BUT Germany ... ENDPRESS", "write to all the other powers", "member", ALWAYS)
def press_all_but(request: Request, left_out: list[str], block: Block) -> None:
    """Onlookers do not get it: one of them could be the player who is left out."""
    check_allowed(request)
    readers = [seat for power, seat in request.game.people.seats.items() if power not in (*left_out, request.reader)]
    if not (left_out and readers):
        raise Refusal("talk_nobody_left") if left_out else Refusal("desk_form", verb="press_all_but")
    _send(request, readers, "all_but", [power for power in left_out if power != MASTER], block)


@press_command("BROADCAST ... ENDPRESS", "write to everyone", "member", ALWAYS)
def broadcast(request: Request, block: Block) -> None:
    check_allowed(request)
    people, writer = request.game.people, writer_of(request)
    _send(
        request,
        [one for one in people.readers if one is not writer],
        "everyone",
        [],
        block,
    )


def _send(request: Request, readers: list[Member], reach: Reach, powers: list[str], block: Block) -> None:
    signed = is_signed(request, block.colour, is_for_the_gm=powers == [MASTER])
    item = PressItem(reach=reach, powers=powers, signed=signed, text=text_of(request, block))
    pass_on(request, item, block, readers)
    if reach == "all_but":
        request.say("talk_sent", reach=reach, powers=powers)
    else:
        request.say("desk_press_sent", to=powers)
    say_if_signed(request, signed)


def pass_on(
    request: Request, item: PressItem, block: Block, readers: Sequence[Member], answers: PressCopy | None = None
) -> None:
    item.game_id, item.phase, item.at = request.game.row.id, request.present_phase, request.work.now()
    item.writer, item.member = request.reader, writer_of(request)
    if not item.signed or any(reader.role != "master" for reader in readers):
        item.text = with_name_hidden(request, block, item.text, item.signed)
    relay(request.game, item, readers, request.mail_id if item.member is request.caller.member else None, answers)


def writer_of(request: Request) -> Member | None:
    """What a GM writes as a power is that seat's, and so are the answers to it."""
    return request.game.people.seats.get(request.power) if request.scope.power else request.scope.member


def check_allowed(request: Request) -> None:
    if request.reader == MASTER:
        return
    if not request.scope.power:
        raise Refusal("desk_players_only")
    if request.game.house.press == "none" and request.game.row.stage != "over":
        raise Refusal("desk_no_press")


def is_signed(request: Request, colour: str, is_for_the_gm: bool = False) -> bool:
    """Press never goes out in another colour than its writer asked for."""
    rule = request.game.house.press
    if is_for_the_gm or request.reader == MASTER or request.game.row.stage == "over":
        if colour == "grey":
            raise Refusal("talk_always_signed")
        return True
    if colour and rule not in (colour, "mixed"):
        raise Refusal("talk_wrong_colour", press=rule)
    return "grey" not in (colour, rule)


def say_if_signed(request: Request, signed: bool) -> None:
    if request.game.house.press == "mixed" and request.scope.power:
        request.say("talk_signature", signed=signed)


def text_of(request: Request, block: Block) -> str:
    """What is to be passed on."""
    if not block.text.strip():
        raise Refusal("desk_empty_press")
    if len(block.text) > LONGEST:
        raise Refusal("desk_long_press", most=LONGEST)
    if not block.is_closed and (orders := orders_in(request, block.lines)):
        raise NeedsConfirming("desk_press_held", lines=orders)
    if request.scope.member:
        rate_limits.spend_press(request.work, request.scope.member)
    return without_secrets(request, block.text)


def orders_in(request: Request, lines: Sequence[str]) -> list[str]:
    """The lines of a message that look like the writer's own orders or commands."""
    found = [line for line in lines if _is_a_command(request, line)]
    if request.caller.is_master:
        found += [line for line in lines if line.strip().partition(" ")[0] in request.rules.edits]
        if not request.scope.power and any(one.power for one in request.game.people.at(request.caller.address)):
            found += [line for line in lines if is_order(request.rules, line)]  # a GM who plays has orders too
    if request.scope.power and request.game.is_live:
        verdicts = request.glance(lines).verdicts
        if not any(OVER_THE_LIMIT in verdict.errors for verdict in verdicts):
            bare = [line for line in lines if is_order(request.rules, line)]  # whatever heading stands above them
            verdicts += request.glance(bare).verdicts if bare else ()
        for verdict in verdicts:
            is_anothers = any(error.code in ("no_unit", "not_your_power") for error in verdict.errors)
            if (
                verdict.orders
                or verdict.kept_for
                or OVER_THE_LIMIT in verdict.errors
                or (not is_anothers and is_order(request.game.rules, verdict.line))
                or (verdict.errors and _begins_as_own_order(request, verdict.line))
            ):
                found.append(verdict.line)
    return [masked(line.strip()) for line in dict.fromkeys(found)]


def _is_a_command(request: Request, line: str) -> bool:
    """In capitals, or a vote or other press that names powers: that is as secret as an order."""
    if not ((command := read_line(line)) and command.is_well_formed):
        return False
    names_powers = command.verb in ("draw", "concede", "press") and "?" not in line
    named = line.strip(" .!").partition(" ")[2] if names_powers else ""
    return command.is_emphatic or bool(named and draws.is_mostly_powers(request.game.names, named))


def _begins_as_own_order(request: Request, line: str) -> bool:
    """As "F Lon - Nht" does, for the power that has a unit in London."""
    own = {
        piece.province for piece in request.game.view(request.power).state.all_pieces if piece.power == request.power
    }
    return bool(_ORDER_SHAPE.match(line)) and not own.isdisjoint(first_province(request.rules, line))


def without_own_name(request: Request, block: Block, text: str, signed: bool) -> tuple[str, list[str]]:
    """Where who wrote it is a secret. People sign by habit, and mail programs add a name unasked.

    It also gives the lines that were masked for standing below the name.
    """
    game, member, below = request.game, writer_of(request), list[str]()
    if request.scope.power and game.row.stage != "over" and (game.house.anonymous or not signed):
        for name in dict.fromkeys(
            filter(None, (block.sender_name, request.sender_name, member.name if member else None))
        ):
            text, lines = without_name(text, name, game.powers)
            below += lines
    return text, below


def with_name_hidden(request: Request, block: Block, text: str, signed: bool) -> str:
    text, below = without_own_name(request, block, text, signed)
    left_out.note_masked(request, below)
    return text


def without_secrets(request: Request, text: str) -> str:
    """No key, no password and no address of anyone in the game, even in a signature or a quotation."""
    if request.game.house.anonymous:  # to mask only those of its people would confirm a guess
        text = without_addresses(text)
    addresses = (one for member in request.game.people.audience for one in (member.address, *member.aliases))
    return censored(reply_keys.without_keys(request.work, text, MASK), [*request.caller.passwords, *addresses])
