"""The answer to a request, in words and as a letter."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from gm.mail.letter import Letter
from gm.mail.reading import Message
from gm.service.auth import passwords, reply_keys
from gm.service.commands import own_words
from gm.service.commands.answer import MOST_SHOWN, Answer
from gm.service.commands.identify import FAULTY_HEADINGS
from gm.service.commands.request import Request
from gm.service.games import unconfirmed
from gm.service.letters import addressing
from gm.service.policy import rate_limits
from gm.text.commands.entries import Command, Entry, rewritten
from gm.text.commands.masking import censored, masked, passwords_in
from gm.text.orders import names_a_province
from gm.zine.filters import tidy

_ONLY_LACKS_A_KEY = ("desk_no_key", "desk_old_key", "desk_press_key", "desk_crossed")


def in_words(request: Request, replaced_is_told: bool = False) -> Answer:
    """The answer with its text made, while the game is still as the request left it."""
    if not request.caller.may_quote:
        own_words.keep_only(request, request.answer)
    text = request.words.render("mail/answer.txt", answer=request.answer, replaced_is_told=replaced_is_told)
    request.answer.text = tidy(text)
    return request.answer


def send(request: Request, preview: Answer | None, message: Message, is_idle: bool) -> None:
    has_a_faulty_heading = request.caller.doubt is not None and request.caller.doubt.code in FAULTY_HEADINGS
    is_in_doubt = has_a_faulty_heading or (is_idle and _may_have_meant_more(request))
    _stop_quoting_a_program(request, is_idle)
    caller, answer = request.caller, in_words(request, replaced_is_told=request.answer.needs_attention)
    answers = (answer, preview) if preview else (answer,)
    subject, text = addressing.compose(
        request.words,
        "receipt",
        **addressing.facts_of(request.scope.game),
        answer=answer,
        preview=preview,
        is_held=bool(answer.held),
        is_idle=is_idle,
        needs_attention=any(each.needs_attention for each in answers) or is_in_doubt,
        doubt=caller.doubt if caller.may_quote or not caller.doubt else own_words.of_remark(request, caller.doubt),
        doubt_matters=_doubt_matters(request, preview),
        member=request.scope.member,
        is_master=caller.is_master,
    )
    is_reply = caller.address == message.sender and bool(message.message_id)
    thread = message.references[-9:] if caller.may_quote else ()
    letter = Letter(
        caller.address,
        subject,
        text,
        "receipt",
        pictures=tuple(picture for each in answers for picture in each.pictures),
        attachments=tuple(file for each in answers for file in each.attachments),
        in_reply_to=message.message_id if is_reply else None,
        references=(*thread, message.message_id) if is_reply else (),
        asks_to_confirm=bool(answer.held),
        signed=caller.proof != "none",
    )
    addressing.send(request.work, letter, request.scope.game, _key(request, is_idle))


def _stop_quoting_a_program(request: Request, is_idle: bool) -> None:
    """Without its words, the answers to an auto-responder that varies them are alike, and so they stop."""
    caller, answer = request.caller, request.answer
    is_fruitless = is_idle or not (request.changes.any or answer.held or answer.unsent)
    if not (caller.member and is_fruitless and (answer.unused or answer.problems or answer.cautions)):
        return
    writer = f"{caller.address} {caller.proof} {caller.member.game.turn_id}"  # a forger has a share of their own
    if not (limit := rate_limits.fruitless_mails(request.work)).allows(request.work, writer):
        own_words.unquote(request, answer)
        request.say("policy_not_quoted", most=limit.most)


def _doubt_matters(request: Request, preview: Answer | None) -> bool:
    """Whether to say why the mail did not act for a seat. A member who only asks something needs no key."""
    doubt, answer = request.caller.doubt, request.answer
    has_problems = bool(answer.problems or (preview and preview.problems))
    if doubt is None or ((preview or answer).is_for_all_games and not has_problems):
        return False
    if answer.held or not request.scope.member or doubt.code not in _ONLY_LACKS_A_KEY:
        return True
    return has_problems and doubt.code != "desk_press_key"


def _may_have_meant_more(request: Request) -> bool:
    """Of a mail with nothing to act on: it is no mere word of thanks if it is empty, has a file or names a province."""
    answer, doubt = request.answer, request.caller.doubt
    is_lost_press = doubt is not None and doubt.code == "desk_press_key"
    names_a_place = any(names_a_province(request.rules, line) for line in answer.unused[:MOST_SHOWN])
    return is_lost_press or bool(request.scope.power and (answer.skipped or not answer.unused or names_a_place))


def _key(request: Request, is_idle: bool) -> str | None:
    """Someone with no place who asks something gets one too, so that a reply shows the address to be theirs."""
    caller, member = request.caller, request.scope.member
    member = member if member and member.address == caller.address and not member.departure else None
    waiting = [*request.answer.held, *filter(None, [request.answer.unsent])]
    if not waiting and not caller.member and caller.key and caller.key.held:
        return caller.key.token  # a sign-up still waits under it
    if waiting or (member is None and (caller.is_master or not (caller.member or is_idle))):
        held = [without_passwords(_stamped(entry, request), caller.passwords) for entry in waiting]
        held = [unconfirmed.written_by(caller.other_writer), *held] if held and caller.other_writer else held
        return reply_keys.issue(request.work, caller.address, member, "confirm", held or None)
    return reply_keys.key_for(request.work, member) if member else None


def _stamped(entry: Entry, request: Request) -> Entry:
    """With its time and its sender's name. The mail that confirms it comes later, and may have another name."""
    if not isinstance(entry, Command):
        return entry
    block = entry.block and replace(entry.block, sender_name=entry.block.sender_name or request.sender_name)
    return replace(entry, read_at=entry.read_at or request.work.now(), block=block)


def without_passwords(entry: Entry, secrets: Sequence[str]) -> Entry:
    """No password waits for CONFIRM in clear: one that is to be set is kept as its hash. Press loses all `secrets`."""
    if not isinstance(entry, Command):
        return rewritten(entry, masked, _hashed)
    hide = partial(censored, secrets=secrets if entry.block else passwords_in(entry.line))
    arguments, block = rewritten((entry.arguments, entry.block), hide, _hashed)
    return replace(entry, line=hide(entry.line) if block else masked(entry.line), arguments=arguments, block=block)


def _hashed(password: str) -> str:
    return passwords.hashed(password) if len(password) >= passwords.SHORTEST else ""
