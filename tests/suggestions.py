"""Sends back what the mails of seeded games suggest, taking each line from the printed text as a player would."""

import re
from datetime import UTC, datetime
from functools import cache
from html import unescape
from random import Random
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

from gm import variants
from gm.judge.duties import duties
from gm.judge.view import view_of
from gm.service.letters.addressing import compose
from gm.store.house_rules import HouseRules
from gm.text.commands.entries import Command
from gm.text.commands.script import read_script
from gm.text.glosses import Glosses
from gm.text.meaning import language_of
from gm.text.orders import OrderReader, is_order
from gm.text.timing import Calendar
from gm.variants.nuclear.missiles import held
from gm.zine import answers, primer
from gm.zine.button import LONGEST_LINK, Reply, mailto
from gm.zine.filters import tidy
from gm.zine.issue import Issue
from gm.zine.page import Page
from gm.zine.words import Words

WORDS, DEADLINE = Words(), datetime(2027, 9, 22, 18, tzinfo=UTC)

_HEADING = re.compile(
    r"^([A-Z][A-Z ,:]+)\n(?:[-=]{72}\n|(?<=BRIEF\n)|(?<=PLAY\n)|(?<=RULES\n))|^ {3,}\* [^a-z]+$", re.M
)
_ORDER = re.compile(r"[A-Z][A-Z0-9 &/,:()-]+(\((after \w+|\w+ \d{4})\))*")
SLIPS = """{u}|{u} {p} {n}|{u} - {p}|{u} - {h}|{u} S {n}|R {n}|Build {h}|Build {p}|Remove {p}|{u} LS|{u} EO {p}|Swap {h}
Actual {h}|Nuke {h}|{u} H nuke scud|Fire nuke at {p}|Nuke {h} - {n}|{h} & {n} separate|{h} separate|Place {h}"""


def sections(text):
    """The text of a report or welcome under each of its headings."""
    parts = _HEADING.split(text)
    return list(zip(parts[1::2], parts[2::2], strict=True))


def rows(text):
    """The indented lines in capitals, without what is said beside them; and any order that is said to go with one."""
    text = re.sub(r"(?m)^(  [^a-z\n]{50,})\n {4}(?=[A-Z(])", r"\1 ", text)
    first = (re.split(" {2,}", row.strip())[0] for row in text.split("\n") if re.match(r"( {2}| {6})[^ *]", row))
    partners = re.findall(r"; order ([^a-z]+) too", " ".join(text.split()))
    return [row for row in first if _ORDER.fullmatch(row)] + partners


def with_glosses(text):
    """Each indented line in capitals that has words beside or under it, as all the lines that the two take."""
    found = re.findall(r"(?m)^  [A-Z][^a-z\n]+(?:\(\w+ \d+\))?(?:  |\n {4,})[a-z].*(?:\n {4,}\S.*)*", text)
    return [row.split("\n") for row in found if "<" not in row]


def examples_in(text):
    return [
        row for title, part in sections(text) if title and re.match("EXAMPLES|WHAT TO", title) for row in rows(part)
    ]


def form_in(text):
    form = "".join(part for title, part in sections(text) if title == "YOUR ORDER FORM")
    return [row for row in form.split("\n") if _ORDER.fullmatch(row)]


def link_in(html):
    """The subject and the text of the mail that the button opens."""
    (link,) = {unescape(found) for found in re.findall(r'class="button" href="([^"]+)"', html)}
    assert len(link) <= LONGEST_LINK and link.startswith("mailto:gm@example.org?")
    fields = parse_qs(urlsplit(link).query, keep_blank_values=True)
    return fields["subject"][0], fields["body"][0]


@cache
def _topics(words):
    return primer.topics(words, variants.names())


class Reader:
    """One power at one phase. Its methods raise AssertionError if a suggested line is refused."""

    def __init__(self, rules, result_or_state, power, two_season, counts):
        self.rules, self.power, self.counts, self.words = rules, power, counts, WORDS.on(rules.board)
        self.view = view_of(rules, result_or_state, power)
        self.state = self.view.state
        riders = self.state.phase.until_moves(rules.year) if two_season and self.state.phase.kind == "M" else ()
        self.issue = Issue("demo", 1, deadline=DEADLINE, has_map=False, riders=riders)
        self.page = Page(WORDS, rules, self.view, self.issue)
        self.alone = cache(lambda line, power=power: self.send([line], power))

    def read(self, lines, power=None):
        entries = read_script(lines)
        assert not [one.line for one in entries if isinstance(one, Command)], "taken for a command"
        return OrderReader(self.rules, self.state, power or self.power).obey(entries)

    def send(self, lines, power=None):
        reading = self.read(lines, power)
        faults = [one for one in reading.verdicts if one.errors or one.notes or not (one.orders or one.kept_for)]
        assert reading.verdicts and not faults, (self.rules.names, self.rules.seed, self.state.phase, lines, faults)
        return reading

    def accepts(self, source, lines, power=None):
        for line in lines:
            reading = self.alone(line, power) if power else self.alone(line)
            assert reading.kept or list(map(str, reading.orders)) == [line], (line, reading.orders)
        self.counts[source] += len(lines)

    def accepts_with_glosses(self, text):
        """Whole, cut off at the end of a line, or run together, each is read as the bare example."""
        glosses = Glosses(language_of(self.rules).syntax, lambda: self.page.glosses)
        for row in with_glosses(text):
            bare = re.split(" {2,}", row[0].strip())[0]
            for copy in row, row[:1], [" ".join(" ".join(row).split())]:
                assert [one.line for one in glosses.left_out_of(read_script(copy))] == [bare], copy
            self.counts["with glosses"] += 1

    def check_all(self, is_welcomed=False):
        self.counts[f"phase {self.state.phase.kind}"] += 1
        suggested = self.check_letter(self.welcome() if is_welcomed else self.page.as_text("report/report.txt"))
        self.check_together([*suggested, *self.check_help()])
        self.check_choices()
        self.check_refusals()

    def welcome(self):
        member, house = SimpleNamespace(power=self.power), HouseRules("The Dispatch", "UTC")
        facts = {"game": "demo", "stage": "running", "house": house, "deadline": DEADLINE, "phase": self.state.phase}
        facts |= {"member": member, "rules": self.rules, "practice": False, "names": {}}
        facts |= {"seed_hash": "", "position": ""}
        form, standing = self.page.as_text("report/form.txt"), SimpleNamespace(orders=())
        text = compose(self.words, "welcome", **facts, page=self.page, form=form, standing=standing)[1]
        assert {example.line for _, example in self.page.ideas if example} <= set(examples_in(text))
        return text

    def check_letter(self, text):
        examples, form = examples_in(text), form_in(text)
        assert {one.line for one in self.page.examples} <= set(examples) and form == self.page.form, text
        self.accepts("examples", examples)
        self.accepts("form lines", form)
        self.accepts_with_glosses(
            "".join(part for title, part in sections(text) if re.match("EXAMPLES|WHAT TO", title or ""))
        )
        if self.page.takes_orders:
            link = mailto(Reply("gm@example.org", "[demo #key] S1901M"), self.page.form)
            button = self.words.render("report/report.html", page=self.page, map="", mailto=link)
            sent = link_in(button)[1].splitlines()
            filed = self.send(sent).orders if sent else ()
            assert sent == form and len(filed) == len(form)
            assert not [duty for duty in duties(self.rules, self.state, self.power, filed) if duty.needed]
            self.counts["links"] += 1
        said = " ".join(text.split())
        votes = re.findall(r"send: (VOTE DISARM YES 1(?: \(Spring \d{4}\))?)", said)
        assert votes or "all who have nukes" not in said
        self.accepts("examples", votes)
        return examples

    def check_help(self):
        """Every topic, those of the variants that are not played too, and the general HELP."""
        examples = self.page.examples_ahead
        topics = _topics(self.words)
        texts = [primer.explain(self.words, self.rules, topic, examples, True) for topic in topics]
        texts.append(primer.primer(self.words, self.rules, examples, True))
        lines = [row for text in texts for row in rows(text)]
        shown = [re.split(" {2,}", row[2:])[0] for text in texts for row in text.split("\n") if re.match(r"  \S", row)]
        assert all(row in lines or "<" in row for row in shown), shown
        facts = {"topic": "", "role": None, "rules": None, "topics": (), "examples": examples}
        general = rows(tidy(self.words.render("mail/help.txt", **facts)).partition("FOR ANYONE")[0])
        assert len(general) == len(examples[:3])
        lines += general
        self.accepts("HELP", lines)
        for text in texts:
            self.accepts_with_glosses(text)
        return lines

    def check_together(self, examples):
        """In any order, in one mail, each line goes to the phase that it goes to alone. Rivals are left out."""
        lines = list(dict.fromkeys(examples))
        Random(repr(lines)).shuffle(lines)
        for turn in lines, lines[::-1]:
            mail, taken = [], set()
            for line in turn:
                if taken.isdisjoint(needs := self._needs(line)):
                    mail.append(line)
                    taken |= needs
            if mail:
                phases = [one.kept_for for one in self.send(mail).verdicts]
                assert phases == [self.alone(line).verdicts[0].kept_for for line in mail], mail
                self.counts["mails of several"] += 1

    def _needs(self, line):
        """Two lines are rivals if they order what is in one province, use up a build, or vote or quake."""
        phase = self.alone(line).verdicts[0].kept_for or self.state.phase
        if phase.kind == "A" or (phase.kind == "Q" and not line.startswith("PLACE")):
            return {phase}
        places = [word for word in re.findall(r"\w+", line) if word in self.state.board.definition.provinces]
        return {(phase, place) for place in (places if re.match("SWAP|RECALL|ACTUAL", line) else places[:1] or [""])}

    def check_choices(self):
        """MOVES for all that is the power's, in Spring for a neighbour too, and QUAKES for where its units are."""
        state, phase = self.state, self.state.phase
        units = sorted({piece.province for piece in state.all_pieces if piece.power == self.power})
        silos = [one.province for one in held(state, self.power)] if "nuclear" in self.rules.names else []
        own = sorted({*units, *state.centres_of(self.power), *silos})
        beside = {one for place in own for one in state.board.neighbours[place] if one in state.occupants}
        for province in *own, *sorted(beside.difference(own))[: phase.step == "SM"]:
            self._check_list("MOVES", answers.choices(WORDS, self.rules, self.view, province, phase))
        if "seismic" in self.rules.names:
            then = Calendar(self.rules.year, phase).next_of("Q", phase) or phase
            for province in units:
                self._check_list("QUAKES", answers.choices(WORDS, self.rules, self.view, province, then, quakes=True))

    def _check_list(self, source, text):
        powers = {title: power for power, title in self.state.board.definition.titles.items()}
        for block in text.split("\n\n"):
            other = re.search(r", ([\w ]+) can order", " ".join(block.split()))
            lines = [row[2:] for row in block.split("\n") if row.startswith("  ")]
            self.accepts(source, lines, other and powers.get(other[1]))

    def check_refusals(self):
        """What a refusal quotes is the writer's own, or a pattern with blanks, or can be sent."""
        random, board = Random(f"{self.power} {self.state.phase}"), self.state.board
        pieces = [piece for piece in self.state.all_pieces if piece.power == self.power]
        for slip in re.split(r"[|\n]", SLIPS) if pieces else ():
            unit = random.choice(pieces)
            near, far = random.choice(sorted(board.neighbours[unit.province])), random.choice(sorted(board.passable))
            line = slip.format(u=unit, h=unit.province, n=near, p=far)
            told = (one for verdict in self.read([line]).verdicts for one in (*verdict.errors, *verdict.notes))
            for quoted in re.findall(r'"([^"]+)"', " ".join(" ".join(map(self.words.say, told)).split())):
                if quoted not in line and "<" not in quoted and is_order(self.rules, quoted):
                    self.send([quoted])
                    self.counts["in refusals"] += 1
