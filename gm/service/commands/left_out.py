"""Tells the writer of a message which of their words did not go with it."""

import zlib

from gm.mail.reading import NewText
from gm.model.value import remark
from gm.service.commands.answer import LONGEST_ECHO, MOST_SHOWN, echo
from gm.service.commands.request import Request
from gm.text.commands.talk import is_a_postscript, is_a_sentence, is_an_address, is_only_thanks, speaks_of_the_game
from gm.text.orders import is_order, names_a_province


def note_unsent(request: Request, text: NewText) -> None:
    """Only our own quoted letter, a name and address, and a known signature are left out in silence."""
    answer = request.answer
    if text.marked_as_quoted:
        answer.caution(" ".join(text.marked_as_quoted), remark("talk_marked_as_quoted"))
    if said := _not_yet_told(request, _below_the_end(request, text)):
        answer.caution(" ".join(said), remark("talk_below_the_end"))
    for line in text.within_quote:
        answer.caution(line, remark("talk_in_the_quote"))
    if text.skipped_attachments:
        answer.caution("", remark("talk_no_attachments", names=[echo(name) for name in text.skipped_attachments]))


def note_masked(request: Request, lines: list[str]) -> None:
    if said := _not_yet_told(request, [line[:LONGEST_ECHO] for line in lines[:MOST_SHOWN] if not is_an_address(line)]):
        request.answer.caution(" ".join(said), remark("talk_masked"))


def _below_the_end(request: Request, text: NewText) -> list[str]:
    """The lines there that may be a message. A signature runs from the writer's name to the last address."""
    lines = [line[:LONGEST_ECHO] for line in text.below_the_end[:MOST_SHOWN]]
    name = set(request.sender_name.replace(",", " ").lower().split())
    names = [at for at, line in enumerate(lines) if not name.isdisjoint(line.lower().split())][:1]
    if lines and not names and lines[0].istitle() and lines[0].isalpha():
        names = [0]
    addresses = [at for at, line in enumerate(lines) if is_an_address(line)]
    signature = range(min(names, default=0), max([*names, *addresses], default=-1) + 1)
    return [
        line
        for at, line in enumerate(lines)
        if _is_a_message(request, line) or not (at in signature or at in addresses or is_only_thanks([line]))
    ]


def _not_yet_told(request: Request, lines: list[str]) -> list[str]:
    """A line that comes again after its writer was told is their signature, unless it is about the game."""
    member, sums = request.caller.member, {line: zlib.crc32(line.encode(errors="replace")) for line in lines}
    new = [line for line in sums if not (member and sums[line] in member.signature)]
    learnt = [sums[line] for line in new if not _is_about_the_game(request, line)]
    if learnt and member and request.caller.proof != "none":
        member.signature = [*member.signature, *learnt][-MOST_SHOWN:]
    return new


def _is_a_message(request: Request, line: str) -> bool:
    return is_a_sentence(line) or is_a_postscript(line) or is_order(request.rules, line)


def _is_about_the_game(request: Request, line: str) -> bool:
    """Unlike "Acme London", which only names a province."""
    has_a_place = names_a_province(request.rules, line) and _is_a_message(request, line)
    return has_a_place or is_a_postscript(line) or speaks_of_the_game([line])
