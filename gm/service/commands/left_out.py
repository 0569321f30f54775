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
    """The lines there that may be a message. A bare rule begins a signature only above the writer's name or address."""
    ruled, footer = (
        [line[:LONGEST_ECHO] for line in part[:MOST_SHOWN]] for part in (text.under_a_rule, text.in_a_footer)
    )
    name = request.sender_name.replace(",", " ").lower().split()
    if any(is_an_address(line) or not set(name).isdisjoint(line.lower().split()) for line in ruled):
        ruled, footer = [], [*ruled, *footer]
    said = [line for line in ruled if not (is_only_thanks([line]) or (line.istitle() and " " not in line.strip()))]
    return said + [one for one in footer if is_a_sentence(one) or is_a_postscript(one) or is_order(request.rules, one)]


def _not_yet_told(request: Request, lines: list[str]) -> list[str]:
    """A line that comes again after its writer was told is their signature, unless it is about the game."""
    member, sums = request.caller.member, {line: zlib.crc32(line.encode(errors="replace")) for line in lines}
    new = [line for line in sums if not (member and sums[line] in member.signature)]
    learnt = [sums[line] for line in new if not _is_about_the_game(request, line)]
    if learnt and member and request.caller.proof != "none":
        member.signature = [*member.signature, *learnt][-MOST_SHOWN:]
    return new


def _is_about_the_game(request: Request, line: str) -> bool:
    return is_a_postscript(line) or speaks_of_the_game([line]) or names_a_province(request.rules, line)
