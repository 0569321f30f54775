"""Replies to press and letters to the GM. `gm.service.commands.talk` makes these commands of a mail's bare words."""

from datetime import timedelta

from sqlalchemy import select

from gm.model.value import Refusal
from gm.model.view import MASTER, PUBLIC
from gm.service.commands.handlers import press
from gm.service.commands.handlers.press import press_command
from gm.service.commands.registry import ALWAYS, command
from gm.service.commands.request import Request
from gm.service.games import press_log
from gm.service.lengths import DAY
from gm.service.policy.rate_limits import LETTERS
from gm.store.games import Member
from gm.store.press import PressCopy, PressItem
from gm.text.commands.entries import Block, Command, is_command

QUICK = timedelta(hours=2)  # a reply that comes sooner could be a program's
UNSENT = "unsent_reply"


@press_command(
    "REPLY", "in a reply to press: write to its sender, as bare words do", "member", ALWAYS, help_for="nobody"
)
def reply(request: Request, block: Block) -> None:
    _answer(request, block, to_all=False)


@press_command("REPLY ALL", "in a reply to press: write to all who got it", "member", ALWAYS)
def reply_all(request: Request, block: Block) -> None:
    _answer(request, block, to_all=True)


@command("SEND", "pass on the reply that a receipt has queried", "member", ALWAYS, per_mail=1, help_for="nobody")
def send(request: Request) -> None:
    """Whatever waited with it for CONFIRM was only talk."""
    key = request.caller.key
    unsent = next((entry for entry in (key and key.held) or () if is_command(entry, UNSENT)), None)
    if not (key and unsent and unsent.block):
        raise Refusal("talk_nothing_to_send")
    _answer(request, unsent.block, to_all=unsent.word == "reply_all", is_vouched_for=True)
    key.held = None


@command("SEND", "", "member", ALWAYS, changes=False, help_for="nobody")
def unsent_reply(request: Request, verb: str, block: Block) -> None:
    """CONFIRM never passes a queried reply on: it goes on waiting for SEND."""
    if request.caller.key:
        request.caller.key.held = [Command("", UNSENT, (verb,), block=block)]
    request.say("talk_not_sent")


@press_command("PRESS TO GM ... ENDPRESS", "", "member", ALWAYS, help_for="nobody")
def letter(request: Request, block: Block) -> None:
    masters, member = request.game.people.impartial_masters, request.seat
    if not masters:
        request.say("talk_letter_kept")
        return
    text = press.text_of(request, block)
    same = select(PressItem.id).join(PressCopy).where(PressCopy.member == member, PressItem.text == text)
    if request.work.session.scalar(same.where(PressItem.powers == [MASTER], PressItem.at > request.work.now() - DAY)):
        request.say("talk_letter_repeated")
        return
    if not LETTERS.allows(request.work, member.id):
        raise Refusal("talk_enough_letters", most=LETTERS.most)
    press.pass_on(request, PressItem(reach="powers", powers=[MASTER], signed=True, text=text), block, masters)
    request.answer.is_a_letter = True
    request.say("talk_letter_sent")


def _answer(request: Request, block: Block, to_all: bool, is_vouched_for: bool = False) -> None:
    game, copy = request.game, request.work.session.get(PressCopy, block.answers)
    if copy is None or copy.member is not press.writer_of(request):
        raise Refusal("talk_not_a_reply")
    if not block.text.strip():
        raise Refusal("talk_empty_reply")
    earlier, writer = copy.item, press_log.writer_shown(game, copy.item, copy.member)
    readers = press_log.writers(game, earlier)
    if to_all:
        readers = [
            one for one in dict.fromkeys((*readers, *press_log.readers(game, earlier))) if one is not copy.member
        ]
    if writer and not readers:  # of unsigned press, even that would be a clue
        raise Refusal("talk_writer_gone")
    is_for_the_gm = earlier.writer == MASTER and all(one.role == "master" for one in readers)
    if not is_for_the_gm and request.reader == PUBLIC:
        raise Refusal("talk_onlooker")
    if not is_for_the_gm:
        press.check_allowed(request)
    signed = press.is_signed(request, block.colour, is_for_the_gm) and not _stays_unsigned(request, copy, block)
    item = PressItem(
        first_id=earlier.thread_id,
        reach="readers" if to_all else "writer",
        powers=_named_readers(earlier, readers, signed) if to_all else list(filter(None, [writer])),
        signed=signed,
        run=0 if is_vouched_for or request.arrived_at - earlier.at >= QUICK else earlier.run + 1,
        text=press.text_of(request, block),
    )
    press.pass_on(request, item, block, readers, copy)
    request.say("talk_replied", writer=writer, to_all=to_all)


def _named_readers(earlier: PressItem, readers: list[Member], signed: bool) -> list[str]:
    """Those of a REPLY ALL, if the press that it answers has already named them all. Unsigned, the list would tell."""
    is_known = signed and earlier.signed and earlier.reach in ("powers", "readers") and bool(earlier.powers)
    return list(dict.fromkeys(one.power or MASTER for one in readers)) if is_known else []


def _stays_unsigned(request: Request, copy: PressCopy, block: Block) -> bool:
    """Nobody is named by merely pressing Reply in a thread that has unsigned press, whatever the rule is by now."""
    if block.colour == "white" or request.reader == MASTER:
        return False
    return press_log.has_unsigned(request.game, copy)
