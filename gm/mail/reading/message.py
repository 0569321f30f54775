"""Reads a mail into a `Message`."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import dropwhile, groupby

from gm.mail.reading import automated, headers, mime
from gm.mail.reading.automated import AutomatedKind
from gm.mail.reading.bounces import Bounce, read_bounce
from gm.mail.reading.inline import with_lines_above
from gm.mail.reading.limits import Unreadable
from gm.mail.reading.lines import Role
from gm.mail.reading.parts import Content, content_of
from gm.mail.reading.quotes import Verdict, beside_ours, classify_lines, typed_into_ours
from gm.mail.reading.sent_mail import SentMail
from gm.mail.reading.signatures import signature_lines, words_in_signature


@dataclass(frozen=True)
class NewText:
    lines: tuple[str, ...] = ()  # what the sender newly wrote, in order, with the blank lines between
    set_aside: tuple[str, ...] = ()  # lines that may be new but are not safe to act on; the sender should be told
    skipped_attachments: tuple[str, ...] = ()  # names, or the type of one that has none
    sounds_away: bool = False  # it may be an out-of-office note: leave it unanswered if it holds nothing to act on
    within_quote: tuple[str, ...] = ()  # those set aside that stand between lines of our own, as if typed there
    # Others of those set aside that may be the writer's own words:
    marked_as_quoted: tuple[str, ...] = field(default=(), compare=False)  # by a ">" outside any client's quote
    below_the_end: tuple[str, ...] = field(default=(), compare=False)  # in a signature, or at the foot of the quote
    inline: tuple[tuple[str, str], ...] = field(default=(), compare=False)  # see `with_lines_above`


@dataclass(frozen=True)
class Message:
    sender: str  # in lower case; "" if there is none, or several
    subject: str
    message_id: str  # with its angle brackets, like every id here; "" if there is none
    references: tuple[str, ...]  # In-Reply-To too
    machine: AutomatedKind | None = None
    bounced: tuple[str, ...] = ()  # the addresses that failed for good
    bounced_ids: tuple[str, ...] = ()  # the ids that a bounce names as those of the returned mail
    content: Content = field(default_factory=Content, repr=False, compare=False)
    bounce: Bounce = field(default_factory=Bounce, repr=False, compare=False)
    may_be_relayed: bool = False  # only the headers of a list or a relay make it a machine's, so it may be a person's
    unreadable: Unreadable | None = field(default=None, compare=False)  # why a machine's mail has no content
    sender_name: str = field(default="", compare=False)  # what From has before the address
    written_sender: str = field(default="", compare=False)  # the address, with its capitals

    def new_text(self, ours: Iterable[str] = ()) -> NewText:
        """What the sender wrote, given the text and HTML parts of the sent mails that they may be quoting."""
        sent = [SentMail(text) for text in ours]
        texts = [classify_lines(text, sent) for text in (self.content.body, *self.content.attachments)]
        # A mail with nothing but a signature was typed into the signature's element.
        trust_markup = any(
            verdict is Verdict.NEW and line.role is Role.TEXT and not line.blank
            for text in texts
            for line, verdict in text
        )
        new: list[str] = []
        aside: list[str] = []
        marked, signed, footer = list[str](), list[str](), list[str]()
        for text in texts:
            by_the_writer, at_the_foot = beside_ours(text, sent)
            marked += by_the_writer
            footer += at_the_foot
            for verdict, group in groupby(text, key=lambda pair: pair[1]):
                stretch = [line for line, _ in group]
                if verdict is Verdict.NEW:
                    signature = signature_lines(stretch, trust_markup)
                    for at, line in enumerate(stretch):
                        (aside if at in signature else new).append(line.text.rstrip())
                    signed += words_in_signature(stretch, trust_markup) if signature else ()
                elif verdict is Verdict.ASIDE:
                    aside += [line.text.rstrip() for line in stretch]
        while new and not new[-1]:
            new.pop()
        return NewText(
            lines=tuple(dropwhile(lambda line: not line, new)),
            set_aside=tuple(line for line in aside if any(map(str.isalnum, line))),
            skipped_attachments=tuple(self.content.skipped),
            sounds_away=automated.mentions_absence(self.subject, new),
            within_quote=tuple(line for text in texts for line in typed_into_ours(text)),
            marked_as_quoted=tuple(marked),
            below_the_end=(*signed, *footer),
            inline=tuple(with_lines_above(texts[0])),
        )


def read(raw: bytes) -> Message:
    """Read any bytes as a mail.

    Raises `Unreadable` for a person's mail that is encrypted, damaged or over a limit. Automated mail is returned
    without its text instead, so that a refusal never starts a mail loop.
    """
    head = mime.parse_head(raw)
    sender, subject = headers.sender_of(head), headers.text_of(head.get("Subject", ""))
    machine, by_route = automated.automated_kind(head, sender, subject), automated.kind_by_route(head)
    unreadable = None
    try:
        content = content_of(mime.parse(raw))
    except Unreadable as refusal:
        content, unreadable = Content(), Unreadable(refusal.reason, refusal.limit, sender, subject)
        if not (machine or by_route):
            raise unreadable from None
    first = next((line for line in content.body if not line.blank), None)
    if not machine and first and not first.depth and automated.says_it_is_automatic(first.text):
        machine = "auto"
    message_id = next(iter(headers.ids_in(head.get("Message-ID", ""))), "")
    references = headers.ids_in(head.get("References", ""), head.get("In-Reply-To", ""))
    bounce = read_bounce(raw) if machine == "bounce" else Bounce()
    kind = machine if machine == "bounce" or by_route != "list" else by_route
    message = Message(sender, subject, message_id, references, kind or by_route, bounce.addresses, bounce.ids, content)
    message = replace(message, sender_name=headers.name_of(head), written_sender=headers.as_written(head, sender))
    return replace(message, bounce=bounce, may_be_relayed=bool(by_route and not machine), unreadable=unreadable)
